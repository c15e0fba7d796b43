"""Broken Moon behind the protocol."""

from collections.abc import Sequence

from attrs import evolve

from tracker.core.dice.pool import Pool
from tracker.core.fight.combatant import NOBODY
from tracker.core.keys import Table
from tracker.core.language.phrase import Cure
from tracker.core.language.verb import Param, Verb
from tracker.core.rules.system import Gauge, System
from tracker.systems import tables
from tracker.systems.broken_moon import (
    attack,
    deeds,
    growth,
    making,
    pools,
    reading,
    sheet,
    tips,
    wounds,
)
from tracker.systems.broken_moon.character import Character, Rules, Scene


class BrokenMoon(System[Character, Rules]):
    name = "broken-moon"
    title = "Under the Broken Moon"
    combatant = Character
    verbs: Sequence[Verb] = (*deeds.VERBS, *wounds.VERBS, *making.VERBS, *growth.VERBS)
    attack_options: Sequence[Param] = attack.OPTIONS
    round_options: Sequence[Param] = ()
    initiative_options: Sequence[Param] = (pools.XP_ON_INITIATIVE,)
    tabular = True
    phased = False

    keys = staticmethod(reading.combatant_keys)
    amend = staticmethod(reading.amend)
    aim = staticmethod(attack.aim)
    tips = staticmethod(tips.on_attack)
    call_initiative = staticmethod(pools.call_initiative)
    settle = staticmethod(wounds.settle)
    hurt = staticmethod(wounds.hurt)
    explain = staticmethod(wounds.explain)
    heal = staticmethod(wounds.heal)
    card = staticmethod(sheet.card)
    sheet = staticmethod(sheet.sheet)

    def __init__(self, foreign_key: Cure) -> None:
        self.foreign_key = foreign_key

    def read_rules(self, table: object, base: Table | None = None) -> tuple[Rules, Table]:
        base = tables.shipped(__package__, "tables.toml") | (base or {})
        values, merged = tables.overlay(base, table, reading.RULE_KEYS, self.foreign_key)
        return Rules(**values), merged

    def warnings(self, rules: Rules, who: Character) -> list[str]:
        return reading.warnings(who)

    def initiative(self, rules: Rules, who: Character) -> Pool:
        return pools.initiative(who)

    def places(self, rules: Rules, who: Character, rolled: int) -> list[int]:
        return [rolled]

    def tie_break(self, rules: Rules, who: Character) -> int:
        return pools.defaults(who, who.initiative)[0].dice

    def refresh(self, who: Character) -> Character:
        if not (who.attacked_with or who.defended_with or who.guarding):
            return who
        return evolve(who, attacked_with=(), defended_with=(), guarding=NOBODY)

    def between_rounds(self, draft: Scene) -> None:
        """Nothing happens between rounds in this game."""

    def weapons(self, who: Character) -> list[str]:
        return [weapon.name for weapon in who.arsenal]

    def detach(self, group: Character, count: int) -> tuple[Character, Character]:
        rest = evolve(group, count=group.count - count, standing=group.standing - count)
        return rest, evolve(group, count=count, standing=count)

    def promote(self, rules: Rules, group: Character) -> tuple[Character, Table]:
        return evolve(group, count=0, standing=0), {"hp": making.LEAST_HP}

    def gauges(self, who: Character) -> list[Gauge]:
        return [Gauge("magic", who.magic, who.max_magic)] * bool(who.max_magic)

    def state_json(self, who: Character) -> Table:
        return {} if who.count else {"magic": who.magic, "experience": who.experience_left}

    def sheet_json(self, rules: Rules, who: Character) -> Table:
        return {"hit_points": who.max_hp}
