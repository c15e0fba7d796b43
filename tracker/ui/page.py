"""What every screen has: a table of actions, a footer, help, the palette, and dialogs over it."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import cast

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from tracker.core.refusal import Refusal
from tracker.ui import actions
from tracker.ui.actions import Action
from tracker.ui.dialogs.picker import Choice, Picker
from tracker.ui.dialogs.reader import Reader, faults_reader
from tracker.ui.host import Dialog, Navigator
from tracker.ui.terminal import layouts
from tracker.ui.widgets.panel import FRAME, Panel, framed
from tracker.views import lines
from tracker.views.lines import Line

LEAST_CELLS, LEAST_ROWS, TALL = 60, 16, 38


class Page(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (LEAST_CELLS, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (LEAST_ROWS, "-usual"), (TALL, "-tall")]  # noqa: RUF012
    ABOUT = ""  # the top of its help

    def __init__(self) -> None:
        super().__init__()
        self.dialogs: list[Dialog] = []
        self.message: Line = []  # shown until the next key
        self.last_key = 0.0
        self.covered = 0  # rows at the foot that a form is over
        self._panels: list[Panel] = []
        self._overlay = Panel(
            "dialog", self._draw_dialog, self._click_dialog, self._wheel_dialog, "raised"
        )
        self._dialog_lines: list[Line] = []

    @property
    def tracker(self) -> Navigator:
        return cast(Navigator, self.app)

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def own_actions(self) -> Sequence[Action]:
        raise NotImplementedError

    def catch_up(self) -> None:
        """Bring sizes and selections up to date, before the panels are drawn."""

    def leave(self) -> None:
        """Let go of files and workers."""
        self.leave_dialogs()

    def leave_dialogs(self) -> None:
        for dialog in self.dialogs:
            dialog.close()

    def quit(self) -> None:
        self.app.exit()

    @cached_property
    def actions(self) -> Sequence[Action]:
        return (
            *self.own_actions(),
            Action(("T",), "Switch theme", self.tracker.switch_theme, "dark or light"),
            Action(
                ("ctrl+p",),
                "Palette",
                self._palette,
                "everything, by name",
                "Palette",
                in_palette=False,
            ),
            Action(("q",), "Quit", self.quit, footer="Quit"),
            Action(("?",), "Help", self._help, footer="Help"),
        )

    def compose(self) -> ComposeResult:
        yield from self.parts()
        yield Panel(
            "keys",
            lambda cells, _: [actions.footer_line(self.actions, cells)],
            self._click_footer,
            ground="raised",
        )
        yield self._overlay
        yield Panel("cramped", _cramped)

    def on_mount(self) -> None:
        self._panels = [panel for panel in self.query(Panel) if panel is not self._overlay]
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_progressed(self) -> None:
        self.redraw()

    def on_panel_used(self, used: Panel.Used) -> None:
        if not self.dialogs or used.panel is self._overlay or used.panel.id == "order":
            self.attempt(used.act)

    def press(self, key: str) -> None:
        if not (self.dialogs and self.dialogs[-1].spells(key)):
            key = layouts.latin(key)
        if self.dialogs:
            dialog = self.dialogs[-1]
            self.attempt(dialog.close if key in ("escape", "ctrl+c") else lambda: dialog.press(key))
        else:
            self.attempt(lambda: self.take(key))

    def paste(self, text: str) -> None:
        if self.dialogs:
            self.attempt(lambda: self.dialogs[-1].paste(text))

    def take(self, key: str) -> None:
        """A key that no dialog is there to have."""
        key = "q" if key in ("ctrl+c", "ctrl+q") else key
        if action := next((each for each in self.actions if key in each.keys), None):
            action.run()
        elif hint := layouts.hint(key):
            raise Refusal(hint)

    def attempt(self, act: Callable[[], object]) -> None:
        """Do what the GM asked. A refusal is shown where they are looking."""
        self.message, self.last_key = [], time.monotonic()
        for dialog in self.dialogs:
            dialog.fault = ""
        try:
            act()
        except Refusal as refusal:
            self.refuse(refusal)
        self.redraw()

    def refuse(self, refusal: Refusal) -> None:
        if self.dialogs:
            self.dialogs[-1].fault = " ".join(refusal.faults[:20])
        else:
            self.open(faults_reader(self, "That did not work", refusal.faults))

    def say(self, text: str, role: str = "accent bold") -> None:
        self.message = [("» ", role), (text, role)]

    def open(self, dialog: Dialog) -> None:
        self.dialogs = [*self.dialogs, dialog]

    def redraw(self) -> None:
        if not self._panels or not self.is_current:
            return
        self.catch_up()
        self._place_dialog()
        for panel in self._panels:
            panel.redraw()

    def _place_dialog(self) -> None:
        overlay, (wide, tall) = self._overlay, self.app.size
        shown = bool(self.dialogs) and wide >= LEAST_CELLS and tall >= LEAST_ROWS
        self.covered = 0
        if shown:
            dialog = self.dialogs[-1]
            cells = wide if dialog.low or dialog.cells > wide - 8 else dialog.cells
            body = dialog.body(cells - FRAME, tall - 4)[: tall - 4]
            rows = len(body) + 2
            self._dialog_lines = framed(
                [(dialog.title, "acting")], body, cells, rows, dialog.foot(), "accent"
            )
            top = tall - rows if dialog.low else max(2, (tall - rows) // 3)
            self.covered = rows if dialog.low else 0
            overlay.styles.width, overlay.styles.height = cells, rows
            overlay.styles.offset = (wide - cells) // 2, top
        if overlay.display != shown:
            overlay.display = shown
        overlay.redraw()

    def _draw_dialog(self, cells: int, rows: int) -> list[Line]:
        return self._dialog_lines

    def _click_dialog(self, x: int, y: int) -> None:
        if not self.dialogs:
            return
        if y == len(self._dialog_lines) - 1:
            # The keys named on the lower edge are buttons too.
            text = lines.plain(self._dialog_lines[-1])
            for word, key in (("Enter", "enter"), ("Esc", "escape")):
                if word in text and 0 <= x - text.index(word) < len(word) + 7:
                    self.press(key)
        elif y:
            self.dialogs[-1].click(x - FRAME // 2, y - 1)

    def _wheel_dialog(self, step: int) -> None:
        if self.dialogs:
            self.dialogs[-1].wheel(step)

    def _click_footer(self, x: int, y: int) -> None:
        if action := actions.at_column(self.actions, self.size.width, x):
            action.run()

    def offers(self, action: Action) -> bool:
        """Whether the palette should list an action just now."""
        return action.in_palette

    def _palette(self) -> None:
        choices = [
            Choice(each.title, each.run, each.help, each.key_names)
            for each in self.actions
            if self.offers(each)
        ]
        self.open(Picker(self, "Palette", choices))

    def more_help(self, cells: int) -> list[Line]:
        return []

    def _help(self) -> None:
        keyed = [each for each in self.actions if each.keys]

        def text(cells: int) -> list[Line]:
            across = max(1, cells // 36)
            down = -(-len(keyed) // across)
            table = [
                [
                    span
                    for each in keyed[row::down]
                    for span in (
                        (f"{each.key_names:>9} ", "key"),
                        (lines.fit(each.title, cells // across - 10), ""),
                    )
                ]
                for row in range(down)
            ]
            return [*lines.wrap([(self.ABOUT, "")], cells), [], *table, *self.more_help(cells)]

        self.open(Reader(self, "Help", text, 120))


def _cramped(cells: int, rows: int) -> list[Line]:
    return lines.wrap(
        [
            ("Too small. ", "warn bold"),
            (f"Make the window {LEAST_CELLS}×{LEAST_ROWS} or more.", ""),
        ],
        cells,
    )
