"""How long a forecast may take, and how many fights it plays in that time."""

import time

from tracker.model.refusal import CancelCheck, Refusal

SECONDS_ALLOWED = 2.5  # of the processor, for each second that an ordinary fight would be given
MAX_SECONDS = 11  # until the first result
GROWTH = 2  # a larger batch is at least this much quicker for each fight than the last one was
TOO_LARGE = "This fight is too large to forecast."
ADVICE = "Put those who are alike into a few groups."


class Budget:
    """Counts the fights and the time. Only this thread's time counts, as it may be paused."""

    def __init__(self, fights: int | None, seconds: float, check_cancelled: CancelCheck) -> None:
        """With a number of `fights`, they are all played however long that takes."""
        self.wanted, self.played, self.seconds = fights or 1, 0, seconds
        self.is_open, self._check_cancelled = fights is None, check_cancelled
        self._started = self._last_result = time.thread_time()
        self._fits = 0.0  # how many more fights there is time for, at the last batch's speed

    def aim_for(self, fights_a_second: int) -> None:
        if self.is_open:
            self.wanted = max(1, int(self.seconds * fights_a_second))

    def check(self) -> None:
        """Raise if the work was cancelled, or has taken too long to give any result."""
        self._check_cancelled()
        if self.is_open and not self.played and self._used > MAX_SECONDS:
            raise Refusal(f"{TOO_LARGE} One fight takes more than {MAX_SECONDS} seconds. {ADVICE}")

    @property
    def _used(self) -> float:
        return time.thread_time() - self._started

    def count(self, fights: int) -> None:
        now = time.thread_time()
        seconds_a_fight, self._last_result = (now - self._last_result) / fights, now
        self.played += fights
        time_left = self.seconds * SECONDS_ALLOWED - self._used
        self._fits = time_left / max(seconds_a_fight, 1e-9)
        # A batch costs much of its time at any size, so a smaller one would overrun.
        if self.is_open and self._fits < min(fights, self.wanted - self.played):
            self.wanted = self.played

    def next_batch(self, most: int) -> int:
        """Return how many fights to play next, up to `most`. With 0, the forecast is done."""
        most = min(most, self.wanted - self.played)
        return (
            min(most, int(GROWTH * self._fits)) if self.is_open and self.played and most else most
        )

    @property
    def progress(self) -> float:
        by_time = self._used / (self.seconds * SECONDS_ALLOWED) if self.is_open else 0
        return (
            1 if self.played == self.wanted else min(0.99, max(by_time, self.played / self.wanted))
        )
