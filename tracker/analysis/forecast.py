"""The forecast: the fight as it stands, played out many times by the quick-resolve policy."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from random import Random

from attrs import evolve

from tracker.analysis.batch import Batches
from tracker.analysis.fitness import ledger_for
from tracker.analysis.stances import reserve_of
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import RANDOM, SHARP, Combatant, Status
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft, scratch
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Forecast, Results
from tracker.core.refusal import Refusal
from tracker.core.rules import autoplay, odds, turns
from tracker.core.rules.attack import Aim
from tracker.core.rules.system import system_of
from tracker.core.rules.tactics import Chosen, Policy
from tracker.core.verbs import attacks

Pause = Callable[[], None]

USUAL_FROM_TABLES, USUAL_PLAYED = 20_000, 500


def run(
    fight: Fight,
    fights: int | None,
    seed: int,
    pulse: Pause = lambda: None,
    seconds: float = 1,
    tactics: Chosen | None = None,
) -> Iterator[Forecast]:
    """Yield the forecast so far after each batch. `pulse` is called often, and may raise.

    With no number of fights, it plays as many as take about so many seconds.
    """
    sides = list(
        dict.fromkeys(
            side
            for who in fight
            if (who.takes_turns or who.due) and not who.hazard
            for side in (who.side, who.home_side)
        )
    )
    started, policy = time.perf_counter(), Policy(fight, tactics, pulse)
    ledger = ledger_for(fight, policy) if fight.contested() else None
    quick = ledger or not fight.contested()
    fights = fights or max(1, int(seconds * (USUAL_FROM_TABLES if quick else USUAL_PLAYED)))
    forecast = Forecast(sides, fights)
    batches: Iterator[tuple[int, Results]]
    if not fight.contested():
        batches = iter([(fights, _result(fight, fight, fights))])
    elif ledger:
        batches = Batches(fight, ledger, policy, seed, pulse).run(fights)
    else:
        batches = played(fight, policy, fights, seed, pulse)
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
) -> Iterator[Forecast]:
    """As `run`; and then how the players' side would do if it were careless, and if sharp."""
    for found in run(fight, fights, seed, pulse, seconds, tactics):
        yield found
    side, policy, chances = fight.players_side(), Policy(fight, tactics), {}
    for tactic in (RANDOM, SHARP):
        other = found
        if any(policy.tactic(who) != tactic for who in fight if who.home_side == side):
            chosen = {**(tactics or {}), side: tactic}
            *_, other = run(fight, None, seed, pulse, min(seconds, 0.25), chosen)
        chances[tactic] = other.win(side)
    yield evolve(found, by_tactic=chances)


def _result(start: Fight, end: Fight, times: int = 1) -> Results:
    winners = [] if end.contested() else end.sides_standing()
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
    fight: Fight, policy: Policy, fights: int, seed: int, pulse: Pause
) -> Iterator[tuple[int, Results]]:
    """One fight at a time through the real rules, for a fight that damage tables cannot hold."""
    random = Random(f"{seed}/forecast")
    known: dict[tuple[int, ...], bool] = {}

    def hopeless(now: Fight) -> bool:
        left = [who for who in now if who.contends or who.status is Status.UNCONSCIOUS]
        if any(each.is_effect for who in left for each in who.conditions):
            return False
        key = tuple(who.id for who in left)
        if key not in known:
            known[key] = not any(_can_hurt(now, one, other) for one in left for other in left)
        return known[key]

    for _ in range(fights):
        draft = Draft(fight, Roller(random, pulse=pulse))
        with suppress(turns.Standstill):
            autoplay.play(draft, policy, partial(attacks.strike_fully, draft), hopeless=hopeless)
        yield 1, _result(fight, draft.fight)


def _can_hurt(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    if attacker.side == target.side:
        return False
    for weapon in fight.system.weapons(attacker):
        draft = scratch(fight, Command(force=True))
        try:
            plan = system_of(fight).aim(draft, Aim(attacker, target, weapon))
            if odds.of(plan).mean_damage:
                return True
        except Refusal:  # too many totals to tell
            return True
    return False
