"""Slow calculations in background threads, which pause whenever the GM presses a key."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any, Generic, TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

from tracker.model.refusal import CancelCheck, Interruption, Refusal
from tracker.tui.terminal import activity

T = TypeVar("T")

# A busy thread shares Python's lock with the screen, so it sleeps until the repaint is over.
AFTER_A_KEY = 0.05  # seconds
_SWITCH_INTERVAL = 0.0001  # the longest that a thread keeps that lock, in seconds
_BETWEEN_REPAINTS = 0.1

_foreground_jobs: set[object] = set()  # the running jobs that the GM is waiting for


class _Cancelled(Interruption):
    pass


class Job(Generic[T]):
    """One piece of work. It yields better and better answers, and `value` is the latest."""

    def __init__(self, key: object, work: Callable[[CancelCheck], Iterable[T]], background: bool):
        self.key = key
        self.value: T | None = None
        self.refusal: Refusal | None = None
        self.done = False
        self._work, self._background = work, background

    def cancel(self) -> None:
        self.done = True

    async def run(self, on_progress: Callable[[], object]) -> None:
        # Python waits for the threads of Textual's own workers at exit, but not for a daemon.
        outcome: Future[None] = Future()
        outcome.set_running_or_notify_cancel()
        sys.setswitchinterval(_SWITCH_INTERVAL)
        if not self._background:
            _foreground_jobs.add(self)
        Thread(target=self._run_in_thread, args=(outcome,), daemon=True).start()
        finished, shown = asyncio.wrap_future(outcome), None
        try:
            while not (await asyncio.wait([finished], timeout=_BETWEEN_REPAINTS))[0]:
                if not self._background or self.value is not shown:
                    shown = self.value
                    on_progress()
        finally:
            self.done = True
            _foreground_jobs.discard(self)
            finished.cancel()
        finished.result()

    def _check_cancelled(self) -> None:
        while not self.done:
            must_wait = self._background and _foreground_jobs
            if activity.idle_seconds() > AFTER_A_KEY and not must_wait:
                return
            time.sleep(AFTER_A_KEY / 2)
        raise _Cancelled

    def _run_in_thread(self, outcome: Future[None]) -> None:
        try:
            self._check_cancelled()
            for value in self._work(self._check_cancelled):
                self.value = value
        except _Cancelled:
            pass
        except Refusal as refusal:
            self.refusal = refusal
        except Exception as error:
            outcome.set_exception(error)
            return
        outcome.set_result(None)


class Jobs:
    """The jobs of one screen or modal. Each group has one, run by an exclusive worker."""

    def __init__(self, node: DOMNode, on_progress: Callable[[], object]) -> None:
        self._node, self._on_progress = node, on_progress
        self._jobs: dict[str, Job[Any]] = {}

    def run(
        self,
        group: str,
        work: Callable[[CancelCheck], Iterable[T]],
        key: object = None,
        delay: float = 0,
        background: bool = False,
        on_done: Callable[[Job[T]], object] | None = None,
    ) -> Job[T]:
        """Return the group's job. A new one replaces it if `key`, which is its input, has changed.

        So code that draws can call this on every redraw. A `background` job waits for all others.
        """
        if (old := self._jobs.get(group)) and old.key == key:
            return old
        job = self._jobs[group] = Job(key, work, background)

        async def run_job() -> None:
            await asyncio.sleep(delay)
            await job.run(partial(self._notify, self._on_progress))
            self._notify(partial(on_done, job) if on_done else self._on_progress)

        _: Worker[None] = self._node.run_worker(run_job, group=group, exclusive=True)
        return job

    def _notify(self, callback: Callable[[], object]) -> None:
        # A closing app removes a screen's widgets before it cancels that screen's workers.
        if self._node.app.is_running:
            callback()

    def cancel(self, *groups: str) -> None:
        """Stop and forget the jobs of these groups, or of all."""
        for group in groups or list(self._jobs):
            if job := self._jobs.pop(group, None):
                job.cancel()
                self._node.workers.cancel_group(self._node, group)
