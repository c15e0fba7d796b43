"""A page of text over the screen."""

from collections.abc import Callable

from rich.text import Text

from tracker.tui.host import Contents, Dialog, Host
from tracker.views import lines

_SCROLLING = {key: key for key in ("down", "up", "pagedown", "pageup", "home", "end")}
_SCROLLING |= {"j": "down", "k": "up", " ": "pagedown"}


class Reader(Dialog):
    def __init__(
        self, page: Host, title: str, text: Callable[[int], list[Text]], cells: int = 100
    ) -> None:
        super().__init__(page)
        self.title, self.cells, self._text = title, cells, text

    def contents(self, cells: int) -> Contents:
        return Contents(self._text(cells - 1))  # beside a scrollbar

    def passes(self, key: str) -> str:
        return _SCROLLING.get(key, "")

    def press(self, key: str) -> None:
        if key in ("enter", "q", "?", "o", "v"):
            self.close()


def faults_reader(page: Host, title: str, faults: tuple[str, ...], role: str = "bad") -> Reader:
    def text(cells: int) -> list[Text]:
        return [
            line
            for fault in faults[:200]
            for line in lines.wrap(Text.assemble(("• ", role), fault), cells, 2)
        ]

    return Reader(page, title, text)
