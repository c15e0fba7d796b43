"""An encounter's dice, such as `hp = "6d6"` and `count = "2d6"`, rolled again for another fight."""

from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.draft import Draft
from tracker.core.fight.names import Names
from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.rules import describing, roster
from tracker.core.rules.system import system_of
from tracker.core.text import series_name


def rerolled(draft: Draft, who: Combatant) -> Combatant:
    """Someone with whatever was rolled for them rolled again. The draft is not changed."""
    values: Table = {}
    if who.hp_dice and not who.count:
        values["hp"] = Pool.parse(who.hp_dice)
        values |= {"hp_now": who.hp} if who.hp < who.max_hp else {}
    if who.count and who.count_dice:
        values["count"] = Pool.parse(who.count_dice)
        values |= {"standing": who.standing} if who.standing < who.count else {}
    who = roster.edited(draft, who, values) if values else who
    again: Combatant = system_of(draft.fight).reroll(draft, who)
    return again


def with_copies(fight: Fight, numbers: Sequence[int]) -> Fight:
    """A fight that has not started, with so many copies in each of its `rolled_series`."""
    resized = dict(zip((it[0].id for it in describing.rolled_series(fight)), numbers, strict=True))
    names = Names(fight)
    names.make_room(sum(number - fight[first].copies for first, number in resized.items()))

    def everyone() -> Iterator[Combatant]:
        rows = iter(fight)
        for who in rows:
            if who.id not in resized:
                yield who
                continue
            copies, number = [who, *(next(rows) for _ in range(who.copies - 1))], resized[who.id]
            yield from (evolve(each, copies=number) for each in copies[:number])
            for _ in range(number - who.copies):
                new, name = names.claim(names.numbered(series_name(who.name)))
                yield evolve(who, id=new, name=name, copies=number)

    return evolve(fight, combatants={who.id: who for who in everyone()})


def anew(fight: Fight, random: Random) -> Fight:
    """A fight that has not started, as its file might have come out another time."""
    draft = Draft(fight, Roller(random))
    pools = (Pool.parse(first.count_dice) for first, *_ in describing.rolled_series(fight))
    fight = with_copies(fight, [roster.how_many(draft, pool) for pool in pools])
    return evolve(fight, combatants={who.id: rerolled(draft, who) for who in fight})
