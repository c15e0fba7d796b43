"""Hit points in thousands of simulated fights at once, as numpy arrays for the forecast.

An array has a row for each combatant and a column for each fight. A *cell* is an index into such an
array once it is flattened. Import this module only where it is used, because numpy loads slowly.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from tracker.model import limits
from tracker.model.combatant import UP, Combatant, Status
from tracker.model.dice.pool import Chances
from tracker.model.fight import Fight
from tracker.rules.attack import Odds, least_to_drop

Ints = NDArray[np.intp]
Counts = NDArray[np.int32]
Number = TypeVar("Number", bound=np.generic)
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]


MANY_FIGHTS = 500  # from here on, a call for each row costs less than an index for each cell
_NEVER = -3 * limits.NUMBER


def at(array: NDArray[Number], cells: Ints) -> NDArray[Number]:
    """Return an array's values at these flat indexes."""
    return array.take(cells, mode="wrap")  # the default mode checks each index, which is slower


def pick(array: NDArray[Number], rows: Ints, fights: Ints) -> NDArray[Number]:
    """Return an array's values for these rows in these fights."""
    if fights.size < MANY_FIGHTS:
        return array[rows[:, None], fights]
    found = np.empty((rows.size, fights.size), array.dtype)
    for line, row in zip(found, rows, strict=True):
        array[row].take(fights, out=line, mode="wrap")  # without a mode, `out` is buffered
    return found


def everywhere(column: NDArray[Any], fights: int) -> NDArray[Any]:
    """Return an array with a copy of the column for each fight."""
    return np.repeat(column[:, None], fights, axis=1)


