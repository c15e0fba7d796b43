"""The GM's corrections: put into words, and made whole when they come from a hand-edited save."""

from collections import Counter
from random import Random

from tracker.core import limits, roster, turns
from tracker.core.draft import Draft
from tracker.core.events import Entry, Event, difference
from tracker.core.fight import CLOCK, NOBODY, Combatant, Fight
from tracker.core.keys import Key
from tracker.core.refusal import Faults, Refusal
from tracker.core.rolls import Roller
from tracker.core.text import brief, listed


def changes(fight: Fight, before: Combatant, after: Combatant) -> str:
    def shown(key: Key, value: object) -> str:
        return (key.show(value) or "none")[: limits.NAME]

    old = {key.name: value for key, value in roster.key_values(fight, before)}
    found = [
        f"{key.name} {shown(key, old[key.name])} → {shown(key, value)}"
        if key.name in old
        else f"{key.name} {shown(key, value)}"
        for key, value in roster.key_values(fight, after)
        if value != old.get(key.name)
    ]
    return listed(found) or "the sheet is as it was"


def check_clock(fight: Fight) -> None:
    placed = {place.who for place in fight.order}
    if strangers := placed - fight.combatants.keys():
        raise Refusal(f"`order` has id {min(strangers)}, which no combatant has. Take it out.")
    if not {fight.turn, *fight.cut_off} <= (placed or {NOBODY}):
        raise Refusal(f"`turn` is {fight.turn}, which is not an id in `order`. Pick one that is.")
    if fight.round < 0 or (placed and not fight.round):
        raise Refusal(
            f"`round` is {fight.round}, but a fight with an order is in round 1 or later."
        )


def correction(before: Fight, edited: Fight) -> Event:
    """The event for a hand edit, with whatever must follow from it: statuses, and the order."""
    draft = Draft(edited, Roller(Random(0)))
    faults, said = Faults(), []
    for who in edited:
        old = before.combatants.get(who.id)
        with faults.at(f"combatant {brief(who.name)}"):
            if who != old:
                now = draft.put(_vetted(draft, old or who, who))
                said.append(
                    f"{old.name}: {changes(edited, old, now)}" if old else f"{who.name} added"
                )
    faults.refuse()
    gone = [who for who in before if who.id not in edited.combatants]
    said += [f"{who.name} removed" for who in gone]
    said += [name for name in CLOCK if getattr(before, name) != getattr(edited, name)]
    for who in gone:
        draft.put(who)  # for just long enough to pass the turn on
    check_clock(draft.fight)
    if edited.turn != before.turn and edited.turn:
        _jump_to(draft, edited.turn)
    for who in [*gone, *(who for who in edited if not who.takes_turns)]:
        turns.leave(draft, who)
    for who in gone:
        draft.drop(who)
    placed = {place.who for place in draft.fight.order}
    turns.join(draft, [who for who in draft.fight if who.id not in placed])
    entry = Entry(f"Correction, from a hand edit of the save: {'; '.join(said)}.", tone="note")
    return difference(before, draft.fight, "", (entry, *draft.log))


def _vetted(draft: Draft, old: Combatant, who: Combatant) -> Combatant:
    """Hold an edited combatant to the checks that a file's would meet."""
    values = roster.read(draft, roster.describe(draft.fight, who, present=True))
    roster.amend(draft, draft.system.combatant(id=who.id, name=who.name), values)
    return roster.reconcile(draft.fight, old, who, status_set=who.status != old.status)


def _jump_to(draft: Draft, turn: int) -> None:
    order = draft.fight.order
    index = next(index for index, place in enumerate(order) if place.who == turn)
    passed = Counter(place.who for place in order[: index + 1])
    for who in list(draft.fight):
        draft.update(who, turns_used=passed[who.id])
    draft.set_clock(phase=order[index].at, cut_off=())
