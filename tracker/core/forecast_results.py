"""What a forecast found."""

import math
from collections import Counter

from attrs import field, frozen


@frozen
class Results:
    wins: Counter[str] = field(factory=Counter)
    rounds: Counter[int] = field(factory=Counter)
    down: Counter[int] = field(factory=Counter)  # by combatant id

    def __add__(self, other: "Results") -> "Results":
        return Results(self.wins + other.wins, self.rounds + other.rounds, self.down + other.down)


@frozen
class Forecast:
    sides: list[str]
    wanted: int  # fights in all, of which so many have been played:
    fights: int = 0
    seconds: float = 0
    results: Results = field(factory=Results)

    def share(self, count: int) -> float:
        return count / self.fights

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
