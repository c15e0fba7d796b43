"""The `:` line, with completion and history."""

from rich.text import Text

from tracker.commands.parser import phrase
from tracker.engine import completion
from tracker.tui.host import Box, Contents, Dialog, PlayHost
from tracker.views import lines
from tracker.views.lines import hints


class CommandLine(Dialog):
    title = "Command"
    low = True

    def __init__(self, page: PlayHost) -> None:
        super().__init__(page)
        self._table, self._play = page, page.session.play
        self._line, self.focus = "", "line"
        # Before this run's own lines come the fight's commands, so history outlives a restart.
        done = [event.line for event in page.session.history.events if event.line]
        self._history = list(dict.fromkeys([*reversed(page.typed_lines), *reversed(done)]))
        self._back = -1
        self._draft = ""
        self._cycle: list[str] = []

    def _offers(self) -> completion.Offers:
        return completion.offers(self._line, self._play.verbs, self._play.history.fight)

    def contents(self, cells: int) -> Contents:
        offers = self._offers()
        usage = (
            lines.wrap(Text.styled(offers.verb.usage, "dim"), cells, 2)[:2] if offers.verb else []
        )
        words = lines.wrap(Text.styled("  ".join(offers.words[:80]), "power"), cells)[
            : 3 - len(usage)
        ]
        box = Box(self.focus, 2, 0, cells - 2, self._line)
        return Contents(
            [Text.styled(": ", "key")], box, notes=self.fault_lines(cells) or [*words, *usage]
        )

    def foot(self) -> Text:
        return hints(("Enter", "run"), ("Tab", "complete"), ("↑↓", "history"), ("Esc", "cancel"))

    def passes(self, key: str) -> str:
        return "" if key in ("enter", "tab", "up", "down") else key

    def edited(self, text: str) -> None:
        self._line, self._cycle = text, []

    def press(self, key: str) -> None:
        cycle, self._cycle = self._cycle, []
        if key == "enter":
            if not phrase.is_blank(self._line):
                self._table.typed_lines.append(self._line)
                self._table.do(self._play.parse(self._line))
            self.close()
        elif key == "tab":
            if found := cycle or self._offers().lines:
                self._line = found[0]
                self._cycle = [*found[1:], found[0]] if len(found) > 1 else []
        else:
            self._draft = self._line if self._back < 0 else self._draft
            step = 1 if key == "up" else -1
            self._back = max(-1, min(len(self._history) - 1, self._back + step))
            self._line = self._history[self._back] if self._back >= 0 else self._draft
