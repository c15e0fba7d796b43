"""Who has won a fight. The GM's views and the players' views both use this."""

from collections.abc import Collection
from typing import NamedTuple

from tracker.model.combatant import Combatant
from tracker.model.teams import Teams


class Outcome(NamedTuple):
    winner: str  # a team; empty if nobody is left standing

    @property
    def words(self) -> str:
        return f"{self.winner} win" if self.winner else "nobody wins"


def decide_outcome(
    present: Collection[Combatant], departed: Collection[Combatant], teams: Teams, finished: bool
) -> Outcome | None:
    """Return the outcome, or None if the fight is undecided.

    A fight is undecided while two teams stand, even hidden ones, or while the GM could still call
    in opponents. Once the GM has ended it, unseen combatants no longer stop the visible ones from
    winning. A combatant who was made to change sides wins or loses with their home team. Secret
    conditions are ignored, so that the outcome does not give them away.
    """
    public = [who.without_secret_conditions() for who in present]
    standing = [who for who in public if teams.is_contender(who)]
    if finished:
        standing = [who for who in standing if not who.unseen] or standing
    fighting_for = {teams.team_of(who.side) for who in standing}
    homes = {teams.team_of(who.home_side) for who in standing} - {""}
    if len(fighting_for) > 1 and not (finished and len(homes) == 1):
        return None
    winner = next(iter(homes if len(homes) == 1 else fighting_for), "")
    waiting = {teams.team_of(who.side) for who in public if who.waiting and who.members_up}
    if waiting - {"", winner} and not finished:
        return None
    beaten = (
        who
        for who in (*public, *departed)
        if who.takes_turns and not who.hazard and not (who.unseen and who.members_up)
    )
    opposed = {winner, *(teams.team_of(who.home_side) for who in beaten)} - {""}
    won_over = winner and any(who.went_over and not who.unseen for who in public)
    return Outcome(winner) if len(opposed) > 1 or won_over else None
