"""Each side's strength: as bars for now, and as a chart over the fight."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile

from rich.cells import cell_len
from rich.text import Text

from tracker.model.events import Event, apply
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.views import charts, lines
from tracker.views.players.model import Badge
from tracker.views.rows import life_share
from tracker.views.sides import mean_by_side


def strengths(fight: Fight) -> dict[str, float]:
    """Return, for each side that is not neutral, the mean share of life that it has left."""
    teams = fight.teams
    combatants = (
        who for who in fight if who.takes_turns and not who.hazard and teams.team_of(who.side)
    )
    return mean_by_side((who.side, life_share(who) if who.members_up else 0) for who in combatants)


def side_lines(fight: Fight, badges: Mapping[str, Badge], width: int) -> list[Text]:
    shares, up = strengths(fight), Counter[str]()
    for who in fight:
        up[who.side] += who.members_up if who.fighting and not who.hazard else 0
    names = min(14, max(map(cell_len, shares), default=0))
    return [
        Text.assemble(
            badge.span,
            (lines.fit(side, names + 1), f"{badge.role} bold"),
            lines.bar(shares[side], 1, max(4, width - names - 16), badge.role),
            (f"{shares[side]:5.0%}", "bold"),
            (f"{up[side]:5} up", "dim"),
        )
        for side, badge in badges.items()
        if side in shares
    ]


class StrengthHistory:
    """Each side's strength after every step that changed it. Only new steps are worked out."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._events: list[Event] = []
        self._points = [(0, strengths(history.opening))]

    def points(self) -> list[dict[str, float]]:
        story = self._history.story
        # Undoing or amending replaces events, so the points hold up to the first that differs.
        same = len(list(takewhile(bool, map(operator.is_, story, self._events))))
        while self._points[-1][0] > same:
            self._points.pop()
        fight = self._history.at(same)
        for step, event in enumerate(story[same:], same + 1):
            fight = apply(fight, event)
            if affects_strength(event) and (now := strengths(fight)) != self._points[-1][1]:
                self._points.append((step, now))
        self._events = story
        return [shares for _, shares in self._points]


def affects_strength(event: Event) -> bool:
    """Return whether an event could have changed a side's strength."""
    changed = {name for changes in event.changed.values() for name in changes}
    return bool(
        event.added or event.removed or changed & {"hp", "standing", "status", "side", "waiting"}
    )


def chart_lines(
    points: Sequence[Mapping[str, float]], badges: Mapping[str, Badge], width: int, height: int
) -> list[Text]:
    wide = width - charts.AXIS_WIDTH
    series = {
        badge.role: [points[column * len(points) // wide].get(side, 0) for column in range(wide)]
        for side, badge in badges.items()
        if side in points[-1]
    }
    symbol = {badge.role: badge.symbol for badge in badges.values()}
    symbols = {
        role: dict.fromkeys(range(wide - 1 - 3 * number, 0, -24), symbol[role])
        for number, role in enumerate(series)
    }
    return charts.with_axis(charts.step_lines(series, symbols, height))
