"""Shows whichever dialog is on top, with Textual's own inputs, lists and scrollbars.

As in a spreadsheet, the field with the focus has the widget, and the rest are drawn as text.
With an `Input` in every row, a form took more than twice as long to open.
"""

from collections.abc import Awaitable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.cache import LRUCache
from textual.containers import Vertical, VerticalScroll
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input, OptionList

from tracker.tui.host import Box, BoxKind, Caret, Contents, Dialog, Host
from tracker.tui.theme import look_of
from tracker.tui.widgets import typing
from tracker.tui.widgets.panel import FRAME, Panel, clicked, place, window
from tracker.views import lines

if TYPE_CHECKING:
    from textual.widgets import Checkbox, TextArea

MOST_ROWS = 14  # of a form, on a small screen
MOST_FRAMES = 32


class _Input(Input):
    """Textual works out its colours at each repaint, though only a theme can change them."""

    def __init__(self) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False
        self._colours: dict[tuple[object, ...], Style] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._colours = {}

    @property
    def rich_style(self) -> Style:
        if () not in self._colours:
            self._colours[()] = super().rich_style
        return self._colours[()]

    def get_component_rich_style(self, *names: str, **options: Any) -> Style:
        if (key := (*names, *options.items())) not in self._colours:
            self._colours[key] = super().get_component_rich_style(*names, **options)
        return self._colours[key]

    def watch_has_focus(self, value: bool) -> None:
        """It is on screen only while it has the focus, so it needs no slow change of style."""


class _Scroller(VerticalScroll):
    BLANK = True  # its sheet covers it


def _new(kind: BoxKind) -> Widget:
    if kind == "tick":
        from textual.widgets import Checkbox

        tick = Checkbox(compact=True)
        tick.BUTTON_LEFT = tick.BUTTON_RIGHT = ""
        return tick
    if kind == "lines":
        from textual.widgets import TextArea

        area = TextArea(compact=True, highlight_cursor_line=False)
        area.cursor_blink = False
        return area
    return _Input()


