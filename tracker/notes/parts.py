"""Cutting a line of notes into parts, and reading each one."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import evolve

from tracker.notes.entries import Part, gives, has_values
from tracker.notes.lexicon import BLANK, MAX_PHRASE, MAX_WORDS_IN_LABEL, Lexicon, bare_number

# No separator counts inside brackets, in a number with thousands, or in a time of day.
_PROTECTED = re.compile(r"\((?:[^()]|\([^()]*\))*+\)|(?<=\d),(?=\d{3}\b)|(?<=\d):(?=\d)")
# A dash between a die and a number is a minus sign.
_DASH = r"(?<=[^\s:]) (?:[–—]|--) |—(?=\w)|(?<=[^\s:]) - (?!\d+(?:$|[,;]))"
_STRONG_SEPARATOR = r"[;|\t·•]| {2,}"
FIELD_SEPARATOR = f"{_STRONG_SEPARATOR}|{_DASH}"
END_OF_SENTENCE = r"(?<=[a-z]{3})\. (?=[A-Z\d])"  # and not of "Dr." or "Det."
_BEFORE_A_LABEL = re.compile(rf",|{END_OF_SENTENCE}|(?<= \d)\. (?=[A-Z])")
CONNECTOR = r"(?:armed with|with|w/|wielding|wearing|carrying|in)"
_WEAK_SEPARATOR = re.compile(rf"\. | (?:and|or|&|\+|/|{CONNECTOR}) |[()]", re.IGNORECASE)
_FILLER = re.compile(
    rf"^(?:(?:and|has|have|an?(?! \d+$)|the|their|his|her|{CONNECTOR}) )+", re.IGNORECASE
)
_MAX_WORDS_IN_PHRASE, _MAX_LABELS_IN_FIELD = 5, 60


def masked(text: str) -> str:
    """Return a text of the same length, in which only the real separators are left."""
    return _PROTECTED.sub(
        lambda it: f"({'_' * (len(it[0]) - 2)})" if it[0][0] == "(" else "_", text
    )


def split(text: str, separator: str) -> list[str]:
    """Return the pieces between the separators, without any that are empty."""
    cuts = [at for it in re.finditer(separator, masked(text)) for at in it.span()]
    ends = [0, *cuts, len(text)]
    pieces = (text[start:end].strip() for start, end in zip(ends[::2], ends[1::2], strict=True))
    return list(filter(None, pieces))


def read_line(lexicon: Lexicon, text: str) -> list[Part]:
    """Read the values on a line, which may be a row of a printed sheet."""
    parts: list[Part] = []
    for field in _fields(lexicon, re.sub(r"([:=])\s+", r"\1 ", text)):
        for label, value in _labels_and_values(lexicon, field):
            parts += read_value(lexicon, label, value) if label else _read_phrases(lexicon, value)
    return parts


def _fields(lexicon: Lexicon, text: str) -> Iterator[str]:
    """Yield the pieces between the strong separators. A note runs to the end of the line."""
    fields = split(text, _STRONG_SEPARATOR)[::-1]
    while fields:
        field = fields.pop()
        name = lexicon.key_of(field.partition(":")[0]) if ":" in field else None
        if name == "notes":
            yield "; ".join([field, *fields[::-1]])
            return
        # In aligned columns, a wide gap comes between a label and its value.
        if fields and fields[-1][0].isdigit() and lexicon.key_of(field):
            field = f"{field}: {fields.pop()}"
        takes_any_text = name == "" or name in lexicon.list_keys or name in lexicon.text_keys
        yield from [field] if takes_any_text else split(field, _DASH)


def _labels_and_values(lexicon: Lexicon, field: str) -> Iterator[tuple[str, str]]:
    """Yield each label with its value, as in "STR: 14 END: 18". The first label may be empty."""
    label, start, mask = "", 0, masked(field)
    for colon in islice(re.finditer("[:=]", mask), _MAX_LABELS_IN_FIELD):
        if lexicon.key_of(label) == "notes":
            break
        before = field[start : colon.start()]
        at = _start_of_label(lexicon, before, mask[start : colon.start()], is_first=not start)
        if at is not None and not _is_option_of_a_value(lexicon, before[at:], colon[0]):
            if label or before[:at].strip():
                yield label, before[:at].strip(" ,")
            label, start = before[at:].strip(), colon.end()
    yield label, field[start:].strip(" ,")


def _is_option_of_a_value(lexicon: Lexicon, label: str, separator: str) -> bool:
    """In "Flare 2d8 type=flame", the words before the "=" are no label."""
    return separator == "=" and bool(re.search(r"\d", label)) and lexicon.key_of(label) is None


def _start_of_label(lexicon: Lexicon, text: str, mask: str, is_first: bool) -> int | None:
    """Return where the label before a colon begins, or None if the colon is only text."""
    after_comma = max((it.end() for it in _BEFORE_A_LABEL.finditer(mask)), default=0)
    starts = [
        it.start() for it in re.finditer(r"(?<![^\s,])[^\s,]", mask) if it.start() >= after_comma
    ]
    is_apart = is_first or after_comma
    if is_apart and lexicon.key_of(text[after_comma:]) is not None:
        return after_comma
    for at in starts[-MAX_WORDS_IN_LABEL:]:
        # "Secret Name" is one label, but "sword armor" before a colon is not.
        follows_value = not is_apart or lexicon.unlabelled(text[after_comma:at].strip(), False)
        if follows_value and lexicon.key_of(text[at:]) is not None:
            return at
    return after_comma if is_apart and starts else None


def read_value(lexicon: Lexicon, label: str, value: str) -> list[Part]:
    """Read what follows a label. After a comma comes another item of its list, or a new part."""
    name = lexicon.key_of(label)
    first, *others = [value] if name == "notes" else _phrases(lexicon, value) or [""]
    if name in lexicon.list_keys:
        first, *more = _items(lexicon, label, first)
        others = [*more, *others]
    # With a label that is not known, "Swordsman: 4" may mean what "Swordsman 4" does.
    given = "" if BLANK.fullmatch(first) else first  # as in "Hit Points (48): ____"
    joined = lexicon.unlabelled(f"{label} {given}".strip()) if name is None else None
    is_joined = joined and not (joined.label and given)
    parts = [joined if joined and is_joined else lexicon.labelled(label, first)]
    parts = _with_brackets_read(lexicon, parts[0]) or parts
    for text in others:
        own = lexicon.unlabelled(text, patterns=False)
        if not own and name in lexicon.list_keys:
            items = [lexicon.labelled(label, it) for it in _items(lexicon, label, text)]
            if all(gives([it], *lexicon.list_keys) for it in items):
                parts += items
                continue
        is_open = name or own or parts[0].values
        following = _read_phrases(lexicon, text) if is_open else [Part.remark(text)]
        is_prose = name in lexicon.text_keys if name else not parts[0].values
        if is_prose and len(parts) == 1 and not has_values(following):
            first = f"{first}, {text}"
            parts = [lexicon.labelled(label, first)]
        else:
            parts += following
    return parts


def _with_brackets_read(lexicon: Lexicon, part: Part) -> list[Part]:
    """Read the weapon in "Attack: 4 dice (claws, x2 damage)". Return no parts if there is none."""
    aside = part.unknown.partition(" (")[2].removesuffix(")") if part.values else ""
    inner = read_line(lexicon, aside)
    if gives(inner, "hp_now", *lexicon.list_keys) and all(it.values for it in inner):
        return [evolve(part, unknown=""), *inner]
    return []


def _items(lexicon: Lexicon, label: str, text: str) -> list[str]:
    """Split "sword and bow" in two, but not "Hack and Slash 3"."""
    pieces = split(text, " (?:and|&|or|/) ")
    is_two = pieces[1:] and lexicon.unlabelled(_FILLER.sub("", pieces[0]))
    return pieces if is_two else [_FILLER.sub("", text) if text[:4] == "and " else text]


def _phrases(lexicon: Lexicon, text: str) -> list[str]:
    """Split a text at its commas, but keep "Sneaking, 3 dice" and "Death ray, x3" together."""
    phrases: list[str] = []
    for phrase in split(text, "[,;]"):
        is_score = phrases and re.fullmatch(r"(?i)\d+ ?(?:dice|d6?)|[x×]\d+", phrase)
        if (
            is_score
            and not lexicon.unlabelled(phrases[-1])
            and lexicon.unlabelled(f"{phrases[-1]} {phrase}")
        ):
            phrases[-1] += f" {phrase}"
        else:
            phrases.append(phrase)
    return phrases


def _read_phrases(lexicon: Lexicon, text: str) -> list[Part]:
    sentences = split(text, END_OF_SENTENCE)
    phrases = (phrase for sentence in sentences for phrase in _phrases(lexicon, sentence))
    return [part for phrase in phrases for part in _read_phrase(lexicon, phrase)]


def _read_phrase(lexicon: Lexicon, text: str) -> list[Part]:
    """Read a phrase whole, or else in pieces, as in "a sword and a shield"."""
    if len(text) > MAX_PHRASE:
        return [Part.remark(text)]
    whole = _read_piece(lexicon, text)
    pieces = [it.strip() for it in _WEAK_SEPARATOR.split(text) if it.strip(" .")]
    if pieces == [text] or (whole and not any(it.fault for it in whole)):
        return whole or [Part.remark(text)]
    parts = [part for piece in pieces for part in _read_pieces(lexicon, piece)]
    # A sentence that only happens to end in a known word, such as "afraid of fire and swords".
    is_sentence = parts and not parts[0].is_understood and len(pieces[0].split()) > 2
    is_sentence = is_sentence and not any(it.label and it.values for it in parts)
    # So does one that has only a word for a side, such as "Villains & Vigilantes".
    sets_little = all(it.values.keys() <= {"side", "player"} and not it.fault for it in parts)
    is_sentence = is_sentence or (
        sets_little and "(" not in text and any(it.unknown for it in parts)
    )
    if is_sentence or not has_values(parts):
        return whole or [Part.remark(text)]
    return parts


def _read_pieces(lexicon: Lexicon, text: str) -> Sequence[Part]:
    if "," in masked(text) or ":" in text:  # it was in brackets
        return read_line(lexicon, text)
    return _read_piece(lexicon, text) or [Part.remark(text)]


def _read_piece(lexicon: Lexicon, text: str) -> list[Part]:
    """Read one value, or several with only spaces between. Return none unless all are known."""
    text = re.sub(r"(?i)(?: each| ea| apiece)?[.!]?$", "", _FILLER.sub("", text))
    if re.fullmatch(r"\d[\d,]*", text):
        return [bare_number(text)]
    whole = lexicon.unlabelled(text)
    if whole and whole.values and (whole.label or " " not in text):
        return [whole]
    words = _segments(lexicon, text, patterns=False)
    if whole and whole.values and all(it.values.keys() == whole.values.keys() for it in words):
        return [whole]  # "staff sling" is one weapon
    return (
        words
        or ([whole] if whole and not (whole.fault and whole.label) else [])
        or _segments(lexicon, text, patterns=True)
        or ([whole] if whole else [])
    )


def _segments(lexicon: Lexicon, text: str, patterns: bool) -> list[Part]:
    words, parts = text.split(), []
    while words:
        for size in range(min(len(words), _MAX_WORDS_IN_PHRASE), 0, -1):
            part = lexicon.unlabelled(" ".join(words[:size]), patterns)
            if part and part.values:
                break
        else:
            return []
        parts.append(part)
        del words[:size]
    return parts