class Ledger:
    """Tracks hit points for the forecast. A game with other rules for damage subclasses it.

    Here damage comes off hit points, and a group loses one member to a hit that is large enough. A
    *band* is the part of a combatant's health that affects attacks: here, wounded or not. A
    *variant* is one way in which a combatant can start a fight. There are several if the encounter
    file gives dice for hit points or numbers.
    """

    known_fields: frozenset[str] = frozenset()  # the game's own fields that this class models
    known_rules: frozenset[str] = frozenset()
    bands = 2
    blows_only_weaken = True  # no hit can raise a target's `toughness`
    members_are_alike = True  # a blow either drops a group's member or does nothing
    slowness = 1  # roughly, how long one of its fights takes beside the default
    keeps_reserve = False  # this class tracks the game's first gauge too

    def __init__(
        self,
        fight: Fight,
        combatants: Sequence[Any],
        variants: Sequence[Any],
        random: np.random.Generator,
        check_cancelled: Callable[[], None],
    ) -> None:
        """`combatants` has one for each row, with any dice in their file at the maximum."""
        self.fight, self.combatants, self.variants = fight, combatants, variants
        self.random, self.check_cancelled = random, check_cancelled
        self.height = len(combatants)  # the number of rows in its largest array
        self.is_group = self.column(lambda who: who.count).astype(bool)
        # A combatant who is already past their breaking point flees at the next loss.
        self._breaks_at = self.by_variant(lambda who: min(who.breaks_at, who.life - 1) or _NEVER)
        self.prepare()

    def column(self, value: Callable[[Any], int]) -> Ints:
        """Return an array of `value(who)`, with one item for each combatant."""
        return self._numbers(self.combatants, value)

    def by_variant(self, value: Callable[[Any], int]) -> Ints:
        return self._numbers(self.variants, value)

    def _numbers(self, combatants: Sequence[Any], value: Callable[[Any], int]) -> Ints:
        found = np.zeros(len(combatants), np.intp)
        for row, who in enumerate(combatants):
            self.check_cancelled()
            found[row] = value(who)
        return found

    def prepare(self) -> None:
        self._full_life = self.by_variant(lambda who: who.count or who.max_hp + who.extra_hp)
        self._first = self.by_variant(lambda who: who.life + who.extra_hp)
        to_drop = self.by_variant(lambda who: least_to_drop(who, partial(self._hurt, who)))
        self._to_drop = to_drop[: len(self.combatants)]  # for a group, it is the same at any size
        self._down_at = np.where(self.by_variant(lambda who: who.count), 0, self._first - to_drop)
        self._wounded_at = self.by_variant(self._life_when_wounded)
        gone_at = np.maximum(self._down_at, self._breaks_at)
        self._thresholds = np.column_stack([np.maximum(self._wounded_at, gone_at), gone_at])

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

    def begin(self, variant: Ints) -> None:
        """Start a batch of fights. `variant` says which variant each row is in each fight."""
        self.variant = variant
        self.life: Counts = self._first.astype(np.int32)[variant]
        is_wounded = (self._first <= self._wounded_at).astype(np.intp)
        first = self._thresholds[np.arange(self._first.size), is_wounded].astype(np.int32)
        self._next_threshold = first[variant]  # `life` at the next change of status

    def keep(self, going: Ints) -> None:
        """Keep only the columns of the fights that are still going."""
        self.variant = self.variant.take(going, axis=1)
        self.life = self.life.take(going, axis=1)
        self._next_threshold = self._next_threshold.take(going, axis=1)

    def without_tracked_values(self, who: Combatant) -> Combatant:
        """Return the combatant without values that this class tracks or that affect no attack."""
        return evolve(who.as_attack_profile(), acted=0)

    def after_turn(self, who: Combatant) -> Combatant:
        """Return a combatant who attacked or was attacked, as they are when that turn has ended."""
        return who

    def in_band(self, who: Combatant, band: int) -> Combatant:
        status = Status.WOUNDED if band else Status.OK
        return evolve(who, status=status) if who.status in UP else who

    def band(self, cells: Ints) -> Ints:
        """Return the band that each cell is in, and update its next threshold."""
        variants = at(self.variant, cells)
        wounded = at(self.life, cells) <= at(self._wounded_at, variants)
        self._next_threshold.ravel()[cells] = at(self._thresholds, 2 * variants + wounded)
        return wounded.astype(np.intp)

    def has_broken(self, cells: Ints) -> Bools:
        return at(self.life, cells) <= self._breaks_at[at(self.variant, cells)]

    def is_up(self, cells: Ints, rows: Ints) -> Bools:
        return at(self.life, cells) > at(self._down_at, at(self.variant, cells))

    def toughness(self, rows: Ints, fights: Ints) -> Counts:
        found, is_group = pick(self.life, rows, fights), self.is_group[rows]
        found[is_group] = self._to_drop[rows[is_group], None]
        return found

    def losses(self, odds: Odds, target: Combatant) -> Chances:
        """Return the probability of each amount that one attack takes from the target.

        The amount is in hit points, or in members for a group.
        """
        return {0: 1 - odds.drop, 1: odds.drop} if target.count else odds.damage

    def strike(self, cells: Ints, loss: Counts, asleep: Bools | None) -> Ints:
        """Apply hits. Return the cells that may now be down, broken, or in another band."""
        after = at(self.life, cells)
        after -= loss
        self.life.ravel()[cells] = after
        return at(cells, (after <= at(self._next_threshold, cells)).nonzero()[0])

    def spare_members(self, cells: Ints) -> Counts:
        """Return how many each group can lose, and neither break nor fall."""
        return at(self.life, cells) - at(self._next_threshold, cells) - 1

    def wound(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        """Apply damage that is not from an attack. In a group, every member takes it."""
        life = at(self.life, cells)
        of_group = np.where(amount >= self._to_drop[rows], life, 0)
        self.life.ravel()[cells] = life - np.where(self.is_group[rows], of_group, amount)

    def heal(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        most = self._full_life[at(self.variant, cells)]
        self.life.ravel()[cells] = np.minimum(at(self.life, cells) + amount, most)

    def pay(self, cells: Ints, cost: Ints) -> None:
        """Take a cost off the first gauge. It is only needed if `keeps_reserve` is true."""
        raise NotImplementedError

    def reserve(self, fights: Ints) -> Ints:
        """Return what is left of the first gauge. It is only needed if `keeps_reserve` is true."""
        raise NotImplementedError

    def between_rounds(self) -> Ints:
        """Apply what happens between rounds. Return the cells that may have got up again."""
        return np.zeros(0, np.intp)
