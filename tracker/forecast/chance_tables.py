"""Tables of chances, to draw from many at once."""

import numpy as np
from numpy.typing import NDArray

from tracker.model.dice.pool import Chances
from tracker.rules.ledger import Floats, Ints, at

SLICES = 1024
_MIXED = -1


class Tables:
    """Luck is cut into slices. Most slices have one result, which is looked up."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._places: dict[object, int] = {}
        self._edges: list[Floats] = []
        self._results: list[Ints] = []
        self._slices = np.zeros((16, SLICES), np.int32)
        self._packed: tuple[Floats, Ints] | None = None

    def place(self, chances: Chances) -> int:
        """Where the table for these begins. Results are 0 or more, and 0 has the last slices."""
        key = tuple(chances.items())
        if key not in self._places:
            self._places[key] = len(self._edges) * SLICES
            self._add({it: chance for it, chance in key if it} | {0: chances.get(0, 0.0)})
        return self._places[key]

    def _add(self, chances: Chances) -> None:
        number, results = len(self._edges), np.array(list(chances), np.intp)
        edges = np.cumsum(list(chances.values()))
        edges = SLICES * (edges / edges[-1])
        if number == len(self._slices):
            self._slices = np.concatenate([self._slices, self._slices])
        first = edges.searchsorted(np.arange(SLICES), side="right")
        last = edges.searchsorted(np.arange(SLICES) + 1)
        self._slices[number] = np.where(first == last, results[first], _MIXED)
        self._edges.append(number * SLICES + edges)
        self._results.append(results)
        self._packed = None

    def draw(self, places: Ints) -> NDArray[np.int32]:
        """Each is a table's place, plus a slice."""
        found = at(self._slices, places)
        if (mixed := (found < 0).nonzero()[0]).size:
            if not self._packed:
                self._packed = np.concatenate(self._edges), np.concatenate(self._results)
            edges, results = self._packed
            luck = places[mixed] + self._random.random(mixed.size)
            found[mixed] = results.take(edges.searchsorted(luck, "right"), mode="clip")
        return found
