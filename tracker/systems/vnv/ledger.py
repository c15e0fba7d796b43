"""The rules of `wounds.py` again, on the forecast's arrays. A test checks that the two agree."""

from typing import Any

import numpy as np
from attrs import evolve

from tracker.api import Combatant, Fight, Odds, Status
from tracker.api.dice import Chances
from tracker.api.forecast import Bools, Counts, Ints, Ledger, at, everywhere

from . import derived
from .character import Character, Member, Rules
from .wounds import D100, POWER_PER_POINT


def _members(who: Character) -> list[Member]:
    """Return a group's members in the order in which they are hit, or a character as one member."""
    if not who.count:
        return [Member(who.hp, 0, who.status is Status.UNCONSCIOUS)]
    hurt = sum(not each.unconscious for each in who.members)
    return [*who.members, *[Member(who.max_hp)] * (who.standing - hurt)]


class VnvLedger(Ledger):
    """Each character and each member of a group is a body, with a row of its own in `_hp`.

    `_front` is the body that takes the next blow. A band is a range of Power within which the same
    attacks can be paid for.
    """

    known_fields = frozenset(
        """strength endurance agility intelligence charisma weight alignment armor weapons defenses
        level experience power max_power members healing power_lost has_acted evading sex height
        age powers weakness training cash equipment initiative_bonus
        inventing_points""".split()  # noqa: SIM905
    ) | {f"printed_{name}" for name in derived.STATS}
    known_rules = frozenset(
        """basic_hits_round hth_to_hit action_cost hth agility_for_weight builds scores beyond
        powers weaknesses to_hit levels levels_a_point""".split()  # noqa: SIM905
    )
    blows_only_weaken = False  # when a member drops, an unhurt one takes the next blow
    members_are_alike = False
    slowness = 5
    keeps_reserve = True

    @staticmethod
    def can_hold(fight: Fight[Character, Rules]) -> bool:
        groups = (who for who in fight if who.count)
        if any(who.extra_hp or any(it.drains for it in who.weapons) for who in fight):
            return False
        return not any(
            who.evading or any(it.heal.highest for it in who.conditions) for who in groups
        )

    def prepare(self) -> None:
        rules: Any = self.fight.rules
        members = [_members(who) for who in self.combatants]
        sizes = [len(each) for each in members]
        self._ends, self.height = np.cumsum([0, *sizes]), sum(sizes)
        self._row_of = np.repeat(np.arange(len(sizes)), sizes)
        self._bodies = [member for each in members for member in each]
        self._wakes_at = self.column(lambda who: who.endurance)[self._row_of]
        self._is_creature = self.column(lambda who: not who.object) > 0
        self._full_life = self.by_variant(lambda who: who.max_hp)
        self._first = self.by_variant(lambda who: who.life)
        self._sizes = self.by_variant(lambda who: len(_members(who)))
        most = max(who.power for who in self.combatants)
        costs = {0} | {it.cost for who in self.combatants for it in derived.all_weapons(rules, who)}
        steps = costs | {cost + rules.action_cost for cost in costs}
        if any(who.evading for who in self.combatants):
            steps |= set(range(0, most + 1, POWER_PER_POINT))
        self._steps = np.array(sorted(steps))
        self._band_of = self._steps.searchsorted(np.arange(max(steps) + 1), side="right") - 1
        self.bands = len(steps)

    def begin(self, variant: Ints) -> None:
        self.variant, fights = variant, variant.shape[1]
        self.life = self._first.astype(np.int32)[variant]
        self._power = everywhere(self.column(lambda who: who.power), fights)
        self._hp = everywhere(np.array([it.hp for it in self._bodies], np.int32), fights)
        self._drained = everywhere(np.array([it.drained for it in self._bodies], np.int32), fights)
        self._awake = everywhere(np.array([not it.unconscious for it in self._bodies]), fights)
        self._hp[self._ends[:-1][~self.is_group]] = self.life[~self.is_group]
        # A group that was rolled smaller than its largest lacks its last bodies.
        nth = np.arange(self.height) - self._ends[self._row_of]
        came = nth[:, None] < self._sizes[variant][self._row_of]
        self._hp *= came
        self._awake &= came
        self._front = everywhere(self._ends[:-1], fights)
        self._recount(np.arange(self.life.size))

    def keep(self, going: Ints) -> None:
        self.variant, self.life = self.variant.take(going, axis=1), self.life.take(going, axis=1)
        self._power, self._hp, self._drained, self._awake, self._front = (
            each.take(going, axis=1)
            for each in (self._power, self._hp, self._drained, self._awake, self._front)
        )

    def without_tracked_values(self, who: Any) -> Character:
        """In a group, the first to act pays for everyone."""
        power = self._steps[self._band_of.take(who.power, mode="clip")]
        bare: Character = evolve(
            who.as_attack_profile(),
            status=Status.OK,
            acted=min(1, who.acted) if who.count else 0,
            power=int(power),
            members=(),
            power_lost=0,
        )
        return bare

    def after_turn(self, who: Combatant) -> Combatant:
        return evolve(who, acted=0)

    def in_band(self, who: Any, band: int) -> Character:
        moved: Character = evolve(who, power=int(self._steps[band]))
        return moved

    def band(self, cells: Ints) -> Ints:
        return self._band_of.take(at(self._power, cells), mode="clip")

    def _front_body(self, cells: Ints, rows: Ints) -> Ints:
        found: Ints = cells + (at(self._front, cells) - rows) * self.life.shape[1]
        return found

    def is_up(self, cells: Ints, rows: Ints) -> Bools:
        up: Bools = at(self._awake, self._front_body(cells, rows))
        return up

    def toughness(self, rows: Ints, fights: Ints) -> Counts:
        found: Counts = self._hp[self._front[np.ix_(rows, fights)], fights]
        return found

    def losses(self, odds: Odds, target: Combatant) -> Chances:
        return odds.damage

    def strike(self, cells: Ints, loss: Counts, asleep: Bools | None) -> Ints:
        hits = (loss > 0).nonzero()[0]
        cells, loss = cells[hits], loss[hits]
        rows = cells // self.life.shape[1]
        bodies = self._front_body(cells, rows)
        power = np.maximum(0, at(self._power, cells) - at(self._drained, bodies))
        rolled_with = np.minimum(loss, power // POWER_PER_POINT) * self._is_creature[rows]
        if asleep is not None:
            rolled_with[asleep[hits]] = 0
        lost = self._take_damage(cells, rows, bodies, loss, rolled_with)
        knocked_out = self.random.integers(1, D100.highest + 1, cells.size) <= lost
        self._awake.ravel()[bodies[knocked_out & self._is_creature[rows]]] = False
        fallen = (~at(self._awake, bodies) & self.is_group[rows]).nonzero()[0]
        self._step_up(cells[fallen], rows[fallen])
        return cells

    def _step_up(self, cells: Ints, rows: Ints) -> None:
        """Replace the fallen member in front of each group, as a rule by the next in line."""
        self.life.ravel()[cells] -= 1
        self._front.ravel()[cells] = np.minimum(
            at(self._front, cells) + 1, self._ends[rows + 1] - 1
        )
        if (is_down := ~self.is_up(cells, rows) & (at(self.life, cells) > 0)).any():
            self._recount(cells[is_down])

    def _take_damage(
        self, cells: Ints, rows: Ints, bodies: Ints, amount: Any, rolled_with: Any
    ) -> Ints:
        """Take damage off Hit Points and Power, and return the Hit Points lost."""
        hp = at(self._hp, bodies)
        lost: Ints = np.minimum(hp, amount - rolled_with)
        self._hp.ravel()[bodies] = hp - lost
        self._awake.ravel()[bodies[lost == hp]] = False
        # A named character's Power is their own; a member's is the group's, less what they lost.
        of_group = self.is_group[rows]
        drained = (amount - lost) * of_group
        self._drained.ravel()[bodies] += drained
        self.pay(cells, amount - lost - drained)
        self.life.ravel()[cells] -= lost * ~of_group
        return lost

    def _recount(self, cells: Ints) -> None:
        """Update how many members of these groups stand, and which of them is in front."""
        rows, fights = np.divmod(cells, self.life.shape[1])
        for row in np.unique(rows[self.is_group[rows]]):
            its_fights = fights[rows == row]
            awake = self._awake[self._ends[row] : self._ends[row + 1]].take(its_fights, axis=1)
            self.life[row, its_fights] = awake.sum(axis=0)
            self._front[row, its_fights] = self._ends[row] + awake.argmax(axis=0)

    def wound(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        count = self.life.shape[1]
        for nth in range(np.diff(self._ends)[rows].max(initial=0)):
            indexes = np.flatnonzero(self._ends[rows] + nth < self._ends[rows + 1])
            bodies = (self._ends[rows[indexes]] + nth) * count + cells[indexes] % count
            awake = at(self._awake, bodies)
            indexes = indexes[awake]
            self._take_damage(cells[indexes], rows[indexes], bodies[awake], amount[indexes], 0)
        self._recount(cells)

    def heal(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        super().heal(cells, rows, amount)
        self._hp.ravel()[self._front_body(cells, rows)] = at(self.life, cells)

    def pay(self, cells: Ints, cost: Ints) -> None:
        self._power.ravel()[cells] = np.maximum(0, at(self._power, cells) - cost)

    def reserve(self, fights: Ints) -> Ints:
        return self._power.take(fights, axis=1)

    def between_rounds(self) -> Ints:
        bodies, fights = np.nonzero(~self._awake & (self._hp > 0))
        woken = self.random.integers(1, D100.highest + 1, bodies.size) <= self._wakes_at[bodies]
        bodies, fights = bodies[woken], fights[woken]
        self._awake[bodies, fights] = True
        cells: Ints = np.unique(self._row_of[bodies] * self.life.shape[1] + fights)
        self._recount(cells)
        return cells
