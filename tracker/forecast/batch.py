"""Quick-resolve over arrays: thousands of fights at once, turn by turn."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from tracker.forecast.battlefield import Field, teams_of
from tracker.forecast.effect_ticks import Lingering
from tracker.forecast.lineups import Lineups
from tracker.forecast.stances import Stances, reserve_of
from tracker.forecast.targeting import Aiming
from tracker.forecast.turn_attacks import Swings
from tracker.forecast.turn_orders import Orders, Turn
from tracker.model.combatant import Combatant, Status
from tracker.model.forecast_results import Results
from tracker.model.teams import Teams
from tracker.rules import turns
from tracker.rules.autoplay import MOST_ROUNDS
from tracker.rules.ledger import Bools, Ledger
from tracker.rules.tactics import Policy

# Large enough to repay numpy's cost per call, and small enough to keep memory flat.
CELLS_A_BATCH = 1_200_000
LONG_RUN = 10_000  # a shorter one is in the background, where memory matters more
WORTH_SHRINKING = 0.8
FIRST_BATCH = 1_100  # gives a chance to within 3 points


def takes_part(teams: Teams, who: Combatant) -> bool:
    may_wake = who.status is Status.UNCONSCIOUS and who.takes_turns and not who.hazard
    return teams.contends(who) or (may_wake and bool(teams.of(who.side)))


class Batches:
    def __init__(self, lineups: Lineups, kind: type[Ledger], policy: Policy, seed: int) -> None:
        self._lineups, self._fight, self._policy = lineups, lineups.fullest, policy
        random = np.random.Generator(np.random.SFC64(seed % 2**64))
        those = [who for who in self._fight if takes_part(policy.teams, who)]
        variants = lineups.variants(those)
        self._ledger = ledger = kind(self._fight, those, variants, random, policy.pulse)
        self._life = ledger.by_variant(lambda who: who.life)
        self._reserve = ledger.by_variant(partial(reserve_of, self._fight))
        self._stances = Stances(ledger, policy)
        self._orders = Orders(ledger)
        self._lingering = Lingering(ledger, self._orders)
        self._aiming = Aiming(ledger, policy)
        self._arrives = ledger.column(lambda who: who.arrives)

    def run(self, fights: int) -> Iterator[tuple[int, Results]]:
        """A long run begins with a small batch, so that a first estimate comes soon."""
        cells = CELLS_A_BATCH if fights > LONG_RUN else CELLS_A_BATCH // 8
        most = max(50, cells // (self._ledger.height * len(teams_of(self._ledger))))
        size = FIRST_BATCH if fights > 5 * FIRST_BATCH else fights
        while fights:
            count = min(size, most, fights)
            yield count, self._batch(count)
            fights, size = fights - count, size * 20

    def _batch(self, count: int) -> Results:
        lineup = self._lineups.draw(count, self._ledger.random)
        self._field = field = Field(self._ledger, self._stances, *lineup)
        self._open, swings = (
            np.ones(count, bool),
            Swings(field, self._policy, self._aiming),
        )
        self._lingering.batch_begins()
        teams = self._policy.teams
        out = [who.id for who in self._fight if not who.bodies and not takes_part(teams, who)]
        results = Results(down=Counter(dict.fromkeys(out, count)))
        orders, first = self._orders, max(1, self._fight.round)
        order = orders.roll(count) if orders.carries_over else None
        kept: list[Turn] = []
        for number in range(first, first + MOST_ROUNDS):
            under_way = number == self._fight.round
            if under_way:
                round = list(orders.rest_of_round(count))
            else:
                self._begin_round(number)
                round = kept or orders.whole_round(
                    orders.roll(field.count) if order is None else order
                )
                kept = round if orders.carries_over else []
            for turn in round:
                lost = self._lingering.turn_begins(field, turn, number)
                swings.take(turn, lost)
                self._lingering.turn_ends(field, turn)
            self._close(results, number - first + 1, swings.round_ends())
            if not (going := self._open.nonzero()[0]).size:
                break
            if going.size < WORTH_SHRINKING * field.count:
                field.keep(going)
                swings.keep(going)
                kept, self._open = [], self._open[going]
                order = None if order is None else order.take(going, axis=1)
        return results

    def _begin_round(self, number: int) -> None:
        field, refreshed = self._field, partial(turns.refreshed, self._fight)
        if self._stances.change_with_rounds:
            field.stance = self._stances.changed(field.stance, "refreshed", refreshed)
        if (coming := field.due & (self._arrives <= number)).any():
            field.arrive(coming)
        if number > 1 and (risen := self._ledger.between_rounds()).size:
            field.get_up(risen)
        self._lingering.round_begins(field, number)

    def _close(self, results: Results, played: int, drawn: Bools) -> None:
        """Count the fights that ended in this round, and clear them."""
        field, ledger = self._field, self._ledger
        standing = field.standing(field.choices)
        teams = standing.sum(axis=0)
        over = (teams < 2) | drawn | (played == MOST_ROUNDS)
        if not (ended := (over & self._open).nonzero()[0]).size:
            return
        wins = (standing.take(ended, axis=1) & (teams[ended] == 1)).sum(axis=1).tolist()
        results.wins.update(dict(zip(field.teams, wins, strict=True)))
        results.rounds[played] += ended.size
        if ledger.keeps_reserve:
            reserve = ledger.reserve(ended)
        else:
            stances = field.stance.take(ended, axis=1)
            reserve = self._stances.ask(stances, "reserve", partial(reserve_of, self._fight))
        variant, present = ledger.variant.take(ended, axis=1), field.present.take(ended, axis=1)
        had = self._life[variant]
        for tally, counts in (
            (results.down, ~field.up.take(ended, axis=1) & ~field.due[:, None] & present),
            (results.lost, had - ledger.life.take(ended, axis=1).clip(0, had)),
            (results.spent, self._reserve[variant] - reserve),
        ):
            ids = (who.id for who in ledger.those)
            tally.update(dict(zip(ids, counts.sum(axis=1).tolist(), strict=True)))
        field.clear(ended)
        self._open[ended] = False
