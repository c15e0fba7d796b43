"""A modal for choosing a file: the GM types a path, and the list shows what matches it."""

import os
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from tracker.model.text import one_line
from tracker.notes import SUFFIXES
from tracker.storage import locations
from tracker.tui.modals.base import Modal
from tracker.tui.widgets.fields import LineInput
from tracker.views import lines

_PARENT = f"..{os.sep}"


class FilePicker(Modal[Path]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move('cursor_down')"),
        Binding("up,shift+tab", "move('cursor_up')"),
        Binding("pagedown", "move('page_down')"),
        Binding("pageup", "move('page_up')"),
        Binding("enter", "choose", priority=True),
    ]

    def compose_body(self) -> ComposeResult:
        self._line_input = LineInput(placeholder="a path, or choose from this folder")
        self._list = OptionList()
        self._list.can_focus = False
        yield from (self._line_input, self._list)

    def key_hints(self) -> Text:
        return lines.hints(("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel"))

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        with self.tracker.handling_input():
            self._folder, start = os.path.split(locations.clean_typed_path(self._line_input.value))
            self._names = _matching_names(Path(self._folder), start)
            self._list.set_options(Text(one_line(name)) for name in self._names)
            self._list.highlighted = 0

    async def action_move(self, action: str) -> None:
        await self._list.run_action(action)

    async def on_option_list_option_selected(self) -> None:
        await self.run_action("choose")

    def action_choose(self) -> None:
        path = self._line_input.value
        if self._names:
            name = self._names[self._list.highlighted or 0]
            path = os.path.join(self._folder, name)  # noqa: PTH118 (this keeps a final slash)
        if path.endswith(os.sep):
            self._line_input.set_text(path)
        elif path:
            self.close(locations.locate(path))


def _matching_names(folder: Path, start: str) -> list[str]:
    """Return a folder's TOML files, notes and subfolders that begin with `start`, in that order.

    An exact match comes first, whatever kind of file it is. Hidden files need a typed dot.
    """
    try:
        with os.scandir(folder) as entries:
            names = [entry.name + os.sep * entry.is_dir() for entry in entries]
    except (OSError, ValueError):
        names = []
    names = [_PARENT, *(name for name in names if start or not name.startswith("."))]
    names = [
        name
        for name in names
        if name.lower().endswith((os.sep, ".toml", *SUFFIXES)) or name == start
    ]
    names = [name for name in names if name.casefold().startswith(start.casefold())]
    return sorted(names, key=lambda name: (name != start, name.endswith(os.sep), name.casefold()))
