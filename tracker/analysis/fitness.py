"""Whether damage tables can stand for the real rules in a fight.

The bundled games say so themselves, and a test holds them to it. Any other is put on trial.
"""

from contextlib import suppress
from copy import copy
from itertools import islice, product
from random import Random

from attrs import evolve

from tracker.analysis.batch import takes_part
from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft, scratch
from tracker.core.fight.order import TurnOrder
from tracker.core.fight.state import Fight
from tracker.core.refusal import Refusal, RuleRefusal
from tracker.core.rules import autoplay, effects, turns
from tracker.core.rules.attack import Aim, Attack, toughness
from tracker.core.rules.ledger import Ledger
from tracker.core.rules.system import System, is_bundled, system_of
from tracker.core.rules.tactics import Policy
from tracker.core.verbs import attacks

HOOKS = ("turn_begins", "turn_ends", "between_rounds", "take_damage", "heal")
STRIKES_TRIED = 120


class _Verdict(Exception):
    def __init__(self, fits: bool) -> None:
        self.fits = fits


def ledger_for(fight: Fight, policy: Policy) -> type[Ledger] | None:
    """None, if the fight has to be played through the real rules."""
    system = system_of(fight)
    for who in filter(takes_part, fight):
        policy.pulse()
        if _is_beyond_ledgers(who) or _inflicts(fight, who):
            return None
    return system.ledger(fight) if is_bundled(system) or _passes_trial(fight, policy) else None


def _is_beyond_ledgers(who: Combatant) -> bool:
    """A ledger counts extra hit points with the others, and has one fixed breaking point."""
    healing = any(each.heal.highest for each in who.conditions)
    shaken = who.breaks_at >= who.life
    return bool(who.extra_hp and (healing or who.breaks_at)) or (healing and shaken)


def _inflicts(fight: Fight, who: Combatant) -> bool:
    """Whether an attack of theirs, that quick-resolve might make, leaves an effect."""
    draft = scratch(fight, Command(force=True))
    for target, weapon in product(
        islice((it for it in fight if it.side != who.side), 1), fight.system.weapons(who)
    ):
        with suppress(Refusal):
            plan = system_of(fight).aim(draft, Aim(who, target, weapon))
            if plan.effect and not plan.harmless:
                return True
    return False


def _passes_trial(fight: Fight, policy: Policy) -> bool:
    """The game does nothing between attacks, and real attacks go as the tables would have them."""
    system = system_of(fight)
    if type(system.turn_order) is not TurnOrder:
        return False
    if any(getattr(type(system), hook) is not getattr(System, hook) for hook in HOOKS):
        return False
    trial = _Trial(fight, policy)
    try:
        for _ in range(STRIKES_TRIED):
            if not trial.play():
                break
    except _Verdict as verdict:
        return verdict.fits
    return True


class _Trial:
    """Real fights, with each attack made again between stances, on the same dice."""

    def __init__(self, fight: Fight, policy: Policy) -> None:
        self._fight, self._policy, self._random, self._strikes = fight, policy, Random(0), 0

    def play(self) -> bool:
        """Whether anyone attacked."""
        before, self._round = self._strikes, self._fight.round
        self._draft = Draft(self._fight, Roller(self._random, pulse=self._policy.pulse))
        self._stances = {who.id: who.as_sheet() for who in self._fight}
        autoplay.play(self._draft, self._policy, self._strike)
        return self._strikes > before

    def _strike(self, plan: Attack) -> None:
        draft, target = self._draft, plan.aim.target
        if draft.fight.round != self._round:
            self._round = draft.fight.round
            self._stances = {
                who: turns.refreshed(draft.fight, it) for who, it in self._stances.items()
            }
        expected = self._between_stances(plan.aim)
        lives = {who.id: _life(who) for who in draft.fight}
        blow = attacks.strike(draft, plan)
        hurt = draft.system.hurt(draft.rules, target, blow.damage)
        lives[target.id] = _life(hurt)
        plain = (
            target.count or hurt.hp + hurt.extra_hp == toughness(draft.fight, target) - blow.damage
        )
        after = {who.id: _life(who) for who in draft.fight}
        if not plain or after != lives or expected != (blow.damage, *_pools(plan)):
            raise _Verdict(False)
        effects.after_blow(draft, target)
        self._strikes += 1
        if self._strikes == STRIKES_TRIED:
            raise _Verdict(True)

    def _between_stances(self, aim: Aim) -> tuple[object, ...]:
        one, other = (
            evolve(
                self._stances[who.id],
                status=who.status,
                conditions=who.conditions,
                side=who.side,
                acted=0,
            )
            for who in (aim.attacker, aim.target)
        )
        pair = evolve(self._fight, combatants={one.id: one, other.id: other})
        draft: Draft = Draft(pair, Roller(copy(self._random)))
        try:
            plan = system_of(pair).aim(draft, evolve(aim, attacker=one, target=other))
        except RuleRefusal:
            return ()
        plan.commit(draft)
        self._stances |= {who.id: who for who in draft.fight}
        return plan.resolve(draft).damage, *_pools(plan)


def _life(who: Combatant) -> tuple[object, ...]:
    """What the tables take only damage to change."""
    return who.life, who.status, who.conditions, who.side


def _pools(plan: Attack) -> list[Pool]:
    return [call.pool for call in plan.calls]
