"""The exact chance of each total on a pool. An attack combines these by its own rules."""

from collections.abc import Mapping
from functools import lru_cache

import icepool

from tracker.core.dice import Pool
from tracker.core.rolls import Call, Slot
from tracker.core.system import Attack, Chances, Odds

# Runs of top-off dice are followed this far, which leaves out less than one chance in 10**9.
TOP_OFF_DEPTH = 11


def of(plan: Attack, typed: Mapping[Slot, str] | None = None) -> Odds:
    """A roll that has been typed is certain."""

    def chances(call: Call) -> Chances:
        given = (typed or {}).get(call.slot)
        return {call.pool.read(given).total: 1.0} if given else spread(call.pool)

    return plan.odds(chances)


@lru_cache(maxsize=1024)
def spread(pool: Pool) -> Chances:
    if not pool.dice:
        return {pool.plus: 1.0}
    die = icepool.d(pool.sides)
    if pool.extra:
        thrown = die.pool(pool.thrown)
        kept = (thrown.highest if pool.extra > 0 else thrown.lowest)(pool.dice).sum()
    else:
        kept = pool.dice @ die
    chances = {total + pool.plus: ways / kept.denominator() for total, ways in kept.items()}
    if pool.tops_off(pool.highest):
        all_sixes, more = chances.pop(pool.highest), die.explode(depth=TOP_OFF_DEPTH)
        for added, ways in more.items():
            chances[pool.highest + added] = all_sixes * ways / more.denominator()
    return chances
