"""Gaining and losing a power."""

from collections.abc import Collection

from attrs import evolve

from tracker.model import limits
from tracker.model.dice.rolls import Call
from tracker.model.keys import Table
from tracker.model.text import fold, keyword
from tracker.systems.vnv import derived, weapons
from tracker.systems.vnv.character import MOST_SCORE, SCORES, Character, Power, Rules, Scene

_CHANGED = (*SCORES, "weight", "armor")


def entry_for(rules: Rules, name: str) -> Table | None:
    entries = (entry for table in rules.powers.values() for entry in table)
    return next((entry for entry in entries if fold(entry["name"]) == fold(name)), None)


def gain(draft: Scene, who: Character, entry: Table) -> Character:
    """Scores may go out of range here. `within_limits` comes after the last power."""
    changes = {
        score: draft.dice.roll(Call("effect", None, entry[score])).total
        for score in SCORES
        if score in entry
    }
    effects = [f"{score.capitalize()} {change:+}" for score, change in changes.items()]
    if "weight" in entry:
        changes["weight"] = (
            min(limits.NUMBER, max(1, round(who.weight * entry["weight"]))) - who.weight
        )
        effects.append(f"weight ×{derived.decimal(entry['weight'])}")
    if "armor" in entry:
        changes["armor"] = entry["armor"]
        effects.append(f"armor {entry['armor']}")
    if "damage" in entry or "effect" in entry:
        attack = {
            key: entry[key] for key in ("name", *(it.name for it in weapons.KEYS)) if key in entry
        }
        others = (each for each in who.weapons if fold(each.name) != fold(entry["name"]))
        who = evolve(who, weapons=(*others, weapons.read(draft.rules, attack)))
    text = "; ".join(filter(None, [entry.get("text", ""), *effects]))
    power = Power(
        entry["name"],
        text,
        entry.get("move", 0),
        entry.get("cost", 0),
        defense=entry.get("defense", ""),
        **changes,
    )
    defenses = tuple(dict.fromkeys(filter(None, (*who.defenses, power.defense))))
    return _changed(evolve(who, powers=(*who.powers, power), defenses=defenses), power, 1)


def _lose(who: Character, power: Power) -> Character:
    kept = {keyword(each.defense) for each in who.powers}
    gone = {keyword(power.defense)} - kept
    return evolve(
        _changed(who, power, -1),
        weapons=tuple(each for each in who.weapons if fold(each.name) != fold(power.name)),
        defenses=tuple(each for each in who.defenses if keyword(each) not in gone),
    )


def _changed(who: Character, power: Power, sign: int) -> Character:
    values: Table = {name: getattr(who, name) + sign * getattr(power, name) for name in _CHANGED}
    return evolve(who, **values)


def within_limits(who: Character) -> Character:
    scores: Table = {score: max(0, min(MOST_SCORE, getattr(who, score))) for score in SCORES}
    return evolve(who, weight=max(1, who.weight), armor=max(0, who.armor), **scores)


def edited(draft: Scene, before: Character, who: Character, typed: Collection[str]) -> Character:
    """Someone whose list of powers was edited. A value that was `typed` with it stands."""
    had = {fold(each.name): each for each in before.powers}
    named = [(had.get(fold(it.name), it) if it == Power(it.name) else it) for it in who.powers]
    entries = {
        it: entry_for(draft.rules, it.name)
        for it in named
        if it == Power(it.name) and fold(it.name) not in had
    }
    now = evolve(who, powers=tuple(it for it in named if not entries.get(it)))
    for power in (it for name, it in had.items() if all(fold(each.name) != name for each in named)):
        now = _lose(now, power)
        listed = entry_for(draft.rules, power.name) or {}
        if listed.keys() & _CHANGED and not any(getattr(power, name) for name in _CHANGED):
            draft.note(
                f"What {power.name} added to the scores is not on record. Take it off by hand.",
                tone="warning",
            )
    for power, entry in entries.items():
        if entry:
            now = gain(draft, now, entry)
            draft.note(f"{who.name} gained {now.powers[-1].name}: {now.powers[-1].text}.")
        else:
            draft.note(f"{power.name} is in no table of powers, so it is only a name on the sheet.")
    slowed = derived.agility_for(draft.rules, max(1, now.weight)) - derived.agility_for(
        draft.rules, who.weight
    )
    now = within_limits(evolve(now, agility=now.agility + slowed))
    standing: Table = {name: getattr(who, name) for name in _CHANGED if name in typed}
    return evolve(now, **standing)
