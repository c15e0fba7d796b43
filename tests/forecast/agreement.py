"""Holds the forecast's arrays to the real rules: exactly where it can, and else by sampling."""

import math
from statistics import mean, pstdev

import numpy as np

from tests.effort import EFFORT
from tracker.forecast import eligibility, simulation
from tracker.forecast.batch import takes_part
from tracker.forecast.chance_tables import SLICES
from tracker.forecast.lineups import Lineups
from tracker.forecast.stances import Stances
from tracker.model.draft import scratch_draft
from tracker.rules import odds
from tracker.rules.tactics import Policy
from tracker.rules.turns import MAX_LOST_ROUNDS

PLAYED = 60 + 20 * EFFORT
FROM_ARRAYS = 50  # fights, for each that is played


def _least_spread(what, expected):
    """A small sample may well miss a rare, heavy loss."""
    return max(0.2, 2 * math.sqrt(expected) if what[0] in ("lost", "spent", "fallen") else 0)


def sample(fight, played=PLAYED, anew=False):
    """So many fights, through the real rules."""
    lineups = Lineups(fight, anew, lambda: None)
    return [
        each for _, each in simulation.play_by_rules(lineups, Policy(lineups.fullest), played, 1)
    ]


def disagreements(fight, real=None, errors=4, anew=False):
    """Each figure that is more than so many standard errors from what the real rules gave."""
    real = real or sample(fight)
    *_, found = simulation.run(fight, min(25_000, FROM_ARRAYS * len(real)), 1, anew=anew)
    figures = {"rounds": ([min(each.rounds) for each in real], found.mean_rounds)}
    for name, keys in (
        ("wins", found.sides),
        *((it, fight.combatants) for it in ("down", "lost", "spent")),
    ):
        for key in keys:
            expected = found.share(getattr(found.results, name)[key])
            figures[name, key] = [getattr(each, name)[key] for each in real], expected
    for name, losses in found.losses.items():
        fallen = [sum(n for troop, n in each.fallen if troop == name) for each in real]
        figures["fallen", name] = fallen, losses.mean
    if max(figures["rounds"][0]) >= MAX_LOST_ROUNDS:  # a standstill, which the arrays call later
        del figures["rounds"]
    scale = errors * math.sqrt(1 / len(real) + 1 / found.fights)
    return {
        what: (mean(samples), expected)
        for what, (samples, expected) in figures.items()
        if abs(mean(samples) - expected)
        > scale * max(pstdev(samples), _least_spread(what, expected))
    }


def ledger_of(fight, fights=1):
    """The arrays for a fight, as they begin."""
    policy = Policy(fight)
    those = [who for who in fight if takes_part(policy.teams, who)]
    kind = eligibility.ledger_class_for(fight, policy)
    ledger = kind(fight, those, those, np.random.default_rng(1), policy.check_cancelled)
    ledger.begin(np.repeat(np.arange(len(those))[:, None], fights, axis=1))
    return ledger


def wrong_tables(fight):
    """Each attack whose damage table is not the odds that the fight itself gives, with no cache."""
    ledger, policy = ledger_of(fight), Policy(fight)
    stances, wrong = Stances(ledger, policy), []
    rows = [(row, who) for row, who in enumerate(ledger.combatants) if who.fighting]
    for row, who in rows:
        for column, target in (it for it in rows if policy.teams.is_enemy(it[1], who)):
            # The arrays keep count of a group's attacks themselves.
            if who.count and who.acted:
                continue
            plan = policy.choices(who, target).attack(scratch_draft(fight), who, target)
            exact = ledger.losses(odds.attack_odds(plan), target) if plan else {0: 1.0}
            pair = stances.pair_numbers(stances.first[[row]], stances.first[[column]])
            if not _is_table_of(exact, stances, pair):
                wrong.append((who.name, target.name))
    return wrong


def _is_table_of(exact, stances, pair):
    """Every slice of luck is drawn once. Only a slice that has two results in it is random."""
    drawn = stances.losses(np.repeat(pair, SLICES), np.arange(SLICES))
    losses = sorted({*exact, *drawn.tolist()} - {0})
    ours = np.cumsum([np.mean(drawn == loss) for loss in losses])
    theirs = np.cumsum([exact.get(loss, 0) for loss in losses])
    return np.allclose(ours, theirs, atol=2 / SLICES)
