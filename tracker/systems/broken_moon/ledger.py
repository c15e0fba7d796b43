"""What the forecast needs to know of ganging up."""

from typing import Any

from attrs import evolve

from tracker.core.fight.combatant import NOBODY
from tracker.core.rules.ledger import Ledger
from tracker.systems.broken_moon import pools
from tracker.systems.broken_moon.character import Character


class Gangs(Ledger):
    """Of a gang, only the size matters, and only up to the dice that its target can face."""

    def bare(self, who: Any) -> Character:
        traits = (*who.traits, *pools.for_defense(who))
        gang = who.beset_by[: max(trait.dice for trait in traits)]
        sheet: Any = super().bare(who)
        bare: Character = evolve(sheet, beset_by=gang, serious=0, brawling=0)
        return bare

    def turn_over(self, who: Any) -> Character:
        over: Character = evolve(who, beset_by=(NOBODY,) * len(who.beset_by))
        return over
