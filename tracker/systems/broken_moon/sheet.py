"""A character in words: the card in a fight, and the whole sheet."""

from tracker.core.fight.state import Fight
from tracker.core.rules.system import Fact
from tracker.core.text import counted
from tracker.systems.broken_moon import pools
from tracker.systems.broken_moon.character import Character, Rules, Trait, Weapon


def _trait(fight: Fight[Character, Rules], who: Character, trait: Trait) -> str:
    guarded = fight.combatants.get(who.guarding)
    mark = ""
    if trait.name in who.attacked_with:
        mark = ": attacked"
    elif trait.name in who.defended_with:
        mark = f": guards {guarded.name}" if guarded and trait.kind == "magic" else ": defended"
    return f"{trait.name} {trait.dice}d6{mark}"


def _weapon(weapon: Weapon) -> str:
    marks = [weapon.kind] * (weapon.kind not in ("weapon", "brawling")) + ["magic"] * weapon.magic
    return " ".join([f"{weapon.name} ×{weapon.factor}", *marks])


def _rolls(who: Character) -> str:
    in_hand = next((each for each in who.arsenal if each.name == who.last_weapon), who.arsenal[0])
    traits = pools.defaults(who, in_hand.trait or who.attack)
    if in_hand.kind == "spell" and not in_hand.trait:
        traits = who.best("magic") or traits
    attack, defense = traits[0].dice, pools.defaults(who, who.defense)[0].dice
    defends = f"{defense}d6 def" if defense else "no defense"
    return defends if who.object else f"{attack}d6 attack, {defends}"


def card(fight: Fight[Character, Rules], who: Character) -> list[Fact]:
    extra = pools.Handful(1)
    extra.add_hindrances(who)
    extra.add_several_actions(who)
    armor = [str(who.armor)] * bool(who.armor.highest)
    armor += [f"resists magic {who.resist_magic}d6"] * bool(who.resist_magic)
    armor += ["vanishes at any damage"] * who.vanishes
    wounds = [f"{who.serious} serious"] * bool(who.serious)
    wounds += [f"{who.brawling} brawling"] * bool(who.brawling)
    rested = who.max_hp - who.hp - who.serious - who.brawling
    wounds += [f"{rested} rested"] * (rested > 0)
    experience = f"{who.experience_left} of {counted(who.experience, 'die', 'dice')} unused"
    facts = [
        Fact("Rolls", _rolls(who)),
        Fact("With", " · ".join(extra.reasons)),
        Fact("Traits", " · ".join(_trait(fight, who, trait) for trait in who.traits)),
        Fact("Weapons", " · ".join(map(_weapon, who.weapons or who.arsenal[: not who.object]))),
        Fact("Armor", " · ".join(armor)),
        Fact("Wounds", " · ".join(wounds) * (not who.object)),
        Fact("XP", experience * bool(who.experience)),
    ]
    return [fact for fact in facts if fact.value]


def sheet(fight: Fight[Character, Rules], who: Character) -> list[Fact]:
    facts = [Fact("Concept", who.concept)]
    for trait in who.traits:
        label = "Central trait" if trait.central else "Trait"
        facts.append(Fact(label, f"{_trait(fight, who, trait)} ({trait.kind})", trait.sign))
    facts += [Fact("Flaw", flaw.name, flaw.sign) for flaw in who.flaws]
    for weapon in who.arsenal:
        bands = fight.rules.bands(weapon.range)
        reach = f"{weapon.range}: {' / '.join(map(str, bands))} m" * bool(bands)
        facts.append(Fact("Weapon", _weapon(weapon), reach))
    facts += [fact for fact in card(fight, who) if fact.label not in ("Traits", "Weapons")]
    facts += [
        Fact("Initiative", pools.initiative(who).instruction * (not who.object)),
        Fact("Plot hooks", who.hooks),
        Fact("Background", who.background),
        Fact("Equipment", who.equipment),
        Fact("Sketch", who.sketch),
    ]
    return [fact for fact in facts if fact.value]
