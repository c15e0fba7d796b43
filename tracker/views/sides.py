"""Each side's symbol and colour, which are the same in every view."""

from collections.abc import Container, Iterable

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.teams import players_side
from tracker.views.players.model import Badge

SYMBOLS = "◆▲★✚♠▼♣◉"
COLOURS = 6


def badges(fight: Fight, seen: Container[int] | None = None) -> dict[str, Badge]:
    """Return a badge for each side, starting with the players' own.

    Sides come in the order in which the players met them, so that a newcomer changes no colour.
    Hidden ones come last, so that a skipped colour gives nothing away. `seen` has the ids of those
    in sight, and by default is everyone who is not hidden.
    """
    met = {who: place for place, who in enumerate(fight.sight.order)}

    def rank(who: Combatant) -> tuple[bool, int, int]:
        is_hidden = who.unseen if seen is None else who.id not in seen
        return is_hidden, met.get(who.id, len(met)), who.id

    everyone = sorted((*fight, *fight.departed.values()), key=rank)
    first = players_side(who.home_side for who in everyone if who.player)
    others = (*(who.home_side for who in everyone), *(who.side for who in everyone))
    return {
        side: Badge(SYMBOLS[number % len(SYMBOLS)], f"side{number % COLOURS}")
        for number, side in enumerate(dict.fromkeys(filter(None, [first, *others])))
    }


def friends(fight: Fight) -> frozenset[str]:
    """Return the sides of the players' team. Red is kept for bad news about those."""
    teams = fight.teams
    sides = {who.home_side for who in (*fight, *fight.departed.values())}
    return frozenset(side for side in sides if teams.together(side, teams.players))


def mean_by_side(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Return the mean of the values for each side, from pairs of a side and a value."""
    found: dict[str, list[float]] = {}
    for side, value in pairs:
        found.setdefault(side, []).append(value)
    return {side: sum(each) / len(each) for side, each in found.items()}
