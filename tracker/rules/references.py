"""Looks up the names in keys that refer to other combatants, and keeps those references right.

The keys are `targets` and the `by` of a condition. In a fight, `by` is kept as an id.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import evolve

from tracker.model.combatant import NOBODY, Combatant, Condition
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.names import find_by_name
from tracker.model.refusal import Faults, Refusal, suggest
from tracker.model.text import quote_briefly, series_name
from tracker.rules import assigned_targets


def _with_sources(who: Combatant, fight: Fight, renamed: Mapping[str, str]) -> Combatant:
    conditions = []
    for each in who.conditions:
        name = renamed.get(each.by, each.by)
        if not name:
            conditions.append(each)
        elif source := find_by_name(fight, name):
            conditions.append(evolve(each, by="", source=source.id))
        elif not assigned_targets.is_rolled_copy(name, fight):
            hint = suggest(name, (it.name for it in fight))
            raise Refusal(f"There is no combatant called {quote_briefly(name)}. {hint}")
    return evolve(who, conditions=tuple(conditions))


def encounter_conditions(fight: Fight, who: Combatant) -> tuple[Condition, ...]:
    """Return someone's cover and surprise, with sources by name, for another in their place."""
    return tuple(evolve(it, source=NOBODY) for it in for_file(fight, who).encounter_conditions)


def party_conditions(fight: Fight) -> tuple[Condition, ...]:
    """Return the cover and surprise that all the heroes have, or will have when they come."""
    each = [encounter_conditions(fight, who) for who in fight if who.player]
    first, *others = each or [fight.party_conditions]
    return tuple(it for it in first if all(it in other for other in others))


def look_up(
    draft: Draft,
    combatants: Iterable[Combatant],
    others: Iterable[Combatant] = (),
    renamed: Mapping[str, str] | None = None,
) -> list[str]:
    """Look up the names in these combatants' keys, and return a fault for each that is unknown.

    Targets may also be among `others`. `renamed` has the new names of those who came with them.
    """
    everyone, faults, renamed = [*draft.fight, *others], Faults(), renamed or {}
    exact: dict[str, str] = {}
    for who in (draft[it.id] for it in combatants):
        place = f"combatant {quote_briefly(series_name(who.name))}"
        for typed in (it for it in who.targets if it not in exact):
            exact[typed] = typed
            with faults.at(f"{place}: `targets`"):
                exact[typed] = assigned_targets.resolve(renamed.get(typed, typed), everyone)
        if who.targets:
            who = draft.put(assigned_targets.with_renamed(who, exact))
        if any(each.by for each in who.conditions):
            with faults.at(f"{place}: `conditions`: `by`"):
                draft.put(_with_sources(who, draft.fight, renamed))
    return list(dict.fromkeys(faults.found))


def require_known(draft: Draft, combatants: Sequence[Combatant]) -> None:
    """Look up the names that the GM has just typed. Warn of a target that will not be attacked."""
    if faults := look_up(draft, combatants):
        raise Refusal(*faults)
    first = [draft[who.id] for who in combatants[:1]]  # its copies have the same targets
    for warning in assigned_targets.warnings(draft.fight, first):
        draft.note(warning, tone="warning")


def for_file(fight: Fight, who: Combatant) -> Combatant:
    """Return a combatant with names in place of sources, and without targets who have gone."""

    def named(condition: Condition) -> Condition:
        source = fight.combatants.get(condition.source)
        return evolve(condition, by=source.name) if source and condition.cover else condition

    targets = (it for it in who.targets if assigned_targets.is_worth_keeping(fight, it))
    return evolve(who, targets=tuple(targets), conditions=tuple(map(named, who.conditions)))


def renumbered(
    combatants: Sequence[Combatant], is_from_here: Callable[[Combatant], bool] = lambda who: True
) -> dict[int, Combatant]:
    """Return combatants with ids from 1, and every id that they hold changed to match.

    The ids of those who fail `is_from_here` belong to another fight, and are forgotten.
    """
    ids = {who.id: number for number, who in enumerate(combatants, 1) if is_from_here(who)}
    found = {}
    for number, who in enumerate(combatants, 1):
        new = (ids if is_from_here(who) else {}).get
        conditions = (
            evolve(it, source=new(it.source, NOBODY), ends_with=new(it.ends_with, NOBODY))
            for it in who.conditions
        )
        who = evolve(who, id=number, conditions=tuple(conditions), part_of=new(who.part_of, NOBODY))
        found[number] = evolve(who, last_target=NOBODY, merged=())
    return found
