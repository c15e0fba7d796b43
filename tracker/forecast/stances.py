"""Damage tables for the forecast, which are worked out by the real rules when first needed.

A stance is a combatant without their exact hit points: the sheet, whether they are wounded, the
magic left, the traits in use and the conditions. Each distinct stance gets a number, and so does
each *pair* of an attacker's stance and a target's. For a pair, the rules give the exact chance of
each loss, and the stances that the two are left in.
"""

from collections.abc import Callable
from math import ceil, comb, fsum

import numpy as np
from attrs import evolve

from tracker.forecast.chance_tables import SLICES, ChanceTables
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Chances
from tracker.model.fight import Fight
from tracker.rules import assigned_targets, turns
from tracker.rules.ledger import Bools, Counts, Ints, Ledger, at
from tracker.rules.odds_cache import cached_attack_odds
from tracker.rules.tactics import Policy

Change = Callable[[Combatant], Combatant]

SMALL_SWARM = 64  # with fewer attacks than this, a table is quicker than numpy's binomial
_NONE = np.zeros(0, np.intp)
_UNKNOWN = 0  # pair 0 means "not worked out yet", because an array of zeros takes no memory


def reserve_left(fight: Fight, who: Combatant) -> int:
    """Return what is left of someone's first gauge, such as magic or Power."""
    return next((gauge.now for gauge in fight.system.gauges(who)), 0)


