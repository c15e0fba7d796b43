"""The board's widget: lines on Textual's Line API. Only those that changed are repainted."""

from collections.abc import Callable
from functools import lru_cache

from rich.text import Span, Text
from textual import events, messages
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracker.tui import theme
from tracker.views import lines

Draw = Callable[[int, int], list[Text]]
Content = tuple[str, tuple[Span, ...]]
MOST_STRIPS = 500
FRAME = 4  # the cells that a frame and its padding take from a line


class Panel(Widget):
    ALLOW_SELECT = False

    def __init__(
        self,
        id: str,
        draw: Draw,
        click: Callable[[int, int], None] | None = None,
        wheel: Callable[[int], None] | None = None,
        ground: str = "paper",
    ) -> None:
        super().__init__(id=id)
        self._draw, self._click, self._wheel, self._ground = draw, click, wheel, ground
        self._drawn: list[Text] = []
        self._rows: dict[int, Strip] = {}  # those of `_drawn` that have been rendered
        self._strips: dict[Content, Strip] = {}
        self._drawn_for: tuple[Size, str] | None = None

    def forget(self) -> None:
        """For a panel out of sight. It is drawn afresh when shown, and needs no second paint."""
        self._drawn, self._rows = [], {}

    def redraw(self) -> None:
        if not self._drawn_for or not self._drawn or not self.display:
            self.forget()
            return
        old, size = self._drawn, self._drawn_for[0]
        self._drawn = self._fresh(size)
        changed = [y for y, line in enumerate(self._drawn) if line is not old[y] and line != old[y]]
        for y in changed:
            self._rows.pop(y, None)
        if changed:
            # The screen is told at once, which spares a turn of each panel's own queue.
            with self.prevent(messages.Prompt):
                self.refresh(*(Region(0, y, size.width, 1) for y in changed))
            self.screen.post_message(messages.Update(self))

    def _fresh(self, size: Size) -> list[Text]:
        drawn = self._draw(*size)[: size.height] if size.width >= 10 and size.height else []
        return drawn + [Text()] * (size.height - len(drawn))

    def render_lines(self, crop: Region) -> list[Strip]:
        # A panel has no CSS border or padding, so the styles' render pass would only cost time.
        size, name = self.outer_size, self.app.theme
        if self._drawn_for != (size, name):
            self._drawn_for, self._strips = (size, name), {}
            self.forget()
        if not self._drawn:
            self._drawn = self._fresh(size)
        for y in crop.line_range:
            if y not in self._rows:
                self._rows[y] = self.render_line(y)
        rows = [self._rows[y] for y in crop.line_range]
        return rows if crop.width == size.width else [it.crop(crop.x, crop.right) for it in rows]

    def render_line(self, y: int) -> Strip:
        # Kept by content, since lines mostly move rather than change.
        line = self._drawn[y] if y < len(self._drawn) else Text()
        content = _content(line)
        if content not in self._strips:
            if len(self._strips) > MOST_STRIPS:
                self._strips.clear()
            self._strips[content] = self._strip(line)
        return self._strips[content]

    def _strip(self, line: Text) -> Strip:
        app, cells = self.app, self._drawn_for[0].width if self._drawn_for else 0
        look = theme.look_of(app)
        strip = Strip(look.segments(line, self._ground))
        strip = strip.adjust_cell_length(cells, look.style(self._ground, ""))
        # Our styles have no terminal colours to convert, so filters matter only without colour.
        for each in self.get_line_filters() if app.no_color else ():
            strip = strip.apply_filter(each, self.background_colors[1])
        return strip

    def on_click(self, event: events.Click) -> None:
        if self._click and clicked(self, event) is self:
            self.post_message(
                self.Used(self, lambda: self._click and self._click(event.x, event.y))
            )

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)

    def _turn_wheel(self, step: int) -> None:
        if self._wheel:
            self.post_message(self.Used(self, lambda: self._wheel and self._wheel(step)))

    class Used(Message):
        """The mouse asks for something. The page decides, as it does for a key."""

        def __init__(self, panel: "Panel", act: Callable[[], object]) -> None:
            super().__init__()
            self.panel, self.act = panel, act


def clicked(within: Widget, event: events.Click) -> Widget:
    return within.screen.get_widget_at(event.screen_x, event.screen_y)[0]


def place(widget: Widget, region: Region | None) -> None:
    """Put a widget somewhere in its parent, or out of sight. Each change costs a layout."""
    if widget.display != bool(region):
        widget.display = bool(region)
    if region:
        widget.styles.offset = region.x, region.y
        widget.styles.width, widget.styles.height = region.size


def framed(
    title: Text,
    body: list[Text],
    cells: int,
    rows: int,
    foot: Text | None = None,
    edge: str = "faint",
) -> list[Text]:
    inside = max(0, rows - 2)
    body = body[:inside] + [Text()] * (inside - len(body))
    return [
        _rim(_content(title), "╭╮", cells, edge),
        *(_boxed(_content(line), cells, edge) for line in body),
        _rim(_content(foot or Text()), "╰╯", cells, edge),
    ]


# A `Text` is slow to build, and a key changes few lines of a frame, hence the caches.
@lru_cache(4 * MOST_STRIPS)
def _boxed(content: Content, cells: int, edge: str) -> Text:
    line = Text(content[0], spans=list(content[1]))
    if (spare := cells - FRAME - line.cell_len) < 0:
        line = lines.clip(line, cells - FRAME)
    return Text.assemble(("│ ", edge), line, (" " * spare + " │", edge))


@lru_cache(MOST_STRIPS)
def _rim(content: Content, corners: str, cells: int, edge: str) -> Text:
    words = Text(content[0], spans=list(content[1]))
    if words:
        words = Text.assemble(" ", lines.clip(words, cells - 6), " ")
    rule = "─" * (cells - 3 - words.cell_len)
    return Text.assemble((corners[0] + "─", edge), words, (rule + corners[1], edge))


def _content(line: Text) -> Content:
    """Return a line in a form that can be the key of a cache, which a `Text` cannot."""
    return line.plain, tuple(line.spans)


def window(first: int, wanted: int, count: int, rows: int) -> int:
    """The first row to show, moved as little as keeps the wanted one in view, with a neighbour."""
    margin = int(rows > 4)
    first = min(max(first, wanted + margin - rows + 1), wanted - margin)
    return max(0, min(first, count - rows))
