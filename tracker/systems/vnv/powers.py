"""Gaining and losing a power."""

from collections.abc import Collection

from attrs import evolve

from tracker.api import Call, Table, limits
from tracker.api.text import fold_name, normalize_keyword

from . import derived, units, weapons
from .character import MAX_SCORE, SCORES, Character, Draft, Power, Rules, Weapon

_FIELDS_CHANGED = (*SCORES, "weight", "armor")


def find_in_tables(rules: Rules, name: str) -> Table | None:
    entries = (entry for table in rules.powers.values() for entry in table)
    return next((entry for entry in entries if fold_name(entry["name"]) == fold_name(name)), None)


def _weapons_without(who: Character, name: str) -> tuple[Weapon, ...]:
    return tuple(each for each in who.weapons if fold_name(each.name) != fold_name(name))


def gain(draft: Draft, who: Character, entry: Table) -> Character:
    """Return the character with a power from the tables. Call `within_limits` after the last."""
    changes: Table = {
        score: draft.dice.roll(Call("effect", None, entry[score])).total
        for score in SCORES
        if score in entry
    }
    effects = [f"{score.capitalize()} {change:+}" for score, change in changes.items()]
    if "weight" in entry:
        weight = min(limits.NUMBER, max(1, round(who.weight * entry["weight"])))
        changes["weight"] = weight - who.weight
        effects.append(f"weight ×{units.as_decimal(entry['weight'])}")
    if "armor" in entry:
        changes["armor"] = entry["armor"]
        effects.append(f"armor {entry['armor']}")
    if "damage" in entry or "effect" in entry:
        attack = {key.name: entry[key.name] for key in weapons.KEYS if key.name in entry}
        others = _weapons_without(who, entry["name"])
        who = evolve(who, weapons=(*others, weapons.read(draft.rules, attack)))
    text = "; ".join(filter(None, [entry.get("text", ""), *effects]))
    copied = {key: entry[key] for key in ("name", "move", "cost", "defense") if key in entry}
    power = Power(text=text, **copied, **changes)
    defenses = tuple(dict.fromkeys(filter(None, (*who.defenses, power.defense))))
    return _apply_changes(evolve(who, powers=(*who.powers, power), defenses=defenses), power, 1)


def _without_power(who: Character, power: Power) -> Character:
    kept = {normalize_keyword(each.defense) for each in who.powers}
    gone = {normalize_keyword(power.defense)} - kept
    defenses = tuple(each for each in who.defenses if normalize_keyword(each) not in gone)
    who = evolve(who, weapons=_weapons_without(who, power.name), defenses=defenses)
    return _apply_changes(who, power, -1)


def _apply_changes(who: Character, power: Power, sign: int) -> Character:
    values: Table = {it: getattr(who, it) + sign * getattr(power, it) for it in _FIELDS_CHANGED}
    return evolve(who, **values)


def within_limits(who: Character) -> Character:
    scores: Table = {score: max(0, min(MAX_SCORE, getattr(who, score))) for score in SCORES}
    return evolve(who, weight=max(1, who.weight), armor=max(0, who.armor), **scores)


def apply_edit(
    draft: Draft, before: Character, who: Character, typed: Collection[str]
) -> Character:
    """Apply the effects of powers that an edit added or removed, except to keys that it `typed`."""
    had = {fold_name(each.name): each for each in before.powers}
    # A power that is typed as a bare name is one that they had, or else is looked up.
    powers = [had.get(fold_name(it.name), it) if it == Power(it.name) else it for it in who.powers]
    added = [it for it in powers if it == Power(it.name) and fold_name(it.name) not in had]
    entries = {power: find_in_tables(draft.rules, power.name) for power in added}
    now = evolve(who, powers=tuple(it for it in powers if not entries.get(it)))
    kept = {fold_name(each.name) for each in powers}
    for power in (power for name, power in had.items() if name not in kept):
        now = _without_power(now, power)
        listed = find_in_tables(draft.rules, power.name) or {}
        is_on_record = any(getattr(power, it) for it in _FIELDS_CHANGED)
        if listed.keys() & _FIELDS_CHANGED and not is_on_record:
            words = f"What {power.name} added to the scores is not on record. Take it off by hand."
            draft.note(words, tone="warning")
    for power, entry in entries.items():
        if entry:
            now = gain(draft, now, entry)
            draft.note(f"{who.name} gained {now.powers[-1].name}: {now.powers[-1].text}.")
        else:
            draft.note(f"{power.name} is in no table of powers, so it is only a name on the sheet.")
    old_change = derived.agility_change_for_weight(draft.rules, who.weight)
    new_change = derived.agility_change_for_weight(draft.rules, max(1, now.weight))
    now = within_limits(evolve(now, agility=now.agility + new_change - old_change))
    as_typed: Table = {name: getattr(who, name) for name in _FIELDS_CHANGED if name in typed}
    return evolve(now, **as_typed)
