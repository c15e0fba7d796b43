"""The state for `tracker status`: as JSON, whose shape is public, and as text."""

from tracker.core.fight.combatant import Combatant
from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.rules import describing
from tracker.views import lines, roster
from tracker.views.players import Projection, Seen

TEXT_WIDTH = 100


def _combatant(fight: Fight, who: Combatant) -> Table:
    table: Table = {"name": who.name, "side": who.side, "status": who.status.value}
    if who.count:
        table |= {"standing": who.standing, "count": who.count}
    else:
        table |= {"hp": who.hp, "max_hp": who.max_hp, "extra_hp": who.extra_hp}
    table |= fight.system.state_json(who)
    table["conditions"] = [each.text for each in who.conditions]
    return table | {mark: True for mark in ("hidden", "waiting") if getattr(who, mark)}


def as_json(fight: Fight) -> Table:
    return {
        "round": fight.round,
        **({} if fight.shown_phase is None else {"phase": fight.shown_phase}),
        "turn": fight.acting.name if fight.acting else None,
        "order": list(dict.fromkeys(fight[place.who].name for place in fight.order)),
        "combatants": [_combatant(fight, who) for who in fight],
        "finished": fight.finished,
    }


def _seen(who: Seen) -> Table:
    table: Table = {"name": who.name, "side": who.side, "status": who.status.value}
    if who.count:
        table |= {"standing": who.standing, "count": who.count}
    elif who.player:
        table |= {"hp": who.hp, "max_hp": who.max_hp, "extra_hp": who.extra_hp}
    return table | (who.extras or {}) | {"health": who.health, "conditions": list(who.conditions)}


def players_json(view: Projection) -> Table:
    return {
        "round": view.round,
        **({} if view.phase is None else {"phase": view.phase}),
        "turn": view.now.name if view.now else None,
        "order": [who.name for who in view.order],
        "combatants": [_seen(who) for who in view.everyone],
        "finished": view.finished,
    }


def sheet_json(fight: Fight, who: Combatant) -> Table:
    written = describing.describe(fight, who)
    return written | _combatant(fight, who) | fight.system.sheet_json(fight.rules, who)


def moment(round: int, phase: int | None, finished: bool) -> str:
    if not round:
        return "finished" if finished else "not started"
    return (
        f"round {round}"
        + (f", phase {phase}" if phase is not None else "")
        + (", finished" if finished else "")
    )


def as_text(fight: Fight) -> str:
    columns = roster.Columns.fitting(fight, TEXT_WIDTH)
    rows = (
        roster.row_line(fight, row, columns, roster.is_acting(fight, row))
        for row in roster.rows(fight)
    )
    head = [moment(fight.round, fight.shown_phase, fight.finished), fight.outcome()]
    return "\n".join([f"{fight.title}: {'; '.join(filter(None, head))}", *map(lines.plain, rows)])


def players_text(view: Projection) -> str:
    rows = [f"{view.title}: {moment(view.round, view.phase, view.finished)}"]
    for who in view.everyone:
        health = ([f"{who.hp}/{who.max_hp}"] if who.player and not who.count else []) + [who.health]
        mark = "▶" if who is view.now and not view.finished else " "
        rows.append(f"{mark} {who.name}: {', '.join([*health, *who.conditions])}")
    return "\n".join(rows)


def sheet_text(fight: Fight, who: Combatant) -> str:
    return "\n".join([who.name, *map(lines.plain, roster.sheet(fight, who, TEXT_WIDTH))])