class DialogView(Vertical):
    DEFAULT_CSS = """
    DialogView#dialog {
        layer: dialog;
        position: absolute;
        display: none;
        background: $surface;
        border: round $accent;
        border-subtitle-align: left;
        padding: 0 1;
        VerticalScroll, OptionList { scrollbar-size-vertical: 1; background: $surface; }
        Panel { width: 100%; }
        Input, TextArea, Checkbox { position: absolute; display: none; background: $surface; }
        Input { text-style: bold; background-tint: transparent; }
        Input > .input--placeholder { text-style: not bold; }
        Input, TextArea { background: $block-cursor-blurred-background; }
        Checkbox > .toggle--button { background: $accent 50%; color: $text; }
        Checkbox:focus { background-tint: transparent; }
        Checkbox:focus > .toggle--label { background: transparent; }
    }
    """

    def __init__(self, host: Host) -> None:
        super().__init__(id="dialog")
        self._host = host
        self._dialog: Dialog | None = None
        self._place: Region | None = None
        self._content = Contents([])
        self._below: list[Text] = []
        self._rims: tuple[object, ...] = ()
        self._frames: LRUCache[object, list[Strip]] = LRUCache(MOST_FRAMES)
        self._sheet = Panel(
            "sheet", lambda *_: self._content.lines, self._click_sheet, ground="raised"
        )
        self._scroller = _Scroller(self._sheet)
        self._choices = OptionList(compact=True)
        self._notes = Panel("notes", lambda *_: self._below, ground="raised")
        self._editors: dict[BoxKind, Widget] = {}
        self._editor: Widget | None = None
        self._mounting: list[Awaitable[None]] = []

    def compose(self) -> ComposeResult:
        yield from (self._scroller, self._choices, self._notes)

    def on_mount(self) -> None:
        if self._sheet.is_attached:  # not if the app is quitting just now
            self._provide("line")

    def _provide(self, kind: BoxKind) -> None:
        if kind not in self._editors:
            self._editors[kind] = _new(kind)
            self._mounting.append(self._sheet.mount(self._editors[kind]))

    async def ready(self) -> bool:
        """Wait for widgets that are on their way, and say whether there were any."""
        waited = bool(self._mounting)
        while self._mounting:
            await self._mounting.pop()
        return waited

    @property
    def waiting(self) -> bool:
        return bool(self._mounting)

    def show(self, dialog: Dialog | None, area: Region) -> int:
        """Put it within the area. Returns its rows."""
        changed, self._dialog = dialog is not self._dialog, dialog
        if not dialog:
            if self.display:
                self.screen.set_focus(None)
                self._move_to(None)
                self._sheet.forget()
                self._notes.forget()
            return 0
        cells = area.width if dialog.low or dialog.cells > area.width - 8 else dialog.cells
        room = area.height - 4
        content = dialog.contents(cells - FRAME)
        if content.box:
            self._provide(content.box.kind)
        if self._mounting:
            self._dialog = None
            return 0
        listed = min(len(content.choices), room // 2)
        self._below = content.notes[: room - listed - min(len(content.lines), 4)]
        upper = min(len(content.lines), room - listed - len(self._below))
        if dialog.low:
            upper = min(upper, max(MOST_ROWS, room - 12))
        rows = upper + listed + len(self._below) + 2
        top = area.height - rows if dialog.low else max(2, (area.height - rows) // 3)
        self._move_to(Region(area.x + (area.width - cells) // 2, top, cells, rows))
        for part, height in (
            (self._scroller, upper),
            (self._choices, listed),
            (self._notes, len(self._below)),
        ):
            part.display, part.styles.height = bool(height), height
        self._sheet.styles.height = len(content.lines)
        self._show_rims(dialog)
        self._show_choices(content.choices, dialog.index)
        moved = changed or not self._content.box or self._content.box.name != dialog.focus
        self._content = content
        self._show_box(dialog, moved, upper)
        if changed and self._scroller.scroll_y and not content.box:
            self._scroller.scroll_home(animate=False)
        self._sheet.redraw()
        self._notes.redraw()
        return rows

    def _move_to(self, region: Region | None) -> None:
        # After a scroll, Textual can lose track of where it was, and leave it painted there.
        if self._place and self._place != region:
            self._repaint_under(self._place)
        self._place = region
        place(self, region)

    def _repaint_under(self, region: Region) -> None:
        # Not by refreshing the screen, which makes it forget what its other parts have changed.
        for part in self.screen.displayed_children:
            if part is not self and (under := part.region.intersection(region)):
                part.refresh(under.translate(-part.content_region.offset))

    def _show_rims(self, dialog: Dialog) -> None:
        look, foot = look_of(self.app), dialog.foot()
        if self._rims != (rims := (dialog.title, foot.plain, *foot.spans, look)):
            self._rims = rims
            self.border_title = look.text(Text.styled(dialog.title, "acting"))
            self.border_subtitle = look.text(foot)

    def render_lines(self, crop: Region) -> list[Strip]:
        """A border is slow to draw, and Textual forgets it whenever the dialog is hidden."""
        key = crop, self.outer_size, self._rims, self.background_colors, self.styles.border_top
        if key not in self._frames:
            self._frames[key] = super().render_lines(crop)
        return self._frames[key]

    def _show_choices(self, choices: Sequence[Text], index: int) -> None:
        if choices != self._content.choices:
            self._choices.set_options(map(look_of(self.app).text, choices))
        if choices:
            self._choices.highlighted = index

    def _show_box(self, dialog: Dialog, moved: bool, rows: int) -> None:
        box, was = self._content.box, self._editor
        self._editor = editor = self._editors[box.kind] if box else None
        if was and was is not editor:
            place(was, None)
        if box and editor:
            place(editor, Region(box.x, box.y, box.cells, box.rows))
            if _fill(editor, box) or moved or editor is not was or dialog.caret is not None:
                _set_caret(editor, box, dialog.caret)
                now = round(self._scroller.scroll_y)
                first = window(now, box.y + box.rows - 1, len(self._content.lines), rows)
                if first != now:
                    self._scroller.scroll_to(y=first, animate=False)
        dialog.caret = None
        self.screen.set_focus(editor, scroll_visible=False)

    def insert(self, text: str) -> str:
        """Type into the field that has the focus. Returns what it then holds."""
        box = cast("Input | TextArea", self._editor)
        if isinstance(box, Input) and "\n" in text:  # it is about to become a TextArea
            start, end = sorted(box.selection)
            return box.value[:start] + text + box.value[end:]
        typing.insert(box, text)
        return _text(box)

    async def press(self, key: str) -> str | None:
        """Give a key to the field, or to the scrollbar. Returns what the field then holds."""
        box = self._editor
        if box and len(key) == 1:
            return self.insert(key)
        await typing.run_binding(box or self._scroller, key)
        return _text(box) if box else None

    def _click_sheet(self, x: int, y: int) -> None:
        if self._dialog:
            self._dialog.click(x, y)

    def on_click(self, event: events.Click) -> None:
        if not (dialog := self._dialog):
            return
        under = clicked(self, event)
        if under is self._editor and (box := self._content.box):
            self._host.attempt(partial(dialog.click, event.screen_x - self._sheet.region.x, box.y))
        if under is self and event.screen_y == self.region.bottom - 1:
            # The keys named on the lower edge are buttons too.
            text = lines.plain(dialog.foot())
            for word in ("Enter", "Esc"):
                if (
                    word in text
                    and 0 <= event.screen_x - self.region.x - 3 - text.index(word) < len(word) + 7
                ):
                    self.app.simulate_key("enter" if word == "Enter" else "escape")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if self._dialog:
            self._host.attempt(partial(self._dialog.choose, event.option_index))


def _text(widget: Widget) -> str:
    return widget.value if isinstance(widget, Input) else cast("TextArea", widget).text


def _fill(widget: Widget, box: Box) -> bool:
    """Whether its text had to change."""
    if box.kind == "tick":
        tick = cast("Checkbox", widget)
        tick.BUTTON_INNER = "[x]" if box.text else "[ ]"  # Textual's differ only in colour
        tick.value = bool(box.text)
        return False
    differs = _text(widget) != box.text
    if isinstance(widget, Input):
        widget.value, widget.placeholder = box.text, box.placeholder
    elif differs:
        cast("TextArea", widget).text = box.text
    return differs


def _set_caret(widget: Widget, box: Box, caret: Caret) -> None:
    if isinstance(widget, Input):
        widget.cursor_position = caret if isinstance(caret, int) else len(box.text)
        if caret == "all":
            widget.select_all()
    elif box.kind == "lines":
        area = cast("TextArea", widget)
        area.move_cursor(area.document.end)
