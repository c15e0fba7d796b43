"""Rolls an encounter file's dice, for hit points and numbers, again for each simulated fight."""

from collections.abc import Callable
from itertools import product
from math import prod
from random import Random

import numpy as np
from attrs import evolve

from tracker.forecast.turn_orders import roll_many
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import CalledRoll, Pool, Roll
from tracker.model.dice.rolls import Call, Roller
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.rules import odds, rerolling, to_keys
from tracker.rules.ledger import Bools, Ints, everywhere

MAX_VARIANTS = 3_000  # with more, playing by the real rules is quicker than listing them all


class _FixedRoller(Roller):
    """Rolls the given totals, and then the highest possible. It records the pools asked for."""

    def __init__(self, totals: tuple[int, ...] = ()) -> None:
        super().__init__(Random(0))
        self._totals = iter(totals)
        self.pools: list[Pool] = []

    def _get_roll(self, call: Call, called: CalledRoll | None) -> Roll:
        self.pools.append(call.pool)
        return call.pool.read(next(self._totals, call.pool.highest))


class Lineups:
    """The possible starting states of a fight.

    `fullest` is the fight with every die at its highest, so it holds everyone who may turn up.
    """

    def __init__(self, fight: Fight, anew: bool, check_cancelled: Callable[[], None]) -> None:
        """Without `anew`, there is only one lineup: the fight as its dice fell."""
        self._fight, self._check_cancelled = fight, check_cancelled
        self._pools: dict[int, list[Pool]] = {}  # by id, for those who have dice
        self._series: list[tuple[Pool, list[int]]] = []  # dice for a number of copies, and the ids
        self.fullest = fight
        if anew:
            self._find_dice()

    def _find_dice(self) -> None:
        pools = [Pool.parse(it[0].count_dice) for it in to_keys.rolled_series(self._fight)]
        fight = rerolling.with_copies(self._fight, [pool.highest for pool in pools])
        for pool, copies in zip(pools, to_keys.rolled_series(fight), strict=True):
            self._series.append((pool, [who.id for who in copies]))
        dice, everyone = _FixedRoller(), {}
        draft = Draft(fight, dice)
        self._before_rolling = fight.combatants
        for who in fight:
            self._check_cancelled()
            dice.pools = []
            everyone[who.id] = rerolling.reroll_combatant(draft, who)
            if dice.pools:
                self._pools[who.id] = dice.pools
        self.fullest = evolve(fight, combatants=everyone)

    def roll(self, random: Random) -> Fight:
        """Return one random lineup as a fight. Everyone has the same id as in `fullest`."""
        if not self._pools and not self._series:
            return self._fight
        draft, everyone = Draft(self._fight, Roller(random)), dict(self._before_rolling)
        for pool, ids in self._series:
            for who in ids[max(1, pool.roll(random).total) :]:
                del everyone[who]
        for who in (who for who in self._pools if who in everyone):
            everyone[who] = rerolling.reroll_combatant(draft, everyone[who])
        return evolve(self._fight, combatants=everyone)

    def _template(self, who: Combatant) -> Combatant:
        """Return a value that is equal for copies, unless they may fight each other."""
        return evolve(who, id=who.id if any(it.side for it in who.conditions) else 0, name="")

    def has_few_variants(self) -> bool:
        """Return whether there are few enough variants to list them all."""
        pools = {self._template(self.fullest[who]): it for who, it in self._pools.items()}.values()
        try:
            count = sum(prod(len(odds.chances_of_totals(it)) for it in each) for each in pools)
        except Refusal:  # too many totals even to count
            return False
        return count <= MAX_VARIANTS

    def variants(self, combatants: list[Combatant]) -> list[Combatant]:
        """Return the combatants, then a version for each result of the dice in their file.

        Call this before `draw`.
        """
        found, starts = list(combatants), dict[Combatant, int]()
        self._rows = {who.id: row for row, who in enumerate(combatants)}
        self._starts: dict[int, int] = {}  # where each row's variants begin, by id
        for who in (who for who in combatants if who.id in self._pools):
            if (template := self._template(who)) not in starts:
                starts[template] = len(found)
                for totals in product(*map(odds.chances_of_totals, self._pools[who.id])):
                    self._check_cancelled()
                    draft = Draft(evolve(self._fight, combatants={}), _FixedRoller(totals))
                    found.append(rerolling.reroll_combatant(draft, self._before_rolling[who.id]))
            self._starts[who.id] = starts[template]
        return found

    def draw(self, count: int, random: np.random.Generator) -> tuple[Ints, Bools]:
        """Return two arrays by row and fight: an index into `variants`, and whether they came."""
        chosen = everywhere(np.arange(len(self._rows)), count)
        for who, start in self._starts.items():
            offsets = np.zeros(count, np.intp)
            for pool in self._pools[who]:
                totals, drawn = roll_many(pool, count, random)
                offsets = offsets * len(totals) + drawn
            chosen[self._rows[who]] = start + offsets
        present = np.ones(chosen.shape, bool)
        for pool, ids in self._series:
            totals, drawn = roll_many(pool, count, random)
            numbers = np.array(totals)[drawn]
            for number, who in enumerate(ids[1:], 2):
                if who in self._rows:
                    present[self._rows[who]] = numbers >= number
        return chosen, present
