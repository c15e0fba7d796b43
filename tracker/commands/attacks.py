"""The steps and parameters that all attacking commands share, including the games' own.

The game supplies the dice and the arithmetic. This module checks that an attack is allowed, keeps
the tallies, and applies effects.
"""

from collections.abc import Sequence

from attrs import evolve

from tracker.commands import params
from tracker.commands.health import require_standing
from tracker.model.combatant import WITHDRAWN, Combatant
from tracker.model.command import Command
from tracker.model.dice.rolls import NotCalledYet
from tracker.model.draft import Draft
from tracker.model.refusal import match_name
from tracker.model.verb import Kind, Param
from tracker.rules import actions, effect_table, effects, group_parts
from tracker.rules.attack import Aim, Attack, Blow

MIN_VOLLEY = 4  # fewer attacks are quicker to roll than to draw from their odds


def require_able_to_act(draft: Draft, who: Combatant) -> None:
    if not who.members_up:
        draft.forbid(f"{who.name}{who.status_phrase}, and cannot act.", "Pick someone else")
    if who.waiting:
        draft.forbid(
            who.name + who.described_as("waiting outside the fight."), "Use `call`", "call"
        )


def aim(
    draft: Draft, attacker: Combatant, target: Combatant, options: Command, index: int = 0
) -> Attack:
    """Check that an attack is allowed, and return the game's plan for it. Nothing is rolled yet."""
    require_able_to_act(draft, attacker)
    require_standing(target)
    if attacker.members_up and not actions.members_with_room(draft.fight, attacker):
        full = f"{attacker.name} cannot reach: others fill the front of {attacker.front:,}."
        draft.forbid(full, "Wait for the next round")
    if target.waiting or target.status in WITHDRAWN:
        outside = target.described_as("waiting outside the fight")
        state = outside if target.waiting else target.status_phrase
        draft.forbid(f"{target.name}{state}.", "Pick another target")
    if target.id == attacker.id and not target.count:
        draft.forbid(f"{attacker.name} is both attacker and target.", "Pick another target")
    weapons = draft.system.weapons(attacker)
    usable = effects.usable_weapons(draft.fight, attacker)
    weapon = match_name(
        options.text("weapon") or [*usable, *weapons][0], weapons, f"weapon of {attacker.name}"
    )
    if weapon not in usable:
        draft.forbid(f"{attacker.name} cannot use {weapon} now.", "Use another weapon")
    attacker = actions.with_action_declared(draft.fight, attacker, options)
    plan = draft.system.aim(draft, Aim(attacker, target, weapon, options, index))
    if plan.effect:
        effect_table.look_up(draft.fight, plan.effect)  # refuse an unknown effect before any roll
    return plan


def attacker_and_targets(draft: Draft, command: Command) -> tuple[Combatant, list[Combatant]]:
    return draft[command.who("attacker")], [draft[who] for who in command.those("target")]


def strike(draft: Draft, plan: Attack, pay: bool = True) -> Blow:
    """Roll an attack and update the tallies. With `pay`, it also spends its action and costs."""
    who, options, cost = plan.aim.attacker.id, plan.aim.options, ""
    if pay:
        draft.put(actions.with_action_declared(draft.fight, draft[who], options))
        cost = plan.commit(draft)
    draft.dice.opponents = plan.aim.attacker, plan.aim.target
    try:
        blow = plan.resolve(draft)
    except NotCalledYet:
        blow = Blow(False, 0, "")
    draft.dice.opponents = ()
    if cost:
        blow = evolve(blow, working=f"{blow.working} · {cost}")
    _record_attack(draft, plan, blow, pay)
    return blow


def _record_attack(draft: Draft, plan: Attack, blow: Blow, pay: bool = True) -> None:
    attacker, target = draft[plan.aim.attacker.id], plan.aim.target.id
    if pay:
        attacker = actions.with_action_spent(attacker, plan.aim.options, blow.attacks)
    if blow.damage > attacker.best_blow and blow.attacks == 1:
        attacker = evolve(attacker, best_blow=blow.damage, best_blow_on=target)
    dealt = attacker.dealt + blow.damage
    draft.put(evolve(attacker, dealt=dealt, last_weapon=plan.aim.weapon, last_target=target))
    if blow.damage:
        draft.put(evolve(draft[target], taken=draft[target].taken + blow.damage))


def strike_up_to(draft: Draft, plan: Attack, times: int) -> Blow:
    """Make an attack up to so many times as a volley if that is possible, and otherwise once."""
    if not plan.aim.options.has(actions.FREE):  # a further action may have a cost
        times = min(times, draft[plan.aim.attacker.id].actions_left)
    if times >= MIN_VOLLEY and plan.aim.target.count:
        from tracker.rules import volleys

        if blow := volleys.draw(draft, plan, times):
            _record_attack(draft, plan, blow)
            return blow
    return strike(draft, plan)


def strike_with_consequences(draft: Draft, plan: Attack, times: int = 1) -> Blow:
    blow = strike_up_to(draft, plan, times)
    apply_consequences(draft, plan, blow)
    return blow


def apply_consequences(draft: Draft, plan: Attack, blow: Blow) -> None:
    effects.after_damage(draft, plan.aim.target)
    apply_effect(draft, plan, plan.aim.target.id, blows_with_effect(draft, plan, blow))


def effect_applies(plan: Attack, blow: Blow) -> bool:
    """Return whether the attack has an effect, and hit by enough for it to apply."""
    return bool(plan.effect) and blow.hit and blow.margin >= plan.aim.options.number("needs", 1)


def apply_effect(draft: Draft, plan: Attack, target: int, blows: Sequence[Blow]) -> None:
    """Give the target the attack's effect, if there are any `blows` that carried it.

    In a group, each blow affects one member. Those members are split off, and share one timer.
    """
    if not blows:
        return
    who = draft[target]
    if who.count and len(blows) < who.standing:
        who = group_parts.detach_for_effect(draft, who, len(blows))
    if who.members_up:
        row = effect_table.look_up(draft.fight, plan.effect, max(it.effect_rounds for it in blows))
        effects.add_condition(draft, who, *row, plan.aim.attacker.id)


def blows_with_effect(draft: Draft, plan: Attack, blow: Blow) -> list[Blow]:
    """Return the blow in a list if its effect applies and it felled no member, or else no blows."""
    target = plan.aim.target
    nobody_fell = draft[target.id].standing == target.standing
    return [blow] if nobody_fell and effect_applies(plan, blow) else []


def options_for_series(options: Sequence[Param], but: str = "") -> tuple[Param, ...]:
    """Return attack options in which each roll, except `but`, takes a series such as 9/14/7."""
    return tuple(
        evolve(each, kind=Kind.ROLLS) if each.kind is Kind.ROLL and each.name != but else each
        for each in options
        if each.name != actions.DECLARED
    )


def targets_of(attacker: str) -> Param:
    return params.several(params.target_of(attacker), label="Targets", fits=params.is_fighting)


ATTACKER = params.someone("attacker", params.is_fighting, acting=True)
FREE = Param(actions.FREE, Kind.FLAG, "it is no action", hotkeys="F", rare=True)
EFFECT_OPTIONS = (
    params.EFFECT,
    Param("needs", Kind.NUMBER, "the margin that the effect needs", low=1, rare=True),
    Param("harmless", Kind.FLAG, "no damage at all", rare=True),
)
WEAPON = params.weapon_of("attacker")
