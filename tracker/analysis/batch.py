"""Thousands of fights at once, in arrays of one row per combatant and one column per fight."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from tracker.analysis.odds import spread
from tracker.analysis.stances import Ints, Stances
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import Combatant, Condition, Status
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Results
from tracker.core.rules import clock, turns
from tracker.core.rules.attack import least_to_drop
from tracker.core.verbs.auto import FRUITLESS_ATTACKS, MOST_ROUNDS

# Large enough to repay numpy's cost per call, and small enough to keep memory flat.
CELLS_A_BATCH = 500_000


class Batches:
    def __init__(self, fight: Fight, seed: int, pulse: Callable[[], None]) -> None:
        self._fight, self._pulse = fight, pulse
        self._random = np.random.default_rng(seed % 2**64)
        self._stances = Stances(fight)
        self._who = [who for who in fight if who.fighting]
        if not fight.round:
            self._who = [turns.refreshed(fight, who) for who in self._who]
        self._sides = fight.sides_standing()
        self._side = self._column(lambda who: self._sides.index(who.side))
        self._group = self._column(lambda who: who.count).astype(bool)
        self._down_at = self._column(self._life_when_down)
        self._wounded_at = self._column(self._life_when_wounded)

    def _column(self, value: Callable[[Combatant], int]) -> Ints:
        return np.array([value(who) for who in self._who], np.intp)

    def _hurt(self, who: Combatant, amount: int) -> Combatant:
        hurt: Combatant = self._fight.system.hurt(self._fight.rules, who, amount)
        return hurt

    def _life_when_down(self, who: Combatant) -> int:
        return 0 if who.count else who.hp - least_to_drop(who, lambda n: self._hurt(who, n))

    def _life_when_wounded(self, who: Combatant) -> int:
        if who.count:
            return 0
        return who.hp - bisect_left(
            range(who.hp), True, key=lambda n: self._hurt(who, n).status is not Status.OK
        )

    def run(self, fights: int) -> Iterator[tuple[int, Results]]:
        size = max(50, CELLS_A_BATCH // len(self._who))
        for done in range(0, fights, size):
            count = min(size, fights - done)
            yield count, self._batch(count)

    def _batch(self, count: int) -> Results:
        def everywhere(column: Ints) -> Ints:
            return np.repeat(column[:, None], count, axis=1)

        self._life = everywhere(self._column(lambda who: who.life))
        self._stance = everywhere(self._column(self._stances.number))
        self._fruitless = np.zeros(count, np.intp)
        order, this_round = self._orders(count)
        actions, acted = self._column(lambda who: who.actions), self._column(lambda who: who.acted)
        results = Results(down=Counter({who.id: count for who in self._fight if not who.bodies}))
        endings = _endings(self._fight)
        for played in range(1, MOST_ROUNDS + 1):
            self._up = self._life > self._down_at[:, None]
            for actors in this_round:
                if ended := next(endings, None):
                    self._stance = self._stances.without(self._stance, ended)
                self._turn(actors, actions, acted)
            going = self._close(results, played)
            if not going.any():
                break
            self._life, self._fruitless = self._life.compress(going, axis=1), self._fruitless[going]
            this_round = order = order.compress(going, axis=1)
            self._stance = self._stances.refreshed(self._stance.compress(going, axis=1))
            actions, acted = np.ones_like(actions), np.zeros_like(acted)
        return results

    def _orders(self, count: int) -> tuple[Ints, Ints]:
        """Who acts in each place of a whole round, and of what is left of this one."""
        fight, system = self._fight, self._fight.system
        if fight.round:
            row = {who.id: index for index, who in enumerate(self._who)}
            whole = [place.who for place in fight.order]
            left = [fight.turn, *(place.who for place in clock.rest_of_round(fight))]
            one, other = (
                np.array([row[who] for who in ids if who in row], np.intp) for ids in (whole, left)
            )
            return np.repeat(one[:, None], count, axis=1), np.repeat(other[:, None], count, axis=1)
        rolls = []
        for who in self._who:
            chances = spread(system.initiative(fight.rules, who))
            rolls.append(self._random.choice(list(chances), count, p=list(chances.values())))
        ties = self._column(lambda who: system.tie_break(fight.rules, who))
        order = np.argsort(
            -(np.array(rolls) * (ties.max() + 1) + ties[:, None]), axis=0, kind="stable"
        )
        return order, order

    def _turn(self, actors: Ints, actions: Ints, acted: Ints) -> None:
        count = actors.size
        life, up = self._life.ravel(), self._up.ravel()
        fights = np.flatnonzero(up[actors * count + np.arange(count)])
        actors = actors[fights]
        mine = actors * count + fights
        swings = np.where(self._group[actors], life[mine], 1) * actions[actors] - acted[actors]
        enemies = self._up.take(fights, axis=1) & (self._side[:, None] != self._side[actors])
        choices = enemies.sum(axis=0, dtype=np.int16)
        swings = np.maximum(swings, 0)
        self._fruitless[fights] += swings
        while True:
            going = np.minimum(swings, choices).nonzero()[0]
            if going.size < fights.size:
                fights, mine, swings, choices = (
                    fights[going],
                    mine[going],
                    swings[going],
                    choices[going],
                )
                enemies = enemies.take(going, axis=1)
            if not fights.size:
                return
            self._pulse()
            swings -= 1
            # One random number: its whole part picks the target, and its fraction the damage.
            luck = self._random.random(fights.size) * choices
            nth = luck.astype(np.int16)
            luck -= nth
            targets = _nth(enemies, nth)
            theirs = targets * count + fights
            hits, loss = self._stances.attack(self._stance.ravel(), mine, theirs, luck)
            self._fruitless[fights[hits]] = swings[hits]
            dropped = hits[self._hurt_cells(theirs[hits], targets[hits], loss)]
            enemies[targets[dropped], dropped] = False
            choices[dropped] -= 1

    def _hurt_cells(self, cells: Ints, rows: Ints, loss: Ints) -> NDArray[np.bool_]:
        """Take the losses off, and return which of them dropped their target."""
        life, stance = self._life.ravel(), self._stance.ravel()
        before = life[cells]
        life[cells] = after = before - loss
        wounded = cells[(after <= self._wounded_at[rows]) & (before > self._wounded_at[rows])]
        if wounded.size:
            stance[wounded] = self._stances.wounded(stance[wounded])
        down: NDArray[np.bool_] = after <= self._down_at[rows]
        self._up.ravel()[cells[down]] = False
        return down

    def _close(self, results: Results, played: int) -> NDArray[np.bool_]:
        """Count the fights that ended in this round, and return which go on."""
        standing = np.array(
            [self._up[self._side == side].any(axis=0) for side in range(len(self._sides))]
        )
        won = standing.sum(axis=0) == 1
        over = won | (self._fruitless >= FRUITLESS_ATTACKS) | (played == MOST_ROUNDS)
        results.wins.update(
            dict(zip(self._sides, standing[:, won].sum(axis=1).tolist(), strict=True))
        )
        results.rounds[played] += int(over.sum())
        down = (~self._up[:, over]).sum(axis=1).tolist()
        results.down.update(dict(zip((who.id for who in self._who), down, strict=True)))
        going: NDArray[np.bool_] = ~over
        return going


def _endings(fight: Fight) -> Iterator[frozenset[Condition]]:
    """For each turn from this one on, the conditions with dice that end as it begins.

    They end at the same point in every fight, so one in which nobody attacks can keep the time.
    """

    def timed(fight: Fight) -> frozenset[Condition]:
        return frozenset(it for who in fight for it in who.conditions if it.ends_round and it.dice)

    clock, left = Draft(fight, Roller(Random(0))), timed(fight)
    if not fight.round:
        turns.begin_round(clock)
    elif not fight[fight.turn].fighting:
        turns.pass_turn(clock)
    while left:
        ended = left - timed(clock.fight)
        yield ended
        left -= ended
        turns.pass_turn(clock)


def _nth(marked: NDArray[np.bool_], nth: NDArray[np.int16]) -> Ints:
    """In each column, the row of the nth mark."""
    if len(marked) > 32:
        rows: Ints = (marked.cumsum(axis=0, dtype=np.int16) <= nth).sum(axis=0)
        return rows
    # With few rows, a loop is several times quicker than `cumsum` down the columns.
    left, found = nth.astype(np.int8), np.zeros(nth.size, np.int8)
    for row in marked[:-1]:
        left -= row.view(np.int8)
        found += (left >= 0).view(np.int8)
    return found.astype(np.intp)
