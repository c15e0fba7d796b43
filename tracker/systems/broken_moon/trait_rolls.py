"""Which trait is rolled, and with which bonus and penalty dice. The reason for each die is kept."""

from typing import Literal, Self

from attrs import define, evolve, field

from tracker.api import NOBODY, Command, Pool, Refusal, Status
from tracker.api.text import match_name, with_count

from . import traits
from .character import ATTACKING, DODGING, UNTRAINED, Character, Draft, Fight, Rules, Trait, Weapon
from .dice import trait_pool

Purpose = Literal["attack", "defense", "other"]


@define
class TraitRoll:
    """A roll of one trait that has not been made yet: its dice, their reasons, and its cost."""

    who: Character
    trait: Trait
    purpose: Purpose
    dice: int
    reasons: list[str] = field(factory=list)
    extra: int = 0  # bonus dice above zero, penalty dice below
    xp: int = 0  # the experience dice that it uses
    magic: int = 0  # the magic points that it uses

    @classmethod
    def start(cls, who: Character, trait: Trait, purpose: Purpose = "other") -> "TraitRoll":
        if trait.dice < 1:
            raise Refusal("A roll needs at least 1 die. Name a trait, or a number of dice.")
        return cls(who, trait, purpose, trait.dice, [trait.name] if trait.name else [])

    @property
    def pool(self) -> Pool:
        return trait_pool(self.dice, self.extra, self.reasons) if self.dice else Pool()

    def add(self, dice: int, reason: str) -> None:
        """Add bonus dice, or penalty dice if `dice` is negative. They cancel one for one."""
        if dice:
            self.extra += dice
            kind = "bonus" if dice > 0 else "penalty"
            many = f"{kind} die" if abs(dice) == 1 else f"{abs(dice)} {kind} dice"
            self.reasons.append(f"{many}: {reason}")

    def add_wounds_and_conditions(self, wounds: bool = True) -> None:
        if wounds and self.who.status is Status.WOUNDED and not self.who.object:
            self.add(-1, "wounded")
        for condition in self.who.conditions:
            self.add(condition.dice, condition.text)

    def add_several_actions(self) -> None:
        """Two actions cost a penalty die. Each action beyond two costs a whole die instead."""
        if (actions := self.who.actions) == 2:
            self.add(-1, "2 actions")
        elif (fewer := actions - 2) > 0:
            self.dice = max(1, self.dice - fewer)
            self.reasons.append(f"{with_count(fewer, 'die', 'dice')} fewer: {actions} actions")

    def hindered(self, rules: Rules) -> Self:
        """Add everything about the character's state that hinders an action. Return the roll."""
        self.add_wounds_and_conditions(self.purpose != "defense" or rules.wounds_hinder_defense)
        self.add_several_actions()
        return self

    def add_options(self, draft: Draft, options: Command, prefix: str = "") -> None:
        """Add the dice that the GM gave. The defender's options have the prefix `def_`."""
        self.add(options.number(f"{prefix}bonus"), "GM")
        self.add(-options.number(f"{prefix}penalty"), "GM")
        for typed in filter(str.strip, [] if prefix else options.text("with").split(",")):
            name = match_name(typed, draft.rules.modifiers, "modifier in [rules]")
            self.add(draft.rules.modifiers[name], name)
        self.add_experience(draft, options.number(f"{prefix}xp"))

    def add_experience(self, draft: Draft, dice: int) -> None:
        if dice > self.who.experience_left:
            left = with_count(self.who.experience_left, "experience die", "experience dice")
            draft.forbid(f"{self.who.name} has {left} left in this game session.", "Roll without")
        self.add(dice, "experience")
        self.xp += dice

    def pay(self, draft: Draft) -> None:
        """Take the roll's cost. Any trait but a combat trait now keeps its purpose all round."""
        who, name = draft[self.who.id], self.trait.name
        if self.trait.kind != "combat":
            if self.purpose == "attack" and name not in who.attacked_with:
                who = evolve(who, attacked_with=(*who.attacked_with, name))
            if self.purpose == "defense" and name not in who.defended_with:
                who = evolve(who, defended_with=(*who.defended_with, name))
        if self.xp or self.magic:
            used = min(who.experience, who.experience_used + self.xp)
            who = evolve(who, magic=max(0, who.magic - self.magic), experience_used=used)
        draft.put(who)


def find_trait(who: Character, typed: str) -> Trait:
    """Return the trait with this name or prefix. A number gives a nameless trait of those dice."""
    if trait := who.trait(typed):
        return trait
    if typed.isascii() and typed.isdigit() and len(typed) < 6:
        return evolve(UNTRAINED, dice=int(typed))
    names = (each.name for each in who.traits)
    return find_trait(who, match_name(typed, names, f"trait of {who.name}"))


