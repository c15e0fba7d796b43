"""Whether damage tables can stand for the real rules in a fight. No game is taken at its word."""

from copy import copy
from random import Random

from attrs import evolve

from tracker.analysis.stances import stance_of
from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.draft import Draft
from tracker.core.fight.order import TurnOrder
from tracker.core.fight.state import Fight
from tracker.core.rules import turns
from tracker.core.rules.attack import Attack
from tracker.core.rules.system import System, system_of
from tracker.core.verbs import attacks, auto

HOOKS = ("turn_begins", "turn_ends", "between_rounds")
STRIKES_TRIED = 120


class _Verdict(Exception):
    def __init__(self, fits: bool) -> None:
        self.fits = fits


def fits_tables(fight: Fight) -> bool:
    """The game does nothing between attacks, and real attacks go as the tables would have them."""
    system = system_of(fight)
    if type(system.turn_order) is not TurnOrder:
        return False
    if fight.tables.get("ganging_up") or any(map(_is_special, fight)):
        return False
    if any(getattr(type(system), hook) is not getattr(System, hook) for hook in HOOKS):
        return False
    trial = _Trial(fight)
    try:
        for _ in range(STRIKES_TRIED):
            if not trial.play():
                break
    except _Verdict as verdict:
        return verdict.fits
    return True


def _is_special(who: Combatant) -> bool:
    marked = who.extra_hp or who.due or who.breaks_at or who.hazard or who.braced
    return bool(marked) or any(each.is_effect for each in who.conditions)


class _Trial:
    """Real fights, with each attack made again between stances, on the same dice."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._random, self._strikes = fight, Random(0), 0

    def play(self) -> bool:
        """Whether anyone attacked."""
        before, self._round = self._strikes, self._fight.round
        self._draft = Draft(self._fight, Roller(self._random))
        self._stances = {who.id: stance_of(who) for who in self._fight}
        auto.play(self._draft, self._strike)
        return self._strikes > before

    def _strike(self, plan: Attack) -> None:
        draft, attacker, target = self._draft, plan.aim.attacker, plan.aim.target
        if draft.fight.round != self._round:
            self._round = draft.fight.round
            self._stances = {
                who: turns.refreshed(draft.fight, it) for who, it in self._stances.items()
            }
        expected = self._between_stances(attacker, target)
        lives = {who.id: _life(who) for who in draft.fight}
        blow = attacks.strike(draft, plan)
        hurt = draft.system.hurt(draft.rules, target, blow.damage)
        lives[target.id] = _life(hurt)
        plain = target.count or hurt.hp == target.hp - blow.damage
        after = {who.id: _life(who) for who in draft.fight}
        if not plain or after != lives or expected != (blow.damage, *_pools(plan)):
            raise _Verdict(False)
        self._strikes += 1
        if self._strikes == STRIKES_TRIED:
            raise _Verdict(True)

    def _between_stances(self, attacker: Combatant, target: Combatant) -> tuple[object, ...]:
        one, other = (
            evolve(self._stances[who.id], id=number, status=who.status, conditions=who.conditions)
            for number, who in enumerate((attacker, target), 1)
        )
        draft = Draft(
            evolve(self._fight, combatants={1: one, 2: other}), Roller(copy(self._random))
        )
        if not (plan := auto.first_allowed(draft, one, other)):
            return ()
        plan.commit(draft)
        self._stances[attacker.id], self._stances[target.id] = draft[1], draft[2]
        return plan.resolve(draft).damage, *_pools(plan)


def _life(who: Combatant) -> tuple[object, ...]:
    """What the tables take only damage to change."""
    return who.life, who.status, who.conditions, who.side


def _pools(plan: Attack) -> list[Pool]:
    return [call.pool for call in plan.calls]
