"""What conditions do as turns begin and end, in each fight of a batch."""

import numpy as np
from attrs import evolve

from tracker.forecast.battlefield import Battlefield
from tracker.forecast.turn_orders import Turn, TurnOrders, roll_many
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Pool
from tracker.model.draft import scratch_draft
from tracker.rules import effects
from tracker.rules.ledger import Ints, Ledger, at

_Dose = tuple[tuple[Pool, Pool], ...]  # the damage and the healing of each condition on someone


class EffectTicks:
    """Runs the conditions that the fight started with. No attack in a batch adds new ones."""

    def __init__(self, ledger: Ledger, orders: TurnOrders) -> None:
        self._ledger, self._orders = ledger, orders
        conditions = [each for who in ledger.combatants for each in who.conditions]
        self._has_effects = ledger.column(_has_effect) > 0
        self._any_running = False  # whether an effect still runs in any fight of this batch
        timed = (each for each in conditions if each.ends_round)
        self._endings = {(each.ends_round, orders.ending_key(each)) for each in timed}
        self._doses: list[_Dose] = [()]

    @property
    def are_idle(self) -> bool:
        """Whether nothing is timed or running, so that the turns of the fallen do not matter."""
        return not self._any_running and not self._endings

    def batch_begins(self) -> None:
        self._any_running = bool(self._has_effects.any())

    def round_begins(self, field: Battlefield, round: int) -> None:
        if self._any_running:
            left = field.stances.ask(field.stance[self._has_effects], "effects", _has_effect)
            self._any_running = bool((left & ~field.gone[self._has_effects]).any())
        if any(each < round for each, _ in self._endings):
            cells = field.cells_with_conditions(np.arange(field.count))
            field.end_conditions(cells, ("round", round), lambda each: 0 < each.ends_round < round)

    def turn_begins(self, field: Battlefield, turn: Turn, round: int) -> Ints | None:
        """Apply what happens as a turn begins, and return the fights in which the turn is lost."""
        for each, key in self._endings if not turn.begun else ():
            if each == round:
                self._end_timed(field, turn.fights[turn.keys <= key], round, key)
        if not self._any_running or turn.begun:
            return None
        fights, rows, cells = self._bearers(field, turn)
        field.change_conditions(cells, "begins", effects.with_turn_begun)
        doses = field.ask(cells, "doses", self._dose_index)
        for dose in range(1, len(self._doses)):
            theirs = np.flatnonzero(doses == dose)
            self._apply_dose(field, cells[theirs], rows[theirs], self._doses[dose])
        return fights[field.ask(cells, "skips", lambda who: who.must_skip_turn) > 0]

    def turn_ends(self, field: Battlefield, turn: Turn) -> None:
        if self._any_running:
            field.change_conditions(self._bearers(field, turn)[2], "ends", self._after_turn)

    def _bearers(self, field: Battlefield, turn: Turn) -> tuple[Ints, Ints, Ints]:
        """Return the fights, rows and cells in which whoever is acting may have an effect."""
        indexes = np.flatnonzero((self._has_effects & ~field.due)[turn.rows])
        indexes = indexes[field.is_contested(turn.fights[indexes])]
        return turn.fights[indexes], turn.rows[indexes], turn.cells[indexes]

    def _end_timed(self, field: Battlefield, fights: Ints, round: int, key: int) -> None:
        """End the conditions that are timed to end at this round and place in the order."""
        field.end_conditions(
            field.cells_with_conditions(fights[field.is_contested(fights)]),
            (round, key),
            lambda each: each.ends_round == round and self._orders.ending_key(each) == key,
        )

    def _dose_index(self, who: Combatant) -> int:
        """Return the index in `_doses` of what someone's conditions do to them each turn."""
        dose = tuple(
            (it.damage, it.heal) for it in who.conditions if it.damage.highest or it.heal.highest
        )
        if dose not in self._doses:
            self._doses.append(dose)
        return self._doses.index(dose)

    def _apply_dose(self, field: Battlefield, cells: Ints, rows: Ints, dose: _Dose) -> None:
        for damage, heal in dose:
            if damage.highest:
                up = at(field.up, cells)
                field.wound(cells[up], rows[up], self._roll_amounts(damage, int(up.sum())))
            if heal.highest:
                up = at(field.up, cells)
                self._ledger.heal(cells[up], rows[up], self._roll_amounts(heal, int(up.sum())))
                field.follow_ledger(cells[up])

    def _roll_amounts(self, pool: Pool, count: int) -> Ints:
        totals, drawn = roll_many(pool, count, self._ledger.random)
        return np.array([max(0, total) for total in totals], np.intp)[drawn]

    def _after_turn(self, who: Combatant) -> Combatant:
        draft = scratch_draft(evolve(self._ledger.fight, combatants={who.id: who}))
        effects.turn_ends(draft, draft[who.id])
        after: Combatant = draft[who.id]
        return after


def _has_effect(who: Combatant) -> bool:
    return any(each.does_more_than_add_dice for each in who.conditions)
