"""The one projection of a fight for the players. Whatever they are shown is built from this."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from tracker.core.fight.combatant import UP, Combatant, Status
from tracker.core.fight.events import Entry, apply
from tracker.core.fight.history import History
from tracker.core.fight.order import Place
from tracker.core.fight.rulebook import Gauge
from tracker.core.fight.secrets import Mask, changes_mask, mask_of
from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.rules import clock
from tracker.views.sides import Badge, badges, mean_by_side

UNSEEN = "something unseen"
UNHURT, HURT, BADLY_WOUNDED, HAZARD = "unhurt", "hurt", "badly wounded", "hazard"
_SHARES = {UNHURT: 1, HURT: 0.75, Status.WOUNDED.words: 0.4, BADLY_WOUNDED: 0.2}
_STRIDE = 16  # commands read at a time, from the end
_SLOT = re.compile(r"\{\{|\}\}|\{(-?\d+)\}")


@frozen
class Seen:
    name: str
    side: str
    team: str  # one of its sides; empty for a neutral
    badge: Badge
    status: Status
    health: str
    conditions: tuple[str, ...]
    standing: int = 0
    count: int = 0
    fell: bool = False
    ran: int = 0
    # For the players' own characters only.
    player: bool = False
    hp: int = 0
    max_hp: int = 0
    taken: int = 0
    gauges: tuple[Gauge, ...] = ()
    extras: Table | None = None
    extra_hp: int = 0

    @property
    def share(self) -> float:
        """Of their life, as far as the players can tell."""
        if self.status not in UP:
            return 0
        if self.count or self.max_hp:
            return max(0, self.standing or self.hp) / (self.count or self.max_hp)
        return _SHARES[self.health]


@frozen
class Projection:
    title: str
    round: int
    phase: int | None  # in a system that has phases
    finished: bool
    now: Seen | None
    next: Seen | None
    order: tuple[Seen, ...]
    others: tuple[Seen, ...]  # in sight, with no place in the round

    @property
    def result(self) -> str:
        """How it looks to the players, once only one team in sight is left."""
        fighting = [who for who in self.order if who.team and who.health != HAZARD]
        standing = {who.team for who in fighting if who.status in UP}
        if len(standing) > 1 or len({who.team for who in fighting}) < 2:
            return ""
        theirs = {who.team for who in fighting if who.player}
        return "Victory" if theirs & standing else "Defeat" if theirs else "Decided"

    @property
    def strengths(self) -> dict[str, float]:
        those = (who for who in self.order or self.others if who.team and who.health != HAZARD)
        return mean_by_side((who.side, who.share) for who in those)

    @property
    def everyone(self) -> tuple[Seen, ...]:
        return (*self.order, *self.others)


def public_name(who: Combatant) -> str:
    return who.alias or who.name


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


def _seen(fight: Fight, who: Combatant, side: str, team: str, badge: Badge, mask: Mask) -> Seen:
    conditions = tuple(mask(each.text) for each in who.conditions if not each.secret)
    public = (
        public_name(who),
        side,
        team,
        badge,
        who.status,
        health(who),
        conditions,
        who.standing,
        who.count,
        who.fell and not who.object,
        who.ran,
    )
    if not who.player:
        return Seen(*public)
    gauges = tuple(fight.system.gauges(who))
    return Seen(
        *public,
        True,
        who.hp,
        who.max_hp,
        who.taken,
        gauges,
        fight.system.state_json(who),
        who.extra_hp,
    )


def _turns(fight: Fight) -> tuple[Place | None, Place | None]:
    """Now and next. A hidden turn looks like the next one in sight, or like the round's last."""
    if not fight.acting:
        return None, None
    in_sight = [place for place in fight.order if not fight[place.who].unseen]
    able = [place for place in in_sight if fight[place.who].fighting]
    ahead = [place for place in clock.rest_of_round(fight) if not fight[place.who].unseen]
    if not fight.acting.unseen:
        now = Place(fight.turn, fight.phase)
    elif ahead:
        now = ahead.pop(0)
    elif able:
        now = able[-1]
    else:
        return None, None
    return now, next(iter([*ahead, *fight.system.turn_order.carried_over(able)]), None)


