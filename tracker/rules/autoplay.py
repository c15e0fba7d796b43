"""Playing a fight automatically, turn by turn, by the real rules and each combatant's tactic."""

from collections.abc import Callable, Iterable

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.rules import turns
from tracker.rules.attack import Attack, toughness
from tracker.rules.tactics import Policy

# Exploding dice can in theory beat any armor, so a stalemate is detected by counting attacks in a
# row that hurt nobody.
MAX_HARMLESS_ATTACKS = 500
MAX_ROUNDS = 1_000

StopTest = Callable[[Combatant, Combatant], bool]
STOPPING_POINTS: dict[str, StopTest] = {
    "end": lambda before, after: False,
    "wounded": lambda before, after: after.player and after.status != before.status,
    "down": lambda before, after: after.player and after.members_up < before.members_up,
}

MakeAttack = Callable[[Attack], object]


def _take_turn(
    draft: Draft, policy: Policy, strike: MakeAttack, stop: StopTest, harmless: int
) -> tuple[int, str]:
    """Play one turn. Return the new count of harmless attacks in a row, and any reason to stop."""
    who = draft.fight.acting
    if not who or not who.fighting or not (enemies := [it.id for it in draft.fight.enemies(who)]):
        return harmless, ""
    if not who.acted and (actions := policy.actions(who)) != who.actions:
        who = draft.put(evolve(who, actions=actions))
    thrifty = policy.saves_resources(who)
    winning_cheaply = thrifty and _can_win_cheaply(draft.fight, policy, who)
    for _ in range(who.actions_left):
        target = policy.target(draft, who, enemies)
        free_first = winning_cheaply or (
            thrifty
            and toughness(draft.fight, target) <= policy.sharp.free_weapon_limit(who, target)
        )
        harmless += 1
        attacker = draft[who.id]
        if plan := policy.choices(attacker, target, free_first).attack(draft, attacker, target):
            strike(plan)
            after = draft[target.id]
            if (after.life, after.extra_hp) != (target.life, target.extra_hp):
                harmless = 0
            if stopped := _reason_to_stop(draft, [target], stop):
                return harmless, stopped
            if not policy.teams.is_enemy(after, who):
                enemies.remove(target.id)
            if not enemies:
                break
    return harmless, ""


def _reason_to_stop(draft: Draft, before: Iterable[Combatant], stop: StopTest) -> str:
    combatants = (draft[who.id] for who in before if stop(who, draft[who.id]))
    return next((f"It stopped because {who.name}{who.status_phrase}." for who in combatants), "")


def _can_win_cheaply(fight: Fight, policy: Policy, who: Combatant) -> bool:
    left = fight.contenders()
    bodies = {each.id: each.members_up for each in left}
    life = {each.id: each.life + each.extra_hp for each in left}
    return bool(policy.sharp.can_win_cheaply(who.home_side, bodies, life))


def play(
    draft: Draft,
    policy: Policy,
    strike: MakeAttack,
    rounds: int = 0,
    until: str = "end",
    hopeless: Callable[[Fight], bool] = lambda fight: False,
    plays: Callable[[Combatant], bool] | None = None,
) -> str:
    """Play until the fight is won or has to stop. Return the reason for a stop, or "".

    `hopeless` can report early that nobody can be hurt any more. If `plays` is given, only those
    who pass it are played, and it stops at anyone else's turn.
    """
    if not draft.fight.round:
        turns.begin_round(draft)
    for who in reversed(draft.fight.lineup()):  # so that the first in the order acts first
        if who.holding and who.fighting and (not plays or plays(who)):
            turns.cut_in(draft, who)
    last_round = draft.fight.round - 1 + min(rounds or MAX_ROUNDS, MAX_ROUNDS)
    stop, harmless, heroes = STOPPING_POINTS[until], 0, list[Combatant]()
    while True:
        if stopped := _reason_to_stop(draft, heroes, stop):  # hurt as their turn began
            return stopped
        if plays and is_turn_of_another(draft.fight, plays):
            return ""
        harmless, stopped = _take_turn(draft, policy, strike, stop, harmless)
        if stopped:
            return stopped
        if not draft.fight.is_contested():
            return ""
        heroes = [who for who in draft.fight if who.player] if until != "end" else []
        turns.end_turn(draft)
        if turns.pass_within_round(draft):
            continue
        if not draft.fight.is_contested():
            return ""
        if harmless >= MAX_HARMLESS_ATTACKS or (harmless and hopeless(draft.fight)):
            return f"It is a draw: {harmless:,} attacks in a row have hurt nobody."
        if draft.fight.round == last_round and not 0 < rounds <= MAX_ROUNDS:
            return f"It is a draw after {MAX_ROUNDS:,} rounds."
        turns.begin_round(draft)
        if draft.fight.round > last_round:
            return ""


def is_turn_of_another(fight: Fight, plays: Callable[[Combatant], bool]) -> bool:
    """Return whether the GM has to play this turn, because the tracker is not to, or cannot."""
    who = fight.acting
    return bool(who and who.fighting and (who.hazard or not plays(who)))
