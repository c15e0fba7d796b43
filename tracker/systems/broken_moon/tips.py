"""What the attack form points out: a further action, and a better defense."""

from tracker.core.fight.state import Fight
from tracker.core.rules.attack import Aim
from tracker.core.rules.system import Tip
from tracker.core.text import counted, listed
from tracker.systems.broken_moon import pools
from tracker.systems.broken_moon.character import Character, Rules


def on_attack(fight: Fight[Character, Rules], aim: Aim[Character]) -> list[Tip]:
    attacker, target, options = aim.attacker, aim.target, aim.options
    found = []
    spent = fight.turn == attacker.id and attacker.bodies and not attacker.actions_left
    if spent and not options.has("actions"):
        found.append(_further_action(attacker))
    plain = not any(options.has(key) for key in ("defend", "guard", "range"))
    if plain and target.fighting and not any(who.guarding == target.id for who in fight):
        found += _better_defense(fight.rules, target)
    return found


def _further_action(who: Character) -> Tip:
    actions = who.acted // who.bodies + 1
    cost = "a penalty die" if actions == 2 else f"{counted(actions - 2, 'die', 'dice')} fewer"
    return Tip("actions", str(actions), f"No action left. Take {actions} this round, for {cost}")


def _better_defense(rules: Rules, who: Character) -> list[Tip]:
    usual, best = (
        next(each for each in traits if not pools.obstacle(rules, who, each, "defense"))
        for traits in (
            pools.defaults(who, who.defense),
            [*who.best("combat", "physical", "magic"), pools.UNTRAINED],
        )
    )
    # Magic of as many dice is better only against a spell, and then by one penalty die.
    if not best.name or best.dice <= usual.dice:
        return []
    price = []
    if best.kind == "magic" and (cost := pools.magic_defense_cost(rules, who)):
        price.append(f"{cost} magic")
    if best.kind != "combat" and best.name not in who.defended_with:
        price.append("no attack with it this round")
    words = f"{best.name} {best.dice}d6 defends better"
    return [Tip("defend", best.name, f"{words}, for {listed(price)}" if price else words)]
