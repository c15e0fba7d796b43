"""Ready-made loot, for a combatant that has the fields `equipment` (text) and `armor`."""

import re
from collections.abc import Iterable
from typing import Any

from attrs import evolve

from tracker.api import keys
from tracker.model.keys import Key

_ARMOR = "armor"
# An item is in quotes, or runs to a separator that is outside brackets and numbers.
_ITEM = re.compile(
    r'[ ]*"([^"\n]+)"[ ]*(?=[,;\n]|$)|((?:\([^()\n]*\)|(?<=\d),(?=\d{3}\b)|[^,;\n])+)'
)


def _split(text: str) -> list[str]:
    found = ((quoted or bare).strip() for quoted, bare in _ITEM.findall(text))
    return [item for item in found if item]


def _join(items: Iterable[str]) -> str:
    """Join items into one line, with quotes round any that would be read back as two."""
    return ", ".join(f'"{item}"' if len(_split(item)) > 1 else item for item in items if item)


def _read(raw: object) -> str:
    return keys.prose(_join(keys.list_of(keys.prose)(raw)) if isinstance(raw, list) else raw)


KEY = Key("equipment", _read, rare=True)


def belongings(who: Any) -> list[str]:
    """Return the combatant's armor, if they wear any, and each item of their equipment."""
    return [*([_ARMOR] if _wears_armor(who) else []), *_split(who.equipment)]


def hand_over(giver: Any, taker: Any, item: str) -> tuple[Any, Any]:
    """Return the giver and the taker after one of the giver's `belongings` changes hands."""
    if item == _ARMOR and _wears_armor(giver):
        return _hand_over_armor(giver, taker)
    kept = _split(giver.equipment)
    kept.remove(item)
    return evolve(giver, equipment=_join(kept)), _with_item(taker, item)


def _hand_over_armor(giver: Any, taker: Any) -> tuple[Any, Any]:
    """Two people swap their armor. One suit cannot clothe a group, so there it becomes a spare."""
    unarmored = evolve(giver, armor=type(giver.armor)())
    if taker.count > 1:
        return unarmored, _with_item(taker, f"spare armor {giver.armor}")
    armored = evolve(taker, armor=giver.armor)
    if giver.count > 1 and _wears_armor(taker):
        return unarmored, _with_item(armored, f"spare armor {taker.armor}")
    return evolve(giver, armor=taker.armor), armored


def _with_item(who: Any, item: str) -> Any:
    return evolve(who, equipment=", ".join(filter(None, [who.equipment, _join([item])])))


def _wears_armor(who: Any) -> bool:
    return bool(who.armor != type(who.armor)())
