"""What the attack form suggests: a free attack, another trait, or a better defense."""

from tracker.api import Aim, Tip, params, steps
from tracker.api.text import join_words

from . import trait_rolls, traits
from .character import DODGING, UNTRAINED, Character, Fight


def attack_tips(fight: Fight, aim: Aim[Character]) -> list[Tip]:
    attacker, target, options = aim.attacker, aim.target, aim.options
    tips = []
    if not options.has("actions") and steps.needs_another_action(fight, attacker, options):
        tips.append(Tip(params.FREE.name, "yes", "Make it a free attack, which is no action"))
    if not options.has("trait"):
        tips += _suggest_other_trait(fight, attacker, aim.weapon)
    defense_chosen = any(options.has(key) for key in ("defend", "guard", "range"))
    is_guarded = any(who.guarding == target.id for who in fight)
    if target.fighting and not defense_chosen and not is_guarded:
        tips += _suggest_better_defense(fight, target)
    return tips


def _suggest_other_trait(fight: Fight, who: Character, weapon_name: str) -> list[Tip]:
    """Suggest a second trait, if the sheet does not say which of two goes with the weapon."""
    weapon = next((each for each in who.all_weapons if each.name == weapon_name), None)
    if not weapon or weapon.trait or weapon.kind == "spell" or who.attack:
        return []
    choices = trait_rolls.attack_traits(who, weapon)
    usual = trait_rolls.with_first_usable(fight, who, choices, "attack").trait
    fitting = traits.matching_weapon(who, weapon) or who.best_traits("combat")
    others = [each for each in fitting if each.dice != usual.dice][:1]
    return [Tip("trait", it.name, f"Or does {it.name} {it.dice}d6 fit? With that") for it in others]


def _suggest_better_defense(fight: Fight, who: Character) -> list[Tip]:
    most_dice_first = [*who.best_traits(*DODGING, "magic"), UNTRAINED]
    usual, best = (
        trait_rolls.with_first_usable(fight, who, choices, "defense").trait
        for choices in (trait_rolls.defense_traits(who), most_dice_first)
    )
    # With equal dice, magic is better only against a spell, and only by one penalty die.
    if not best.name or best.dice <= usual.dice:
        return []
    price = []
    if best.kind == "magic" and (cost := trait_rolls.magic_defense_cost(fight.rules, who)):
        price.append(f"{cost} magic")
    if best.kind != "combat" and best.name not in who.defended_with:
        price.append("no attack with it this round")
    words = f"{best.name} {best.dice}d6 defends better"
    return [Tip("defend", best.name, f"{words}, for {join_words(price)}" if price else words)]
