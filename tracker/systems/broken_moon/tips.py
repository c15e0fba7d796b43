"""What the attack form points out: a free attack, another trait, and a better defense."""

from tracker.commands.parser.binding import YES
from tracker.model.fight import Fight
from tracker.model.text import listed
from tracker.rules import actions
from tracker.rules.attack import Aim
from tracker.rules.system import Tip
from tracker.systems.broken_moon import trait_rolls, traits
from tracker.systems.broken_moon.character import DODGING, Character, Rules


def on_attack(fight: Fight[Character, Rules], aim: Aim[Character]) -> list[Tip]:
    attacker, target, options = aim.attacker, aim.target, aim.options
    found = []
    if not options.has("actions") and actions.is_further(fight, attacker, options):
        found.append(Tip(actions.FREE, YES, "Make it a free attack, which is no action"))
    if not options.has("trait"):
        found += _other_trait(fight.rules, attacker, aim.weapon)
    plain = not any(options.has(key) for key in ("defend", "guard", "range"))
    if plain and target.fighting and not any(who.guarding == target.id for who in fight):
        found += _better_defense(fight.rules, target)
    return found


def _other_trait(rules: Rules, who: Character, name: str) -> list[Tip]:
    """Where the sheet leaves open which of two traits goes with a weapon."""
    weapon = next((each for each in who.arsenal if each.name == name), None)
    if not weapon or weapon.trait or weapon.kind == "spell" or who.attack:
        return []
    choices = trait_rolls.for_attack(who, weapon)
    usual = next(each for each in choices if not trait_rolls.obstacle(rules, who, each, "attack"))
    fitting = traits.trained_in(who, weapon) or who.best("combat")
    others = [each for each in fitting if each.dice != usual.dice]
    return [
        Tip("trait", each.name, f"Or does {each.name} {each.dice}d6 fit? With that")
        for each in others[:1]
    ]


def _better_defense(rules: Rules, who: Character) -> list[Tip]:
    usual, best = (
        next(each for each in choices if not trait_rolls.obstacle(rules, who, each, "defense"))
        for choices in (
            trait_rolls.for_defense(who),
            [*who.best(*DODGING, "magic"), trait_rolls.UNTRAINED],
        )
    )
    # Magic of as many dice is better only against a spell, and then by one penalty die.
    if not best.name or best.dice <= usual.dice:
        return []
    price = []
    if best.kind == "magic" and (cost := trait_rolls.magic_defense_cost(rules, who)):
        price.append(f"{cost} magic")
    if best.kind != "combat" and best.name not in who.defended_with:
        price.append("no attack with it this round")
    words = f"{best.name} {best.dice}d6 defends better"
    return [Tip("defend", best.name, f"{words}, for {listed(price)}" if price else words)]
