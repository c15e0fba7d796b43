"""The odds under an attack form. They are worked out in a worker, so no pool stalls the form."""

from collections.abc import Callable, Iterator

from rich.text import Text

from tracker.engine import runner
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.tui.host import Host
from tracker.tui.jobs import AFTER_A_KEY, Job
from tracker.views import lines
from tracker.views.gm import chances

MOST_TARGETS = 4
A_PAUSE = 0.4  # seconds


class LiveOdds:
    def __init__(self, page: Host, fight: Fight, series: bool) -> None:
        self._page, self.fight, self._series = page, fight, series
        self._jobs: dict[str, Job[list[Text]]] = {}

    def lines(self, command: Command, asked: bool = True) -> list[Text]:
        """Odds that nobody `asked` for wait until the GM pauses."""
        if (key := repr(command)) not in self._jobs:
            self.stop()
            self._jobs[key] = Job(
                self._page,
                lambda pulse: self._work(command, pulse),
                after=AFTER_A_KEY if asked else A_PAUSE,
            )
        job = self._jobs[key]
        targets = min(MOST_TARGETS, len(command.those("target")))
        # As many lines as the answer will have, so that the form keeps its height.
        return job.value or [
            Text.styled(
                "no odds" if job.done else "working out the odds…" if asked else "…", "faint"
            ),
            *[Text()] * (targets - 1),
        ]

    def stop(self) -> None:
        for line in [line for line, job in self._jobs.items() if not job.done]:
            self._jobs.pop(line).cancel()

    def _work(self, command: Command, pulse: Callable[[], None]) -> Iterator[list[Text]]:
        from tracker.rules import odds

        found = []
        for plan in runner.plans(self.fight, command, MOST_TARGETS):
            pulse()
            each = f"each at {lines.shorten(plan.aim.target.name, 16)}: " if self._series else ""
            found.append(
                Text.assemble((each, "dim"), chances.odds_line(odds.of(plan, command.rolls), plan))
            )
        yield found
