"""The class that joins the rules of Villains & Vigilantes to the tracker."""

from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from attrs import evolve

from tracker.api import Fight, Gauge, Key, Pool, System, Table, equipment, keys

from . import (
    attack,
    commands,
    creation,
    experience,
    file_keys,
    notes,
    printed,
    rule_keys,
    sheet,
    wounds,
)
from .character import HTH, Character, Draft, Rules
from .phases import Phases


class VillainsAndVigilantes(System[Character, Rules]):
    name = "vnv"
    title = "Villains & Vigilantes"
    combatant = Character
    verbs = (*commands.VERBS, creation.NEW, experience.AWARD)
    library = Path(__file__).with_name("library.toml").read_bytes()

    def ledger_class(self, fight: Fight[Character, Rules]) -> type | None:
        from .ledger import VnvLedger

        return VnvLedger if VnvLedger.can_hold(fight) else None

    # Sheets
    key_sections = file_keys.SECTIONS
    complete = staticmethod(file_keys.complete)
    warnings = staticmethod(file_keys.warnings)
    suggested_house_rules = staticmethod(printed.better_rounding)
    vocabulary = staticmethod(notes.vocabulary)

    def keys(self, rules: Rules) -> Sequence[Key]:
        return file_keys.combatant_keys(rules, self.foreign)

    # Display
    card = staticmethod(sheet.card)
    sheet_json = staticmethod(sheet.as_json)
    sheet = staticmethod(sheet.sheet)

    def gauges(self, who: Character) -> list[Gauge]:
        """A group's Power is that of its unhurt members, unless it has only one."""
        power = wounds.body_of(who).power if who.count == 1 else who.power
        return [Gauge("Power", power, who.max_power)]

    def state_json(self, who: Character) -> Table:
        advancement = {"level": who.level, "experience": who.experience}
        return {"power": who.power} | (advancement if who.level or who.experience else {})

    # Turns
    turn_order = Phases()
    round_options = commands.ROUND_OPTIONS
    between_rounds = staticmethod(wounds.roll_to_wake)

    def initiative(self, rules: Rules, who: Character) -> Pool:
        bonus = f" {who.initiative_bonus:+} bonus" if who.initiative_bonus else ""
        return Pool.of(1, 10).because(f"+{who.agility} Agility{bonus}")

    def tie_break(self, rules: Rules, who: Character) -> int:
        return who.agility

    # Attacks
    attack_options = commands.ATTACK_OPTIONS
    points_a_die = attack.POINTS_PER_DIE
    aim = staticmethod(attack.aim)

    def weapons(self, who: Character) -> list[str]:
        names = [weapon.name for weapon in who.weapons]
        return [*names, HTH] if who.lacks_hth else names

    # Health
    damage_options = commands.DAMAGE_OPTIONS
    rounds_a_minute = 4
    hurt = staticmethod(wounds.hurt)
    take_blows = staticmethod(wounds.take_blows)
    take_damage = staticmethod(wounds.take_damage)
    settle = staticmethod(wounds.settle)
    recover = staticmethod(wounds.recover)

    def armor(self, rules: Rules, who: Character) -> Pool:
        return Pool(plus=who.armor)

    def heal(self, draft: Draft, who: Character, amount: int) -> Character:
        wounds.require_healable(draft, who)
        return super().heal(draft, who, amount)

    # Groups and loot
    def detach(self, group: Character, count: int) -> tuple[Character, Character]:
        """The unhurt members leave first."""
        rest, part = super().detach(group, count)
        hurt = [each for each in group.members if not each.unconscious]
        return wounds.settle(rest), evolve(part, members=tuple(hurt[rest.standing :]), power_lost=0)

    def attach(self, group: Character, part: Character) -> Character:
        """A group has one figure for Power, so it keeps the lower of the two."""
        return evolve(
            super().attach(group, part),
            members=group.members + part.members,
            power=min(group.power, part.power),
            power_lost=group.power_lost + part.power_lost,
        )

    def promote(self, rules: Rules, group: Character) -> tuple[Character, Table]:
        body = wounds.body_of(group)
        return evolve(group, count=0, standing=0, members=(), hp=body.hp, power=body.power), {}

    def belongings(self, who: Character) -> list[str]:
        return [*(each.name for each in who.weapons), *equipment.belongings(who)]

    def hand_over(
        self, giver: Character, taker: Character, item: str
    ) -> tuple[Character, Character]:
        if not (given := tuple(each for each in giver.weapons if each.name == item)):
            return equipment.hand_over(giver, taker, item)
        keys.require_distinct(each.name for each in (*taker.weapons, *given))
        left = tuple(each for each in giver.weapons if each not in given)
        return evolve(giver, weapons=left), evolve(taker, weapons=taker.weapons + given)

    # House rules
    house_rules = ("basic_hits_round",)
    grids = MappingProxyType({"to_hit": ("attack", "defense")})

    def shipped_tables(self) -> Table:
        return rule_keys.SHIPPED_TABLES

    def rule_keys(self) -> Sequence[Key]:
        return rule_keys.RULE_KEYS

    def rules_from(self, values: Table) -> Rules:
        return Rules(**values)
