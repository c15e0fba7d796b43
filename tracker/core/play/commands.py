"""Command lines against a history: the rules' own verbs, and undo, redo and reroll."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from attrs import evolve

from tracker.core.fight.draft import Library
from tracker.core.fight.events import Entry, Event, apply
from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.language import phrase
from tracker.core.language.phrase import Command
from tracker.core.language.verb import Verb
from tracker.core.play import engine
from tracker.core.refusal import Refusal
from tracker.core.rules.system import System


def _no_rule(*_: object) -> NoReturn:
    raise Refusal("That command works on the history, and cannot be part of it.")


UNDO = Verb("undo", "Undo", "Take back the last command", _no_rule)
REDO = Verb("redo", "Redo", "Bring back what was undone, with the same dice", _no_rule)
REROLL = Verb("reroll", "Reroll", "The last command again, with new dice", _no_rule)


def vocabulary(system: System[Any, Any]) -> Mapping[str, Verb]:
    return {**engine.vocabulary(system), **{verb.name: verb for verb in (UNDO, REDO, REROLL)}}


class Play:
    """`admit` sees each new event, its step and the fight after it, and can refuse it."""

    def __init__(
        self,
        history: History,
        library: Library = tuple,
        admit: Callable[[Event, int, Fight], None] = lambda event, step, after: None,
    ) -> None:
        self.history = history
        self.library = library
        self.verbs = vocabulary(history.fight.system)
        self._admit = admit
        self._ready: tuple[tuple[Command, int, int], Fight, Event] | None = None

    def parse(self, line: str) -> Command:
        return phrase.parse(line, self.verbs, self.history.fight.system.foreign_key)

    def do(self, command: Command) -> Sequence[Entry]:
        """Carry out a command, and return what there is to say about it."""
        history = self.history
        if command.verb is UNDO:
            undone = self._last("undo")
            history.go_to(history.cursor - 1)
            return [Entry(f"Undid: {undone.headline}")]
        if command.verb is REDO:
            if history.cursor == len(history.events):
                raise Refusal("There is nothing to redo.")
            history.go_to(history.cursor + 1)
            return [Entry(f"Redid: {history.events[history.cursor - 1].headline}")]
        event, step = self.work_out(command)
        self.record(event, step)
        return event.log

    def work_out(
        self, command: Command, pulse: engine.Pulse = lambda fight: None
    ) -> tuple[Event, int]:
        """A command's event and its step. Nothing changes, and `do` need not work it out again."""
        history, step, take = self.history, self.history.cursor, 0
        if command.verb is REROLL:
            last = self._last("reroll")
            if not last.command:
                raise Refusal("The last step was not a command, so it has no dice. Use `undo`.")
            command, step, take = self.parse(last.command), step - 1, last.take + 1
        asked, ready = (command.checked(), step, take), self._ready
        if ready and ready[0] == asked and ready[1] is history.fight:
            return ready[2], step
        now, dice = history.fight, history.dice(step, take)
        event = engine.perform(history.at(step), asked[0], dice, self.library, pulse=pulse)
        if take:
            remark = Entry(f"Rerolled (take {take + 1}).", tone="warning")
            event = evolve(event, take=take, log=(*event.log, remark))
        self._ready = asked, now, event
        return event, step

    def record(self, event: Event, step: int) -> None:
        after = apply(self.history.at(step), event)
        self._admit(event, step, after)
        self.history.go_to(step)
        self.history.record(event, after)

    def _last(self, verb: str) -> Event:
        if not self.history.cursor:
            raise Refusal(f"There is nothing to {verb}.")
        return self.history.events[self.history.cursor - 1]
