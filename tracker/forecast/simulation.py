"""The forecast: the fight as it stands, played out many times by the quick-resolve policy."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random

from attrs import evolve

from tracker.commands import attacks
from tracker.forecast.batch import Batches, takes_part
from tracker.forecast.eligibility import ledger_for
from tracker.forecast.lineups import Lineups
from tracker.forecast.stances import reserve_of
from tracker.model.combatant import RANDOM, SHARP, Combatant
from tracker.model.command import Command
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft, scratch
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast, Results
from tracker.model.refusal import Refusal
from tracker.rules import autoplay, odds, turns
from tracker.rules.attack import Aim
from tracker.rules.tactics import Chosen, Policy

Pause = Callable[[], None]

USUAL_FROM_TABLES, USUAL_PLAYED = 20_000, 500


def run(
    fight: Fight,
    fights: int | None,
    seed: int,
    pulse: Pause = lambda: None,
    seconds: float = 1,
    tactics: Chosen | None = None,
    anew: bool = False,
) -> Iterator[Forecast]:
    """Yield the forecast so far after each batch. `pulse` is called often, and may raise.

    With no number of fights, it plays as many as take about so many seconds. With `anew`, the
    fight stands for an encounter file, and each simulated fight rolls the file's dice again.
    """
    those = (who for who in fight if (who.takes_turns or who.due) and not who.hazard)
    teams = map(fight.teams.of, (side for who in those for side in (who.side, who.home_side)))
    sides = list(dict.fromkeys(filter(None, teams)))
    started, lineups = time.perf_counter(), Lineups(fight, anew and not fight.round, pulse)
    policy, contested = Policy(lineups.fullest, tactics, pulse), fight.contested()
    ledger = ledger_for(lineups.fullest, policy) if contested and lineups.are_few() else None
    usual = USUAL_FROM_TABLES if ledger or not contested else USUAL_PLAYED
    fights = fights or max(1, int(seconds * usual))
    forecast = Forecast(sides, fights)
    batches: Iterator[tuple[int, Results]]
    if not contested:
        batches = iter([(fights, _result(fight, fight, fights))])
    elif ledger:
        batches = Batches(lineups, ledger, policy, seed).run(fights)
    else:
        batches = played(lineups, policy, fights, seed)
    for count, results in batches:
        forecast = Forecast(
            sides,
            fights,
            forecast.fights + count,
            time.perf_counter() - started,
            forecast.results + results,
        )
        yield forecast


def with_range(
    fight: Fight,
    fights: int | None,
    seed: int,
    pulse: Pause = lambda: None,
    seconds: float = 1,
    tactics: Chosen | None = None,
    anew: bool = False,
) -> Iterator[Forecast]:
    """As `run`; and then how the players' side would do if it were careless, and if sharp."""
    for found in run(fight, fights, seed, pulse, seconds, tactics, anew):
        yield found
    side, policy, chances = fight.teams.players, Policy(fight, tactics), {}
    for tactic in (RANDOM, SHARP):
        other = found
        if any(policy.tactic(who) != tactic for who in fight if who.home_side == side):
            chosen = {**(tactics or {}), side: tactic}
            *_, other = run(fight, None, seed, pulse, min(seconds, 0.25), chosen, anew)
        chances[tactic] = other.win(side)
    yield evolve(found, by_tactic=chances)


def _result(start: Fight, end: Fight, times: int = 1) -> Results:
    winners = [] if end.contested() else end.teams_standing()
    rounds = 0 if end is start else end.round - max(0, start.round - 1)
    pairs = [(who, end[who.id]) for who in start if who.id in end.combatants]
    return Results(
        Counter(dict.fromkeys(winners, times)),
        Counter({rounds: times}),
        Counter({who.id: times for who in end if not who.bodies}),
        +Counter({was.id: was.life - max(0, now.life) for was, now in pairs}),
        +Counter({was.id: reserve_of(start, was) - reserve_of(end, now) for was, now in pairs}),
    )


def played(
    lineups: Lineups, policy: Policy, fights: int, seed: int
) -> Iterator[tuple[int, Results]]:
    """One fight at a time through the real rules, for a fight that damage tables cannot hold."""
    random = Random(f"{seed}/forecast")
    known: dict[tuple[int, ...], bool] = {}

    def hopeless(now: Fight) -> bool:
        left = [who for who in now if takes_part(policy.teams, who)]
        if any(each.is_effect for who in left for each in who.conditions):
            return False
        key = tuple(who.id for who in left)
        if key not in known:
            pairs = (
                it for it in product(left, left) if policy.teams.hostile(it[0].side, it[1].side)
            )
            known[key] = not any(_can_hurt(now, *pair) for pair in pairs)
        return known[key]

    for _ in range(fights):
        fight = lineups.roll(random)
        draft = Draft(fight, Roller(random, pulse=policy.pulse))
        with suppress(turns.Standstill):
            autoplay.play(draft, policy, partial(attacks.strike_fully, draft), hopeless=hopeless)
        yield 1, _result(fight, draft.fight)


def _can_hurt(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    for weapon in fight.system.weapons(attacker):
        draft = scratch(fight, Command(force=True))
        try:
            plan = fight.system.aim(draft, Aim(attacker, target, weapon))
            if odds.of(plan).mean_damage:
                return True
        except Refusal:  # too many totals to tell
            return True
    return False