def _if_named(who: Character, typed: str) -> list[Trait]:
    return [find_trait(who, typed)] if typed else []


def attack_traits(who: Character, weapon: Weapon | None) -> list[Trait]:
    """Return the traits that an attack could roll, in order of preference."""
    first = _if_named(who, weapon.trait if weapon else "")
    if weapon and weapon.kind == "spell":
        first += who.best_traits("magic")
    trained = traits.matching_weapon(who, weapon) if weapon else []
    return [*first, *_if_named(who, who.attack), *trained, *who.best_traits(*ATTACKING), UNTRAINED]


def defense_traits(who: Character) -> list[Trait]:
    """Return the traits that a defense could roll, in order of preference."""
    return [*_if_named(who, who.defense), *who.best_traits(*DODGING), UNTRAINED]


def initiative_trait(who: Character) -> Trait:
    return (*_if_named(who, who.initiative), *who.best_traits(*DODGING), UNTRAINED)[0]


def spell_roll(draft: Draft, who: Character, typed: str, spell: Weapon | None = None) -> TraitRoll:
    """Start the roll of a spell, which costs a magic point. Refuse if none can be cast."""
    if not who.magic:
        draft.forbid(f"{who.name}'s magic pool is empty.", "Refill it with `day`", "day")
    choices = _if_named(who, typed) or (attack_traits(who, spell) if spell else [])
    # A quick foe may have no traits, and only `attack = 3`.
    if not (choices := choices or who.best_traits("magic") or _if_named(who, who.attack)):
        draft.forbid(f"{who.name} has no magic trait.", "Give them one with `set`", "set")
    return evolve(with_trait(draft, who, next(iter(choices), UNTRAINED), "attack"), magic=1)


def why_unusable(
    fight: Fight, who: Character, trait: Trait, purpose: Purpose, ward: int = NOBODY
) -> str:
    """Return why a trait cannot be used now, or "". `ward` is another whom it would defend."""
    if purpose == "attack":
        return "defended this round" if trait.name in who.defended_with else ""
    if trait.name in who.attacked_with:
        return "attacked this round"
    if trait.kind == "magic" and who.guarding not in (NOBODY, ward):
        guarded = fight.combatants.get(who.guarding)
        return f"protects {guarded.name if guarded else 'someone else'} this round"
    if trait.kind == "magic" and who.magic < magic_defense_cost(fight.rules, who):
        return "has no magic points left"
    return ""


def magic_defense_cost(rules: Rules, who: Character) -> int:
    """Return what defending with magic costs now. Only the first time in a round is paid for."""
    paid = any(trait.name in who.defended_with for trait in who.best_traits("magic"))
    return 0 if paid else rules.magic_defense_cost


def with_trait(
    draft: Draft, who: Character, trait: Trait, purpose: Purpose, ward: int = NOBODY
) -> TraitRoll:
    """Start a roll of exactly this trait. Refuse if it cannot be used now."""
    roll = TraitRoll.start(who, trait, purpose)
    if why := why_unusable(draft.fight, who, trait, purpose, ward):
        refusal = f"{who.name}'s {trait.name} {why}, so it cannot serve for {purpose}."
        draft.forbid(refusal, "Use another trait")
    return roll.hindered(draft.rules)


def with_first_usable(
    fight: Fight, who: Character, choices: list[Trait], purpose: Purpose
) -> TraitRoll:
    """Build a `TraitRoll` for the first usable trait, and note why earlier ones were skipped."""
    passed_over = []
    for trait in choices:
        if not (why := why_unusable(fight, who, trait, purpose)):
            break
        passed_over.append(f"{trait.name} {why}")
    reasons = [*filter(None, [trait.name]), *dict.fromkeys(passed_over)]
    return TraitRoll(who, trait, purpose, trait.dice, reasons).hindered(fight.rules)


def choose(
    draft: Draft, who: Character, typed: str, choices: list[Trait], purpose: Purpose
) -> TraitRoll:
    """Start a roll of the trait that the GM typed, or else of the first usable choice."""
    if typed:
        return with_trait(draft, who, find_trait(who, typed), purpose)
    return with_first_usable(draft.fight, who, choices, purpose)


def initiative(who: Character) -> TraitRoll:
    roll = TraitRoll.start(who, initiative_trait(who))
    roll.add_wounds_and_conditions()
    return roll


def call_initiative(draft: Draft, who: Character) -> Pool:
    roll = initiative(who)
    roll.add_experience(draft, draft.command.those("xp").count(who.id))
    roll.pay(draft)
    return roll.pool
