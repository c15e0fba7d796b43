"""A combatant as a `Row`, with whichever name, side and conditions an audience is to see."""

from collections.abc import Iterable

from tracker.model.combatant import UP, WITHDRAWN, Combatant, Status
from tracker.model.fight import Fight
from tracker.model.teams import Teams
from tracker.model.text import series_name
from tracker.views.players.model import UNHURT, Row
from tracker.views.sides import Badge

HURT, BADLY_WOUNDED, HAZARD = "hurt", "badly wounded", "hazard"
# What a chart makes of someone whose hit points are not shown.
_SHARES = {UNHURT: 1, HURT: 0.75, Status.WOUNDED.words: 0.4, BADLY_WOUNDED: 0.2, HAZARD: 1}


def health_role(status: Status) -> str:
    return "good" if status is Status.OK else "warn" if status is Status.WOUNDED else "bad"


def health(who: Combatant) -> str:
    if who.hazard:
        return HAZARD
    if who.count and who.status in (Status.OK, Status.OUT):
        return f"{who.standing} standing" if who.bodies else "all down"
    if who.status is Status.OK:
        return UNHURT if who.hp == who.max_hp else HURT
    if who.status is Status.WOUNDED and 4 * who.hp <= who.max_hp:
        return BADLY_WOUNDED
    return who.state


def _marks(fight: Fight, who: Combatant) -> list[tuple[str, str]]:
    """The marks that are shown only to an audience that sees their hit points."""
    words = ("absent", "retired", "hidden", "waiting")
    return [
        *((word, "accent") for word in words if getattr(who, word)),
        *([(f"+{who.extra_hp} extra", "good")] if who.extra_hp else []),
        *((f"{it.label} {it.now}/{it.most}", "power") for it in fight.system.gauges(who)),
    ]


def of(
    fight: Fight,
    teams: Teams,
    who: Combatant,
    *,
    name: str,
    group: str,
    side: str,
    badge: Badge,
    conditions: Iterable[str],
    figures: bool,
) -> Row:
    """`group` is the name of the one that they are a part of, or else their own. Without
    `figures`, hit points are given in words."""
    words, up, conditions = health(who), who.status in UP, tuple(conditions)
    left, most = (who.life, who.count or who.max_hp) if figures or who.count else (0, 0)
    own = {"hp": who.hp, "max_hp": who.max_hp, "extra_hp": who.extra_hp} if not who.count else {}
    marks = [*((it, "note") for it in conditions if up), *(_marks(fight, who) if figures else ())]
    # With no bar, the colour has to tell hurt from unhurt.
    plain = who.hazard or (words == HURT and not most)
    return Row(
        key=who.id,
        name=name,
        series=series_name(group),
        side=side,
        badge=(badge.mark, badge.role),
        friend=who.player or (teams.has_party and teams.together(who.home_side, teams.players)),
        turned=not teams.together(who.side, who.home_side),
        player=who.player,
        group=bool(who.count),
        part=bool(who.part_of),
        hazard=who.hazard,
        object=who.object,
        status=who.status.value,
        health=words,
        tone="ink" if plain else health_role(who.status),
        up=up,
        share=0 if not up else max(0, left) / most if most else _SHARES[words],
        left=0 if who.hazard else left,
        most=0 if who.hazard else most,
        conditions=conditions,
        marks=tuple(marks),
        withdrawn=who.status in WITHDRAWN,
        fallen=who.count - who.standing if who.count else int(who.fell),
        ran=who.ran,
        taken=who.taken if figures else 0,
        details=own | fight.system.state_json(who) if figures else {},
    )


def original_group(fight: Fight, who: Combatant) -> Combatant:
    """The group that some members were first taken out of. Anyone else is their own."""
    for _ in range(len(fight.combatants) + len(fight.departed)):  # a hand edit could make a circle
        if not who.count or not (group := fight.anyone(who.part_of)):
            break
        who = group
    return who
