"""Who stands, in what stance and in which team, in each of a batch of fights."""

from collections.abc import Callable

import numpy as np
from attrs import evolve

from tracker.forecast.stances import Stances
from tracker.model.combatant import Combatant, Condition
from tracker.rules.ledger import Bools, Counts, Ints, Ledger, at, everywhere


class Field:
    """Each team has a list of its standing enemies, so that one can be drawn in a single step."""

    def __init__(self, ledger: Ledger, stances: Stances, variant: Ints, present: Bools) -> None:
        """Both arrays have a row for each combatant, and a column for each fight."""
        count: int = variant.shape[1]
        self.ledger, self.stances, self.count, self.present = ledger, stances, count, present
        those, self._team_of = ledger.those, ledger.fight.teams.of
        self.teams = teams_of(ledger)
        conditions = [each for who in those for each in who.conditions]
        self.has_sleepers = any(each.wakes for each in conditions)
        self._holds = [each for each in conditions if each.holds and each.source]
        self.is_steady = not self.has_sleepers and not self._holds
        self._has_morale = any(who.breaks_at for who in those)
        self._ids = ledger.column(lambda who: who.id)
        ledger.begin(variant)
        self.stance = stances.first[variant]
        self._first_team = ledger.column(self._team_number)
        self.team = everywhere(self._first_team.astype(np.int16), count)
        self.up: Bools = everywhere(ledger.column(lambda who: who.fighting) > 0, count) & present
        self.due: Bools = ledger.column(lambda who: who.due) > 0
        self.gone: Bools = ~present
        self.enemies = np.zeros((len(those), len(self.teams), count), np.int16)
        self._place = np.zeros_like(self.enemies)  # of each row, in each team's list
        self.choices: Counts = np.zeros((len(self.teams), count), np.int32)
        self._line_up(np.arange(count))

    def _team_number(self, who: Combatant) -> int:
        return self.teams.index(self._team_of(who.side))

    def keep(self, going: Ints) -> None:
        self.ledger.keep(going)
        self.present = self.present.take(going, axis=1)
        self.count = going.size
        self.stance, self.team = self.stance.take(going, axis=1), self.team.take(going, axis=1)
        self.choices = self.choices.take(going, axis=1)
        self.up, self.gone = self.up.take(going, axis=1), self.gone.take(going, axis=1)
        self.enemies, self._place = self.enemies.take(going, 2), self._place.take(going, 2)

    def _line_up(self, fights: Ints) -> None:
        up, team = self.up.take(fights, axis=1), self.team.take(fights, axis=1)
        rows = np.arange(len(up))[:, None]
        for each in range(len(self.teams)):
            theirs = up & (team != each)
            before = theirs.cumsum(axis=0)
            # The others fill the list from its far end.
            place = np.where(theirs, before - 1, len(up) - 1 - rows + before)
            self._place[:, each, fights] = place
            self.enemies[place, each, fights] = rows
            self.choices[each, fights] = before[-1]

    def lists(self, cells: Ints, fights: Ints) -> Ints:
        """Their team's place in `choices`."""
        found: Ints = at(self.team, cells).astype(np.intp)
        found *= self.count
        found += fights
        return found

    def standing(self, choices: Counts) -> Bools:
        """Whether each team has yet to be beaten, in the fights that have these `choices`."""
        # Whoever is up is in the list of every team but their own.
        found: Bools = choices * (len(self.teams) - 1) < choices.sum(axis=0, dtype=np.int32)
        found[self._first_team[self.due]] = True
        return found

    def contested(self, fights: Ints) -> Bools:
        found: Bools = (
            self.standing(self.choices.take(fights, axis=1)).sum(axis=0, dtype=np.int16) > 1
        )
        return found

    def clear(self, fights: Ints) -> None:
        """These are over, and nothing more may happen in them."""
        self.up[:, fights], self.gone[:, fights], self.choices[:, fights] = False, True, 0

    def arrive(self, rows: Bools) -> None:
        self.due &= ~rows
        self.up[rows] = ~self.gone[rows]
        self._line_up(np.arange(self.count))

    def get_up(self, cells: Ints) -> None:
        rows, fights = np.divmod(cells, self.count)
        risen = ~at(self.up, cells) & ~at(self.gone, cells) & ~self.due[rows]
        self.up.ravel()[cells[risen]] = True
        self._line_up(np.unique(fights[risen]))

    def strike(self, cells: Ints, loss: Counts) -> None:
        """No two of these may be in one fight."""
        asleep = None
        if self.has_sleepers:
            asleep = self.stances.ask(at(self.stance, cells), "asleep", lambda it: it.asleep) > 0
            self._wake(cells[loss > 0])
        self.settle(self.ledger.strike(cells, loss, asleep))

    def wound(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        self.ledger.wound(cells, rows, amount)
        if self.has_sleepers:
            self._wake(cells[amount > 0])
        self.settle(cells)

    def _wake(self, cells: Ints) -> None:
        self.end(cells, "woken", lambda each: each.wakes)

    def settle(self, cells: Ints) -> None:
        """Follow a change in the ledger."""
        if not cells.size:
            return
        rows = cells // self.count
        self.move_to_bands(cells)
        gone = ~self.ledger.is_up(cells, rows)
        if self._has_morale:
            broken = ~gone & self.ledger.has_broken(cells)
            self.gone.ravel()[cells[broken]] = True
            gone |= broken
        if (fallen := gone.nonzero()[0]).size:
            self._drop(cells[fallen], rows[fallen])

    def move_to_bands(self, cells: Ints) -> None:
        bands = self.ledger.band(cells)
        self.stance.ravel()[cells] = self.stances.in_bands(at(self.stance, cells), bands)

    def _drop(self, cells: Ints, rows: Ints) -> None:
        self.up.ravel()[cells] = False
        fights, step = cells - rows * self.count, self.choices.size
        lists = self.lists(cells, fights)
        for _ in self.teams[1:]:
            # The last in the list takes their place.
            lists += self.count
            lists -= (lists >= step) * step
            left, place = at(self.choices, lists) - 1, at(self._place, rows * step + lists)
            last = at(self.enemies, left.astype(np.intp) * step + lists)
            self.enemies.ravel()[place.astype(np.intp) * step + lists] = last
            self._place.ravel()[last.astype(np.intp) * step + lists] = place
            self.choices.ravel()[lists] = left
        for source in {hold.source for hold in self._holds}:
            self._let_go(fights[self._ids[rows] == source], source)

    def _let_go(self, fights: Ints, source: int) -> None:
        if fights.size:
            self.end(self.cells_of(fights), source, lambda it: it.holds and it.source == source)

    def cells_of(self, fights: Ints) -> Ints:
        """Those who had conditions to begin with."""
        rows = np.flatnonzero(self.ledger.column(lambda who: bool(who.conditions)))
        return (rows[:, None] * self.count + fights).ravel()

    def end(self, cells: Ints, what: object, over: Callable[[Condition], object]) -> None:
        def without(who: Combatant) -> Combatant:
            return who.with_conditions(each for each in who.conditions if not over(each))

        self.change(cells, ("end", what), without)

    def change(self, cells: Ints, what: object, to: Callable[[Combatant], Combatant]) -> None:
        """A change in their conditions, which may send someone back to their own side."""
        stances = self.stances.changed(at(self.stance, cells), what, to)
        self.stance.ravel()[cells] = stances
        team = self.stances.ask(stances, "team", self._team_number)
        if (turned := team != at(self.team, cells)).any():
            self.team.ravel()[cells] = team
            self._line_up(np.unique(cells[turned] % self.count))

    def declare(self, cells: Ints, actions: Callable[[Combatant], int]) -> None:
        def declared(who: Combatant) -> Combatant:
            return evolve(who, actions=actions(who))

        self.stance.ravel()[cells] = self.stances.changed(
            at(self.stance, cells), "declare", declared
        )


def teams_of(ledger: Ledger) -> list[str]:
    named = (
        side
        for who in ledger.those
        for side in (who.side, who.home_side, *(it.side for it in who.conditions if it.side))
    )
    return list(dict.fromkeys(map(ledger.fight.teams.of, named)))
