"""Counting the actions that a combatant declares and takes in a round."""

from collections.abc import Sequence
from math import ceil

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.draft import AnyCombatant
from tracker.model.fight import Fight
from tracker.model.text import series_name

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
    members = who.members_in_reach
    acted = min(who.acted, members * who.actions) if who.count else who.acted
    return evolve(who, acted=acted, actions=max(who.actions, acted // members + more))


def shares_front(one: Combatant, other: Combatant) -> bool:
    """Numbered copies, and the parts of a group, have one front between them."""
    alike = one.front and other.front and one.id != other.id and one.side == other.side
    return bool(alike) and (
        series_name(one.name) == series_name(other.name)
        or (one.part_of or one.id) == (other.part_of or other.id)
    )


def _room_at_front(fight: Fight, who: Combatant) -> int:
    others = (it for it in fight if it.acted and shares_front(who, it))
    return max(0, who.front - sum(ceil(it.acted / it.actions) for it in others))


def members_with_room(fight: Fight, who: Combatant) -> int:
    """Return how many members can attack, after others have taken their share of the front."""
    return min(who.members_up, _room_at_front(fight, who)) if who.front else who.members_up


def swarm_sizes(fight: Fight, named: Sequence[Combatant]) -> dict[int, int]:
    """Return how many of each row attack in a swarm, by id.

    Of several rows, those that have acted stay out unless all have.
    """
    fresh = [who for who in named if who.actions_left] or named
    found = dict.fromkeys((who.id for who in (*fresh, *named)), 0)
    new_at_front: list[Combatant] = []
    for who in fresh:
        found[who.id] = who.members_up
        if who.front:
            taken = sum(found[it.id] for it in new_at_front if shares_front(who, it))
            found[who.id] = max(0, min(who.members_up, _room_at_front(fight, who) - taken))
            new_at_front += [who] if found[who.id] and not who.acted else []
    return found


def with_action_spent(who: AnyCombatant, options: Command, times: int = 1) -> AnyCombatant:
    return who if options.has(FREE) else evolve(who, acted=who.acted + times)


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
