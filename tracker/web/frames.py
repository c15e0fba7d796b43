"""One moment of a fight, as the JSON that the page draws. The page holds no rule and no secret."""

from collections.abc import Iterable

from tracker.core.fight.combatant import UP, Status
from tracker.core.fight.events import Entry
from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.rules import clock
from tracker.views import course, players, roster
from tracker.views.players import Projection, Seen
from tracker.views.sides import badges

LATEST = 6


def _row(who: Seen) -> Table:
    most = who.count or who.max_hp
    row = {
        "name": who.name,
        "side": who.side,
        "mark": who.badge.mark,
        "colour": who.badge.role,
        "health": who.health,
        "tone": "plain"
        if who.health == players.HURT and not most
        else roster.health_role(who.status),
        "down": who.status not in UP,
        "left": who.standing if who.count else who.hp,
        "most": most,
        "group": bool(who.count),
        "player": who.player,
        "more": [
            *([f"+{who.extra_hp} extra"] if who.extra_hp else []),
            *(f"{each.label} {each.now}/{each.most}" for each in who.gauges),
        ],
        "conditions": list(who.conditions) if who.status in UP else [],
    }
    return {key: value for key, value in row.items() if value}


def _frame(view: Projection, strengths: dict[str, float]) -> Table:
    over = view.result or ("The end" if view.finished else "")
    places = {id(who): place for place, who in enumerate(view.everyone)}
    return {
        "round": view.round,
        "phase": view.phase,
        "over": over,
        "now": None if view.finished else places.get(id(view.now)),
        "next": None if view.finished else places.get(id(view.next)),
        "rows": [_row(who) for who in view.everyone],
        "strengths": {side: round(100 * share) for side, share in strengths.items()},
    }


def for_players(view: Projection) -> Table:
    return _frame(view, view.strengths)


def for_gm(fight: Fight) -> Table:
    marks, teams, seen = badges(fight), fight.teams, {}
    for who in fight.lineup():
        secrets = [word for word in ("hidden", "waiting") if getattr(who, word)]
        seen[who.id] = Seen(
            who.name,
            who.side,
            teams.of(who.side),
            marks[who.side],
            who.status,
            players.health(who)
            if who.count or who.hazard or who.status is Status.OK
            else who.state,
            (*secrets, *(each.text for each in who.conditions)),
            who.standing,
            who.count,
            player=who.player,
            hp=who.hp,
            max_hp=who.max_hp,
            gauges=tuple(fight.system.gauges(who)),
            extra_hp=who.extra_hp,
        )
    following = clock.up_next(fight)
    view = Projection(
        fight.title,
        fight.round,
        fight.shown_phase,
        fight.finished or bool(fight.round and not fight.contested()),
        seen.get(fight.turn),
        seen[following.id] if following else None,
        (),
        tuple(seen.values()),
    )
    return _frame(view, course.strengths(fight))


def news(entries: Iterable[Entry]) -> list[Table]:
    return [
        {"text": each.text, "tone": each.tone}
        | ({"dice": dice} if (dice := [it for it in (each.working, *each.details) if it]) else {})
        for each in entries
    ]


def live(history: History | None) -> Table:
    if not history:
        return {}
    view = players.project(history.fight)
    return {"title": view.title, **for_players(view), "news": news(players.latest(history, LATEST))}
