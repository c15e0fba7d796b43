"""The exact probability of each total of a pool. An attack combines these by its own rules.

Import this module only where it is used, because numpy loads slowly.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tracker.model import limits
from tracker.model.dice.pool import CalledRoll, Chances, Pool
from tracker.model.dice.rolls import Call, RollSlot
from tracker.model.refusal import Refusal
from tracker.rules.attack import Attack, Odds


def attack_odds(plan: Attack, called: Mapping[RollSlot, CalledRoll] | None = None) -> Odds:
    """Return the odds of an attack. A roll that is already in `called` counts as certain."""

    def chances(call: Call) -> Chances:
        given = (called or {}).get(call.slot)
        if given is None:
            return chances_of_totals(call.pool)
        return {call.pool.read(given).total: 1.0}

    return plan.odds(chances)


@lru_cache(maxsize=1024)
def chances_of_totals(pool: Pool) -> Chances:
    return pool.chances() or _plain_sum(pool)


def chances_of_difference(one: Chances, other: Chances) -> Chances:
    """Return the probability of each result of one roll minus another."""
    if len(one) * len(other) > limits.ODDS_PAIRS:
        raise Refusal("These rolls have too many outcomes for odds. Use fewer or smaller dice.")
    totals = np.subtract.outer(np.array(list(one), np.intp), np.array(list(other), np.intp))
    found, places = np.unique(totals.ravel(), return_inverse=True)
    sums = np.bincount(places, np.outer(list(one.values()), list(other.values())).ravel())
    return dict(zip(found.tolist(), sums.tolist(), strict=True))


def map_totals(chances: Chances, change: Callable[[int], int]) -> Chances:
    found = defaultdict[int, float](float)
    for total, chance in chances.items():
        found[change(total)] += chance
    return found


def _plain_sum(pool: Pool) -> Chances:
    # The array starts at the lowest total, so a subtracted die has the same effect as an added one.
    chances = np.ones(1)
    for number, sides, times in pool.dice:
        for _ in range(number):
            chances = _with_die(chances, sides, abs(times))
    possible = np.flatnonzero(chances > 0)
    if len(possible) > limits.ODDS_TOTALS:
        raise Refusal(
            f"{pool} has more than {limits.ODDS_TOTALS:,} possible totals, which is the limit "
            "for odds. Use fewer or smaller dice."
        )
    return dict(zip((possible + pool.lowest).tolist(), chances[possible].tolist(), strict=True))


def _with_die(chances: NDArray[np.float64], sides: int, step: int) -> NDArray[np.float64]:
    """Return the probabilities after one more die, whose faces are `step` apart.

    Each new probability is the mean of a window of old ones, which is found from running sums.
    """
    rows = -(-len(chances) // step) + sides - 1
    sums = np.pad(chances, (0, rows * step - len(chances))).reshape(rows, step).cumsum(axis=0)
    sums[sides:] = sums[sides:] - sums[:-sides]
    return np.asarray(sums.ravel()[: len(chances) + step * (sides - 1)] / sides)
