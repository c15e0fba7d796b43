"""The `:` line, with completion and history."""

from tracker.core.language import phrase
from tracker.core.play import completion
from tracker.core.text import one_line
from tracker.ui.host import Dialog, PlayHost
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.panel import hints
from tracker.views import lines
from tracker.views.lines import Line


class CommandLine(Dialog):
    title = "Command"
    low = True

    def __init__(self, page: PlayHost) -> None:
        super().__init__(page)
        self._table, self._play = page, page.session.play
        self._editor = Editor()
        # Before this run's own lines come the fight's commands, so history outlives a restart.
        done = [event.line for event in page.session.history.events if event.line]
        self._history = list(dict.fromkeys([*reversed(page.typed_lines), *reversed(done)]))
        self._back = -1
        self._draft = ""
        self._cycle: list[str] = []

    def _offers(self) -> completion.Offers:
        return completion.offers(self._editor.text, self._play.verbs, self._play.history.fight)

    def body(self, cells: int, rows: int) -> list[Line]:
        offers = self._offers()
        usage = lines.wrap([(offers.verb.usage, "dim")], cells, 2)[:2] if offers.verb else []
        words = lines.wrap([("  ".join(offers.words[:80]), "power")], cells)[: 3 - len(usage)]
        return [
            [(": ", "key"), *self._editor.line(cells - 2)],
            *(self.fault_lines(cells) or [*words, *usage]),
        ]

    def foot(self) -> Line:
        return hints(("Enter", "run"), ("Tab", "complete"), ("↑↓", "history"), ("Esc", "cancel"))

    def spells(self, key: str) -> bool:
        return True

    def press(self, key: str) -> None:
        cycle, self._cycle = self._cycle, []
        if key == "enter":
            line = self._editor.text
            if not phrase.is_blank(line):
                self._table.typed_lines.append(line)
                self._table.do(self._play.parse(line))
            self.close()
        elif key == "tab":
            if found := cycle or self._offers().lines:
                self._editor = Editor(found[0])
                self._cycle = [*found[1:], found[0]] if len(found) > 1 else []
        elif key in ("up", "down"):
            self._draft = self._editor.text if self._back < 0 else self._draft
            self._back = max(
                -1, min(len(self._history) - 1, self._back + (1 if key == "up" else -1))
            )
            self._editor = Editor(self._history[self._back] if self._back >= 0 else self._draft)
        else:
            self._editor.press(key)

    def paste(self, text: str) -> None:
        self._editor.insert(one_line(text))
