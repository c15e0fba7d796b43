"""The players' chance of winning, now and over the fight. Only the GM sees it."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from rich.text import Text

from tracker.model.forecast_results import Forecast
from tracker.views import charts, lines
from tracker.views.gm import chances

MIN_SWING = 0.1
MAX_TURNING_POINTS = 5
NOTABLE_MARGIN = 0.03  # a margin of error is shown only if it is larger than this


class WinChances(NamedTuple):
    side: str = ""
    now: Forecast | None = None  # None while it is being worked out
    points: Mapping[int, float] = {}  # the chance after each step, in order
    too_long: bool = False

    def at(self, step: int) -> float:
        steps = list(self.points)
        return self.points[steps[max(0, bisect_right(steps, step) - 1)]]

    @property
    def has_moved(self) -> bool:
        """Whether a chart would show more than the present figure does."""
        return (
            bool(self.points) and max(self.points.values()) - min(self.points.values()) >= MIN_SWING
        )

    def turning_points(self) -> list[int]:
        """Return the steps at which the chance moved the most, in order."""
        swings = {step: abs(now - was) for (_, was), (step, now) in pairwise(self.points.items())}
        large = (step for step in swings if swings[step] >= MIN_SWING)
        return sorted(sorted(large, key=lambda step: -swings[step])[:MAX_TURNING_POINTS])

    def figure(self, step: int | None = None) -> Text:
        """Return the chance at `step`, or the latest. It is faint while it is out of date."""
        if not self.points or (step is not None and step < min(self.points)):
            return Text.styled("too large for a live forecast" * self.too_long, "dim")
        chance = self.at(max(self.points) if step is None else step)
        margin = self.now.margin(self.now.results.wins[self.side]) if self.now else 0
        return Text.assemble(
            (f"{lines.shorten(self.side, 12)} win ", "dim"),
            (chances.percent(chance), "accent bold" if self.now else "faint"),
            (f" ±{100 * margin:.0f}" if margin > NOTABLE_MARGIN else "", "dim"),
        )

    def chart(self, width: int, height: int, step: int | None = None) -> list[Text]:
        if 0 not in self.points:  # the past is not worked out yet, or is too large
            return []
        wide, last = width - charts.AXIS_WIDTH, max(1, *self.points)
        symbols = {round(it * (wide - 1) / last): "◇" for it in self.turning_points()}
        symbols[round((last if step is None else step) * (wide - 1) / last)] = "●"
        shares = [self.at(round(column * last / max(1, wide - 1))) for column in range(wide)]
        return charts.step_line(shares, symbols, height)
