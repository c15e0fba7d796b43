"""How far the round has got, who acts next, and when timed conditions end."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from tracker.model import limits
from tracker.model.combatant import Combatant, Condition
from tracker.model.fight import Fight
from tracker.model.turn_order import Place

ROUND_START = 10 * limits.NUMBER  # a count above any initiative


def places_to_come(fight: Fight) -> Iterator[Place]:
    """Yield the places in the order that this round has not reached yet."""
    seen: dict[int, int] = {}
    for place in fight.order:
        seen[place.who] = nth = seen.get(place.who, 0) + 1
        if nth > fight.combatants[place.who].turns_used:
            yield place


def rest_of_round(fight: Fight) -> Iterator[Place]:
    """Return the places of those who will still act in this round, after the current turn."""
    resuming = (Place(who, fight.phase) for who in reversed(fight.cut_off))
    return (place for place in chain(resuming, places_to_come(fight)) if fight[place.who].fighting)


def turns_ahead(fight: Fight) -> Iterator[tuple[int, Place]]:
    """Yield the coming turns with their round, leaving out those that a condition will skip.

    It covers the rest of this round, and the next round if its order is already known.
    """
    next_order = fight.system.turn_order.carried_over(fight.order)
    later = (place for place in next_order if fight[place.who].fighting)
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
    ends = condition.ends_round, -condition.ends_at
    return not condition.ends_round or (round, -place.at) < ends


def up_next(fight: Fight) -> Combatant | None:
    """Return who acts next, or None if that depends on the next round's initiative."""
    return next((fight[place.who] for _, place in turns_ahead(fight)), None)


def whose_place(fight: Fight) -> int:
    """Return whose place the round has reached. A held turn that cuts in does not change it."""
    return fight.cut_off[0] if fight.cut_off else fight.turn


def timed_condition(fight: Fight, text: str, rounds: int) -> Condition:
    """Return a condition that ends at this point in the order after `rounds`, or never for 0."""
    if not rounds:
        return Condition(text)
    if not fight.round:
        return Condition(text, ends_round=rounds + 1, ends_at=ROUND_START)
    ends_round = fight.round + rounds
    return Condition(text, ends_round=ends_round, ends_at=fight.phase, ends_with=whose_place(fight))


def rounds_left(fight: Fight, condition: Condition) -> int:
    """Return how many rounds a timed condition has left, rounded up."""
    left = condition.ends_round - max(fight.round, 1)
    return left + bool(fight.round and not _has_reached_end(fight, condition))


def _has_reached_end(fight: Fight, condition: Condition) -> bool:
    if fight.phase != condition.ends_at:
        return fight.phase < condition.ends_at
    return Place(condition.ends_with, condition.ends_at) not in places_to_come(fight)
