"""A command that takes more than a moment: it shows how far it has got, and Esc stops it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from rich.text import Text

from tracker.model.fight import Fight
from tracker.model.refusal import Interruption
from tracker.tui.host import Contents, Dialog, Host
from tracker.tui.jobs import Job
from tracker.views import lines
from tracker.views.lines import hints

T = TypeVar("T")
Watch = Callable[[Fight | None], None]  # the work calls it often, with its fight if it has one

A_MOMENT = 0.25  # seconds of work
ROLLS_A_GLANCE = 2_000


class _TooLong(Interruption):
    pass


def patiently(
    page: Host, title: str, work: Callable[[Watch], T], then: Callable[[T], None]
) -> None:
    """Do work that changes nothing: at once if it is quick, or else again in the background."""
    deadline = time.thread_time() + A_MOMENT

    def hurry(fight: Fight | None) -> None:
        if time.thread_time() > deadline:
            raise _TooLong

    try:
        result = work(hurry)
    except _TooLong:
        page.open(_Progress(page, title, work, then))
    else:
        then(result)


class _Progress(Dialog, Generic[T]):
    cells = 60

    def __init__(
        self, page: Host, title: str, work: Callable[[Watch], T], then: Callable[[T], None]
    ) -> None:
        super().__init__(page)
        self.title, self._work, self._then = title, work, then
        self._rolls, self._round, self._standing = 0, 0, Counter[str]()
        self._job = Job(page, self._run, lambda: page.attempt(self._finish))

    def _run(self, pulse: Callable[[], None]) -> Iterator[tuple[T]]:
        def watch(fight: Fight | None) -> None:
            pulse()
            if fight and self._rolls % ROLLS_A_GLANCE == 0:
                standing = Counter[str]()
                for who in fight:
                    standing[who.side] += who.bodies if who.fighting else 0
                self._round, self._standing = fight.round, standing
            self._rolls += 1

        yield (self._work(watch),)

    def _finish(self) -> None:
        super().close()
        if self._job.refusal:
            raise self._job.refusal
        if self._job.value:
            self._then(*self._job.value)

    def contents(self, cells: int) -> Contents:
        if not self._standing:  # it is no fight that takes the time
            return Contents(
                [Text.assemble(("Working: ", "accent bold"), f"{self._rolls:,} so far")]
            )
        standing = ", ".join(f"{side} {count:,}" for side, count in self._standing.items())
        return Contents(
            [
                Text.assemble(
                    ("Working: ", "accent bold"),
                    f"round {self._round}, {self._rolls:,} rolls so far",
                ),
                *lines.wrap(Text.assemble(("Standing: ", "dim"), standing), cells)[:3],
            ]
        )

    def foot(self) -> Text:
        return hints(("Esc", "cancel, with nothing changed"))

    def close(self) -> None:
        self._job.cancel()
        super().close()
