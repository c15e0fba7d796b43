"""Damage tables for the forecast, asked of the real rules as each case first comes up.

A stance is a combatant without their hit points: the sheet, whether they are wounded, the magic
left, the traits bound, the conditions. For a pair of stances, the rules give the exact chances of
each loss, and the stances that both are left in.
"""

from collections.abc import Callable
from math import ceil, comb, fsum

import numpy as np
from attrs import evolve

from tracker.forecast.chance_tables import SLICES, Tables
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Chances
from tracker.model.fight import Fight
from tracker.rules import turns
from tracker.rules.exchanges import Exchange, exchange
from tracker.rules.ledger import Bools, Counts, Ints, Ledger, at
from tracker.rules.tactics import Choices, Policy

SMALL_SWARM = 64
_NONE = np.zeros(0, np.intp)
_UNKNOWN = 0  # the first pair is a placeholder, so that an untouched matrix takes no memory


def reserve_of(fight: Fight, who: Combatant) -> int:
    return next((gauge.now for gauge in fight.system.gauges(who)), 0)


class Stances:
    def __init__(self, ledger: Ledger, policy: Policy) -> None:
        self._fight, self._ledger, self._policy = ledger.fight, ledger, policy
        self._all: list[Combatant] = []
        self._numbers: dict[Combatant, int] = {}
        self._answers: dict[object, Ints] = {}
        self._pair_of = np.zeros((2, 64, 64), np.intp)  # the second is for those who are saving
        self._pairs = [(0, 0, 0, 0)]
        self._ceilings: dict[int, tuple[int, float]] = {}
        self._tables, self._hurts = (
            Tables(ledger.random),
            [0.0],
        )  # for each pair, the chance of any loss
        self.change_in_attacks = self.change_after_turns = self.change_with_rounds = False
        self._tables.place({0: 1.0})
        self._pack()
        self.first = ledger.by_variant(self._first_of({}))

    def _first_of(self, copies: dict[object, int]) -> Callable[[Combatant], int]:
        def first(who: Combatant) -> int:
            """Copies share their stances, under the id of the first of them."""
            bare = self._ledger.turn_over(self._ledger.bare(who))
            own = who.id if who.conditions else 0
            shared = copies.setdefault((evolve(bare, id=own), self._policy.tactic(who)), who.id)
            return self.number(evolve(bare, id=shared))

        return first

    def number(self, who: Combatant) -> int:
        if who in self._numbers:
            return self._numbers[who]
        bare = self._ledger.bare(who)
        if bare not in self._numbers:
            self._numbers[bare] = len(self._all)
            self._all.append(bare)
            self.change_after_turns |= self._ledger.turn_over(bare) != bare
            self.change_with_rounds |= turns.refreshed(self._fight, bare) != bare
        self._numbers[who] = self._numbers[bare]
        return self._numbers[bare]

    def ask(self, stances: Ints, what: object, answer: Callable[[Combatant], int]) -> Ints:
        """A number of 0 or more for each. `what` names the question, whose answers are kept."""
        return self._remembered(stances, what, 1, lambda stance: answer(self._all[stance]))

    def changed(self, stances: Ints, what: object, to: Callable[[Combatant], Combatant]) -> Ints:
        return self.ask(stances, what, lambda who: self.number(to(who)))

    def in_bands(self, stances: Ints, bands: Ints) -> Ints:
        def moved(index: int) -> int:
            stance, band = divmod(index, self._ledger.bands)
            return self.number(self._ledger.in_band(self._all[stance], band))

        each = self._ledger.bands
        return self._remembered(stances * each + bands, "band", each, moved)

    def _remembered(
        self, places: Ints, what: object, each: int, answer: Callable[[int], int]
    ) -> Ints:
        known = self._answers.get(what, _NONE)
        if known.size < each * len(self._all):
            more = np.full(2 * each * len(self._all), -1, np.intp)
            known = self._answers[what] = np.concatenate([known, more])
        found = known[places]
        if not np.count_nonzero(found < 0):
            return found
        for place in np.unique(places[found < 0]).tolist():
            self._ledger.pulse()
            known[place] = answer(place)
        return known[places]

    def pairs(self, attackers: Ints, targets: Ints, saving: Bools | None = None) -> Ints:
        if len(self._all) > self._pair_of.shape[1]:
            grown = np.zeros((2, 2 * len(self._all), 2 * len(self._all)), np.intp)
            known = np.nonzero(self._pair_of)
            grown[known] = self._pair_of[known]
            self._pair_of = grown
        size = self._pair_of.shape[1]
        cells = attackers * size
        cells += targets
        if saving is not None:
            cells += saving * size * size
        pairs = at(self._pair_of, cells)
        if np.count_nonzero(pairs) < pairs.size:
            for cell in np.unique(cells[pairs == _UNKNOWN]).tolist():
                self._ledger.pulse()
                self._pair_of.ravel()[cell] = len(self._pairs)
                saves, attacker = divmod(cell // size, size)
                self._pairs.append(self._ask_the_rules(attacker, cell % size, bool(saves)))
            self._pack()
            pairs = at(self._pair_of, cells)
        return pairs

    def losses(self, pairs: Ints, slices: Ints) -> Counts:
        slices += self._table_of[pairs]
        return self._tables.draw(slices)

    def thinned(self, attackers: Ints, swings: Counts) -> tuple[Ints | Counts, Ints]:
        """Most of a swarm's attacks can change nothing. Returns how many are left to play, and
        within how many slices of luck they fell.
        """
        random, ceilings = self._ledger.random, np.zeros(len(self._all), np.intp)
        for attacker in np.bincount(attackers).nonzero()[0].tolist():
            ceilings[attacker] = max(1, ceil(self._ceiling(attacker) * SLICES))
        within = ceilings[attackers]
        if swings.max() >= SMALL_SWARM:
            return random.binomial(swings, within / SLICES), within

        def table(index: int) -> int:
            attacker, count = divmod(index, SMALL_SWARM)
            return self._tables.place(_binomial(count, ceilings[attacker] / SLICES))

        places = self._remembered(attackers * SMALL_SWARM + swings, "thinned", SMALL_SWARM, table)
        return self._tables.draw(places + random.integers(SLICES, size=swings.size)), within

    def _ceiling(self, attacker: int) -> float:
        tried, most = self._ceilings.get(attacker, (0, 0.0))
        while tried < len(self._all) and most < 1:
            if self._policy.teams.hostile(self._all[tried].side, self._all[attacker].side):
                bands = np.arange(self._ledger.bands)
                targets = np.append(self.in_bands(np.full(bands.size, tried), bands), tried)
                modes = (False, True) if self._policy.is_thrifty(self._all[attacker]) else (False,)
                for saving in modes:
                    mine = np.full(targets.size, attacker)
                    pairs = self.pairs(mine, targets, np.full(targets.size, saving))
                    plain = (self.attacker_after[pairs] == attacker) & (self.cost[pairs] == 0)
                    plain &= self.target_after[pairs] == targets
                    most = max(most, *(self._hurts[it] for it in pairs)) if plain.all() else 1
            tried += 1
        if most != self._ceilings.get(attacker, (0, most))[1]:
            self._answers.pop("thinned", None)
        self._ceilings[attacker] = tried, most
        return most

    def _ask_the_rules(self, attacker: int, target: int, saving: bool) -> tuple[int, int, int, int]:
        one, other = self._all[attacker], self._all[target]
        found = self._exchange(one, other, self._policy.choices(one, other, saving))
        if not found:
            self._hurts.append(0)
            return 0, attacker, target, 0
        paid = evolve(found.attacker, acted=1) if one.count else found.attacker
        after = self.number(paid), self.number(found.target)
        self.change_in_attacks |= after != (attacker, target)
        cost = reserve_of(self._fight, one) - reserve_of(self._fight, paid)
        losses = self._ledger.losses(found.odds, other)
        self._hurts.append(min(1, fsum(chance for loss, chance in losses.items() if loss)))
        return self._tables.place(losses), *after, cost

    def _pack(self) -> None:
        self._table_of, self.attacker_after, self.target_after, self.cost = np.array(
            self._pairs, np.intp
        ).T.copy()

    def _exchange(self, one: Combatant, other: Combatant, choices: Choices) -> Exchange | None:
        found = (exchange(self._fight, one, other, *each) for each in choices.in_order())
        return next(filter(None, found), None)


def _binomial(count: int, chance: float) -> Chances:
    return {n: comb(count, n) * chance**n * (1 - chance) ** (count - n) for n in range(count + 1)}
