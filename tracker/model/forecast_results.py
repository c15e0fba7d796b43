"""The results of a forecast, and of tuning an encounter."""

import math
from collections import Counter
from collections.abc import Mapping

from attrs import astuple, field, frozen


@frozen
class Results:
    """Totals over many simulated fights."""

    wins: Counter[str] = field(factory=Counter)
    rounds: Counter[int] = field(factory=Counter)
    down: Counter[int] = field(factory=Counter)  # by id, the fights that they ended down
    lost: Counter[int] = field(factory=Counter)  # by id, hit points or members lost
    # By id, how much of the game's first gauge, such as magic.
    spent: Counter[int] = field(factory=Counter)

    def __add__(self, other: "Results") -> "Results":
        pairs = zip(astuple(self, recurse=False), astuple(other, recurse=False), strict=True)
        return Results(*(mine + theirs for mine, theirs in pairs))


@frozen
class Forecast:
    sides: list[str]
    wanted: int  # how many fights were asked for
    fights: int = 0  # how many have been played so far
    seconds: float = 0
    results: Results = field(factory=Results)
    by_tactic: Mapping[str, float] = field(factory=dict)  # the players' chance by tactic

    def share(self, count: int) -> float:
        return count / self.fights

    def win(self, side: str) -> float:
        return self.share(self.results.wins[side])

    def margin(self, count: int) -> float:
        """Return half the width of the 95% Wilson interval, which is not zero at 0% or 100%."""
        share, z, n = self.share(count), 1.96, self.fights
        return z * math.sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n)

    @property
    def draws(self) -> int:
        return self.fights - self.results.wins.total()

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.results.rounds.items()) / self.fights


@frozen
class Tuning:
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
