"""Damage tables for the forecast, asked of the real rules as each case first comes up.

A stance is a combatant without their hit points: the sheet, whether they are wounded, the magic
left, the traits bound. For a pair of stances, the rules give the exact chances of each loss,
and the stances that both are left in.
"""

from collections.abc import Callable
from random import Random

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from tracker.analysis import odds
from tracker.core.dice.pool import Chances
from tracker.core.dice.rolls import Roller
from tracker.core.fight.combatant import NOBODY, Combatant, Condition, Status
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.rules import turns
from tracker.core.rules.attack import Attack
from tracker.core.verbs import auto

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
_UNKNOWN = 0  # the first pair is a placeholder, so that an untouched matrix takes no memory


class Stances:
    def __init__(self, fight: Fight) -> None:
        self._fight = fight
        self._dice = Roller(Random(0))
        self._all: list[Combatant] = []
        self._numbers: dict[Combatant, int] = {}
        self._sheet: list[int] = []  # the stance that each one grew from
        self._pair_of = np.zeros((64, 64), np.int32)
        self._pairs = [(0, 0, 0)]
        self._stances_change = False
        self._changes: dict[tuple[object, int], int] = {}
        self._tables: dict[object, int] = {}
        self._edges: list[Floats] = []
        self._losses: list[Ints] = []
        self._table(None, {0: 1.0})
        self._pack()

    def number(self, who: Combatant, sheet: int | None = None) -> int:
        bare = stance_of(who)
        if bare not in self._numbers:
            self._sheet.append(len(self._all) if sheet is None else self._sheet[sheet])
            self._numbers[bare] = len(self._all)
            self._all.append(bare)
        return self._numbers[bare]

    def wounded(self, stances: Ints) -> Ints:
        return self._each(stances, "wounded", lambda who: evolve(who, status=Status.WOUNDED))

    def refreshed(self, stances: Ints) -> Ints:
        return self._each(stances, "refreshed", lambda who: turns.refreshed(self._fight, who))

    def without(self, stances: Ints, ended: frozenset[Condition]) -> Ints:
        def clear(who: Combatant) -> Combatant:
            return evolve(who, conditions=tuple(it for it in who.conditions if it not in ended))

        return self._each(stances, ended, clear)

    def _each(self, stances: Ints, what: object, change: Callable[[Combatant], Combatant]) -> Ints:
        counts = np.bincount(stances.ravel())
        mapping = np.zeros(counts.size, np.intp)
        for old in np.flatnonzero(counts).tolist():
            if (what, old) not in self._changes:
                self._changes[what, old] = self.number(change(self._all[old]), old)
            mapping[old] = self._changes[what, old]
        return mapping[stances]

    def attack(self, stance: Ints, mine: Ints, theirs: Ints, luck: Floats) -> tuple[Ints, Ints]:
        """Attack between these cells of `stance`. Returns which attacks hurt, and by how much."""
        attackers, targets = stance[mine], stance[theirs]
        if len(self._all) > len(self._pair_of):
            grown = np.zeros((2 * len(self._all),) * 2, np.int32)
            known = np.nonzero(self._pair_of)
            grown[known] = self._pair_of[known]
            self._pair_of = grown
        cells, matrix = attackers * len(self._pair_of) + targets, self._pair_of.ravel()
        pairs = matrix[cells]
        if pairs.min() == _UNKNOWN:
            for cell in np.unique(cells[pairs == _UNKNOWN]):
                matrix[cell] = len(self._pairs)
                self._pairs.append(self._ask_the_rules(*divmod(int(cell), len(self._pair_of))))
            self._pack()
            pairs = matrix[cells]
        if self._stances_change:
            stance[mine], stance[theirs] = self._attacker_after[pairs], self._target_after[pairs]
        # Most attacks do nothing, and that takes one comparison to know.
        hits = (luck >= self._harmless[pairs]).nonzero()[0]
        # Table n's cumulative chances run from n to n + 1, so one search serves every table.
        drawn = self._all_edges.searchsorted(self._table_of[pairs[hits]] + luck[hits], side="right")
        return hits, self._all_losses[drawn]

    def _ask_the_rules(self, attacker: int, target: int) -> tuple[int, int, int]:
        one, other = self._all[attacker], evolve(self._all[target], id=2)
        draft = Draft(evolve(self._fight, combatants={1: one, 2: other}), self._dice)
        plan = auto.first_allowed(draft, one, other)
        if not plan:
            return 0, attacker, target
        plan.commit(draft)
        key = (
            self._sheet[attacker],
            self._sheet[target],
            plan.aim.weapon,
            *((who.status, who.conditions) for who in (one, other)),
            *(call.pool for call in plan.calls),
        )
        table = self._tables.get(key) or self._table(key, _losses(plan, other))
        after = self.number(draft[1], attacker), self.number(draft[2], target)
        self._stances_change |= after != (attacker, target)
        return table, *after

    def _table(self, key: object, chances: Chances) -> int:
        number = self._tables[key] = len(self._edges)
        chances = {0: 0.0, **chances}  # no loss comes first
        edges = np.cumsum(list(chances.values()))
        self._edges.append(number + edges / edges[-1])
        self._losses.append(np.array(list(chances), np.intp))
        return number

    def _pack(self) -> None:
        self._table_of, self._attacker_after, self._target_after = np.array(
            self._pairs, np.intp
        ).T.copy()
        harmless = np.array([edges[0] - n for n, edges in enumerate(self._edges)])
        self._harmless = harmless[self._table_of]
        self._all_edges = np.concatenate(self._edges)
        # A draw that rounds up to the very end finds this last zero.
        self._all_losses = np.concatenate([*self._losses, np.zeros(1, np.intp)])


def _losses(plan: Attack, target: Combatant) -> Chances:
    found = odds.of(plan)
    return {0: 1 - found.drop, 1: found.drop} if target.count else found.damage


def stance_of(who: Combatant) -> Combatant:
    size = 0 if who.count else 1
    return evolve(
        who,
        id=1,
        name="",
        side="",
        alias="",
        notes="",
        hp=size,
        max_hp=size,
        hp_dice="",
        count=1 - size,
        standing=1 - size,
        turns_used=0,
        acted=0,
        holding=False,
        last_weapon="",
        last_target=NOBODY,
        dealt=0,
        taken=0,
        best_blow=0,
        best_blow_on=NOBODY,
        known_as=(),
    )
