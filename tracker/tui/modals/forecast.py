"""The forecast in full, and the search that tunes a foe. Both fill in while they run."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tracker.model import limits
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast, Tuning
from tracker.model.refusal import CancelCheck, Refusal
from tracker.tui.jobs import Job
from tracker.tui.modals.text import ScrollingModal
from tracker.views import lines
from tracker.views.gm import chances

TUNING_ROWS = 8  # reserved from the start, so that the dialog does not jump as it fills in


def forecast_work(
    fight: Fight, reroll: bool, fights: int | None = None, seconds: float = 1
) -> Callable[[CancelCheck], Iterator[Forecast]]:
    """Return a forecast as work for a job. With `reroll`, each fight rolls the file's dice again.

    It has its own seed, so the same fight gives the same figures and the GM's dice are untouched.
    """

    def work(check_cancelled: CancelCheck) -> Iterator[Forecast]:
        from tracker.forecast import simulation

        return simulation.run_with_tactics_range(
            fight, fights, 0, check_cancelled, seconds, anew=reroll
        )

    return work


class ForecastModal(ScrollingModal[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "stop"),
        Binding("plus", "more_fights"),
        Binding("f", "cancel"),
    ]

    def __init__(self, fight: Fight, reroll: bool) -> None:
        if not fight.is_contested():
            raise Refusal("A forecast needs two sides standing. Add an enemy.")
        super().__init__("Forecast")
        self._fight, self._reroll = fight, reroll
        self._fights: int | None = None  # how many to play, if not the usual number

    @property
    def _job(self) -> Job[Forecast]:
        work = forecast_work(self._fight, self._reroll, self._fights)
        return self.jobs.run("forecast", work, key=self._fights)

    def draw(self, width: int) -> list[Text]:
        job, forecast = self._job, self._job.value
        if job.refusal:
            return lines.wrap(Text.styled(str(job.refusal), "bad"), width)
        found = []
        if not job.done and (progress := forecast.progress if forecast else 0) < 1:
            count = (f" {forecast.fights:,} fights" if forecast else "", "dim")
            bar = lines.bar(progress, 1, 30, "accent")
            found.append(Text.assemble(("Simulating ", "dim"), bar, count))
        if forecast:
            chart_rows = 4 if self.app.size.height < 34 else 9
            found += chances.as_lines(self._fight, forecast, width, chart_rows)
        return found or [Text.styled("Stopped before the first result.", "dim")]

    def key_hints(self) -> Text:
        more = ("+", "ten times the fights") if self._job.done else ("s", "stop")
        return lines.hints(more, ("Esc", "close"))

    def action_stop(self) -> None:
        self._job.cancel()

    def action_more_fights(self) -> None:
        job = self._job
        if job.done:
            self._fights = min(limits.FORECAST_FIGHTS, 10 * job.value.fights) if job.value else None
            self.jobs.cancel()


class TuningModal(ScrollingModal[Command]):
    """Its result is the command that gives the foe the number or hit points that were found."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "apply")]

    def __init__(self, fight: Fight, foe: str, chance: float) -> None:
        super().__init__(f"Tuning for {chance:.0%}")
        self._fight, self._foe, self._chance = fight, foe, chance

    def _search(self, check_cancelled: CancelCheck) -> Iterator[Tuning]:
        from tracker.forecast import tuning

        who, copies = tuning.find_subject(self._fight, self._foe)
        return tuning.run(
            self._fight, who, self._chance, 0, check_cancelled, copies=copies, anew=True
        )

    @property
    def _job(self) -> Job[Tuning]:
        return self.jobs.run("tuning", self._search)

    def draw(self, width: int) -> list[Text]:
        job = self._job
        status = (str(job.refusal), "bad") if job.refusal else ("Searching…", "dim")
        found = lines.wrap(Text.styled(*status), width)
        found = chances.tuning_lines(job.value, width) if job.value else found
        return [*found, *[Text()] * (TUNING_ROWS - len(found))]

    def key_hints(self) -> Text:
        apply = [("Enter", "apply it")] if self._job.value and self._job.value.reached else []
        return lines.hints(*apply, ("Esc", "cancel"))

    def action_apply(self) -> None:
        from tracker.forecast import tuning

        if (found := self._job.value) and found.reached:
            who, _ = tuning.find_subject(self._fight, self._foe)
            self.close(tuning.command_for_value(self._fight, who, found.key, found.value))
