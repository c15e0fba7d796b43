"""A list of rows under headings. Its screen moves the selection, so it never takes the focus."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker.tui.theme import styles_of
from tracker.tui.widgets.frame import FRAME_WIDTH
from tracker.views import lines


class ListRow(NamedTuple):
    section: str
    title: str
    detail: str = ""
    role: str = ""


class SectionList(OptionList, can_focus=False):
    """The id of each option is its index in the rows."""

    _shown: object = None

    def show(self, rows: Sequence[ListRow], selected: int, width: int) -> None:
        if self._shown != (shown := (rows, width, self.app.theme)):
            self._shown = shown
            self.set_options(self._options_for(rows, max(1, width - FRAME_WIDTH - 1)))
        self.highlighted = self.get_option_index(str(selected))

    def _options_for(self, rows: Sequence[ListRow], width: int) -> Iterator[Option]:
        styles, section = styles_of(self.app), ""
        for index, row in enumerate(rows):
            if row.section != section:
                section = row.section
                yield Option(styles.apply(Text.styled(section, "acting")), disabled=True)
            title, detail = Text.styled(f"  {row.title}", row.role), Text.styled(row.detail, "dim")
            yield Option(styles.apply(lines.spread(title, detail, width)), str(index))
