"""Villains & Vigilantes as a `System`."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from attrs import evolve

from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Pool
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import Refusal
from tracker.model.rulebook import Gauge
from tracker.model.turn_order import Place, TurnOrder
from tracker.model.verb import Kind, Param
from tracker.rules.system import System
from tracker.systems import equipment, tables
from tracker.systems.vnv import (
    attack,
    checks,
    creation,
    experience,
    file_keys,
    rule_keys,
    sheet,
    wounds,
)
from tracker.systems.vnv.character import HTH, Character, Rules

if TYPE_CHECKING:
    from tracker.rules.ledger import Ledger

PHASES_APART = 15
HIGHEST_PHASE = 1_100


class Phases(TurnOrder):
    """Initiative is rolled every turn, and gives an action on every fifteenth phase."""

    def counts(self, who: Combatant, rolled: int) -> Sequence[int]:
        assert isinstance(who, Character)
        first = max(1, rolled + who.agility)
        if first > HIGHEST_PHASE:
            raise Refusal(
                f"{who.name}'s initiative is past the limit of {HIGHEST_PHASE:,}. Give the "
                "bare d10."
            )
        return [first] if who.hazard else range(first, 0, -PHASES_APART)

    def carried_over(self, order: Sequence[Place]) -> Sequence[Place]:
        return ()

    def phase(self, count: int) -> int:
        return count

    def check(self, order: Sequence[Place]) -> None:
        """Anyone can have any number of places."""


class VillainsAndVigilantes(System[Character, Rules]):
    name = "vnv"
    title = "Villains & Vigilantes"
    house_rules = ("basic_hits_round",)
    grids = MappingProxyType({"to_hit": ("attack", "defense")})
    combatant = Character
    turn_order = Phases()
    rounds_a_minute = 4
    points_a_die = attack.POINTS_A_DIE
    key_sections = file_keys.SECTIONS
    verbs = (*attack.VERBS, *checks.VERBS, *creation.VERBS, *experience.VERBS)
    attack_options = attack.OPTIONS
    damage_options = (
        Param("blow", Kind.FLAG, "a fall or a blast: rolling with it, knockout", hotkeys="b"),
        Param("roll_with", Kind.ROLLS),
        Param("knockout", Kind.ROLLS),
    )
    round_options = (Param("wake", Kind.ROLLS, "a d100 for each who is unconscious"),)
    library = tables.library(__package__)

    complete = staticmethod(file_keys.complete)
    warnings = staticmethod(file_keys.warnings)
    better_rules = staticmethod(file_keys.better_rules)
    pasted = staticmethod(file_keys.pasted)
    take_damage = staticmethod(wounds.take_damage)
    aim = staticmethod(attack.aim)
    settle = staticmethod(wounds.settle)
    hurt = staticmethod(wounds.hurt)
    heal = staticmethod(wounds.heal)
    recover = staticmethod(wounds.recover)
    between_rounds = staticmethod(wounds.wake)
    card = staticmethod(sheet.card)
    sheet_json = staticmethod(sheet.as_json)
    sheet = staticmethod(sheet.sheet)

    def shipped_tables(self) -> Table:
        return tables.shipped(__package__, "tables.toml", "powers.toml")

    def rule_keys(self) -> Sequence[Key]:
        return rule_keys.RULE_KEYS

    def rules_from(self, values: Table) -> Rules:
        return Rules(**values)

    def keys(self, rules: Rules) -> Sequence[Key]:
        return file_keys.combatant_keys(rules, self.foreign)

    def initiative(self, rules: Rules, who: Character) -> Pool:
        return Pool.of(1, 10).because(f"+{who.agility} Agility")

    def tie_break(self, rules: Rules, who: Character) -> int:
        return who.agility

    def ledger(self, fight: Fight[Character, Rules]) -> "type[Ledger] | None":
        from tracker.systems.vnv.ledger import Bodies

        return Bodies if Bodies.can_hold(fight) else None

    def weapons(self, who: Character) -> list[str]:
        names = [weapon.name for weapon in who.weapons]
        return [*names, HTH] if who.lacks_hth else names

    def armor(self, rules: Rules, who: Character) -> Pool:
        return Pool(plus=who.armor)

    def belongings(self, who: Character) -> list[str]:
        return [*(each.name for each in who.weapons), *equipment.belongings(who)]

    def hand_over(
        self, giver: Character, taker: Character, item: str
    ) -> tuple[Character, Character]:
        if not (given := tuple(each for each in giver.weapons if each.name == item)):
            return equipment.hand_over(giver, taker, item)
        keys.distinct(each.name for each in (*taker.weapons, *given))
        left = tuple(each for each in giver.weapons if each not in given)
        return evolve(giver, weapons=left), evolve(taker, weapons=taker.weapons + given)

    def detach(self, group: Character, count: int) -> tuple[Character, Character]:
        """The unhurt leave first."""
        staying = group.standing - count
        up = [each for each in group.members if not each.unconscious]
        rest = evolve(group, count=group.count - count, standing=staying)
        return wounds.settle(rest), evolve(
            group, count=count, standing=count, members=tuple(up[staying:])
        )

    def attach(self, group: Character, part: Character) -> Character:
        """A group has one figure for Power, so the lower one stands."""
        return evolve(
            super().attach(group, part),
            members=group.members + part.members,
            power=min(group.power, part.power),
            power_lost=group.power_lost + part.power_lost,
        )

    def promote(self, rules: Rules, group: Character) -> tuple[Character, Table]:
        body = wounds.body_of(group)
        return evolve(group, count=0, standing=0, members=(), hp=body.hp, power=body.power), {}

    def gauges(self, who: Character) -> list[Gauge]:
        return [Gauge("Power", who.power, who.max_power)]

    def state_json(self, who: Character) -> Table:
        grown = {"level": who.level, "experience": who.experience}
        return {"power": who.power} | (grown if who.level or who.experience else {})
