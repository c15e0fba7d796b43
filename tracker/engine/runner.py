"""Running one command: from a fight, a command and dice to an event or a refusal."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from attrs import evolve

from tracker.commands import (
    attack_verbs,
    attacks,
    auto,
    conditions,
    editing,
    gm_notes,
    groups,
    health,
    house_rules,
    lineup,
    loot,
    recovery,
    rounds,
    sides,
)
from tracker.commands.parser.binding import phrase_of
from tracker.model import keys
from tracker.model.command import Command
from tracker.model.dice.rolls import Call, RehearsalRoller, Roller, StoppedAtRoll
from tracker.model.draft import Draft, Fetch, nothing_to_fetch
from tracker.model.events import Entry, Event, event_between
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly
from tracker.model.verb import Kind, Verb
from tracker.rules import actions, direct_damage, effects, group_parts, morale
from tracker.rules.attack import Attack
from tracker.rules.log_merging import merged_for_copies
from tracker.rules.system import AnySystem, plugin_errors_as_refusals

# Called with the current fight before each roll. It can raise to cancel a long command.
FightCancelCheck = Callable[[Fight], None]


def never_cancel(fight: Fight) -> None:
    pass


@cache
def verbs_of(system: AnySystem) -> Mapping[str, Verb]:
    """Return all of a game's verbs by name: the common ones and its own."""
    verbs = (
        *attack_verbs.verbs(system),
        *rounds.verbs(system),
        *health.verbs(system),
        *gm_notes.VERBS,
        *conditions.verbs(system),
        auto.verb(system),
        *recovery.verbs(system),
        *system.verbs,
        *lineup.verbs(system),
        *groups.VERBS,
        sides.VERB,
        *editing.verbs(system),
        *loot.VERBS,
        house_rules.verb(system),
    )
    return {verb.name: verb for verb in verbs}


def verb_of(fight: Fight, command: Command) -> Verb:
    if not (verb := verbs_of(fight.system).get(command.verb)):
        raise Refusal(f"{fight.system.title} has no command {quote_briefly(command.verb)}.")
    return verb


def perform(
    fight: Fight,
    command: Command,
    random: Random,
    fetch: Fetch = nothing_to_fetch,
    check_cancelled: FightCancelCheck = never_cancel,
) -> Event:
    """Run a command, and return its event."""
    # In a series, typing one player's total must not change the attacks that the others face.
    by_slot = verb_of(fight, command).series
    dice = Roller(random, command.rolls, lambda: check_cancelled(draft.fight), by_slot)
    draft: Draft = Draft(fight, dice, command, fetch)
    return evolve(run_draft(fight, draft), line=command_line(fight, command))


def command_line(fight: Fight, command: Command) -> str:
    return str(phrase_of(command, verb_of(fight, command), fight))


def run_draft(fight: Fight, draft: Draft) -> Event:
    """Run the draft's command, and return its event. `fight` is the state before it."""
    run_rules(draft)
    for who in [who for who in draft.fight if who is not fight.combatants.get(who.id)]:
        before = fight.combatants.get(who.id)
        if who.status.is_down and not (before and before.status is who.status):
            draft.put(evolve(who, fell=True))
    begun = fight.round or any(who.fell or who.taken for who in draft.fight)
    if begun and fight.is_contested() and not draft.fight.is_contested():
        draft.note(describe_result(draft.fight), tone="victory")
    return evolve(
        event_between(fight, draft.fight, draft.log),
        command=draft.command,
        dice=tuple(draft.dice.thrown),
        fetched=draft.fetched,
        rules=draft.new_rules,
    )


def run_rules(draft: Draft) -> None:
    """Run the draft's command on it, without making an event."""
    command, verb = draft.command, verb_of(draft.fight, draft.command)
    named = [who for ids in command.people.values() for who in ids]
    if any(who not in draft.fight.combatants for who in named):
        raise Refusal("It names someone who is not in the fight.")
    if verb.fighting and draft.fight.finished:
        draft.forbid("The fight has ended.", "Take that back with `undo`", "undo")
        draft.fight = evolve(draft.fight, finished=False)
    for param in verb.params:
        if param.kind is Kind.AMOUNT and (pool := command.amounts.get(param.name)):
            total = draft.amount(Call(param.called_by or param.name, None, pool), param.low)
            command = command.with_number(param.name, keys.number(param.low, param.high)(total))
    command = _with_known_names(command, draft.system)
    with plugin_errors_as_refusals(draft.system):
        if verb.declare:
            verb.declare(draft, command)
        verb.run(draft, command)
    effects.end_conditions_of_the_fallen(draft)
    morale.break_series(draft)
    if command.regroups:
        group_parts.merge_finished_parts(draft)
    draft.log[:] = merged_for_copies(draft.fight, draft.log)


def _with_known_names(command: Command, system: AnySystem) -> Command:
    """Return the command, set up to raise an error if a rule reads a misspelt name.

    Besides its verb's parameters, it allows the options of an attack and of damage, because any
    command may be passed on to the rules for those.
    """
    own = verbs_of(system)[command.verb].params
    shared = (*system.attack_options, *system.damage_options, *attacks.EFFECT_OPTIONS, attacks.FREE)
    names = frozenset(param.name for param in (*own, *shared))
    return evolve(command, known_names=names | {direct_damage.MEMBER, actions.DECLARED})


def describe_result(fight: Fight) -> str:
    """Return the sentence that says which side is left standing."""
    outcome = fight.outcome()
    team = outcome.winner if outcome else next(iter(fight.teams_standing()), "")
    result = f"One side is left standing: {team}." if team else "Nobody is left standing."
    if any(who.waiting and who.members_up for who in fight):
        result += " Reinforcements are still waiting."
    return result


class Preview(NamedTuple):
    """What a command would do before its first die: its rolls, its log lines and any refusal."""

    calls: Sequence[Call] = ()
    log: Sequence[Entry] = ()
    refusal: Refusal | None = None


def rehearse(fight: Fight, command: Command, fetch: Fetch = nothing_to_fetch) -> Preview:
    """Run a command up to its first die, without changing anything."""
    dice = RehearsalRoller()
    draft, refusal = Draft(fight, dice, command, fetch), None
    try:
        run_rules(draft)
    except StoppedAtRoll:
        pass
    except Refusal as refused:
        refusal = refused
    calls = filter(verb_of(fight, command).accepts_roll, dice.calls.values())
    return Preview(list(calls), draft.log, refusal)


def opening_attacks(fight: Fight, command: Command, most: int = 1) -> list[Attack]:
    """Return the first attack that a command would make on each of its first `most` targets."""
    draft, verb = Draft(fight, RehearsalRoller(), command), verb_of(fight, command)
    attacker, targets = (command.those(param.name) for param in verb.params[:2])
    with plugin_errors_as_refusals(draft.system):
        if verb.declare:
            verb.declare(draft, command)
        return [
            attacks.aim(draft, draft[attacker[0]], draft[who], command) for who in targets[:most]
        ]
