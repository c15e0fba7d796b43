"""The turn order: rolling initiative, passing the turn, and starting rounds.

Each combatant counts how many of their own places in this round have gone by. The turn passes to
the first place that has not gone by, so no edit to the order makes anyone act twice.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from tracker.model.armies import by_series
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.command import KEPT_BACK
from tracker.model.dice.pool import Roll
from tracker.model.dice.rolls import INITIATIVE, Call
from tracker.model.draft import MAX_ROLLS_PER_LINE, AnyCombatant, Draft, name_several
from tracker.model.fight import Fight
from tracker.model.lifetimes import Lasts, with_fields_reset
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.model.turn_order import Place
from tracker.rules import effects
from tracker.rules.round_clock import ROUND_START, places_to_come, whose_place

MAX_LOST_ROUNDS = 100
TOGETHER = "together"  # the flag that makes numbered copies share one initiative roll


class Standstill(Refusal):
    """Raised when every combatant loses their turn, round after round."""


def _call_initiative(draft: Draft, combatants: Sequence[Combatant]) -> list[Call]:
    """Return an initiative call for each combatant. Copies that roll together share one."""
    first_calls: dict[object, Call] = {}
    calls = []
    for who in combatants:
        series = (series_name(who.name), who.side) if draft.command.has(TOGETHER) else who.id
        if series not in first_calls or (INITIATIVE, who.id) in draft.dice.called:
            pool = draft.system.call_initiative(draft, who)
            calls.append(Call(INITIATIVE, who, pool, index=who.id))
            first_calls.setdefault(series, calls[-1])
        else:
            calls.append(first_calls[series])
    draft.dice.announce(*calls)
    return calls


def roll_initiative(draft: Draft, combatants: Sequence[Combatant]) -> None:
    """Roll initiative for these combatants, and give them new places in the order."""
    system, rules, calls = draft.system, draft.rules, _call_initiative(draft, combatants)
    ids = {who.id for who in combatants}
    ranked, working, rolls = [], [], dict[int, Roll]()
    for who, call in zip(combatants, calls, strict=True):
        roll = rolls[call.index] = rolls.get(call.index) or draft.dice.roll(call)
        working.append(f"{who.name}: {roll}")
        rank = system.tie_break(rules, who)
        ranked += [(-at, -rank, who.id) for at in system.turn_order.counts(who, roll.total)]
    # Merge the new places in without sorting the old ones, so that ties stay as the GM swapped
    # them.
    kept = [place for place in reversed(draft.fight.order) if place.who not in ids]
    order = []
    for key in sorted(ranked):
        while kept and _initiative_sort_key(draft, kept[-1]) <= key:
            order.append(kept.pop())
        order.append(Place(key[2], -key[0]))
    draft.fight = evolve(draft.fight, order=(*order, *reversed(kept)))
    if len(working) <= MAX_ROLLS_PER_LINE:
        draft.note("Initiative.", " · ".join(working), tone="quiet")
    else:
        draft.note("Initiative.", tone="quiet", details=working)


def _initiative_sort_key(draft: Draft, place: Place) -> tuple[int, int, int]:
    return -place.at, -draft.system.tie_break(draft.rules, draft[place.who]), place.who


def add_to_order(draft: Draft, combatants: Sequence[Combatant]) -> None:
    """Add newcomers to the order in mid-round. Places that have gone by wait for the next round."""
    combatants = [who for who in combatants if who.takes_turns]
    if not draft.fight.round or not combatants:
        return
    roll_initiative(draft, combatants)
    fight = draft.fight
    now = Place(whose_place(fight), fight.phase)
    if now in fight.order:
        passed = Counter(place.who for place in fight.order[: fight.order.index(now)])
    else:
        passed = Counter(place.who for place in fight.order if place.at > fight.phase)
    for who in combatants:
        draft.put(evolve(draft[who.id], turns_used=max(who.turns_used, passed[who.id])))
        _record_losses(draft, draft[who.id], 0)
    if fight.turn == NOBODY:
        _pass_turn_if_anyone_can_act(draft)


def remove_from_order(draft: Draft, who: Combatant) -> None:
    """Remove a combatant from the order. If it was their turn, the turn passes."""
    fight = draft.fight
    if who.id in fight.combatants and (who.holding or who.id in (fight.turn, *fight.cut_off)):
        draft.put(evolve(who, holding=False))
        end_turn(draft, who.id)
    draft.fight = evolve(
        draft.fight,
        order=tuple(place for place in fight.order if place.who != who.id),
        cut_off=tuple(each for each in fight.cut_off if each != who.id),
    )
    if fight.turn == who.id:
        _pass_turn_if_anyone_can_act(draft)


def _pass_turn_if_anyone_can_act(draft: Draft) -> None:
    if any(draft[place.who].fighting for place in draft.fight.order):
        pass_turn(draft)
    else:
        first = next(iter(draft.fight.order), Place(NOBODY, draft.fight.phase))
        draft.fight = evolve(draft.fight, turn=first.who, cut_off=())


def end_turn(draft: Draft, who: int = NOBODY) -> None:
    if who := who or draft.fight.turn:
        draft.system.turn_ends(draft, draft[who])
        effects.turn_ends(draft, draft[who])


def pass_turn(draft: Draft) -> None:
    """Pass the turn to the next combatant who can act, starting a new round if necessary."""
    if not pass_within_round(draft):
        begin_round(draft)


def pass_within_round(draft: Draft) -> bool:
    """Pass the turn within this round. Return False if nobody is left to act in it."""
    while draft.fight.cut_off:
        *others, resumed = draft.fight.cut_off
        draft.fight = evolve(draft.fight, cut_off=tuple(others))
        if draft[resumed].fighting:
            draft.fight = evolve(draft.fight, turn=resumed)
            draft.note(f"{draft[resumed].name} goes on.", tone="quiet")
            return True
        end_turn(draft, resumed)
    return any(begin_turn(draft, place) for place in places_to_come(draft.fight))


def _next_places(fight: Fight, ids: Collection[int]) -> dict[int, Place]:
    """Return the next place in this round of each who has one, and is not in a turn already."""
    busy = {fight.turn, *fight.cut_off}
    places = (it for it in places_to_come(fight) if it.who in ids and it.who not in busy)
    return {it.who: it for it in reversed(list(places)) if not fight[it.who].holding}


def with_next_actions(fight: Fight, ids: Collection[int]) -> list[Combatant]:
    """Return those of these who have another turn to come, with the fresh action that it brings."""
    return [
        evolve(fight[who], acted=0) for who in _next_places(fight, ids) if fight[who].turns_used
    ]


@contextmanager
def next_turns_taken_now(draft: Draft, ids: Collection[int]) -> Iterator[None]:
    """Have these take their next turns in this round together, inside the `with` block."""
    turn, phase, log_start = draft.fight.turn, draft.fight.phase, len(draft.log)
    places = reversed(_next_places(draft.fight, ids).values())
    begun = [place.who for place in places if begin_turn(draft, place, early=True)]
    draft.fight = evolve(draft.fight, turn=turn, phase=phase)
    draft.log[log_start:] = [entry for entry in draft.log[log_start:] if entry.tone != "quiet"]
    yield
    for who in (*begun, *(it for it in ids if draft[it].holding)):
        draft.put(evolve(draft[who], holding=False))
        end_turn(draft, who)


def pass_to_holder(draft: Draft, among: Callable[[Combatant], bool]) -> bool:
    """Give a held turn its place as the round's last, if one would otherwise lapse."""
    holders = (who for who in draft.fight.lineup() if who.holding and who.fighting and among(who))
    if who := next(holders, None):
        draft.fight = evolve(draft.fight, turn=who.id)
        draft.say(draft.put(evolve(who, holding=False)), " cut in.")
    return bool(who)


