"""The `attack`, `swarm` and `blast` commands."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve

from tracker.commands import attacks, params, series
from tracker.commands.tally import AttackTally
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.draft import (
    MAX_NAMED,
    Draft,
    LogPart,
    Secret,
    Source,
    name_several,
    secret_unless_player,
)
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.model.verb import FormState, Kind, Mode, Param, Verb
from tracker.rules import actions, effects, turns
from tracker.rules.attack import Blow
from tracker.rules.direct_damage import MEMBER, describe_health_change, tone_of
from tracker.rules.system import AnySystem


def _declare_actions(draft: Draft, command: Command) -> None:
    if command.has(actions.DECLARED):
        draft.put(evolve(draft[command.who("attacker")], actions=command.number(actions.DECLARED)))


def attack(draft: Draft, command: Command) -> None:
    attacker, (target,) = attacks.attacker_and_targets(draft, command)
    plan = attacks.aim(draft, attacker, target, command)
    draft.dice.announce(*plan.calls)
    when = Secret(actions.timing_note(draft.fight, attacker, command))
    blow = attacks.strike(draft, plan)
    after = draft[target.id]
    result: LogPart
    if blow.damage:
        result, loud = secret_unless_player(target, f" for {blow.damage}"), f"hit for {blow.damage}"
    elif blow.hit:
        result, loud = ("", "hit") if plan.harmless else (", but did no damage", "no damage")
    elif blow.notable:
        result, loud = f": a {blow.notable[0]}", blow.notable[0]
    else:
        result, loud = "", f"{attacker.name} missed"
    draft.say(
        Source(attacker),
        " hit " if blow.hit else " missed ",
        target,
        Secret(f" with {plan.aim.weapon}"),
        result,
        when,
        ".",
        *describe_health_change(target, after),
        Secret(f" {blow.remark}" if blow.remark else ""),
        working=blow.working,
        loud=loud,
        tone=tone_of(target, after) if blow.damage else "plain",
    )
    attacks.apply_consequences(draft, plan, blow)
    if plan.effect and blow.hit and not attacks.effect_applies(plan, blow):
        draft.note(f"The effect needed a margin of {command.number('needs')}, not {blow.margin}.")


def swarm(draft: Draft, command: Command) -> None:
    named = [draft[who] for who in dict.fromkeys(command.those("group"))]
    first = named[0]
    if not (first.count or named[1:] or series_name(first.name) != first.name):
        raise Refusal(f"{first.name} is not a group. Use `attack`.", verb="attack")
    as_one = bool(named[1:]) and not command.has(actions.FREE)
    for ready in turns.with_next_actions(draft.fight, {it.id for it in named if as_one}):
        draft.put(ready)
    attackers = _attacks_by_row(draft, [draft[it.id] for it in named], command)
    for who in attackers:
        attacks.require_able_to_act(draft, draft[who])
    able = {who for who in attackers if draft[who].fighting}
    spent = {who for who, count in attackers.items() if as_one and count >= draft[who].actions_left}
    with turns.next_turns_taken_now(draft, spent):
        fallen = {who for who in able if not draft[who].fighting}  # burned as their turn began
        if attackers := {who: count for who, count in attackers.items() if who not in fallen}:
            series.attack_in_series(draft, command, attackers, " attacked", by_heads=True)


def _attacks_by_row(draft: Draft, named: Sequence[Combatant], command: Command) -> dict[int, int]:
    """Return how many attacks each row makes, by id. The first rows are sent in first."""
    able = actions.swarm_sizes(draft.fight, named)
    most, standing = sum(able.values()), sum(who.standing if who.count else 1 for who in named)
    count = command.number("count", most or max(1, standing))
    names = f"{named[0].name} and the others" if named[1:] else named[0].name
    front = max(who.front for who in named if who.members_up or who is named[0])
    if count > standing > 0:
        draft.forbid(f"Only {standing:,} of {names} stand.", "Send fewer")
    elif count > most and front and standing:
        draft.forbid(f"Only {most:,} of {names} can reach, on a front of {front:,}.", "Send fewer")
    found = {}
    for who, size in able.items():
        found[who], count = min(size, count), max(0, count - size)
    for who in sorted(able, key=found.__getitem__):  # those who stayed out come in next
        more = min(count, max(0, draft[who].members_up - found[who]))
        found[who], count = found[who] + more, count - more
    found[named[0].id] += count
    return {who: number for who, number in found.items() if number}


def blast(draft: Draft, command: Command) -> None:
    """Attack several targets with one roll, one cost and one action. Each defends separately."""
    attacker, named = attacks.attacker_and_targets(draft, command)
    targets = list({who.id: who for who in named}.values())
    when = Secret(actions.timing_note(draft.fight, attacker, command))
    tally, affected = AttackTally(draft), defaultdict[int, list[Blow]](list)
    caught = [
        (who, number)
        for who in targets
        for number in range(1, 1 + max(1, min(command.number("n", who.standing), who.standing)))
    ]
    draft.dice.share()
    for index, (before, number) in enumerate(caught):
        now = draft[before.id]
        member = number - (before.standing - now.standing)  # fallen members are not numbered
        plan = attacks.aim(draft, attacker, now, command.with_number(MEMBER, member), index)
        draft.dice.announce(*plan.calls)
        tally.add(plan.aim, blow := attacks.strike(draft, plan, pay=not index))
        affected[now.id] += attacks.blows_with_effect(draft, plan, blow)
    weapon = secret_unless_player(attacker, f" with {plan.aim.weapon}")
    tally.report(Source(attacker), " blasted ", *_name_blast_targets(targets), weapon, when)
    for before in targets:
        effects.after_damage(draft, before)
        attacks.apply_effect(draft, plan, before.id, affected[before.id])


def _name_blast_targets(targets: Sequence[Combatant]) -> list[LogPart]:
    """Return the targets for the log, without hidden ones, so the players cannot count those."""
    in_sight = [who for who in targets if not who.unseen] or targets
    return ["several at once"] if len(in_sight) > MAX_NAMED else name_several(in_sight)


def _can_swarm(who: Combatant) -> bool:
    return who.fighting and not who.hazard and not who.must_skip_turn


def _likely_swarm(form: FormState) -> str:
    """Return the acting or the selected group or series, or else the first that there is."""
    fight, copies = form.fight, params.numbered_series(form.fight)
    groups_first = sorted(fight.lineup(), key=lambda who: not who.count)
    for who in filter(None, (fight.acting, form.selected, *groups_first)):
        if params.is_group(who):
            return who.name
        if not who.player and _can_swarm(who) and f"{series_name(who.name)}*" in copies:
            return f"{series_name(who.name)}*"
    return ""


SWARMERS = params.several(
    params.someone("group", params.is_group),
    label="Attackers",
    fits=_can_swarm,
    offer=_likely_swarm,
)


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    options = (*system.attack_options, *attacks.EFFECT_OPTIONS, attacks.FREE)
    count = Param("count", Kind.AMOUNT, "empty: all who stand", low=1, high=limits.GROUP)
    caught = evolve(count, name="n", help="of each group", label="Caught", positional=True)
    return (
        Verb(
            "attack",
            "Attack",
            "On one target or several, or to grapple, trip or disarm",
            attack,
            (attacks.ATTACKER, params.target_of("attacker"), attacks.WEAPON, *options),
            fighting=True,
            declare=_declare_actions,
            key="a",
            footer={Mode.FIGHT: 2},
            aims=True,
        ),
        Verb(
            "swarm",
            "Swarm",
            "A whole group, numbered copies or a side charge as one",
            swarm,
            (
                SWARMERS,
                attacks.targets_of("group"),
                count,
                params.weapon_of("group"),
                *attacks.options_for_series(options),
            ),
            key="s",
            fighting=True,
            aims=True,
        ),
        Verb(
            "blast",
            "Blast",
            "The attack form, for one roll against several, as with a fireball",
            blast,
            (
                attacks.ATTACKER,
                attacks.targets_of("attacker"),
                caught,
                attacks.WEAPON,
                *attacks.options_for_series(options, but="roll"),
            ),
            key="B",
            memorable=True,
            fighting=True,
            aims=True,
        ),
    )
