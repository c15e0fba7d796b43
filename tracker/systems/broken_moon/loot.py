"""What can change hands: weapons, armor and equipment."""

import re
from collections.abc import Iterable

from attrs import evolve

from tracker.core.refusal import Refusal
from tracker.systems.broken_moon.character import Character

ARMOR = "armor"
# An item of equipment is in quotes, or runs to a separator that is outside brackets and numbers.
_ITEM = re.compile(
    r'[ ]*"([^"\n]+)"[ ]*(?=[,;\n]|$)|((?:\([^()\n]*\)|(?<=\d),(?=\d{3}\b)|[^,;\n])+)'
)


def _items(text: str) -> list[str]:
    found = ((quoted or bare).strip() for quoted, bare in _ITEM.findall(text))
    return [item for item in found if item]


def as_text(items: Iterable[str]) -> str:
    """Equipment as a sheet keeps it, with quotes round an item that would be read as two."""
    return ", ".join(f'"{item}"' if len(_items(item)) > 1 else item for item in items if item)


def belongings(who: Character) -> list[str]:
    found = [each.name for each in who.weapons if each.kind in ("weapon", "energy")]
    if who.armor.highest:
        found.append(ARMOR)
    return list(dict.fromkeys([*found, *_items(who.equipment)]))


def hand_over(giver: Character, taker: Character, item: str) -> tuple[Character, Character]:
    if weapon := next((each for each in giver.weapons if each.name == item), None):
        if any(each.name.casefold() == item.casefold() for each in taker.weapons):
            raise Refusal(
                f"{taker.name} has a weapon called {item} already. Rename one with `set`.",
                verb="set",
            )
        left = tuple(each for each in giver.weapons if each is not weapon)
        taken = weapon if taker.trait(weapon.trait) else evolve(weapon, trait="")
        return evolve(giver, weapons=left), evolve(taker, weapons=(*taker.weapons, taken))
    if item == ARMOR and giver.armor.highest:
        # What the taker wore stays with the giver, so that it is not lost.
        return evolve(giver, armor=taker.armor), evolve(taker, armor=giver.armor)
    kept = _items(giver.equipment)
    kept.remove(item)
    more = ", ".join(filter(None, [taker.equipment, as_text([item])]))
    return evolve(giver, equipment=as_text(kept)), evolve(taker, equipment=more)
