"""Who has won. Every view asks here, the GM's and the players' alike."""

from collections.abc import Collection
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.teams import Teams


class Outcome(NamedTuple):
    winner: str  # a team; empty if nobody is left standing

    @property
    def words(self) -> str:
        return f"{self.winner} win" if self.winner else "nobody wins"


def decide(
    present: Collection[Combatant], departed: Collection[Combatant], teams: Teams, finished: bool
) -> Outcome | None:
    """None, until a fight between teams has been decided.

    It goes on while two teams stand, hidden or not, or while the GM could still call someone in.
    Once it has been ended, whoever the players never saw does not count against those in sight.
    Someone who has been turned wins or loses with their home team, and a secret condition turns
    nobody.
    """
    overt = [who.without_secret_conditions() for who in present]
    standing = [who for who in overt if teams.contends(who)]
    if finished:
        standing = [who for who in standing if not who.unseen] or standing
    fighting_for = {teams.of(who.side) for who in standing}
    homes = {teams.of(who.home_side) for who in standing} - {""}
    if len(fighting_for) > 1 and not (finished and len(homes) == 1):
        return None
    winner = next(iter(homes if len(homes) == 1 else fighting_for), "")
    waiting = {teams.of(who.side) for who in overt if who.waiting and who.bodies}
    if waiting - {"", winner} and not finished:
        return None
    beaten = (
        who
        for who in (*overt, *departed)
        if who.takes_turns and not who.hazard and not (who.unseen and who.bodies)
    )
    opposed = {winner, *(teams.of(who.home_side) for who in beaten)} - {""}
    return Outcome(winner) if len(opposed) > 1 else None
