"""The [sides] table of an encounter file, which says whose team a side is on."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from itertools import combinations

from tracker.model import keys
from tracker.model.combatant import FOES
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal, suggest
from tracker.model.teams import ALONE, HEROES, NEUTRAL, role_of_side
from tracker.model.text import quote_briefly

_MAX_SIDES_COMPARED = 20
_SIMILAR_SPELLING = 0.8


def _is_known(side: str, present: Collection[str]) -> bool:
    return side in present or bool(role_of_side(side))


def read(raw: object, fight: Fight) -> dict[str, str]:
    present, found, faults = dict.fromkeys(who.side for who in fight), {}, Faults()
    for name, value in keys.require_table(raw).items():
        with faults.at(quote_briefly(name)):
            if isinstance(value, list):
                raise Refusal('Give each side a line of its own, as in watch = "heroes".')
            side, other = keys.side(name), keys.side(value)
            if side in found:
                raise Refusal("It is given twice, in two spellings. Keep one.")
            if not _is_known(side, present):
                raise Refusal(f"Nobody is on that side. {suggest(side, present)}")
            if other != ALONE and not _is_known(other, present):
                choices = dict.fromkeys([*present, HEROES, NEUTRAL, ALONE])
                raise Refusal(f"There is no side {quote_briefly(other)}. {suggest(other, choices)}")
            found[side] = other
    faults.refuse()
    return found


def for_file(fight: Fight, combatants: Iterable[Table]) -> dict[str, str]:
    """Return the table for a file that has only these combatants, and so may lack some sides."""
    present, teams = dict.fromkeys(each.get("side", FOES) for each in combatants), fight.teams

    def partner(side: str, other: str) -> str:
        if other == ALONE or _is_known(other, present):
            return other
        if not teams.team_of(side):
            return NEUTRAL
        if teams.together(side, teams.players) and any(who.player for who in fight):
            return HEROES
        return next((it for it in present if it != side and teams.together(it, side)), ALONE)

    return {side: partner(side, it) for side, it in fight.sides.items() if side in present}


def similar_name_warnings(fight: Fight) -> list[str]:
    """Warn of hostile sides with similar names, since a typo would silently make a third team."""
    teams = fight.teams
    sides = [side for side in dict.fromkeys(who.side for who in fight) if side not in fight.sides]
    return [
        f"the sides {quote_briefly(one)} and {quote_briefly(other)} will fight each other. "
        "If they are one side, spell them alike."
        for one, other in combinations(sides[:_MAX_SIDES_COMPARED], 2)
        if teams.hostile(one, other)
        and SequenceMatcher(None, one, other).ratio() >= _SIMILAR_SPELLING
        and not re.search(r"\d| .$", one + other)
    ]
