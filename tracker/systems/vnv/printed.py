"""Values from a printed sheet. Only those that differ from the formula are kept."""

from collections.abc import Collection

from attrs import evolve

from tracker.model.keys import Table
from tracker.model.text import listed
from tracker.systems.vnv import derived, sheet
from tracker.systems.vnv.character import Character, Rules


def kept(who: Character) -> list[str]:
    return [name for name in derived.LABELS if getattr(who, f"printed_{name}")]


def _without(who: Character, *names: str) -> Character:
    blanks: Table = {f"printed_{name}": "" for name in names}
    return evolve(who, **blanks)


def redundant(rules: Rules, who: Character, among: Collection[str]) -> list[str]:
    """Those that can go, one after another, with no change to the sheet."""
    found, shown = list[str](), sheet.values(rules, who) if among else {}
    for name in (name for name in kept(who) if name in among):
        if sheet.values(rules, _without(who, *found, name)) == shown:
            found.append(name)
    return found


def tidied(rules: Rules, before: Character, who: Character, typed: Collection[str]) -> Character:
    """Without the values that the formula gives, or gave until the scores were changed."""
    if has_new_scores(before, who):
        rolled = {"hit_points"} if who.hp_dice or "hp" in typed else set()
        who = _without(who, *redundant(rules, before, {*kept(before)} - {*typed} - rolled))
    return _without(who, *redundant(rules, who, derived.LABELS.keys() & {*typed}))


def has_new_scores(before: Character, who: Character) -> bool:
    """Whether an edit has changed what the formulas start from."""
    changed = any(getattr(before, name) != getattr(who, name) for name in derived.SOURCES)
    return bool(before.max_hp) and changed


def reminder(rules: Rules, who: Character) -> str:
    """Which values did not follow the scores."""
    worked_out = sheet.values(rules, _without(who, *kept(who)))
    values = [
        f"{derived.LABELS[name]} {getattr(who, f'printed_{name}')} (worked out: {worked_out[name]})"
        for name in kept(who)
    ]
    return f"{who.name} keeps the printed {listed(values)}. Empty one to have it worked out."
