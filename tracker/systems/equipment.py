"""Equipment, as a line of items on a sheet, and armor that changes hands. Both games have them."""

import re
from collections.abc import Iterable
from typing import Any

from attrs import evolve

from tracker.model import keys
from tracker.model.keys import Key

ARMOR = "armor"
# An item is in quotes, or runs to a separator that is outside brackets and numbers.
_ITEM = re.compile(
    r'[ ]*"([^"\n]+)"[ ]*(?=[,;\n]|$)|((?:\([^()\n]*\)|(?<=\d),(?=\d{3}\b)|[^,;\n])+)'
)


def items(text: str) -> list[str]:
    found = ((quoted or bare).strip() for quoted, bare in _ITEM.findall(text))
    return [item for item in found if item]


def _as_text(those: Iterable[str]) -> str:
    """With quotes round an item that would be read as two."""
    return ", ".join(f'"{item}"' if len(items(item)) > 1 else item for item in those if item)


def _read(raw: object) -> str:
    return keys.prose(_as_text(keys.many(keys.prose)(raw)) if isinstance(raw, list) else raw)


KEY = Key("equipment", _read, rare=True)


def _with_item(who: Any, item: str) -> Any:
    return evolve(who, equipment=", ".join(filter(None, [who.equipment, _as_text([item])])))


def hand_over(giver: Any, taker: Any, item: str) -> tuple[Any, Any]:
    """Both, after the giver's armor or an item of their equipment has changed hands."""
    if item == ARMOR and _wears_armor(giver):
        return _hand_over_armor(giver, taker)
    kept = items(giver.equipment)
    kept.remove(item)
    return evolve(giver, equipment=_as_text(kept)), _with_item(taker, item)


def _hand_over_armor(giver: Any, taker: Any) -> tuple[Any, Any]:
    """Two people exchange theirs. One suit cannot clothe a group, so there it becomes a spare."""
    bare = evolve(giver, armor=type(giver.armor)())
    if taker.count > 1:
        return bare, _with_item(taker, f"spare armor {giver.armor}")
    dressed = evolve(taker, armor=giver.armor)
    if giver.count > 1 and _wears_armor(taker):
        return bare, _with_item(dressed, f"spare armor {taker.armor}")
    return evolve(giver, armor=taker.armor), dressed


def _wears_armor(who: Any) -> bool:
    return bool(who.armor != type(who.armor)())


def belongings(who: Any) -> list[str]:
    return [*([ARMOR] if _wears_armor(who) else []), *items(who.equipment)]
