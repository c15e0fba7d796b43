"""What can change hands: weapons, armor and equipment."""

import re

from attrs import evolve

from tracker.core.refusal import Refusal
from tracker.systems.broken_moon.character import Character

ARMOR = "armor"


def _equipment(who: Character) -> list[str]:
    return [each.strip() for each in re.split(r"[,;\n]", who.equipment) if each.strip()]


def belongings(who: Character) -> list[str]:
    found = [each.name for each in who.weapons if each.kind in ("weapon", "energy")]
    if who.armor.highest:
        found.append(ARMOR)
    return list(dict.fromkeys([*found, *_equipment(who)]))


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
    kept = _equipment(giver)
    kept.remove(item)
    more = f"{taker.equipment}, {item}" if taker.equipment else item
    return evolve(giver, equipment=", ".join(kept)), evolve(taker, equipment=more)
