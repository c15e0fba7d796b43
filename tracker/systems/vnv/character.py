"""A Villains & Vigilantes combatant, and the rules that it fights under."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from attrs import frozen

from tracker.core.dice.pool import Pool
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.draft import Draft
from tracker.core.keys import Table

T = TypeVar("T", covariant=True)

SCORES = ("strength", "endurance", "agility", "intelligence", "charisma")
HTH = "HTH"


@frozen
class Weapon:
    name: str
    damage: Pool
    to_hit: int
    cost: int = 0


@frozen
class Power:
    name: str
    text: str = ""
    move: int = 0


@frozen
class Member:
    """One of a group who has been hit, and is not out."""

    hp: int
    drained: int = 0  # Power lost beyond what the whole group has spent
    unconscious: bool = False


@frozen(kw_only=True)
class Character(Combatant):
    # An ordinary person's, so that "5 thugs" is a whole line.
    strength: int = 10
    endurance: int = 10
    agility: int = 10
    intelligence: int = 10
    charisma: int = 10
    weight: int = 150
    alignment: Literal["good", "evil", ""] = ""
    armor: int = 0
    weapons: tuple[Weapon, ...] = ()
    power: int = 0
    max_power: int = 0
    members: tuple[Member, ...] = ()
    healing: str = "0"  # the fraction of a point that days of rest have earned
    # Marks for the turn.
    has_acted: bool = False
    evading: bool = False
    # The rest of the sheet.
    sex: str = ""
    height: int = 0
    age: int = 0
    powers: tuple[Power, ...] = ()
    weakness: str = ""
    # Values from a printed sheet, which win. Empty means "work it out".
    printed_basic_hits: str = ""
    printed_hit_points: str = ""
    printed_power: str = ""
    printed_heal: str = ""
    printed_carry: str = ""
    printed_hth: str = ""
    printed_move: str = ""
    printed_accuracy: str = ""
    printed_damage_mod: str = ""
    printed_detect_hidden: str = ""
    printed_detect_danger: str = ""
    printed_reaction: str = ""

    @property
    def lacks_hth(self) -> bool:
        """Then the rules supply it."""
        return all(weapon.name.upper() != HTH for weapon in self.weapons)

    @property
    def derived_keys(self) -> frozenset[str]:
        return frozenset(() if self.hp_dice else ("hp",))


@frozen
class Cell(Generic[T]):
    value: T
    unconfirmed: bool = False


@frozen(eq=False)  # compared by identity, so that worked-out sheets can be cached
class Rules:
    basic_hits_round: str
    hth_to_hit: int
    action_cost: int
    hth: tuple[tuple[int, Cell[Pool]], ...]
    agility_for_weight: tuple[tuple[int, int], ...]
    builds: Mapping[str, Mapping[str, tuple[int, ...]]]
    scores: Mapping[str, tuple[Cell[Fraction], ...]]
    beyond: Mapping[str, Fraction]
    powers: Mapping[str, tuple[Table, ...]]
    weaknesses: tuple[Table, ...]


Scene = Draft[Character, Rules]
