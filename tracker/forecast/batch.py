"""Plays thousands of fights at once, turn by turn, as quick-resolve would play each of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from tracker.forecast.battlefield import Battlefield, team_names
from tracker.forecast.budget import Budget
from tracker.forecast.effect_ticks import EffectTicks
from tracker.forecast.lineups import Lineups
from tracker.forecast.stances import Stances, reserve_left
from tracker.forecast.targeting import Targeting
from tracker.forecast.turn_attacks import MIN_CROWD, MIN_VOLLEY, TurnAttacks
from tracker.forecast.turn_orders import Turn, TurnOrders
from tracker.model import armies
from tracker.model.combatant import Combatant, Status
from tracker.model.fight import Fight
from tracker.model.forecast_results import Results
from tracker.model.teams import Teams
from tracker.rules import assigned_targets, morale, turns
from tracker.rules.autoplay import MAX_ROUNDS
from tracker.rules.ledger import Bools, Ints, Ledger
from tracker.rules.tactics import Policy

# Large enough to repay numpy's cost per call, and small enough to keep memory use flat.
CELLS_PER_BATCH = 1_200_000
LONG_RUN = 10_000  # shorter runs are the ones in the background, so they get smaller batches
SHRINK_BELOW = 0.8  # ended fights are dropped from the arrays when fewer than this share go on
FIRST_BATCH_SIZE = 1_100  # enough fights to give a chance to within 3 points
FIRST_BATCH_WORK = 300_000  # its fights times `_work_a_round`, for each second of the budget
SMALLEST_BATCH = 25
MIN_ROWS_TO_SKIP = 24  # with fewer, it is quicker to step through the turns of the fallen


def takes_part(teams: Teams, who: Combatant) -> bool:
    """Return whether someone needs a row: they are in the fight, or could wake and rejoin it."""
    may_wake = who.status is Status.UNCONSCIOUS and who.takes_turns and not who.hazard
    return teams.is_contender(who) or (may_wake and bool(teams.team_of(who.side)))


def rows_of(fight: Fight) -> list[Combatant]:
    """Return those who take part, and the objects that stand and are among anyone's `targets`."""
    teams, targets = fight.teams, tuple({it: None for who in fight for it in who.targets})

    def is_targeted_object(who: Combatant) -> bool:
        stands = who.object and who.members_up and not who.waiting
        return bool(stands and assigned_targets.includes(targets, who))

    return [who for who in fight if takes_part(teams, who) or is_targeted_object(who)]


