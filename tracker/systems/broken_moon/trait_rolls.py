"""Which trait is rolled, and with which bonus and penalty dice. The reason for each die is kept."""

from typing import Literal

from attrs import define, evolve, field

from tracker.api import NOBODY, Command, Pool, Refusal, Status
from tracker.api.text import match_name, with_count

from . import traits
from .character import ATTACKING, DODGING, UNTRAINED, Character, Draft, Fight, Rules, Trait, Weapon
from .dice import trait_pool

Purpose = Literal["attack", "defense"]


@define
class PoolBuilder:
    """Collects the dice of a trait roll. `xp` counts the experience dice among the `extra` ones."""

    trait: Trait
    dice: int
    reasons: list[str] = field(factory=list)
    extra: int = 0
    xp: int = 0

    @classmethod
    def for_trait(cls, trait: Trait) -> "PoolBuilder":
        if trait.dice < 1:
            raise Refusal("A roll needs at least 1 die. Name a trait, or a number of dice.")
        return cls(trait, trait.dice, [trait.name] if trait.name else [])

    def add(self, dice: int, reason: str) -> None:
        """Add bonus dice, or penalty dice if `dice` is negative. They cancel one for one."""
        if dice:
            self.extra += dice
            kind = "bonus" if dice > 0 else "penalty"
            many = f"{kind} die" if abs(dice) == 1 else f"{abs(dice)} {kind} dice"
            self.reasons.append(f"{many}: {reason}")

    def add_wounds_and_conditions(self, who: Character, wounds: bool = True) -> None:
        if wounds and who.status is Status.WOUNDED and not who.object:
            self.add(-1, "wounded")
        for condition in who.conditions:
            self.add(condition.dice, condition.text)

    def add_several_actions(self, who: Character) -> None:
        """Two actions cost a penalty die. Each action beyond two costs a whole die instead."""
        if who.actions == 2:
            self.add(-1, "2 actions")
        elif (fewer := who.actions - 2) > 0:
            self.dice = max(1, self.dice - fewer)
            self.reasons.append(f"{with_count(fewer, 'die', 'dice')} fewer: {who.actions} actions")

    def add_hindrances(self, who: Character, wounds: bool = True) -> None:
        """Add everything about the character's state that hinders an action."""
        self.add_wounds_and_conditions(who, wounds)
        self.add_several_actions(who)

    def add_options(self, draft: Draft, who: Character, options: Command, prefix: str = "") -> None:
        """Add the dice that the GM gave. The defender's options have the prefix `def_`."""
        self.add(options.number(f"{prefix}bonus"), "GM")
        self.add(-options.number(f"{prefix}penalty"), "GM")
        for typed in filter(str.strip, [] if prefix else options.text("with").split(",")):
            name = match_name(typed, draft.rules.modifiers, "modifier in [rules]")
            self.add(draft.rules.modifiers[name], name)
        self.add_experience(draft, who, options.number(f"{prefix}xp"))

    def add_experience(self, draft: Draft, who: Character, dice: int) -> None:
        if dice > who.experience_left:
            left = with_count(who.experience_left, "experience die", "experience dice")
            draft.forbid(f"{who.name} has {left} left in this game session.", "Roll without")
        self.add(dice, "experience")
        self.xp += dice

    def build(self) -> Pool:
        return trait_pool(self.dice, self.extra, self.reasons)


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


def attack_traits(who: Character, weapon: Weapon | None = None) -> list[Trait]:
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


def spell_trait(draft: Draft, who: Character, typed: str, spell: Weapon | None = None) -> Trait:
    """Return the trait that a spell rolls. Refuse if the character cannot cast one."""
    if not who.magic:
        draft.forbid(f"{who.name}'s magic pool is empty.", "Refill it with `day`", "day")
    if typed:
        return find_trait(who, typed)
    if spell:
        return attack_traits(who, spell)[0]
    # A quick foe may have no traits, and only `attack = 3`.
    if magic := who.best_traits("magic") or _if_named(who, who.attack):
        return magic[0]
    draft.forbid(f"{who.name} has no magic trait.", "Give them one with `set`", "set")
    return UNTRAINED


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
) -> PoolBuilder:
    """Start a roll of exactly this trait. Refuse if it cannot be used now."""
    builder = PoolBuilder.for_trait(trait)
    if why := why_unusable(draft.fight, who, trait, purpose, ward):
        refusal = f"{who.name}'s {trait.name} {why}, so it cannot serve for {purpose}."
        draft.forbid(refusal, "Use another trait")
    return builder


def with_first_usable(
    fight: Fight, who: Character, choices: list[Trait], purpose: Purpose
) -> PoolBuilder:
    """Start a roll of the first trait that can be used now, and note why the others cannot."""
    passed_over = []
    for trait in choices:
        if not (why := why_unusable(fight, who, trait, purpose)):
            break
        passed_over.append(f"{trait.name} {why}")
    return PoolBuilder(
        trait, trait.dice, [*filter(None, [trait.name]), *dict.fromkeys(passed_over)]
    )


def commit_trait(draft: Draft, who: Character, trait: Trait, purpose: Purpose) -> None:
    """Record the trait's use. Unless it is a combat trait, it now has that purpose all round."""
    if trait.kind == "combat":
        return
    who = draft[who.id]
    if purpose == "attack" and trait.name not in who.attacked_with:
        draft.put(evolve(who, attacked_with=(*who.attacked_with, trait.name)))
    if purpose == "defense" and trait.name not in who.defended_with:
        draft.put(evolve(who, defended_with=(*who.defended_with, trait.name)))


def pay(draft: Draft, who: Character, xp: int, magic: int = 0) -> None:
    """Take the experience dice and the magic points that a roll used."""
    if xp or magic:
        who = draft[who.id]
        used = min(who.experience, who.experience_used + xp)
        draft.put(evolve(who, magic=max(0, who.magic - magic), experience_used=used))


def initiative(who: Character) -> PoolBuilder:
    builder = PoolBuilder.for_trait(initiative_trait(who))
    builder.add_wounds_and_conditions(who)
    return builder


def call_initiative(draft: Draft, who: Character) -> Pool:
    builder = initiative(who)
    builder.add_experience(draft, who, draft.command.those("xp").count(who.id))
    pay(draft, who, builder.xp)
    return builder.build()
