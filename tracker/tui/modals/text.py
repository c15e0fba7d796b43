"""A modal with text to read."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.tui.modals.base import Modal, Result
from tracker.tui.widgets.panel import TextPanel
from tracker.views import lines

MAX_FAULTS = 200


class ScrollingModal(Modal[Result]):
    """A subclass writes `draw`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "scroll('down')"),
        Binding("up,k", "scroll('up')"),
        Binding("pagedown", "scroll('page_down')"),
        Binding("pageup", "scroll('page_up')"),
        Binding("space", "scroll('page_down')"),
        Binding("home", "scroll('home')"),
        Binding("end", "scroll('end')"),
        # The keys that open help, a summary and a sheet also close them.
        Binding("enter,q,question_mark,o,v", "cancel"),
    ]

    def compose_body(self) -> ComposeResult:
        yield TextPanel("text", self.draw)

    def draw(self, width: int) -> list[Text]:
        raise NotImplementedError

    def action_scroll(self, how: str) -> None:
        getattr(self.dialog, f"scroll_{how}")(animate=False)


class TextModal(ScrollingModal[None]):
    """Text that does not change. `draw` returns its lines for a given width."""

    def __init__(self, title: str, draw: Callable[[int], list[Text]], id: str | None = None):
        super().__init__(title, id)
        self._draw = cache(draw)

    def draw(self, width: int) -> list[Text]:
        return self._draw(width)


def faults_modal(title: str, faults: Sequence[str], role: str = "bad") -> TextModal:
    bullets = [Text.assemble(("• ", role), fault) for fault in faults[:MAX_FAULTS]]
    return TextModal(title, lambda width: [it for b in bullets for it in lines.wrap(b, width, 2)])
