"""The attacks of one turn, in each of a batch of fights."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np
from attrs import define, evolve, fields_dict

from tracker.forecast.battlefield import Field
from tracker.forecast.chance_tables import SLICES
from tracker.forecast.targeting import Aiming
from tracker.forecast.turn_orders import Turn
from tracker.rules.autoplay import FRUITLESS_ATTACKS
from tracker.rules.ledger import Bools, Counts, Floats, Ints, at
from tracker.rules.tactics import Policy


@define
class _Actors:
    """Whoever is acting in each of some fights."""

    fights: Ints
    cells: Ints
    lists: Ints  # their team's place in `Field.choices`
    swings: Counts
    slices: Floats | None = None  # of luck, where a swarm has been thinned
    mopping_up: Bools | None = None
    targets: Ints | None = None  # their last, where everyone aims,
    choices: Counts | None = None  # and among how many

    def keep(self, going: Bools) -> bool:
        """Returns whether any are left."""
        those = going.nonzero()[0]
        if 0 < those.size < going.size:
            for name in fields_dict(_Actors):
                if (each := getattr(self, name)) is not None:
                    setattr(self, name, each[those])
        return bool(those.size)


class Swings:
    def __init__(self, field: Field, policy: Policy, aiming: Aiming) -> None:
        self._field, self._policy, self._aiming = field, policy, aiming
        self._ledger, self._stances, self._random = field.ledger, field.stances, field.ledger.random
        self._most_bodies = field.ledger.column(lambda who: who.count or 1).astype(np.int32)
        self._has_large_swarm = self._most_bodies.sum() >= FRUITLESS_ATTACKS // 5
        self._fruitless = np.zeros(field.count, np.int32)
        self._life = field.ledger.life.sum(axis=0)

    def keep(self, going: Ints) -> None:
        self._fruitless, self._life = self._fruitless[going], self._life[going]

    def round_ends(self) -> Bools:
        """Returns which fights are a draw."""
        life, self._life = self._life, self._ledger.life.sum(axis=0)
        if not self._has_large_swarm:
            self._fruitless *= life == self._life
        return self._fruitless >= FRUITLESS_ATTACKS

    def take(self, turn: Turn, lost: Ints | None) -> None:
        field, ledger = self._field, self._ledger
        fights, rows, cells = turn.fights, turn.rows, turn.cells
        able = at(field.up, cells)
        if lost is not None and lost.size:
            able &= ~np.isin(fights, lost)
        if not (those := able.nonzero()[0]).size:
            return
        if those.size < able.size:
            cells, rows, fights = cells[those], rows[those], fights[those]
        swings = np.minimum(at(ledger.life, cells), self._most_bodies[rows])
        if self._aiming.anyone_declares:
            if not turn.acted:
                field.declare(cells, self._policy.actions)
            swings *= self._stances.ask(at(field.stance, cells), "actions", lambda it: it.actions)
        if turn.acted:
            swings = np.maximum(0, swings - turn.acted)
            field.change(cells, ("acted", turn.acted), partial(evolve, acted=turn.acted))
        touched = [cells, *self._swing(_Actors(fights, cells, field.lists(cells, fights), swings))]
        if self._stances.change_after_turns:
            cells = np.concatenate(touched)
            over = self._stances.changed(at(field.stance, cells), "over", ledger.turn_over)
            field.stance.ravel()[cells] = over

    def _swing(self, actors: _Actors) -> Iterator[Ints]:
        """Make everyone's attacks, one from each at a time. Yields the cells attacked."""
        field, aiming = self._field, self._aiming
        choices = at(field.choices, actors.lists)
        self._fruitless[actors.fights] += actors.swings * (choices > 0)
        if aiming.anyone_saves:
            actors.mopping_up = aiming.mopping_up(field, actors.fights, actors.cells)
        for nth in count():
            # Where attacks cost something, the first of a group pays for the rest.
            if nth == (1 if self._ledger.keeps_reserve else 0) and field.is_steady:
                self._thin(actors)
            if np.count_nonzero(able := (choices > 0) & (actors.swings > 0)) < able.size:
                if not actors.keep(able):
                    return
                choices = at(field.choices, actors.lists)
            self._ledger.pulse()
            theirs, loss = self._attack(actors, choices)
            actors.swings -= 1
            self._note_harm(actors, loss)
            field.strike(theirs, loss)
            yield theirs
            if not actors.keep(actors.swings > 0):
                return
            choices = at(field.choices, actors.lists)

    def _thin(self, actors: _Actors) -> None:
        if (many := (actors.swings > 2).nonzero()[0]).size:
            attackers = at(self._field.stance, actors.cells[many])
            left, within = self._stances.thinned(attackers, actors.swings[many])
            actors.slices = np.full(actors.cells.size, SLICES, np.float64)
            actors.swings[many], actors.slices[many] = left, within

    def _attack(self, actors: _Actors, choices: Counts) -> tuple[Ints, Counts]:
        """One from each: the cells attacked, and what they lose."""
        field, stances, aiming, cells = self._field, self._stances, self._aiming, actors.cells
        luck = self._random.random(cells.size)
        if aiming.everyone_aims:
            theirs = self._aimed(actors, choices)
        else:
            # One random number: its whole part picks the target, and its fraction the damage.
            luck *= choices
            nth = luck.astype(np.intp)
            luck -= nth
            nth *= field.choices.size
            nth += actors.lists
            theirs = at(field.enemies, nth).astype(np.intp)
            if aiming.anyone_aims and (those := aiming.aims(field, cells).nonzero()[0]).size:
                theirs[those] = aiming.targets(field, actors.fights[those], cells[those])
        luck *= SLICES if actors.slices is None else actors.slices
        saving = None
        if actors.mopping_up is not None:
            saving = actors.mopping_up | aiming.will_do(actors.fights, cells // field.count, theirs)
        theirs *= field.count
        theirs += actors.fights
        pairs = stances.pairs(at(field.stance, cells), at(field.stance, theirs), saving)
        if stances.change_in_attacks:
            field.stance.ravel()[cells] = stances.attacker_after[pairs]
            field.stance.ravel()[theirs] = stances.target_after[pairs]
        if self._ledger.keeps_reserve:
            self._ledger.pay(cells, stances.cost[pairs])
            field.move_to_bands(cells)
        return theirs, stances.losses(pairs, luck.astype(np.intp))

    def _aimed(self, actors: _Actors, choices: Counts) -> Ints:
        """A blow only makes its target the better choice, so look again when someone has fallen."""
        field = self._field
        if actors.targets is None or not (field.is_steady and self._ledger.blows_only_weaken):
            actors.targets = self._aiming.targets(field, actors.fights, actors.cells)
        elif (those := (choices != actors.choices).nonzero()[0]).size:
            actors.targets[those] = self._aiming.targets(
                field, actors.fights[those], actors.cells[those]
            )
        actors.choices = choices
        return actors.targets.copy()

    def _note_harm(self, actors: _Actors, loss: Counts) -> None:
        """Only a large swarm can call a draw in the very round in which it has hurt someone."""
        if self._has_large_swarm:
            hits = (loss > 0).nonzero()[0]
            share = 1 if actors.slices is None else actors.slices[hits] / SLICES
            self._fruitless[actors.fights[hits]] = actors.swings[hits] / share
