"""One attack, and many at once. The rule system supplies the dice and the arithmetic."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve

from tracker.commands import params
from tracker.commands.health import require_standing
from tracker.commands.tally import Tally
from tracker.model import limits
from tracker.model.combatant import WITHDRAWN, Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, Part, Secret, Source, exact
from tracker.model.refusal import Refusal, RuleRefusal, pick
from tracker.model.verb import Asking, Kind, Mode, Param, Verb
from tracker.rules import actions, effect_table, effects, group_parts
from tracker.rules.attack import Aim, Attack, Blow
from tracker.rules.direct_damage import outcome, tone_of
from tracker.rules.system import AnySystem

MOST_NAMED = 3  # of those who are caught in a blast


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
    usable = effects.usable_weapons(draft.fight, attacker)
    weapon = pick(
        options.text("weapon") or [*usable, *weapons][0], weapons, f"weapon of {attacker.name}"
    )
    if weapon not in usable:
        draft.forbid(f"{attacker.name} cannot use {weapon} now.", "Use another weapon")
    attacker = actions.about_to_act(draft.fight, attacker, options)
    plan = draft.system.aim(draft, Aim(attacker, target, weapon, options, index))
    if plan.effect:
        effect_table.row(draft.fight, plan.effect)  # refused before any die is rolled
    return plan


def pairing(draft: Draft, command: Command) -> tuple[Combatant, list[Combatant]]:
    """Who an attacking command names: the attacker, then the targets."""
    attacker = command.who("attacker") or command.who("group")
    return draft[attacker], [draft[who] for who in command.those("target")]


def strike(draft: Draft, plan: Attack, pay: bool = True) -> Blow:
    who, options, cost = plan.aim.attacker.id, plan.aim.options, ""
    if pay:
        draft.put(actions.about_to_act(draft.fight, draft[who], options))
        cost = plan.commit(draft)
    blow = plan.resolve(draft)
    if cost:
        blow = evolve(blow, working=f"{blow.working} · {cost}")
    attacker, target = draft[who], plan.aim.target.id
    draft.put(
        evolve(
            actions.spent(attacker, options) if pay else attacker,
            dealt=attacker.dealt + blow.damage,
            last_weapon=plan.aim.weapon,
            last_target=target,
        )
    )
    if blow.damage > attacker.best_blow:
        draft.put(evolve(draft[attacker.id], best_blow=blow.damage, best_blow_on=target))
    if blow.damage:
        draft.put(evolve(draft[target], taken=draft[target].taken + blow.damage))
    return blow


def strike_fully(draft: Draft, plan: Attack) -> Blow:
    """With all that follows from it."""
    blow = strike(draft, plan)
    _follow_through(draft, plan, blow)
    return blow


def _follow_through(draft: Draft, plan: Attack, blow: Blow) -> None:
    effects.after_blow(draft, plan.aim.target)
    leave_effect(draft, plan, plan.aim.target.id, _affecting(draft, plan, blow))


def lands(plan: Attack, blow: Blow) -> bool:
    """Whether an attack's effect takes."""
    return bool(plan.effect) and blow.hit and blow.margin >= plan.aim.options.number("needs", 1)


def leave_effect(draft: Draft, plan: Attack, target: int, blows: Sequence[Blow]) -> None:
    """Members of a group who are affected go on as a group of their own, with one timer."""
    if not blows:
        return
    who = draft[target]
    if who.count and len(blows) < who.standing:
        who = group_parts.set_apart(draft, who, len(blows))
    if who.bodies:
        row = effect_table.row(draft.fight, plan.effect, max(it.effect_rounds for it in blows))
        effects.afflict(draft, who, *row, plan.aim.attacker.id)


def _affecting(draft: Draft, plan: Attack, blow: Blow) -> list[Blow]:
    """The blow, if it leaves its effect on someone who is still standing."""
    target = plan.aim.target
    return [blow] if lands(plan, blow) and draft[target.id].standing == target.standing else []


def _declare_actions(draft: Draft, command: Command) -> None:
    if command.has("actions"):
        draft.put(evolve(draft[command.who("attacker")], actions=command.number("actions")))


def attack(draft: Draft, command: Command) -> None:
    attacker, (target,) = pairing(draft, command)
    plan = aim(draft, attacker, target, command)
    draft.dice.announce(*plan.calls)
    when = Secret(actions.timing(draft.fight, attacker, command))
    blow = strike(draft, plan)
    after = draft[target.id]
    result: Part
    if blow.damage:
        result, loud = exact(target, f" for {blow.damage}"), f"hit for {blow.damage}"
    elif blow.hit:
        result, loud = ("", "hit") if plan.harmless else (", but did no damage", "no damage")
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
    _follow_through(draft, plan, blow)
    if plan.effect and blow.hit and not lands(plan, blow):
        draft.note(f"The effect needed a margin of {command.number('needs')}, not {blow.margin}.")


