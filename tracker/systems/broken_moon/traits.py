"""Guesses the kind of a trait whose sheet gives none, and which trait goes with a weapon."""

import re
from collections.abc import Sequence

from attrs import astuple, evolve, frozen

from tracker.api.text import fold_name

from .character import ATTACKING, Character, Rules, Trait, TraitKind, Weapon

RESISTANCE = "resistance"  # in the table of trait words, marks a trait that gives `resist_magic`
SHORTEST_STEM = 3  # letters, as in "axe" and "bow"


@frozen
class TraitWithoutKind(Trait):
    """A trait that was typed with no kind. `assign_kinds` turns it into a plain `Trait`."""


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", fold_name(name))


def _look_up_name(rules: Rules, name: str) -> str:
    """Look a name up in the table of trait words. The longest phrase wins, then the last one."""
    words = _words(name)
    for length in range(len(words), 0, -1):
        for start in reversed(range(len(words) - length + 1)):
            if found := rules.trait_words.get(" ".join(words[start : start + length])):
                return found
    return ""


def with_kind_from_name(rules: Rules, trait: Trait) -> Trait:
    """Return the trait with the kind that its name suggests, if it needs one."""
    found = _look_up_name(rules, trait.name)
    is_really_strength = trait.kind == "physical" and found == "strength"
    if found and (isinstance(trait, TraitWithoutKind) or is_really_strength):
        kinds: dict[str, TraitKind] = {kind: kind for kind in (*ATTACKING, "magic")}
        return _with_kind(trait, kinds.get(found, "other"))
    return trait


def _with_kind(trait: Trait, kind: TraitKind) -> Trait:
    return evolve(Trait(*astuple(trait)), kind=kind)


def assign_kinds(rules: Rules, traits: Sequence[Trait], attack: str = "") -> tuple[Trait, ...]:
    """Give each trait a kind. If none can attack, the best unknown one becomes a combat trait."""
    named = [with_kind_from_name(rules, trait) for trait in traits]
    unknown = [each for each in named if isinstance(each, TraitWithoutKind)]
    best = None
    if not attack and not any(each.kind in ATTACKING for each in named):
        # Between equals, Knife is likelier to be for fighting than Scholar is.
        armed = [it for it in unknown if not rules.weapons.keys().isdisjoint(_words(it.name))]
        best = max(unknown, key=lambda each: (each.dice, each in armed), default=None)
    return tuple(
        _with_kind(each, "combat" if each is best else "other") if each in unknown else each
        for each in named
    )


def resistance_dice(rules: Rules, who: Character) -> int:
    """Return the dice of the character's best trait that resists magic, or 0."""
    found = (trait.dice for trait in who.traits if _look_up_name(rules, trait.name) == RESISTANCE)
    return max(found, default=0)


def update_resistance(rules: Rules, before: Character, who: Character) -> Character:
    """Make `resist_magic` match the changed traits, unless the GM had set it by hand."""
    if before.resist_magic != resistance_dice(rules, before):
        return who
    return evolve(who, resist_magic=resistance_dice(rules, who))


def matching_weapon(who: Character, weapon: Weapon) -> list[Trait]:
    """Return the combat traits that share a word with a weapon, as Slinger does with a sling."""

    def matches(word: str, noun: str) -> bool:
        if min(len(word), len(noun)) < SHORTEST_STEM:
            return False
        return word.startswith(noun) or noun.endswith(word.removesuffix("s"))

    # The last word is what the weapon is: a "light rifle" has nothing to do with "Light fingers".
    last_word = _words(weapon.name)[-1:]
    return [
        trait
        for trait in who.best_traits("combat")
        if any(matches(word, noun) for word in _words(trait.name) for noun in last_word)
    ]
