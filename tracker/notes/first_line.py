"""Reading the line on which a combatant begins: how many there are, their name, and the rest."""

import re
from collections.abc import Iterator, Sequence

from tracker.model.combatant import FOES
from tracker.model.text import normalize_keyword, quote_briefly
from tracker.notes import counts
from tracker.notes.entries import Part, gives, has_values
from tracker.notes.lexicon import COMMON, HIT_POINT_KEYS, Lexicon
from tracker.notes.parts import CONNECTOR, FIELD_SEPARATOR, masked, read_line

_COUNT = rf"(?:{counts.IN_DIGITS}|{counts.IN_WORDS})"
_HP = rf"(?:(?:\d+/)?{counts.IN_DIGITS} ?(?:hp|hit points)\b|(?:hp|hit points)(?: ?\d|$))"
_HIT_POINTS = re.compile(rf" (?:(?:has|have|with) )?{_HP}", re.IGNORECASE)
# As in "35 hp regenerates", or "bandit chief: 22 hp".
_HIT_POINTS_IN_PROSE = re.compile(
    r"(?:([^\d,:;]{1,60}): )?(\d+ ?hp)\b(?! (?:of|damage|dmg|per|back)\b)[,. ]*", re.IGNORECASE
)
_END_OF_NAME = re.compile(rf"{FIELD_SEPARATOR}|[,:]| \(| (?=\w+ ?=)")
_STARTS_OF_GEAR = re.compile(rf" (?={CONNECTOR} |hid(?:den|ing)\b)", re.IGNORECASE)
_LINKING_WORD = "|".join(COMMON["linking_words"])
# After a group's name, as in "4 raiders attacking the ferry".
_STARTS_OF_STORY = re.compile(
    rf" (?!at arms)(?=(?:{_LINKING_WORD}) )"
    r"|(?<=[a-rt-z]s) (?!(?:of|in|at arms)\b)(?=[a-z]*[a-rt-z]\b)"  # after a plural, and not one
)
# As in "Pell fights on our side", or "Harold. Attack 4".
_AFTER_A_NAME = re.compile(r" (?:fights|helps|leads|waits) (?:on|for|with|the) |(?<=[a-z]{4})\. ")
_DICE_IN_NAME = re.compile(r" (?=\d+ ?(?:d\d*|dice)\b)", re.IGNORECASE)
# As in "Archers x8 longbows".
_AFTER_A_COUNT = re.compile(r"(?:(?<= [x×]\d)|(?<= [x×]\d\d)|(?<= [x×]\d{3})) (?=[^\W\d])")
_TWO_SCORES = re.compile(r" ([A-Z])\d+ [A-Z]\d+\b")  # as in "goons S14 E12"
_JOINS = re.compile(
    r"(?:[,;]? (and|\+(?= \d+x )|led by|vs\.?|versus)|[,;]) (?:(?:his|her|their) )?(?=\S)", re.I
)
_QUOTED = re.compile(rf'(?:({counts.IN_DIGITS})x? )?["“]([^"”]+)["”](?=$|[,:;(]| [-–—(]| with )')
_MAX_WORDS_IN_NAME = 6
_ENOUGH_FOR_A_NAME = 200  # characters


def split_groups(line: str) -> Iterator[str]:
    """Yield "6 bandits" and "2 wolves" from a line that plainly has both."""
    start = 0
    for join in _JOINS.finditer(masked(line)):
        before = line[start : join.start()][:_ENOUGH_FOR_A_NAME]
        if _is_someone_else(
            before, (join[1] or "").lower(), line[join.end() :][:_ENOUGH_FOR_A_NAME]
        ):
            yield line[start : join.start()]
            start = join.end()
    yield line[start:]


def _is_someone_else(before: str, word: str, after: str) -> bool:
    if re.search(r"(?i)\bnotes?:", before):
        return False
    name_and_hit_points = re.match(rf"[^\W\d][\w' -]*?,? \(?(?i:{_HP})", after)
    if word not in ("", "and"):
        return bool(name_and_hit_points or re.match(rf"(?i){_COUNT}x? ", after))
    if name_and_hit_points and re.match(r"[A-Z]|an? ", after) and "," not in name_and_hit_points[0]:
        return bool(re.search(rf"(?i)[ (]{_HP}", before))
    group = re.match(rf"(?i){_COUNT} (?!{CONNECTOR} |of |hp\b|hit points)[^,;]+", after)
    if group and re.search(rf"(?i) (?!in ){CONNECTOR} ", group[0]):
        return True
    # In "a sword and 2 potions", the potions are more of what is carried.
    ends_in_a_name = not _STARTS_OF_GEAR.search(before) and not _END_OF_NAME.search(before)
    return bool(group and word and ends_in_a_name)


