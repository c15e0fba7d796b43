"""Chapters of campaign format 1, in which a member had no id and was known by their names.

Such a member's id is the first name that they had, which every later chapter of that format kept.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.rules.cast_members import by_member_id


def new_id(who: Combatant, taken: Collection[str]) -> str:
    member = f"first called {who.known_as[0]}"
    while member in taken:
        member += "+"
    return member


def _find_by_name(members: Iterable[Combatant], *names: str) -> Combatant | None:
    """Return the member with one of these names. A present name wins over a former one."""
    members = list(members)
    known = {name.casefold(): who for who in members for name in who.known_as}
    known |= {who.name.casefold(): who for who in members}
    return next((known[name.casefold()] for name in names if name.casefold() in known), None)


def with_member_ids(
    cast: Fight, history: History, names: Mapping[int, Sequence[str]]
) -> dict[int, Combatant]:
    """Return everyone who was ever in a fight, each with their id in the cast.

    The result is what that format gave, so members of a group who ran away do not come back.
    """
    fight, unclaimed = history.fight, by_member_id(cast)
    latecomers = {who.id for event in history.story if event.joins_file for who in event.added}
    found = {**fight.departed, **fight.combatants}
    for who in (*fight, *fight.departed.values()):
        old = None
        if not who.member and (who.known_as or (who.id in latecomers and who.in_the_cast)):
            old = _find_by_name(unclaimed.values(), names[who.id][0], *reversed(who.known_as))
        member = who.member or (old.member if old else "")
        unclaimed.pop(member, None)
        found[who.id] = evolve(who, member=member, ran=0)
    return found
