"""The cast, into a fight and out of it again. Here it is a fight that never starts.

A member is known by every name that they have had, so a rename loses nobody.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import count

from attrs import evolve

from tracker.core import limits
from tracker.core.fight.combatant import NOBODY, Combatant
from tracker.core.fight.draft import scratch
from tracker.core.fight.events import Entry, Event
from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.fight.teams import ALONE
from tracker.core.keys import Table
from tracker.core.refusal import Refusal
from tracker.core.rules import describing, roster
from tracker.core.text import listed
from tracker.storage import opening, parties
from tracker.storage.save_reader import Saved

# What an encounter decides for someone who recurs, and what therefore stays with it.
STAGING = ("side", "hidden", "waiting", "arrives", "breaks_at")


def find(members: Iterable[Combatant], *names: str) -> Combatant | None:
    """A present name wins over a former one."""
    members = list(members)
    known = {name.casefold(): who for who in members for name in who.known_as}
    known |= {who.name.casefold(): who for who in members}
    return next((known[name.casefold()] for name in names if name.casefold() in known), None)


def _names(history: History) -> dict[int, list[str]]:
    """Everyone's, from the one that they came in with."""
    names = {who.id: [who.name] for who in history.opening}
    for event in history.story:
        names |= {who.id: [who.name] for who in event.added}
        for who, changes in event.changed.items():
            if "name" in changes:
                names[who].append(changes["name"])
    return names


def _known(who: Combatant, *names: str) -> Combatant:
    return evolve(who, known_as=tuple(dict.fromkeys([*who.known_as, *names])), recurs=False)


def between_fights(history: History) -> Fight:
    """The cast as a chapter between fights leaves it."""
    names, fight = _names(history), history.fight
    members = {who.id: _known(who, *names[who.id]) for who in fight}
    return evolve(fight, combatants=members, departed={}, former_names=frozenset())


def _unmarked(fight: Fight, who: Combatant, number: int) -> Combatant:
    draft = scratch(fight)
    values = roster.read(draft, describing.walking_away(fight, who))
    return roster.edited(draft, fight.system.combatant(id=number, name=who.name), values)


def after_fight(cast: Fight, history: History) -> Fight:
    fight, names = history.fight, _names(history)
    late = {
        who.id for event in history.story if event.command.verb == "join" for who in event.added
    }
    members, unclaimed = dict(cast.combatants), dict(cast.combatants)
    ids = count(max([NOBODY, *members]) + 1)
    for who in (*fight, *fight.departed.values()):
        stays = who.player or who.recurs
        old = None
        if who.known_as or (stays and who.id in late):
            old = find(unclaimed.values(), names[who.id][0], *reversed(who.known_as))
        if not old and not (stays and who.id in fight.combatants):
            continue
        if old:
            del unclaimed[old.id]
        home = old or fight.system.combatant(id=next(ids), name=who.name, side=who.home_side)
        now = evolve(
            _unmarked(fight, who, home.id),
            **{name: getattr(home, name) for name in (*STAGING, "known_as")},
        )
        members[home.id] = _known(now, *names[who.id][:-1], now.name)
    return evolve(cast, combatants=_distinct(members.values(), unclaimed))


def _distinct(members: Collection[Combatant], first: Collection[int]) -> dict[int, Combatant]:
    """A fight cannot know the names of those who missed it. They keep theirs."""
    taken, found = set[str](), {}
    for who in sorted(members, key=lambda who: who.id not in first):
        name, numbers = who.name, count(2)
        while name.casefold() in taken:
            name = f"{who.name[: limits.NAME - 5]} {next(numbers)}"
        taken.add(name.casefold())
        found[who.id] = _known(evolve(who, name=name), name)
    return dict(sorted(found.items()))


