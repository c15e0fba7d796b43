"""Slow sums in a worker thread, which steps aside whenever the GM presses a key."""

import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Generic, TypeVar

from textual.message import Message
from textual.worker import get_current_worker

from tracker.core.refusal import Refusal

if TYPE_CHECKING:
    from tracker.ui.page import Page

T = TypeVar("T")

# A busy thread shares Python's lock with the screen, so it sleeps until the repaint is over.
AFTER_A_KEY = 0.05
BETWEEN_REPAINTS = 0.1


class Progressed(Message):
    pass


class _Cancelled(Exception):
    pass


class Job(Generic[T]):
    """`work` yields ever better answers, and often calls the function that it is given."""

    def __init__(self, page: "Page", work: Callable[[Callable[[], None]], Iterable[T]]) -> None:
        self.value: T | None = None
        self.refusal: Refusal | None = None
        self.done = False
        self._page, self._work = page, work
        self._worker = page.app.run_worker(self._run, thread=True)

    def cancel(self) -> None:
        self._worker.cancel()
        self.done = True

    def _breathe(self) -> None:
        while not get_current_worker().is_cancelled:
            if time.monotonic() - self._page.last_key > AFTER_A_KEY:
                return
            time.sleep(AFTER_A_KEY / 2)
        raise _Cancelled

    def _run(self) -> None:
        shown = 0.0
        try:
            self._breathe()
            for self.value in self._work(self._breathe):  # noqa: B020
                if time.monotonic() - shown > BETWEEN_REPAINTS:
                    shown = time.monotonic()
                    self._page.post_message(Progressed())
        except _Cancelled:
            return
        except Refusal as refusal:
            self.refusal = refusal
        self.done = True
        self._page.post_message(Progressed())
