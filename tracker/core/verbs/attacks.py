"""One attack, and many at once. The rule system supplies the dice and the arithmetic."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from tracker.core import limits
from tracker.core.fight.combatant import WITHDRAWN, Combatant
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft, Part, Secret, Source, exact
from tracker.core.fight.state import Fight
from tracker.core.language.verb import Asking, Kind, Param, Verb
from tracker.core.refusal import Refusal, RuleRefusal, pick
from tracker.core.rules.attack import Aim, Attack, Blow
from tracker.core.rules.system import System, system_of
from tracker.core.verbs import params
from tracker.core.verbs.health import outcome, require_standing, tone_of
from tracker.core.verbs.tally import Tally


def require_able(draft: Draft, who: Combatant) -> None:
    if not who.bodies:
        draft.forbid(f"{who.name}{who.is_now}, and cannot act.", "Pick someone else")
    if who.waiting:
        draft.forbid(who.name + who.being("waiting outside the fight."), "Use `call`", "call")


def aim(
    draft: Draft, attacker: Combatant, target: Combatant, options: Command, index: int = 0
) -> Attack:
    require_able(draft, attacker)
    require_standing(target)
    if target.waiting or target.status in WITHDRAWN:
        state = target.being("waiting outside the fight") if target.waiting else target.is_now
        draft.forbid(f"{target.name}{state}.", "Pick another target")
    if target.id == attacker.id and not target.count:
        draft.forbid(f"{attacker.name} is both attacker and target.", "Pick another target")
    weapons = draft.system.weapons(attacker)
    weapon = pick(options.text("weapon") or weapons[0], weapons, f"weapon of {attacker.name}")
    return system_of(draft.fight).aim(draft, Aim(attacker, target, weapon, options, index))


def pairing(draft: Draft, command: Command) -> tuple[Combatant, list[Combatant]]:
    """Who an attacking command names: the attacker, then the targets."""
    attacker = command.who("attacker") or command.who("group")
    return draft[attacker], [draft[who] for who in command.those("target")]


def strike(draft: Draft, plan: Attack, pay: bool = True) -> Blow:
    cost = plan.commit(draft) if pay else ""
    blow = plan.resolve(draft)
    if cost:
        blow = evolve(blow, working=f"{blow.working} · {cost}")
    attacker, target = draft[plan.aim.attacker.id], plan.aim.target.id
    draft.put(
        evolve(
            attacker,
            acted=attacker.acted + 1 if pay else attacker.acted,
            dealt=attacker.dealt + blow.damage,
            last_weapon=plan.aim.weapon,
            last_target=target,
        )
    )
    if blow.damage:
        draft.put(evolve(draft[target], taken=draft[target].taken + blow.damage))
    return blow


def timing(fight: Fight, who: Combatant) -> str:
    """What the log notes about an action that the order did not call for."""
    if not fight.round:
        return " (before initiative)"
    if fight.turn != who.id:
        return " (out of turn)"
    return "" if who.actions_left else " (no action left)"


def _declare_actions(draft: Draft, command: Command) -> None:
    if command.has("actions"):
        draft.put(evolve(draft[command.who("attacker")], actions=command.number("actions")))


def attack(draft: Draft, command: Command) -> None:
    attacker, (target,) = pairing(draft, command)
    plan = aim(draft, attacker, target, command)
    draft.dice.announce(*plan.calls)
    when = Secret(timing(draft.fight, attacker))
    blow = strike(draft, plan)
    after = draft[target.id]
    result: Part
    if blow.damage:
        result, loud = exact(target, f" for {blow.damage}"), f"hit for {blow.damage}"
    elif blow.hit:
        result, loud = ", but did no damage", "no damage"
    elif blow.notable:
        result, loud = f": a {blow.notable[0]}", blow.notable[0]
    else:
        result, loud = "", "miss"
    draft.say(
        Source(attacker),
        " hit " if blow.hit else " missed ",
        target,
        Secret(f" with {plan.aim.weapon}"),
        result,
        when,
        ".",
        *outcome(target, after),
        Secret(f" {blow.remark}" if blow.remark else ""),
        working=blow.working,
        loud=loud,
        tone=tone_of(target, after) if blow.damage else "plain",
    )


def volley(draft: Draft, command: Command, count: int, verb: str) -> None:
    """So many attacks, dealt round the targets. Attackers move on from a target that drops."""
    attacker, targets = pairing(draft, command)
    when = Secret(timing(draft.fight, attacker))
    tally, turn = Tally(draft), 0
    # A target that was down to begin with is attacked only if nobody named is up.
    circle = [who.id for who in targets if who.bodies] or [who.id for who in targets]
    for index in range(count):
        turn %= len(circle)
        striker, target = draft[attacker.id], draft[circle[turn]]
        try:
            plan = aim(draft, striker, target, command, index)
        except RuleRefusal as refusal:
            if not index:
                raise
            draft.note(f"The attacks stopped after {index}: {refusal.reason}", tone="warning")
            break
        draft.dice.announce(*plan.calls)
        draft.dice.coming = -(-(count - index) // len(circle))
        tally.add(plan.aim, strike(draft, plan))
        if target.bodies and not draft[target.id].bodies:
            circle = [who for who in circle if who != target.id]
            if not circle:
                break
        else:
            turn += 1
    tally.report(Source(attacker), verb, when)


def _require_group(who: Combatant) -> None:
    if not who.count:
        raise Refusal(f"{who.name} is not a group. Use `attack`.", verb="attack")


def swarm(draft: Draft, command: Command) -> None:
    group, _ = pairing(draft, command)
    _require_group(group)
    count = command.number("count", group.standing)
    if count > group.standing:
        draft.forbid(f"Only {group.standing} of {group.name} stand.", "Send fewer")
    require_able(draft, group)
    volley(draft, command, count, " attacked")


def blast(draft: Draft, command: Command) -> None:
    """One attack roll and one cost; each member caught defends on its own."""
    attacker, (group,) = pairing(draft, command)
    _require_group(group)
    require_standing(group)
    when, tally = Secret(timing(draft.fight, attacker)), Tally(draft)
    caught = min(command.number("n"), group.standing)
    draft.dice.share()
    for index in range(caught):
        # From the back, so that one who drops does not renumber those still to come.
        options = command.with_number("member", caught - index)
        plan = aim(draft, attacker, draft[group.id], options, index)
        draft.dice.announce(*plan.calls)
        tally.add(plan.aim, strike(draft, plan, pay=not index))
    tally.report(Source(attacker), " blasted ", group, when)


def in_series(options: Sequence[Param], but: str = "") -> tuple[Param, ...]:
    """Attack options whose rolls are given as A/B/…"""
    return tuple(
        evolve(each, kind=Kind.ROLLS) if each.kind is Kind.ROLL and each.name != but else each
        for each in options
        if each.name != "actions"
    )


def _enemies(asking: Asking) -> tuple[str, ...]:
    group = asking.who("group")
    if not group:
        return ()
    if (
        asking.selected
        and asking.selected.side != group.side
        and asking.selected is not asking.fight.acting
    ):
        return (asking.selected.name,)
    return tuple(who.name for who in asking.fight.enemies(group))


ATTACKER = params.someone("attacker", lambda who: who.fighting, acting=True)
A_GROUP = params.target_of("attacker", among=params.is_group)
WEAPON = params.weapon_of("attacker")


def verbs(system: System[Any, Any]) -> tuple[Verb, ...]:
    options = system.attack_options
    targets = evolve(params.target_of("group"), kind=Kind.WHOS, offer=_enemies)
    count = Param("count", Kind.AMOUNT, "empty: all who stand", low=1, high=limits.GROUP)
    caught = params.amount("how many are caught", low=1, high=limits.GROUP)
    return (
        Verb(
            "attack",
            "Attack",
            "Close, ranged or by spell; with guard, cover and dodge",
            attack,
            (ATTACKER, params.target_of("attacker"), WEAPON, *options),
            fighting=True,
            declare=_declare_actions,
            key="a",
            aims=True,
        ),
        Verb(
            "swarm",
            "Swarm",
            "A whole group attacks, dealt round the targets",
            swarm,
            (
                params.someone("group", params.is_group, acting=True),
                targets,
                count,
                params.weapon_of("group"),
                *in_series(options),
            ),
            key="s",
            fighting=True,
            aims=True,
        ),
        Verb(
            "blast",
            "Blast a group",
            "One attack roll against several of its members",
            blast,
            (ATTACKER, A_GROUP, caught, WEAPON, *in_series(options, but="roll")),
            key="B",
            fighting=True,
            aims=True,
        ),
    )
