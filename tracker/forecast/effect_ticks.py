"""What conditions do as turns begin and end, in each of a batch of fights."""

import numpy as np
from attrs import evolve

from tracker.forecast.battlefield import Field
from tracker.forecast.turn_orders import Orders, Turn, draw
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Pool
from tracker.model.draft import scratch
from tracker.rules import effects
from tracker.rules.ledger import Ints, Ledger, at


class Lingering:
    """Nothing is inflicted in such a fight, so its conditions can only run out."""

    def __init__(self, ledger: Ledger, orders: Orders) -> None:
        self._ledger, self._orders = ledger, orders
        conditions = [each for who in ledger.those for each in who.conditions]
        self._bears = ledger.column(_has_effect) > 0
        self._any = False  # in any fight of this batch
        self._endings = {(it.ends_round, orders.end_of(it)) for it in conditions if it.ends_round}
        self._doses: list[tuple[tuple[Pool, Pool], ...]] = [()]

    def batch_begins(self) -> None:
        self._any = bool(self._bears.any())

    def round_begins(self, field: Field, number: int) -> None:
        if self._any:
            left = field.stances.ask(field.stance[self._bears], "effects", _has_effect)
            self._any = bool((left & ~field.gone[self._bears]).any())
        if any(each < number for each, _ in self._endings):
            cells = field.cells_of(np.arange(field.count))
            field.end(cells, ("round", number), lambda each: 0 < each.ends_round < number)

    def turn_begins(self, field: Field, turn: Turn, number: int) -> Ints | None:
        """Returns the fights in which the turn is lost."""
        for each, key in self._endings if not turn.begun else ():
            if each == number:
                self._run_out(field, turn.fights[turn.keys <= key], number, key)
        if not self._any or turn.begun:
            return None
        fights, rows, cells = self._bearers(field, turn)
        field.change(cells, "begins", effects.with_turn_begun)
        doses = field.stances.ask(at(field.stance, cells), "doses", self._dose_of)
        for dose in range(1, len(self._doses)):
            theirs = np.flatnonzero(doses == dose)
            self._dose(field, cells[theirs], rows[theirs], self._doses[dose])
        skips = field.stances.ask(at(field.stance, cells), "skips", _skips)
        return fights[skips > 0]

    def turn_ends(self, field: Field, turn: Turn) -> None:
        if self._any:
            field.change(self._bearers(field, turn)[2], "ends", self._turn_ended)

    def _bearers(self, field: Field, turn: Turn) -> tuple[Ints, Ints, Ints]:
        """Their fights, rows and cells. In a fight that has been won, nothing more happens."""
        those = np.flatnonzero((self._bears & ~field.due)[turn.rows])
        those = those[field.contested(turn.fights[those])]
        return turn.fights[those], turn.rows[those], turn.cells[those]

    def _run_out(self, field: Field, fights: Ints, number: int, key: int) -> None:
        field.end(
            field.cells_of(fights[field.contested(fights)]),
            (number, key),
            lambda each: each.ends_round == number and self._orders.end_of(each) == key,
        )

    def _dose_of(self, who: Combatant) -> int:
        dose = tuple(
            (it.damage, it.heal) for it in who.conditions if it.damage.highest or it.heal.highest
        )
        if dose not in self._doses:
            self._doses.append(dose)
        return self._doses.index(dose)

    def _dose(
        self, field: Field, cells: Ints, rows: Ints, dose: tuple[tuple[Pool, Pool], ...]
    ) -> None:
        for damage, heal in dose:
            if damage.highest:
                up = at(field.up, cells)
                field.wound(cells[up], rows[up], self._amounts(damage, int(up.sum())))
            if heal.highest:
                up = at(field.up, cells)
                self._ledger.heal(cells[up], rows[up], self._amounts(heal, int(up.sum())))
                field.settle(cells[up])

    def _amounts(self, pool: Pool, count: int) -> Ints:
        totals, drawn = draw(pool, count, self._ledger.random)
        return np.array([max(0, total) for total in totals], np.intp)[drawn]

    def _turn_ended(self, who: Combatant) -> Combatant:
        alone = evolve(self._ledger.fight, combatants={who.id: who})
        draft = scratch(alone)
        effects.turn_ends(draft, draft[who.id])
        after: Combatant = draft[who.id]
        return after


def _has_effect(who: Combatant) -> bool:
    return any(each.is_effect for each in who.conditions)


def _skips(who: Combatant) -> bool:
    return any(each.skip for each in who.conditions)
