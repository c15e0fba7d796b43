"""The forecast, which fills in while it runs."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tracker.core import limits
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Forecast, usual_fights
from tracker.core.refusal import Refusal
from tracker.ui.dialogs.base import Reader
from tracker.ui.jobs import Job
from tracker.ui.widgets.panel import hints
from tracker.views import chances, lines
from tracker.views.lines import Line

if TYPE_CHECKING:
    from tracker.ui.page import Page


def start(page: "Page", fight: Fight, fights: int) -> Job[Forecast]:
    def work(pulse: Callable[[], None]) -> Iterator[Forecast]:
        from tracker.analysis import forecast

        # Its own seed: the same fight gives the same figures, and the GM's dice are untouched.
        return forecast.run(fight, fights, 0, pulse)

    return Job(page, work)


class ForecastReader(Reader):
    def __init__(self, page: "Page", fight: Fight) -> None:
        if not fight.contested():
            raise Refusal("A forecast needs two sides standing. Add an enemy.")
        super().__init__(page, "Forecast", self._lines)
        self._fight, self._fights = fight, usual_fights(fight)
        self._job = start(page, fight, self._fights)

    def _lines(self, cells: int) -> list[Line]:
        job, found = self._job, self._job.value
        if job.refusal:
            return lines.wrap([(str(job.refusal), "bad")], cells)
        done = found.fights if found else 0
        progress = [
            ("Simulating ", "dim"),
            *lines.bar(done, self._fights, 30, "accent"),
            (f" {done:,} of {self._fights:,}", "dim"),
        ]
        figures = (
            chances.as_lines(self._fight, found, cells, 4 if self.page.size.height < 34 else 9)
            if found
            else []
        )
        return [*[progress] * (not job.done), *figures] or [
            [("Stopped before the first result.", "dim")]
        ]

    def foot(self) -> Line:
        more = ("+", "ten times the fights") if self._job.done else ("s", "stop")
        return [*hints(more), ("  ", ""), *super().foot()]

    def press(self, key: str) -> None:
        if key == "s":
            self._job.cancel()
        elif key == "+" and self._job.done:
            self._fights = min(limits.FORECAST_FIGHTS, 10 * self._fights)
            self._job = start(self.page, self._fight, self._fights)
        elif key == "f":
            self.close()
        else:
            super().press(key)

    def close(self) -> None:
        self._job.cancel()
        super().close()
