"""The `targets` key: whom the tracker has a combatant attack.

A target is kept as words, such as "Guard" or "side:heroes", because it also means those who join
later.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.draft import Draft
from tracker.model.fight import SIDE_PREFIX, Fight
from tracker.model.refusal import Refusal, match_name, suggest
from tracker.model.teams import HEROES, Teams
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


def includes(targets: tuple[str, ...], who: Combatant) -> bool:
    """Return whether these targets name someone, their series or side. A side names no object."""
    side = "" if who.object else who.home_side
    return not _folded(targets).isdisjoint(_words_for(who.name, side, who.player))


def may_attack(teams: Teams, who: Combatant, target: Combatant) -> bool:
    """Return whether the sides allow an attack on one of `targets`. An object may be neutral."""
    if target.object:
        return not teams.together(target.side, who.side)
    return teams.hostile(target.side, who.side) and not target.hazard


def standing(fight: Fight, teams: Teams, who: Combatant) -> list[Combatant]:
    """Return those of someone's `targets` who can be attacked now."""
    meant = (it for it in (fight if who.targets else ()) if includes(who.targets, it))
    return [it for it in meant if it.members_up and not it.waiting and may_attack(teams, who, it)]


def resolve(typed: str, everyone: Sequence[Combatant]) -> str:
    """Return the name, series or side that was typed in part, or refuse."""
    series = dict.fromkeys(series_name(who.name) for who in everyone)
    names = series | dict.fromkeys(who.name for who in everyone)
    sides = dict.fromkeys([*(who.home_side for who in everyone), *_THE_PARTY])
    folded = fold_name(typed)
    if name := next((it for it in names if folded == fold_name(it)), ""):
        return name
    if is_rolled_copy(typed, everyone):
        return typed
    if folded == HEROES and any(who.player for who in everyone):  # and not their allies
        return f"{SIDE_PREFIX}players"
    if folded.startswith(SIDE_PREFIX) or folded in map(fold_name, sides):
        return SIDE_PREFIX + match_name(typed.rpartition(":")[2], sides, "side")
    if name := next((it for it in series if folded in plurals(fold_name(it))), ""):
        return name
    if folded.startswith("the "):
        with suppress(Refusal):
            return resolve(typed[4:], everyone)
    start = typed.removesuffix("*")
    is_series = any(fold_name(it).startswith(fold_name(start)) for it in series)
    if not is_series and not any(fold_name(it).startswith(fold_name(start)) for it in names):
        hint = suggest(typed, {**series, **dict.fromkeys(who.home_side for who in everyone)})
        raise Refusal(f"There is no combatant or side called {quote_briefly(typed)}. {hint}")
    return match_name(start, series if is_series else names, "combatant")


def is_rolled_copy(name: str, everyone: Iterable[Combatant]) -> bool:
    """Return whether it names a copy in a series whose number is rolled, who may not have come."""
    series = fold_name(series_name(name))
    return series != fold_name(name) and any(
        who.copies and fold_name(series_name(who.name)) == series for who in everyone
    )


def warnings(fight: Fight, combatants: Iterable[Combatant]) -> list[str]:
    """Return a warning for each target that is no enemy of those who are sent against it."""
    teams, found = fight.teams, []
    orders = {(target, who.side): who for who in combatants for target in who.targets}
    for (target, _), who in orders.items():
        meant = [it for it in fight if includes((target,), it)]
        if meant and not any(may_attack(teams, who, it) for it in meant):
            found.append(
                f"{series_name(who.name)} will not attack {quote_briefly(target)}, which is no "
                "enemy of theirs. Put it on an opposing side."
            )
    return found


def is_worth_keeping(fight: Fight, target: str) -> bool:
    """Return whether a target belongs in a file that is written from this fight.

    If the fight has no players, an unknown name is kept, since it may be a hero who comes later.
    """
    is_present = any(includes((target,), it) for it in fight)
    if is_present or target.removeprefix(SIDE_PREFIX) in _THE_PARTY:
        return True
    gone = any(includes((target,), who) for who in fight.departed.values())
    return not gone and not any(who.player for who in fight)


def with_renamed(who: Combatant, renamed: Mapping[str, str]) -> Combatant:
    return evolve(who, targets=tuple(dict.fromkeys(renamed.get(it, it) for it in who.targets)))


def follow_rename(draft: Draft, before: Combatant) -> None:
    """Keep a renamed combatant among the targets of all who were sent against them by name."""
    after = draft[before.id]
    old_name_is_used = any(includes((before.name,), who) for who in draft.fight)
    for who in [it for it in draft.fight if it.targets]:
        if includes(who.targets, before) and not includes(who.targets, after):
            kept = (it for it in who.targets if old_name_is_used or it != before.name)
            draft.put(evolve(who, targets=(*kept, after.name)))
