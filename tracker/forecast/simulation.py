"""The forecast: the fight as it stands, played out many times by the quick-resolve policy."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random

from tracker.commands import attacks
from tracker.forecast import sizing
from tracker.forecast.batch import BatchPlayer, takes_part
from tracker.forecast.budget import ADVICE, TOO_LARGE, Budget
from tracker.forecast.lineups import Lineups
from tracker.forecast.stances import reserve_left
from tracker.model import armies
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
MAX_ROWS_FOR_TACTICS = 60  # past this, the chances with other tactics would take too long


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

    If `fights` is None, play as many as an ordinary fight allows in `seconds`, or fewer if this
    one is slow. With `anew`, the fight stands for an encounter file, and each simulated fight
    rolls the file's dice again.
    """
    combatants = (who for who in fight if (who.takes_turns or who.due) and not who.hazard)
    teams = map(
        fight.teams.team_of, (side for who in combatants for side in (who.side, who.home_side))
    )
    sides = list(dict.fromkeys(filter(None, teams)))
    started, budget = time.perf_counter(), Budget(fights, seconds, check_cancelled)
    lineups = Lineups(fight, anew and not fight.round, budget.check)
    policy, forecast = Policy(lineups.fullest, tactics, budget.check), Forecast(sides)
    for count, results in _batches(fight, lineups, policy, budget, seed):
        budget.count(count)
        elapsed, results = time.perf_counter() - started, forecast.results + results
        yield (forecast := Forecast(sides, budget.progress, budget.played, elapsed, results))


def _batches(
    fight: Fight, lineups: Lineups, policy: Policy, budget: Budget, seed: int
) -> Iterator[tuple[int, Results]]:
    budget.aim_for(ARRAY_FIGHTS_PER_SECOND)
    if not fight.is_contested():
        yield budget.wanted, _result(fight, fight, budget.wanted)
    elif ledger := sizing.choose_ledger(lineups, policy, must_be_quick=budget.is_timed):
        yield from BatchPlayer(lineups, ledger, policy, seed).run(budget)
    else:
        budget.aim_for(PLAYED_PER_SECOND)
        played = play_by_rules(lineups, policy, budget.wanted, seed)
        while budget.next_batch(1):
            yield next(played)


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
    if len(fight.combatants) > MAX_ROWS_FOR_TACTICS:
        return
    side, policy, chances = fight.teams.players, Policy(fight, tactics), {}
    for tactic in (RANDOM, SHARP):
        other = found
        if any(policy.tactic(who) != tactic for who in fight if who.home_side == side):
            chosen = {**(tactics or {}), side: tactic}
            *_, other = run(fight, None, seed, check_cancelled, min(seconds, 0.25), chosen, anew)
        chances[tactic] = other.win(side)
    yield found._replace(by_tactic=chances)


def _result(start: Fight, end: Fight, times: int = 1) -> Results:
    """Return the results of one fight, from its first and last states, counted so many times."""
    winners = [] if end.is_contested() else end.teams_standing()
    rounds = 0 if end is start else end.round - max(0, start.round - 1)
    pairs = [(who, end[who.id]) for who in start if who.id in end.combatants]
    fallen = {
        name: sum(end[who.id].members_down - who.members_down for who in members)
        for name, members in armies.troops(start).items()
    }
    single = ((was, now) for was, now in pairs if not was.count)
    return Results(
        Counter(dict.fromkeys(winners, times)),
        Counter({rounds: times}),
        Counter({who.id: times for who in end if not who.members_up}),
        +Counter({was.id: was.life - max(0, now.life) for was, now in pairs}),
        +Counter(
            {was.id: reserve_left(start, was) - reserve_left(end, now) for was, now in single}
        ),
        Counter({(name, max(0, number)): times for name, number in fallen.items()}),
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
            player = autoplay.AutoPlayer(draft, policy, strike, rolled_singly=0)
            if player.play(hopeless=hopeless) == autoplay.TOO_MUCH_WORK:
                raise Refusal(f"{TOO_LARGE} {ADVICE}")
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
