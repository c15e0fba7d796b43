"""Holds a forecast to the same fight, played through the real rules."""

import math
from statistics import mean, pstdev

from tests.effort import EFFORT
from tracker.analysis import forecast
from tracker.analysis.lineups import Lineups
from tracker.core.rules.tactics import Policy
from tracker.core.rules.turns import MOST_LOST_ROUNDS

PLAYED = 60 + 20 * EFFORT


def _least_spread(what, expected):
    """A small sample may well miss a rare, heavy loss."""
    return max(0.2, 2 * math.sqrt(expected) if what[0] in ("lost", "spent") else 0)


def disagreements(fight, played=PLAYED):
    """Each figure that is more than four standard errors from what the real rules gave."""
    real = [
        each
        for _, each in forecast.played(
            Lineups(fight, False, lambda: None), Policy(fight), played, 1
        )
    ]
    *_, found = forecast.run(fight, 4_000, 1)
    figures = {"rounds": ([min(each.rounds) for each in real], found.mean_rounds)}
    for name, keys in (
        ("wins", found.sides),
        *((it, fight.combatants) for it in ("down", "lost", "spent")),
    ):
        for key in keys:
            expected = found.share(getattr(found.results, name)[key])
            figures[name, key] = [getattr(each, name)[key] for each in real], expected
    if max(figures["rounds"][0]) >= MOST_LOST_ROUNDS:  # a standstill, which the arrays call later
        del figures["rounds"]
    return {
        what: (mean(samples), expected)
        for what, (samples, expected) in figures.items()
        if abs(mean(samples) - expected)
        > 4
        * max(pstdev(samples), _least_spread(what, expected))
        * math.sqrt(1 / played + 1 / 4_000)
    }
