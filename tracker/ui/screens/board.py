"""The fight as the GM sees it: the banner, the order, a card and the log. It only shows."""

from collections.abc import Iterable

from textual.containers import Horizontal
from textual.widget import Widget

from tracker.core.fight.combatant import Combatant
from tracker.core.fight.events import Entry
from tracker.core.fight.history import History
from tracker.core.refusal import Refusal
from tracker.ui.actions import Action
from tracker.ui.dialogs.reader import Reader
from tracker.ui.page import TALL, Page
from tracker.ui.tags import LEADER, TagReader
from tracker.ui.widgets.log import Log
from tracker.ui.widgets.order import Order
from tracker.ui.widgets.panel import FRAME, Panel, framed, hints
from tracker.views import banner, log, roster
from tracker.views.lines import Line


class Board(Page):
    RESERVED = 0  # rows that a subclass's own panels take

    def __init__(self, history: History) -> None:
        super().__init__()
        self.history = history
        self.order = Order(history.fight)
        self.journal = Log(history)
        self.tags = TagReader()
        self.middle = Horizontal(
            Panel(
                "order",
                lambda *size: self.order.draw(*size),
                self._click_order,
                lambda step: self.order.move(step),
            ),
            Panel("card", self._draw_card, lambda x, y: self.show_sheet()),
            id="middle",
        )
        self.banner = Panel("banner", self.draw_banner)
        self.log_panel = Panel(
            "log", self._draw_log, self._click_log, lambda step: self.journal.scroll(2 * step)
        )
        self._middle_rows = 0

    def parts(self) -> Iterable[Widget]:
        return self.banner, self.middle, self.log_panel

    def corner(self) -> Line:
        raise NotImplementedError

    def draw_banner(self, cells: int, rows: int) -> list[Line]:
        return banner.draw(self.history.fight, self.corner(), cells, rows)

    def looking(self) -> list[Action]:
        """The actions that change nothing."""
        journal = self.journal
        return [
            Action(
                ("down", "j"), "Select the row below", lambda: self.order.move(1), in_palette=False
            ),
            Action(
                ("up", "k"), "Select the row above", lambda: self.order.move(-1), in_palette=False
            ),
            Action((LEADER,), "Select a row by its tag", self.tags.start, in_palette=False),
            Action(("v",), "Character sheet", self.show_sheet, "the selected row's, in full"),
            Action(
                ("o",),
                "Open a summary",
                lambda: self._open(journal.summary()),
                "every roll behind a swarm",
            ),
            Action(
                ("pageup",), "Log: back", lambda: journal.scroll(-journal.page), in_palette=False
            ),
            Action(
                ("pagedown",),
                "Log: forward",
                lambda: journal.scroll(journal.page),
                in_palette=False,
            ),
        ]

    def take(self, key: str) -> None:
        if not self.tags.reading:
            super().take(key)
        elif who := self.tags.press(key, self.history.fight):
            self.order.select(who)

    def refuse(self, refusal: Refusal) -> None:
        if self.dialogs or len(refusal.faults) > 1 or not self.log_panel.display:
            super().refuse(refusal)
        else:
            self.message = [(f"✕ {refusal}", "bad bold")]

    def selection(self) -> Combatant:
        if not self.order.selected:
            raise Refusal("Nobody is here yet. Add someone first.")
        return self.order.selected

    def show_sheet(self) -> None:
        fight, who = self.history.fight, self.selection()
        self.open(Reader(self, who.name, lambda cells: roster.sheet(fight, who, cells)))

    def _open(self, entry: Entry | None) -> None:
        if not entry or not entry.details:
            raise Refusal("The log has no summary to open. A swarm or a quick-resolve makes one.")
        self.open(Reader(self, entry.text, lambda cells: log.detail_lines(entry, cells), 160))

    def _click_order(self, x: int, y: int) -> None:
        if who := self.order.at(y):
            (self.dialogs[-1].pick if self.dialogs else self.order.select)(who)

    def _click_log(self, x: int, y: int) -> None:
        step, entry = self.journal.at(y)
        if entry and entry.details:
            self._open(entry)
        elif step:
            self.click_step(step)

    def click_step(self, step: int) -> None:
        """A click on a line of the log."""

    def catch_up(self) -> None:
        self.order.show(self.history.fight)
        tall = self.app.size.height
        room = tall - (6 if tall >= TALL else 3) - self.RESERVED
        rows = min(
            max(len(self.order.rows) + 4, 12 if tall >= TALL else 10), room - max(5, room // 3)
        )
        if rows != self._middle_rows:
            self.middle.styles.height = self._middle_rows = max(3, rows)

    def _draw_card(self, cells: int, rows: int) -> list[Line]:
        who = self.order.selected
        if not who:
            return framed([], [], cells, rows)
        body = [
            *self.over_card(who, cells - FRAME),
            *roster.card(self.history.fight, who, cells - FRAME),
        ]
        title = [(who.name, "player" if who.player else "bold"), (f" {who.side}", "dim")]
        return framed(
            title, body, cells, rows, hints(("v", "more" if len(body) > rows - 2 else "sheet"))
        )

    def over_card(self, who: Combatant, cells: int) -> list[Line]:
        return []

    def status(self) -> Line:
        """What goes under the log."""
        return self.message

    def _draw_log(self, cells: int, rows: int) -> list[Line]:
        asking = [("» Press a row's tag.", "accent bold")]
        # The latest lines move up, to stay in view over a form. The footer is under it too.
        clear = rows - max(0, self.covered - 1)
        return self.journal.draw(
            cells, clear if clear > 2 else rows, asking if self.tags.reading else self.status()
        )