def steps_a_round(combatants: Sequence[Combatant], kind: type[Ledger]) -> int:
    """Return about how many passes over the arrays a round takes, whatever the batch's size."""

    def steps(who: Combatant) -> int:
        singly = who.members_in_reach // 4  # most of a swarm's attacks are certain misses
        in_volleys = MIN_VOLLEY * (who.members_in_reach // MIN_CROWD + 1).bit_length()
        return 1 + (min(singly, in_volleys) if kind.members_are_alike else singly)

    return kind.slowness * sum(map(steps, combatants))


class BatchPlayer:
    def __init__(self, lineups: Lineups, kind: type[Ledger], policy: Policy, seed: int) -> None:
        self._lineups, self._fight, self._policy = lineups, lineups.fullest, policy
        random = np.random.Generator(np.random.SFC64(seed % 2**64))
        combatants = rows_of(self._fight)
        variants = lineups.variants(combatants)
        self._ledger = ledger = kind(
            self._fight, combatants, variants, random, policy.check_cancelled
        )
        self._life = ledger.by_variant(lambda who: who.life)
        self._reserve = ledger.by_variant(partial(reserve_left, self._fight))
        self._stances = Stances(ledger, policy)
        self._orders = TurnOrders(ledger)
        self._effects = EffectTicks(ledger, self._orders)
        self._targeting = Targeting(ledger, policy)
        self._arrives = ledger.column(lambda who: who.arrives)
        row_of = {who.id: row for row, who in enumerate(combatants)}
        self._troops = {
            name: [row_of[who.id] for who in members if who.id in row_of]
            for name, members in armies.troops(self._fight).items()
        }
        self._series_breaks_at = ledger.column(lambda who: who.series_breaks_at)
        self._series = [
            (
                np.array([row_of[who.id] for who in series if who.id in row_of], np.intp),
                sum(who.id not in row_of and not who.waiting for who in series),
            )
            for series in morale.series_that_may_break(self._fight)
        ]

    def run(self, budget: Budget) -> Iterator[tuple[int, Results]]:
        """Yield each batch's size and results. The first is small, to give an early estimate."""
        cells = CELLS_PER_BATCH if budget.wanted > LONG_RUN else CELLS_PER_BATCH // 8
        largest = max(50, cells // (self._ledger.height * len(team_names(self._ledger))))
        size = FIRST_BATCH_SIZE if budget.wanted > 5 * FIRST_BATCH_SIZE else budget.wanted
        affordable = int(FIRST_BATCH_WORK * budget.seconds / self._work_a_round())
        size = min(size, max(SMALLEST_BATCH, affordable))
        while count := budget.next_batch(min(size, largest)):
            yield count, self._play_batch(count)
            size *= 20

    def _work_a_round(self) -> float:
        """Return a rough measure of the time that a round takes in one fight."""
        ledger = self._ledger
        rows_weighed = int(ledger.is_group.sum()) + self._targeting.pools.named.size
        return steps_a_round(ledger.combatants, type(ledger)) * (1 + rows_weighed / 20)

    def _play_batch(self, count: int) -> Results:
        lineup = self._lineups.draw(count, self._ledger.random)
        self._field = field = Battlefield(self._ledger, self._stances, *lineup)
        self._undecided = np.ones(count, bool)
        attacks = TurnAttacks(field, self._policy, self._targeting)
        self._effects.batch_begins()
        teams = self._policy.teams
        out = [who.id for who in self._fight if not who.members_up and not takes_part(teams, who)]
        results = Results(down=Counter(dict.fromkeys(out, count)))
        orders, first = self._orders, max(1, self._fight.round)
        order = orders.align_swarms(orders.roll(count)) if orders.same_every_round else None
        same_turns: list[Turn] = []  # kept from round to round, if the order does not change
        for number in range(first, first + MAX_ROUNDS):
            if number == self._fight.round:
                steps = list(orders.rest_of_round(count))
            else:
                self._begin_round(number)
                this_order = orders.roll(field.count) if order is None else order
                if len(field.up) >= MIN_ROWS_TO_SKIP and self._effects.are_idle:
                    this_order = orders.of_those_up(this_order, field.up)
                if this_order is order:
                    steps = same_turns = same_turns or orders.whole_round(order)
                else:
                    steps = orders.whole_round(orders.align_swarms(this_order))
            for turn in steps:
                lost = self._effects.turn_begins(field, turn, number)
                attacks.play_turn(turn, lost)
                for rows, already_out in self._series:
                    field.break_series(rows, already_out, self._series_breaks_at[rows])
                self._effects.turn_ends(field, turn)
            self._record_endings(results, number - first + 1, attacks.end_round())
            if not (remaining := self._undecided.nonzero()[0]).size:
                break
            if remaining.size < SHRINK_BELOW * field.count:
                field.keep(remaining)
                attacks.keep(remaining)
                same_turns, self._undecided = [], self._undecided[remaining]
                order = None if order is None else order.take(remaining, axis=1)
        return results

    def _begin_round(self, number: int) -> None:
        field, refreshed = self._field, partial(turns.reset_for_new_round, self._fight)
        if self._stances.change_with_rounds:
            field.stance = self._stances.changed(field.stance, "refreshed", refreshed)
        if (coming := field.due & (self._arrives <= number)).any():
            field.arrive(coming)
        if number > 1 and (risen := self._ledger.between_rounds()).size:
            field.get_up(risen)
        self._effects.round_begins(field, number)

    def _record_endings(self, results: Results, rounds_played: int, is_draw: Bools) -> None:
        """Add the fights that ended in this round to the results, and stop playing them."""
        field, ledger = self._field, self._ledger
        standing = field.teams_standing(field.enemy_counts)
        teams = standing.sum(axis=0)
        over = (teams < 2) | is_draw | (rounds_played == MAX_ROUNDS)
        if not (ended := (over & self._undecided).nonzero()[0]).size:
            return
        wins = (standing.take(ended, axis=1) & (teams[ended] == 1)).sum(axis=1).tolist()
        results.wins.update(dict(zip(field.teams, wins, strict=True)))
        results.rounds[rounds_played] += ended.size
        if ledger.keeps_reserve:
            reserve = ledger.reserve(ended)
        else:
            stances = field.stance.take(ended, axis=1)
            reserve = self._stances.ask(stances, "reserve", partial(reserve_left, self._fight))
        variant, present = ledger.variant.take(ended, axis=1), field.present.take(ended, axis=1)
        had = self._life[variant]
        for tally, counts in (
            (results.down, ~field.up.take(ended, axis=1) & ~field.due[:, None] & present),
            (results.lost, had - ledger.life.take(ended, axis=1).clip(0, had)),
            (results.spent, (self._reserve[variant] - reserve) * ~ledger.is_group[:, None]),
        ):
            ids = (who.id for who in ledger.combatants)
            tally.update(dict(zip(ids, counts.sum(axis=1).tolist(), strict=True)))
        self._record_fallen(results, ended, had, present)
        field.clear(ended)
        self._undecided[ended] = False

    def _record_fallen(self, results: Results, ended: Ints, had: Ints, present: Bools) -> None:
        """Count those who are down, which leaves out those who fled."""
        ledger = self._ledger
        for name, rows in self._troops.items():
            fallen = np.zeros(ended.size, np.intp)
            for row in rows:
                if ledger.is_group[row]:
                    fallen += had[row] - ledger.life[row, ended]
                else:
                    is_up = ledger.is_up(row * self._field.count + ended, np.full(ended.size, row))
                    fallen += (ledger.combatants[row].members_up - is_up) * present[row]
            numbers, fights = np.unique(fallen.clip(0), return_counts=True)
            pairs = zip(numbers.tolist(), fights.tolist(), strict=True)
            results.fallen.update({(name, number): count for number, count in pairs})
