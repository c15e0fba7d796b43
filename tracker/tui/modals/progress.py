"""Shows the progress of a command or an export that takes more than a moment. Esc cancels it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeVar

from rich.text import Text

from tracker.model.fight import Fight
from tracker.model.refusal import CancelCheck
from tracker.tui.jobs import Job
from tracker.tui.modals.base import Modal
from tracker.views import lines

T = TypeVar("T")
# Long work calls this at every step. Work that plays a fight passes the fight as it stands.
ReportStep = Callable[[Fight | None], None]

STEPS_BETWEEN_COUNTS = 200


class ProgressModal(Modal[Job[T]]):
    """Its result is the finished job, which has either a value or a refusal."""

    def __init__(self, title: str, work: Callable[[ReportStep], T]) -> None:
        super().__init__(title)
        self._work = work
        self._steps, self._round, self._standing = 0, 0, Counter[str]()

    def on_mount(self) -> None:
        self.jobs.run("work", self._run, on_done=self.close)

    def _run(self, check_cancelled: CancelCheck) -> Iterator[T]:
        def report_step(fight: Fight | None) -> None:
            check_cancelled()
            if fight and self._steps % STEPS_BETWEEN_COUNTS == 0:
                standing = Counter[str]()
                for who in fight:
                    standing[who.side] += who.members_up if who.fighting else 0
                self._round, self._standing = fight.round, standing
            self._steps += 1

        yield self._work(report_step)

    def notes(self) -> list[Text]:
        working = ("Working: ", "accent bold")
        if not self._standing:
            return [Text.assemble(working, f"{self._steps:,} so far")]
        standing = ", ".join(f"{side} {count:,}" for side, count in self._standing.items())
        return [
            Text.assemble(working, f"round {self._round}, {self._steps:,} rolls so far"),
            Text.assemble(("Standing: ", "dim"), standing),
        ]

    def key_hints(self) -> Text:
        return lines.hints(("Esc", "cancel, with nothing changed"))
