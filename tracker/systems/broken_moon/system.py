"""Broken Moon as a `System`."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from attrs import evolve

from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Pool
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import Faults
from tracker.model.rulebook import Gauge
from tracker.rules.system import System
from tracker.systems import tables
from tracker.systems.broken_moon import (
    attack,
    commands,
    completion,
    creation,
    experience,
    file_keys,
    loot,
    options,
    sheet,
    tips,
    trait_rolls,
    wounds,
)
from tracker.systems.broken_moon.character import (
    DODGING,
    LEAST_HP,
    ROUNDS_A_MINUTE,
    Character,
    Rules,
    Scene,
)

if TYPE_CHECKING:
    from tracker.rules.ledger import Ledger


class BrokenMoon(System[Character, Rules]):
    name = "broken-moon"
    title = "Under the Broken Moon"
    combatant = Character
    rounds_a_minute = ROUNDS_A_MINUTE
    most_actions = 3
    object_keys = MappingProxyType({"defense": "0"})
    key_sections = file_keys.SECTIONS
    attack_sections = options.SECTIONS
    house_rules = ("ganging_up", "wounds_hinder_defense")
    verbs = (*commands.VERBS, *creation.VERBS, *experience.VERBS)
    attack_options = options.OPTIONS
    damage_options = (wounds.BRAWLING,)
    day_options = (wounds.CARE,)
    initiative_options = (trait_rolls.XP_ON_INITIATIVE,)
    library = tables.library(__package__)

    keys = staticmethod(file_keys.combatant_keys)
    reroll = staticmethod(completion.reroll)
    aim = staticmethod(attack.aim)
    tips = staticmethod(tips.on_attack)
    call_initiative = staticmethod(trait_rolls.call_initiative)
    settle = staticmethod(wounds.settle)
    explain = staticmethod(wounds.explain)
    heal = staticmethod(wounds.heal)
    recover = staticmethod(wounds.recover)
    belongings = staticmethod(loot.belongings)
    hand_over = staticmethod(loot.hand_over)
    card = staticmethod(sheet.card)
    sheet = staticmethod(sheet.sheet)

    def shipped_tables(self) -> Table:
        return tables.shipped(__package__, "tables.toml")

    def rule_keys(self) -> Sequence[Key]:
        return file_keys.RULE_KEYS

    def rules_from(self, values: Table) -> Rules:
        return Rules(**values)

    def complete(self, draft: Scene, before: Character, who: Character, values: Table) -> Character:
        faults = Faults()
        with faults.at():
            super().complete(draft, before, who, values)
        with faults.at():
            who = completion.complete(draft, before, who, values)
        faults.refuse()
        return who

    def hurt(
        self, rules: Rules, who: Character, amount: int, options: Command = NO_COMMAND
    ) -> Character:
        return wounds.hurt(rules, who, amount, options.has(wounds.BRAWLING.name))

    def kind_of_damage(self, options: Command) -> str:
        return wounds.BRAWLING.name if options.has(wounds.BRAWLING.name) else ""

    def armor(self, rules: Rules, who: Character) -> Pool:
        return who.armor

    def initiative(self, rules: Rules, who: Character) -> Pool:
        return trait_rolls.initiative(who)

    def tie_break(self, rules: Rules, who: Character) -> int:
        return trait_rolls.for_initiative(who).dice

    def defenses(self, who: Character) -> list[Command]:
        traits = who.best(*DODGING, "magic") if who.defense != "0" else []
        return [Command(texts={"defend": trait.name}) for trait in traits]

    def ledger(self, fight: Fight[Character, Rules]) -> "type[Ledger] | None":
        from tracker.systems.broken_moon.ledger import Gangs

        # A gang counts each of a group once, however many actions they take.
        busy = fight.rules.ganging_up and any(who.count and who.actions > 1 for who in fight)
        return None if busy else Gangs

    def new_session(self, who: Character) -> Character:
        return evolve(who, experience_used=0)

    def weapons(self, who: Character) -> list[str]:
        return [weapon.name for weapon in who.arsenal]

    def spells(self, who: Character) -> list[str]:
        return [weapon.name for weapon in who.arsenal if weapon.kind == "spell" and who.magic]

    def promote(self, rules: Rules, group: Character) -> tuple[Character, Table]:
        return evolve(group, count=0, standing=0), {"hp": LEAST_HP}

    def gauges(self, who: Character) -> list[Gauge]:
        return [Gauge("magic", who.magic, who.max_magic)] if who.max_magic else []

    def state_json(self, who: Character) -> Table:
        return {} if who.count else {"magic": who.magic, "experience": who.experience_left}

    def sheet_json(self, rules: Rules, who: Character) -> Table:
        return {"hit_points": who.max_hp}
