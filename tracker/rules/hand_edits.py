"""Checking a hand edit of a save, turning it into an event, and describing what an edit changed."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve, fields

from tracker.model import keys, limits
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft, scratch_draft
from tracker.model.events import Entry, Event, apply, event_between
from tracker.model.fight import EVENT_FIELDS, Fight
from tracker.model.keys import Key
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import join_words, quote_briefly
from tracker.model.turn_order import Place
from tracker.rules import cast_merging, from_keys, to_keys, turns

# Keys that have no `attribute` because special code handles them, and the field that each sets.
_FIELDS_OF_SPECIAL_KEYS = {"hp": "max_hp", "hp_now": "hp", "count": "count", "standing": "standing"}
# For these keys 0 means "not set", so the log shows only the new value and not "0 → 3".
_WORDS_WHEN_FIRST_SET = {
    "arrives": "arrives in round {}",
    "front": "a front of {}",
}


def describe_changes(fight: Fight, before: Combatant, after: Combatant) -> str:
    """Return the changed keys in words, such as "armor 2 → 3 and now hidden", or "none"."""

    def words(key: Key, old: object, new: object) -> str:
        if isinstance(new, bool):
            return f"{'now' if new else 'no longer'} {key.label}"
        if key.name.endswith("breaks_at") and not old:
            return after.morale_phrase
        if key.name in _WORDS_WHEN_FIRST_SET and not old:
            return _WORDS_WHEN_FIRST_SET[key.name].format(new)
        shown = (
            (key.show(each) or "none")[: limits.NAME] for each in (old, new) if each is not None
        )
        return f"{key.label} {' → '.join(shown)}"

    return join_words([words(*each) for each in changed_keys(fight, before, after)]) or "none"


def changed_keys(
    fight: Fight, before: Combatant, after: Combatant
) -> list[tuple[Key, object, object]]:
    """Return each key whose value differs, with its old and its new value."""
    old = {key.name: value for key, value in to_keys.key_values(fight, before)}
    pairs = ((key, old.get(key.name), new) for key, new in to_keys.key_values(fight, after))
    return [(key, was, now) for key, was, now in pairs if was != now]


def with_damage_taken_corrected(before: Combatant, who: Combatant) -> Combatant:
    """Return the combatant with `taken` and `fell` adjusted to match corrected hit points."""
    more = (who.max_hp - who.hp) - (before.max_hp - before.hp) if who.max_hp == before.max_hp else 0
    fell = who.fell and who.members_up <= before.members_up
    return evolve(who, taken=max(0, who.taken + more), fell=fell)


def check_turn_order(fight: Fight) -> None:
    """Refuse a fight whose `order`, `turn` and `round` do not agree."""
    placed = {place.who for place in fight.order}
    if unknown_ids := placed - fight.combatants.keys():
        raise Refusal(f"`order` has id {min(unknown_ids)}, which no combatant has. Take it out.")
    if not {fight.turn, *fight.cut_off} <= (placed or {NOBODY}):
        raise Refusal(f"`turn` is {fight.turn}, which is not an id in `order`. Pick one that is.")
    fight.system.turn_order.check(fight.order)
    if fight.round < 0 or (placed and not fight.round):
        raise Refusal(
            f"`round` is {fight.round}, but a fight with an order is in round 1 or later."
        )


def event_for_hand_edit(before: Fight, edited: Fight, why: str) -> Event:
    """Return the event for a hand edit, including its consequences for statuses and the order."""
    draft = scratch_draft(edited)
    faults, descriptions = Faults(), []
    for who in edited:
        old = before.combatants.get(who.id)
        with faults.at(f"combatant {quote_briefly(who.name)}"):
            if who != old:
                now = draft.put(_validate_edit(draft, old, who))
                change = f": {describe_changes(edited, old, now)}" if old else " added"
                descriptions.append((old or who).name + change)
    faults.refuse()
    keys.require_distinct(who.name for who in draft.fight)
    gone = [who for who in before if who.id not in edited.combatants]
    descriptions += [f"{who.name} removed" for who in gone]
    descriptions += [
        name for name in EVENT_FIELDS if getattr(before, name) != getattr(edited, name)
    ]
    for who in gone:
        draft.put(who)  # put them back for now, so that their turn can be passed on
    draft.fight = evolve(draft.fight, order=_highest_first(edited.order))
    check_turn_order(draft.fight)
    if edited.turn != before.turn and edited.turn:
        _jump_to(draft, edited.turn)
    repair_order(draft, gone)
    entry = Entry(f"{why}: {'; '.join(descriptions)}.", tone="note")
    return event_between(before, draft.fight, (entry, *draft.log))


def repair_order(draft: Draft, gone: Sequence[Combatant]) -> None:
    """Remove the `gone` combatants, and make the order hold exactly those who take turns."""
    for who in [*gone, *(who for who in draft.fight if not who.takes_turns)]:
        turns.remove_from_order(draft, who)
    for who in gone:
        draft.drop(who)
    placed = {place.who for place in draft.fight.order}
    turns.add_to_order(draft, [who for who in draft.fight if who.id not in placed])


def replay_edit(event: Event, was: Fight, fight: Fight, dice: Roller) -> Event:
    """Apply a step that was not a command, such as a hand edit, to a fight that was amended.

    A hand edit sets the same values again. A correction from an earlier chapter applies the same
    difference instead. `was` is the fight that the step was first applied to.
    """
    if fight == was:
        return event
    if not {*event.changed, *event.removed} <= fight.combatants.keys():
        raise Refusal("It changes someone who is not in the fight.")
    became = apply(was, event)
    draft = Draft(apply(fight, evolve(event, removed=())), dice)
    if event.corrects:
        present, absentees = cast_merging.replay_correction(event, was, fight)
        event = evolve(event, absentees=tuple(absentees))
        for each in (*(fight[who] for who in event.changed), *present):
            draft.put(each)
    else:
        for who in event.changed:
            if fight[who] != was[who]:
                draft.put(cast_merging.with_consistent_status(fight, draft[who], became[who]))
    if fight.order != was.order:
        order = _with_moves(fight.order, was.order, became.order) if draft.fight.round else ()
        draft.fight = evolve(draft.fight, order=order)
    if draft.fight.turn not in (NOBODY, *draft.fight.combatants):
        raise Refusal("It gives the turn to someone who is not in the fight.")
    repair_order(draft, [draft[who] for who in event.removed])
    keys.require_distinct(who.name for who in draft.fight)
    check_turn_order(draft.fight)
    again = event_between(fight, draft.fight, event.log)
    return evolve(again, corrects=event.corrects, rules=event.rules, absentees=event.absentees)


def _with_moves(
    order: Sequence[Place], before: Sequence[Place], after: Sequence[Place]
) -> tuple[Place, ...]:
    """Return `order` with the places that changed between `before` and `after` put in."""
    given = set(after) - set(before)
    moved = {place.who for place in given}
    places = [place for place in order if place.who not in moved]
    places += [place for place in after if place.who in moved]
    return _highest_first(places)


def _highest_first(places: Sequence[Place]) -> tuple[Place, ...]:
    return tuple(sorted(places, key=lambda place: -place.at))


def _validate_edit(draft: Draft, old: Combatant | None, who: Combatant) -> Combatant:
    """Return a hand-edited combatant as `set` or `add` would have made them, or refuse."""
    fight = draft.fight
    if not old:
        values = from_keys.read(draft, to_keys.as_table(fight, who, present=True))
        blank = fight.system.combatant(id=who.id, name=who.name)
        made = from_keys.with_keys_set(draft, blank, values)
        return evolve(made, conditions=who.conditions, turns_used=who.turns_used)
    # A key cannot say when a condition ends, so conditions are taken as they are.
    typed = {
        key.name: to_keys.to_toml_value(key.write(new))
        for key, _, new in changed_keys(fight, old, who)
        if key.name != "conditions"
    }
    if who.max_hp != old.max_hp and not who.count:
        typed["hp"] = who.max_hp
    keyed = {key.attribute for key in from_keys.all_keys(fight) if key.name != "conditions"}
    keyed.update(_FIELDS_OF_SPECIAL_KEYS.values())
    names = (each.name for each in fields(type(who)) if each.name not in keyed)
    others = {
        name: getattr(who, name) for name in names if getattr(who, name) != getattr(old, name)
    }
    try:
        values = from_keys.read(draft, typed)
        validated = from_keys.with_keys_set(draft, evolve(old, **others), values)
    except Refusal as refusal:
        raise Refusal(*(_with_field_name(fight, fault) for fault in refusal.faults)) from None
    for name, value in others.items():
        if getattr(validated, name) != value:
            raise Refusal(f"`{name}` is worked out from other values. Edit those instead.")
    if others.keys() & {"taken", "fell"}:
        return validated
    return with_damage_taken_corrected(old, validated)


def _with_field_name(fight: Fight, fault: str) -> str:
    """Return a fault that starts with a key, with the save's name for that field in its place."""
    names = {key.name: key.attribute for key in from_keys.all_keys(fight)} | _FIELDS_OF_SPECIAL_KEYS
    place, colon, cause = fault.partition(": ")
    field = names.get(place.strip("`"))
    return f"`{field}`{colon}{cause}" if field else fault


def _jump_to(draft: Draft, turn: int) -> None:
    """Move the round to a combatant's first place, and count all earlier places as used."""
    order = draft.fight.order
    index = next(index for index, place in enumerate(order) if place.who == turn)
    passed = Counter(place.who for place in order[: index + 1])
    for who in list(draft.fight):
        draft.put(evolve(who, turns_used=passed[who.id]))
    draft.fight = evolve(draft.fight, phase=order[index].at, cut_off=())
