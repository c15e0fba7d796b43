"""A question with a short list of answers."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from tracker.tui.modals.base import Modal
from tracker.tui.theme import styles_of
from tracker.tui.widgets.panel import TextPanel
from tracker.views import lines


class Choice(NamedTuple):
    """One entry of a list. `run` is called if the GM chooses it."""

    title: str
    run: Callable[[], object] = lambda: None
    detail: str = ""
    key: str = ""


class ChoiceModal(Modal[Choice]):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,j", "move('down')"),
        Binding("shift+tab,k", "move('up')"),
    ]

    def __init__(self, title: str, choices: Sequence[Choice], text: str = "") -> None:
        super().__init__(title)
        self.choices, self._text = choices, text

    def compose_body(self) -> ComposeResult:
        yield TextPanel("text", self.draw)
        keys = max(len(choice.key) for choice in self.choices)
        prompts = (
            Text.assemble(
                (it.key.ljust(keys), "key"), (f" {it.title}  ", "bold"), (it.detail, "dim")
            )
            for it in self.choices
        )
        yield OptionList(*map(styles_of(self.app).apply, prompts))

    def draw(self, width: int) -> list[Text]:
        return [*lines.wrap(Text(self._text), width), Text()] if self._text else []

    def key_hints(self) -> Text:
        return lines.hints(("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel"))

    async def action_move(self, direction: str) -> None:
        await self.query_one(OptionList).run_action(f"cursor_{direction}")

    def on_key(self, event: events.Key) -> None:
        if choice := next((it for it in self.choices if it.key == event.character), None):
            event.stop()
            self.close(choice)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(self.choices[event.option_index])
