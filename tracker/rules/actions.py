"""Counting the actions that a combatant declares and takes in a round."""

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.draft import AnyCombatant
from tracker.model.fight import Fight

FREE = "free"  # the option for an attack that does not use up an action
DECLARED = "actions"  # the option of an attack that declares how many actions there will be
_ORDINALS = {2: "a second action", 3: "a third action"}


def needs_another_action(fight: Fight, who: Combatant, options: Command = NO_COMMAND) -> bool:
    """Return whether acting now means declaring one more action, in a game that allows several."""
    spent = fight.round and who.members_up and not who.actions_left
    return bool(spent and fight.system.most_actions > 1 and not options.has(FREE))


def with_action_declared(fight: Fight, who: AnyCombatant, options: Command) -> AnyCombatant:
    """Return the combatant with one more action declared, if they need it in order to act now."""
    needed = needs_another_action(fight, who, options)
    return with_actions_available(fight, who, 1) if needed else who


def with_actions_available(fight: Fight, who: AnyCombatant, more: int) -> AnyCombatant:
    """Return the combatant with enough actions declared to take `more` further ones."""
    if not fight.round or not who.members_up:
        return evolve(who, actions=more)
    # Actions taken by members who have since fallen must not count against the others.
    acted = min(who.acted, who.members_up * who.actions) if who.count else who.acted
    return evolve(who, acted=acted, actions=max(who.actions, acted // who.members_up + more))


def with_action_spent(who: AnyCombatant, options: Command) -> AnyCombatant:
    return who if options.has(FREE) else evolve(who, acted=who.acted + 1)


def timing_note(fight: Fight, who: Combatant, options: Command = NO_COMMAND) -> str:
    """Return a note for the log about an unusual action, such as " (out of turn)", or ""."""
    if not fight.round:
        return " (before initiative)"
    notes = ["out of turn"] if fight.turn != who.id else []
    if options.has(FREE):
        notes.append("free")
    elif needs_another_action(fight, who) and not options.has(DECLARED):
        number = with_actions_available(fight, who, 1).actions
        notes.append(_ORDINALS.get(number, f"action {number}"))
    elif not notes and not who.actions_left:
        notes.append("no action left")
    return f" ({', '.join(notes)})" if notes else ""
