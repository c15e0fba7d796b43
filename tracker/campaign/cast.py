"""Works out the cast as a chapter leaves it. A cast is held as a `Fight` that never starts."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve

from tracker.campaign import format1
from tracker.campaign.chapters import Chapter
from tracker.model.combatant import FOES, NOBODY, Combatant
from tracker.model.draft import scratch_draft
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.lifetimes import Lasts, with_fields_reset
from tracker.model.names import with_free_number
from tracker.model.refusal import Refusal
from tracker.model.text import normalize_keyword
from tracker.rules import cast_members, from_keys, group_parts, to_keys
from tracker.rules.cast_members import by_member_id


def _with_known_names(who: Combatant, *names: str) -> Combatant:
    return evolve(who, known_as=tuple(dict.fromkeys([*who.known_as, *names])))


def everyone_in(chapter: Chapter, history: History, cast: Fight) -> dict[int, Combatant]:
    """Return all who were ever in a chapter. Those who are in the cast afterwards have a `member`.

    Those who left come first, so that for someone who left and came back, the later entry wins.
    """
    fight, names = history.fight, {who.id: [who.name] for who in history.opening}
    for event in history.story:
        names |= {who.id: [who.name] for who in event.added}
        for number, changes in event.changed.items():
            names[number] += [changes["name"]] if "name" in changes else []
    found = {**fight.departed, **fight.combatants}
    if chapter.link.format_1 and chapter.is_fight:
        found = format1.with_member_ids(cast, history, names)
    taken = {*by_member_id(found.values()), *(by_member_id(cast) if chapter.is_fight else ())}
    for number, who in found.items():
        who = found[number] = _with_known_names(who, *names[number])
        if not who.member and number in fight.combatants and _joins_the_cast(chapter, who, found):
            old = chapter.link.format_1
            taken.add(member := format1.new_id(who, taken) if old else f"{chapter.number}.{number}")
            found[number] = evolve(who, member=member)
    return found


def group_of(part: Combatant, everyone: Mapping[int, Combatant]) -> Combatant | None:
    """Return the member of the cast that a part was split from, perhaps through other parts."""
    for _ in everyone:  # a bounded loop, since a hand edit could make a circle
        if not (group := everyone.get(part.part_of)):
            break
        if group.member:
            return by_member_id(everyone.values())[group.member]
        part = group
    return None


def _joins_the_cast(chapter: Chapter, who: Combatant, everyone: Mapping[int, Combatant]) -> bool:
    """Return whether someone joins the cast. A part of a group does only if it cannot rejoin."""
    if not chapter.is_fight or who.recurs:
        return True
    if group := group_of(who, everyone):
        return not (who.count and group.count) or who.with_the_party != group.with_the_party
    return who.with_the_party


def after_chapter(chapter: Chapter, history: History, cast: Fight) -> Fight:
    """Return the cast after a chapter, given the cast before it."""
    everyone, fight = everyone_in(chapter, history, cast), history.fight
    cast = evolve(cast, pinned=fight.pinned)
    if not chapter.is_fight:
        combatants = (
            evolve(cast_members.for_next_chapter(everyone[who.id]), recurs=False) for who in fight
        )
        return _with_carried_rules(_with_members(cast, combatants), fight)
    found, left = by_member_id(cast), _members_afterwards(history, everyone, cast)
    for part in (everyone[who.id] for who in fight.everyone() if who.count):
        if not part.member and (group := group_of(part, everyone)) and group.count:
            returning = cast_members.after_fight(fight, part)
            whole = group_parts.rejoined(fight, left[group.member], returning)
            left[group.member] = cast_members.for_next_chapter(whole)
    for who in left.values():
        old = found.get(who.member)
        number = old.id if old else max([NOBODY, *(it.id for it in found.values())]) + 1
        found[who.member] = _between_fights(cast, evolve(who, id=number), old)
    missed = by_member_id(cast).keys() - by_member_id(everyone.values()).keys()
    members = _with_distinct_names(found.values(), missed)
    return _with_carried_rules(_with_members(cast, members), fight)


def members_outside(chapter: Chapter, history: History, cast: Fight) -> list[Combatant]:
    """Return the members who are not in a fight. One who left it unchanged keeps their id."""
    everyone, before = everyone_in(chapter, history, cast), by_member_id(cast)
    here = by_member_id(everyone[who.id] for who in history.fight)
    found = {member: evolve(who, id=NOBODY) for member, who in before.items()}
    found |= _members_afterwards(history, everyone, cast)
    return [
        _between_fights(cast, who, before.get(it)) for it, who in found.items() if it not in here
    ]


def _members_afterwards(
    history: History, everyone: Mapping[int, Combatant], cast: Fight
) -> dict[str, Combatant]:
    """Return the members who were in a fight, and any that it changed in their absence."""
    fight, latest = history.fight, by_member_id(everyone.values())
    found = {member: cast_members.after_fight(fight, who) for member, who in latest.items()}
    here, away = {who.id for who in history.opening}, dict[str, Combatant]()
    for event in history.story:
        here = (here | {who.id for who in event.added}) - set(event.removed)
        away |= by_member_id(event.absentees)
        if event.begins_session:
            away |= {
                member: fight.system.new_session(evolve(who, absent=False))
                for member, who in (by_member_id(cast) | found | away).items()
                if member not in latest or latest[member].id not in here
            }
        for member in by_member_id(everyone[who.id] for who in event.added):
            away.pop(member, None)
    return found | {member: evolve(who, id=NOBODY) for member, who in away.items()}


def _between_fights(cast: Fight, who: Combatant, old: Combatant | None) -> Combatant:
    """Clear what was only for the encounter. Only joining or leaving the party changes a side."""
    who = evolve(who, recurs=False)
    if old and old.with_the_party == who.with_the_party:
        return cast_members.with_encounter_fields(who, old)
    side, ours = who.home_side, from_keys.party_side(cast)
    if old:
        side = ours if who.with_the_party else FOES if side == ours else side
    return cast_members.with_home_side(with_fields_reset(who, Lasts.ENCOUNTER), side)


def _with_members(cast: Fight, combatants: Iterable[Combatant]) -> Fight:
    found = {who.id: who for who in sorted(combatants, key=lambda who: who.id)}
    # The id of a group that has been removed may be given out again.
    strays = [who for who in found.values() if who.part_of not in (NOBODY, *found)]
    return evolve(cast, combatants=found | {who.id: evolve(who, part_of=NOBODY) for who in strays})


def _with_distinct_names(
    combatants: Iterable[Combatant], first: Collection[str]
) -> list[Combatant]:
    """Number any names that clash. The members in `first`, who missed the fight, keep theirs."""
    taken, found = set[str](), []
    for who in sorted(combatants, key=lambda who: who.member not in first):
        name = with_free_number(who.name, taken) if who.name.casefold() in taken else who.name
        taken.add(name.casefold())
        found.append(_with_known_names(evolve(who, name=name), name))
    return found


def missing_rules(ours: Fight, theirs: Fight, combatants: Iterable[Combatant]) -> Table:
    """Return the rows of their rules that ours lack, and that one of these combatants uses."""
    rows: dict[str, dict[str, Any]] = {}
    for name, table in theirs.tables.items():
        if isinstance(table, Mapping):
            have = set(map(normalize_keyword, ours.tables.get(name, ())))
            rows[name] = {
                row: it for row, it in table.items() if normalize_keyword(row) not in have
            }
    if not any(rows.values()):
        return {}
    sheets = normalize_keyword(
        str([to_keys.as_table(theirs, who, present=True) for who in combatants])
    )
    named = {
        name: {row: it for row, it in table.items() if normalize_keyword(row) in sheets}
        for name, table in rows.items()
    }
    return {name: table for name, table in named.items() if table}


def _with_carried_rules(cast: Fight, fight: Fight) -> Fight:
    """Add the fight's rules for anything that a member carries out of it, such as a weapon."""
    with suppress(Refusal):  # a row may not fit rules that were changed by hand since
        return cast.with_house_rules(rows) if (rows := missing_rules(cast, fight, cast)) else cast
    return cast


def recalculated(cast: Fight) -> Fight:
    """Return the cast with every value that depends on the house rules worked out again."""
    draft = scratch_draft(cast)
    for who in cast:
        with suppress(Refusal):  # a sheet that the new rules cannot read stays as it is
            draft.put(from_keys.with_keys_set(draft, who, {}))
    return draft.fight
