"""Each side's symbol and colour, which are the same in every view."""

from collections.abc import Container, Iterable
from statistics import fmean

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.teams import players_side
from tracker.views.players.model import Badge

SYMBOLS = "◆▲★✚♠▼♣◉"
COLOURS = 6


def badges(fight: Fight, seen: Container[int] | None = None) -> dict[str, Badge]:
    """Return a badge for each side, starting with the players' own.

    Sides in sight come before hidden ones, so that a skipped colour gives nothing away. `seen` has
    the ids of those in sight, and by default is everyone who is not hidden.
    """

    def rank(who: Combatant) -> tuple[bool, int]:
        return who.unseen if seen is None else who.id not in seen, who.id

    everyone = sorted((*fight, *fight.departed.values()), key=rank)
    first = players_side(who.home_side for who in everyone if who.player)
    others = (*(who.home_side for who in everyone), *(who.side for who in everyone))
    return {
        side: Badge(SYMBOLS[number % len(SYMBOLS)], f"side{number % COLOURS}")
        for number, side in enumerate(dict.fromkeys(filter(None, [first, *others])))
    }


def mean_by_side(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Return the mean of the values for each side, from pairs of a side and a value."""
    found: dict[str, list[float]] = {}
    for side, value in pairs:
        found.setdefault(side, []).append(value)
    return {side: fmean(each) for side, each in found.items()}
