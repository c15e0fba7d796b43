"""Values from a printed sheet. Only those that differ from the formula are kept."""

from collections.abc import Collection
from fractions import Fraction

from attrs import evolve

from tracker.api import Table
from tracker.api.text import join_words

from . import derived, sheet
from .character import Character, Rules


def overrides(who: Character) -> dict[str, str]:
    """Return the printed values that the character has, by name."""
    return {name: text for name in derived.STATS if (text := getattr(who, f"printed_{name}"))}


def _without_printed_values(who: Character, *names: str) -> Character:
    blanks: Table = {f"printed_{name}": "" for name in names}
    return evolve(who, **blanks)


def _redundant(rules: Rules, who: Character, among: Collection[str]) -> list[str]:
    """Return the names in `among` whose printed values can go without changing the sheet."""
    found, shown = list[str](), sheet.derived_values(rules, who) if among else {}
    for name in (name for name in overrides(who) if name in among):
        if sheet.derived_values(rules, _without_printed_values(who, *found, name)) == shown:
            found.append(name)
    return found


def drop_redundant(
    rules: Rules, before: Character, who: Character, typed: Collection[str]
) -> Character:
    """Drop each printed value that its formula gives, or gave until the scores were edited."""
    if has_new_scores(before, who):
        rolled = {"hit_points"} if who.hp_dice or "hp" in typed else set()
        who = _without_printed_values(
            who, *_redundant(rules, before, {*overrides(before)} - {*typed} - rolled)
        )
    return _without_printed_values(who, *_redundant(rules, who, derived.STATS.keys() & {*typed}))


def has_new_scores(before: Character, who: Character) -> bool:
    """Return whether an edit has changed what the formulas start from."""
    changed = any(getattr(before, name) != getattr(who, name) for name in derived.SOURCES)
    return bool(before.max_hp) and changed


def describe_overrides(rules: Rules, who: Character) -> str:
    """Return a note that names the printed values, which do not follow the scores."""
    worked_out = sheet.derived_values(rules, _without_printed_values(who, *overrides(who)))
    values = [
        f"{derived.STATS[name].label} {text} (worked out: {worked_out[name]})"
        for name, text in overrides(who).items()
    ]
    return f"{who.name} keeps the printed {join_words(values)}. Empty one to have it worked out."


def better_rounding(rules: Rules, who: Character) -> dict[str, str]:
    """Return the house rule for the other rounding of Basic Hits, if the printed values fit it."""
    affected = ("basic_hits", "hit_points", "heal")
    given = {name: Fraction(text) for name, text in overrides(who).items() if name in affected}

    def matching(rules: Rules) -> set[str]:
        values = derived.work_out(rules, _without_printed_values(who, *affected)).values
        return {name for name, number in given.items() if values[name].value == number}

    other = "up" if rules.basic_hits_round == "down" else "down"
    fits_better = matching(evolve(rules, basic_hits_round=other)) > matching(rules)
    return {"basic_hits_round": other} if fits_better else {}
