"""A list under headings, on Textual's `OptionList`. Its page moves the selection."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.tui.theme import look_of
from tracker.tui.widgets.panel import FRAME
from tracker.views import lines


class Row(NamedTuple):
    section: str
    title: str
    detail: str = ""
    role: str = ""


class Shelf(OptionList, can_focus=False):
    DEFAULT_CSS = """
    Shelf {
        border: round $foreground 35%;
        border-title-style: bold;
        border-title-color: $foreground;
        background: $background;
        padding: 0 1;
        max-height: 100%;
        scrollbar-size-vertical: 1;
        & > .option-list--option-disabled { color: $accent; }
        &.idle > .option-list--option-highlighted { background: transparent; }
    }
    """

    def __init__(self, clicked: Callable[[int], object]) -> None:
        super().__init__(id="shelf")
        self._clicked = clicked
        self._listed: object = None

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.call_later(
            partial(self._clicked, int(event.option.id or 0))
        )  # in line with the keys

    def show(self, rows: Sequence[Row], index: int, cells: int) -> None:
        if self._listed != (listed := (rows, cells, self.app.theme)):
            self._listed = listed
            self.set_options(self._as_options(rows, max(1, cells - FRAME - 1)))
        self.highlighted = self.get_option_index(str(index))

    def _as_options(self, rows: Sequence[Row], cells: int) -> Iterator[Option]:
        look, section = look_of(self.app), ""
        for index, row in enumerate(rows):
            if row.section != section:
                section = row.section
                yield Option(look.text(Text.styled(section, "acting")), disabled=True)
            line = lines.spread(
                Text.styled(f"  {row.title}", row.role), Text.styled(row.detail, "dim"), cells
            )
            yield Option(look.text(line), str(index))
