"""Short lists to choose from: a question, and the files in a folder."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve
from rich.text import Text

from tracker.model.text import one_line
from tracker.storage import locations
from tracker.tui.host import Box, Choice, Contents, Dialog, Host
from tracker.views import lines
from tracker.views.lines import hints

_STEPS = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1, "pagedown": 10, "pageup": -10}


class Question(Dialog):
    cells = 70

    def __init__(self, page: Host, title: str, choices: Sequence[Choice], text: str = "") -> None:
        super().__init__(page)
        self.title, self.choices, self._text = title, choices, text

    def contents(self, cells: int) -> Contents:
        listed = [
            lines.spread(
                Text.assemble((f" {each.title}", "bold"), (f"  {each.detail}", "dim")),
                Text.styled(each.key, "key"),
                cells - 2,
            )
            for each in self.choices
        ]
        text = [*lines.wrap(Text(self._text), cells), Text()]
        return Contents(text, choices=listed, notes=self.fault_lines(cells))

    def foot(self) -> Text:
        return hints(("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel"))

    def press(self, key: str) -> None:
        if step := (_STEPS | {"j": 1, "k": -1}).get(key):
            self.index = max(0, min(len(self.choices) - 1, self.index + step))
        elif key == "enter":
            self.choose(self.index)
        elif key in (keys := [each.key for each in self.choices]):
            self.choose(keys.index(key))

    def choose(self, index: int) -> None:
        self.close()
        self.choices[index].run()


class FilePicker(Question):
    """The typed text is a path, and the list is what its folder holds."""

    cells = 96

    def __init__(self, page: Host, title: str, then: Callable[[Path], object]) -> None:
        super().__init__(page, title, [])
        self._then, self.focus = then, "path"
        self.edited("")

    def contents(self, cells: int) -> Contents:
        box = Box(self.focus, 2, 0, cells - 2, self._typed, "a path, or choose from this folder")
        return evolve(super().contents(cells), lines=[Text.styled("› ", "key"), Text()], box=box)

    def passes(self, key: str) -> str:
        return "" if key in _STEPS or key == "enter" else key

    def edited(self, text: str) -> None:
        self._typed, self.index = text, 0
        folder, start = os.path.split(locations.spelled(text))
        try:
            with os.scandir(Path(folder)) as entries:
                names = [each.name + os.sep if each.is_dir() else each.name for each in entries]
        except (OSError, ValueError):
            names = []
        names = [
            name
            for name in (f"..{os.sep}", *names)
            if name.lower().endswith((os.sep, ".toml")) or name == start
            if name.casefold().startswith(start.casefold())
            and (start or name[:1] != "." or name == f"..{os.sep}")
        ]
        names.sort(key=lambda name: (name != start, name.endswith(os.sep), name.casefold()))
        paths = {name: os.path.join(folder, name) for name in names}  # noqa: PTH118 (keeps a last slash)
        self.choices = [
            Choice(one_line(name), partial(self._take, path)) for name, path in paths.items()
        ]

    def choose(self, index: int) -> None:
        if self.choices:
            self.choices[index].run()
        elif self._typed:
            self._take(self._typed)

    def _take(self, path: str) -> None:
        if path.endswith(os.sep):
            self.edited(path)
        else:
            found = locations.locate(path)
            self.close()
            self._then(found)
