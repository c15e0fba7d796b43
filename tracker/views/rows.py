"""Builds the `Row` that the page, the players' screen and the exports draw for a combatant."""

from collections.abc import Callable, Iterable

from tracker.model import armies
from tracker.model.combatant import UP, WITHDRAWN, Combatant, Status
from tracker.model.fight import Fight
from tracker.model.teams import Teams
from tracker.model.text import series_name
from tracker.views.marks import Audience, game_marks, gauge_marks, row_marks
from tracker.views.players.model import UNHURT, Badge, Row
from tracker.views.sides import badges

HURT, BADLY_WOUNDED, DAMAGED, HAZARD = "hurt", "badly wounded", "damaged", "hazard"
# The share of life that a chart assumes for someone whose hit points are not shown.
_SHARES = {
    UNHURT: 1,
    HURT: 0.75,
    Status.WOUNDED.words: 0.4,
    BADLY_WOUNDED: 0.2,
    DAMAGED: 0.4,
    HAZARD: 1,
}


def health_role(status: Status) -> str:
    return "good" if status is Status.OK else "warn" if status is Status.WOUNDED else "bad"


def full_life(who: Combatant) -> int:
    """Return the most that `who.life` can be: a group's size, or anyone else's hit points."""
    return who.count or who.max_hp


def life_share(who: Combatant) -> float:
    return max(0, who.life) / max(1, full_life(who))


def health(who: Combatant) -> str:
    """Return someone's health in words, as the players read it."""
    if who.hazard:
        return HAZARD
    if who.count and who.status in (Status.OK, Status.OUT):
        return f"{who.standing} standing" if who.members_up else "all down"
    if who.status is Status.OK:
        return UNHURT if who.hp == who.max_hp else HURT
    if who.status is Status.WOUNDED and who.object:
        return DAMAGED
    if who.status is Status.WOUNDED and 4 * who.hp <= who.max_hp:
        return BADLY_WOUNDED
    return who.state


def build_row(
    fight: Fight,
    teams: Teams,
    who: Combatant,
    *,
    name: str,
    group: str,
    side: str,
    badge: Badge,
    audience: Audience,
    mask: Callable[[str], str] = str,
) -> Row:
    """Return a combatant's row for an audience.

    `group` is the name of the group that they were taken from, or else their own name. `mask`
    takes secret names out of text. For the players, `who` must have no secret conditions left.
    """
    words, up, figures = health(who), who.status in UP, audience >= Audience.OWNERS
    left, most = (who.life, full_life(who)) if figures or who.count else (0, 0)
    own = {"hp": who.hp, "max_hp": who.max_hp, "extra_hp": who.extra_hp} if not who.count else {}
    marks = row_marks(fight, who, audience, mask) + (gauge_marks(fight, who) if figures else [])
    # With no bar, the colour has to tell hurt from unhurt.
    plain = who.hazard or (words == HURT and not most)
    friend = who.player or (teams.has_party and teams.together(who.home_side, teams.players))
    plain = plain or not (up or friend)  # red is kept for the party
    earlier = armies.down_before(fight, who) if who.count else 0
    return Row(
        key=who.id,
        name=name,
        series=series_name(group),
        side=side,
        badge=badge,
        friend=friend,
        neutral=not teams.team_of(side),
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
        conditions=tuple(mask(each.text) for each in who.conditions),
        marks=tuple(marks),
        game_marks=tuple(map(mask, game_marks(fight, who, audience))),
        withdrawn=who.status in WITHDRAWN,
        fallen=max(0, who.count - who.standing - earlier) if who.count else int(who.fell),
        losses=armies.losses_by_round(fight, [who]),
        down_before=earlier,
        ran=who.ran,
        taken=who.taken if figures else 0,
        details=own | fight.system.state_json(who) if figures else {},
    )


def for_gm(fight: Fight, combatants: Iterable[Combatant]) -> list[Row]:
    """Return rows that hold nothing back."""
    side_badges, teams = badges(fight), fight.teams
    return [
        build_row(
            fight,
            teams,
            who,
            name=who.name,
            group=original_group(fight, who).name,
            side=who.side,
            badge=side_badges[who.side],
            audience=Audience.GM,
        )
        for who in combatants
    ]


def original_group(fight: Fight, who: Combatant) -> Combatant:
    """Return the group that a part was first split from, or else the combatant themselves."""
    for _ in range(len(fight.combatants) + len(fight.departed)):  # a hand edit could make a loop
        if not who.count or not (group := fight.present_or_departed(who.part_of)):
            break
        who = group
    return who
