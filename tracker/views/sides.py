"""Each side's mark and colour, which are the same on every screen."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tracker.core.fight.state import Fight
from tracker.views.lines import Span

MARKS = "◆▲★✚♠▼♣◉"
COLOURS = 6


class Badge(NamedTuple):
    mark: str
    role: str

    @property
    def span(self) -> Span:
        return f"{self.mark} ", self.role


def badges(fight: Fight) -> dict[str, Badge]:
    """The players' side first. Those in sight come before the rest, so that a gap tells nothing."""
    everyone = sorted((*fight, *fight.departed.values()), key=lambda who: (who.unseen, who.id))
    players = Counter(who.home_side for who in everyone if who.player and not who.unseen)
    first = [max(players, key=lambda side: (players[side], side == "heroes"))] if players else []
    # A hero who has been turned does not bring their new side to the front.
    others = (who.side for who in sorted(everyone, key=lambda who: (who.unseen, who.player)))
    return {
        side: Badge(MARKS[number % len(MARKS)], f"side{number % COLOURS}")
        for number, side in enumerate(dict.fromkeys([*first, *others]))
    }


def mean_by_side(shares: Iterable[tuple[str, float]]) -> dict[str, float]:
    found: dict[str, list[float]] = {}
    for side, share in shares:
        found.setdefault(side, []).append(share)
    return {side: sum(each) / len(each) for side, each in found.items()}
