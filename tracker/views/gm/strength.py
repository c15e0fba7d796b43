"""Each side's strength: the share of hit points, or of members, that it has left."""

from tracker.model.events import Event
from tracker.model.fight import Fight
from tracker.views.rows import life_share
from tracker.views.sides import mean_by_side


def strengths(fight: Fight) -> dict[str, float]:
    """Return, for each side that is not neutral, the mean share of life that it has left."""
    teams = fight.teams
    combatants = (
        who for who in fight if who.takes_turns and not who.hazard and teams.team_of(who.side)
    )
    return mean_by_side((who.side, life_share(who) if who.members_up else 0) for who in combatants)


def affects_strength(event: Event) -> bool:
    """Return whether an event could have changed a side's strength."""
    fields = {"hp", "standing", "status", "side", "waiting"}
    return bool(event.added or event.removed or event.changes(fields))
