"""Who is up, in what stance and on which team, in each fight of a batch."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tracker.forecast.stances import Change, Stances
from tracker.model.combatant import Combatant, Condition
from tracker.rules.ledger import Bools, Counts, Ints, Ledger, at, everywhere


class Battlefield:
    """The state of a batch, other than the hit points that the ledger keeps.

    `enemies[position, team, fight]` lists the rows of each team's standing enemies, and
    `enemy_counts[team, fight]` is the length of that list. With these, a random target can be
    picked in every fight by one lookup.
    """

    def __init__(self, ledger: Ledger, stances: Stances, variant: Ints, present: Bools) -> None:
        """`variant` and `present` say what each row starts as, and whether it is there at all."""
        count: int = variant.shape[1]
        self.ledger, self.stances, self.count, self.present = ledger, stances, count, present
        combatants, self._team_of = ledger.combatants, ledger.fight.teams.team_of
        self.teams = team_names(ledger)
        conditions = [each for who in combatants for each in who.conditions]
        self._sides_change = sides_may_change(ledger)
        self.has_sleepers = any(each.wakes for each in conditions)
        sources = {each.source for each in conditions if each.ends_with_source}
        self._sources = sources.intersection(who.id for who in combatants)
        # Unless a blow can wake, free or uncover someone, it changes only attacker and target.
        self.blows_stay_local = not self.has_sleepers and not self._sources
        self._has_morale = any(who.breaks_at for who in combatants)
        self._ids = ledger.column(lambda who: who.id)
        ledger.begin(variant)
        self.stance = stances.first[variant]
        self._first_team = ledger.column(self._team_number)
        self.team = everywhere(self._first_team.astype(np.int16), count)
        # An object has a row only as someone's target. It is on no list of enemies.
        self.is_object: Bools = ledger.column(lambda who: who.object) > 0
        standing = ledger.column(lambda who: who.members_up and not who.waiting) > 0
        self.up: Bools = everywhere(standing, count) & present
        self.due: Bools = ledger.column(lambda who: who.due) > 0  # by row: yet to arrive
        self.gone: Bools = ~present  # out for good, so they cannot wake or arrive
        self.enemies = np.zeros((len(combatants), len(self.teams), count), np.int16)
        self._positions = np.zeros_like(self.enemies)  # the reverse: where each row is listed
        self.enemy_counts: Counts = np.zeros((len(self.teams), count), np.int32)
        if present.all():  # then every fight begins with the same lists
            self._rebuild_enemy_lists(np.arange(1))
            for lists in (self.enemies, self._positions, self.enemy_counts):
                lists[..., 1:] = lists[..., :1].copy()
        else:
            self._rebuild_enemy_lists(np.arange(count))

    def _team_number(self, who: Combatant) -> int:
        return self.teams.index(self._team_of(who.side))

    def keep(self, remaining: Ints) -> None:
        """Drop every fight but these from the arrays."""
        self.ledger.keep(remaining)
        self.count = remaining.size
        kept = partial(np.take, indices=remaining, axis=-1)
        self.present, self.up, self.gone = kept(self.present), kept(self.up), kept(self.gone)
        self.stance, self.team = kept(self.stance), kept(self.team)
        self.enemies, self._positions = kept(self.enemies), kept(self._positions)
        self.enemy_counts = kept(self.enemy_counts)

    def _rebuild_enemy_lists(self, fights: Ints) -> None:
        up, team = self.up.take(fights, axis=1), self.team.take(fights, axis=1)
        up[self.is_object] = False
        rows = np.arange(len(up))[:, None]
        for each in range(len(self.teams)):
            theirs = up & (team != each)
            before = theirs.cumsum(axis=0)
            # Rows that are not standing enemies fill the unused end of the list.
            position = np.where(theirs, before - 1, len(up) - 1 - rows + before)
            self._positions[:, each, fights] = position
            self.enemies[position, each, fights] = rows
            self.enemy_counts[each, fights] = before[-1]

    def enemy_lists(self, cells: Ints, rows: Ints, fights: Ints) -> Ints:
        """Return each cell's team and fight as an index into the flattened `enemy_counts`."""
        if self._sides_change:
            found: Ints = at(self.team, cells).astype(np.intp) * self.count
        else:
            found = at(self._first_team * self.count, rows)
        found += fights
        return found

    def teams_standing(self, enemy_counts: Counts) -> Bools:
        """Return, by team and fight, whether the team has anyone up or still to arrive."""
        # Whoever is up is on the list of every team but their own. So a team has someone up
        # exactly when its own list is shorter than the total number who are up.
        listed = enemy_counts.sum(axis=0, dtype=np.int32)
        found: Bools = enemy_counts * (len(self.teams) - 1) < listed
        found[self._first_team[self.due]] = True
        return found

    def is_contested(self, fights: Ints) -> Bools:
        """Return whether each of these fights still has two teams or more."""
        standing = self.teams_standing(self.enemy_counts.take(fights, axis=1))
        found: Bools = standing.sum(axis=0, dtype=np.int16) > 1
        return found

    def clear(self, fights: Ints) -> None:
        """Remove everyone from fights that are over, so that nothing more happens in them."""
        self.up[:, fights], self.gone[:, fights], self.enemy_counts[:, fights] = False, True, 0

    def arrive(self, rows: Bools) -> None:
        self.due &= ~rows
        self.up[rows] = ~self.gone[rows]
        self._rebuild_enemy_lists(np.arange(self.count))

    def get_up(self, cells: Ints) -> None:
        rows, fights = np.divmod(cells, self.count)
        risen = ~at(self.up, cells) & ~at(self.gone, cells) & ~self.due[rows]
        self.up.ravel()[cells[risen]] = True
        self._rebuild_enemy_lists(np.unique(fights[risen]))

    def strike(self, cells: Ints, loss: Counts) -> None:
        """Apply the loss from one attack on each cell. No two cells may be in the same fight."""
        asleep = None
        if self.has_sleepers:
            asleep = self.ask(cells, "asleep", lambda it: it.asleep) > 0
            self._wake(cells[loss > 0])
        self.follow_ledger(self.ledger.strike(cells, loss, asleep))

    def wound(self, cells: Ints, rows: Ints, amount: Ints) -> None:
        """Apply damage that does not come from an attack, such as poison."""
        self.ledger.wound(cells, rows, amount)
        if self.has_sleepers:
            self._wake(cells[amount > 0])
        self.follow_ledger(cells)

    def _wake(self, cells: Ints) -> None:
        self.end_conditions(cells, "woken", lambda each: each.wakes)

    def follow_ledger(self, cells: Ints) -> None:
        """Bring these cells' stances up to date with the ledger, and drop any who fell or fled."""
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
            self._drop(at(cells, fallen), at(rows, fallen))

    def break_series(self, rows: Ints, already_out: int, percents: Ints) -> None:
        """Have these copies flee in each fight where few enough are left.

        `already_out` counts those of the series who were out before the forecast began.
        """
        up, arrived = self.up[rows], self.present[rows] & ~self.due[rows, None]
        size = already_out + arrived.sum(axis=0)
        breaking = up & (100 * up.sum(axis=0) <= percents[:, None] * size)
        for index in np.flatnonzero(breaking.any(axis=1)):
            cells = rows[index] * self.count + np.flatnonzero(breaking[index])
            self.gone.ravel()[cells] = True
            self._drop(cells, np.full(cells.size, rows[index]))

    def move_to_bands(self, cells: Ints) -> None:
        bands = self.ledger.band(cells)
        self.stance.ravel()[cells] = self.stances.in_bands(at(self.stance, cells), bands)

    def _drop(self, cells: Ints, rows: Ints) -> None:
        """Take the fallen off their enemies' lists, and end the holds and cover that they gave."""
        self.up.ravel()[cells] = False
        fights = cells - rows * self.count
        listed = ~self.is_object[rows] if self.is_object.any() else slice(None)
        self._unlist(cells[listed], rows[listed], fights[listed])
        for source in self._sources:
            if (theirs := fights[self._ids[rows] == source]).size:
                cells = self.cells_with_conditions(theirs)
                self.end_conditions(cells, source, partial(_ends_with, source))

    def _unlist(self, cells: Ints, rows: Ints, fights: Ints) -> None:
        stride = self.enemy_counts.size
        lists = self.enemy_lists(cells, rows, fights)
        for _ in self.teams[1:]:
            # Move on to the next team's list, and put its last entry in the fallen one's place.
            lists += self.count
            lists -= (lists >= stride) * stride
            left = at(self.enemy_counts, lists) - 1
            position = at(self._positions, rows * stride + lists)
            last = at(self.enemies, left.astype(np.intp) * stride + lists)
            self.enemies.ravel()[position.astype(np.intp) * stride + lists] = last
            self._positions.ravel()[last.astype(np.intp) * stride + lists] = position
            self.enemy_counts.ravel()[lists] = left

    def cells_with_conditions(self, fights: Ints) -> Ints:
        """Return the cells, in these fights, of everyone who started with a condition."""
        rows = np.flatnonzero(self.ledger.column(lambda who: bool(who.conditions)))
        return (rows[:, None] * self.count + fights).ravel()

    def end_conditions(self, cells: Ints, key: object, ends: Callable[[Condition], bool]) -> None:
        def without(who: Combatant) -> Combatant:
            return who.with_conditions(each for each in who.conditions if not ends(each))

        self.change_conditions(cells, ("end", key), without)

    def change_stances(self, cells: Ints, cache_key: object, change: Change) -> None:
        self.stance.ravel()[cells] = self.stances.changed(at(self.stance, cells), cache_key, change)

    def change_conditions(self, cells: Ints, cache_key: object, change: Change) -> None:
        """Change stances in a way that may move someone to another team, as a charm ending does."""
        self.change_stances(cells, cache_key, change)
        team = self.ask(cells, "team", self._team_number)
        if (turned := team != at(self.team, cells)).any():
            self.team.ravel()[cells] = team
            self._rebuild_enemy_lists(np.unique(cells[turned] % self.count))

    def ask(self, cells: Ints, cache_key: object, question: Callable[[Combatant], int]) -> Ints:
        """Return the answer to a question about the stance of each of these cells."""
        return self.stances.ask(at(self.stance, cells), cache_key, question)


def _ends_with(source: int, condition: Condition) -> bool:
    return condition.ends_with_source and condition.source == source


def sides_may_change(ledger: Ledger) -> bool:
    """Return whether anyone has a condition that makes them fight for another side."""
    return any(it.side for who in ledger.combatants for it in who.conditions)


def team_names(ledger: Ledger) -> list[str]:
    named = (
        side
        for who in ledger.combatants
        for side in (who.side, who.home_side, *(it.side for it in who.conditions if it.side))
    )
    return list(dict.fromkeys(map(ledger.fight.teams.team_of, named)))
