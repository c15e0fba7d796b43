"""Reading a character sheet that was pasted as lines of "label: value"."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from attrs import define, field

from tracker.model.fight import Fight
from tracker.model.keys import Key
from tracker.model.refusal import Refusal
from tracker.model.text import normalize_keyword, one_line

MAX_WORDS_IN_LABEL = 3


@define
class PastedSheet:
    texts: dict[str, list[str]] = field(factory=dict)  # by key; a list has one for each item
    unread: list[str] = field(factory=list)  # what could not be understood


def read(fight: Fight, text: str, keys: Sequence[Key]) -> PastedSheet:
    known = {name: key for key in keys for name in (*key.also, key.name)}
    sheet, heading = PastedSheet(), None
    for line in text.split("\n"):
        if not line.strip():
            heading = None
        for label, value in _labels_and_values(fight, line, known):
            key = known.get(fight.system.key_for_pasted_label(normalize_keyword(label), value))
            if key and not value:
                heading = key if key.item else None  # its items are on the lines below
            elif key:
                _add_value(sheet, key, label, value)
                heading = None
            elif heading:
                _add_value(sheet, heading, "", f"{label} {value}".strip(" -*•"))
            else:
                sheet.unread.append(f"{label}: {value}" if label else value)
    return sheet


def _add_value(sheet: PastedSheet, key: Key, label: str, value: str) -> None:
    try:
        if key.name in sheet.texts and not key.item:
            raise Refusal("It is there twice.")
        found = key.read(value)
    except Refusal as refusal:
        sheet.unread.append(f"{label or key.label}: {refusal.faults[0]}")
    else:
        items = [value] if not key.item or len(found) == 1 else [key.show((it,)) for it in found]
        sheet.texts.setdefault(key.name, []).extend(items)


def _labels_and_values(
    fight: Fight, line: str, known: Mapping[str, Key]
) -> Iterator[tuple[str, str]]:
    """Yield each label and value on a line, as in "STR: 14  END: 18". A label may be empty."""

    def is_label(words: str) -> bool:
        return fight.system.key_for_pasted_label(normalize_keyword(words), "") in known

    first, *others = line.split(":")
    if not others:
        for part in filter(str.strip, re.split(r"\t| {2,}|[;|]", line)):
            label, _, value = one_line(part).partition(" ")
            yield (
                (label, value) if is_label(label) and value[:1].isdigit() else ("", one_line(part))
            )
        return
    label = one_line(first)
    for between in others[:-1]:
        value, following = _split_value_and_label(between, is_label)
        yield label, value
        label = following
    yield label, one_line(others[-1]).strip(" ,;|")


def _split_value_and_label(text: str, is_label: Callable[[str], bool]) -> tuple[str, str]:
    """Split the text between two colons into a value and the next label.

    The label is what follows a wide gap, or else the longest known label at the end.
    """
    if gap := re.fullmatch(r"(.*\S)(?:\s{2,}|\t|\s*[;|]\s*)(\D+)", text.strip()):
        return one_line(gap[1]).strip(" ,;|"), one_line(gap[2])
    words = text.split()
    most = next((n for n in range(MAX_WORDS_IN_LABEL, 0, -1) if is_label(" ".join(words[-n:]))), 1)
    return " ".join(words[:-most]).strip(" ,;|"), " ".join(words[-most:])
