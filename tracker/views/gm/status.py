"""The output of `tracker status` and `tracker sheet`. Programs rely on the shape of the JSON."""

from collections.abc import Iterable

from rich.text import Text

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.rules import to_keys
from tracker.views import lines
from tracker.views.gm import roster
from tracker.views.marks import Audience, game_marks
from tracker.views.players.status import heading

TEXT_WIDTH = 100


def _combatant(fight: Fight, who: Combatant) -> Table:
    table: Table = {"name": who.name, "side": who.side, "status": who.status.value}
    if who.count:
        table |= {"standing": who.standing, "count": who.count}
    else:
        table |= {"hp": who.hp, "max_hp": who.max_hp, "extra_hp": who.extra_hp}
    table |= fight.system.state_json(who)
    table["conditions"] = [each.text for each in who.conditions]
    if marks := game_marks(fight, who, Audience.GM):
        table["marks"] = marks
    return table | {flag: True for flag in ("hidden", "waiting") if getattr(who, flag)}


def as_json(fight: Fight) -> Table:
    return {
        "round": fight.round,
        **({} if fight.shown_phase is None else {"phase": fight.shown_phase}),
        "turn": fight.acting.name if fight.acting else None,
        "order": list(dict.fromkeys(fight[place.who].name for place in fight.order)),
        "combatants": [_combatant(fight, who) for who in fight],
        "finished": fight.finished,
    }


def sheet_json(fight: Fight, who: Combatant) -> Table:
    written = to_keys.as_table(fight, who)
    return written | _combatant(fight, who) | fight.system.sheet_json(fight.rules, who)


def sheets_json(fight: Fight, combatants: Iterable[Combatant]) -> Table:
    return {"combatants": [sheet_json(fight, who) for who in combatants]}


def as_text(fight: Fight) -> str:
    columns = roster.Columns.for_width(fight, TEXT_WIDTH)
    rows = (
        Text(" ").join(roster.row_parts(fight, row, columns, roster.is_acting(fight, row)))
        for row in roster.rows(fight)
    )
    result = outcome.words if (outcome := fight.outcome()) else ""
    head = heading(fight.title, fight.round, fight.shown_phase, fight.finished, result)
    return "\n".join([head, *map(lines.plain, rows), *(f"Pinned: {it}" for it in fight.pinned)])


def sheet_text(fight: Fight, who: Combatant) -> str:
    return "\n".join([who.name, *map(lines.plain, roster.sheet(fight, who, TEXT_WIDTH))])
