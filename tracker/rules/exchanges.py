"""One attack between two sheets, with its exact odds, remembered for the tactics and the forecast.

The rules are asked in a fight that holds only those two, and has no clock. So the key of the cache
is everything that the answer can depend on.
"""

from functools import lru_cache
from typing import NamedTuple

from attrs import field, frozen

from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND
from tracker.model.draft import Draft, scratch
from tracker.model.fight import Fight
from tracker.model.refusal import RuleRefusal
from tracker.rules.attack import Aim, Attack, Odds


def harmful_attack(
    draft: Draft, who: Combatant, target: Combatant, weapon: str, defense: int
) -> Attack | None:
    """None, if the rules forbid it or it does no damage.

    `defense` is among the game's `defenses`, from 1; or 0 for the usual one.
    """
    system = draft.system
    options = system.defenses(target)[defense - 1] if defense else NO_COMMAND
    try:
        plan = system.aim(draft, Aim(who, target, weapon, options))
    except RuleRefusal:
        return None
    return None if plan.harmless else plan


class Exchange(NamedTuple):
    odds: Odds
    attacker: Combatant  # both, once the attack is paid for
    target: Combatant


@frozen
class _Question:
    rules: int  # their id, which `fight` keeps from being used again
    attacker: Combatant
    target: Combatant
    weapon: str
    defense: int
    fight: Fight = field(eq=False)


def exchange(
    fight: Fight, attacker: Combatant, target: Combatant, weapon: str, defense: int = 0
) -> Exchange | None:
    """None, if the rules forbid the attack or it does no damage."""
    return _answer(_Question(id(fight.rules), attacker, target, weapon, defense, fight))


@lru_cache(maxsize=8192)  # the next forecast will ask much the same
def _answer(asked: _Question) -> Exchange | None:
    from tracker.rules import odds

    fight, one, other = asked.fight, asked.attacker, asked.target
    pair = {one.id: one, other.id: other}
    draft = scratch(
        Fight(system=fight.system, rules=fight.rules, tables=fight.tables, combatants=pair)
    )
    if not (plan := harmful_attack(draft, one, other, asked.weapon, asked.defense)):
        return None
    plan.commit(draft)
    return Exchange(odds.of(plan), draft[one.id], draft[other.id])
