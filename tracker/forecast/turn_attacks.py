"""Makes the attacks of one turn, in each fight of a batch."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np
from attrs import define, evolve, fields_dict

from tracker.forecast.battlefield import Battlefield
from tracker.forecast.chance_tables import SLICES
from tracker.forecast.target_pools import Pools
from tracker.forecast.targeting import Targeting
from tracker.forecast.turn_orders import Turn
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.rules.autoplay import MAX_HARMLESS_ATTACKS
from tracker.rules.ledger import Bools, Counts, Floats, Ints, at
from tracker.rules.tactics import Policy

MIN_CROWD, MIN_VOLLEY = 48, 12  # with fewer members or attacks, single attacks are quicker
VOLLEY_SHARE = 1 / 16  # of a group, that a volley may expect to drop before the shares are renewed
TINY = 1e-9


def _most_attackers(who: Combatant) -> int:
    return min(who.count or 1, who.front or limits.GROUP)


@define
class _Attackers:
    """Whoever is attacking now. Each array has one entry for each fight where someone is."""

    fights: Ints
    cells: Ints
    lists: Ints  # see `Battlefield.enemy_lists`
    attacks_left: Counts
    enemies_up: Counts
    slices: Floats | None = None  # for a swarm, the slices that its remaining attacks fall within
    mopping_up: Bools | None = None  # whether free weapons would be enough to finish the fight
    targets: Ints | None = None  # the row that each attacked last, if everyone picks targets
    enemies_at_pick: Counts | None = None  # how many enemies were up at that time

    def keep(self, remaining: Bools) -> bool:
        """Drop the attackers who are done, and return whether any are left."""
        if remaining.all():
            return True
        indexes = remaining.nonzero()[0]
        for name in fields_dict(_Attackers):
            if (each := getattr(self, name)) is not None:
                setattr(self, name, at(each, indexes))
        return bool(indexes.size)


class TurnAttacks:
    def __init__(self, field: Battlefield, policy: Policy, targeting: Targeting) -> None:
        self._field, self._policy, self._targeting = field, policy, targeting
        self._ledger, self._stances = field.ledger, field.stances
        self._group_sizes = field.ledger.column(_most_attackers).astype(np.int32)
        self._groups = np.zeros(0, np.intp)  # the rows of the groups that this turn may attack
        self._anyone_picks = self._everyone_picks = False  # of this turn's attackers
        self._may_volley = field.ledger.members_are_alike and not field.has_sleepers
        self._is_crowd = field.ledger.column(lambda who: who.count) >= MIN_CROWD
        self._misses = np.zeros(field.count, np.int32)  # attacks since the last round with a loss
        self._life = field.ledger.life.sum(axis=0)

    def keep(self, remaining: Ints) -> None:
        self._misses, self._life = self._misses[remaining], self._life[remaining]

    def end_round(self) -> Bools:
        """Return which fights are a draw, because too many attacks in a row have done nothing."""
        life, self._life = self._life, self._ledger.life.sum(axis=0)
        self._misses *= life == self._life
        return self._misses >= MAX_HARMLESS_ATTACKS

    def play_turn(self, turn: Turn, lost: Ints | None) -> None:
        """Play a turn, except in the fights where a condition has made it `lost`."""
        field, ledger = self._field, self._ledger
        fights, rows, cells = turn.fights, turn.rows, turn.cells
        able = at(field.up, cells)
        if lost is not None and lost.size:
            able &= ~np.isin(fights, lost)
        if not (indexes := able.nonzero()[0]).size:
            return
        if indexes.size < able.size:
            cells, rows, fights = at(cells, indexes), at(rows, indexes), at(fights, indexes)
        attacks = at(self._group_sizes, rows)
        if attacks.max() > 1:
            attacks = np.minimum(at(ledger.life, cells), attacks)
        distinct_rows = np.bincount(rows).nonzero()[0]
        if self._targeting.declares[distinct_rows].any():
            if not turn.acted:
                field.change_stances(cells, "declare", self._with_actions_declared)
            attacks *= field.ask(cells, "actions", lambda it: it.actions)
        if turn.acted:
            attacks = np.maximum(0, attacks - turn.acted)
            field.change_stances(cells, ("acted", turn.acted), partial(evolve, acted=turn.acted))
        lists = field.enemy_lists(cells, rows, fights)
        acting = _Attackers(fights, cells, lists, attacks, at(field.enemy_counts, lists))
        np.add.at(self._misses, fights, attacks * (acting.enemies_up > 0))
        self._groups = self._targeting.pools.groups_facing(distinct_rows)
        self._anyone_picks, self._everyone_picks = self._targeting.who_picks(distinct_rows)
        touched = [cells, *self._make_attacks(acting)]
        if self._stances.change_after_turns:
            field.change_stances(np.concatenate(touched), "over", ledger.after_turn)

    def _with_actions_declared(self, who: Combatant) -> Combatant:
        return evolve(who, actions=self._policy.actions(who))

    def _make_attacks(self, acting: _Attackers) -> Iterator[Ints]:
        """Make one attack in every fight at a time, until none are left. Yield the targets."""
        field = self._field
        may_volley = self._may_volley and self._is_crowd[self._groups].any()
        if self._targeting.anyone_saves:
            acting.mopping_up = self._targeting.mopping_up(field, acting.fights, acting.cells)
        for nth in count():
            # Where attacks cost something, a group pays at its first, which must not be skipped.
            if nth == (1 if self._ledger.keeps_reserve else 0) and field.blows_stay_local:
                self._skip_certain_misses(acting)
            if not acting.keep((acting.enemies_up > 0) & (acting.attacks_left > 0)):
                return
            self._ledger.check_cancelled()
            goes_elsewhere = None
            if may_volley and acting.attacks_left.max() >= MIN_VOLLEY:
                goes_elsewhere = self._volley(acting)
            targets, loss = self._attack(acting, goes_elsewhere)
            acting.attacks_left -= 1
            field.strike(targets, loss)
            yield targets
            if not acting.attacks_left.any():
                return
            acting.enemies_up = at(field.enemy_counts, acting.lists)

    def _skip_certain_misses(self, acting: _Attackers) -> None:
        if (swarms := (acting.attacks_left > 2).nonzero()[0]).size:
            stances = at(self._field.stance, at(acting.cells, swarms))
            left, within = self._stances.skip_certain_misses(
                stances, at(acting.attacks_left, swarms)
            )
            acting.slices = np.full(acting.cells.size, SLICES, np.float64)
            acting.attacks_left[swarms], acting.slices[swarms] = left, within

    def _pools(self, acting: _Attackers) -> Pools:
        field, pools = self._field, self._targeting.pools
        return pools.for_attackers(
            field, acting.fights, acting.cells, acting.enemies_up, self._groups
        )

    def _volley(self, acting: _Attackers) -> Bools:
        """Make each attacker's next attacks in one step, for as long as they are aimed at groups.

        Return the attackers whose next attack was drawn to go elsewhere. It must then leave out
        the groups' `extra_heads`, or the groups would get more than their share of attacks.
        """
        field, random, pools = self._field, self._ledger.random, self._pools(acting)
        assert pools.extra_heads is not None
        shares = pools.extra_heads / (pools.rows + pools.extra_heads.sum(axis=0))
        if (indexes := self._targeting.pickers(field, acting.cells)).size:
            picked = self._targeting.targets(field, acting.fights[indexes], acting.cells[indexes])
            shares[:, indexes] = self._groups[:, None] == picked
        targets = self._groups[:, None] * field.count + acting.fights
        rates, is_repeatable = self._drop_rates(acting, targets, shares)
        spare = self._ledger.spare_members(targets).clip(0)
        enough = np.where(rates > 0, spare * VOLLEY_SHARE / (rates + TINY), np.inf)
        most = (
            np.minimum(enough.min(axis=0), acting.attacks_left - 1).astype(np.intp) * is_repeatable
        )
        on_groups = shares.sum(axis=0)
        run = random.geometric(np.maximum(TINY, 1 - on_groups)) - 1
        made = np.minimum(run, most)
        rates /= np.maximum(on_groups, rates.sum(axis=0)) + TINY
        fallen = random.multinomial(made, np.vstack([rates, np.zeros(made.size)]).T).T[:-1]
        self._ledger.life.ravel()[targets] -= np.minimum(fallen, spare)
        acting.attacks_left -= made
        stopped: Bools = run < most
        return stopped

    def _drop_rates(
        self, acting: _Attackers, targets: Ints, shares: Floats
    ) -> tuple[Floats, Bools]:
        """Return the chance that one attack drops a member of each group, and whose odds hold."""
        field, stances = self._field, self._stances
        groups, nth = shares.nonzero()
        ours, theirs = at(field.stance, acting.cells[nth]), at(field.stance, targets[groups, nth])
        pairs, rates = stances.pair_numbers(ours, theirs), shares.copy()
        rates[groups, nth] *= stances.hit_chance[pairs]
        if acting.slices is not None:
            rates *= SLICES / acting.slices
        is_repeatable = ~self._targeting.saves_resources(field, acting.cells)
        is_repeatable[nth[~stances.only_do_damage(pairs, ours, theirs)]] = False
        return rates, is_repeatable

    def _attack(self, acting: _Attackers, goes_elsewhere: Bools | None) -> tuple[Ints, Counts]:
        """Make one attack for each attacker, and return the cells attacked and their losses."""
        field, stances, targeting = self._field, self._stances, self._targeting
        fights, cells = acting.fights, acting.cells
        roll = self._ledger.random.random(cells.size)
        if self._everyone_picks:
            targets = self._picked_targets(acting)
        else:
            pools = self._pools(acting)
            if goes_elsewhere is not None and pools.extra_heads is not None:
                pools.extra_heads[:, goes_elsewhere] = 0
            targets = targeting.pools.draw(field, acting.lists, pools, self._groups, roll)
            if self._anyone_picks and (indexes := targeting.pickers(field, cells)).size:
                targets[indexes] = targeting.targets(field, fights[indexes], cells[indexes])
        roll *= SLICES if acting.slices is None else acting.slices
        free_first = acting.mopping_up
        if free_first is not None:
            free_first = free_first | targeting.free_weapon_suffices(
                fights, cells // field.count, targets
            )
        targets *= field.count  # from rows to cells
        targets += fights
        pairs = stances.pair_numbers(at(field.stance, cells), at(field.stance, targets), free_first)
        if stances.change_in_attacks:
            field.stance.ravel()[cells] = stances.attacker_after[pairs]
            field.stance.ravel()[targets] = stances.target_after[pairs]
        if self._ledger.keeps_reserve:
            self._ledger.pay(cells, stances.cost[pairs])
            field.move_to_bands(cells)
        return targets, stances.losses(pairs, roll.astype(np.intp))

    def _picked_targets(self, acting: _Attackers) -> Ints:
        """Return the targets' rows. A blow makes its target weaker, so it is kept until a fall."""
        field, pick = self._field, self._targeting.targets
        may_keep = field.blows_stay_local and field.ledger.blows_only_weaken
        may_keep &= not field.is_object.any()  # the fall of an object shortens no list
        if acting.targets is None or not may_keep:
            acting.targets = pick(field, acting.fights, acting.cells)
        elif (indexes := (acting.enemies_up != acting.enemies_at_pick).nonzero()[0]).size:
            acting.targets[indexes] = pick(field, acting.fights[indexes], acting.cells[indexes])
        acting.enemies_at_pick = acting.enemies_up
        return acting.targets.copy()
