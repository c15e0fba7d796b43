"""A Villains & Vigilantes combatant, and the settings and tables of the game."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Generic, Literal, TypeVar

from attrs import frozen

from tracker import api
from tracker.api import NO_BEARING, Combatant, Lasts, Pool, Table

T = TypeVar("T", covariant=True)

SCORES = ("strength", "endurance", "agility", "intelligence", "charisma")
NEUTRAL = "neutral"
ALIGNMENTS = ("good", "evil", NEUTRAL)
HTH = "HTH"  # hand to hand
NO_DEFENSE = "none"  # the column of the to-hit table for a target with no defense
MAX_SCORE = 999


@frozen
class Weapon:
    name: str
    damage: Pool
    to_hit: int
    cost: int = 0
    with_hth: bool = False  # the owner's hand-to-hand dice are added
    attack_type: str = ""  # a row of the table, which then gives the base in place of `to_hit`
    range: int = 0  # inches
    effect: str = ""
    bonus: int = 0  # to hit, on top of the base
    drains: bool = False  # its damage comes off Power

    @property
    def dice(self) -> str:
        """The damage as a sheet writes it, such as "HTH+1d6"."""
        if not self.with_hth:
            return str(self.damage)
        more = "" if self.damage == Pool() else str(self.damage)
        return f"{HTH}+{more}" if more[:1].isdigit() else HTH + more


@frozen
class Power:
    name: str
    text: str = ""
    move: int = 0
    cost: int = 0  # Power, for each use
    # What gaining it changed, so that losing it can undo that.
    strength: int = 0
    endurance: int = 0
    agility: int = 0
    intelligence: int = 0
    charisma: int = 0
    weight: int = 0
    armor: int = 0
    defense: str = ""


@frozen
class Member:
    """A member of a group who has been hurt, but still has Hit Points."""

    hp: int
    drained: int = 0  # Power lost beyond what the whole group has spent
    unconscious: bool = False


@frozen(kw_only=True, slots=False)
class Character(Combatant):
    # The defaults are an ordinary person's, so that `add 5 thugs` needs nothing more.
    strength: Annotated[int, Lasts.EVER] = 10
    endurance: Annotated[int, Lasts.EVER] = 10
    agility: Annotated[int, Lasts.EVER] = 10
    intelligence: Annotated[int, Lasts.EVER] = 10
    charisma: Annotated[int, Lasts.EVER] = 10
    weight: Annotated[int, Lasts.EVER] = 150
    alignment: Annotated[Literal["good", "evil", "neutral", ""], Lasts.EVER] = ""
    initiative_bonus: Annotated[int, Lasts.EVER] = 0
    armor: Annotated[int, Lasts.EVER] = 0
    weapons: Annotated[tuple[Weapon, ...], Lasts.EVER] = ()
    defenses: Annotated[tuple[str, ...], Lasts.EVER] = ()
    level: Annotated[int, Lasts.EVER] = 0  # 0 if the sheet gives none
    experience: Annotated[int, Lasts.EVER] = 0
    power: Annotated[int, Lasts.EVER] = 0
    max_power: Annotated[int, Lasts.EVER] = 0
    members: Annotated[tuple[Member, ...], Lasts.EVER] = ()
    healing: Annotated[str, Lasts.EVER] = "0"  # the fraction of a point that rest has earned
    power_lost: Annotated[int, Lasts.FIGHT] = 0  # to damage, in this fight
    has_acted: Annotated[bool, Lasts.ROUND] = False
    evading: Annotated[bool, Lasts.ROUND] = False
    # The rest of the sheet.
    sex: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    height: Annotated[int, Lasts.EVER, NO_BEARING] = 0
    age: Annotated[int, Lasts.EVER, NO_BEARING] = 0
    powers: Annotated[tuple[Power, ...], Lasts.EVER] = ()
    weakness: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    training: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    inventing_points: Annotated[str, Lasts.EVER, NO_BEARING] = "0"
    cash: Annotated[int, Lasts.EVER, NO_BEARING] = 0
    equipment: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    # Values from a printed sheet, which override the formulas. An empty one is worked out.
    printed_basic_hits: Annotated[str, Lasts.EVER] = ""
    printed_hit_points: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    printed_power: Annotated[str, Lasts.EVER] = ""
    printed_heal: Annotated[str, Lasts.EVER] = ""
    printed_carry: Annotated[str, Lasts.EVER] = ""
    printed_hth: Annotated[str, Lasts.EVER] = ""
    printed_move: Annotated[str, Lasts.EVER] = ""
    printed_accuracy: Annotated[str, Lasts.EVER] = ""
    printed_damage_mod: Annotated[str, Lasts.EVER] = ""
    printed_detect_hidden: Annotated[str, Lasts.EVER] = ""
    printed_detect_danger: Annotated[str, Lasts.EVER] = ""
    printed_reaction: Annotated[str, Lasts.EVER] = ""
    printed_inventing: Annotated[str, Lasts.EVER] = ""

    @property
    def diverted_damage(self) -> tuple[int, str]:
        return self.power_lost, "Power"

    @property
    def lacks_hth(self) -> bool:
        """Whether the sheet lists no hand-to-hand attack, so that the rules have to add one."""
        return all(weapon.name.upper() != HTH for weapon in self.weapons)

    @property
    def derived_keys(self) -> frozenset[str]:
        return frozenset(() if self.hp_dice and not self.count else ("hp",))


@frozen
class Cell(Generic[T]):
    """A value in a table or on a sheet. It is `unconfirmed` if no published sheet bears it out."""

    value: T
    unconfirmed: bool = False
    working: str = ""  # the arithmetic, for a value that was worked out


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
    to_hit: Mapping[str, Mapping[str, int]]
    levels: Mapping[int, int]
    levels_a_point: int

    @property
    def defenses(self) -> list[str]:
        """The defenses that the to-hit table has a column for."""
        names = (name for row in self.to_hit.values() for name in row if name != NO_DEFENSE)
        return list(dict.fromkeys(names))


Draft = api.Draft[Character, Rules]
