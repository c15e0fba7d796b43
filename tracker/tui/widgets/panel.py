"""Widgets that draw lines of text with Textual's Line API, and repaint only those that changed."""

from collections.abc import Callable
from functools import lru_cache
from typing import cast

from rich.text import Span, Text
from textual import events, messages
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tracker.tui.app_interface import AppInterface
from tracker.tui.theme import styles_of

MAX_CACHED_STRIPS = 500


class Panel(Widget):
    """`draw` returns its lines for a width and a height. `redraw` asks it again."""

    ALLOW_SELECT = False
    MIN_WIDTH = 10  # a narrower panel is left blank
    BACKGROUND = "paper"  # the name of a colour of the theme

    def __init__(
        self,
        id: str | None,
        draw: Callable[[int, int], list[Text]],
        on_click: Callable[[int, int], object] | None = None,
        on_wheel: Callable[[int], object] | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw, self._on_click_at, self._on_wheel = draw, on_click, on_wheel
        self._drawn_lines: list[Text] = []
        self._drawn_for: tuple[Size, str] = Size(), ""  # a size and a theme
        # Strips are cached by content, since lines mostly move rather than change.
        self._strip = lru_cache(MAX_CACHED_STRIPS)(self._make_strip)

    def redraw(self) -> None:
        size, theme = self._drawn_for
        if not self._drawn_lines or not self.display or theme != self.app.theme:
            self._drawn_lines = []  # it will be drawn when it is next painted
            if theme:
                self.refresh()
            return
        old, self._drawn_lines = self._drawn_lines, self._draw_lines(size)
        changed = [
            y for y, line in enumerate(self._drawn_lines) if line is not old[y] and line != old[y]
        ]
        if changed and self.is_attached:
            # Telling the screen directly gets every panel into the same frame.
            with self.prevent(messages.Prompt):
                self.refresh(*(Region(0, y, size.width, 1) for y in changed))
            self.screen.post_message(messages.Update(self))

    def _draw_lines(self, size: Size) -> list[Text]:
        drawn = (
            self._draw(*size)[: size.height] if size.width >= self.MIN_WIDTH and size.height else []
        )
        return drawn + [Text()] * (size.height - len(drawn))

    def render_lines(self, crop: Region) -> list[Strip]:
        # A panel has no CSS border or padding, so Textual's pass that adds them is skipped.
        size = self.outer_size
        if self._drawn_for != (size, self.app.theme):
            self._drawn_for, self._drawn_lines = (size, self.app.theme), []
            self._strip.cache_clear()
        self._drawn_lines = self._drawn_lines or self._draw_lines(size)
        strips = [self.render_line(y) for y in crop.line_range]
        return (
            strips if crop.width == size.width else [it.crop(crop.x, crop.right) for it in strips]
        )

    def render_line(self, y: int) -> Strip:
        line = self._drawn_lines[y] if y < len(self._drawn_lines) else Text()
        return self._strip(line.plain, *line.spans)

    def _make_strip(self, plain: str, *spans: Span) -> Strip:
        styles, width = styles_of(self.app), self._drawn_for[0].width
        strip = Strip(styles.segments(Text(plain, spans=list(spans)), self.BACKGROUND))
        strip = strip.adjust_cell_length(width, styles.style(self.BACKGROUND, ""))
        # Our styles have no ANSI colours to convert, so the filters matter only without colour.
        for line_filter in self.get_line_filters() if self.app.no_color else ():
            strip = strip.apply_filter(line_filter, self.background_colors[1])
        return strip

    def on_click(self, event: events.Click) -> None:
        if self._on_click_at:
            with cast(AppInterface, self.app).handling_input():
                self._on_click_at(event.x, event.y)

    def on_mouse_scroll_down(self) -> None:
        self._turn_wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._turn_wheel(-1)

    def _turn_wheel(self, direction: int) -> None:
        if self._on_wheel:
            with cast(AppInterface, self.app).handling_input():
                self._on_wheel(direction)


class TextPanel(Panel):
    """A panel in a modal, as tall as its lines. `draw` is given only the width."""

    MIN_WIDTH = 0
    BACKGROUND = "raised"

    def __init__(
        self, id: str | None, draw: Callable[[int], list[Text]], classes: str | None = None
    ) -> None:
        super().__init__(id, lambda width, height: self._lines_for(width), classes=classes)
        self._draw_text = draw
        self._text: tuple[int, list[Text]] = 0, []  # a width, and the lines for it

    def _lines_for(self, width: int) -> list[Text]:
        if self._text[0] != width:
            self._text = width, self._draw_text(max(width, Panel.MIN_WIDTH))
        return self._text[1]

    @property
    def line_count(self) -> int:
        return len(self._text[1])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_for(width))

    def redraw(self) -> None:
        width, old = self._text
        if width:
            self._text = width, self._draw_text(max(width, Panel.MIN_WIDTH))
            if len(old) != len(self._text[1]):
                self.refresh(layout=True)
            super().redraw()
