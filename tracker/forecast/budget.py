"""How long a forecast may take, and how many fights it plays in that time."""

import time

from tracker.model.refusal import CancelCheck, Refusal

SECONDS_ALLOWED = 2.5  # a slow fight may take this many times the seconds that were asked for
MAX_SECONDS = 11  # until the first result
BATCH_SPEEDUP = 2  # each batch is larger than the last, and about this much quicker per fight
TOO_LARGE = "This fight is too large to forecast."
ADVICE = (
    "Put those who are alike into a few groups. A number with no hit points, such as "
    '"120 raiders", makes one.'
)


class Budget:
    """Counts the fights and the time. Only this thread's time counts, as it may be paused."""

    def __init__(self, fights: int | None, seconds: float, check_cancelled: CancelCheck) -> None:
        """With a number of `fights`, they are all played however long that takes."""
        self.wanted, self.played, self.seconds = fights or 1, 0, seconds
        self.is_timed, self._check_cancelled = fights is None, check_cancelled
        self._started = self._last_result = time.thread_time()
        self._fights_affordable = 0.0  # in the time left, at the last batch's speed

    def aim_for(self, fights_a_second: int) -> None:
        if self.is_timed:
            self.wanted = max(1, int(self.seconds * fights_a_second))

    def check(self) -> None:
        """Raise if the work was cancelled, or has taken too long to give any result."""
        self._check_cancelled()
        if self.is_timed and not self.played and self._used > MAX_SECONDS:
            raise Refusal(f"{TOO_LARGE} One fight takes more than {MAX_SECONDS} seconds. {ADVICE}")

    @property
    def _used(self) -> float:
        return time.thread_time() - self._started

    def count(self, fights: int) -> None:
        now = time.thread_time()
        seconds_a_fight, self._last_result = (now - self._last_result) / fights, now
        self.played += fights
        time_left = self.seconds * SECONDS_ALLOWED - self._used
        self._fights_affordable = time_left / max(seconds_a_fight, 1e-9)
        # A batch costs much of its time at any size, so a smaller one would overrun.
        if self.is_timed and self._fights_affordable < min(fights, self.wanted - self.played):
            self.wanted = self.played

    def next_batch(self, most: int) -> int:
        """Return how many fights to play next, up to `most`. With 0, the forecast is done."""
        most = min(most, self.wanted - self.played)
        if self.is_timed and self.played and most:
            return min(most, int(BATCH_SPEEDUP * self._fights_affordable))
        return most

    @property
    def progress(self) -> float:
        if self.played == self.wanted:
            return 1
        by_time = self._used / (self.seconds * SECONDS_ALLOWED) if self.is_timed else 0
        return min(0.99, max(by_time, self.played / self.wanted))
