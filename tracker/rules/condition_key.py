"""Conditions as the `conditions` key has them: in a file, on a line and in the Edit form."""

import re
from collections.abc import Iterable, Sequence

from attrs import evolve, fields_dict

from tracker.model import keys
from tracker.model.combatant import Condition
from tracker.model.keys import Key
from tracker.model.text import QUOTED, fold, in_quotes, without_quotes
from tracker.rules import effect_table

SECRET = " (secret)"
_ITEM = re.compile(rf"\s*{QUOTED}[^,]*|{keys.LIST_ITEM}")


def _read_one(raw: object) -> Condition:
    if not isinstance(raw, dict):
        line = raw.strip() if isinstance(raw, str) else keys.name(raw)
        text = line.removesuffix(SECRET)
        is_quoted = "," in text and re.fullmatch(QUOTED, text)
        name = keys.name(without_quotes(text) if is_quoted else text)
        return Condition(name, secret=text != line)
    kept = (
        key
        for key in effect_table.OPTIONS
        if key.name in fields_dict(Condition) and key.name != "side"
    )
    known = (
        Key("text", keys.name),
        Key("dice", keys.number(-10, 10)),
        Key("disarms", keys.name),
        *kept,
    )
    return Condition(**keys.require(keys.read_table(raw, known), "text"))


def read(raw: object) -> tuple[Condition, ...]:
    """On a line, quotes keep a condition with a comma whole."""
    if isinstance(raw, str):
        raw = [item for item in _ITEM.findall(raw) if item.strip()]
    return keys.many(_read_one)(raw)


def _quoted(text: str) -> str:
    return in_quotes(text) if "," in text else text


def show(conditions: Sequence[Condition]) -> str:
    return ", ".join(_quoted(each.text) + SECRET * each.secret for each in conditions)


def join(fields: Iterable[str]) -> str:
    """A field that is marked as secret is one condition, whatever commas it has."""
    return ", ".join(
        _quoted(text.removesuffix(SECRET)) + SECRET
        if text.endswith(SECRET) and not text.startswith('"')
        else text
        for text in fields
    )


def after_edit(had: Sequence[Condition], typed: Sequence[Condition]) -> list[Condition]:
    """A line has only their names, so those that stay keep their dice, timers and secrecy.

    If a secret one is gone, anything new may be a rewording of it. So new ones are secret too, up
    to one that is marked as secret.
    """
    gone, rest, pairs = list(had), list(typed), list[tuple[Condition | None, Condition]]()
    while rest:
        old, size = _named_first(gone, rest)
        if old:
            gone.remove(old)
        pairs.append((old, rest[size - 1]))
        del rest[:size]
    reworded, found = sum(each.secret for each in gone), []
    for old, new in pairs:
        found.append(evolve(old or new, secret=new.secret or (old.secret if old else reworded > 0)))
        reworded -= new.secret and not old
    return found


def _named_first(
    had: Sequence[Condition], typed: Sequence[Condition]
) -> tuple[Condition | None, int]:
    """The old condition that the list begins with, and into how many items its commas cut it."""
    if evolve(typed[0], secret=False) != Condition(typed[0].text):  # a table, with all its terms
        return (typed[0] if typed[0] in had else None), 1
    for old in had:
        for size in (1, old.text.count(",") + 1):
            written = ", ".join(each.text for each in typed[:size])
            if fold(written).replace(", ", ",") == fold(old.text).replace(", ", ","):
                return old, size
    return None, 1
