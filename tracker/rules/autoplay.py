"""Playing a fight automatically, turn by turn, by the real rules and each combatant's tactic."""

from collections.abc import Callable, Iterable

from attrs import evolve

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.turn_order import Place
from tracker.rules import actions, morale, round_clock, turns
from tracker.rules.attack import Attack, Blow, toughness
from tracker.rules.tactics import Policy

# Exploding dice can in theory beat any armor, so a stalemate is detected by counting attacks in a
# row that hurt nobody.
MAX_HARMLESS_ATTACKS = 500
MAX_ROUNDS = 1_000
# Work is counted and not timed, so that a command always has the same result. A unit is about a
# microsecond.
WORK_PER_ROW, WORK_PER_ATTACK, WORK_PER_VOLLEY, MAX_WORK = 2, 200, 800, 6_000_000
TOO_MUCH_WORK = "The fight is too large to play in one go. Quick-resolve again to go on."

StopTest = Callable[[Combatant, Combatant], bool]
STOPPING_POINTS: dict[str, StopTest] = {
    "end": lambda before, after: False,
    "wounded": lambda before, after: after.player and after.status != before.status,
    "down": lambda before, after: after.player and after.members_up < before.members_up,
}

MakeAttack = Callable[[Attack, int], Blow]  # makes an attack, up to a number of times
Plays = Callable[[Combatant], bool]


def _reason_to_stop(draft: Draft, before: Iterable[Combatant], stop: StopTest) -> str:
    combatants = (draft[who.id] for who in before if stop(who, draft[who.id]))
    return next((f"It stopped because {who.name}{who.status_phrase}." for who in combatants), "")


def _can_win_cheaply(fight: Fight, policy: Policy, who: Combatant) -> bool:
    left = fight.contenders()
    bodies = {each.id: each.members_up for each in left}
    life = {each.id: each.life + each.extra_hp for each in left}
    return bool(policy.sharp.can_win_cheaply(who.home_side, bodies, life))


