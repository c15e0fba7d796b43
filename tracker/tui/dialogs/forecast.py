"""The forecast, which fills in while it runs."""

from collections.abc import Callable, Iterator

from rich.text import Text

from tracker.model import limits
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast
from tracker.model.refusal import Refusal
from tracker.tui.dialogs.reader import Reader
from tracker.tui.host import Host
from tracker.tui.jobs import Job
from tracker.tui.win_chance import AFTER
from tracker.views import lines
from tracker.views.gm import chances
from tracker.views.lines import hints


def start(
    page: Host, fight: Fight, anew: bool, fights: int | None = None, background: bool = False
) -> Job[Forecast]:
    def work(pulse: Callable[[], None]) -> Iterator[Forecast]:
        from tracker.forecast import simulation

        # Its own seed: the same fight gives the same figures, and the GM's dice are untouched.
        return simulation.with_range(fight, fights, 0, pulse, 0.25 if background else 1, anew=anew)

    return Job(page, work, after=AFTER if background else 0, background=background)


class ForecastReader(Reader):
    def __init__(self, page: Host, fight: Fight, anew: bool) -> None:
        if not fight.contested():
            raise Refusal("A forecast needs two sides standing. Add an enemy.")
        super().__init__(page, "Forecast", self._lines)
        self._fight, self._anew = fight, anew
        self._job = start(page, fight, anew)

    def _lines(self, cells: int) -> list[Text]:
        job, found = self._job, self._job.value
        if job.refusal:
            return lines.wrap(Text.styled(str(job.refusal), "bad"), cells)
        done, wanted = (found.fights, found.wanted) if found else (0, 1)
        progress = Text.assemble(
            ("Simulating ", "dim"),
            lines.bar(done, wanted, 30, "accent"),
            (f" {done:,} of {wanted:,}" if found else "", "dim"),
        )
        figures = (
            chances.as_lines(self._fight, found, cells, 4 if self.page.size.height < 34 else 9)
            if found
            else []
        )
        return [*([progress] if not job.done and done < wanted else []), *figures] or [
            Text.styled("Stopped before the first result.", "dim")
        ]

    def foot(self) -> Text:
        more = ("+", "ten times the fights") if self._job.done else ("s", "stop")
        return Text.assemble(hints(more), "  ", super().foot())

    def press(self, key: str) -> None:
        if key == "s":
            self._job.cancel()
        elif key == "+" and self._job.done:
            found = self._job.value
            fights = min(limits.FORECAST_FIGHTS, 10 * found.wanted) if found else None
            self._job = start(self.page, self._fight, self._anew, fights)
        elif key == "f":
            self.close()
        else:
            super().press(key)

    def close(self) -> None:
        self._job.cancel()
        super().close()
