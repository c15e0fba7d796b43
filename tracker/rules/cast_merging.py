"""Carrying a correction to an earlier chapter forward into a campaign's current cast.

This is a three-way merge. `old` is a combatant before the correction, `new` is the same one after
it, and `now` is their current state, which gets the difference between the two.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.events import Event, apply
from tracker.model.fight import Fight
from tracker.model.lifetimes import Lasts, marked_values
from tracker.model.refusal import Refusal
from tracker.rules import belongings
from tracker.rules.cast_members import after_fight, by_member_id

Members = dict[str, Combatant]
K = TypeVar("K")  # a cast member's id, or a combatant's id


def corrected_members(before: Fight, after: Fight, now: Mapping[str, Combatant]) -> Members:
    """Return the members of `now` that the change from `before` to `after` alters or adds.

    A member that the change would remove is retired instead, since they may have played since.
    """
    old, new, found = by_member_id(before), by_member_id(after), dict(now)
    for member in old.keys() - new.keys():
        new[member] = evolve(old[member], retired=True)
    for member in new.keys() - old.keys():
        if member in now:
            old[member] = evolve(new[member], retired=True)
        else:
            found[member] = new.pop(member)
    found = merge_changes(after, old, new, found)
    return {member: who for member, who in found.items() if who != now.get(member)}


def merge_changes(
    fight: Fight, old: Mapping[K, Combatant], new: Mapping[K, Combatant], now: Mapping[K, Combatant]
) -> dict[K, Combatant]:
    """Return everyone in `now`, with the difference between `old` and `new` applied."""
    changed = [it for it in new if it in now and it in old and new[it] != old[it]]
    base, found = dict(old), dict(now)
    _move_belongings(fight, base, new, found, changed)
    return found | {it: _merge_combatant(fight, base[it], new[it], found[it]) for it in changed}


def replay_correction(
    event: Event, was: Fight, fight: Fight
) -> tuple[list[Combatant], list[Combatant]]:
    """Apply a correction's step again, after the fight that it is in has been amended.

    Return the changed combatants who are in the fight, and those who are not.
    """

    def sheets(it: Fight) -> dict[int, Combatant]:
        left = (after_fight(it, who) for who in by_member_id(it.departed.values()).values())
        return {who.id: who for who in (*left, *it)}

    old, now = sheets(was), sheets(fight)
    ids = {it: who.id for it, who in by_member_id(old.values()).items() if who.id in now}
    new = old | {who.id: who for who in apply(was, event)}
    new |= {ids[who.member]: who for who in event.absentees if who.member in ids}
    changed = [who for it, who in merge_changes(fight, old, new, now).items() if who != now[it]]
    absentees = [who for who in event.absentees if who.member not in ids]
    absentees += [who for who in changed if who.id not in fight.combatants]
    return [who for who in changed if who.id in fight.combatants], absentees


def _move_belongings(
    fight: Fight,
    old: dict[K, Combatant],
    new: Mapping[K, Combatant],
    now: dict[K, Combatant],
    changed: list[K],
) -> None:
    """Apply the items gained and lost to both `old` and `now`, in place.

    If a lost item has changed hands since, it is taken from whoever has it now.
    """
    system = fight.system

    def has(who: Combatant) -> Counter[str]:
        return Counter(system.belongings(who))

    lost = [(it, item) for it in changed for item in (has(old[it]) - has(new[it])).elements()]
    won = [(it, item) for it in changed for item in (has(new[it]) - has(old[it])).elements()]
    gone = Counter[str]()
    for member, item in lost:
        richer = (it for it in now if has(now[it])[item] > (has(old[it])[item] if it in old else 0))
        kept = has(now[member])[item] >= has(old[member])[item]
        if holder := member if kept else next(richer, None):
            now[holder] = belongings.without_item(system, now[holder], item)
        else:
            gone[item] += 1
        old[member] = belongings.without_item(system, old[member], item)
    for member, item in won:
        with suppress(Refusal):  # a game allows only one weapon of a name
            old[member] = belongings.with_copy_of_item(system, old[member], new[member], item)
            if gone[item]:
                gone[item] -= 1
            else:
                now[member] = belongings.with_copy_of_item(system, now[member], new[member], item)


def _merge_combatant(fight: Fight, old: Combatant, new: Combatant, now: Combatant) -> Combatant:
    was, became = marked_values(old, Lasts.EVER), marked_values(new, Lasts.EVER)
    changes = {
        name: _merge_value(was[name], became[name], getattr(now, name))
        for name in was.keys() - {"id"}
        if was[name] != became[name]
    }
    for name, value in changes.items():  # only hit points may be taken below 0
        if type(value) is int and name != "hp":
            changes[name] = max(value, min(0, became[name], getattr(now, name)))
    who = evolve(now, **changes)
    if who.with_the_party != now.with_the_party:
        who = evolve(who, side=new.side)
    if who.count or now.count:
        who = evolve(who, count=max(1, who.count) if new.count else 0)
    # Someone who has since fled or been knocked out keeps that status, unless `life` changed.
    return with_consistent_status(fight, who, new) if who.life != now.life else who


def with_consistent_status(fight: Fight, who: Combatant, as_edited: Combatant) -> Combatant:
    """Return the combatant with `life` capped at its maximum, and a status that matches it.

    If the edit set a status that does not follow from the numbers, the status is left alone.
    """
    who = evolve(who, hp=min(who.hp, who.max_hp), standing=min(who.standing, who.count))
    if fight.system.settle(as_edited).status != as_edited.status:
        return who
    settled: Combatant = fight.system.settle(who)
    return settled


def _merge_value(old: Any, new: Any, now: Any) -> Any:
    """Merge one field. A number moves by the difference, and a tuple gains and loses items.

    For any other type, a change that was made since the corrected chapter wins.
    """
    if now == old:
        return new
    if type(old) is type(new) is type(now) is int:
        return now + new - old
    if not isinstance(now, tuple):
        return now
    found, gained, stale = list(now), list(new), []
    for item in old:
        if item in gained:
            gained.remove(item)
        else:
            stale.append(item)
    for item in stale:
        if item in found:
            found.remove(item)
        elif gained:  # the item has been changed since, and that change wins
            gained = [it for it in gained if _name(it) != _name(item)]
    return (*found, *gained)


def _name(item: object) -> object:
    return getattr(item, "name", item)