def begin_turn(draft: Draft, place: Place, early: bool = False) -> bool:
    """Begin a turn, and return whether the combatant gets to act. A lost turn is ended at once.

    An `early` turn is ahead of its place, so time passes only for whoever takes it.
    """
    _expire_held_turn(draft, place.who)
    who = draft[place.who]
    # A second place in the round brings a fresh action.
    acted = 0 if who.turns_used else who.acted
    draft.put(evolve(who, turns_used=who.turns_used + 1, acted=acted))
    if who.fighting:
        draft.fight = evolve(draft.fight, turn=who.id, phase=place.at)
        effects.let_rounds_pass(draft, 0, [who] if early else None)
    # The game's hooks are only for those who can act, but everyone's conditions run down.
    hooks = (draft.system, effects) if who.fighting else (effects,)
    for each in hooks:
        each.turn_begins(draft, draft[who.id])
    if draft[who.id].fighting and not effects.loses_turn(draft, draft[who.id]):
        reminder = effects.describe_all(draft.fight, draft[who.id])
        draft.note(
            f"{who.name} to act: {reminder}." if reminder else f"{who.name} to act.", tone="quiet"
        )
        return True
    for each in hooks:
        each.turn_ends(draft, draft[who.id])
    return False


def cut_in(draft: Draft, who: Combatant) -> None:
    """Let a combatant take their held turn now. The interrupted turn continues afterwards."""
    fight = draft.fight
    cut_off = tuple(each for each in (*fight.cut_off, fight.turn) if each != who.id)
    draft.fight = evolve(fight, turn=who.id, cut_off=cut_off)
    draft.say(draft.put(evolve(who, holding=False)), " cut in.")


