"""Reading the line on which a combatant begins: how many there are, their name, and the rest."""

import re
from collections.abc import Iterator

from tracker.model.text import quote_briefly, singulars
from tracker.notes.entries import Part, gives
from tracker.notes.lexicon import COMMON, HIT_POINT_KEYS, Lexicon
from tracker.notes.parts import CONNECTOR, FIELD_SEPARATOR, masked, read_line

_DICE = r"\d*d\d+(?:[-+x]\d*d?\d+)*|\d+(?:\+\d*d?\d+)+"
_COUNT = rf"(?:{_DICE}|\d{{1,3}}(?:[,_]\d{{3}})+|\d{{1,9}})"
_NUMBER_WORD = "|".join(COMMON["numbers"])
_COUNT_BEFORE = re.compile(rf"({_COUNT})(?: ?[x×])? (?=\S)|({_NUMBER_WORD}) (?=\S)", re.IGNORECASE)
_COUNT_AFTER = re.compile(rf"(?: |(?<=\w)(?=×))\(?[x×] ?({_COUNT})\)?(?= |$)", re.IGNORECASE)
_END_OF_NAME = re.compile(rf"{FIELD_SEPARATOR}|[,:]| \((?![x×] ?\d)| (?=\w+ ?=)")
_HIT_POINTS = re.compile(rf" (?:{_COUNT} ?(?:hp|hit points)\b|(?:hp|hit points)(?: ?\d|$))", re.I)
_STARTS_OF_GEAR = re.compile(rf" (?={CONNECTOR}|hidden\b|hiding\b)", re.IGNORECASE)
_NEXT_GROUP = re.compile(rf"(?:[,;]? and|[,;]) (?=(?:{_COUNT}|{_NUMBER_WORD}) \w+)", re.IGNORECASE)
_ENOUGH_FOR_A_NAME = 200  # characters


def is_plural(name: str) -> bool:
    return any(singulars(word.casefold())[1:] for word in name.split())


def split_count(text: str) -> tuple[str, str]:
    """Return the count in "6 bandits" or "Wolf x3", which may be empty, and the other words."""
    if before := _COUNT_BEFORE.match(text):
        rest = text[before.end() :]
        if before[1]:
            return before[1].replace(",", ""), rest
        # "Two Bears" and "One Eye" are likelier to be names than counts.
        if rest[0].islower() and (is_plural(rest) or before[2].lower() == "one"):
            return str(COMMON["numbers"][before[2].lower()]), rest
    elif after := _COUNT_AFTER.search(text):
        return after[1].replace(",", ""), text[: after.start()] + text[after.end() :]
    return "", text


def split_groups(line: str) -> Iterator[str]:
    """Yield "6 bandits" and "2 wolves" from a line that plainly has both."""
    start, mask = 0, masked(line)
    for cut in _NEXT_GROUP.finditer(mask):
        before, after = mask[start : cut.start()], mask[cut.end() :][:_ENOUGH_FOR_A_NAME]
        only_a_name = not (_END_OF_NAME.search(before) or _STARTS_OF_GEAR.search(before))
        has_own_gear = re.match(rf"[^,;]+? (?!in\b){CONNECTOR}", after) and not _HIT_POINTS.match(
            f" {after}"
        )
        if has_own_gear or (only_a_name and "and" in cut[0]):
            yield line[start : cut.start()]
            start = cut.end()
    yield line[start:]


def read(lexicon: Lexicon, line: str) -> list[Part]:
    """Return the parts of a line that is taken to start with a name. The name comes first."""
    if quoted := re.match(rf'(?:({_COUNT})x? )?["“]([^"”]+)["”](?=$|[,:;(]| [-–—(]| with )', line):
        count, name, rest = quoted[1] or "", quoted[2], line[quoted.end() :]
    else:
        end = _END_OF_NAME.search(masked(line))
        head, rest = (line[: end.start()], line[end.start() :]) if end else (line, "")
        count, head = split_count(head.strip())
        at = _start_of_values(lexicon, head, is_counted=bool(count))
        name, rest = head[:at].strip(), head[at:] + rest
    parts = read_line(lexicon, re.sub(r"^(?:[\s,:]|[-–—] )+", "", rest))
    if parts and (alone := re.fullmatch(rf"[x×] ?({_COUNT})", parts[0].text, re.IGNORECASE)):
        parts[0] = Part(alone[0], {"count": alone[1]})
    elif parts and parts[0].text.isdecimal() and gives(parts, *HIT_POINT_KEYS) and not count:
        parts[0] = Part(parts[0].text, {"count": parts[0].text})  # as in "Wolves (3), hp 9"
    if count:
        parts = [Part(count, {"count": count}), *map(_refuse_second_group, parts)]
        if name.partition(" ")[0] == "hidden" and " " in name:
            name, parts = name.partition(" ")[2], [*parts, Part("hidden", {"hidden": True})]
    name = re.sub(r"^an? (?=\S)|^An? (?=[a-z])|(?<=\w{3})\.$", "", name) if not quoted else name
    return [Part(name, {"name": name}), *parts]


def _start_of_values(lexicon: Lexicon, head: str, is_counted: bool) -> int:
    """Return where a name ends, in words that have no separator, such as "orcs with axes"."""
    text = head[:_ENOUGH_FOR_A_NAME]
    end = found.start() if (found := _HIT_POINTS.search(text)) else len(head)
    for gear in _STARTS_OF_GEAR.finditer(text[:end]):
        rest = head[gear.end() : end]
        # "6 men in black" and "Man with No Name" are names.
        if (is_counted and not rest.lower().startswith("in ")) or (
            rest.islower() and any(it.is_understood for it in read_line(lexicon, rest))
        ):
            return gear.start()
    return end


def _refuse_second_group(part: Part) -> Part:
    count, name = split_count(part.unknown) if _COUNT_BEFORE.match(part.unknown) else ("", "")
    if part.values or not count or not is_plural(name):
        return part
    return Part(
        part.text,
        fault=f"{quote_briefly(part.text)} could be more combatants, or a remark. Put it on a line "
        'of its own, or write "Note:" before it.',
    )
