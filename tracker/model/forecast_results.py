"""The results of a forecast, and of tuning an encounter."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from attrs import astuple, field, frozen

MIN_FIGHTS = 100


@frozen
class Results:
    """Totals over many simulated fights."""

    wins: Counter[str] = field(factory=Counter)
    rounds: Counter[int] = field(factory=Counter)
    down: Counter[int] = field(factory=Counter)  # by id, the fights that they ended down
    lost: Counter[int] = field(factory=Counter)  # by id, hit points or members lost
    # By id, how much of the game's first gauge, such as magic.
    spent: Counter[int] = field(factory=Counter)  # by individuals only
    # By the name of a group or series, and a number, the fights in which so many of them fell.
    fallen: Counter[tuple[str, int]] = field(factory=Counter)

    def __add__(self, other: "Results") -> "Results":
        pairs = zip(astuple(self, recurse=False), astuple(other, recurse=False), strict=True)
        return Results(*(mine + theirs for mine, theirs in pairs))


class Losses(NamedTuple):
    """How many of a group or series fall: the mean, and the 10th and 90th percentiles."""

    mean: float
    low: int
    high: int


class Forecast(NamedTuple):
    sides: list[str]
    progress: float = 0  # the share of the work that is done
    fights: int = 0  # how many have been played so far
    seconds: float = 0
    results: Results = Results()
    by_tactic: Mapping[str, float] = {}  # the players' chance by tactic

    @property
    def is_worth_showing(self) -> bool:
        """Whether it is done, or has enough fights that its figure will not jump about."""
        return self.progress == 1 or self.fights >= MIN_FIGHTS

    def share(self, count: int) -> float:
        return count / self.fights

    def win(self, side: str) -> float:
        return self.share(self.results.wins[side])

    def margin(self, count: int) -> float:
        """Return half the width of the 95% Wilson interval, which is not zero at 0% or 100%."""
        share, z, n = self.share(count), 1.96, self.fights
        return z * math.sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n)

    @property
    def losses(self) -> dict[str, Losses]:
        """The losses of each group and series, by name."""
        by_name, found = defaultdict[str, dict[int, int]](dict), {}
        for (name, fallen), fights in self.results.fallen.items():
            by_name[name][fallen] = fights
        for name, counts in by_name.items():
            numbers = sorted(counts)
            edges = list(accumulate(map(counts.__getitem__, numbers)))
            low, high = (numbers[bisect_left(edges, it * edges[-1])] for it in (0.1, 0.9))
            found[name] = Losses(self.share(sum(n * counts[n] for n in numbers)), low, high)
        return found

    @property
    def draws(self) -> int:
        return self.fights - self.results.wins.total()

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.results.rounds.items()) / self.fights


class Tuning(NamedTuple):
    """The result so far of a search for a foe's `count`, `copies` or `hp`.

    The search is for the value that gives the players the `wanted` chance of winning.
    """

    name: str
    key: str
    side: str
    wanted: float
    value: int
    curve: Mapping[int, float]  # the players' chance at each value that was tried
    reached: bool = False
    searching: bool = False  # the search is still running, so `value` is only its best so far

    @property
    def win(self) -> float:
        return self.curve[self.value]
