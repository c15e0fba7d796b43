"""A Broken Moon combatant, and the rules that it fights under."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from attrs import frozen

from tracker.model.combatant import NOBODY, Combatant
from tracker.model.dice.pool import Pool
from tracker.model.draft import Draft
from tracker.model.lifetimes import NO_BEARING, Lasts, all_declared

TraitKind = Literal["combat", "physical", "strength", "magic", "other"]
WeaponKind = Literal["weapon", "brawling", "energy", "spell"]

# The kinds of trait that are rolled when none is named, with the one that wins a tie first.
ATTACKING: tuple[TraitKind, ...] = ("combat", "physical", "strength")
DODGING: tuple[TraitKind, ...] = ("combat", "physical")  # for defense and initiative

UNTRAINED_DICE = 2
LEAST_HP, LEAST_MAGIC = 14, 7
HP_DICE_A_DIE, MAGIC_DICE_A_DIE = 2, 1
ROUNDS_A_MINUTE = 20
METRES_A_POINT = 10  # of a spell's margin


@frozen
class Trait:
    name: str
    dice: int
    kind: TraitKind = "other"
    central: bool = False
    sign: str = ""


@frozen
class Weapon:
    name: str
    factor: int
    kind: WeaponKind = "weapon"
    range: str = ""
    trait: str = ""
    magic: bool = False


@frozen
class Flaw:
    name: str
    sign: str = ""


NO_ARMOR = Pool()
UNARMED = Weapon("Unarmed", 1, "brawling")


@frozen(kw_only=True, field_transformer=all_declared)
class Character(Combatant):
    traits: Annotated[tuple[Trait, ...], Lasts.EVER] = ()
    weapons: Annotated[tuple[Weapon, ...], Lasts.EVER] = ()
    armor: Annotated[Pool, Lasts.EVER] = NO_ARMOR
    # Each is a trait's name, a number of dice, or empty for the best fighting trait.
    attack: Annotated[str, Lasts.EVER] = ""
    defense: Annotated[str, Lasts.EVER] = ""
    initiative: Annotated[str, Lasts.EVER] = ""
    magic: Annotated[int, Lasts.EVER] = 0
    max_magic: Annotated[int, Lasts.EVER] = 0
    magic_rolled: Annotated[bool, Lasts.FIGHT] = False  # the sheet gave no pool
    resist_magic: Annotated[int, Lasts.EVER] = 0
    vanishes: Annotated[bool, Lasts.EVER] = False
    experience: Annotated[int, Lasts.EVER] = 0
    experience_used: Annotated[int, Lasts.EVER] = 0
    # Damage since the last rest. Whatever else is missing from `hp` has been rested.
    serious: Annotated[int, Lasts.EVER] = 0
    brawling: Annotated[int, Lasts.EVER] = 0
    days_down: Annotated[int, Lasts.EVER] = 0  # toward the next point, at one every two days
    # Marks for the round: traits that serve one purpose only, and whom magic protects.
    attacked_with: Annotated[tuple[str, ...], Lasts.ROUND] = ()
    defended_with: Annotated[tuple[str, ...], Lasts.ROUND] = ()
    guarding: Annotated[int, Lasts.ROUND] = NOBODY
    beset_by: Annotated[tuple[int, ...], Lasts.ROUND] = ()
    # The rest of the sheet.
    concept: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    hp_trait: Annotated[str, Lasts.EVER] = ""
    flaws: Annotated[tuple[Flaw, ...], Lasts.EVER] = ()
    hooks: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    background: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    equipment: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    sketch: Annotated[str, Lasts.EVER, NO_BEARING] = ""

    @property
    def arsenal(self) -> tuple[Weapon, ...]:
        if any(weapon.name.casefold() == "unarmed" for weapon in self.weapons):
            return self.weapons
        return (*self.weapons, UNARMED)

    @property
    def experience_left(self) -> int:
        return self.experience - self.experience_used

    @property
    def rolled_keys(self) -> frozenset[str]:
        return frozenset({"magic"} if self.magic_rolled and self.magic == self.max_magic else ())

    @property
    def is_magician(self) -> bool:
        return bool(self.best("magic")) or any(each.kind == "spell" for each in self.weapons)

    def trait(self, name: str) -> Trait | None:
        return next((each for each in self.traits if each.name.casefold() == name.casefold()), None)

    def best(self, *kinds: TraitKind) -> list[Trait]:
        """Traits of these kinds, the most dice first; on a tie, the kind named first."""
        found = [trait for trait in self.traits if trait.kind in kinds]
        return sorted(found, key=lambda trait: (-trait.dice, kinds.index(trait.kind)))


@frozen(eq=False)  # compared by identity, so that odds can be cached
class Rules:
    mook_drops_at: int
    wounds_hinder_defense: bool
    ganging_up: bool
    magic_defense_cost: int
    spell_factor: int
    weapons: Mapping[str, Mapping[str, object]]
    armor: Mapping[str, Pool]
    ranges: Mapping[str, tuple[int, ...]]
    difficulties: Mapping[str, Pool]
    modifiers: Mapping[str, int]
    categories: Mapping[str, Mapping[str, int]]
    improvements: Mapping[str, int]
    training: Mapping[str, int]
    trait_words: Mapping[str, str]

    def bands(self, name: str) -> tuple[int, ...]:
        """A row of the range table, or distances that are spelt out, like 3/6/12."""
        if name in self.ranges or not re.fullmatch(r"([1-9][0-9]{0,6}/){1,50}[0-9]{0,7}", name):
            return self.ranges.get(name, ())
        return tuple(sorted(int(each) for each in name.split("/") if each))


Scene = Draft[Character, Rules]
