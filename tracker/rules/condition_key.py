"""Reading and showing the `conditions` key, in a file, on a command line and in the Edit form."""

import re
from collections.abc import Iterable, Sequence

from attrs import evolve, fields_dict

from tracker.model import keys
from tracker.model.combatant import SURPRISED, Condition
from tracker.model.fight import Fight
from tracker.model.keys import Key
from tracker.model.text import QUOTED, fold_name, in_quotes, without_quotes
from tracker.rules import effect_table, effects

SECRET_SUFFIX = " (secret)"
_ITEM = re.compile(rf"\s*{QUOTED}[^,]*|{keys.LIST_ITEM}")
_TABLE_KEYS = (
    Key("text", keys.name),
    Key("dice", keys.number(-10, 10)),
    Key("disarms", keys.name),
    Key("by", keys.name),
    *(key for key in effect_table.OPTIONS if key.name in fields_dict(Condition).keys() - {"side"}),
)


def _read_one(raw: object) -> Condition:
    if not isinstance(raw, dict):
        line = raw.strip() if isinstance(raw, str) else keys.name(raw)
        text, is_secret = effects.split_secret(line)
        is_quoted = "," in text and re.fullmatch(QUOTED, text)
        name = keys.name(without_quotes(text) if is_quoted else text)
        return Condition(name, secret=is_secret)
    return Condition(**keys.require(keys.read_table(raw, _TABLE_KEYS), "text"))


def read(raw: object) -> tuple[Condition, ...]:
    """Read a list of conditions. On one line, a condition with a comma must be in quotes."""
    if isinstance(raw, str):
        raw = [item for item in _ITEM.findall(raw) if item.strip()]
    return keys.list_of(_read_one)(raw)


def _quote_if_has_comma(text: str) -> str:
    return in_quotes(text) if "," in text else text


def show(conditions: Sequence[Condition]) -> str:
    return ", ".join(
        _quote_if_has_comma(each.text) + SECRET_SUFFIX * each.secret for each in conditions
    )


def join(fields: Iterable[str]) -> str:
    """Join a form's fields into one line. A field marked as secret is never split at commas."""
    return ", ".join(
        _quote_if_has_comma(text.removesuffix(SECRET_SUFFIX)) + SECRET_SUFFIX
        if text.endswith(SECRET_SUFFIX) and not text.startswith('"')
        else text
        for text in fields
    )


def merge_edited(had: Sequence[Condition], typed: Sequence[Condition]) -> list[Condition]:
    """Return the conditions after an edit, given those before it and those that were typed.

    The typed line has only names, so a condition that is still there keeps its dice, timer and
    secrecy. If a secret condition has gone, a new one may be a rewording of it. New conditions are
    therefore secret too, until each secret one that went is matched by a new one marked as secret.
    """
    gone, rest, pairs = list(had), list(typed), list[tuple[Condition | None, Condition]]()
    while rest:
        old, size = _match_first(gone, rest)
        if old:
            gone.remove(old)
        pairs.append((old, rest[size - 1]))
        del rest[:size]
    reworded, found = sum(each.secret for each in gone), []
    for old, new in pairs:
        found.append(evolve(old or new, secret=new.secret or (old.secret if old else reworded > 0)))
        reworded -= new.secret and not old
    return found


def with_named_effect(fight: Fight, condition: Condition) -> Condition:
    """Make "surprised", "covered" or "covered by Gate" the real effect, and not only a label."""
    name, _, wall = condition.text.partition(" by ")
    if fold_name(name) not in effect_table.names(fight):
        return condition
    name, options = effect_table.look_up(fight, name)
    if cover := options.get("cover"):
        return evolve(condition, text=name, cover=condition.cover or cover, by=condition.by or wall)
    if name == SURPRISED and condition == Condition(condition.text, secret=condition.secret):
        return evolve(effects.from_options(fight, name, options), secret=condition.secret)
    return condition


def _match_first(
    had: Sequence[Condition], typed: Sequence[Condition]
) -> tuple[Condition | None, int]:
    """Return the old condition that `typed` starts with, and how many typed items it spans.

    It spans several if its text has commas.
    """
    if evolve(typed[0], secret=False) != Condition(typed[0].text):  # given as a full table
        return (typed[0] if typed[0] in had else None), 1
    for old in had:
        for size in (1, old.text.count(",") + 1):
            written = ", ".join(each.text for each in typed[:size])
            if fold_name(written).replace(", ", ",") == fold_name(old.text).replace(", ", ","):
                return old, size
    return None, 1
