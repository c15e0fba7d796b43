"""Morale: reading a breaking point, and having numbered copies flee together.

A group or an individual breaks on a blow, in `effects.after_damage`. Copies break only after a turn
or a command, so that a blast hits them all before any of them runs.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from attrs import evolve

from tracker.model import keys
from tracker.model.combatant import Combatant, Status
from tracker.model.command import KEPT_BACK
from tracker.model.draft import Draft, name_several
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly, series_name
from tracker.rules import effects

_BREAKING_POINT = re.compile(r"([-+\d.,]+) ?(%)? ?(hp|left)?")


class BreakingPoint(NamedTuple):
    """A breaking point as typed. What it counts depends on who it is given to."""

    amount: int
    is_percent: bool
    unit: str  # "hp", "left" or ""


def read(raw: object) -> int | BreakingPoint:
    """Read a breaking point, such as 4, "half", "25%", "half hp" or "3 left"."""
    found = _BREAKING_POINT.fullmatch(str(raw).strip().lower().replace("half", "50%"))
    if not found:
        raise Refusal(
            f"{quote_briefly(raw)} is no breaking point. Give one such as 4, half, 25%, 3 left or "
            "half hp."
        )
    amount = (keys.number(0, 99) if found[2] else keys.number())(found[1])
    is_percent, unit = bool(found[2]), found[3] or ""
    return BreakingPoint(amount, is_percent, unit) if is_percent or unit else amount


def read_percent(raw: object) -> int:
    point = read(raw)
    if isinstance(point, BreakingPoint) and point.is_percent and point.unit != "hp":
        return point.amount
    if point:
        raise Refusal(f"{quote_briefly(raw)} is no share of their number. Give half, or 25%.")
    return 0


def show_percent(percent: int) -> str:
    return f"{percent}%" if percent else "0"


def is_copy(who: Combatant) -> bool:
    return not (who.count or who.player) and series_name(who.name) != who.name


def with_breaking_point(
    fight: Fight, who: Combatant, point: BreakingPoint, copies: int
) -> Combatant:
    """Return someone with this breaking point. `copies` is the size of a series being added."""
    if not is_copy(who) or point.unit == "hp":
        share = point.amount * (who.count or who.max_hp) // 100
        return evolve(who, breaks_at=share if point.is_percent else point.amount)
    size = copies or len(_by_series(fight).get(_series_of(who), [who]))
    percent = point.amount if point.is_percent else min(99, -(-100 * point.amount // size))
    return evolve(who, breaks_at=0, series_breaks_at=percent)


def _series_of(who: Combatant) -> object:
    """Each wave counts its own numbers."""
    return series_name(who.name), who.home_side, who.arrives


def _by_series(fight: Fight) -> dict[object, list[Combatant]]:
    found = defaultdict[object, list[Combatant]](list)
    for who in filter(is_copy, fight):
        found[_series_of(who)].append(who)
    return found


def series_that_may_break(fight: Fight) -> list[list[Combatant]]:
    if not any(who.series_breaks_at for who in fight):
        return []
    every = _by_series(fight).values()
    return [series for series in every if any(who.series_breaks_at for who in series)]


def break_series(draft: Draft) -> None:
    """Have the copies flee whose series is down to their breaking point."""
    for series in series_that_may_break(draft.fight):
        arrived = [who for who in series if not who.waiting]
        left = [who for who in arrived if who.fighting]
        breaking = [it for it in left if 100 * len(left) <= it.series_breaks_at * len(arrived)]
        fleeing = [it for it in breaking if it.id not in draft.command.those(KEPT_BACK)]
        for who in breaking:
            status = Status.FLED if who in fleeing else who.status
            draft.put(evolve(who, status=status, series_breaks_at=0))
        if fleeing:
            draft.say(*name_several(fleeing), " broke, and fled.", tone="fall")
            effects.end_conditions_of_the_fallen(draft)