def volley(draft: Draft, command: Command, count: int, verb: str) -> None:
    """So many attacks, dealt round the targets. Attackers move on from a target that drops."""
    attacker, targets = pairing(draft, command)
    when = Secret(actions.timing(draft.fight, attacker, command))
    tally, turn, affected, told = (
        Tally(draft),
        0,
        defaultdict[int, list[Blow]](list),
        len(draft.log),
    )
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
        tally.add(plan.aim, blow := strike(draft, plan))
        effects.after_blow(draft, target)
        affected[target.id] += _affecting(draft, plan, blow)
        if target.bodies and not draft[target.id].bodies:
            circle = [who for who in circle if who != target.id]
            if not circle:
                break
        else:
            turn += 1
    consequences, draft.log[told:] = draft.log[told:], []
    tally.report(Source(attacker), verb, when)
    draft.log += consequences
    for who, blows in affected.items():
        leave_effect(draft, plan, who, blows)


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
    """One attack roll, one cost and one action; each who is caught defends on their own."""
    attacker, named = pairing(draft, command)
    targets = list({who.id: who for who in named}.values())
    when, tally, affected = (
        Secret(actions.timing(draft.fight, attacker, command)),
        Tally(draft),
        defaultdict[int, list[Blow]](list),
    )
    caught = [
        (who, number)
        for who in targets
        for number in range(1, 1 + max(1, min(command.number("n", who.standing), who.standing)))
    ]
    draft.dice.share()
    for index, (before, number) in enumerate(caught):
        now = draft[before.id]
        member = number - (before.standing - now.standing)  # those who drop leave the count
        plan = aim(draft, attacker, now, command.with_number("member", member), index)
        draft.dice.announce(*plan.calls)
        tally.add(plan.aim, blow := strike(draft, plan, pay=not index))
        affected[now.id] += _affecting(draft, plan, blow)
    weapon = exact(attacker, f" with {plan.aim.weapon}")
    tally.report(Source(attacker), " blasted ", *_blast_targets(targets), weapon, when)
    for before in targets:
        effects.after_blow(draft, before)
        leave_effect(draft, plan, before.id, affected[before.id])


def _blast_targets(targets: Sequence[Combatant]) -> list[Part]:
    """As the log names them. The players must not be able to count a hidden one among them."""
    in_sight = [who for who in targets if not who.unseen] or targets
    if len(in_sight) > MOST_NAMED:
        return ["several at once"]
    words: list[Part] = [in_sight[0]]
    for who in in_sight[1:]:
        words += [" and " if who is in_sight[-1] else ", ", who]
    return words


def in_series(options: Sequence[Param], but: str = "") -> tuple[Param, ...]:
    """Attack options whose rolls are given as A/B/…"""
    return tuple(
        evolve(each, kind=Kind.ROLLS) if each.kind is Kind.ROLL and each.name != but else each
        for each in options
        if each.name != "actions"
    )


def _caught(asking: Asking) -> str:
    """The enemy that the GM moved to, else a group, else any target."""
    fight, attacker = asking.fight, asking.who("attacker")
    teams = fight.teams
    groups = (
        who for who in fight.lineup() if attacker and who.count and teams.is_enemy(who, attacker)
    )
    target = params.likely_target(fight, attacker, asking.selected)
    if target is not asking.selected and not (target and target.count):
        target = next(groups, target)
    return target.name if target else ""


def _blasted_with(asking: Asking) -> str:
    """A spell, if they can cast one: nobody catches several foes with a knife."""
    fight, who = asking.fight, asking.who("attacker")
    if not who:
        return ""
    held, spells = effects.in_hand(fight, who), fight.system.spells(who)
    usable = (held, *effects.usable_weapons(fight, who))
    return next((each for each in usable if each in spells), held)


def _enemies(asking: Asking) -> tuple[str, ...]:
    group = asking.who("group")
    if not group:
        return ()
    if (
        asking.selected
        and not asking.fight.teams.together(asking.selected.side, group.side)
        and asking.selected is not asking.fight.acting
    ):
        return (asking.selected.name,)
    return tuple(who.name for who in asking.fight.enemies(group))


ATTACKER = params.someone("attacker", lambda who: who.fighting, acting=True)
FREE = Param(actions.FREE, Kind.FLAG, "it is no action", hotkeys="F", rare=True)
TRICKS = (
    params.EFFECT,
    Param("needs", Kind.NUMBER, "the margin that the effect needs", low=1, rare=True),
    Param("harmless", Kind.FLAG, "no damage at all", rare=True),
)
WEAPON = params.weapon_of("attacker")


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    options = (*system.attack_options, *TRICKS, FREE)
    targets = evolve(
        params.several(params.target_of("group")), offer=_enemies, fits=lambda who: who.fighting
    )
    count = Param("count", Kind.AMOUNT, "empty: all who stand", low=1, high=limits.GROUP)
    caught = evolve(
        params.amount("of each group; empty: all", low=1, high=limits.GROUP),
        label="Caught",
        required=False,
        shown=lambda asking: any(who.count for who in asking.those("target")),
    )
    blasted = evolve(
        targets, choices=params.several(params.target_of("attacker")).choices, offer=_caught
    )
    return (
        Verb(
            "attack",
            "Attack",
            "One attack, on one target",
            attack,
            (ATTACKER, params.target_of("attacker"), WEAPON, *options),
            fighting=True,
            declare=_declare_actions,
            key="a",
            footer={Mode.FIGHT: 2},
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
            footer={Mode.FIGHT: 3},
            fighting=True,
            aims=True,
        ),
        Verb(
            "blast",
            "Blast",
            "One roll and one cost against several foes, as with a fireball",
            blast,
            (
                ATTACKER,
                blasted,
                caught,
                evolve(WEAPON, offer=_blasted_with),
                *in_series(options, but="roll"),
            ),
            key="B",
            memorable=True,
            fighting=True,
            aims=True,
        ),
    )
