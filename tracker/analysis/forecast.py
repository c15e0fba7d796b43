"""The forecast: the fight as it stands, played out many times by the quick-resolve policy."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from tracker.analysis import odds
from tracker.analysis.batch import Batches
from tracker.analysis.fitness import fits_tables
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import Combatant, Status
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Forecast, Results
from tracker.core.refusal import Refusal
from tracker.core.rules.attack import Aim
from tracker.core.rules.system import system_of
from tracker.core.verbs import attacks, auto

Pause = Callable[[], None]

USUAL_FROM_TABLES, USUAL_PLAYED = 20_000, 500


def run(
    fight: Fight, fights: int | None, seed: int, pulse: Pause = lambda: None, seconds: float = 1
) -> Iterator[Forecast]:
    """Yield the forecast so far after each batch. `pulse` is called often, and may raise.

    With no number of fights, it plays as many as take about so many seconds.
    """
    sides = list(
        dict.fromkeys(who.side for who in fight if (who.takes_turns or who.due) and not who.hazard)
    )
    started = time.perf_counter()
    quick = not fight.contested() or fits_tables(fight)
    fights = fights or int(seconds * (USUAL_FROM_TABLES if quick else USUAL_PLAYED))
    forecast = Forecast(sides, fights)
    batches: Iterator[tuple[int, Results]]
    if not fight.contested():
        batches = iter([(fights, _result(fight, 0, fights))])
    elif quick:
        batches = Batches(fight, seed, pulse).run(fights)
    else:
        batches = _played(fight, fights, seed, pulse)
    for count, results in batches:
        forecast = Forecast(
            sides,
            fights,
            forecast.fights + count,
            time.perf_counter() - started,
            forecast.results + results,
        )
        yield forecast


def _result(fight: Fight, rounds: int, times: int = 1) -> Results:
    winners = [] if fight.contested() else fight.sides_standing()
    down = [who.id for who in fight if not who.bodies]
    return Results(
        Counter(dict.fromkeys(winners, times)),
        Counter({rounds: times}),
        Counter(dict.fromkeys(down, times)),
    )


def _played(fight: Fight, fights: int, seed: int, pulse: Pause) -> Iterator[tuple[int, Results]]:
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
        auto.play(draft, partial(attacks.strike_fully, draft), hopeless=hopeless)
        yield 1, _result(draft.fight, draft.fight.round - max(0, fight.round - 1))


def _can_hurt(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    if attacker.side == target.side:
        return False
    for weapon in fight.system.weapons(attacker):
        draft = Draft(fight, Roller(Random(0)), Command(force=True))
        try:
            plan = system_of(fight).aim(draft, Aim(attacker, target, weapon))
            if odds.of(plan).mean_damage:
                return True
        except Refusal:  # too many totals to tell
            return True
    return False
