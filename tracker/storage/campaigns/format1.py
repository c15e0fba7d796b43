"""Chapters of campaign format 1, in which a member had no id and was known by their names.

Such a member's id is the first name that they had, which every later chapter of that format kept.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from attrs import evolve

from tracker.core.fight.combatant import NOBODY, Combatant
from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.text import series_name


def new_id(who: Combatant, taken: Collection[str]) -> str:
    member = f"first called {who.known_as[0]}"
    while member in taken:
        member += "+"
    return member


def _groups(history: History) -> dict[int, int]:
    """The group that each part left: the one that shrank in the step that made it."""
    found, before = {}, history.opening
    for event, after in history.steps():
        shrunk = [before[who] for who in event.changed if after[who].count < before[who].count]
        for part in event.added if shrunk else ():
            alike = (it for it in shrunk if series_name(it.name) == series_name(part.name))
            found[part.id] = next(alike, shrunk[0]).id
        before = after
    return found


def _find(members: Iterable[Combatant], *names: str) -> Combatant | None:
    """A present name wins over a former one."""
    members = list(members)
    known = {name.casefold(): who for who in members for name in who.known_as}
    known |= {who.name.casefold(): who for who in members}
    return next((known[name.casefold()] for name in names if name.casefold() in known), None)


def upgraded(
    cast: Fight, history: History, names: Mapping[int, Sequence[str]]
) -> dict[int, Combatant]:
    """Everyone who was ever in a fight, with their id in the cast and the group that they left."""
    fight, groups = history.fight, _groups(history)
    late = {
        who.id for event in history.story if event.command.verb == "join" for who in event.added
    }
    found = {}
    for who in (*fight.departed.values(), *fight):
        group = who.part_of or groups.get(who.id, NOBODY)
        old = None
        if not group and (who.known_as or (who.id in late and who.in_the_cast)):
            old = _find(cast, names[who.id][0], *reversed(who.known_as))
        found[who.id] = evolve(
            who,
            member=who.member or (old.member if old else ""),
            known_as=() if group else who.known_as,
            part_of=group,
        )
    return found