def introduces_combatant(lexicon: Lexicon, label: str, rest: str) -> bool:
    """Return whether a label only says where or what someone is, as in "Room 4: 2 ghouls"."""
    first_word = normalize_keyword(label[:_ENOUGH_FOR_A_NAME]).partition("_")[0]
    if not rest or (lexicon.key_of(label) not in (None, "") and first_word not in COMMON["roles"]):
        return False
    is_named = normalize_keyword(label) in COMMON["roles"] or first_word in COMMON["places"]
    if not is_named and (not counts.split_leading(rest)[0] or counts.split(label)[0]):
        return False
    parts = read(lexicon, rest)
    if is_sentence(rest, parts) or not has_values(parts[1:]):
        return False
    starts_with_value = any(it.values for it in read_line(lexicon, rest)[:1])
    if is_named:
        return gives(parts, "count") or not starts_with_value
    # "Ambush: 6 raiders" is a group, but "Gorlak: 2 claws" is not, and "Hydra: 5 heads, 60 hp"
    # could be either.
    is_group = counts.is_plural(parts[0].text) and (
        f"{parts[0].text} (" in rest or not gives(parts, *HIT_POINT_KEYS)
    )
    return is_group and not starts_with_value and lexicon.key_of(label) is None


def read(lexicon: Lexicon, line: str) -> list[Part]:
    """Return the parts of a line that is taken to start with a name. The name comes first."""
    if quoted := _QUOTED.match(line):
        count, name, rest = quoted[1] or "", quoted[2], line[quoted.end() :]
    else:
        line = re.sub(r"^([^,:;(]+) \(([x×] ?\d+)\)", r"\1 \2", line)
        end = _END_OF_NAME.search(masked(line))
        head, rest = (line[: end.start()], line[end.start() :]) if end else (line, "")
        head, values = _split_off_values(lexicon, head.strip())
        count, head = counts.split(head)
        at, rest = _end_of_name(lexicon, head, is_counted=bool(count)), values + rest
        name = re.sub(r"^an? (?=\S)|^An? (?=[a-z])|(?<=\w{3})\.$", "", head[:at].strip())
        rest = head[at:] + rest
    # Commas keep the hit points readable beside dice that are not, as in "4d/4d 30hp".
    rest = re.sub(r"(?i)(?<=\dd) (\d+ ?hp)\b", r", \1,", rest)
    rest = re.sub(r"^ \(([^():]+)\):", r"(\1),", rest)
    parts = _read_after_name(lexicon, re.sub(r"^(?:[\s,:]|[-–—.]+ )+", "", rest))
    if parts and (alone := re.fullmatch(rf"(?i)[x×] ?({counts.IN_DIGITS})", parts[0].text)):
        parts[0] = Part(alone[0], {"count": alone[1]})
    elif parts and rest.startswith(":") and not count:
        parts[0] = parts[0] if parts[0].fault else _in_a_group(name, parts[0])
    if count:
        parts = [Part(count, {"count": count}), *(_in_a_group(name, it) for it in parts)]
        name, parts = _with_first_word_read(lexicon, name.removeprefix("more "), parts)
    if count and line.endswith(".") and not has_values(parts[1:]) and len(line.split()) > 4:
        cure = f'Write only "{count} {name}", or "Note:" before it.'
        parts.append(Part("", fault=f"This sentence could be combatants, or a remark. {cure}"))
    if not quoted and (vague := counts.VAGUE.match(line)) and counts.is_plural(name):
        fault = f"{quote_briefly(vague[0])} is no count. Write one number, or dice such as 1d4+2."
        parts.append(Part(vague[0], fault=fault))
    return [Part(name, {"name": name}), *parts]


