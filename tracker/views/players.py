"""The one projection of a fight for the players. Whatever they are shown is built from this."""

import re
from collections.abc import Iterable

from attrs import frozen

from tracker.core import turns
from tracker.core.events import Entry
from tracker.core.fight import UP, Combatant, Fight, Place, Status
from tracker.core.keys import Table
from tracker.core.names import series_name
from tracker.core.system import Gauge

UNSEEN = "something unseen"
HURT = "hurt"
_SLOT = re.compile(r"\{\{|\}\}|\{(-?\d+)\}")


@frozen
class Seen:
    name: str
    side: str
    status: Status
    health: str
    conditions: tuple[str, ...]
    standing: int = 0
    count: int = 0
    fell: bool = False
    # For the players' own characters only.
    player: bool = False
    hp: int = 0
    max_hp: int = 0
    taken: int = 0
    gauges: tuple[Gauge, ...] = ()
    extras: Table | None = None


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
        """How it looks to the players, once only one side in sight is left."""
        standing = {who.side for who in self.order if who.status in UP}
        if len(standing) > 1 or len({who.side for who in self.order}) < 2:
            return ""
        theirs = {who.side for who in self.order if who.player}
        return "Victory" if theirs & standing else "Defeat" if theirs else "Decided"

    @property
    def everyone(self) -> tuple[Seen, ...]:
        return (*self.order, *self.others)


def public_name(who: Combatant) -> str:
    return who.alias or who.name


def health(who: Combatant) -> str:
    if who.count and who.status in (Status.OK, Status.OUT):
        return f"{who.standing} standing" if who.bodies else "all down"
    if who.status is Status.OK:
        return "unhurt" if who.hp == who.max_hp else HURT
    if who.status is Status.WOUNDED and 4 * who.hp <= who.max_hp:
        return "badly wounded"
    return who.state


def _parts(name: str) -> set[str]:
    """What would give a name away: all of it, all but its number, or one of its longer words."""
    words = (word for word in re.findall(r"\w{4,}", name) if word[0].isupper())
    return {part.casefold() for part in (name, series_name(name), *words) if part}


class _Mask:
    """Takes secret names out of the GM's free text, such as a condition."""

    def __init__(self, fight: Fight) -> None:
        everyone = [*fight, *fight.departed.values()]
        masks = dict.fromkeys(
            (part for name in fight.former_names for part in _parts(name)), "someone"
        )
        for who in everyone:
            secrets = (who.name, who.alias) if who.unseen else (who.name,) * bool(who.alias)
            instead = "something" if who.unseen else who.alias
            masks |= {part: instead for name in secrets for part in _parts(name)}
        shown = (
            {part for who in everyone if not who.unseen for part in _parts(public_name(who))}
            if masks
            else set()
        )
        self._masks = {part: instead for part, instead in masks.items() if part not in shown}

    def __call__(self, text: str) -> str:
        folded = text.casefold()
        for name in sorted((name for name in self._masks if name in folded), key=len, reverse=True):
            pattern = rf"(?i)(?<!\w){re.escape(name)}(?!\w)"
            text = re.sub(pattern, self._masks[name].replace("\\", r"\\"), text)
        return text


def _seen(fight: Fight, who: Combatant, mask: _Mask) -> Seen:
    conditions = tuple(mask(each.text) for each in who.conditions)
    public = (
        public_name(who),
        who.side,
        who.status,
        health(who),
        conditions,
        who.standing,
        who.count,
        who.fell and not who.object,
    )
    if not who.player:
        return Seen(*public)
    gauges = tuple(fight.system.gauges(who))
    return Seen(*public, True, who.hp, who.max_hp, who.taken, gauges, fight.system.state_json(who))


def _turns(fight: Fight) -> tuple[Place | None, Place | None]:
    """Now and next. A hidden turn looks like the next one in sight, or like the round's last."""
    if not fight.acting:
        return None, None
    in_sight = [place for place in fight.order if not fight[place.who].unseen]
    able = [place for place in in_sight if fight[place.who].fighting]
    ahead = [place for place in turns.rest_of_round(fight) if not fight[place.who].unseen]
    if not fight.acting.unseen:
        now = Place(fight.turn, fight.phase)
    elif ahead:
        now = ahead.pop(0)
    elif able:
        now = able[-1]
    else:
        return None, None
    return now, next(iter(ahead + ([] if fight.system.phased else able)), None)


def project(fight: Fight) -> Projection:
    mask = _Mask(fight)
    seen = {who.id: _seen(fight, who, mask) for who in fight if not who.unseen}
    placed = dict.fromkeys(place.who for place in fight.order if place.who in seen)
    now, following = _turns(fight)
    return Projection(
        fight.title if mask(fight.title) == fight.title else "The fight",
        fight.round,
        (now.at if now else 0) if fight.system.phased else None,
        fight.finished,
        seen[now.who] if now else None,
        seen[following.who] if following else None,
        tuple(seen[who] for who in placed),
        tuple(each for who, each in seen.items() if who not in placed),
    )


def told(fight: Fight, entries: Iterable[Entry]) -> Iterable[Entry]:
    """The log as the players may read it, with names as they stand in this fight."""
    mask = _Mask(fight)
    for entry in entries:
        if entry.tone == "round":
            yield entry
        elif entry.told and (text := _fill(fight, entry.told, mask)):
            yield Entry(text, tone=entry.tone)


def _fill(fight: Fight, template: str, mask: _Mask) -> str:
    parts, done = [], 0
    for slot in _SLOT.finditer(template):
        parts.append(mask(template[done : slot.start()]))
        done = slot.end()
        if slot[1] is None:
            parts.append(slot[0][0])
            continue
        number = int(slot[1])
        who = fight.combatants.get(abs(number)) or fight.departed.get(abs(number))
        if who and not who.unseen:
            parts.append(public_name(who))
        elif number > 0:
            return ""
        else:
            parts.append(UNSEEN if slot.start() else UNSEEN.capitalize())
    return "".join(parts) + mask(template[done:])