def _expire_held_turn(draft: Draft, who: int) -> None:
    if draft[who].holding:
        draft.note(f"{draft.put(evolve(draft[who], holding=False)).name}'s held turn lapsed.")
        end_turn(draft, who)


def begin_round(draft: Draft) -> None:
    """Begin the next round, and further ones until somebody gets a turn."""
    for _ in range(MAX_LOST_ROUNDS):
        _new_round(draft)
        if pass_within_round(draft):
            return
        if not any(who.fighting or who.due for who in draft.fight):
            first = next(iter(draft.fight.order), Place(NOBODY, draft.fight.phase))
            draft.fight = evolve(draft.fight, turn=first.who, phase=first.at)
            effects.let_rounds_pass(draft, 0)
            return
    raise Standstill(
        f"Nobody would get a turn for {MAX_LOST_ROUNDS} rounds. End a condition with `clear`.",
        verb="clear",
    )


def _new_round(draft: Draft) -> None:
    first = not draft.fight.round
    for who in list(draft.fight):
        _expire_held_turn(draft, who.id)
        _record_losses(
            draft, draft.put(reset_for_new_round(draft.fight, draft[who.id])), draft.fight.round
        )
    draft.fight = evolve(draft.fight, round=draft.fight.round + 1, cut_off=(), phase=ROUND_START)
    draft.say(f"Round {draft.fight.round}", tone="round")
    # After round 1, only those already in the order roll again, because a combatant who is being
    # removed is still in the fight at this point.
    staying = draft.system.turn_order.carried_over(draft.fight.order)
    placed = {place.who for place in draft.fight.order} - {place.who for place in staying}
    placed |= _bring_in_arrivals(draft)
    rolling = [who for who in draft.fight if who.takes_turns and (first or who.id in placed)]
    if not first:
        _call_initiative(draft, rolling)
        draft.system.between_rounds(draft)
    if rolling:
        roll_initiative(draft, rolling)


def _record_losses(draft: Draft, who: Combatant, round: int) -> None:
    """Round 0 is for those who came down already. Losses before initiative count in round 1."""
    if who.new_losses and (round or not who.taken):
        draft.put(evolve(who, losses=(*who.losses, (round, who.new_losses))))


def _bring_in_arrivals(draft: Draft) -> set[int]:
    """Bring in the reinforcements who are due in this round, and return their ids."""
    now, arrived = draft.fight.round, []
    for who in [each for each in draft.fight if each.due and each.arrives <= now]:
        if who.id in draft.command.those(KEPT_BACK):
            draft.put(evolve(who, arrives=now + 1))
        else:
            arrived.append(draft.put(evolve(who, waiting=False)))
    for copies in by_series(arrived):
        draft.say(*name_several(copies), " joined the fight.", tone="warning")
    return {who.id for who in arrived}


def reset_for_new_round(fight: Fight[Any, Any], who: AnyCombatant) -> AnyCombatant:
    """Return the combatant with everything that lasts for one round reset."""
    fresh: AnyCombatant = fight.system.refresh(with_fields_reset(who, Lasts.ROUND))
    return fresh
