"""Finishing a new or edited character: what the book fills in, and what cannot be right."""

from attrs import evolve

from tracker.model import keys
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal, suggest
from tracker.model.text import brief
from tracker.rules.from_keys import at_most, follow
from tracker.systems.broken_moon import trait_rolls, traits, wounds
from tracker.systems.broken_moon.character import (
    LEAST_MAGIC,
    MAGIC_DICE_A_DIE,
    Character,
    Flaw,
    Rules,
    Scene,
    Trait,
)
from tracker.systems.broken_moon.file_keys import DICE, MOST_BARE_INITIATIVE, weapon_from

ROLES = ("attack", "defense", "initiative")


def complete(draft: Scene, before: Character, who: Character, values: Table) -> Character:
    faults = Faults()
    if "traits" in values:
        who = evolve(who, traits=traits.with_kinds(draft.rules, who.traits, who.attack))
        if "resist_magic" not in values:
            who = traits.keeping_resistance(draft.rules, before, who)
    who = _keep_details(before, who)
    if "weapon" in values or "factor" in values:
        who = _wield(draft.rules, who, values)
    if "initiative" in values:
        with faults.at("`initiative`"):
            _check_initiative(who)
        who = evolve(who, initiative=_without_unit(who.initiative))
    _check_references(who, faults)
    faults.refuse()
    if who.is_magician and not (before.is_magician or who.max_magic or "magic" in values):
        who = evolve(who, max_magic=_roll_magic_pool(draft, who), magic_rolled=True)
    elif "magic" in values:
        who = evolve(who, magic_rolled=False)
    if "magic_now" not in values:
        who = evolve(who, magic=follow(before.magic, before.max_magic, who.max_magic))
    elif "magic" not in values and not before.max_magic and who.is_magician:
        who = evolve(who, max_magic=max(who.max_magic, who.magic))  # the dice may have fallen short
    at_most("magic_now", who.magic, who.max_magic)
    if who.player and not before.player and "experience" not in values:
        who = evolve(who, experience=max(1, who.experience))
    if "experience_used" in values:
        at_most("experience_used", who.experience_used, who.experience)
    who = evolve(who, experience_used=min(who.experience_used, who.experience))
    if "hp_now" in values and not {"serious", "brawling"} & values.keys():
        who = wounds.corrected(who, min(values["hp_now"], who.max_hp))
    return who


def reroll(draft: Scene, who: Character) -> Character:
    if not who.rolled_keys:
        return who
    points = _roll_magic_pool(draft, who)
    return evolve(who, magic=points, max_magic=points)


def _roll_magic_pool(draft: Scene, who: Character) -> int:
    spell = next((each for each in who.weapons if each.kind == "spell"), None)
    trait = (who.best("magic") or trait_rolls.for_attack(who, spell))[0]
    pool = Pool.of(MAGIC_DICE_A_DIE * trait.dice)
    return draft.amount(Call("magic_dice", None, pool, f"{who.name}'s magic pool"), LEAST_MAGIC)


def _without_unit(initiative: str) -> str:
    number = initiative.removesuffix(DICE)
    return number if number.isdecimal() else initiative


def _check_initiative(who: Character) -> None:
    """A bare number that dwarfs someone's other dice is more likely a total that was rolled."""
    if not who.initiative.isdecimal():
        return
    others = [trait.dice for trait in who.traits]
    others += [int(role) for role in (who.attack, who.defense) if role.isdecimal()]
    if (dice := int(who.initiative)) > max([MOST_BARE_INITIATIVE, *others]):
        raise Refusal(
            f'{dice} could be {dice} dice or a rolled total. For dice, write "{dice}{DICE}". '
            "Give a total as the initiative roll, when they enter the fight."
        )


def _keep_details(before: Character, who: Character) -> Character:
    """The one-line forms have no room for signs or a weapon's trait, so an edit keeps them."""
    signs = {
        each.name: each.sign
        for each in (*before.traits, *before.flaws)
        if isinstance(each, Trait | Flaw)
    }
    rolled = {each.name: each.trait for each in before.weapons if who.trait(each.trait)}
    return evolve(
        who,
        traits=tuple(evolve(t, sign=t.sign or signs.get(t.name, "")) for t in who.traits),
        flaws=tuple(evolve(f, sign=f.sign or signs.get(f.name, "")) for f in who.flaws),
        weapons=tuple(evolve(w, trait=w.trait or rolled.get(w.name, "")) for w in who.weapons),
    )


def _wield(rules: Rules, who: Character, values: Table) -> Character:
    name = values.get("weapon") or (who.weapons[0].name if who.weapons else "Weapon")
    given = {"factor": values["factor"]} if "factor" in values else {}
    others = [each for each in who.weapons if each.name.casefold() != name.casefold()]
    owned = next((each for each in who.weapons if each not in others), None)
    first = evolve(owned, **given) if owned else weapon_from(rules, {"name": name} | given)
    return evolve(who, weapons=(first, *others), last_weapon="")


def _check_references(who: Character, faults: Faults) -> None:
    uses = [(f"`{key}`", getattr(who, key)) for key in (*ROLES, "hp_trait")]
    uses += [(f"`weapons`: {brief(each.name)}: `trait`", each.trait) for each in who.weapons]
    for place, name in uses:
        with faults.at(place):
            if name == "0" and place != "`defense`":
                raise Refusal("Only `defense` can be 0, for no roll. Give at least 1 die.")
            if name and not (name.isascii() and name.isdigit()) and not who.trait(name):
                known = [trait.name for trait in who.traits]
                cure = (
                    suggest(name, known)
                    if known
                    else "Add it to `traits`, or give a number of dice."
                )
                raise Refusal(f"There is no trait called {brief(name)}. {cure}")
    for key, items in (("traits", who.traits), ("weapons", who.weapons)):
        with faults.at(f"`{key}`"):
            keys.distinct(each.name for each in items)
