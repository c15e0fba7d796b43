"""A character's card, which is shown in a fight, and their whole sheet."""

from collections.abc import Mapping

from tracker.api import Fact
from tracker.api.text import with_count

from . import trait_rolls
from .character import UNTRAINED, Character, Rules, Trait, Weapon


def _describe_trait(everyone: Mapping[int, Character], who: Character, trait: Trait) -> str:
    guarded = everyone.get(who.guarding)
    mark = ""
    if trait.name in who.attacked_with:
        mark = ": attacked"
    elif trait.name in who.defended_with:
        mark = f": guards {guarded.name}" if guarded and trait.kind == "magic" else ": defended"
    return f"{trait.name} {trait.dice}d6{mark}"


def _describe_weapon(weapon: Weapon) -> str:
    words = [f"{weapon.name} ×{weapon.factor}"]
    if weapon.kind not in ("weapon", "brawling"):
        words.append(weapon.kind)
    if weapon.magic:
        words.append("magic")
    return " ".join(words)


def _describe_protection(who: Character) -> str:
    found = [str(who.armor)] if who.armor.highest else []
    if who.resist_magic:
        found.append(f"resists magic {who.resist_magic}d6")
    if who.vanishes:
        found.append("vanishes at any damage")
    return " · ".join(found)


def _describe_wounds(who: Character) -> str:
    rested = who.max_hp - who.hp - who.serious - who.brawling
    kinds = {"serious": who.serious, "brawling": who.brawling, "rested": rested}
    return " · ".join(f"{points} {kind}" for kind, points in kinds.items() if points > 0)


def _describe_rolls(who: Character) -> str:
    weapons = who.all_weapons
    in_hand = next((each for each in weapons if each.name == who.last_weapon), weapons[0])
    attack = trait_rolls.attack_traits(who, in_hand)[0].dice
    defense = trait_rolls.defense_traits(who)[0].dice
    defends = f"{defense}d6 def" if defense else "no defense"
    return defends if who.object else f"{attack}d6 attack, {defends}"


def card(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    hindrances = trait_rolls.TraitRoll.start(who, UNTRAINED).hindered(rules)
    weapons = who.weapons if who.weapons or who.object else who.all_weapons
    experience = f"{who.experience_left} of {with_count(who.experience, 'die', 'dice')} unused"
    facts = [
        Fact("Rolls", _describe_rolls(who)),
        Fact("With", " · ".join(hindrances.reasons)),
        Fact("Traits", " · ".join(_describe_trait(everyone, who, trait) for trait in who.traits)),
        Fact("Weapons", " · ".join(map(_describe_weapon, weapons))),
        Fact("Armor", _describe_protection(who)),
        Fact("Wounds", "" if who.object else _describe_wounds(who)),
        Fact("XP", experience if who.experience else ""),
    ]
    return [fact for fact in facts if fact.value]


def sheet(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    facts = [Fact("Concept", who.concept)]
    for trait in who.traits:
        label = "Central trait" if trait.central else "Trait"
        words = f"{_describe_trait(everyone, who, trait)} ({trait.kind})"
        facts.append(Fact(label, words, trait.sign))
    facts += [Fact("Flaw", flaw.name, flaw.sign) for flaw in who.flaws]
    for weapon in who.all_weapons:
        bands = rules.range_bands(weapon.range)
        reach = f"{weapon.range}: {' / '.join(map(str, bands))} m" if bands else ""
        facts.append(Fact("Weapon", _describe_weapon(weapon), reach))
    facts += [it for it in card(rules, who, everyone) if it.label not in ("Traits", "Weapons")]
    facts += [
        Fact("Initiative", "" if who.object else trait_rolls.initiative(who).pool.instruction),
        Fact("Plot hooks", who.hooks),
        Fact("Background", who.background),
        Fact("Equipment", who.equipment),
        Fact("Sketch", who.sketch),
    ]
    return [fact for fact in facts if fact.value]
