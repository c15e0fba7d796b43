"""The tactics' choices in each fight of a batch: whom to attack, and when to save a spell."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracker.forecast.battlefield import Battlefield
from tracker.forecast.target_pools import TargetPools
from tracker.model.combatant import RANDOM, SHARP, Combatant
from tracker.rules import assigned_targets
from tracker.rules.ledger import Bools, Floats, Ints, Ledger, at, pick
from tracker.rules.tactics import Policy

FEW_ROWS = 16
NEVER = 1e300  # more than any real effort


class Targeting:
    def __init__(self, ledger: Ledger, policy: Policy) -> None:
        self._ledger, self._policy = ledger, policy
        self.pools = TargetPools(ledger)
        self._picks_targets = ledger.column(lambda who: policy.tactic(who) != RANDOM) > 0
        self._sharp = ledger.column(lambda who: policy.tactic(who) == SHARP) > 0
        self._saves = ledger.column(policy.saves_resources) > 0
        self.anyone_saves = bool(self._saves.any())
        # Who may take more than one action in a round.
        self.declares = ledger.column(lambda who: max(policy.actions(who), who.actions)) > 1
        if self._sharp.any():
            self._base = self._pair_matrix(self._sharp, lambda *pair: policy.effort(*pair)[0], 0)
            self._slope = self._pair_matrix(self._sharp, lambda *pair: policy.effort(*pair)[1], 1)
        if self.anyone_saves:
            self._free_up_to = self._pair_matrix(self._saves, policy.sharp.free_weapon_limit, -1)

    def _pair_matrix(
        self, asked: Bools, answer: Callable[[Combatant, Combatant], float], usual: float
    ) -> Floats:
        """Return answers by target row and attacker row. Attackers not `asked` get `usual`."""
        combatants, teams = self._ledger.combatants, self._policy.teams
        found = np.full((len(combatants), len(combatants)), usual, np.float64)
        for column in np.flatnonzero(asked).tolist():
            attacker = combatants[column]
            for row, target in enumerate(combatants):
                self._ledger.check_cancelled()
                if self.pools.sides_change or assigned_targets.may_attack(teams, attacker, target):
                    found[row, column] = answer(attacker, target)
        return found

    def who_picks(self, rows: Ints) -> tuple[bool, bool]:
        """Return whether any of these rows pick their targets, and whether all do."""
        return bool(self._picks_targets[rows].any()), bool(self._picks_targets[rows].all())

    def pickers(self, field: Battlefield, cells: Ints) -> Ints:
        """Return the indexes of those attackers who pick a target, and do not attack at random."""
        return at(self._picks_targets, cells // field.count).nonzero()[0]

    def saves_resources(self, field: Battlefield, cells: Ints) -> Bools:
        return self._saves[cells // field.count]

    def targets(self, field: Battlefield, fights: Ints, cells: Ints) -> Ints:
        """Return the row of the enemy whom each attacker's tactic rates as the least effort."""
        rows = cells // field.count
        enemies, candidates = self.pools.open_to(field, rows, fights, cells)
        effort: Any = self._ledger.toughness(candidates, fights)
        if self._sharp.any():
            effort = effort * pick(self._slope, candidates, rows)
            effort += pick(self._base, candidates, rows)
        return at(candidates, _argmin_allowed(effort, enemies))

    def mopping_up(self, field: Battlefield, fights: Ints, cells: Ints) -> Bools:
        """Return whether each attacker's side could finish the fight with free weapons alone."""
        found, combatants = np.zeros(fights.size, bool), self._ledger.combatants
        rows = cells // field.count
        for row in np.flatnonzero(self._saves).tolist():
            mine = np.flatnonzero(rows == row)
            if not mine.size:
                continue
            life = self._ledger.life.take(fights[mine], axis=1)
            left = field.up.take(fights[mine], axis=1) | field.due[:, None]
            bodies = left * np.where(self._ledger.is_group[:, None], life, 1)
            ids = [who.id for who in combatants]
            found[mine] = self._policy.sharp.can_win_cheaply(
                combatants[row].home_side,
                dict(zip(ids, bodies, strict=True)),
                dict(zip(ids, life, strict=True)),
            )
        return found

    def free_weapon_suffices(self, fights: Ints, rows: Ints, targets: Ints) -> Bools:
        """Return whether each attacker saves costly weapons, and a free one would do here."""
        everyone = np.arange(len(self._saves))
        toughness = self._ledger.toughness(everyone, fights)[targets, np.arange(fights.size)]
        found: Bools = self._saves[rows] & (toughness <= self._free_up_to[targets, rows])
        return found


def _argmin_allowed(effort: NDArray[Any], allowed: Bools) -> Ints:
    """Return each column's first allowed row with the least effort. This overwrites `effort`."""
    if effort.dtype.kind == "f" and len(effort) <= FEW_ROWS:  # `argmin` is slow on short columns
        effort += ~allowed * NEVER
        best, least = np.zeros(effort.shape[1], np.intp), effort[0]
        for row in range(1, len(effort)):
            np.maximum(best, row * (effort[row] < least), out=best)
            np.minimum(least, effort[row], out=least)
        return best
    if effort.dtype.kind == "f" or len(effort) > 255:
        rows: Ints = np.where(allowed, effort, np.inf).argmin(axis=0)
        return rows
    # `min` is several times quicker than `argmin`, so the row number is packed into the low bits.
    # The values are made negative, so that the zero of a row that is not allowed never wins.
    bits = len(effort).bit_length()
    effort <<= bits
    effort += np.arange(len(effort), dtype=np.int32)[:, None] - (1 << 30)
    effort *= allowed
    first: Ints = (effort.min(axis=0) & (1 << bits) - 1).astype(np.intp)
    return first
