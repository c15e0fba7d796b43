"""The form for quick-resolve, which shows what is at stake before the fight is played out."""

from collections.abc import Iterator

from rich.text import Text

from tracker.commands import auto
from tracker.model.dice.rolls import RollSlot
from tracker.model.forecast_results import Forecast
from tracker.model.refusal import CancelCheck
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.form import Field
from tracker.tui.jobs import AFTER_A_KEY, Jobs
from tracker.tui.win_chance import MIN_FIGHTS, SECONDS_FOR_NOW
from tracker.views.gm import chances


class QuickResolveForm(CommandForm):
    def roll_fields(self) -> list[Field]:
        self.calls = {}  # there are too many rolls to ask for in advance
        return []

    def skipped_rolls(self) -> frozenset[RollSlot] | None:
        """When the tracker plays only some sides, the players roll their own dice."""
        return frozenset() if self.command.has("sides") else None

    def outcome_notes(self, jobs: Jobs) -> list[Text]:
        fight, command = self.fight, self.command
        if self.rehearsal.refusal or command.has("sides"):
            return super().outcome_notes(jobs)

        def work(check_cancelled: CancelCheck) -> Iterator[Forecast]:
            from tracker.forecast import simulation

            tactics = auto.chosen_tactics(fight, command)
            results = simulation.run(fight, None, 0, check_cancelled, SECONDS_FOR_NOW, tactics)
            return (result for result in results if result.fights >= MIN_FIGHTS)

        forecast = jobs.run("risk", work, key=command.text("tactics"), delay=AFTER_A_KEY).value
        risk = chances.headline(fight, forecast) if forecast else Text.styled("…", "faint")
        return [Text.assemble(("To the end: ", "dim"), risk)]
