"""Draws the log panel. It reads from the end, so a long fight costs no more than a short one."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from rich.text import Text

from tracker.model.events import Entry
from tracker.model.history import History
from tracker.model.text import with_count
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.views import lines, log


class Log:
    def __init__(self, history: History) -> None:
        self._history = history
        self.scrolled_back = 0  # how many lines are below the panel's lower edge
        self.page_size = 5
        self.open_key = "o"  # shown beside an entry that has details
        self.friends = frozenset[str]()  # the sides whose harm is shown in red
        self.marked_step = 0  # the step that a cursor is on, if there is one
        self._shown: list[tuple[int, Entry]] = []  # the step and the entry of each line in view
        self._entry_lines = lru_cache(20_000)(log.entry_lines)

    def scroll(self, lines_down: int) -> None:
        self.scrolled_back = max(0, self.scrolled_back - lines_down)

    def _entries(self) -> Iterator[tuple[int, Entry]]:
        """Yield steps and entries, latest first. Routine ones are left out, once they are past."""
        history = self._history
        for step in range(history.cursor, 0, -1):
            for entry in reversed(history.step(step).log):
                if step in (history.cursor, self.marked_step) or not log.is_turn_notice(entry):
                    yield step, entry

    def _lines(self, width: int) -> Iterator[tuple[Text, int, Entry]]:
        for step, entry in self._entries():
            role = log.role_of(entry, self._history.fight, self.friends)
            for line in reversed(self._entry_lines(entry, role, width, self.open_key)):
                yield line, step, entry

    def entry_at(self, y: int) -> tuple[int, Entry | None]:
        return self._shown[y - 1] if 0 < y <= len(self._shown) else (0, None)

    def last_with_details(self) -> Entry | None:
        """Return the last entry in view that has details, or else the last in the whole log."""
        entries = (*reversed(self._shown), *self._entries())
        return next((entry for _, entry in entries if entry.details), None)

    def _scroll_to_mark(self, width: int, room: int) -> None:
        steps = (step for _, step, _ in self._lines(width))
        from_mark = list(takewhile(lambda step: step >= self.marked_step, steps))
        below_mark = sum(step > self.marked_step for step in from_mark)
        self.scrolled_back = max(min(self.scrolled_back, below_mark), len(from_mark) - room)

    def draw(self, width: int, height: int, message: Text, latest_hint: Text) -> list[Text]:
        """Return the log's lines, with `message` under them, and `latest_hint` if scrolled back."""
        inside = width - FRAME_WIDTH
        message_lines = lines.wrap(message, inside, 2)[: max(0, height - 2)] if message else []
        room = max(0, height - 2 - len(message_lines))
        self.page_size = max(1, room - 1)
        if self.marked_step:
            self._scroll_to_mark(inside, room)
        latest = list(islice(self._lines(inside), self.scrolled_back + room))
        back = self.scrolled_back = max(0, min(self.scrolled_back, len(latest) - room))
        shown = latest[back:][::-1]
        self._shown = [(step, entry) for _, step, entry in shown]
        body = [
            lines.shaded(Text.assemble(("▌", "accent"), line), "selected", inside)
            if step == self.marked_step
            else line
            for line, step, _ in shown
        ]
        newer = Text.assemble((with_count(back, "newer line") + "  ", "warn"), latest_hint)
        return framed("Log", body + message_lines, width, height, newer if back else None)
