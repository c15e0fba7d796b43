"""What can change hands: weapons, armor and equipment."""

from attrs import evolve

from tracker.model.refusal import Refusal
from tracker.systems import equipment
from tracker.systems.broken_moon.character import Character


def belongings(who: Character) -> list[str]:
    found = [each.name for each in who.weapons if each.kind in ("weapon", "energy")]
    return [*found, *equipment.belongings(who)]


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
    return equipment.hand_over(giver, taker, item)
