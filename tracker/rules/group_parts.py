"""Splitting members off from a group, and merging them back. The split-off row is a *part*."""

from contextlib import suppress

from attrs import evolve

from tracker.model.combatant import WITHDRAWN, Combatant, Status
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import join_words, series_name
from tracker.rules import belongings, to_keys, turns

# The keys in which a part always differs from its group, and which do not prevent a merge.
_OWN_KEYS = {"name", "count", "recurs"}


def detach(draft: Draft, group: Combatant, count: int, name: str = "") -> Combatant:
    """Split members off into a new row, which acts right after the group. Return the new row."""
    if count > group.standing or count >= group.count:
        raise Refusal(
            f"{group.name} has {group.standing} standing of {group.count or 'no group'}. "
            "Take fewer, and leave at least one member."
        )
    names = draft.names()
    who, name = names.claim(name or names.numbered(series_name(group.name)), group.id)
    rest, part = draft.system.detach(evolve(group, count_dice=""), count)
    draft.put(draft.system.settle(rest))
    order = []
    for place in draft.fight.order:
        order.append(place)
        if place.who == group.id:
            order.append(place._replace(who=who))
    draft.fight = evolve(draft.fight, order=tuple(order))
    # Members who are split off during the group's turn, and have not acted, still get to act.
    early = draft.fight.turn == group.id and group.actions_left >= count
    detached = evolve(
        belongings.with_shared_items_only(draft.system, part),
        id=who,
        name=name,
        member="",
        known_as=(),
        recurs=False,
        part_of=group.id,
        set_apart=False,
        merged=(),
        dealt=0,
        taken=0,
        ran=0,
        losses=(),
        fell_for=(),
        acted=max(0, group.acted - rest.members_in_reach * group.actions),
        turns_used=group.turns_used - early,
    )
    return draft.put(detached)


def detach_for_effect(draft: Draft, group: Combatant, count: int) -> Combatant:
    """Split off the members that an effect applies to, marked so that they can go back later."""
    return draft.put(evolve(detach(draft, group, count), set_apart=True))


def original_group(fight: Fight, part: Combatant) -> Combatant | None:
    """Return the group that a part can be merged back into, or None."""
    group = fight.combatants.get(part.part_of)
    return group if group and group.count and part.count else None


def describe_difference(fight: Fight, group: Combatant, part: Combatant) -> str:
    """Return a phrase listing the keys in which a split-off row differs from its group, or ""."""

    def sheet(who: Combatant) -> Table:
        table = to_keys.as_table(fight, belongings.with_shared_items_only(fight.system, who))
        gone = who.status if who.status in WITHDRAWN else None
        return table | {"conditions": who.conditions, "status": gone}

    ours, theirs = sheet(group), sheet(part)
    keys = {**ours, **theirs}.keys() - _OWN_KEYS
    return join_words(
        sorted(key.replace("_", " ") for key in keys if ours.get(key) != theirs.get(key))
    )


def rejoined(fight: Fight, group: Combatant, part: Combatant) -> Combatant:
    """Return the group with the part merged into it, and with any items that the part gained."""
    system = fight.system
    whole: Combatant = evolve(
        system.attach(group, part),
        status=group.status if group.status in WITHDRAWN else Status.OK,
        merged=(*group.merged, part.id, *part.merged),
        acted=group.acted + part.acted,
        dealt=group.dealt + part.dealt,
        taken=group.taken + part.taken,
        ran=group.ran + part.ran,
        losses=group.losses + part.losses,
        fell_for=group.fell_for + part.fell_for,
    )
    for item in part.single:
        if item in system.belongings(part):
            with suppress(Refusal):  # a game allows only one weapon of a name
                whole = belongings.with_copy_of_item(system, whole, part, item)
    settled: Combatant = system.settle(whole)
    return evolve(settled, fell=settled.fell and not settled.members_up)


def merge(draft: Draft, part: Combatant) -> None:
    group = draft.put(rejoined(draft.fight, draft[part.part_of], part))
    draft.say(part, " rejoined ", group, ".")
    for who in list(draft.fight):
        if who.part_of == part.id:
            who = draft.put(evolve(who, part_of=group.id))
        if any(each.source == part.id for each in who.conditions):
            held = (
                evolve(it, source=group.id) if it.source == part.id else it for it in who.conditions
            )
            draft.put(evolve(who, conditions=tuple(held)))
    draft.drop(part)
    turns.remove_from_order(draft, part)


def merge_finished_parts(draft: Draft) -> None:
    """Merge back each part that an effect split off, if it is like its group again.

    A part stays separate while merging would give anyone an extra turn, or cost them one.
    """
    for number in [who.id for who in draft.fight if who.set_apart]:
        fight, part = draft.fight, draft[number]
        if not (group := original_group(fight, part)) or describe_difference(fight, group, part):
            continue
        busy = part.holding or group.holding or number in (fight.turn, *fight.cut_off)
        if not busy and part.turns_used == group.turns_used:
            merge(draft, part)
