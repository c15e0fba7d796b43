"""Rolling an encounter's dice again for a new fight, such as `hp = "6d6"` and `count = "2d6"`."""

from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.names import NameAllocator
from tracker.model.text import series_name
from tracker.rules import from_keys, to_keys


def reroll_combatant(draft: Draft, who: Combatant) -> Combatant:
    """Return the combatant with their rolled values rolled again, without changing the draft."""
    values: Table = {}
    if who.hp_dice and not who.count:
        values["hp"] = Pool.parse(who.hp_dice)
        values |= {"hp_now": who.hp} if who.hp < who.max_hp else {}
    if who.count and who.count_dice:
        values["count"] = Pool.parse(who.count_dice)
        values |= {"standing": who.standing} if who.standing < who.count else {}
    who = from_keys.with_keys_set(draft, who, values) if values else who
    again: Combatant = draft.system.reroll(draft, who)
    return again


def with_copies(fight: Fight, numbers: Sequence[int]) -> Fight:
    """Return a fight that has not started, with each rolled series resized to its given number."""
    resized = dict(zip((it[0].id for it in to_keys.rolled_series(fight)), numbers, strict=True))
    names = NameAllocator(fight)
    names.require_room_for(sum(number - fight[first].copies for first, number in resized.items()))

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


def reroll_encounter(fight: Fight, random: Random) -> Fight:
    """Return a fight that has not started, with all the dice in its file rolled again."""
    draft = Draft(fight, Roller(random))
    pools = (Pool.parse(first.count_dice) for first, *_ in to_keys.rolled_series(fight))
    fight = with_copies(fight, [from_keys.roll_count(draft, pool) for pool in pools])
    return evolve(fight, combatants={who.id: reroll_combatant(draft, who) for who in fight})
