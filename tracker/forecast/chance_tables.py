"""Probability distributions as lookup tables, so that many results can be drawn in one step."""

import numpy as np
from numpy.typing import NDArray

from tracker.model.dice.pool import Chances
from tracker.rules.ledger import Floats, Ints, at

SLICES = 1024
_MIXED = -1  # in place of a result, for a slice that is shared by two or more


class ChanceTables:
    """Each table cuts the range from 0 to 1 into `SLICES` equal slices.

    Most slices lie within one result, which is stored. For a slice that spans two, a further random
    number decides, so the chances are exact.
    """

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._offsets: dict[object, int] = {}
        self._edges: list[Floats] = []
        self._results: list[Ints] = []
        self._slices = np.zeros((16, SLICES), np.int32)
        self._packed: tuple[Floats, Ints] | None = None

    def offset_of(self, chances: Chances) -> int:
        """Return the offset of the table for these chances, and add the table if it is new.

        Results must not be negative. Result 0 gets the last slices, so that a caller can rule it
        out by drawing from the first ones only.
        """
        key = tuple(chances.items())
        if key not in self._offsets:
            self._offsets[key] = len(self._edges) * SLICES
            self._add({it: chance for it, chance in key if it} | {0: chances.get(0, 0.0)})
        return self._offsets[key]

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

    def draw(self, indexes: Ints) -> NDArray[np.int32]:
        """Return a result for each index, which is a table's offset plus a random slice."""
        found = at(self._slices, indexes)
        if (mixed := (found < 0).nonzero()[0]).size:
            if not self._packed:
                self._packed = np.concatenate(self._edges), np.concatenate(self._results)
            edges, results = self._packed
            exact = indexes[mixed] + self._random.random(mixed.size)
            found[mixed] = results.take(edges.searchsorted(exact, "right"), mode="clip")
        return found
