"""What a forecast found."""

import math
from collections import Counter
from collections.abc import Mapping

from attrs import astuple, field, frozen


@frozen
class Results:
    wins: Counter[str] = field(factory=Counter)
    rounds: Counter[int] = field(factory=Counter)
    down: Counter[int] = field(factory=Counter)  # by combatant id, as are these sums:
    lost: Counter[int] = field(factory=Counter)  # hit points, or members
    spent: Counter[int] = field(factory=Counter)  # of the first gauge: magic, or Power

    def __add__(self, other: "Results") -> "Results":
        pairs = zip(astuple(self, recurse=False), astuple(other, recurse=False), strict=True)
        return Results(*(mine + theirs for mine, theirs in pairs))


@frozen
class Forecast:
    sides: list[str]
    wanted: int  # fights in all, of which so many have been played:
    fights: int = 0
    seconds: float = 0
    results: Results = field(factory=Results)
    by_tactic: Mapping[str, float] = field(factory=dict)  # the chance, if the players played so

    def share(self, count: int) -> float:
        return count / self.fights

    def win(self, side: str) -> float:
        return self.share(self.results.wins[side])

    def margin(self, count: int) -> float:
        """Half the width of the 95% Wilson interval, which is not zero even at 0% or 100%."""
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
    """A foe's `count`, `copies` or `hp`, and the players' chance at each value tried."""

    name: str
    key: str
    side: str
    wanted: float
    value: int
    curve: Mapping[int, float]
    reached: bool = False
    searching: bool = False  # this is only a guess on the way

    @property
    def win(self) -> float:
        return self.curve[self.value]
