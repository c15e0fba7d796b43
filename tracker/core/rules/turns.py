"""The order, and whose turn it is.

A combatant counts the places in this round that have gone by for them. The turn passes to the
first place that has not, so no edit to the order makes anyone act twice.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from attrs import evolve

from tracker.core import limits
from tracker.core.dice.rolls import INITIATIVE, Call
from tracker.core.fight.combatant import NOBODY, Combatant, Condition
from tracker.core.fight.draft import MOST_ROLLS_A_LINE, Draft, Someone
from tracker.core.fight.order import Place
from tracker.core.fight.state import Fight
from tracker.core.rules.system import system_of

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


def up_next(fight: Fight) -> Combatant | None:
    """Nobody, at the end of a round whose successor has yet to roll its order."""
    later = fight.system.turn_order.carried_over(fight.order)
    those = (fight[place.who] for place in chain(rest_of_round(fight), later))
    return next((who for who in those if who.fighting), None)


def _call_initiative(draft: Draft, those: Sequence[Combatant]) -> list[Call]:
    calls = [
        Call(INITIATIVE, who, system_of(draft.fight).call_initiative(draft, who), index=who.id)
        for who in those
    ]
    draft.dice.announce(*calls)
    return calls


def roll_initiative(draft: Draft, those: Sequence[Combatant]) -> None:
    """Give them new places in the order."""
    system, rules, calls = draft.system, draft.rules, _call_initiative(draft, those)
    ids = {who.id for who in those}
    ranked, working = [], []
    for who, call in zip(those, calls, strict=True):
        roll = draft.dice.roll(call)
        working.append(f"{who.name}: {roll}")
        rank = system.tie_break(rules, who)
        ranked += [(-at, -rank, who.id) for at in system.turn_order.counts(who, roll.total)]
    # Newcomers are merged in, so ties that the GM has swapped stay swapped.
    kept = [place for place in reversed(draft.fight.order) if place.who not in ids]
    order = []
    for key in sorted(ranked):
        while kept and _rank(draft, kept[-1]) <= key:
            order.append(kept.pop())
        order.append(Place(key[2], -key[0]))
    draft.fight = evolve(draft.fight, order=(*order, *reversed(kept)))
    if len(working) <= MOST_ROLLS_A_LINE:
        draft.note("Initiative.", " · ".join(working), tone="quiet")
    else:
        draft.note("Initiative.", tone="quiet", details=working)


def _rank(draft: Draft, place: Place) -> tuple[int, int, int]:
    return -place.at, -draft.system.tie_break(draft.rules, draft[place.who]), place.who


def join(draft: Draft, those: Sequence[Combatant]) -> None:
    """Put newcomers into a round under way. Places that it has passed wait for the next."""
    those = [who for who in those if who.takes_turns]
    if not draft.fight.round or not those:
        return
    roll_initiative(draft, those)
    fight = draft.fight
    now = Place(clock_holder(fight), fight.phase)
    if now in fight.order:
        passed = Counter(place.who for place in fight.order[: fight.order.index(now)])
    else:
        passed = Counter(place.who for place in fight.order if place.at > fight.phase)
    for who in those:
        draft.put(evolve(draft[who.id], turns_used=max(who.turns_used, passed[who.id])))
    if fight.turn == NOBODY:
        _move_on(draft)


def leave(draft: Draft, who: Combatant) -> None:
    """Take someone out of the order. If it was their turn, the turn passes."""
    fight = draft.fight
    draft.fight = evolve(
        draft.fight,
        order=tuple(place for place in fight.order if place.who != who.id),
        cut_off=tuple(each for each in fight.cut_off if each != who.id),
    )
    if fight.turn == who.id:
        _move_on(draft)


def _move_on(draft: Draft) -> None:
    if any(draft[place.who].fighting for place in draft.fight.order):
        pass_turn(draft)
    else:
        first = next(iter(draft.fight.order), Place(NOBODY, draft.fight.phase))
        draft.fight = evolve(draft.fight, turn=first.who, cut_off=())


def end_turn(draft: Draft) -> None:
    if who := draft.fight.acting:
        system_of(draft.fight).turn_ends(draft, who)


def pass_turn(draft: Draft) -> None:
    """Go on to the next who can act, in this round or a new one."""
    if not pass_within_round(draft):
        begin_round(draft)


def pass_within_round(draft: Draft) -> bool:
    while draft.fight.cut_off:
        *others, resumed = draft.fight.cut_off
        draft.fight = evolve(draft.fight, cut_off=tuple(others))
        if draft[resumed].fighting:
            draft.fight = evolve(draft.fight, turn=resumed)
            draft.note(f"{draft[resumed].name} goes on.", tone="quiet")
            return True
    for place in to_come(draft.fight):
        who = draft[place.who]
        # A second place in the round brings a fresh action.
        acted = 0 if who.turns_used else who.acted
        draft.put(evolve(who, turns_used=who.turns_used + 1, acted=acted, holding=False))
        if who.fighting:
            draft.fight = evolve(draft.fight, turn=who.id, phase=place.at)
            _expire(draft)
            system_of(draft.fight).turn_begins(draft, draft[who.id])
        if draft[who.id].fighting:
            draft.note(f"{who.name} to act.", tone="quiet")
            return True
    return False


def begin_round(draft: Draft) -> None:
    first = not draft.fight.round
    for who in list(draft.fight):
        if who.holding:
            draft.note(f"{who.name}'s held turn lapsed.")
            system_of(draft.fight).turn_ends(draft, who)
        draft.put(refreshed(draft.fight, draft[who.id]))
    draft.fight = evolve(draft.fight, round=draft.fight.round + 1, cut_off=(), phase=ROUND_START)
    draft.say(f"Round {draft.fight.round}", tone="round")
    # In mid-fight the order says who is in it: someone may be on their way out.
    staying = draft.system.turn_order.carried_over(draft.fight.order)
    placed = {place.who for place in draft.fight.order} - {place.who for place in staying}
    rolling = [who for who in draft.fight if who.takes_turns and (first or who.id in placed)]
    if not first:
        _call_initiative(draft, rolling)
        system_of(draft.fight).between_rounds(draft)
    if rolling:
        roll_initiative(draft, rolling)
    if not pass_within_round(draft):
        draft.fight = evolve(
            draft.fight, turn=draft.fight.order[0].who, phase=draft.fight.order[0].at
        )
        _expire(draft)


def refreshed(fight: Fight[Any, Any], who: Someone) -> Someone:
    """Someone with their marks for the round cleared."""
    if who.turns_used or who.holding or who.acted or who.actions != 1:
        who = evolve(who, turns_used=0, holding=False, actions=1, acted=0)
    cleared: Someone = fight.system.refresh(who)
    return cleared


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


def _expire(draft: Draft) -> None:
    let_rounds_pass(draft, 0)


def let_rounds_pass(draft: Draft, rounds: int) -> None:
    """End the timed conditions that run out within so many rounds."""
    for who in [each for each in draft.fight if each.conditions]:
        kept = []
        for condition in who.conditions:
            if not condition.ends_round:
                kept.append(condition)
            elif rounds_left(draft.fight, condition) > rounds:
                kept.append(evolve(condition, ends_round=condition.ends_round - rounds))
            else:
                draft.say(who, who.being(f"no longer {condition.text}."))
        if tuple(kept) != who.conditions:
            draft.put(evolve(who, conditions=tuple(kept)))
