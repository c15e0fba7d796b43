"""Checks a new or edited character, and fills in what the rule book gives by default."""

from attrs import evolve

from tracker.api import Call, Pool, Refusal, Table, keys
from tracker.api.text import quote_briefly, suggest

from . import trait_rolls, traits, wounds
from .character import MAGIC_DICE_PER_DIE, MIN_MAGIC, Character, Draft, Rules
from .file_keys import DICE_SUFFIX, MAX_BARE_INITIATIVE, read_weapon, weapon_from


def complete(draft: Draft, before: Character, who: Character, values: Table) -> Character:
    """Return the character with defaults filled in. `values` holds the keys that were given."""
    faults = keys.Faults()
    if "traits" in values:
        who = evolve(who, traits=traits.assign_kinds(draft.rules, who.traits, who.attack))
        if "resist_magic" not in values:
            who = traits.update_resistance(draft.rules, before, who)
    who = _keep_details(before, who)
    if "weapon" in values or "factor" in values:
        who = _put_weapon_first(draft.rules, who, values)
    if "initiative" in values:
        with faults.at("`initiative`"):
            _check_initiative(who)
        if (number := who.initiative.removesuffix(DICE_SUFFIX)).isdecimal():
            who = evolve(who, initiative=number)
    _check_trait_names(who, faults)
    faults.refuse()
    who = _complete_experience(before, _complete_magic(draft, before, who, values), values)
    if "hp_now" in values and not {"serious", "brawling"} & values.keys():
        who = wounds.set_hit_points(who, min(values["hp_now"], who.max_hp))
    return who


def _complete_magic(draft: Draft, before: Character, who: Character, values: Table) -> Character:
    """Roll a new magician's pool if the sheet gives none, and work out the points left."""
    if "magic" in values:
        who = evolve(who, magic_rolled=False)
    elif who.is_magician and not (before.is_magician or who.max_magic):
        who = evolve(who, max_magic=_roll_magic_pool(draft, who), magic_rolled=True)
    if "magic_now" in values and "magic" not in values and not before.max_magic and who.is_magician:
        who = evolve(who, max_magic=max(who.max_magic, who.magic))  # the roll may have been lower
    left = keys.amount_left(values, "magic_now", before.magic, before.max_magic, who.max_magic)
    return evolve(who, magic=left)


def _complete_experience(before: Character, who: Character, values: Table) -> Character:
    """A player's character starts with one experience die, and nobody uses more than they have."""
    if who.player and not before.player and "experience" not in values:
        who = evolve(who, experience=max(1, who.experience))
    most = who.experience
    used = keys.amount_left(values, "experience_used", who.experience_used, most, most)
    return evolve(who, experience_used=used)


def reroll(draft: Draft, who: Character) -> Character:
    if not who.rolled_keys:
        return who
    points = _roll_magic_pool(draft, who)
    return evolve(who, magic=points, max_magic=points)


def _roll_magic_pool(draft: Draft, who: Character) -> int:
    spell = next((each for each in who.weapons if each.kind == "spell"), None)
    trait = (who.best_traits("magic") or trait_rolls.attack_traits(who, spell))[0]
    pool = Pool.of(MAGIC_DICE_PER_DIE * trait.dice)
    return draft.amount(Call("magic_dice", None, pool, f"{who.name}'s magic pool"), MIN_MAGIC)


def _check_initiative(who: Character) -> None:
    """Refuse a bare number above all the character's other dice: it is probably a rolled total."""
    if not who.initiative.isdecimal():
        return
    others = [trait.dice for trait in who.traits]
    others += [int(each) for each in (who.attack, who.defense) if each.isdecimal()]
    if (dice := int(who.initiative)) > max([MAX_BARE_INITIATIVE, *others]):
        raise Refusal(
            f'{dice} could be {dice} dice or a rolled total. For dice, write "{dice}{DICE_SUFFIX}"'
            ". Give a total as the initiative roll, when they enter the fight."
        )


def _keep_details(before: Character, who: Character) -> Character:
    """Keep signs and weapons' traits through an edit, since a one-line form cannot hold them."""
    signs = {it.name: it.sign for it in before.traits} | {it.name: it.sign for it in before.flaws}
    rolled = {each.name: each.trait for each in before.weapons if who.trait(each.trait)}
    return evolve(
        who,
        traits=tuple(evolve(it, sign=it.sign or signs.get(it.name, "")) for it in who.traits),
        flaws=tuple(evolve(it, sign=it.sign or signs.get(it.name, "")) for it in who.flaws),
        weapons=tuple(evolve(it, trait=it.trait or rolled.get(it.name, "")) for it in who.weapons),
    )


def _put_weapon_first(rules: Rules, who: Character, values: Table) -> Character:
    """Apply the keys `weapon` and `factor`, which add or change the character's usual weapon."""
    name = values.get("weapon") or (who.weapons[0].name if who.weapons else "Weapon")
    given = {"factor": values["factor"]} if "factor" in values else {}
    others = [each for each in who.weapons if each.name.casefold() != name.casefold()]
    owned = next((each for each in who.weapons if each not in others), None)
    if owned:
        first = evolve(owned, **given)
    else:
        first = weapon_from(rules, {"name": name} | given) if given else read_weapon(rules, name)
        others = [each for each in others if each.name.casefold() != first.name.casefold()]
    return evolve(who, weapons=(first, *others), last_weapon="")


def _check_trait_names(who: Character, faults: keys.Faults) -> None:
    """Add a fault for each key that names a missing trait, and for each name that is used twice."""
    naming_keys = ("attack", "defense", "initiative", "hp_trait")
    uses = [(f"`{key}`", getattr(who, key)) for key in naming_keys]
    uses += [
        (f"`weapons`: {quote_briefly(each.name)}: `trait`", each.trait) for each in who.weapons
    ]
    known = [trait.name for trait in who.traits]
    for place, name in uses:
        with faults.at(place):
            if name == "0" and place != "`defense`":
                raise Refusal("Only `defense` can be 0, for no roll. Give at least 1 die.")
            if name and not (name.isascii() and name.isdigit()) and not who.trait(name):
                add_it = "Add it to `traits`, or give a number of dice."
                advice = suggest(name, known) if known else add_it
                raise Refusal(f"There is no trait called {quote_briefly(name)}. {advice}")
    for key, items in (("traits", who.traits), ("weapons", who.weapons)):
        with faults.at(f"`{key}`"):
            keys.require_distinct(each.name for each in items)
