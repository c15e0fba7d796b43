"""Villains & Vigilantes behind the protocol."""

from collections.abc import Sequence

from attrs import evolve

from tracker.core.dice.pool import Pool
from tracker.core.keys import Key, Table
from tracker.core.language.phrase import Cure
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.refusal import Refusal
from tracker.core.rules.system import Gauge, System
from tracker.systems import tables
from tracker.systems.vnv import attack, making, reading, sheet, wounds
from tracker.systems.vnv.character import HTH, Character, Rules

PHASES_APART = 15
HIGHEST_PHASE = 1_100


class VillainsAndVigilantes(System[Character, Rules]):
    name = "vnv"
    title = "Villains & Vigilantes"
    combatant = Character
    verbs: Sequence[Verb] = (*attack.VERBS, *wounds.VERBS, *making.VERBS)
    attack_options: Sequence[Param] = attack.OPTIONS
    round_options: Sequence[Param] = (
        Param("wake", Kind.ROLLS, "a d100 for each who is unconscious"),
    )
    initiative_options: Sequence[Param] = ()
    tabular = False
    phased = True

    amend = staticmethod(reading.amend)
    warnings = staticmethod(reading.warnings)
    aim = staticmethod(attack.aim)
    settle = staticmethod(wounds.settle)
    hurt = staticmethod(wounds.hurt)
    heal = staticmethod(wounds.heal)
    between_rounds = staticmethod(wounds.wake)
    card = staticmethod(sheet.card)
    sheet_json = staticmethod(sheet.as_json)
    sheet = staticmethod(sheet.sheet)

    def __init__(self, foreign_key: Cure) -> None:
        self.foreign_key = foreign_key

    def read_rules(self, table: object, base: Table | None = None) -> tuple[Rules, Table]:
        base = tables.shipped(__package__, "tables.toml", "powers.toml") | (base or {})
        values, merged = tables.overlay(base, table, reading.RULE_KEYS, self.foreign_key)
        return Rules(**values), merged

    def keys(self, rules: Rules) -> Sequence[Key]:
        return reading.combatant_keys(rules, lambda key: self.foreign_key(key, "key"))

    def initiative(self, rules: Rules, who: Character) -> Pool:
        return Pool.of(1, 10).because(f"+{who.agility} Agility")

    def places(self, rules: Rules, who: Character, rolled: int) -> Sequence[int]:
        first = max(1, rolled + who.agility)
        if first > HIGHEST_PHASE:
            raise Refusal(
                f"{who.name}'s initiative is past the limit of {HIGHEST_PHASE:,}. Give the "
                "bare d10."
            )
        return range(first, 0, -PHASES_APART)

    def tie_break(self, rules: Rules, who: Character) -> int:
        return who.agility

    def refresh(self, who: Character) -> Character:
        return evolve(who, has_acted=False, evading=False) if who.has_acted or who.evading else who

    def weapons(self, who: Character) -> list[str]:
        return [weapon.name for weapon in who.weapons] + [HTH] * who.lacks_hth

    def explain(self, rules: Rules, who: Character, amount: int) -> str:
        body = wounds.body_of(who)
        return wounds.explain(body, body.struck(amount), bool(who.count))

    def detach(self, group: Character, count: int) -> tuple[Character, Character]:
        """The unhurt leave first."""
        staying = group.standing - count
        up = [each for each in group.members if not each.unconscious]
        rest = evolve(group, count=group.count - count, standing=staying)
        return wounds.settle(rest), evolve(
            group, count=count, standing=count, members=tuple(up[staying:])
        )

    def promote(self, rules: Rules, group: Character) -> tuple[Character, Table]:
        body = wounds.body_of(group)
        return evolve(group, count=0, standing=0, members=(), hp=body.hp, power=body.power), {}

    def gauges(self, who: Character) -> list[Gauge]:
        return [Gauge("Power", who.power, who.max_power)]

    def state_json(self, who: Character) -> Table:
        return {"power": who.power}
