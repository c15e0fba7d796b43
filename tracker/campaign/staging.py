"""Puts the cast into an encounter, and takes it out again when a prepared encounter is written."""

from collections.abc import Collection, Iterable, Sequence

from attrs import evolve

from tracker.model.combatant import FOES, NOBODY, Combatant, Condition
from tracker.model.draft import scratch_draft
from tracker.model.events import Entry, Event, event_between
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.lifetimes import Lasts, marked_values, with_fields_reset
from tracker.model.names import find_by_name, require_room
from tracker.model.refusal import Refusal
from tracker.model.teams import ALONE, Teams
from tracker.model.text import join_words
from tracker.rules import assigned_targets, cast_members, from_keys, references, to_keys
from tracker.rules.cast_members import by_member_id
from tracker.storage import fight_loading, parties
from tracker.storage.save_reader import LoadedFight


def member_table(cast: Fight, name: str) -> Table | None:
    """Return the keys of the member that `from = NAME` means. A former name works too."""
    others = [who for who in cast if not who.player]
    formerly = (who for who in others if name.casefold() in map(str.casefold, who.known_as))
    if not (member := find_by_name(others, name) or next(formerly, None)):
        return None
    return to_keys.as_table(cast, evolve(member, companion=False))


def _matching_member(cast: Fight, file: Fight, who: Combatant) -> Combatant | None:
    """Return the member whom a combatant in a file stands for: one of the same name and kind.

    Enemies who only share a name such as "guards" with the party's troops are not those troops.
    """
    member = find_by_name(cast, who.name)
    if not member or (member.player, not member.count) != (who.player, not who.count):
        return None
    if cast_members.is_troop_of_party(member) and _opposes_party(cast, file, who):
        sheets = [(it.count, it.max_hp, cast.system.weapons(it)) for it in (member, who)]
        return member if sheets[0] == sheets[1] else None
    return member


def _opposes_party(cast: Fight, file: Fight, who: Combatant) -> bool:
    ours = from_keys.party_side(cast)
    return Teams([ours, who.side], ours, file.sides).hostile(ours, who.side)


def _in_the_place_of(member: Combatant, who: Combatant) -> Combatant:
    placed = cast_members.with_encounter_fields(member, who)
    conditions = (*placed.conditions, *who.encounter_conditions)
    return evolve(placed, id=who.id, alias=who.alias or member.alias, conditions=conditions)


def _without_heroes(cast: Fight, fight: Fight) -> Fight:
    """Remove an encounter's heroes, and swap the name of their side with that of the party's."""
    ours = from_keys.party_side(cast)
    theirs = from_keys.party_side(fight) if any(who.player for who in fight) else ours
    renamed = {theirs: ours, ours: theirs}
    sides = {renamed.get(side, side): renamed.get(it, it) for side, it in fight.sides.items()}
    if fight.teams.hostile(theirs, ours) and any(who.side == ours for who in fight):
        sides.setdefault(theirs, ALONE)
    targets = {SIDE_PREFIX + old: SIDE_PREFIX + new for old, new in renamed.items()}
    combatants = (
        evolve(assigned_targets.with_renamed(who, targets), side=renamed.get(who.side, who.side))
        for who in fight
        if not who.player
    )
    return evolve(fight, combatants={who.id: who for who in combatants}, sides=sides)


def _with_heroes_conditions(file: Fight, member: Combatant) -> Combatant:
    """Give a hero the cover and surprise of their namesake in the file, or of all its heroes."""
    heroes = [who for who in file if who.player and member.player]
    if namesake := find_by_name(heroes, member.name):
        added = references.encounter_conditions(file, namesake)
    else:
        added = references.party_conditions(file) if heroes else ()
    return evolve(member, conditions=(*member.conditions, *added))


def with_cast(
    cast: Fight, saved: LoadedFight, absent: Collection[int], preparing: bool
) -> LoadedFight:
    """Return an encounter with the party in place of its heroes, and any other members it names.

    While `preparing`, the members that it names are included even if they could not come now.
    """

    def why_away(member: Combatant) -> str:
        otherwise = member.described_as("absent") if member.absent or member.id in absent else ""
        return cast_members.reason_for_absence(member) or otherwise

    draft, warnings = scratch_draft(_without_heroes(cast, saved.fight)), []
    named, ours = set[str](), from_keys.party_side(cast)
    for who in list(draft.fight):
        hero = find_by_name((it for it in cast if it.player and not why_away(it)), who.name)
        if member := _matching_member(cast, draft.fight, who):
            named.add(member.member)
            draft.put(_in_the_place_of(member, who))
            if (why := why_away(member)) and not preparing:
                draft.drop(who)
                warnings.append(f"{member.name}{why}, and does not come.")
            elif member.with_the_party and _opposes_party(cast, draft.fight, who):
                warnings.append(f"{who.name}, of the party, is on the side of {who.side} here.")
        elif hero and hero.home_side == who.side and not who.count:
            draft.drop(who)  # the file has them as an ally
    party = [it for it in cast if it.with_the_party and it.member not in named and not why_away(it)]
    for member in party:
        if stranger := find_by_name(draft.fight, member.name):
            from_keys.rename_namesake(draft, stranger, [who.name for who in party])
    party = [who if who.player else cast_members.with_home_side(who, ours) for who in party]
    party = [_with_heroes_conditions(saved.fight, who) for who in party]
    # The party comes first, so that a hero has the same tag in each fight.
    others = sorted(draft.fight, key=lambda who: bool(who.member))
    everyone = sorted((*party, *others), key=lambda who: not who.player)
    renumbered = references.renumbered(everyone, lambda who: who not in party)
    combatants = [evolve(who, part_of=NOBODY) for who in renumbered.values()]
    require_room(len(combatants))
    warnings += [
        f"{who.name}{who.status_phrase}." for who in combatants if who.member and not who.members_up
    ]
    warnings += [entry.text for entry in draft.log]
    by_id = {who.id: who for who in combatants}
    staged = scratch_draft(evolve(draft.fight, combatants=by_id, pinned=cast.pinned))
    from_keys.give_party_conditions(staged)
    references.look_up(staged, combatants)  # the file's faults are among its warnings already
    fight, warnings = staged.fight, [*warnings, *(entry.text for entry in staged.log)]
    return evolve(
        saved,
        history=History(fight, saved.history.seed),
        matches_encounter_file=False,
        warnings=(*saved.warnings, *(f"the cast: {each}" for each in warnings)),
    )


