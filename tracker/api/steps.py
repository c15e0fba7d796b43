"""Steps that a game's own verbs can share with the built-in ones. Each works on the draft."""

from typing import Any

from tracker.commands import attacks, health, lineup, recovery
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.command import Command
from tracker.model.draft import Draft, Secret
from tracker.model.fight import Fight
from tracker.rules import actions, effect_table, effects, from_keys, group_parts, to_keys

heal = health.heal_and_log  # heal(draft, who, amount) heals, and logs it
pass_days = recovery.recover  # pass_days(draft, days) lets everyone recover
require_standing = health.require_standing  # refuses a group in which nobody is standing
needs_another_action = actions.needs_another_action  # whether acting now declares one more action

check_keys = from_keys.read  # check_keys(draft, table) refuses a combatant's table with a fault
keys_of = to_keys.as_table  # keys_of(fight, who) is the table that would make the combatant
add_combatant = lineup.create  # add_combatant(draft, command, table, working)


def begin_action(draft: Draft[Any, Any], who: Combatant, command: Command) -> Secret:
    """Check that the combatant can act, and declare one more action if they have none left.

    Return words for the log about when they acted, such as " (out of turn)".
    """
    attacks.require_able_to_act(draft, who)
    timing = Secret(actions.timing_note(draft.fight, who, command))
    draft.put(actions.with_action_declared(draft.fight, who, command))
    return timing


def end_action(draft: Draft[Any, Any], who: Combatant, command: Command) -> None:
    """Use up one of the combatant's actions, unless the command is `free`."""
    draft.put(actions.with_action_spent(draft[who.id], command))


def announce(draft: Draft[Any, Any], who: Combatant, words: str, working: str = "") -> None:
    """Log the combatant's name and `words`. Players see it only if it is a player's character."""
    if who.player:
        draft.say(who, words, working=working, tone="note")
    else:
        draft.note(who.name + words, working, tone="note")


def find_effect(fight: Fight[Any, Any], typed: str) -> tuple[str, bool]:
    """Return an effect's full name, and whether it has a duration. Refuse an unknown effect."""
    name, row = effect_table.look_up(fight, typed)
    return name, effect_table.is_timed(row)


def inflict(
    draft: Draft[Any, Any], who: Combatant, effect: str, rounds: int = 0, source: int = NOBODY
) -> None:
    """Put an effect on the combatant. If it has no duration of its own, it lasts for `rounds`."""
    name, row = effect_table.look_up(draft.fight, effect, rounds)
    effects.add_condition(draft, draft[who.id], name, row, source)


def add_condition(draft: Draft[Any, Any], who: Combatant, text: str, rounds: int = 0) -> None:
    """Put a condition, which is only words, on the combatant."""
    effects.add_condition(draft, draft[who.id], text, {"rounds": rounds})


def single_out(draft: Draft[Any, Any], who: Combatant) -> Combatant:
    """Split one member off a group, and return that member. Return anyone else unchanged."""
    who = draft[who.id]
    return group_parts.detach_for_effect(draft, who, 1) if who.standing > 1 else who
