"""The odds under an attack form. They are worked out in a worker, so no pool stalls the form."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tracker.core.fight.state import Fight
from tracker.core.language.phrase import Command
from tracker.core.play import engine
from tracker.ui.jobs import Job
from tracker.views import chances, lines
from tracker.views.lines import Line

if TYPE_CHECKING:
    from tracker.ui.page import Page

MOST_TARGETS = 4


class LiveOdds:
    def __init__(self, page: "Page", fight: Fight, series: bool) -> None:
        self._page, self.fight, self._series = page, fight, series
        self._jobs: dict[str, Job[list[Line]]] = {}

    def lines(self, command: Command) -> list[Line]:
        if str(command) not in self._jobs:
            self.stop()
            self._jobs[str(command)] = Job(self._page, lambda pulse: self._work(command, pulse))
        job = self._jobs[str(command)]
        targets = min(MOST_TARGETS, command[command.verb.params[1].name].count("\n") + 1)
        # As many lines as the answer will have, so that the form keeps its height.
        return job.value or [
            [("no odds" if job.done else "working out the odds…", "faint")],
            *[[]] * (targets - 1),
        ]

    def stop(self) -> None:
        for line in [line for line, job in self._jobs.items() if not job.done]:
            self._jobs.pop(line).cancel()

    def _work(self, command: Command, pulse: Callable[[], None]) -> Iterator[list[Line]]:
        from tracker.analysis import odds

        found, typed = [], engine.typed_rolls(self.fight, command)
        for target, plan in engine.plans(self.fight, command, MOST_TARGETS):
            pulse()
            each = [(f"each at {lines.shorten(target, 16)}: ", "dim")] * self._series
            found.append([*each, *chances.odds_line(odds.of(plan, typed))])
        yield found
