"""Places in the turn order, and how a game assigns them."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.refusal import Refusal


class Place(NamedTuple):
    """One turn in the round: whose, and at what initiative count."""

    who: int
    at: int


class TurnOrder:
    """The usual order: initiative is rolled once, and gives each combatant one turn a round.

    A game that works another way subclasses this.
    """

    def counts(self, who: Combatant, roll_total: int) -> Sequence[int]:
        """Return the initiative counts at which this roll lets them act. The highest goes first."""
        return [roll_total]

    def carried_over(self, order: Sequence[Place]) -> Sequence[Place]:
        """Return the places that are kept for the next round. Everyone else rolls again."""
        return order

    def phase(self, count: int) -> int | None:
        """Return the phase number for an initiative count, or None if the game has no phases."""
        return None

    def check(self, order: Sequence[Place]) -> None:
        """Refuse an order that is impossible in this game. A hand-edited save may have one."""
        if len({place.who for place in order}) < len(order):
            raise Refusal("`order` has an id twice. Give each combatant one place.")
