"""The attack that the player whose turn it is can aim, and offer to the GM."""

import secrets
from typing import NamedTuple

from tracker.engine.runner import verbs_of
from tracker.model.dice.rolls import Call
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.projection.prompts import AttackOptions, Prompts
from tracker.tui.phones.totals import roll_id


class Aim(NamedTuple):
    hero: int
    target: int
    weapon: str
    call: Call
    roll: str  # the id that its total must have
    words: str  # the target and the weapon, as the players know them


class Offer(NamedTuple):
    aim: Aim
    total: str


def last_attack(history: History, hero: int | None) -> int:
    """Return the step at which this combatant last attacked, or 0."""
    verbs = verbs_of(history.fight.system)
    for step in range(history.cursor if hero else 0, 0, -1):
        command = history.step(step).command
        verb = verbs.get(command.verb)
        if verb and verb.aims and hero in command.those(verb.params[0].name):
            return step
    return 0


class Turn:
    """One chance to offer an attack. Make a new one after an attack, a verdict or a new turn."""

    def __init__(self) -> None:
        self._salt = secrets.token_hex()
        self.picked = "", ""  # the target and the weapon, as the phone names them
        self.aim: Aim | None = None
        self.offer: Offer | None = None
        self.acceptance = ""  # what to tell the player, once the GM's command has been done

    def view(self, prompts: Prompts, hero: int, options: AttackOptions) -> Table:
        """Aim as the phone has picked, and return its choices and the dice to roll."""
        target, weapon = self.picked
        target = target if target in options.targets else next(iter(options.targets))
        weapon = weapon if weapon in options.weapons else next(iter(options.weapons))
        who, true_weapon = options.targets[target], options.weapons[weapon]
        view: Table = {"targets": list(options.targets), "weapons": list(options.weapons)}
        view |= {"target": target, "weapon": weapon, "dice": "Tell the game master about this one."}
        self.aim = None
        if call := prompts.attack_call(hero, who, true_weapon):
            roll = roll_id(self._salt, who, true_weapon, call.pool.instruction)
            self.aim = Aim(hero, who, true_weapon, call, roll, f"{target}, {weapon}")
            view |= {"roll": roll, "dice": f"Roll {call.pool.in_words}."}
        return view
