"""The forecast: the fight as it stands, played out many times by the quick-resolve policy."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random

from attrs import evolve

from tracker.commands import attacks
from tracker.forecast.batch import BatchPlayer, takes_part
from tracker.forecast.eligibility import ledger_class_for
from tracker.forecast.lineups import Lineups
from tracker.forecast.stances import reserve_left
from tracker.model.combatant import RANDOM, SHARP, Combatant
from tracker.model.command import Command
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft, scratch_draft
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast, Results
from tracker.model.refusal import CancelCheck, Refusal
from tracker.rules import autoplay, odds, turns
from tracker.rules.attack import Aim
from tracker.rules.tactics import Policy, TacticsBySide

# About how many fights a second can be played with the arrays, and through the real rules.
ARRAY_FIGHTS_PER_SECOND, PLAYED_PER_SECOND = 20_000, 500


def run(
    fight: Fight,
    fights: int | None,
    seed: int,
    check_cancelled: CancelCheck = lambda: None,
    seconds: float = 1,
    tactics: TacticsBySide | None = None,
    anew: bool = False,
) -> Iterator[Forecast]:
    """Yield the forecast so far after each batch. `check_cancelled` is called often.

    If `fights` is None, play about as many as fit in `seconds`. With `anew`, the fight stands for
    an encounter file, and each simulated fight rolls the file's dice again.
    """
    combatants = (who for who in fight if (who.takes_turns or who.due) and not who.hazard)
    teams = map(
        fight.teams.team_of, (side for who in combatants for side in (who.side, who.home_side))
    )
    sides = list(dict.fromkeys(filter(None, teams)))
    started = time.perf_counter()
    lineups = Lineups(fight, anew and not fight.round, check_cancelled)
    policy, contested = Policy(lineups.fullest, tactics, check_cancelled), fight.is_contested()
    fits_arrays = contested and lineups.has_few_variants()
    ledger = ledger_class_for(lineups.fullest, policy) if fits_arrays else None
    usual = ARRAY_FIGHTS_PER_SECOND if ledger or not contested else PLAYED_PER_SECOND
    fights = fights or max(1, int(seconds * usual))
    forecast = Forecast(sides, fights)
    batches: Iterator[tuple[int, Results]]
    if not contested:
        batches = iter([(fights, _result(fight, fight, fights))])
    elif ledger:
        batches = BatchPlayer(lineups, ledger, policy, seed).run(fights)
    else:
        batches = play_by_rules(lineups, policy, fights, seed)
    for count, results in batches:
        done, elapsed = forecast.fights + count, time.perf_counter() - started
        yield (forecast := Forecast(sides, fights, done, elapsed, forecast.results + results))


def run_with_tactics_range(
    fight: Fight,
    fights: int | None,
    seed: int,
    check_cancelled: CancelCheck = lambda: None,
    seconds: float = 1,
    tactics: TacticsBySide | None = None,
    anew: bool = False,
) -> Iterator[Forecast]:
    """Like `run`, but end with a forecast that adds the players' careless and sharp chances."""
    for found in run(fight, fights, seed, check_cancelled, seconds, tactics, anew):
        yield found
    side, policy, chances = fight.teams.players, Policy(fight, tactics), {}
    for tactic in (RANDOM, SHARP):
        other = found
        if any(policy.tactic(who) != tactic for who in fight if who.home_side == side):
            chosen = {**(tactics or {}), side: tactic}
            *_, other = run(fight, None, seed, check_cancelled, min(seconds, 0.25), chosen, anew)
        chances[tactic] = other.win(side)
    yield evolve(found, by_tactic=chances)


def _result(start: Fight, end: Fight, times: int = 1) -> Results:
    """Return the results of one fight, from its first and last states, counted so many times."""
    winners = [] if end.is_contested() else end.teams_standing()
    rounds = 0 if end is start else end.round - max(0, start.round - 1)
    pairs = [(who, end[who.id]) for who in start if who.id in end.combatants]
    return Results(
        Counter(dict.fromkeys(winners, times)),
        Counter({rounds: times}),
        Counter({who.id: times for who in end if not who.members_up}),
        +Counter({was.id: was.life - max(0, now.life) for was, now in pairs}),
        +Counter({was.id: reserve_left(start, was) - reserve_left(end, now) for was, now in pairs}),
    )


def play_by_rules(
    lineups: Lineups, policy: Policy, fights: int, seed: int
) -> Iterator[tuple[int, Results]]:
    """Play fights one at a time through the real rules, where the arrays cannot model them."""
    random = Random(f"{seed}/forecast")
    known: dict[tuple[int, ...], bool] = {}

    def hopeless(now: Fight) -> bool:
        """Return whether nobody who is left can hurt an enemy, which makes the fight a draw."""
        left = [who for who in now if takes_part(policy.teams, who)]
        if any(each.does_more_than_add_dice for who in left for each in who.conditions):
            return False
        key = tuple(who.id for who in left)
        if key not in known:
            pairs = ((a, b) for a, b in product(left, left) if policy.teams.hostile(a.side, b.side))
            known[key] = not any(_can_hurt(now, *pair) for pair in pairs)
        return known[key]

    for _ in range(fights):
        fight = lineups.roll(random)
        draft = Draft(fight, Roller(random, check_cancelled=policy.check_cancelled))
        strike = partial(attacks.strike_with_consequences, draft)
        with suppress(turns.Standstill):
            autoplay.play(draft, policy, strike, hopeless=hopeless)
        yield 1, _result(fight, draft.fight)


def _can_hurt(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    for weapon in fight.system.weapons(attacker):
        draft = scratch_draft(fight, Command(force=True))
        try:
            plan = fight.system.aim(draft, Aim(attacker, target, weapon))
            if odds.attack_odds(plan).mean_damage:
                return True
        except Refusal:  # the dice have too many totals for exact odds
            return True
    return False