def recruit_event(history: History, party: Sequence[Table]) -> Event:
    """Return the event that adds heroes to the cast. Refuse any who are in it already."""
    if there := [it["name"] for it in party if find_by_name(history.fight, it["name"])]:
        raise Refusal(
            f"The cast has {join_words(there)} already. Untick them, or remove them first."
        )
    return parties.party_join_event(history, party)


def add_member_event(history: History, member: Combatant) -> Event:
    """Return the event that puts a member of the cast into an encounter that is being prepared."""
    draft = scratch_draft(history.fight)
    number, _ = draft.names().claim(member.name)
    draft.put(evolve(member, id=number, part_of=NOBODY))
    return event_between(history.fight, draft.fight, (Entry(f"{member.name} recurs here."),))


def without_the_cast(cast: Fight, fight: Fight) -> list[Table]:
    """Return the tables for an encounter's file: its foes, and a `from` for each member in it."""
    tables, members, of_party = [], by_member_id(cast), references.party_conditions(fight)
    for who, table in to_keys.encounter_tables(fight):
        if member := members.get(who.member):
            usual = cast_members.with_home_side(member, from_keys.party_side(cast))
            usual = evolve(usual, id=who.id, part_of=NOBODY, conditions=who.conditions)
            conditions = references.encounter_conditions(fight, who)
            if who.player or (who.companion and who == usual and conditions == of_party):
                continue
            decided = (*marked_values(who, Lasts.ENCOUNTER), "alias")
            table = {"from": who.name} | {key: table[key] for key in decided if key in table}
            if conditions:
                table["conditions"] = to_keys.to_toml_value(conditions)
            if member.home_side != FOES:  # otherwise `from` would bring the member's side
                table["side"] = who.home_side
        if not who.player:
            tables.append(table)
    return tables


def _without_encounter_keys(who: Combatant) -> Combatant:
    who = evolve(who, conditions=tuple(it for it in who.conditions if not it.is_set_by_encounter))
    return who if who.player else evolve(with_fields_reset(who, Lasts.ENCOUNTER), alias="")


def require_cast_unchanged(before: Fight, after: Fight) -> None:
    """Refuse a change to a member of the cast, while an encounter is being prepared."""

    def sheets(fight: Fight) -> dict[int, Combatant]:
        return {who.id: _without_encounter_keys(who) for who in fight if who.player or who.member}

    def unshared(fight: Fight) -> set[Condition]:
        heroes = (who for who in fight if who.player)
        each = (it for who in heroes for it in references.encounter_conditions(fight, who))
        return set(each) - set(references.party_conditions(fight))

    was, now = sheets(before), sheets(after)
    gone = any(before[who].with_the_party for who in was.keys() - now.keys())
    if gone or any(sheet != was.get(who) for who, sheet in now.items()):
        raise Refusal("The cast belongs to the campaign. Change it on the campaign's screen.")
    if unshared(after) - unshared(before):
        raise Refusal(
            "An encounter keeps cover or surprise only for the whole party, since who comes may "
            "change. Give it to their side, or to one hero once the fight has begun."
        )


def as_join_tables(combatants: Iterable[Combatant]) -> list[Table]:
    """Return members of the cast in the form that the `join` command takes."""
    return [
        {"name": who.name, "player": who.player, cast_members.MEMBER_KEY: who} for who in combatants
    ]


def newcomers(cast: Fight, outside: Iterable[Combatant], theirs: Fight) -> list[Table]:
    """Return those in a file who could join a fight. A member can only if they are `outside` it."""
    by_name, free = {who.name: who for who in theirs}, by_member_id(outside)
    found = []
    for table in fight_loading.newcomers(cast.system.name, theirs):
        who = by_name.get(table["name"])  # none for a rolled number of copies, who are no members
        if not who or not (member := _matching_member(cast, theirs, who)):
            found.append(table)
        elif member := free.get(member.member):
            placed = evolve(_in_the_place_of(member, who), id=member.id)
            found += as_join_tables([member if member.player else placed])
    return found
