"""A Broken Moon combatant, and the settings and tables of the game."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from attrs import frozen

from tracker import api
from tracker.api import NO_BEARING, NOBODY, Combatant, Lasts, Pool

TraitKind = Literal["combat", "physical", "strength", "magic", "other"]
WeaponKind = Literal["weapon", "brawling", "energy", "spell"]

# The kinds of trait that are rolled when none is named. On a tie, the earlier kind is used.
ATTACKING: tuple[TraitKind, ...] = ("combat", "physical", "strength")
DODGING: tuple[TraitKind, ...] = ("combat", "physical")  # for defense and initiative

MIN_HP, MIN_MAGIC = 14, 7
HP_DICE_PER_DIE, MAGIC_DICE_PER_DIE = 2, 1  # rolled for each die of the trait
ROUNDS_PER_MINUTE = 20
METRES_PER_MARGIN = 10  # how far a spell reaches for each point of its margin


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
UNTRAINED = Trait("", 2, "combat")  # what is rolled when no trait applies
UNARMED = Weapon("Unarmed", 1, "brawling")


@frozen(kw_only=True, slots=False)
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
    # Damage since the last rest. A rest returns nothing of any older damage.
    serious: Annotated[int, Lasts.EVER] = 0
    brawling: Annotated[int, Lasts.EVER] = 0
    days_down: Annotated[int, Lasts.EVER] = 0  # days toward the next hit point, at 0 or less
    # In this round: the traits used, whom their magic protects, and who has attacked them.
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
    def all_weapons(self) -> tuple[Weapon, ...]:
        """The weapons on the sheet, and the unarmed attack that everyone has."""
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
        return bool(self.best_traits("magic")) or any(each.kind == "spell" for each in self.weapons)

    def trait(self, name: str) -> Trait | None:
        return next((each for each in self.traits if each.name.casefold() == name.casefold()), None)

    def best_traits(self, *kinds: TraitKind) -> list[Trait]:
        """Return the traits of these kinds, most dice first. On a tie, the earlier kind wins."""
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
    weapon_names: Mapping[str, str]  # an everyday name, and its row in `weapons`
    armor: Mapping[str, Pool]
    armor_names: Mapping[str, str]
    ranges: Mapping[str, tuple[int, ...]]
    difficulties: Mapping[str, Pool]
    modifiers: Mapping[str, int]
    categories: Mapping[str, Mapping[str, int]]
    improvements: Mapping[str, int]
    training: Mapping[str, int]
    trait_words: Mapping[str, str]

    def range_bands(self, name: str) -> tuple[int, ...]:
        """Return the distances in a row of the range table, or in a text such as "3/6/12"."""
        if name in self.ranges or not re.fullmatch(r"([1-9][0-9]{0,6}/){1,50}[0-9]{0,7}", name):
            return self.ranges.get(name, ())
        return tuple(sorted(int(each) for each in name.split("/") if each))


Draft = api.Draft[Character, Rules]
Fight = api.Fight[Character, Rules]
