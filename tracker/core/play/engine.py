"""The one way through: a fight, a command and dice go in; an event or a refusal comes out."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from attrs import evolve, frozen

from tracker.core import keys
from tracker.core.dice.pool import Pool, split_rolls
from tracker.core.dice.rolls import INITIATIVE, Call, FirstDie, Rehearsal, Roller, Slot
from tracker.core.fight.combatant import UP, WITHDRAWN
from tracker.core.fight.draft import Draft, Library
from tracker.core.fight.events import Entry, Event, difference
from tracker.core.fight.names import exposed_by_gaps
from tracker.core.fight.secrets import guesses
from tracker.core.fight.state import Fight
from tracker.core.language.phrase import Command
from tracker.core.language.verb import Kind, Pairs, Verb
from tracker.core.refusal import Refusal
from tracker.core.rules.system import Attack, System
from tracker.core.text import listed
from tracker.core.verbs import attacks, auto, health, lineup, rounds

# Sees the fight before each roll of a command, and may raise to stop it.
Pulse = Callable[[Fight], None]


def vocabulary(system: System[Any, Any]) -> Mapping[str, Verb]:
    fighting = attacks.verbs(system.attack_options)
    turning = rounds.verbs(tuple(system.round_options), tuple(system.initiative_options))
    verbs = (
        *fighting,
        *turning,
        *health.VERBS,
        auto.VERB,
        *system.verbs,
        *lineup.verbs(tuple(system.initiative_options)),
    )
    return {verb.name: verb for verb in verbs}


def perform(
    fight: Fight,
    command: Command,
    random: Random,
    library: Library = tuple,
    ask: Callable[[Call, Draft], str] | None = None,
    pulse: Pulse = lambda fight: None,
) -> Event:
    """`ask` is given each roll that a player owes, and the fight as it stands at that point."""
    dice = Roller(
        random,
        typed_rolls(fight, command),
        ask and (lambda call: ask(call, draft)),
        lambda: pulse(draft.fight),
    )
    draft: Draft = Draft(fight, dice, command, library)
    _run(draft, command)
    for who in [who for who in draft.fight if who is not fight.combatants.get(who.id)]:
        if who.status not in UP | WITHDRAWN:
            draft.update(who, fell=True)
    begun = fight.round or any(who.fell or who.taken for who in draft.fight)
    if begun and fight.contested() and not draft.fight.contested():
        draft.note(verdict(draft.fight), tone="victory")
    if (gaps := exposed_by_gaps(draft.fight)) and not set(gaps) <= set(exposed_by_gaps(fight)):
        draft.note(
            f"The players see a gap in the numbers, which hints at {listed(gaps)}. "
            "To close it, rename the higher numbers or give them an alias.",
            tone="warning",
        )
    for remark in guesses(fight, draft.fight):
        draft.note(remark, tone="warning")
    return difference(fight, draft.fight, str(command), tuple(draft.log))


def _run(draft: Draft, command: Command) -> None:
    if command.verb.fighting and draft.fight.finished:
        draft.forbid("The fight has ended.", "Take that back with `undo`")
        draft.set_clock(finished=False)
    command = _with_amounts_rolled(draft, command)
    _declare(draft, command)
    command.verb.run(draft, command)


def _with_amounts_rolled(draft: Draft, command: Command) -> Command:
    for param in command.verb.params:
        if param.kind is Kind.AMOUNT and command[param.name]:
            call = Call(param.called_by or param.name, None, Pool.parse(command[param.name]))
            total = keys.number(param.low, param.high)(draft.amount(call, param.low))
            command = command.but(**{param.name: str(total)})
    return command


def _declare(draft: Draft, command: Command) -> None:
    if command.verb.declare:
        command.verb.declare(draft, command)


def verdict(fight: Fight) -> str:
    sides = fight.sides_standing()
    waiting = any(who.waiting and who.bodies for who in fight)
    result = f"One side is left standing: {sides[0]}." if sides else "Nobody is left standing."
    return result + " Reinforcements are still waiting." * waiting


def typed_rolls(fight: Fight, command: Command) -> dict[Slot, str]:
    typed: dict[Slot, str] = {}
    for param in command.verb.params:
        if param.kind in (Kind.ROLL, Kind.ROLLS) and command[param.name]:
            given = command[param.name]
            rolls = split_rolls(given) if param.kind is Kind.ROLLS else [given]
            typed.update(((param.name, index), roll) for index, roll in enumerate(rolls))
    if command.verb.pairs is Pairs.ROLLS:
        for name, roll in command.pairs.items():
            who = fight.find(name)
            if (INITIATIVE, who.id) in typed:
                raise Refusal(f"{who.name} is given two rolls. Keep one.")
            typed[INITIATIVE, who.id] = roll
    return typed


def takes(verb: Verb, call: Call) -> bool:
    """Whether a verb has a way to be given this roll."""
    if call.key == INITIATIVE:
        return verb.pairs is Pairs.ROLLS
    param = verb.param(call.key)
    return param is not None and param.kind in (Kind.ROLL, Kind.ROLLS)


def with_roll(command: Command, call: Call, typed: str) -> Command:
    """The command with one more of its rolls given."""
    if call.key == INITIATIVE and call.by:
        return evolve(command, pairs={**command.pairs, call.by.name: typed})
    rolls = command[call.key].split("/")
    rolls += [""] * (call.index + 1 - len(rolls))
    rolls[call.index] = typed
    return command.but(**{call.key: "/".join(rolls)})


@frozen
class Preview:
    """What a command would do, up to its first die."""

    calls: Sequence[Call]
    log: Sequence[Entry]
    refusal: Refusal | None


def rehearse(fight: Fight, command: Command, library: Library = tuple) -> Preview:
    dice = Rehearsal()
    draft, refusal = Draft(fight, dice, command, library), None
    try:
        _run(draft, command.checked())
    except FirstDie:
        pass
    except Refusal as refused:
        refusal = refused
    return Preview(
        [call for call in dice.calls.values() if takes(command.verb, call)], draft.log, refusal
    )


def plans(fight: Fight, command: Command, most: int = 1) -> list[tuple[str, Attack]]:
    """The attack that a command would open with against each of its first few targets."""
    draft = Draft(fight, Rehearsal(), command)
    _declare(draft, command)
    attacker, targets = attacks.pairing(draft, command)
    return [(each.name, attacks.aim(draft, attacker, each, command)) for each in targets[:most]]
