"""A dialog is a plain object that draws lines and takes keys. Its page shows the topmost."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.core.fight.combatant import Combatant
from tracker.ui.widgets.panel import hints
from tracker.views import lines
from tracker.views.lines import Line

if TYPE_CHECKING:
    from tracker.ui.page import Page


class Dialog:
    title = ""
    cells = 78  # the width that it would like
    low = False  # across the foot of the screen, which leaves the order in view

    def __init__(self, page: "Page") -> None:
        self.page = page
        self.fault = ""  # a refusal, shown until the next key

    def body(self, cells: int, rows: int) -> list[Line]:
        """At most so many rows."""
        raise NotImplementedError

    def foot(self) -> Line:
        return hints(("Esc", "close"))

    def spells(self, key: str) -> bool:
        """Whether a letter would be taken as text, and so stays in its own alphabet."""
        return False

    def press(self, key: str) -> None:
        """Any key but Esc, which closes every dialog."""

    def paste(self, text: str) -> None:
        pass

    def click(self, x: int, y: int) -> None:
        pass

    def pick(self, who: Combatant) -> None:
        """A click on someone's row, behind the dialog."""

    def wheel(self, step: int) -> None:
        self.press("down" if step > 0 else "up")

    def close(self) -> None:
        self.page.dialogs = [each for each in self.page.dialogs if each is not self]

    def fault_lines(self, cells: int) -> list[Line]:
        return lines.wrap([(f"✕ {self.fault}", "bad bold")], cells, 2)[:6] if self.fault else []


class Reader(Dialog):
    """A page of text to scroll through."""

    def __init__(
        self, page: "Page", title: str, text: Callable[[int], list[Line]], cells: int = 100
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
        return hints(*[("↓", f"{self._more} more lines")] * (self._more > 0), ("Esc", "close"))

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


def faults_reader(page: "Page", title: str, faults: tuple[str, ...], role: str = "bad") -> Reader:
    def text(cells: int) -> list[Line]:
        return [
            line
            for fault in faults[:200]
            for line in lines.wrap([("• ", role), (fault, "")], cells, 2)
        ]

    return Reader(page, title, text)
