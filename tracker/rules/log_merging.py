"""Merging log lines that say the same about numbered copies, as when twenty lose their turn."""

from collections import defaultdict
from collections.abc import Iterable

from attrs import evolve

from tracker.model.armies import MIN_COPIES, by_series
from tracker.model.combatant import Combatant
from tracker.model.draft import name_several, scratch_draft
from tracker.model.events import Entry
from tracker.model.fight import Fight


def merged_for_copies(fight: Fight, log: Iterable[Entry]) -> list[Entry]:
    """Return the log, with one line wherever a round says the same about three copies or more."""
    lines: list[Entry | None] = list(log)
    alike, round = defaultdict[object, dict[int, int]](dict), 0
    for at, entry in enumerate(lines if len(lines) >= MIN_COPIES else ()):
        round += bool(entry and entry.tone == "round")
        if entry and (who := _only_subject(fight, entry)):
            alike[round, _without_name(entry, who)].setdefault(who.id, at)
    for places in alike.values():
        for first, *others in by_series(fight[who] for who in places):
            if others and (entry := lines[places[first.id]]):
                lines[places[first.id]] = _about_all(fight, entry, [first, *others])
                for who in others:
                    lines[places[who.id]] = None
    return list(filter(None, lines))


def _only_subject(fight: Fight, entry: Entry) -> Combatant | None:
    """Return whom a plain line begins with, if it is about nobody else and has no working."""
    if entry.tone not in ("plain", "warning") or entry.working or len(entry.subjects) != 1:
        return None
    who = fight.combatants.get(entry.subjects[0])
    begins = who and entry.text.startswith(who.name) and entry.told.startswith(f"{{{who.id}}}")
    return who if begins else None


def _without_name(entry: Entry, who: Combatant) -> Entry:
    text, told = entry.text.removeprefix(who.name), entry.told.partition("}")[2]
    if text.startswith(" is "):  # as `Combatant.described_as` does for a group
        text, told = (it.replace(" is ", ": ", 1) for it in (text, told))
    return evolve(entry, text=text, told=told)


def _about_all(fight: Fight, entry: Entry, copies: list[Combatant]) -> Entry:
    draft, rest = scratch_draft(fight), _without_name(entry, copies[0])
    draft.say(*name_several(copies))
    [names] = draft.log
    return evolve(rest, text=names.text + rest.text, told=names.told and names.told + rest.told)
