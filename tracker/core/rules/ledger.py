"""Hit points in thousands of fights at once, for the forecast: a row for each combatant, and a
column for each fight. A cell is a place in such an array once it is flattened.

Import this only when it is used: numpy loads slowly.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from tracker.core import limits
from tracker.core.dice.pool import Chances
from tracker.core.fight.combatant import UP, Combatant, Status
from tracker.core.fight.state import Fight
from tracker.core.rules.attack import Odds, least_to_drop

Ints = NDArray[np.intp]
Counts = NDArray[np.int32]
Number = TypeVar("Number", bound=np.generic)
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]


_NEVER = -3 * limits.NUMBER


def at(array: NDArray[Number], cells: Ints) -> NDArray[Number]:
    return array.ravel()[cells]


def everywhere(column: NDArray[Any], fights: int) -> NDArray[Any]:
    return np.repeat(column[:, None], fights, axis=1)


class Ledger:
    """For a game in which damage is taken off, and a group loses a member to a hard enough blow.

    A *band* is as much of these numbers as bears on an attack: here, wounded or not.
    """

    bands = 2
    blows_only_weaken = True  # none raises a target's `toughness`
    keeps_reserve = False  # the first gauge is kept here, and not in the stances

    def __init__(
        self,
        fight: Fight,
        those: Sequence[Any],
        random: np.random.Generator,
        pulse: Callable[[], None],
    ) -> None:
        self.fight, self.those, self.random, self.pulse = fight, those, random, pulse
        self.height = len(those)  # of its tallest array
        self.is_group = self.column(lambda who: who.count).astype(bool)
        # Someone who is past their breaking point already goes at the next loss.
        self._breaks_at = self.column(lambda who: min(who.breaks_at, who.life - 1) or _NEVER)
        self.prepare()

    def column(self, value: Callable[[Any], int]) -> Ints:
        found = np.zeros(len(self.those), np.intp)
        for row, who in enumerate(self.those):
            self.pulse()
            found[row] = value(who)
        return found

    def prepare(self) -> None:
        self._full = self.column(lambda who: who.count or who.max_hp + who.extra_hp)
        self._first = self.column(lambda who: who.standing if who.count else who.hp + who.extra_hp)
        self._to_drop = self.column(lambda who: least_to_drop(who, partial(self._hurt, who)))
        self._down_at = np.where(self.is_group, 0, self._first - self._to_drop)
        self._wounded_at = self.column(self._life_when_wounded)
        gone_at = np.maximum(self._down_at, self._breaks_at)
        self._watches = np.column_stack([np.maximum(self._wounded_at, gone_at), gone_at])

    def _hurt(self, who: Combatant, amount: int) -> Combatant:
        hurt: Combatant = self.fight.system.hurt(self.fight.rules, who, amount)
        return hurt

    def _life_when_wounded(self, who: Combatant) -> int:
        if who.count:
            return 0
        if who.status is Status.WOUNDED and not any(it.heal.highest for it in who.conditions):
            return who.hp + who.extra_hp
        whole = evolve(who, hp=who.max_hp, extra_hp=0, status=Status.OK)
        at = whole.hp - bisect_left(
            range(whole.hp), True, key=lambda n: self._hurt(whole, n).status is not Status.OK
        )
        return min(at, who.hp - 1) if who.status is Status.OK else at

    def begin(self, fights: int) -> None:
        self.life: Counts = everywhere(self._first.astype(np.int32), fights)
        self._watch = np.zeros_like(self.life)  # the life at which something next happens
        self.band(np.arange(self.life.size), np.arange(self.life.size) // fights)

    def keep(self, going: Ints) -> None:
        self.life, self._watch = self.life.take(going, axis=1), self._watch.take(going, axis=1)

    def bare(self, who: Combatant) -> Combatant:
        """Someone without what is kept here, or has no more bearing."""
        return evolve(who.as_sheet(), acted=0)

    def turn_over(self, who: Combatant) -> Combatant:
        """Someone who attacked or was attacked, once that turn has ended."""
        return who

    def in_band(self, who: Combatant, band: int) -> Combatant:
        status = Status.WOUNDED if band else Status.OK
        return evolve(who, status=status) if who.status in UP else who

    def band(self, cells: Ints, rows: Ints) -> Ints:
        wounded = at(self.life, cells) <= self._wounded_at[rows]
        self._watch.ravel()[cells] = at(self._watches, 2 * rows + wounded)
        return wounded.astype(np.intp)

    def has_broken(self, cells: Ints, rows: Ints) -> Bools:
        return at(self.life, cells) <= self._breaks_at[rows]

    def is_up(self, cells: Ints, rows: Ints) -> Bools:
        return at(self.life, cells) > self._down_at[rows]

    def toughness(self, fights: Ints) -> Counts:
        found = self.life.take(fights, axis=1, mode="clip")
        found[self.is_group] = self._to_drop[self.is_group, None]
        return found

    def losses(self, odds: Odds, target: Combatant) -> Chances:
        """The chance of each amount that `strike` may be given."""
        return {0: 1 - odds.drop, 1: odds.drop} if target.count else odds.damage

    def strike(self, cells: Ints, loss: Counts, asleep: Bools | None) -> Ints:
        """Returns the cells that may now be down, broken, or in another band."""
        after = at(self.life, cells)
        after -= loss
        self.life.ravel()[cells] = after
        return cells[(after <= at(self._watch, cells)).nonzero()[0]]

    def wound(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        """Damage that is no blow, to every member of a group."""
        life = at(self.life, cells)
        of_group = np.where(amount >= self._to_drop[rows], life, 0)
        self.life.ravel()[cells] = life - np.where(self.is_group[rows], of_group, amount)

    def heal(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        self.life.ravel()[cells] = np.minimum(at(self.life, cells) + amount, self._full[rows])

    def pay(self, cells: Ints, cost: Ints) -> None:
        """Where it `keeps_reserve`."""
        raise NotImplementedError

    def reserve(self, fights: Ints) -> Ints:
        """Where it `keeps_reserve`."""
        raise NotImplementedError

    def between_rounds(self) -> Ints:
        """Returns the cells that may have got up."""
        return np.zeros(0, np.intp)
