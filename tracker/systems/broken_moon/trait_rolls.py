"""Which trait is rolled, and with what extra dice. Every die carries its reason."""

from typing import Literal

from attrs import define, evolve, field

from tracker.model.combatant import NOBODY, Status
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.refusal import Refusal, pick
from tracker.model.text import counted
from tracker.model.verb import Kind, Param
from tracker.systems.broken_moon import traits
from tracker.systems.broken_moon.character import (
    ATTACKING,
    DODGING,
    UNTRAINED_DICE,
    Character,
    Rules,
    Scene,
    Trait,
    Weapon,
)
from tracker.systems.broken_moon.dice import trait_pool

Purpose = Literal["attack", "defense"]
UNTRAINED = Trait("", UNTRAINED_DICE, "combat")


@define
class Handful:
    """A trait roll being put together."""

    dice: int
    extra: int = 0
    reasons: list[str] = field(factory=list)

    @classmethod
    def of(cls, trait: Trait) -> "Handful":
        return cls(trait.dice, reasons=[trait.name] if trait.name else [])

    def add(self, dice: int, reason: str) -> None:
        """Bonus dice above zero, penalty dice below. They cancel one for one."""
        if dice:
            self.extra += dice
            kind = "bonus" if dice > 0 else "penalty"
            many = f"{kind} die" if abs(dice) == 1 else f"{abs(dice)} {kind} dice"
            self.reasons.append(f"{many}: {reason}")

    def add_hindrances(self, who: Character, wounds: bool = True) -> None:
        if wounds and who.status is Status.WOUNDED and not who.object:
            self.add(-1, "wounded")
        for condition in who.conditions:
            self.add(condition.dice, condition.text)

    def add_several_actions(self, who: Character) -> None:
        if who.actions == 2:
            self.add(-1, "2 actions")
        elif who.actions > 2:
            self.dice = max(1, self.dice - (who.actions - 2))
            self.reasons.append(
                f"{counted(who.actions - 2, 'die', 'dice')} fewer: {who.actions} actions"
            )

    def ask(self, draft: Scene, who: Character, options: Command, prefix: str = "") -> int:
        """The dice that the GM gave. Returns how many of them are experience dice."""
        self.add(options.number(f"{prefix}bonus"), "GM")
        self.add(-options.number(f"{prefix}penalty"), "GM")
        for name in filter(str.strip, [] if prefix else options.text("with").split(",")):
            name = pick(name, draft.rules.modifiers, "modifier in [rules]")
            self.add(draft.rules.modifiers[name], name)
        return self.use_experience(draft, who, options.number(f"{prefix}xp"))

    def use_experience(self, draft: Scene, who: Character, used: int) -> int:
        if used > who.experience_left:
            left = counted(who.experience_left, "experience die", "experience dice")
            draft.forbid(f"{who.name} has {left} left in this game session.", "Roll without")
        self.add(used, "experience")
        return used

    def pool(self) -> Pool:
        return trait_pool(self.dice, self.extra, self.reasons)


def named(who: Character, word: str) -> Trait:
    """A trait by name or prefix, or a plain number of dice."""
    if trait := who.trait(word):
        return trait
    if word.isascii() and word.isdigit() and len(word) < 6:
        return evolve(UNTRAINED, dice=int(word))
    return named(who, pick(word, (each.name for each in who.traits), f"trait of {who.name}"))


def _if_named(who: Character, word: str) -> list[Trait]:
    return [named(who, word)] if word else []


def for_attack(who: Character, weapon: Weapon | None = None) -> list[Trait]:
    """What an attack rolls, followed by what it falls back on."""
    first = _if_named(who, weapon.trait if weapon else "")
    if weapon and weapon.kind == "spell":
        first += who.best("magic")
    trained = traits.trained_in(who, weapon) if weapon else []
    return [*first, *_if_named(who, who.attack), *trained, *who.best(*ATTACKING), UNTRAINED]


def for_defense(who: Character) -> list[Trait]:
    """What a defense rolls, followed by what it falls back on."""
    return [*_if_named(who, who.defense), *who.best(*DODGING), UNTRAINED]


def for_initiative(who: Character) -> Trait:
    return (*_if_named(who, who.initiative), *who.best(*DODGING), UNTRAINED)[0]


