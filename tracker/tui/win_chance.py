"""The players' chance of winning, worked out in the background: now, and over the fight so far."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve

from tracker.model.events import Event, apply
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast
from tracker.model.history import History
from tracker.model.refusal import Interruption, Refusal
from tracker.tui.host import Host
from tracker.tui.jobs import Job, Pause, Progressed
from tracker.views.gm import strength_chart
from tracker.views.gm.win_chance_chart import Tide

AFTER = 0.2  # seconds: the GM's next key may well come first
NOW_SECONDS, PAST_SECONDS = 0.25, 0.1
LEAST_FIGHTS = 100
MOST_FILLED_IN = 60
POINTS_A_REPAINT = 6
MOST_SECONDS = 20  # of the processor's time, after one command


class _OutOfTime(Interruption):
    pass


def _within_reason(work: Callable[[Pause], Iterator[Tide]], pulse: Pause) -> Iterator[Tide]:
    """An idle screen must come to rest, however large the fight."""
    deadline, tide = time.thread_time() + MOST_SECONDS, Tide(too_long=True)

    def timed() -> None:
        pulse()
        if time.thread_time() > deadline:
            raise _OutOfTime

    try:
        for tide in work(timed):
            yield tide
    except (_OutOfTime, Refusal):  # the second: too many totals for exact odds
        yield tide


class Outlook:
    """It has its own seed, so the same state gives the same figure, and takes no dice."""

    def __init__(self, page: Host, anew: bool = False) -> None:
        """`anew`: it follows an encounter that is still to come, whose dice have yet to fall."""
        self._page, self._anew, self._with_range = page, anew, False
        self._fight: Fight | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._job: Job[Tide] | None = None
        self._known: dict[int, tuple[Event | None, float]] = {}  # by step, with its event
        self._amendments: list[Event] = []
        self._last = Tide()

    @property
    def tide(self) -> Tide:
        return self._job.value if self._job and self._job.value else self._last

    def follow(self, history: History, with_range: bool) -> None:
        if history.fight is self._fight and with_range == self._with_range:
            return
        self.stop()
        self._with_range = with_range
        self._fight = history.fight
        self._timer = asyncio.get_running_loop().call_later(AFTER, self._start, history)

    def _start(self, history: History) -> None:
        """Only now is the old figure shown as out of date, which keeps a key's repaint small."""
        self._last = evolve(self._last, now=None)
        self._page.post_message(Progressed())
        work = partial(self._work, history.opening, history.story, history.fight, self._with_range)
        self._job = Job(self._page, partial(_within_reason, work), background=True)

    def stop(self) -> None:
        self._last = self.tide
        for waiting in (self._timer, self._job):
            if waiting:
                waiting.cancel()
        self._fight = self._job = None

    def _work(
        self,
        opening: Fight,
        story: Sequence[Event],
        fight: Fight,
        with_range: bool,
        pulse: Pause,
    ) -> Iterator[Tide]:
        from tracker.forecast import simulation

        events, side = [None, *story], fight.teams.players
        amendments = [each for each in story if each.revised]
        known = self._known = {
            step: found
            for step, found in self._known.copy().items()
            if step < len(events) and events[step] is found[0] and amendments == self._amendments
        }
        self._amendments = amendments

        def tide(now: Forecast) -> Tide:
            return Tide(side, now, {step: known[step][1] for step in sorted(known)})

        for now in (simulation.with_range if with_range else simulation.run)(
            fight, None, 0, pulse, NOW_SECONDS, anew=self._anew
        ):
            if now.fights >= min(now.wanted, LEAST_FIGHTS):
                known[len(story)] = events[-1], now.win(side)
                yield tide(now)
        missing = set(_worth_a_point(story)) - known.keys()
        for step, event in enumerate(events[: max(missing, default=-1) + 1]):
            pulse()
            opening = apply(opening, event) if event else opening
            if step in missing:
                *_, then = simulation.run(opening, None, 0, pulse, PAST_SECONDS)
                known[step] = event, then.win(side)
                if not len(known) % POINTS_A_REPAINT:
                    yield tide(now)
        yield tide(now)


def _worth_a_point(story: Sequence[Event]) -> list[int]:
    """In a long fight, every second or fourth of them: the same ones as it grows."""
    steps = [0, *(step for step, event in enumerate(story, 1) if strength_chart.matters(event))]
    return steps[:: 1 << (len(steps) // MOST_FILLED_IN).bit_length()]
