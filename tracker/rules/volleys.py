"""Volleys: many attacks of one group on another, drawn from their odds in one step.

Import this module only where it is used, because numpy loads slowly.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from tracker.model.draft import Draft, scratch_draft
from tracker.model.refusal import Refusal
from tracker.rules import odds
from tracker.rules.attack import Attack, Blow

_MISS = -1


def _generator(random: Random) -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(64))


def share_out(draft: Draft, attacks: int, heads: Sequence[int]) -> list[int]:
    """Return how many attacks each target draws, if each attack picks a head at random."""
    shares = np.array(heads) / sum(heads)
    found: list[int] = _generator(draft.dice.new_source()).multinomial(attacks, shares).tolist()
    return found


def _has_the_same_odds_each_time(draft: Draft, plan: Attack) -> bool:
    """Return whether repeating this attack would change nothing but the target's numbers.

    A turn's first attack often fails this, because it pays a cost or commits a trait.
    """
    attacker, target = plan.aim.attacker, plan.aim.target
    if not (plan.is_repeatable and attacker.count and target.count and target.members_up):
        return False
    if plan.effect or plan.harmless or target.id == attacker.id:
        return False
    if any(it.wakes for it in target.conditions) or any(it.needs_player for it in plan.calls):
        return False
    plan.commit(trial := scratch_draft(draft.fight))
    return trial.fight.combatants == draft.fight.combatants


def draw(draft: Draft, plan: Attack, attacks: int) -> Blow | None:
    """Make up to so many attacks at once, and put the hurt target in the draft.

    They stop when the target breaks or falls. Return None if they must be rolled one by one.
    """
    if not _has_the_same_odds_each_time(draft, plan):
        return None
    try:
        exact = odds.attack_odds(plan)
    except Refusal:  # the dice have too many totals for exact odds
        return None
    chances = {**exact.damage, _MISS: 1 - exact.hit}
    chances[0] = exact.damage.get(0, 0) - chances[_MISS]
    shares = np.array(list(chances.values())).clip(0)
    random, target = draft.dice.new_source(), plan.aim.target
    results = _generator(random).choice(list(chances), attacks, p=shares / shares.sum())
    harmful = np.flatnonzero(results > 0)
    floor = min(target.breaks_at, target.standing - 1)
    if harmful.size:
        blows = results[harmful].tolist()
        target, taken = draft.system.take_blows(draft.rules, target, blows, random, floor)
        if draft.put(target).standing == floor:
            results = results[: harmful[taken - 1] + 1]
    hits, damage = int((results != _MISS).sum()), int(results.clip(0).sum())
    return Blow(hits > 0, damage, "", attacks=results.size, hits=hits)