def staged(cast: Fight, saved: Saved, absent: Collection[int] = ()) -> Saved:
    """An encounter with the party in place of its own heroes, and whoever it names who recurs."""
    fight, ours = saved.history.fight, roster.party_side(cast)
    present = [who for who in cast if not who.absent and who.id not in absent]
    party = [describing.walking_away(cast, who) for who in present if who.player]
    villains, kept = {who.id: who for who in cast if not who.player}, {}
    theirs = roster.party_side(fight) if any(who.player for who in fight) else ours
    # The encounter's heroes and the party exchange the names of their sides.
    renamed = {theirs: ours, ours: theirs}
    sides = {renamed.get(side, side): renamed.get(it, it) for side, it in fight.sides.items()}
    if fight.teams.hostile(theirs, ours) and any(who.side == ours for who in fight):
        sides.setdefault(theirs, ALONE)
    for who in (who for who in fight if not who.player):
        who = evolve(who, side=renamed.get(who.side, who.side))
        if not (member := find(villains.values(), who.name)):
            kept[who.id] = who
        elif villains.pop(member.id) in present:
            member = evolve(member, **{name: getattr(who, name) for name in STAGING})
            party.append(
                describing.walking_away(cast, evolve(member, alias=who.alias or member.alias))
            )
    foes = evolve(
        saved, history=History(evolve(fight, combatants=kept, sides=sides), saved.history.seed)
    )
    joined = parties.with_party(foes, party)
    known = {table["name"]: cast.find(table["name"]).known_as for table in party}
    fight = joined.history.fight
    everyone = {who.id: evolve(who, known_as=known.get(who.name, ())) for who in fight}
    joined.history = History(evolve(fight, combatants=everyone), saved.history.seed)
    down = (who for who in everyone.values() if who.known_as and not who.bodies)
    return evolve(
        joined,
        history=History(opening.from_here(joined, "").history.fight, saved.history.seed),
        warnings=(*joined.warnings, *(f"the cast: {who.name}{who.is_now}." for who in down)),
    )


def recruited(history: History, party: Sequence[Table]) -> Event:
    """The step that adds heroes to the cast. A copy never replaces the living one."""
    if there := [it["name"] for it in party if find(history.fight, it["name"])]:
        raise Refusal(f"The cast has {listed(there)} already. Untick them, or remove them first.")
    return parties.joining(history, party)


def entering(history: History, cast: Fight, member: Combatant) -> Event:
    """The step that puts someone who recurs into an encounter that is being prepared."""
    event = parties.joining(history, [describing.walking_away(cast, member)])
    added = tuple(evolve(who, known_as=member.known_as) for who in event.added)
    return evolve(event, added=added, log=(Entry(f"{member.name} recurs here."),))


def without_the_cast(fight: Fight) -> list[Table]:
    """A staged encounter as its file has it: the foes, and a pointer to anyone who recurs."""
    tables = []
    for who, table in describing.encounter_tables(fight):
        if who.player:
            continue
        if who.known_as:
            table = {"from": who.name} | {
                key: table[key] for key in (*STAGING, "alias") if key in table
            }
        tables.append(table)
    return tables


def require_unchanged(before: Fight, after: Fight) -> None:
    """While an encounter is prepared, the cast is only borrowed."""

    def sheets(fight: Fight) -> dict[int, object]:
        return {
            who.id: (who.player and who) or _sheet(who)
            for who in fight
            if who.player or who.known_as
        }

    was, now = sheets(before), sheets(after)
    gone = any(before[who].player for who in was.keys() - now.keys())
    if gone or any(sheet != was.get(who) for who, sheet in now.items()):
        raise Refusal("The cast belongs to the campaign. Change it on the campaign's screen.")


def _sheet(who: Combatant) -> Combatant:
    return evolve(who, side="", hidden=False, waiting=False, arrives=0, breaks_at=0, alias="")


def as_they_stand(cast: Fight, tables: Sequence[Table], fight: Fight) -> list[Table]:
    """Those who could join a fight late. A member comes from the cast, and not if already there."""
    found = []
    for table in tables:
        alike = (who for who in cast if who.player == table.get("player", False))
        if not (member := find(alike, table["name"])):
            found.append(table)
        elif not any(who.name == member.name for who in fight):
            found.append(describing.walking_away(cast, evolve(member, recurs=not member.player)))
    return found