def obstacle(
    rules: Rules, who: Character, trait: Trait, purpose: Purpose, ward: int = NOBODY
) -> str:
    """Why a trait cannot serve now, if it cannot. `ward` is someone else whom it would defend."""
    if purpose == "attack":
        return "defended this round" if trait.name in who.defended_with else ""
    if trait.name in who.attacked_with:
        return "attacked this round"
    if trait.kind == "magic" and who.guarding not in (NOBODY, ward):
        return "protects {ward} this round"
    if trait.kind == "magic" and who.magic < magic_defense_cost(rules, who):
        return "has no magic points left"
    return ""


def magic_defense_cost(rules: Rules, who: Character) -> int:
    paid = any(trait.name in who.defended_with for trait in who.best("magic"))
    return 0 if paid else rules.magic_defense_cost


def _why(draft: Scene, who: Character, trait: Trait, purpose: Purpose, ward: int) -> str:
    why = obstacle(draft.rules, who, trait, purpose, ward)
    guarded = draft.fight.combatants.get(who.guarding)
    return why.replace("{ward}", guarded.name if guarded else "someone else")


def insist(
    draft: Scene, who: Character, trait: Trait, purpose: Purpose, ward: int = NOBODY
) -> Handful:
    """A trait that was asked for by name does not fall back."""
    if trait.dice < 1:
        raise Refusal("A roll needs at least 1 die. Name a trait, or a number of dice.")
    if why := _why(draft, who, trait, purpose, ward):
        draft.forbid(
            f"{who.name}'s {trait.name} {why}, so it cannot serve for {purpose}.",
            "Use another trait",
        )
    return Handful.of(trait)


def fall_back(
    draft: Scene, who: Character, choices: list[Trait], purpose: Purpose
) -> tuple[Trait, Handful]:
    passed_over = []
    for trait in choices:
        if not (why := _why(draft, who, trait, purpose, NOBODY)):
            break
        passed_over.append(f"{trait.name} {why}")
    handful = Handful.of(trait)
    handful.reasons += dict.fromkeys(passed_over)
    return trait, handful


def spell_trait(draft: Scene, who: Character, word: str, spell: Weapon | None = None) -> Trait:
    if not who.magic:
        draft.forbid(f"{who.name}'s magic pool is empty.", "Refill it with `day`", "day")
    if word:
        return named(who, word)
    if spell:
        return for_attack(who, spell)[0]
    if magic := who.best("magic") or _if_named(who, who.attack):
        return magic[0]  # a quick foe's `attack = 3` is all the magic that it has
    draft.forbid(f"{who.name} has no magic trait.", "Give them one with `set`", "set")
    return UNTRAINED


def use(
    draft: Scene, who: Character, trait: Trait, purpose: Purpose, magic: int = 0, xp: int = 0
) -> None:
    """Bind a trait that is not a combat trait to one purpose, and pay for the roll."""
    if trait.kind == "combat" and not magic and not xp:
        return
    who = draft[who.id]
    if trait.kind != "combat" and purpose == "attack" and trait.name not in who.attacked_with:
        who = evolve(who, attacked_with=(*who.attacked_with, trait.name))
    if trait.kind != "combat" and purpose == "defense" and trait.name not in who.defended_with:
        who = evolve(who, defended_with=(*who.defended_with, trait.name))
    used = min(who.experience, who.experience_used + xp)
    draft.put(evolve(who, magic=max(0, who.magic - magic), experience_used=used))


def _initiative_dice(who: Character) -> Handful:
    handful = Handful.of(for_initiative(who))
    handful.add_hindrances(who)
    return handful


def initiative(who: Character) -> Pool:
    return _initiative_dice(who).pool()


def call_initiative(draft: Scene, who: Character) -> Pool:
    handful = _initiative_dice(who)
    used = handful.use_experience(draft, who, draft.command.those("xp").count(who.id))
    use(draft, who, UNTRAINED, "attack", xp=used)
    return handful.pool()


XP_ON_INITIATIVE = Param(
    "xp",
    Kind.WHOS,
    "who adds an experience die to initiative",
    label="Initiative XP",
    hotkeys="*",
    rare=True,
    choices=lambda asking: [who.name for who in asking.fight if who.experience_left],
)