class AutoPlayer:
    """Plays turns on a draft. The methods return the reason why they had to stop, or ""."""

    def __init__(
        self,
        draft: Draft,
        policy: Policy,
        strike: MakeAttack,
        until: str = "end",
        rolled_singly: int = limits.ROLLS_KEPT,
    ) -> None:
        """After `rolled_singly` attacks, those between groups may be made as volleys."""
        self._draft, self._policy, self._strike = draft, policy, strike
        self._until, self._stop = until, STOPPING_POINTS[until]
        self._singles_left = rolled_singly
        self._harmless = 0  # the attacks of the latest rounds in which nobody was hurt
        self._has_hurt = False  # in this round
        self._work = 0

    def _take_turn(self) -> str:
        draft = self._draft
        draft.dice.turn = draft.fight.round, draft.fight.turn
        stopped = self._make_attacks()
        draft.dice.turn = 0, 0
        morale.break_series(draft)
        return stopped

    def _make_attacks(self) -> str:
        draft, policy, who = self._draft, self._policy, self._draft.fight.acting
        self._work += len(draft.fight.combatants) * WORK_PER_ROW
        if not who or not who.fighting or not (candidates := policy.candidates(draft.fight, who)):
            return ""
        if not (members := actions.members_with_room(draft.fight, who)):
            return ""
        if not who.acted and (declared := policy.actions(who)) != who.actions:
            who = draft.put(evolve(who, actions=declared))
        cheaply = policy.saves_resources(who) and _can_win_cheaply(draft.fight, policy, who)
        left = members * who.actions - who.acted
        while left > 0 and candidates:
            if (work := self._work + len(candidates)) > MAX_WORK:
                return TOO_MUCH_WORK
            self._work, most = work, 1 if self._singles_left > 0 else left
            for target, share in policy.deal(draft, who, candidates, most):
                while share and (before := draft[target]).members_up:
                    made = self._attack(draft[who.id], before, share, cheaply)
                    share, left = share - made, left - made
                    if stopped := _reason_to_stop(draft, [before], self._stop):
                        return stopped
                    if left and _changes_the_targets(before, draft[target]):
                        share, candidates = 0, policy.candidates(draft.fight, who)
                        self._work += len(draft.fight.combatants)
        return ""

    def _attack(self, who: Combatant, target: Combatant, most: int, cheaply: bool) -> int:
        """Attack up to `most` times, and return how many attacks that used up."""
        draft, policy, made = self._draft, self._policy, most
        free_first = cheaply or (
            policy.saves_resources(who)
            and toughness(draft.fight, target) <= policy.sharp.free_weapon_limit(who, target)
        )
        if plan := policy.choices(who, target, free_first).attack(draft, who, target):
            made = self._strike(plan, most).attacks
        after = draft[target.id]
        self._has_hurt |= (after.life, after.extra_hp) != (target.life, target.extra_hp)
        self._harmless += made
        self._singles_left -= made
        self._work += WORK_PER_ATTACK if made == 1 else WORK_PER_VOLLEY + made
        return made

    def play(
        self,
        rounds: int = 0,
        hopeless: Callable[[Fight], bool] = lambda fight: False,
        plays: Plays | None = None,
    ) -> str:
        """Play until the fight is won or has to stop.

        `hopeless` can report early that nobody can be hurt any more. If `plays` is given, only
        those who pass it are played, and it stops at anyone else's turn.
        """
        draft = self._draft
        if not draft.fight.round:
            turns.begin_round(draft)
        for who in reversed(draft.fight.lineup()):  # so that the first in the order acts first
            if who.holding and who.fighting and (not plays or plays(who)):
                turns.cut_in(draft, who)
        last_round = draft.fight.round - 1 + min(rounds or MAX_ROUNDS, MAX_ROUNDS)
        heroes: list[Combatant] = []
        while True:
            if stopped := _reason_to_stop(draft, heroes, self._stop):  # hurt as their turn began
                return stopped
            if plays and is_turn_of_another(draft.fight, plays):
                return ""
            if stopped := self._take_turn():
                return stopped
            if not draft.fight.is_contested():
                return ""
            heroes = [who for who in draft.fight if who.player] if self._until != "end" else []
            turns.end_turn(draft)
            if turns.pass_within_round(draft):
                continue
            if not draft.fight.is_contested():
                return ""
            if plays and turns.pass_to_holder(draft, lambda who: not plays(who)):
                return ""
            harmless = self._harmless = 0 if self._has_hurt else self._harmless
            self._has_hurt = False
            if harmless >= MAX_HARMLESS_ATTACKS or (harmless and hopeless(draft.fight)):
                return f"It is a draw: {harmless:,} attacks in a row have hurt nobody."
            if draft.fight.round == last_round and not 0 < rounds <= MAX_ROUNDS:
                return f"It is a draw after {MAX_ROUNDS:,} rounds."
            turns.begin_round(draft)
            if draft.fight.round > last_round:
                return ""

    def play_ahead(self, plays: Plays) -> str:
        """Play the turns left in this round to those who pass `plays`, ahead of their places.

        Whoever has the turn keeps it, unless they fall.
        """
        draft, stopped = self._draft, ""
        turn, phase = draft.fight.turn, draft.fight.phase
        for place in places_left(draft.fight, plays):
            if stopped or not draft.fight.is_contested():
                break
            if turns.begin_turn(draft, place, early=True):
                stopped = self._take_turn()
                turns.end_turn(draft)
        draft.fight = evolve(draft.fight, turn=turn, phase=phase)
        if draft.fight.is_contested() and not draft[turn].fighting:
            turns.end_turn(draft)
            turns.pass_turn(draft)
        return stopped


def _changes_the_targets(before: Combatant, after: Combatant) -> bool:
    """Return whether a blow took its target out of the fight, or moved them to another side."""
    return not after.members_up or after.side != before.side


def places_left(fight: Fight, plays: Plays) -> list[Place]:
    """Return the places still to come in this round at which the tracker has a turn to play.

    A lost turn waits for its place. Played early, it would end a surprise before the players act.
    """
    places = ((place, fight[place.who]) for place in round_clock.places_to_come(fight))
    able = (pair for pair in places if pair[1].fighting and not pair[1].must_skip_turn)
    return [place for place, who in able if not who.hazard and plays(who)]


def is_turn_of_another(fight: Fight, plays: Plays) -> bool:
    """Return whether the GM has to play this turn, because the tracker is not to, or cannot."""
    who = fight.acting
    return bool(who and who.fighting and (who.hazard or not plays(who)))
