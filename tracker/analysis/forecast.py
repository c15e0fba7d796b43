"""The forecast: the fight as it stands, played out many times by the quick-resolve policy."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from tracker.analysis import odds
from tracker.analysis.batch import Batches
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import Combatant, Status
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Forecast, Results
from tracker.core.language.phrase import Command
from tracker.core.refusal import Refusal
from tracker.core.rules.system import Attack
from tracker.core.verbs import attacks, auto

Pause = Callable[[], None]


def run(fight: Fight, fights: int, seed: int, pulse: Pause = lambda: None) -> Iterator[Forecast]:
    """Yield the forecast so far after each batch. `pulse` is called often, and may raise."""
    sides = list(dict.fromkeys(who.side for who in fight if who.takes_turns))
    forecast, started = Forecast(sides), time.perf_counter()
    batches: Iterator[tuple[int, Results]]
    if not fight.contested():
        batches = iter([(fights, _result(fight, 0, fights))])
    elif fight.system.tabular:
        batches = Batches(fight, seed, pulse).run(fights)
    else:
        batches = _played(fight, fights, seed, pulse)
    for count, results in batches:
        forecast = Forecast(
            sides,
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
    """One fight at a time through the real rules, for a system that damage tables cannot hold."""
    random = Random(f"{seed}/forecast")
    known: dict[tuple[int, ...], bool] = {}

    def hopeless(now: Fight) -> bool:
        left = [who for who in now if who.fighting or who.status is Status.UNCONSCIOUS]
        key = tuple(who.id for who in left)
        if key not in known:
            known[key] = not any(_can_hurt(now, one, other) for one in left for other in left)
        return known[key]

    for _ in range(fights):
        draft = Draft(fight, Roller(random))

        def strike(
            attacker: Combatant, target: Combatant, plan: Attack, draft: Draft = draft
        ) -> int:
            pulse()
            return attacks.strike(draft, attacker, target, plan).damage

        auto.play(draft, strike, hopeless=hopeless)
        yield 1, _result(draft.fight, draft.fight.round - max(0, fight.round - 1))


def _can_hurt(fight: Fight, attacker: Combatant, target: Combatant) -> bool:
    if attacker.side == target.side:
        return False
    for weapon in fight.system.weapons(attacker):
        command = Command(auto.VERB, {"weapon": weapon}, force=True)
        try:
            plan = fight.system.aim(
                Draft(fight, Roller(Random(0)), command), attacker, target, command, 0
            )
            if odds.of(plan).mean_damage:
                return True
        except Refusal:  # too many totals to tell
            return True
    return False
