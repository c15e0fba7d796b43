"""The log. It is read from the end backwards, so a long fight costs no more than a short one."""

from collections.abc import Iterator
from itertools import islice, takewhile

from rich.text import Text

from tracker.model.events import Entry
from tracker.model.history import History
from tracker.model.text import counted
from tracker.tui.widgets.panel import FRAME, framed
from tracker.views import lines, log


class Log:
    def __init__(self, history: History) -> None:
        self._history = history
        self.back = 0  # lines scrolled away from the end
        self.page = 5
        self.opens_with = "o"
        self.marked = 0  # the step that a cursor is on
        self._shown: list[tuple[int, Entry]] = []
        self._wrapped: dict[tuple[Entry, int], list[Text]] = {}

    def scroll(self, step: int) -> None:
        self.back = max(0, self.back - step)

    def _entries(self) -> Iterator[tuple[int, Entry]]:
        history = self._history
        for step in range(history.cursor, 0, -1):
            for entry in reversed(history.step(step).log):
                if step in (history.cursor, self.marked) or not log.is_chatter(entry):
                    yield step, entry

    def _lines(self, cells: int) -> Iterator[tuple[Text, int, Entry]]:
        if len(self._wrapped) > 20_000:
            self._wrapped.clear()
        for step, entry in self._entries():
            if (entry, cells) not in self._wrapped:
                self._wrapped[entry, cells] = log.entry_lines(entry, cells, self.opens_with)
            yield from ((line, step, entry) for line in reversed(self._wrapped[entry, cells]))

    def at(self, y: int) -> tuple[int, Entry | None]:
        return self._shown[y - 1] if 0 < y <= len(self._shown) else (0, None)

    def summary(self) -> Entry | None:
        """The last entry in view that opens, or else the last of all."""
        entries = (*reversed(self._shown), *self._entries())
        return next((entry for _, entry in entries if entry.details), None)

    def _keep_mark_in_view(self, cells: int, room: int) -> None:
        steps = [
            step for _, step, _ in takewhile(lambda it: it[1] >= self.marked, self._lines(cells))
        ]
        below = sum(step > self.marked for step in steps)
        self.back = max(min(self.back, below), len(steps) - room)

    def draw(self, cells: int, rows: int, message: Text, latest: Text) -> list[Text]:
        inside = cells - FRAME
        said = lines.wrap(message, inside, 2)[: max(0, rows - 2)] if message else []
        room = max(0, rows - 2 - len(said))
        self.page = max(1, room - 1)
        if self.marked:
            self._keep_mark_in_view(inside, room)
        found = list(islice(self._lines(inside), self.back + room))
        self.back = max(0, min(self.back, len(found) - room))
        shown = found[self.back :][::-1]
        self._shown = [(step, entry) for _, step, entry in shown]
        body = [
            lines.shaded(Text.assemble(("▌", "accent"), line), "selected", inside)
            if step == self.marked
            else line
            for line, step, _ in shown
        ]
        foot = (
            Text.assemble((counted(self.back, "newer line") + "  ", "warn"), latest)
            if self.back
            else Text()
        )
        return framed(Text.styled("Log", "bold"), body + said, cells, rows, foot)