class Stances:
    def __init__(self, ledger: Ledger, policy: Policy) -> None:
        self._fight, self._ledger, self._policy = ledger.fight, ledger, policy
        self._by_number: list[Combatant] = []
        self._numbers: dict[Combatant, int] = {}
        self._answers: dict[object, Ints] = {}
        # Pair numbers, by whether the attacker saves costly weapons, by attacker, and by target.
        self._pair_of = np.zeros((2, 64, 64), np.intp)
        # For each pair number: what `_ask_the_rules` returned, and the chance of any loss.
        self._pairs, self.hit_chance, self._pair_count = np.zeros((4, 64), np.intp), np.zeros(64), 1
        self._table_of, self.attacker_after, self.target_after, self.cost = self._pairs
        # By attacker: how many stances have been tried as the target, and the best chance so far.
        self._best_chances: dict[int, tuple[int, float]] = {}
        self._tables = ChanceTables(ledger.random)
        # Until a stance is found that changes at such a time, the batch can skip that work.
        self.change_in_attacks = self.change_after_turns = self.change_with_rounds = False
        self._tables.offset_of({0: 1.0})
        self._first_copies: dict[object, int] = {}
        self.first = ledger.by_variant(self._opening_stance)

    def _opening_stance(self, who: Combatant) -> int:
        """Return the stance that someone starts in. Copies share that of the first of them."""
        bare = self._ledger.after_turn(self._ledger.without_tracked_values(who))
        may_turn = any(it.side for it in who.conditions)  # then it may fight one of its copies
        alike = evolve(bare, id=who.id if may_turn else 0), self._policy.tactic(who)
        return self.number(evolve(bare, id=self._first_copies.setdefault(alike, who.id)))

    def number(self, who: Combatant) -> int:
        """Return the index of a combatant's state apart from hit points, adding it if it is new."""
        if who in self._numbers:
            return self._numbers[who]
        bare = self._ledger.without_tracked_values(who)
        if bare not in self._numbers:
            self._numbers[bare] = len(self._by_number)
            self._by_number.append(bare)
            self.change_after_turns |= self._ledger.after_turn(bare) != bare
            self.change_with_rounds |= turns.reset_for_new_round(self._fight, bare) != bare
        self._numbers[who] = self._numbers[bare]
        return self._numbers[bare]

    def ask(self, stances: Ints, cache_key: object, answer: Callable[[Combatant], int]) -> Ints:
        """Return `answer`, which must not be negative, for each stance. It is cached by key."""
        return self._cached(stances, cache_key, 1, lambda stance: answer(self._by_number[stance]))

    def changed(self, stances: Ints, cache_key: object, change: Change) -> Ints:
        """Return the stance that each of these turns into."""
        return self.ask(stances, cache_key, lambda who: self.number(change(who)))

    def in_bands(self, stances: Ints, bands: Ints) -> Ints:
        """Return the stance that each of these turns into when its hit points are in that band."""

        def moved(index: int) -> int:
            stance, band = divmod(index, self._ledger.bands)
            return self.number(self._ledger.in_band(self._by_number[stance], band))

        count = self._ledger.bands
        return self._cached(stances * count + bands, "band", count, moved)

    def _cached(
        self, indexes: Ints, cache_key: object, per_stance: int, answer: Callable[[int], int]
    ) -> Ints:
        """Return `answer` for each index, from an array that is filled in as indexes come up."""
        known = self._answers.get(cache_key, _NONE)
        if known.size < per_stance * len(self._by_number):
            more = np.full(2 * per_stance * len(self._by_number), -1, np.intp)
            known = self._answers[cache_key] = np.concatenate([known, more])
        found = at(known, indexes)
        if not np.count_nonzero(found < 0):
            return found
        for index in np.unique(indexes[found < 0]).tolist():
            self._ledger.check_cancelled()
            known[index] = answer(index)
        return known[indexes]

    def pair_numbers(self, attackers: Ints, targets: Ints, free_first: Bools | None = None) -> Ints:
        """Return the pair number for each attack. `free_first` attackers prefer a free weapon."""
        if len(self._by_number) > self._pair_of.shape[1]:
            grown = np.zeros((2, 2 * len(self._by_number), 2 * len(self._by_number)), np.intp)
            known = np.nonzero(self._pair_of)
            grown[known] = self._pair_of[known]
            self._pair_of = grown
        size = self._pair_of.shape[1]
        cells = attackers * size
        cells += targets
        if free_first is not None:
            cells += free_first * size * size
        pairs = at(self._pair_of, cells)
        if np.count_nonzero(pairs) < pairs.size:
            for cell in np.unique(cells[pairs == _UNKNOWN]).tolist():
                self._ledger.check_cancelled()
                saves, attacker = divmod(cell // size, size)
                answer = self._ask_the_rules(attacker, cell % size, bool(saves))
                self._pair_of.ravel()[cell] = self._add_pair(*answer)
            pairs = at(self._pair_of, cells)
        return pairs

    def only_do_damage(self, pairs: Ints, attackers: Ints, targets: Ints) -> Bools:
        """Return whether each attack costs nothing, and leaves both stances as they were."""
        found: Bools = (self.attacker_after[pairs] == attackers) & (self.cost[pairs] == 0)
        found &= self.target_after[pairs] == targets
        return found

    def losses(self, pairs: Ints, slices: Ints) -> Counts:
        """Return the loss that each pair's table gives for that slice. This overwrites `slices`."""
        slices += at(self._table_of, pairs)
        return self._tables.draw(slices)

    def skip_certain_misses(self, attackers: Ints, attacks: Counts) -> tuple[Ints | Counts, Ints]:
        """Skip the attacks of a swarm that would miss whichever target they were aimed at.

        Only the first slices of an attacker's tables do any harm. Return how many of each swarm's
        attacks land in those slices, and how many such slices there are.
        """
        random, harmful_slices = self._ledger.random, np.zeros(len(self._by_number), np.intp)
        for attacker in np.bincount(attackers).nonzero()[0].tolist():
            harmful_slices[attacker] = max(1, ceil(self._hit_chance_upper_bound(attacker) * SLICES))
        within = harmful_slices[attackers]
        if attacks.max() >= SMALL_SWARM:
            return random.binomial(attacks, within / SLICES), within

        def table(index: int) -> int:
            attacker, count = divmod(index, SMALL_SWARM)
            return self._tables.offset_of(_binomial(count, harmful_slices[attacker] / SLICES))

        indexes = self._cached(attackers * SMALL_SWARM + attacks, "swarms", SMALL_SWARM, table)
        return self._tables.draw(indexes + random.integers(SLICES, size=attacks.size)), within

    def _hit_chance_upper_bound(self, attacker: int) -> float:
        """Return an attacker's best chance of hurting anyone, or 1 if a miss has effects too."""
        tried, best = self._best_chances.get(attacker, (0, 0.0))
        who, bands = self._by_number[attacker], np.arange(self._ledger.bands)
        while tried < len(self._by_number) and best < 1:
            if assigned_targets.may_attack(self._policy.teams, who, self._by_number[tried]):
                targets = np.append(self.in_bands(np.full(bands.size, tried), bands), tried)
                attackers = np.full(targets.size, attacker)
                for free_first in (False, True) if self._policy.saves_resources(who) else (False,):
                    pairs = self.pair_numbers(attackers, targets, np.full(targets.size, free_first))
                    inert = self.only_do_damage(pairs, attackers, targets).all()
                    best = max(best, self.hit_chance[pairs].max()) if inert else 1
            tried += 1
        if best != self._best_chances.get(attacker, (0, best))[1]:
            self._answers.pop("swarms", None)
        self._best_chances[attacker] = tried, best
        return best

    def _ask_the_rules(
        self, attacker: int, target: int, free_first: bool
    ) -> tuple[tuple[int, int, int, int], float]:
        """Return a pair's table offset, stances afterwards and cost, and its chance to hurt."""
        one, other = self._by_number[attacker], self._by_number[target]
        choices = self._policy.choices(one, other, free_first).in_order()
        tries = (cached_attack_odds(self._fight, one, other, *each) for each in choices)
        if not (found := next(filter(None, tries), None)):
            return (0, attacker, target, 0), 0
        paid = evolve(found.attacker, acted=1) if one.count else found.attacker
        after = self.number(paid), self.number(found.target)
        self.change_in_attacks |= after != (attacker, target)
        cost = reserve_left(self._fight, one) - reserve_left(self._fight, paid)
        losses = self._ledger.losses(found.odds, other)
        hit_chance = min(1, fsum(chance for loss, chance in losses.items() if loss))
        return (self._tables.offset_of(losses), *after, cost), hit_chance

    def _add_pair(self, parts: tuple[int, int, int, int], hit_chance: float) -> int:
        number, self._pair_count = self._pair_count, self._pair_count + 1
        if number == self.hit_chance.size:
            self._pairs, self.hit_chance = np.tile(self._pairs, 2), np.tile(self.hit_chance, 2)
            self._table_of, self.attacker_after, self.target_after, self.cost = self._pairs
        self._pairs[:, number], self.hit_chance[number] = parts, hit_chance
        return number


def _binomial(count: int, chance: float) -> Chances:
    return {n: comb(count, n) * chance**n * (1 - chance) ** (count - n) for n in range(count + 1)}
