"""The exact odds of one attack between two combatants, cached for the tactics and the forecast.

The attack is worked out in a fight that has only those two combatants, and has not started. The
cache key therefore holds everything that the result can depend on.
"""

from functools import lru_cache
from typing import NamedTuple

from attrs import field, frozen

from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND
from tracker.model.draft import Draft, scratch_draft
from tracker.model.fight import Fight
from tracker.model.refusal import RuleRefusal
from tracker.rules.attack import Aim, Attack, Odds


def harmful_attack(
    draft: Draft, who: Combatant, target: Combatant, weapon: str, defense: int
) -> Attack | None:
    """Return the planned attack, or None if the rules forbid it or it can do no damage.

    `defense` is a position in the game's `defenses`, counted from 1, or 0 for the usual defense.
    """
    system = draft.system
    options = system.defenses(target)[defense - 1] if defense else NO_COMMAND
    try:
        plan = system.aim(draft, Aim(who, target, weapon, options))
    except RuleRefusal:
        return None
    return None if plan.harmless else plan


class AttackOdds(NamedTuple):
    odds: Odds
    attacker: Combatant  # attacker and target, after the attack's costs are paid
    target: Combatant


@frozen
class _CacheKey:
    rules: int  # `id(fight.rules)`; holding `fight` keeps Python from reusing that id
    attacker: Combatant
    target: Combatant
    weapon: str
    defense: int
    fight: Fight = field(eq=False)


def cached_attack_odds(
    fight: Fight, attacker: Combatant, target: Combatant, weapon: str, defense: int = 0
) -> AttackOdds | None:
    """Return the odds of an attack, or None if the rules forbid it or it can do no damage."""
    return _compute(_CacheKey(id(fight.rules), attacker, target, weapon, defense, fight))


@lru_cache(maxsize=8192)  # the next forecast needs mostly the same attacks
def _compute(key: _CacheKey) -> AttackOdds | None:
    from tracker.rules import odds

    fight, one, other = key.fight, key.attacker, key.target
    pair = {one.id: one, other.id: other}
    draft = scratch_draft(
        Fight(system=fight.system, rules=fight.rules, tables=fight.tables, combatants=pair)
    )
    if not (plan := harmful_attack(draft, one, other, key.weapon, key.defense)):
        return None
    plan.commit(draft)
    return AttackOdds(odds.attack_odds(plan), draft[one.id], draft[other.id])
