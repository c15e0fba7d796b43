"""The players' chance of winning, and its course over the fight. It is for the GM alone."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise

from attrs import field, frozen
from rich.text import Text

from tracker.model.forecast_results import Forecast
from tracker.views import charts, lines
from tracker.views.gm import chances

LEAST_SWING = 0.1
MOST_TURNING_POINTS = 5
ROUGH = 0.03  # a margin that is worth showing


@frozen
class Tide:
    side: str = ""
    now: Forecast | None = None  # none, while it is being worked out
    points: Mapping[int, float] = field(factory=dict)  # by step, in order
    too_long: bool = False

    def at(self, step: int) -> float:
        steps = list(self.points)
        return self.points[steps[max(0, bisect_right(steps, step) - 1)]]

    def turning_points(self) -> list[int]:
        swings = {step: abs(now - was) for (_, was), (step, now) in pairwise(self.points.items())}
        large = (step for step in swings if swings[step] >= LEAST_SWING)
        return sorted(sorted(large, key=lambda step: -swings[step])[:MOST_TURNING_POINTS])

    def figure(self, step: int | None = None) -> Text:
        """A figure that is out of date is faint. A replay gives the `step` that it shows."""
        if not self.points:
            return Text()
        chance = self.at(max(self.points) if step is None else step)
        margin = self.now.margin(self.now.results.wins[self.side]) if self.now else 0
        return Text.assemble(
            (f"{lines.shorten(self.side, 12)} win ", "dim"),
            (chances.percent(chance), "accent bold" if self.now else "faint"),
            (f" ±{100 * margin:.0f}" if margin > ROUGH else "", "dim"),
        )

    def _series(self, cells: int) -> list[float]:
        last = max(self.points)
        return [self.at(round(column * last / max(1, cells - 1))) for column in range(cells)]

    def spark(self, cells: int) -> Text:
        if len(self.points) < 2:
            return Text()
        values = self._series(cells) if len(self.points) > cells else list(self.points.values())
        return Text.styled(charts.columns([max(each, 0.01) for each in values], 1, 1)[0], "accent")

    def chart(self, cells: int, rows: int, step: int | None = None) -> list[Text]:
        if not self.points:
            return [
                Text.styled(
                    "Too large to follow live." if self.too_long else "Working it out…", "dim"
                )
            ]
        wide, last = cells - charts.AXIS, max(1, *self.points)
        marks = {round(it * (wide - 1) / last): "◇" for it in self.turning_points()}
        marks[round((last if step is None else step) * (wide - 1) / last)] = "●"
        return charts.with_axis(
            charts.step_lines({"accent": self._series(wide)}, {"accent": marks}, rows)
        )
