"""Whom each attacker of a batch may attack, and with what chance if they attack at random."""

from typing import NamedTuple

import numpy as np

from tracker.forecast.battlefield import Battlefield, sides_may_change
from tracker.rules import assigned_targets
from tracker.rules.ledger import Bools, Counts, Floats, Ints, Ledger, at, pick


class Pools(NamedTuple):
    """The targets open to some attackers. The last axis of each array is by attacker.

    Every row that may be attacked has one chance, and a group has one more for each further member.
    """

    rows: Counts | Ints  # how many rows may be attacked
    assigned: Bools | None  # by `TargetPools.named`: who of the attacker's `targets` stands
    extra_heads: Counts | None  # by the `groups` that were asked about


class TargetPools:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, everyone, teams = ledger, ledger.combatants, ledger.fight.teams
        self.sides_change = sides_may_change(ledger)
        self._is_assigned = np.zeros((len(everyone), len(everyone)), bool)  # by target and attacker
        for targets in {who.targets for who in everyone if who.targets}:
            meant = ledger.column(lambda who: assigned_targets.includes(targets, who))  # noqa: B023
            self._is_assigned[:, [who.targets == targets for who in everyone]] = meant[:, None]
        # The rows that are among anyone's `targets`.
        self.named = np.flatnonzero(self._is_assigned.any(axis=1))
        self._has_targets = ledger.column(lambda who: bool(who.targets)) > 0
        self._groups = np.flatnonzero(ledger.column(lambda who: who.count) > 1)
        names = np.array([teams.team_of(who.side) for who in everyone])
        self._may_face = (names[:, None] != names) | self.sides_change  # by target and attacker

    def groups_facing(self, attackers: Ints) -> Ints:
        """Return the rows of the groups that any of these rows might attack."""
        found: Ints = self._groups[self._may_face[self._groups[:, None], attackers].any(axis=1)]
        return found

    def _standing(self, field: Battlefield, rows: Ints, fights: Ints, cells: Ints) -> Bools:
        """Return, by row and attacker, whether that row is up and on another team."""
        teams = pick(field.team, rows, fights) if self.sides_change else field.team[rows, :1]
        found: Bools = pick(field.up, rows, fights) & (teams != at(field.team, cells))
        return found

    def _assigned(self, field: Battlefield, fights: Ints, cells: Ints) -> Bools | None:
        if not self.named.size or not self._has_targets[attackers := cells // field.count].any():
            return None
        meant = self._is_assigned[self.named].take(attackers, axis=1)
        found: Bools = meant & self._standing(field, self.named, fights, cells)
        return found

    def open_to(
        self, field: Battlefield, attackers: Ints, fights: Ints, cells: Ints
    ) -> tuple[Bools, Ints]:
        """Return whom each attacker may attack now, as a mask by candidate, and those rows."""
        distinct = np.bincount(attackers).nonzero()[0]
        is_candidate = self._may_face[:, distinct].any(axis=1)
        is_candidate[self.named] = True
        rows = np.flatnonzero(is_candidate)
        allowed = self._standing(field, rows, fights, cells)
        if self.named.size:
            allowed[field.is_object[rows]] = False
        if (assigned := self._assigned(field, fights, cells)) is not None:
            allowed &= ~assigned.any(axis=0)
            allowed[rows.searchsorted(self.named)] |= assigned
        return allowed, rows

    def for_attackers(
        self, field: Battlefield, fights: Ints, cells: Ints, enemy_counts: Counts, groups: Ints
    ) -> Pools:
        assigned, extra, rows = self._assigned(field, fights, cells), None, enemy_counts
        if groups.size:
            can_be_hit = self._standing(field, groups, fights, cells)
            is_allowed: Bools = ~field.is_object[groups, None]
            if assigned is not None:
                meant = self._is_assigned[groups].take(cells // field.count, axis=1)
                is_allowed = np.where(assigned.any(axis=0), meant, is_allowed)
            can_be_hit &= is_allowed
            extra = (pick(self._ledger.life, groups, fights) - 1) * can_be_hit
        if assigned is not None:
            rows = np.where(assigned.any(axis=0), assigned.sum(axis=0), enemy_counts)
        return Pools(rows, assigned, extra)

    def draw(
        self, field: Battlefield, lists: Ints, pools: Pools, groups: Ints, roll: Floats
    ) -> Ints:
        """Return a random target's row for each attacker.

        The whole part of `roll` times the number of heads picks the target. `roll` is left with
        the fraction, which is as random as before.
        """
        extra = pools.extra_heads
        if extra is not None and len(extra) > 1:
            extra = extra.cumsum(axis=0)
        roll *= pools.rows if extra is None else pools.rows + extra[-1]
        nth = roll.astype(np.intp)
        roll -= nth
        listed = nth * field.enemy_counts.size
        listed += lists
        # Past the end of a list this gives any row, which is then replaced.
        targets = field.enemies.take(listed, mode="clip").astype(np.intp)
        if pools.assigned is not None:
            chosen = (pools.assigned.cumsum(axis=0, dtype=np.int16) <= nth).sum(axis=0)
            named = self.named.take(chosen, mode="clip")
            targets = np.where(pools.assigned.any(axis=0), named, targets)
        if extra is not None:
            nth -= pools.rows
            crowd = (
                groups.take((extra <= nth).sum(axis=0), mode="clip") if groups[1:].size else groups
            )
            targets += (crowd - targets) * (nth >= 0)  # quicker than `where`, which has to branch
        return targets
