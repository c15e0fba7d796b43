"""Actions in a round: which one an attack is, and what it uses up."""

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.draft import Someone
from tracker.model.fight import Fight

FREE = "free"  # the option of an attack that is no action
DECLARED = "actions"  # the option of an attack that declares how many actions there will be
_ORDINALS = {2: "a second action", 3: "a third action"}


def is_further(fight: Fight, who: Combatant, options: Command = NO_COMMAND) -> bool:
    """Whether acting now declares one more action, in a game that allows several."""
    spent = fight.round and who.bodies and not who.actions_left
    return bool(spent and fight.system.most_actions > 1 and not options.has(FREE))


def about_to_act(fight: Fight, who: Someone, options: Command) -> Someone:
    """Someone with the action that they are about to take declared."""
    return with_room(fight, who, 1) if is_further(fight, who, options) else who


def with_room(fight: Fight, who: Someone, more: int) -> Someone:
    """Someone who has declared enough actions to take so many more."""
    if not fight.round or not who.bodies:
        return evolve(who, actions=more)
    # Members of a group who acted and then fell count against nobody.
    acted = min(who.acted, who.bodies * who.actions) if who.count else who.acted
    return evolve(who, acted=acted, actions=max(who.actions, acted // who.bodies + more))


def spent(who: Someone, options: Command) -> Someone:
    return who if options.has(FREE) else evolve(who, acted=who.acted + 1)


def timing(fight: Fight, who: Combatant, options: Command = NO_COMMAND) -> str:
    """What the log and the form note about an action that the order did not call for."""
    if not fight.round:
        return " (before initiative)"
    notes = ["out of turn"] if fight.turn != who.id else []
    if options.has(FREE):
        notes.append("free")
    elif is_further(fight, who) and not options.has(DECLARED):
        number = with_room(fight, who, 1).actions
        notes.append(_ORDINALS.get(number, f"action {number}"))
    elif not notes and not who.actions_left:
        notes.append("no action left")
    return f" ({', '.join(notes)})" if notes else ""
