"""A fight as it was played at the table, before later amendments, and whose turns were taken.

A replay asks this so that a correction neither costs someone a turn nor makes later turns lag.
"""

from functools import cached_property

from tracker.model.command import NEXT
from tracker.model.events import apply
from tracker.model.fight import Fight
from tracker.model.history import History


def _progress(fight: Fight, who: int) -> tuple[int, int]:
    """Return the round, and how many of someone's turns in it have begun."""
    return fight.round, fight[who].turns_used if who in fight.combatants else 0


def _turn_of(fight: Fight) -> object:
    """Return a value that tells the present turn from every other."""
    return fight.turn, _progress(fight, fight.turn)


class AsPlayed:
    """Steps must be asked about in order, as a replay reaches them."""

    def __init__(self, history: History) -> None:
        self._history, self._so_far = history, History(history.opening, history.seed)
        self._turns_replayed: set[object] = set()

    def before(self, step: int) -> Fight:
        """Return the fight as the GM saw it when giving a step."""
        for event in self._history.events[self._so_far.cursor : step - 1]:
            self._so_far.record(event)
        return self._so_far.fight

    def reach(self, replayed: Fight) -> None:
        """Note the turn that a replay has got to."""
        self._turns_replayed.add(_turn_of(replayed))

    def ends_a_lost_turn(self, step: int, replayed: Fight) -> bool:
        """Return whether a `next` ended a turn that is now skipped, as that of someone who fell.

        Passing the turn once more would take it from whoever follows.
        """
        then = self.before(step)
        if not then.acting or _turn_of(then) in self._turns_replayed:
            return False
        who = replayed.combatants.get(then.turn)
        has_gone_by = _progress(replayed, then.turn) >= _progress(then, then.turn)
        return has_gone_by or not (who and who.fighting)

    def is_missed_turn(self, step: int, replayed: Fight) -> bool:
        """Return whether a `next` now stops at a turn that it skipped, and play has gone on."""
        who, before = replayed.turn, self.before(step)
        fights = before, replayed, apply(before, self._history.events[step - 1])
        if who == fights[-1].turn or not all(who in it.combatants for it in fights):
            return False
        first, this, last = (_progress(it, who) for it in fights)
        if not first < this <= last or _turn_of(replayed) in self._turns_played:
            return False
        later = map(self._history.step, range(step + 1, self._history.cursor + 1))
        return any(it.command.verb == NEXT or it.changes({"acted"}) for it in later)

    @cached_property
    def _turns_played(self) -> set[object]:
        """Every turn in which the GM gave a command. An amendment can go back to a skipped one."""
        again, found = History(self._history.opening, self._history.seed), set()
        for event in self._history.events[: self._history.cursor]:
            if not event.is_amendment:
                found.add(_turn_of(again.fight))
            again.record(event)
        return found
