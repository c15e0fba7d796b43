"""Places in a round, and how a game deals them out."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.refusal import Refusal


class Place(NamedTuple):
    """One turn in the round: whose, and at what initiative count."""

    who: int
    at: int


class TurnOrder:
    """Initiative is rolled once, and gives everyone one place. Subclass it for another way."""

    def counts(self, who: Combatant, rolled: int) -> Sequence[int]:
        """The initiative counts at which a roll lets someone act. The highest goes first."""
        return [rolled]

    def carried_over(self, order: Sequence[Place]) -> Sequence[Place]:
        """The places that stand in the next round. Anyone else rolls again."""
        return order

    def phase(self, count: int) -> int | None:
        """The number that the table knows this point of the round by, if it has one."""
        return None

    def check(self, order: Sequence[Place]) -> None:
        """Refuse an order, from a hand-edited save, that this game cannot have."""
        if len({place.who for place in order}) < len(order):
            raise Refusal("`order` has an id twice. Give each combatant one place.")
