"""Choosing an earlier command to correct or to drop, with a cursor in the log."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import Binding, BindingType

from tracker.engine import amending
from tracker.engine.play import AMEND, CommandProcessor
from tracker.model.command import Command
from tracker.model.events import Event
from tracker.model.refusal import Refusal
from tracker.tui.forms.correction import amendment_preview
from tracker.tui.modals.base import Modal
from tracker.tui.widgets.log import Log
from tracker.views import lines


class PickedStep(NamedTuple):
    step: int
    total: str  # what the GM typed to find it


class StepPicker(Modal[PickedStep]):
    DEFAULT_CLASSES = "bottom"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k,l", "move(-1)"),
        Binding("down,j", "move(1)"),
        *(Binding(digit, f"search('{digit}')") for digit in "0123456789"),
        Binding("backspace", "search('')"),
        Binding("x,delete", "preview_drop"),
        Binding("enter", "choose"),
        Binding("X", "drop(True)"),
    ]
    override_hint = "press X to drop those too"

    def __init__(
        self, play: CommandProcessor, log: Log, do: Callable[[Command], object], step: int
    ) -> None:
        """With `step` 0 the cursor starts on the likeliest step. `do` carries out a drop."""
        super().__init__("Correct an earlier command")
        self._play, self._history, self._fight_log, self._do = play, play.history, log, do
        self._dropping = False
        self._total = ""  # only steps in which this number was typed are visited
        if step:
            amending.require_amendable(self._history, step)
        elif not (step := self._likeliest_step()):
            raise Refusal("There is no command to correct yet.")
        self._fight_log.marked_step = step

    def _is_routine(self, event: Event) -> bool:
        """Whether a step only passed the turn, with no roll typed."""
        verb = self._play.verbs.get(event.command.verb)
        return bool(verb and verb.routine and not event.command.rolls)

    def _steps_from(self, start: int, direction: int) -> Iterator[int]:
        """Yield the steps beyond `start` that the cursor can stop at, the nearest first."""
        end = self._history.cursor + 1 if direction > 0 else 0
        for step in range(start + direction, end, direction):
            event = self._history.step(step)
            if not event.command.verb or event.is_amendment or event.fate == "dropped":
                continue
            if self._total and not re.search(rf"(?<!\d){self._total}(?!\d)", event.line):
                continue
            if event.dice or not self._is_routine(event):
                yield step

    def _likeliest_step(self) -> int:
        steps = list(self._steps_from(self._history.cursor + 1, -1))
        unusual = (step for step in steps if not self._is_routine(self._history.step(step)))
        return next(chain(unusual, steps), 0)

    @property
    def _has_step(self) -> bool:
        return not self._total or bool(self._likeliest_step())

    def _drop_command(self, force: bool = False) -> Command:
        numbers = {"step": self._fight_log.marked_step}
        return Command(AMEND.name, numbers=numbers, flags=frozenset({amending.DROP}), force=force)

    def notes(self) -> list[Text]:
        if not self._has_step:
            missing = f"No command was given {self._total}. Type on, or press Backspace."
            return [Text.styled(missing, "warn")]
        step = self._fight_log.marked_step
        line = Text.assemble((f"Step {step}  ", "dim"), (self._history.step(step).headline, "bold"))
        if self._dropping:
            return [line, *amendment_preview(self.jobs, self._play, self._drop_command())]
        return [line]

    def key_hints(self) -> Text:
        if self._dropping:
            return lines.hints(("Enter", "drop it"), ("Esc", "cancel"))
        find = (self._total, "to find") if self._total else ("0-9", "find a total")
        return lines.hints(
            ("↑↓", "choose"), find, ("Enter", "change it"), ("x", "drop it"), ("Esc", "cancel")
        )

    def action_move(self, direction: int) -> None:
        step, self._dropping = self._fight_log.marked_step, False
        self._fight_log.marked_step = next(self._steps_from(step, direction), step)

    def action_search(self, digit: str) -> None:
        """Add a digit to the total that is sought. With none, take the last one off."""
        self._total, self._dropping = self._total + digit if digit else self._total[:-1], False
        self._fight_log.marked_step = self._likeliest_step() or self._fight_log.marked_step

    def action_preview_drop(self) -> None:
        self._dropping = self._has_step

    def action_drop(self, force: bool) -> None:
        if self._dropping:
            self._do(self._drop_command(force))
            self.close()

    def action_choose(self) -> None:
        if self._dropping:
            self.action_drop(force=False)
        elif self._has_step:
            amending.require_amendable(self._history, self._fight_log.marked_step)
            self.close(PickedStep(self._fight_log.marked_step, self._total))

    def close(self, result: PickedStep | None = None) -> None:
        self._fight_log.marked_step = self._fight_log.scrolled_back = 0
        super().close(result)
