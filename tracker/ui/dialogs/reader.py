"""A page of text over the screen."""

from collections.abc import Callable

from tracker.ui.host import Dialog, Host
from tracker.ui.widgets.panel import hints
from tracker.views import lines
from tracker.views.lines import Line


class Reader(Dialog):
    """A page of text to scroll through."""

    def __init__(
        self, page: Host, title: str, text: Callable[[int], list[Line]], cells: int = 100
    ) -> None:
        super().__init__(page)
        self.title, self.cells, self._text = title, cells, text
        self._first, self._rows, self._more = 0, 1, 0

    def body(self, cells: int, rows: int) -> list[Line]:
        text = self._text(cells)
        self._first, self._rows = max(0, min(self._first, len(text) - rows)), rows
        self._more = len(text) - self._first - rows
        return text[self._first : self._first + rows]

    def foot(self) -> Line:
        return hints(
            *([("↓", f"{self._more} more lines")] if self._more > 0 else []), ("Esc", "close")
        )

    def press(self, key: str) -> None:
        page, far = self._rows - 1, 10**9
        steps = {
            "down": 1,
            "j": 1,
            "up": -1,
            "k": -1,
            "pagedown": page,
            " ": page,
            "pageup": -page,
            "home": -far,
            "end": far,
        }
        if key in steps:
            self._first = max(0, self._first + steps[key])
        elif key in ("enter", "q", "?", "o", "v"):
            self.close()


def faults_reader(page: Host, title: str, faults: tuple[str, ...], role: str = "bad") -> Reader:
    def text(cells: int) -> list[Line]:
        return [
            line
            for fault in faults[:200]
            for line in lines.wrap([("• ", role), (fault, "")], cells, 2)
        ]

    return Reader(page, title, text)
