"""The tactics' choices of a target, and of when to save a spell, in each of a batch of fights."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracker.forecast.battlefield import Field
from tracker.model.combatant import RANDOM, SHARP, Combatant
from tracker.rules.ledger import Bools, Floats, Ints, Ledger, at
from tracker.rules.tactics import Policy


class Aiming:
    def __init__(self, ledger: Ledger, policy: Policy) -> None:
        self._ledger, self._policy = ledger, policy
        self._turncoats = any(it.side for who in ledger.those for it in who.conditions)
        self._aims = ledger.column(lambda who: policy.tactic(who) != RANDOM) > 0
        self._sharp = ledger.column(lambda who: policy.tactic(who) == SHARP) > 0
        self._thrifty = ledger.column(policy.is_thrifty) > 0
        self.anyone_aims, self.anyone_saves = bool(self._aims.any()), bool(self._thrifty.any())
        self.everyone_aims = bool(self._aims.all())
        self.anyone_declares = any(policy.actions(who) != who.actions for who in ledger.those)
        self.anyone_declares |= any(who.actions > 1 for who in ledger.those)
        if self._sharp.any():
            self._base = self._by_pair(self._sharp, lambda *pair: policy.effort(*pair)[0], 0)
            self._slope = self._by_pair(self._sharp, lambda *pair: policy.effort(*pair)[1], 1)
        if self.anyone_saves:
            self._will_do = self._by_pair(self._thrifty, policy.sharp.will_do_up_to, -1)

    def _by_pair(
        self, asked: Bools, answer: Callable[[Combatant, Combatant], float], usual: float
    ) -> Floats:
        """A row for each target, and a column for each attacker."""
        those = self._ledger.those
        found = np.full((len(those), len(those)), usual, np.float64)
        for column in np.flatnonzero(asked).tolist():
            for row, target in enumerate(those):
                self._ledger.pulse()
                if self._turncoats or self._policy.teams.hostile(target.side, those[column].side):
                    found[row, column] = answer(those[column], target)
        return found

    def aims(self, field: Field, cells: Ints) -> Bools:
        return self._aims[cells // field.count]

    def targets(self, field: Field, fights: Ints, cells: Ints) -> Ints:
        effort: Any = self._ledger.toughness(fights)
        if self._sharp.any():
            rows = cells // field.count
            effort = effort * self._slope.take(rows, axis=1) + self._base.take(rows, axis=1)
        teams = field.team.take(fights, axis=1) if self._turncoats else field.team[:, :1]
        enemies = teams != at(field.team, cells)
        enemies &= field.up.take(fights, axis=1, mode="clip")
        return _least(effort, enemies)

    def mopping_up(self, field: Field, fights: Ints, cells: Ints) -> Bools:
        found, those = np.zeros(fights.size, bool), self._ledger.those
        rows = cells // field.count
        for row in np.flatnonzero(self._thrifty).tolist():
            mine = np.flatnonzero(rows == row)
            if not mine.size:
                continue
            life = self._ledger.life.take(fights[mine], axis=1)
            left = field.up.take(fights[mine], axis=1) | field.due[:, None]
            bodies = left * np.where(self._ledger.is_group[:, None], life, 1)
            ids = [who.id for who in those]
            found[mine] = self._policy.sharp.mops_up(
                those[row].home_side,
                dict(zip(ids, bodies, strict=True)),
                dict(zip(ids, life, strict=True)),
            )
        return found

    def will_do(self, fights: Ints, rows: Ints, targets: Ints) -> Bools:
        toughness = self._ledger.toughness(fights)[targets, np.arange(fights.size)]
        found: Bools = self._thrifty[rows] & (toughness <= self._will_do[targets, rows])
        return found


def _least(effort: NDArray[Any], allowed: Bools) -> Ints:
    """In each column, the first row with the least. It spoils `effort`."""
    if effort.dtype.kind == "f" or len(effort) > 255:
        rows: Ints = np.where(allowed, effort, np.inf).argmin(axis=0)
        return rows
    # With the row in the low bits, `min` does the work, and is several times quicker.
    bits = len(effort).bit_length()
    effort <<= bits
    effort += np.arange(len(effort), dtype=np.int32)[:, None] - (1 << 30)
    effort *= allowed
    first: Ints = (effort.min(axis=0) & (1 << bits) - 1).astype(np.intp)
    return first
