"""Finding the totals that players owe for a command, by trying it with the dice that it will have.

A player's rolls of one kind, such as Ada's defenses against a swarm, make one **line**. The totals
that are typed for a line answer its calls in order.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random

from attrs import evolve

from tracker.engine import runner
from tracker.model.command import Command
from tracker.model.dice.pool import CalledRoll, Roll, read_roll, split_rolls
from tracker.model.dice.rolls import Call, NotCalledYet, Roller, RollSlot, StoppedAtRoll
from tracker.model.draft import Draft, Fetch
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal

MAX_ROLLS = 2_000  # in a trial, because a form makes one after every key


class Trial(Roller):
    """Plays a command on a copy of the fight, and records what the players are asked for.

    Attributes:
        lines: The calls of each line, in order.
        answers: The typed totals that were used, by the slot of the call that each one answered.
        rolled_first: What the tracker rolled before any player had to.
        cut_short: The command has too many rolls, so later ones were not looked at.
    """

    def __init__(
        self,
        fight: Fight,
        command: Command,
        random: Random,
        fetch: Fetch,
        line_of: Callable[[Call], str],
        typed: Mapping[str, str],
        final: bool = False,
    ) -> None:
        """`line_of` names a call's line, or returns "" if no player is asked for it.

        An attack that lacks a player's total has no effect, so that nothing is assumed about it.
        If the trial is `final`, the tracker rolls what is lacking, as it will in earnest.
        """
        verb = runner.verb_of(fight, command)
        super().__init__(random, command.rolls, self._count_roll, by_slot=verb.series)
        self.lines: dict[str, list[Call]] = {}
        self.answers: dict[RollSlot, CalledRoll] = {}
        self.rolled_first: dict[RollSlot, Roll] = {}
        self.cut_short = False
        self._line_of, self._verb, self._final = line_of, verb, final
        self._typed, self._rolls_left = typed, MAX_ROLLS * (4 if final else 1)
        waits = (verb.aims or verb.series) and not final
        self._awaited = {param.name for param in fight.system.attack_options if waits}
        with suppress(StoppedAtRoll, Refusal):  # a refusal is shown when the command is given
            runner.run_rules(Draft(fight, self, command, fetch))

    def _count_roll(self) -> None:
        self._rolls_left -= 1
        if self._rolls_left < 0:
            self.cut_short = True
            raise StoppedAtRoll

    def _get_roll(self, call: Call, called: CalledRoll | None) -> Roll:
        if called is not None or not (
            (name := self._line_of(call)) and self._verb.accepts_roll(call)
        ):
            roll = super()._get_roll(call, called)
            if called is None and not self.lines:
                self.rolled_first[call.slot] = roll
            return roll
        line, totals = self.lines.setdefault(name, []), split_rolls(self._typed.get(name, ""))
        if not (line and call.shared and self._shared is not None):
            others = (it for it in self.opponents if call.by and it.id != call.by.id)
            line.append(evolve(call, against=next(others, None)))
        if len(line) <= len(totals):
            with suppress(Refusal):  # it is empty or half typed
                roll = call.pool.read(total := read_roll(totals[len(line) - 1]))
                # The 1 of a 14 would be a deadly defense, and would change what the others owe.
                is_whole = roll.total >= call.pool.lowest or totals[len(line) :]
                # A choice that is too high would stop the series. The form asks about it first.
                is_usable = roll.total <= call.pool.highest if call.choice else is_whole
                if self._final or is_usable:
                    self.answers[call.slot] = total
                    return roll
        if call.key in self._awaited and not call.choice:
            raise NotCalledYet
        return self._throw(call)