def _without_secret_sides(fight: Fight) -> Fight:
    turned = [who for who in fight if any(each.secret and each.side for each in who.conditions)]
    if not turned:
        return fight
    known = {
        who.id: who.with_conditions(it for it in who.conditions if not it.secret) for who in turned
    }
    return evolve(fight, combatants={**fight.combatants, **known})


def project(fight: Fight) -> Projection:
    mask = mask_of(fight)
    fight = _without_secret_sides(fight)
    sides, marks = mask.sides(fight), badges(fight)
    in_sight, teams = [who for who in fight if not who.unseen], fight.teams
    # A team goes by a side that is in sight, since its usual name may be a secret.
    names = {teams.of(who.side): sides[who.side] for who in in_sight} | {"": ""}
    seen = {
        who.id: _seen(fight, who, sides[who.side], names[teams.of(who.side)], marks[who.side], mask)
        for who in in_sight
    }
    placed = dict.fromkeys(place.who for place in fight.order if place.who in seen)
    now, following = _turns(fight)
    return Projection(
        mask.title(fight.title),
        fight.round,
        fight.system.turn_order.phase(now.at if now else 0),
        fight.finished,
        seen[now.who] if now else None,
        seen[following.who] if following else None,
        tuple(seen[who] for who in placed),
        tuple(each for who, each in seen.items() if who not in placed),
    )


def as_still_known(then: Fight, now: Fight) -> Fight:
    """An earlier state, in which whatever has been made secret since is secret too."""
    everyone = dict(then.combatants)
    for who in (*now, *now.departed.values()):
        if was := everyone.get(who.id):
            secrets = {each.text for each in who.conditions if each.secret}
            everyone[who.id] = evolve(
                was,
                name=who.name,
                alias=was.alias or who.alias,
                hidden=was.hidden or who.unseen,
                conditions=tuple(
                    evolve(it, secret=True) if it.text in secrets else it for it in was.conditions
                ),
            )
        elif who.unseen or who.alias:
            everyone[who.id] = evolve(who, hidden=True)
    return evolve(then, combatants=everyone, former_names=now.former_names, title=now.title)


def told(history: History, start: int = 0, stop: int | None = None) -> Iterator[Entry]:
    """The log as the players knew it at the time, less whatever has been made secret since."""
    return (entry for entries in told_by_step(history, start, stop) for entry in entries)


def told_by_step(
    history: History, start: int = 0, stop: int | None = None
) -> Iterator[list[Entry]]:
    now, then = history.fight, history.at(start)
    mask_now, mask_then = mask_of(now), mask_of(then)
    for event in map(
        history.step, range(start + 1, (history.cursor if stop is None else stop) + 1)
    ):
        then = apply(then, event)
        if changes_mask(event):
            mask_then = mask_of(then)
        found = []
        for entry in event.log:
            if entry.tone == "round":
                found.append(Entry(entry.text, tone="round"))
            elif text := _fill(entry.told, then, now, (mask_then, mask_now)):
                found.append(Entry(text, tone=entry.tone))
        yield found


def latest(history: History, most: int, step: int | None = None) -> list[Entry]:
    """The last few things that happened. Only the end of a long fight is read."""
    found: list[Entry] = []
    for stop in range(history.cursor if step is None else step, 0, -_STRIDE):
        entries = told(history, max(0, stop - _STRIDE), stop)
        found[:0] = (entry for entry in entries if entry.tone != "round")
        if len(found) >= most:
            break
    return found[-most:]


def _anyone(fight: Fight, who: int) -> Combatant | None:
    return fight.combatants.get(who) or fight.departed.get(who)


def _fill(template: str, then: Fight, now: Fight, masks: Sequence[Mask]) -> str:
    def masked(words: str) -> str:
        words = words.replace("{{", "{").replace("}}", "}")
        for mask in masks:
            words = mask(words)
        return words

    parts, done = [], 0
    for slot in _SLOT.finditer(template):
        if slot[1] is None:
            continue
        parts.append(masked(template[done : slot.start()]))
        done, number = slot.end(), int(slot[1])
        if (who := _anyone(now, abs(number))) and not who.unseen:
            parts.append((_anyone(then, who.id) or who).alias or public_name(who))
        elif number > 0:
            return ""
        else:
            parts.append(UNSEEN if slot.start() else UNSEEN.capitalize())
    return "".join(parts) + masked(template[done:])
