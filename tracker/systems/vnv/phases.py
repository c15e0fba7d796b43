"""The order of a turn, in which a fast character acts several times."""

from collections.abc import Sequence

from tracker.api import Combatant, Place, Refusal, TurnOrder

from .character import Character

PHASES_BETWEEN_ACTIONS = 15
MAX_PHASE = 1_100


class Phases(TurnOrder):
    """Initiative is rolled every turn, and gives an action on every fifteenth phase."""

    def counts(self, who: Combatant, roll_total: int) -> Sequence[int]:
        assert isinstance(who, Character)
        first = max(1, roll_total + who.agility + who.initiative_bonus)
        if first > MAX_PHASE:
            too_high = f"{who.name}'s initiative is past the limit of {MAX_PHASE:,}."
            raise Refusal(f"{too_high} Give the bare d10.")
        return [first] if who.hazard else range(first, 0, -PHASES_BETWEEN_ACTIONS)

    def carried_over(self, order: Sequence[Place]) -> Sequence[Place]:
        return ()

    def phase(self, count: int) -> int:
        return count

    def check(self, order: Sequence[Place]) -> None:
        """Accept any order, since a combatant can have any number of places in it."""
