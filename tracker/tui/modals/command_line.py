"""The `:` line, with completion and history."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import Label

from tracker.engine import completion
from tracker.engine.play import CommandProcessor
from tracker.tui.modals.base import Modal
from tracker.tui.widgets.fields import LineInput
from tracker.views import lines

MAX_SUGGESTIONS = 80


class CommandLine(Modal[None]):
    AUTO_FOCUS = "Input"
    DEFAULT_CLASSES = "bottom"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("tab", "complete"),
        Binding("up", "recall(1)"),
        Binding("down", "recall(-1)"),
    ]

    def __init__(
        self, play: CommandProcessor, typed: Sequence[str], submit: Callable[[str], object]
    ) -> None:
        """`typed` is what the GM has typed here before. If `submit` refuses, the line stays."""
        super().__init__("Command")
        self._play, self._submit = play, submit
        self._line_input = LineInput()
        # The fight's own commands are included, so that the history outlives a restart.
        done = [
            event.line for event in play.history.events if event.line and "\n" not in event.line
        ]
        # The first entry is the line that was being typed before the GM went back.
        self._history = ["", *dict.fromkeys(reversed([*done, *typed]))]
        self._index = 0
        self._completions: list[str] = []  # those that Tab is going through

    def compose_body(self) -> ComposeResult:
        yield HorizontalGroup(Label(": "), self._line_input)

    def _suggestions(self) -> completion.Completions:
        return completion.complete_line(
            self._line_input.value, self._play.verbs, self._play.history.fight
        )

    def draw_notes(self, width: int) -> list[Text]:
        """Three lines at most: the words that could come next, and the verb's usage."""
        found = self._suggestions()
        usage = lines.wrap(Text.styled(found.verb.usage, "dim"), width, 2)[:2] if found.verb else []
        words = Text.styled("  ".join(found.words[:MAX_SUGGESTIONS]), "power")
        return [*lines.wrap(words, width)[: 3 - len(usage)], *usage]

    def key_hints(self) -> Text:
        return lines.hints(
            ("Enter", "run"), ("Tab", "complete"), ("↑↓", "history"), ("Esc", "cancel")
        )

    def on_input_changed(self) -> None:
        with self.tracker.handling_input():
            pass

    def action_submit(self) -> None:
        self._submit(self._line_input.value)
        self.close()

    def action_complete(self) -> None:
        line, options = self._line_input.value, self._completions
        if len(options) > 1 and line in options:
            self._line_input.set_text(options[(options.index(line) + 1) % len(options)])
        elif options := list(self._suggestions().lines):
            self._completions = options
            self._line_input.set_text(options[0])

    def action_recall(self, step: int) -> None:
        if self._index == 0:
            self._history[0] = self._line_input.value
        self._index = max(0, min(len(self._history) - 1, self._index + step))
        self._line_input.set_text(self._history[self._index])
