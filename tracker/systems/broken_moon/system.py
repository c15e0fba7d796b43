"""The class that joins Broken Moon's rules to the tracker."""

from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from attrs import evolve

from tracker.api import Command, Gauge, Key, Pool, Refusal, System, Table, equipment, keys

from . import (
    attack,
    commands,
    completion,
    creation,
    experience,
    file_keys,
    notes,
    options,
    sheet,
    tips,
    trait_rolls,
    wounds,
)
from .character import DODGING, MIN_HP, ROUNDS_PER_MINUTE, Character, Draft, Fight, Rules


class BrokenMoon(System[Character, Rules]):
    name = "broken-moon"
    title = "Under the Broken Moon"
    combatant = Character
    verbs = (*commands.VERBS, *creation.VERBS, *experience.VERBS)
    library = Path(__file__).with_name("library.toml").read_bytes()

    def ledger_class(self, fight: Fight) -> type | None:
        from .ledger import BrokenMoonLedger

        # A gang counts each member once, which the arrays cannot do if they act several times.
        acts_twice = any(who.count and who.actions > 1 for who in fight)
        return None if fight.rules.ganging_up and acts_twice else BrokenMoonLedger

    # Sheets
    key_sections = file_keys.SECTIONS
    object_keys = MappingProxyType({"defense": "0"})
    vocabulary = staticmethod(notes.vocabulary)
    reroll = staticmethod(completion.reroll)

    def keys(self, rules: Rules) -> Sequence[Key]:
        return file_keys.combatant_keys(rules)

    def complete(self, draft: Draft, before: Character, who: Character, values: Table) -> Character:
        faults, who = keys.Faults(), creation.with_quality(draft, who, values)
        with faults.at():
            super().complete(draft, before, who, values)
        with faults.at():
            who = completion.complete(draft, before, who, values)
        faults.refuse()
        return who

    # Display
    card = staticmethod(sheet.card)
    sheet = staticmethod(sheet.sheet)

    def gauges(self, who: Character) -> list[Gauge]:
        return [Gauge("magic", who.magic, who.max_magic)] if who.max_magic else []

    def state_json(self, who: Character) -> Table:
        return {} if who.count else {"magic": who.magic, "experience": who.experience_left}

    def sheet_json(self, rules: Rules, who: Character) -> Table:
        return {"hit_points": who.max_hp}

    # Turns
    initiative_options = (options.INITIATIVE_XP,)
    call_initiative = staticmethod(trait_rolls.call_initiative)

    def initiative(self, rules: Rules, who: Character) -> Pool:
        return trait_rolls.initiative(who).pool

    def tie_break(self, rules: Rules, who: Character) -> int:
        return trait_rolls.initiative_trait(who).dice

    # Attacks
    attack_options = options.OPTIONS
    attack_sections = options.SECTIONS
    most_actions = 3
    aim = staticmethod(attack.aim)
    tips = staticmethod(tips.attack_tips)

    def weapons(self, who: Character) -> list[str]:
        return [weapon.name for weapon in who.all_weapons]

    def spells(self, who: Character) -> list[str]:
        return [weapon.name for weapon in who.all_weapons if weapon.kind == "spell" and who.magic]

    def defenses(self, who: Character) -> list[Command]:
        traits = who.best_traits(*DODGING, "magic") if who.defense != "0" else []
        return [Command(texts={"defend": trait.name}) for trait in traits]

    # Health
    damage_options = (wounds.BRAWLING,)
    day_options = (wounds.CARE,)
    rounds_a_minute = ROUNDS_PER_MINUTE
    hurt = staticmethod(wounds.hurt)
    settle = staticmethod(wounds.settle)
    recover = staticmethod(wounds.recover)

    def take_damage(
        self, draft: Draft, who: Character, amount: int, options: Command
    ) -> tuple[Character, str]:
        explanation = wounds.explain_group_damage(draft.rules, who, amount)
        return self.hurt(draft.rules, who, amount, options), explanation

    def kind_of_damage(self, options: Command) -> str:
        return wounds.BRAWLING.name if options.has(wounds.BRAWLING.name) else ""

    def armor(self, rules: Rules, who: Character) -> Pool:
        return who.armor

    def heal(self, draft: Draft, who: Character, amount: int) -> Character:
        wounds.require_healable(draft, who)
        return super().heal(draft, who, amount)

    def new_session(self, who: Character) -> Character:
        return evolve(who, experience_used=0)

    # Groups and loot
    def promote(self, rules: Rules, group: Character) -> tuple[Character, Table]:
        return evolve(group, count=0, standing=0), {"hp": MIN_HP}

    def belongings(self, who: Character) -> list[str]:
        weapons = [each.name for each in who.weapons if each.kind in ("weapon", "energy")]
        return [*weapons, *equipment.belongings(who)]

    def hand_over(
        self, giver: Character, taker: Character, item: str
    ) -> tuple[Character, Character]:
        if not (weapon := next((each for each in giver.weapons if each.name == item), None)):
            return equipment.hand_over(giver, taker, item)
        if any(each.name.casefold() == item.casefold() for each in taker.weapons):
            refusal = f"{taker.name} has a weapon called {item} already. Rename one with `set`."
            raise Refusal(refusal, verb="set")
        left = tuple(each for each in giver.weapons if each is not weapon)
        taken = weapon if taker.trait(weapon.trait) else evolve(weapon, trait="")
        return evolve(giver, weapons=left), evolve(taker, weapons=(*taker.weapons, taken))

    # House rules
    house_rules = ("ganging_up", "wounds_hinder_defense")
    shipped_tables = staticmethod(file_keys.shipped_tables)

    def rule_keys(self) -> Sequence[Key]:
        return file_keys.RULE_KEYS

    def rules_from(self, values: Table) -> Rules:
        return Rules(**values)
