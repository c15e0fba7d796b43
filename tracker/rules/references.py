"""Keys that name other combatants: `targets`, and the `by` of a condition.

A target is kept as words, such as "Guard" or "side:heroes", because it also means those who join
later. A condition's source is one combatant, and is kept as an id.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from attrs import evolve

from tracker.model.combatant import NOBODY, Combatant, Condition
from tracker.model.draft import Draft
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.names import find_by_name
from tracker.model.refusal import Faults, Refusal, match_name, suggest
from tracker.model.teams import Teams
from tracker.model.text import fold_name, plurals, quote_briefly, series_name

_THE_PARTY = ("heroes", "party", "players", "pcs")  # the players, whatever their side is called


@lru_cache(maxsize=8192)
def _words_for(name: str, side: str, is_player: bool) -> frozenset[str]:
    """Return each target that means a combatant, folded."""
    sides = (SIDE_PREFIX + it for it in (side, *(_THE_PARTY if is_player else ())) if it)
    return frozenset(map(fold_name, (name, series_name(name), *sides)))


@lru_cache(maxsize=1024)
def _folded(targets: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold_name, targets))


def is_meant(targets: tuple[str, ...], who: Combatant) -> bool:
    """An object is meant only by its name, and not by its side."""
    side = "" if who.object else who.home_side
    return not _folded(targets).isdisjoint(_words_for(who.name, side, who.player))


def may_attack(teams: Teams, who: Combatant, target: Combatant) -> bool:
    """Return whether the sides allow an attack on one of `targets`. An object may be neutral."""
    if target.object:
        return not teams.together(target.side, who.side)
    return teams.hostile(target.side, who.side) and not target.hazard


def assigned_targets(fight: Fight, teams: Teams, who: Combatant) -> list[Combatant]:
    """Return those of someone's `targets` who can be attacked now."""
    meant = (it for it in (fight if who.targets else ()) if is_meant(who.targets, it))
    return [it for it in meant if it.members_up and not it.waiting and may_attack(teams, who, it)]


def _exact_target(typed: str, everyone: Sequence[Combatant]) -> str:
    """Return the name, series or side that was typed in part, or refuse."""
    series = dict.fromkeys(series_name(who.name) for who in everyone)
    names = series | dict.fromkeys(who.name for who in everyone)
    sides = dict.fromkeys([*(who.home_side for who in everyone), *_THE_PARTY])
    folded = fold_name(typed)
    if name := next((it for it in names if folded == fold_name(it)), ""):
        return name
    if _is_rolled_copy(typed, everyone):
        return typed
    if folded.startswith(SIDE_PREFIX) or folded in map(fold_name, sides):
        return SIDE_PREFIX + match_name(typed.rpartition(":")[2], sides, "side")
    if name := next((it for it in series if folded in plurals(fold_name(it))), ""):
        return name
    if folded.startswith("the "):
        with suppress(Refusal):
            return _exact_target(typed[4:], everyone)
    start = typed.removesuffix("*")
    is_series = any(fold_name(it).startswith(fold_name(start)) for it in series)
    if not is_series and not any(fold_name(it).startswith(fold_name(start)) for it in names):
        hint = suggest(typed, {**series, **dict.fromkeys(who.home_side for who in everyone)})
        raise Refusal(f"There is no combatant or side called {quote_briefly(typed)}. {hint}")
    return match_name(start, series if is_series else names, "combatant")


def _is_rolled_copy(name: str, everyone: Iterable[Combatant]) -> bool:
    """Return whether it names a copy in a series whose number is rolled, who may not have come."""
    series = fold_name(series_name(name))
    return series != fold_name(name) and any(
        who.copies and fold_name(series_name(who.name)) == series for who in everyone
    )


def _with_sources(who: Combatant, fight: Fight, renamed: Mapping[str, str]) -> Combatant:
    conditions = []
    for each in who.conditions:
        name = renamed.get(each.by, each.by)
        if not name:
            conditions.append(each)
        elif source := find_by_name(fight, name):
            conditions.append(evolve(each, by="", source=source.id))
        elif not _is_rolled_copy(name, fight):
            hint = suggest(name, (it.name for it in fight))
            raise Refusal(f"There is no combatant called {quote_briefly(name)}. {hint}")
    return evolve(who, conditions=tuple(conditions))


def cover_of(fight: Fight, who: Combatant) -> tuple[Condition, ...]:
    """Return someone's cover, with its source by name, so that another can take their place."""
    return tuple(evolve(it, source=NOBODY) for it in for_file(fight, who).conditions if it.cover)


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
                exact[typed] = _exact_target(renamed.get(typed, typed), everyone)
        if who.targets:
            who = draft.put(with_targets_renamed(who, exact))
        if any(each.by for each in who.conditions):
            with faults.at(f"{place}: `conditions`: `by`"):
                draft.put(_with_sources(who, draft.fight, renamed))
    return list(dict.fromkeys(faults.found))


def require_known(draft: Draft, combatants: Sequence[Combatant]) -> None:
    """Look up the names that the GM has just typed. Warn of a target that will not be attacked."""
    if faults := look_up(draft, combatants):
        raise Refusal(*faults)
    for warning in target_warnings(draft.fight, [draft[who.id] for who in combatants[:1]]):
        draft.note(warning, tone="warning")


def target_warnings(fight: Fight, combatants: Iterable[Combatant]) -> list[str]:
    teams, found = fight.teams, []
    orders = {(target, who.side): who for who in combatants for target in who.targets}
    for (target, _), who in orders.items():
        meant = [it for it in fight if is_meant((target,), it)]
        if meant and not any(may_attack(teams, who, it) for it in meant):
            found.append(
                f"{series_name(who.name)} will not attack {quote_briefly(target)}, which is no "
                "enemy of theirs. Put it on an opposing side."
            )
    return found


def for_file(fight: Fight, who: Combatant) -> Combatant:
    """Return a combatant with names in place of sources, and without targets who have gone."""

    def named(condition: Condition) -> Condition:
        source = fight.combatants.get(condition.source)
        return evolve(condition, by=source.name) if source and condition.cover else condition

    targets = (it for it in who.targets if _is_still_meant(fight, it))
    return evolve(who, targets=tuple(targets), conditions=tuple(map(named, who.conditions)))


def _is_still_meant(fight: Fight, target: str) -> bool:
    """A fight with no players may be played by a party later, so its targets may be theirs."""
    if target.removeprefix(SIDE_PREFIX) in _THE_PARTY or any(
        is_meant((target,), it) for it in fight
    ):
        return True
    gone = any(is_meant((target,), who) for who in fight.departed.values())
    return not gone and not any(who.player for who in fight)


def with_targets_renamed(who: Combatant, renamed: Mapping[str, str]) -> Combatant:
    return evolve(who, targets=tuple(dict.fromkeys(renamed.get(it, it) for it in who.targets)))


def follow_rename(draft: Draft, before: Combatant) -> None:
    """Keep a renamed combatant among the targets of all who were sent against them by name."""
    after = draft[before.id]
    old_name_is_used = any(is_meant((before.name,), who) for who in draft.fight)
    for who in [it for it in draft.fight if it.targets]:
        if is_meant(who.targets, before) and not is_meant(who.targets, after):
            kept = (it for it in who.targets if old_name_is_used or it != before.name)
            draft.put(evolve(who, targets=(*kept, after.name)))


def renumbered(
    combatants: Sequence[Combatant], is_from_here: Callable[[Combatant], bool] = bool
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
