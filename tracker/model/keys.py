"""Reading the keys of a TOML table, such as a combatant's.

Encounter files, the `add` and `set` commands and their forms all use these readers. A reader takes
a raw value, and returns it parsed or raises a `Refusal`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from attrs import Factory, frozen

from tracker.model import limits
from tracker.model.dice.pool import Pool
from tracker.model.refusal import Faults, Refusal, suggest, suggest_key
from tracker.model.text import (
    is_visible,
    normalize_keyword,
    one_line,
    printable,
    printable_with_tabs,
    quote_briefly,
)

T = TypeVar("T")
Reader = Callable[[object], T]
Table = dict[str, Any]

_YES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SAMPLES = ("…", 3, True, "Sword 3", "Ray 1d8 6 0")


@frozen
class Key:
    """One key of a table in a file. `add`, `set` and their forms are built from the keys.

    Args:
        name: Its name in a file.
        read: Turns what was typed into a value, or raises a `Refusal`. `number(low, high)`,
            `amount()`, `line` and `flag` are ready-made.
        help: A short hint that the form shows beside the field.
        attribute: The combatant's field that it sets. By default, its name.
        label: What a form and the log call it.
        present: It holds a current value, such as hit points left, and is not part of the sheet.
        asked: When a hero is added, Enter stops at its field while that is empty.
        rare: A form hides it until the GM asks for more fields.
        item: For a list, the label of one item. A form gives each item its own field.
        choices: The words that a form offers.
        also: Other names for it, such as those on printed sheets.
        show: Returns the value as one line of text, which `read` can parse again.
        write: Returns the value as it is written to a file.
        implied: Given a combatant, returns whether a file can leave the key out. Without it, the
            key is left out when it has its default value.
        join: Joins the texts of its items' fields into one line.
    """

    name: str
    read: Reader[Any]
    help: str = ""
    attribute: str = Factory(lambda key: key.name, takes_self=True)
    label: str = Factory(lambda key: key.name.replace("_", " "), takes_self=True)
    present: bool = False
    rare: bool = False
    item: str = ""
    choices: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    show: Callable[[Any], str] = str
    write: Callable[[Any], Any] = lambda value: value
    implied: Callable[[Any], bool] | None = None
    join: Callable[[Iterable[str]], str] = ", ".join
    asked: bool = False


def read_table(
    raw: object, keys: Iterable[Key], unknown: Callable[[str], str] = lambda key: ""
) -> Table:
    """Return the parsed values of a table, or refuse with all of its faults.

    `unknown` may return a better hint for an unknown key than the closest spelling.
    """
    keys = list(keys)
    known = {name: key for key in keys for name in (*key.also, key.name)}
    values: Table = {}
    faults = Faults()
    for name, value in normalize_keys(raw).items():
        with faults.at(f"`{name[:60]}`"):
            if name not in known:
                advice = unknown(name) or suggest_key(
                    name, (key.name for key in keys), lambda near: _example(known[near])
                )
                raise Refusal(f"unknown key. {advice}")
            key = known[name]
            if key.name in values:
                raise Refusal(f"`{key.name}` is given twice, under two names. Keep one.")
            values[key.name] = key.read(value)
    faults.refuse()
    return values


def _example(key: Key) -> str:
    """Return an example such as `hp=3`. It tries sample values, so it works for any game's key."""
    import json

    for value in (*key.choices, *_SAMPLES):
        with suppress(Refusal, ValueError, TypeError):
            key.read(value)
            shown = f"{key.name}={json.dumps(value, ensure_ascii=False)}"
            return f"{shown} ({key.help})" if key.help else shown
    return ""


def normalize_keys(raw: object) -> Table:
    """Return a table with its keys in their standard spelling."""
    table: Table = {}
    for name, value in require_table(raw).items():
        if (key := normalize_keyword(name)) in table:
            raise Refusal(f"`{key}` is given twice, in two spellings. Keep one.")
        table[key] = value
    return table


def merge_rules(base: Mapping[str, Any], more: object) -> Table:
    """Return `base` overlaid with `more`. In a nested table, only the rows given are replaced."""
    merged = dict(base)
    for name, value in normalize_keys(more).items():
        if isinstance(value, Mapping) and isinstance(merged.get(name), Mapping):
            replaced = {normalize_keyword(row) for row in value}
            rows = merged[name].items()
            kept = {row: old for row, old in rows if normalize_keyword(row) not in replaced}
            value = {**kept, **value}
        merged[name] = value
    return merged


def require_table(raw: object) -> Mapping[str, Any]:
    if not isinstance(raw, Mapping):
        raise Refusal(f"{quote_briefly(raw)} is not a table. Write it as {{ key = value, … }}.")
    return raw


def line(raw: object) -> str:
    """Read a short, single line of text, which may be empty."""
    if isinstance(raw, bool) or not isinstance(raw, str | int):
        raise Refusal(f"{quote_briefly(raw)} is not text. Put it in straight double quotes.")
    text = one_line(str(raw))
    if len(text) > limits.NAME:
        raise Refusal(
            f"{quote_briefly(text)} is {len(text):,} characters, and the limit is {limits.NAME}."
        )
    if text and not is_visible(text):
        raise Refusal("It has only invisible characters. Type it again, with a letter or a digit.")
    return text


def name(raw: object) -> str:
    """Read a short, single line of text, which must not be empty."""
    if not (text := line(raw)):
        raise Refusal("It is empty. Type a name.")
    return text


def side(raw: object) -> str:
    return name(unicodedata.normalize("NFKC", name(raw)).lower())


