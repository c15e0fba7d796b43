"""What a player's phone is asked and offered, in words that hold no secret.

A pool's reasons and a roll's context are the GM's arithmetic, so neither is passed on. Only a
choice has its context, because the player cannot choose without it.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tracker.engine import runner
from tracker.model.command import Command
from tracker.model.dice.rolls import Call
from tracker.model.text import join_words, singulars
from tracker.projection.fight import Projection
from tracker.rules import effects

MAX_TARGETS = 60
_TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times"}
_ANY_ROLL = "roll"  # a label that says nothing, for which the command's title stands in


class Prompt(NamedTuple):
    task: str  # such as "Defend against 3 Raiders"
    dice: str  # such as "Roll 3 dice and a penalty die, three times."


class AttackOptions(NamedTuple):
    """Targets and weapons by the names that the players know, each with the likeliest first."""

    targets: dict[str, int]
    weapons: dict[str, str]


class Prompts:
    """The words for phones in one state of the fight. Make a new one when it changes."""

    def __init__(self, projection: Projection) -> None:
        self._fight, self._naming, self._board = projection.present()
        self.heroes = {row.name: row.key for row in self._board.rows if row.player}
        self.turn = self._board.round, self._board.now

    def for_rolls(self, calls: Sequence[Call], title: str) -> Prompt:
        """Word the first of these calls, with those that follow it and have the same dice."""
        call, mask = calls[0], self._naming.mask
        task = call.task or call.label or call.key
        task = mask(title if task == _ANY_ROLL else task)
        task = task[:1].upper() + task[1:]
        if call.choice:
            return Prompt(task, f"{mask(call.context)} Choose up to {call.pool.highest}.".strip())
        same = list(takewhile(lambda it: it.pool == call.pool, calls))
        against = self._opponents([it.against.id for it in same if it.against])
        times = f", {_TIMES.get(len(same), f'{len(same)} times')}" if same[1:] else ""
        task = f"{task} against {against}" if against else task
        return Prompt(task, f"Roll {call.pool.in_words}{times}.")

    def _opponents(self, ids: Sequence[int]) -> str:
        """Name them. All who are out of sight are one "something", so as not to be counted."""
        names = []
        for who in dict.fromkeys(ids):
            name = self._naming.name_in_log(who, first=False)
            is_group = who in self._naming.names and self._fight[who].count
            is_counted = is_group and ids.count(who) > 1 and singulars(name.casefold())[1:]
            names.append(f"{ids.count(who)} {name}" if is_counted else name)
        return join_words(list(dict.fromkeys(names)), most=3)

    def attack_options(self, hero: int) -> AttackOptions | None:
        """Return what a hero can attack, and with what, if it appears to be their turn."""
        if self._board.now != hero:
            return None
        who = self._fight[hero]
        foes = [it for it in self._board.rows if it.up and not (it.friend or it.hazard)]
        foes.sort(key=lambda row: (row.key != who.last_target, row.object))
        usable = effects.usable_weapons(self._fight, who)
        weapons = dict.fromkeys([effects.weapon_in_hand(self._fight, who), *usable])
        options = AttackOptions(
            {row.name: row.key for row in foes[:MAX_TARGETS]},
            {self._naming.mask(weapon): weapon for weapon in weapons},
        )
        return options if foes else None

    def attack_call(self, hero: int, target: int, weapon: str) -> Call | None:
        """Return the hero's first roll in this attack, as if there were no secret conditions."""
        people = {"attacker": (hero,), "target": (target,)}
        attack = Command("attack", people, texts={"weapon": weapon}, force=True)
        calls = runner.rehearse(self._fight, attack).calls
        own = (it for it in calls if it.needs_player and it.by and it.by.id == hero)
        return next((it for it in own if not it.later), None)
