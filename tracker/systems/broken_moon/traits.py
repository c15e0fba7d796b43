"""What a trait is good for when its sheet does not say, and which trait a weapon is used with."""

import re
from collections.abc import Sequence

from attrs import astuple, evolve, frozen

from tracker.model.text import fold
from tracker.systems.broken_moon.character import (
    ATTACKING,
    Character,
    Rules,
    Trait,
    TraitKind,
    Weapon,
)

RESISTANCE = "resistance"  # in the table of words: it is never rolled, and gives `resist_magic`
SHORTEST_STEM = 3  # letters, as in "axe" and "bow"


@frozen
class Unsorted(Trait):
    """A trait as it was typed with no kind. `with_kinds` makes a `Trait` of it."""


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", fold(name))


def meaning(rules: Rules, name: str) -> str:
    """What the table of words says of a name. The longest phrase wins, and then the last word."""
    words = _words(name)
    for length in range(len(words), 0, -1):
        for start in reversed(range(len(words) - length + 1)):
            if found := rules.trait_words.get(" ".join(words[start : start + length])):
                return found
    return ""


def by_name(rules: Rules, trait: Trait) -> Trait:
    """The trait with the kind that its name gives, if it needs one and the name says."""
    said = meaning(rules, trait.name)
    if said and (isinstance(trait, Unsorted) or (trait.kind, said) == ("physical", "strength")):
        kinds: dict[str, TraitKind] = {kind: kind for kind in (*ATTACKING, "magic")}
        return _sorted(trait, kinds.get(said, "other"))
    return trait


def _sorted(trait: Trait, kind: TraitKind) -> Trait:
    return evolve(Trait(*astuple(trait)), kind=kind)


def with_kinds(rules: Rules, traits: Sequence[Trait], attack: str = "") -> tuple[Trait, ...]:
    """Someone with nothing to attack with fights with the best of the traits that are left."""
    named = [by_name(rules, trait) for trait in traits]
    left = [each for each in named if isinstance(each, Unsorted)]
    best = None
    if not attack and not any(each.kind in ATTACKING for each in named):
        best = max(left, key=lambda each: each.dice, default=None)
    return tuple(
        _sorted(each, "combat" if each is best else "other") if each in left else each
        for each in named
    )


def resistance(rules: Rules, who: Character) -> int:
    """The dice of their trait of resistance to magic."""
    found = (trait.dice for trait in who.traits if meaning(rules, trait.name) == RESISTANCE)
    return max(found, default=0)


def keeping_resistance(rules: Rules, before: Character, who: Character) -> Character:
    """`resist_magic` follows the trait as that changes, unless it was set to something else."""
    if before.resist_magic != resistance(rules, before):
        return who
    return evolve(who, resist_magic=resistance(rules, who))


def trained_in(who: Character, weapon: Weapon) -> list[Trait]:
    """The combat traits that share a word with a weapon, as Slinger does with a sling."""

    def share(trait: str, arm: str) -> bool:
        if min(len(trait), len(arm)) < SHORTEST_STEM:
            return False
        return trait.startswith(arm) or arm.endswith(trait.removesuffix("s"))

    # The last word is what the weapon is: a "light rifle" has nothing to do with "Light fingers".
    return [
        trait
        for trait in who.best("combat")
        if any(share(word, arm) for word in _words(trait.name) for arm in _words(weapon.name)[-1:])
    ]