def prose(raw: object) -> str:
    """Read a longer text, which may have several lines."""
    if not isinstance(raw, str):
        raise Refusal(f"{quote_briefly(raw)} is not text. Put it in straight double quotes.")
    if len(raw) > limits.TEXT:
        raise Refusal(f"It is {len(raw):,} characters, and the limit is {limits.TEXT:,}.")
    lines = [each.rstrip() for each in printable(raw).split("\n")]
    return "\n".join(lines).strip("\n") if len(lines) > 1 else lines[0].strip()


def page(text: str) -> str:
    """Read pasted notes. Unlike `prose`, this keeps tabs and indents, which have a meaning."""
    if len(text) > limits.PASTE:
        raise Refusal(
            f"It is {len(text):,} characters, and the limit is {limits.PASTE:,}. "
            "Paste less at a time, or open the notes as a file."
        )
    return printable_with_tabs(text).strip("\n ")


def flag(raw: object) -> bool:
    """Read true or false, yes or no, on or off."""
    if (answer := _YES.get(normalize_keyword(str(raw)))) is None:
        raise Refusal(f"{quote_briefly(raw)} is not true or false. Write one of those.")
    return answer


def number(low: int = 0, high: int = limits.NUMBER) -> Reader[int]:
    """Return a reader for a whole number from `low` to `high`."""

    def read(raw: object) -> int:
        try:
            pool = Pool.parse(str(raw))
        except Refusal:
            pool = None
        if not pool or pool.dice:
            raise Refusal(
                f"{quote_briefly(raw)} is not a whole number. Write one from {low:,} to {high:,}."
            )
        value = pool.plus
        if value > high:
            raise Refusal(f"{value:,} is past the limit of {high:,}.")
        if value < low:
            raise Refusal(f"{value:,} is too low. The least is {low:,}.")
        return value

    return read


DIFFICULTIES = {"easy": 0.95, "tense": 0.7, "deadly": 0.4}


def chance(raw: object) -> float:
    """Read a chance of winning, such as "0.85", "85%" or "tense"."""
    typed = str(raw).strip().lower()
    if typed in DIFFICULTIES:
        return DIFFICULTIES[typed]
    if found := re.fullmatch(r"([0-9]{1,3}\.?[0-9]*|\.[0-9]+) *(%?)", typed):
        share = float(found[1]) / (100 if found[2] or float(found[1]) > 1 else 1)
        if share <= 1:
            return share
    raise Refusal(
        f"{quote_briefly(raw)} is not a chance. Give 85% or 0.85, or easy, tense or deadly."
    )


def number_or_text(text: str) -> str | int | float:
    """Return text that looks like a number as a number, so that a file has it without quotes."""
    if re.fullmatch(r"-?\d{1,9}(\.\d{1,6})?", text, re.ASCII):
        return float(text) if "." in text else int(text)
    return text


def amount(low: int = 0, high: int = limits.NUMBER) -> Reader[Pool]:
    """Return a reader for a sum of numbers and dice. The caller must raise a roll below `low`."""

    def read(raw: object) -> Pool:
        pool = Pool.parse(str(raw))
        if pool.highest < low or (pool.highest > high and (not pool.dice or high < limits.NUMBER)):
            number(low, high)(pool.highest)
        return pool

    return read


dice = amount()
LIST_ITEM = r"(?:\([^()]*\)|[^,])+"  # a comma in brackets does not end it


def one_of(words: Iterable[T]) -> Reader[T]:
    """Return a reader that accepts only these words."""
    by_keyword = {normalize_keyword(str(word)): word for word in words}

    def read(raw: object) -> T:
        if normalize_keyword(str(raw)) not in by_keyword:
            hint = suggest(str(raw), map(str, by_keyword.values()))
            raise Refusal(f"{quote_briefly(raw)} is unknown. {hint}")
        return by_keyword[normalize_keyword(str(raw))]

    return read


def choice_key(name: str, words: Sequence[str], help: str = "", present: bool = False) -> Key:
    return Key(name, one_of(words), help, present=present, choices=tuple(words))


def list_of(read_one: Reader[T], most: int = 200) -> Reader[tuple[T, ...]]:
    """Return a reader for a list, which may also be typed as one line with commas."""

    def read(raw: object) -> tuple[T, ...]:
        if isinstance(raw, str):
            raw = [item for item in re.findall(LIST_ITEM, raw) if item.strip()]
        items = raw if isinstance(raw, list | tuple) else [raw]
        if len(items) > most:
            raise Refusal(f"It has {len(items):,} items, and the limit is {most:,}.")
        faults, found = Faults(), []
        for place, item in enumerate(items, 1):
            with faults.at(label(item, f"item {place}")):
                found.append(read_one(item))
        faults.refuse()
        return tuple(found)

    return read


def named_rows(read_one: Reader[T]) -> Reader[dict[str, T]]:
    """Return a reader for a table whose keys are names that the user chooses."""

    def read(raw: object) -> dict[str, T]:
        faults, found = Faults(), {}
        for row, value in require_table(raw).items():
            with faults.at(quote_briefly(row)):
                found[name(row).casefold()] = read_one(value)
        faults.refuse()
        return found

    return read


def label(raw: object, otherwise: str) -> str:
    """Return the table's `name` in quotes for a message, or `otherwise` if it has none."""
    if isinstance(raw, Mapping):
        for key, value in raw.items():
            if normalize_keyword(key) == "name" and one_line(str(value)):
                return quote_briefly(value)
    return otherwise


def require(values: Table, *names: str) -> Table:
    """Return the values, or refuse if any of these keys is missing."""
    if missing := [each for each in names if each not in values]:
        raise Refusal(*(f"`{each}` is missing. Add it." for each in missing))
    return values


def require_distinct(names: Iterable[str]) -> None:
    seen = set()
    for each in names:
        if each.casefold() in seen:
            raise Refusal(f"{quote_briefly(each)} is there twice. Rename one.")
        seen.add(each.casefold())