def _read_after_name(lexicon: Lexicon, text: str) -> list[Part]:
    """Hit points count, even if the words beside them are not understood."""
    parts = read_line(lexicon, text)
    found = parts and not parts[0].is_understood and _HIT_POINTS_IN_PROSE.match(text)
    if found and not (parts[0].label or gives(parts, *HIT_POINT_KEYS)):
        return read_line(lexicon, ", ".join(filter(None, (*found.groups(), text[found.end() :]))))
    return parts


def _with_first_word_read(lexicon: Lexicon, name: str, parts: list[Part]) -> tuple[str, list[Part]]:
    """Read the groups "2 hidden scouts", "4 friendly guards" and "40 civilians"."""
    word, _, rest = name.partition(" ")
    values = lexicon.word(word) or {}
    if word == "hidden" and rest:
        return rest, [*parts, Part(word, values)]
    is_for_a_side = values.get("side", FOES) != FOES and not gives(parts, "side")
    return name, [*parts, Part(word, values)] if is_for_a_side else parts


def _split_off_values(lexicon: Lexicon, head: str) -> tuple[str, str]:
    """Split words with no separator at their first value, as in "Mara 21hp sword x3"."""
    text = head[:_ENOUGH_FOR_A_NAME]
    factors = re.finditer(r"(?<=[^\W\d]) (\w+) [x×]\d", text)
    weapons = (it for it in factors if "weapons" in (lexicon.word(it[1]) or ()))
    scores = (it for it in _TWO_SCORES.finditer(text) if lexicon.key_of(it[1]))
    marks = (it.search(text) for it in (_HIT_POINTS, _DICE_IN_NAME, _AFTER_A_NAME, _AFTER_A_COUNT))
    found = (*marks, *weapons, *scores)
    at = min((it.start() for it in found if it), default=len(head))
    return head[:at], head[at:]


def _end_of_name(lexicon: Lexicon, head: str, is_counted: bool) -> int:
    """Return where a name ends, in words that have no separator, such as "orcs with axes"."""
    text = head[:_ENOUGH_FOR_A_NAME]
    end = len(head)
    if is_counted and (story := _STARTS_OF_STORY.search(text[:end])):
        end = story.start()
    for gear in _STARTS_OF_GEAR.finditer(text[:end]):
        rest = head[gear.end() : end]
        # "6 men in black" and "Man with No Name" are names.
        if (is_counted and not rest.lower().startswith("in ")) or (
            rest.islower() and has_values(read_line(lexicon, rest))
        ):
            return gear.start()
    return end


def _in_a_group(name: str, part: Part) -> Part:
    """Refuse a number on a group's line, if it may be about only some of them, or about others."""
    count, rest = counts.split_leading(part.unknown)
    if part.text.isdecimal() and part.fault:
        fault = (
            f'could be the hit points of each, or a number of them. Write "{part.text} hp", or '
            f'give those who differ a line of their own, such as "2 {name} with bows".'
        )
    elif count and not part.values and counts.is_plural(rest) and not _is_a_measure(rest):
        fault = (
            'could be more combatants, or a remark. Put it on a line of its own, or write "Note:" '
            "before it."
        )
    else:
        return part
    return Part(part.text, fault=f"{quote_briefly(part.text)} {fault}")


def _is_a_measure(name: str) -> bool:
    """Return whether a count is of "feet of rope" or "gold pieces", and not "foot soldiers"."""
    return all(word in COMMON["measures"] for word in name.casefold().split()[:2])


def is_sentence(text: str, parts: Sequence[Part]) -> bool:
    """Return whether a line is prose, given the `parts` that `read` made of it."""
    name, values = parts[0].text, parts[1:]
    words, is_counted = name.casefold().split() or [""], gives(values, "count")
    if _QUOTED.match(text):
        return False
    if words[1:] and (
        words[0] in COMMON["sentence_starts"] or words[-1] in COMMON["linking_words"]
    ):
        return True
    if is_counted and _is_a_measure(name):
        return True
    if gives(values, *HIT_POINT_KEYS) or (is_counted and has_values(values[1:])):
        return False
    if len(words) > _MAX_WORDS_IN_NAME:
        return True
    mostly_known = 2 * sum(it.is_understood for it in values) >= max(1, len(values))
    is_short = len(words) < 4 and (is_counted or mostly_known)
    return text.endswith((".", "!", "?")) and " " in text and not is_short
