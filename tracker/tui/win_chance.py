"""Computes the players' chance of winning in the background: now, and at earlier steps."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from tracker.model.events import Event, apply
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast
from tracker.model.history import History
from tracker.model.refusal import CancelCheck, Interruption, Refusal
from tracker.tui.jobs import Job, Jobs
from tracker.views.gm.win_chance_chart import WinChances

DELAY = 0.2  # seconds after a command, since the GM's next key may well come first
SECONDS_FOR_NOW, SECONDS_FOR_A_PAST_STEP = 0.25, 0.1
MAX_PAST_STEPS = 60
POINTS_PER_REPAINT = 6
MAX_CPU_SECONDS = 20  # after one command, so that an idle screen comes to rest


class _OutOfTime(Interruption):
    pass


class WinChance:
    """It has its own seed, so the same state gives the same figure and the GM's dice are unused."""

    def __init__(
        self, jobs: Jobs, redraw: Callable[[], object], reroll: bool = False, group: str = "chance"
    ) -> None:
        """With `reroll`, each simulated fight rolls the encounter file's dice again."""
        self._jobs, self._redraw, self._reroll, self._group = jobs, redraw, reroll, group
        self._fight: Fight | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._job: Job[WinChances] | None = None
        self._last_chart = WinChances()
        # The chance after each step, with that step's event, to tell whether it has been undone.
        self._known: dict[int, tuple[Event | None, float]] = {}
        self._amendments: list[Event] = []

    @property
    def chart(self) -> WinChances:
        return self._job.value if self._job and self._job.value else self._last_chart

    def follow(self, history: History) -> None:
        """Start again if the fight has changed."""
        if history.fight is not self._fight:
            self.stop()
            self._fight = history.fight
            self._timer = asyncio.get_running_loop().call_later(DELAY, self._start, history)

    def stop(self) -> None:
        self._last_chart, self._fight, self._job = self.chart, None, None
        self._jobs.cancel(self._group)
        if self._timer:
            self._timer.cancel()

    def _start(self, history: History) -> None:
        opening, events, fight = history.opening, history.story, history.fight

        def work(check_cancelled: CancelCheck) -> Iterator[WinChances]:
            deadline, chart = time.thread_time() + MAX_CPU_SECONDS, WinChances(too_long=True)

            def check_time() -> None:
                check_cancelled()
                if time.thread_time() > deadline:
                    raise _OutOfTime

            with suppress(_OutOfTime, Refusal):  # it is refused if there are too many totals
                for chart in self._charts(opening, events, fight, check_time):
                    yield chart
            yield chart._replace(too_long=0 not in chart.points)

        # The old figure is marked as stale only now, which keeps the repaint after a key small.
        self._last_chart = self._last_chart._replace(now=None)
        self._job = self._jobs.run(self._group, work, background=True)
        self._redraw()

    def _charts(
        self, opening: Fight, story: Sequence[Event], fight: Fight, check_cancelled: CancelCheck
    ) -> Iterator[WinChances]:
        """Yield better and better charts: the present first, then the past steps still unknown."""
        from tracker.forecast import simulation

        events, side = [None, *story], fight.teams.players
        amendments = [event for event in story if event.revised]
        known = self._known = {
            step: point
            for step, point in self._known.copy().items()
            if step < len(events) and events[step] is point[0] and amendments == self._amendments
        }
        self._amendments = amendments

        def chart(now: Forecast) -> WinChances:
            return WinChances(side, now, {step: known[step][1] for step in sorted(known)})

        for now in simulation.run(
            fight, None, 0, check_cancelled, SECONDS_FOR_NOW, anew=self._reroll
        ):
            if now.is_worth_showing:
                known[len(story)] = events[-1], now.win(side)
                yield chart(now)
        missing, past = set(_steps_to_chart(story)) - known.keys(), opening
        for step, event in enumerate(events[: max(missing, default=-1) + 1]):
            check_cancelled()
            past = apply(past, event) if event else past
            if step in missing:
                *_, forecast = simulation.run(
                    past, None, 0, check_cancelled, SECONDS_FOR_A_PAST_STEP
                )
                known[step] = event, forecast.win(side)
                if not len(known) % POINTS_PER_REPAINT:
                    yield chart(now)
        yield chart(now)


def _steps_to_chart(story: Sequence[Event]) -> list[int]:
    """Return the steps that could change the chance. A long fight has every second or fourth of
    them, so that most points can be reused as it grows."""
    fields = {"hp", "standing", "status", "side", "waiting"}
    steps = [
        0,
        *(
            n
            for n, it in enumerate(story, 1)
            if it.added or it.removed or it.changes(fields) or "sides" in it.clock
        ),
    ]
    return steps[:: 1 << (len(steps) // MAX_PAST_STEPS).bit_length()]
