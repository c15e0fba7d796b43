"""Slow sums in a thread, which steps aside whenever the GM presses a key."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from threading import Thread
from typing import Generic, TypeVar

from textual.message import Message
from textual.worker import Worker

from tracker.model.refusal import Interruption, Refusal
from tracker.tui.host import Host
from tracker.tui.terminal import activity

T = TypeVar("T")
Pause = Callable[[], None]

# A busy thread shares Python's lock with the screen, so it sleeps until the repaint is over.
AFTER_A_KEY = 0.05
BETWEEN_REPAINTS = 0.1
LONGEST_HOLD = 0.0001  # of that lock, in seconds


_awaited: set[object] = set()  # the jobs that the GM is waiting for


class Progressed(Message):
    pass


class _Cancelled(Interruption):
    pass


class Job(Generic[T]):
    """`work` yields ever better answers, and often calls the function that it is given.

    `then` is called on the screen's own thread when the work is over, unless it was cancelled.
    It begins `after` so many seconds. One in the `background` waits for any other, and only a
    new answer of its brings a repaint.
    """

    def __init__(
        self,
        page: Host,
        work: Callable[[Pause], Iterable[T]],
        then: Callable[[], None] = lambda: None,
        after: float = 0,
        background: bool = False,
    ) -> None:
        self.value: T | None = None
        self.refusal: Refusal | None = None
        self.done = False
        self._page, self._work, self._then = page, work, then
        self._after, self._background = after, background
        self._worker: Worker[None] = page.app.run_worker(self._watch)

    def cancel(self) -> None:
        self._worker.cancel()
        self.done = True

    async def _watch(self) -> None:
        await asyncio.sleep(self._after)
        # Python waits for Textual's own worker threads at exit, but not for a daemon.
        outcome: Future[None] = Future()
        outcome.set_running_or_notify_cancel()
        sys.setswitchinterval(LONGEST_HOLD)
        if not self._background:
            _awaited.add(self)
        Thread(target=self._run, args=(outcome,), daemon=True).start()
        ended, shown = asyncio.wrap_future(outcome), None
        try:
            while not (await asyncio.wait([ended], timeout=BETWEEN_REPAINTS))[0]:
                if not self._background or self.value is not shown:
                    shown = self.value
                    self._page.post_message(Progressed())
        finally:
            self.done = True
            _awaited.discard(self)
            ended.cancel()
        ended.result()
        self._then()
        self._page.post_message(Progressed())

    def _pulse(self) -> None:
        while not self.done:
            in_the_way = self._background and _awaited
            if activity.seconds_since() > AFTER_A_KEY and not in_the_way:
                return
            time.sleep(AFTER_A_KEY / 2)
        raise _Cancelled

    def _run(self, outcome: Future[None]) -> None:
        try:
            self._pulse()
            for value in self._work(self._pulse):
                self.value = value
        except _Cancelled:
            pass
        except Refusal as refusal:
            self.refusal = refusal
        except Exception as error:
            outcome.set_exception(error)
            return
        outcome.set_result(None)
