"""Where a round has got to, and when a timed condition ends."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from tracker.model import limits
from tracker.model.combatant import Combatant, Condition
from tracker.model.fight import Fight
from tracker.model.turn_order import Place

ROUND_START = 10 * limits.NUMBER  # a count above any initiative


def to_come(fight: Fight) -> Iterator[Place]:
    """The places that this round has not reached."""
    seen: dict[int, int] = {}
    for place in fight.order:
        seen[place.who] = nth = seen.get(place.who, 0) + 1
        if nth > fight.combatants[place.who].turns_used:
            yield place


def rest_of_round(fight: Fight) -> Iterator[Place]:
    """Who still acts in this round, after the present turn."""
    resuming = (Place(who, fight.phase) for who in reversed(fight.cut_off))
    return (place for place in chain(resuming, to_come(fight)) if fight[place.who].fighting)


def turns_ahead(fight: Fight) -> Iterator[tuple[int, Place]]:
    """The turns that will be taken, each with its round: in this one, and in the next if its
    order is known. A turn that a condition will take away is left out."""
    later = (
        it for it in fight.system.turn_order.carried_over(fight.order) if fight[it.who].fighting
    )
    earlier = Counter[int]()
    for round, places in ((fight.round, rest_of_round(fight)), (fight.round + 1, later)):
        for place in places:
            skips = (each for each in fight[place.who].conditions if each.skip)
            if not any(_lasts_until(each, round, place, earlier[place.who]) for each in skips):
                yield round, place
            earlier[place.who] += 1


def _lasts_until(condition: Condition, round: int, place: Place, turns_before: int) -> bool:
    if condition.turns and condition.turns - condition.running <= turns_before:
        return False
    return not condition.ends_round or (round, -place.at) < (
        condition.ends_round,
        -condition.ends_at,
    )


def up_next(fight: Fight) -> Combatant | None:
    """Nobody, at the end of a round whose successor has yet to roll its order."""
    return next((fight[place.who] for _, place in turns_ahead(fight)), None)


def clock_holder(fight: Fight) -> int:
    """Whose place the round has reached, even while a held turn cuts in."""
    return fight.cut_off[0] if fight.cut_off else fight.turn


def lasting(fight: Fight, text: str, rounds: int, dice: int = 0) -> Condition:
    """A condition that ends at this same point, so many rounds on. With 0 rounds it is untimed."""
    if not rounds:
        return Condition(text, dice)
    if not fight.round:
        return Condition(text, dice, rounds + 1, ROUND_START)
    return Condition(text, dice, fight.round + rounds, fight.phase, clock_holder(fight))


def rounds_left(fight: Fight, condition: Condition) -> int:
    """How many rounds a timed condition still runs, counting a part of one."""
    left = condition.ends_round - max(fight.round, 1)
    return left + bool(fight.round and not _reached(fight, condition))


def _reached(fight: Fight, condition: Condition) -> bool:
    if fight.phase != condition.ends_at:
        return fight.phase < condition.ends_at
    return Place(condition.ends_with, condition.ends_at) not in to_come(fight)
