"""Quick-resolve's form. When the tracker plays only some sides, the players roll their own dice."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text

from tracker.commands import auto
from tracker.model.command import Command
from tracker.model.forecast_results import Forecast
from tracker.tui.dialogs.command_form import CommandForm
from tracker.tui.dialogs.form import Field
from tracker.tui.dialogs.rolls import Collector
from tracker.tui.jobs import AFTER_A_KEY, Job, Pause
from tracker.tui.win_chance import LEAST_FIGHTS, NOW_SECONDS
from tracker.views import lines
from tracker.views.gm import chances

RISK_ROWS = 2


class AutoForm(CommandForm):
    _risk: tuple[str, Job[Forecast]] | None = None  # under these tactics

    def build(self) -> list[Field]:
        fields = [each for each in super().build() if each.name not in self._calls]
        self._calls = {}
        return fields

    def notes(self, cells: int) -> list[Text]:
        """What playing it out puts at stake, before the table sees it happen."""
        if self.preview.refusal or self.command.has("sides"):
            return super().notes(cells)
        if not self._risk or self._risk[0] != self.command.text("tactics"):
            self._stop_risk()
            job = Job(self.page, partial(self._forecast, self.command), after=AFTER_A_KEY)
            self._risk = self.command.text("tactics"), job
        found = self._risk[1].value
        words = chances.headline(self.fight, found) if found else Text.styled("…", "faint")
        return [*lines.wrap(Text.assemble(("To the end: ", "dim"), words), cells), Text()][
            :RISK_ROWS
        ]

    def _forecast(self, command: Command, pulse: Pause) -> Iterator[Forecast]:
        from tracker.forecast import simulation

        chosen = auto.tactics_of(self.fight, command)
        found = simulation.run(self.fight, None, 0, pulse, NOW_SECONDS, chosen)
        return (each for each in found if each.fights >= LEAST_FIGHTS)

    def _stop_risk(self) -> None:
        if self._risk:
            self._risk[1].cancel()

    def give(self, command: Command) -> None:
        self._stop_risk()
        if command.has("sides"):
            Collector(self.page, self.table.session, command, set(), self.table.do).run()
        else:
            self.table.do(command)

    def close(self) -> None:
        self._stop_risk()
        super().close()
