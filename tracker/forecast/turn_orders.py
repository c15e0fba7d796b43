"""Who acts at each step of a round, in each fight of a batch."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tracker.forecast.chance_tables import SLICES, ChanceTables
from tracker.model.combatant import Combatant, Condition
from tracker.model.dice.pool import Pool
from tracker.model.turn_order import Place
from tracker.rules import odds, round_clock
from tracker.rules.ledger import Bools, Ints, Ledger, at

_EMPTY = 0  # in place of a sort key, where nobody acts at that step of a fight


class Turn(NamedTuple):
    """One step of a round. Each array has an entry for each fight in which someone acts then."""

    fights: Ints
    rows: Ints
    cells: Ints
    keys: Ints
    acted: int = 0  # attacks that they made before the forecast began
    begun: bool = False  # the turn was under way when the forecast began


def roll_many(pool: Pool, count: int, random: np.random.Generator) -> tuple[list[int], Ints]:
    """Roll a pool `count` times. Return its possible totals, and each roll's index among them."""
    chances = odds.chances_of_totals(pool)
    table = ChanceTables(random)
    offset = table.offset_of(dict(enumerate(chances.values())))
    return list(chances), table.draw(offset + random.integers(SLICES, size=count)).astype(np.intp)


class TurnOrders:
    """Turn orders as arrays of sort keys, with a row for each step and a column for each fight.

    A sort key has the initiative count in its high bits, and the combatant's rank on a tie in its
    low bits, so it also says who acts. The highest goes first.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, fight = ledger, ledger.fight
        self._row = {who.id: row for row, who in enumerate(ledger.combatants)}
        last_first = sorted(fight, key=lambda it: (fight.system.tie_break(fight.rules, it), -it.id))
        self._rank = {who.id: rank for rank, who in enumerate(last_first)}
        # About a third of a swarm's attacks are left once its certain misses are skipped.
        self._swarm_attacks = max(who.members_in_reach for who in ledger.combatants) // 3
        self._ranks = 1 << len(self._rank).bit_length()  # a power of two, for a bit mask
        # The bundled games keep either the whole order from round to round, or none of it.
        self.same_every_round = bool(fight.system.turn_order.carried_over([Place(1, 1)]))
        self._fixed_places = {it.who: it for it in fight.order} if self.same_every_round else {}
        for _, places in groupby(self._fixed_places.values(), key=lambda place: place.at):
            tied = [place.who for place in places]  # the GM may have swapped them
            ranks = sorted((self._rank[who] for who in tied), reverse=True)
            self._rank.update(zip(tied, ranks, strict=True))
        self._tables: dict[int, tuple[Pool, Ints]] = {}  # by id: the dice, and each total's keys
        self._row_by_rank = np.zeros(self._ranks, np.intp)
        self._row_by_rank[[self._rank[who] for who in self._row]] = list(self._row.values())

    def _sort_key(self, who: int, at: int) -> int:
        return (at + round_clock.ROUND_START) * self._ranks + self._rank.get(who, self._ranks - 1)

    def ending_key(self, condition: Condition) -> int:
        """Return the sort key of the place in the order at which a timed condition ends."""
        return self._sort_key(condition.ends_with, condition.ends_at)

    def roll(self, fight_count: int) -> Ints:
        """Roll initiative in `fight_count` fights, and return their orders."""
        rolling = (who for who in self._ledger.combatants if not who.object)
        keys = np.concatenate([self._keys(who, fight_count) for who in rolling], axis=1)
        keys.sort(axis=1)
        return keys.T[::-1].copy()

    def of_those_up(self, order: Ints, up: Bools) -> Ints:
        """Return the orders without the turns of those who are down."""
        keys = (order * np.take_along_axis(up, self._rows(order), axis=0)).T.copy()
        keys.sort(axis=1)
        return keys.T[::-1][: np.count_nonzero(keys, axis=1).max()].copy()

    def _keys(self, who: Combatant, fight_count: int) -> Ints:
        """Roll someone's initiative, and return a row of their sort keys for each fight."""
        fight = self._ledger.fight
        self._ledger.check_cancelled()
        if who.id in self._fixed_places:
            return np.full((fight_count, 1), self._sort_key(*self._fixed_places[who.id]))
        if who.id not in self._tables:
            initiative = fight.system.initiative(fight.rules, who)
            totals = odds.chances_of_totals(initiative)
            places = [fight.system.turn_order.counts(who, total) for total in totals]
            table = np.full((len(totals), max(map(len, places))), _EMPTY, np.intp)
            for row, counts in zip(table, places, strict=True):
                row[: len(counts)] = [self._sort_key(who.id, at) for at in counts]
            self._tables[who.id] = initiative, table
        initiative, table = self._tables[who.id]
        return table.take(roll_many(initiative, fight_count, self._ledger.random)[1], axis=0)

    def align_swarms(self, order: Ints) -> Ints:
        """Add empty steps, if that saves work, so that swarms act at the same step in every fight.

        A step takes as many passes as the longest run of attacks in any of its fights.
        """
        if not self._swarm_attacks:
            return order
        taken = order != _EMPTY
        swarming = self._ledger.is_group[self._rows(order)] & taken
        swarms, singles = (int(it.sum(axis=0).max()) for it in (swarming, taken & ~swarming))
        steps = (singles + 1) * (swarms + 1)
        if steps + swarms * self._swarm_attacks >= (singles + swarms) * self._swarm_attacks:
            return order
        found = np.full((steps, order.shape[1]), _EMPTY, np.intp)
        step, fights = np.zeros(order.shape[1], np.intp), np.arange(order.shape[1])
        for keys, is_swarm, is_taken in zip(order, swarming, taken, strict=True):
            step[is_swarm] += singles - step[is_swarm] % (singles + 1)
            found[step, fights] = keys
            step += is_taken
        return found

    def _rows(self, keys: Ints) -> Ints:
        rows: Ints = at(self._row_by_rank, keys & self._ranks - 1)
        return rows

    def whole_round(self, order: Ints) -> list[Turn]:
        found = []
        for keys in order:
            self._ledger.check_cancelled()
            if (fights := (keys != _EMPTY).nonzero()[0]).size:
                rows = self._rows(theirs := at(keys, fights))
                found.append(Turn(fights, rows, rows * keys.size + fights, theirs))
        return found

    def rest_of_round(self, fight_count: int) -> Iterator[Turn]:
        """Yield the turns left in the real fight's current round, which all fights share."""
        fight, seen = self._ledger.fight, set[int]()
        begun = [Place(who, fight.phase) for who in (fight.turn, *reversed(fight.cut_off))]
        for nth, (who, count) in enumerate((*begun, *round_clock.places_to_come(fight))):
            if who in self._row:
                goes_on = nth < len(begun)
                is_first = who not in seen and not fight[who].turns_used
                rows, keys = (
                    np.full(fight_count, self._row[who]),
                    np.full(fight_count, self._sort_key(who, count)),
                )
                acted = fight[who].acted if goes_on or is_first else 0
                fights = np.arange(fight_count)
                yield Turn(fights, rows, rows * fight_count + fights, keys, acted, goes_on)
            seen.add(who)
