"""Lists to choose from: a searchable one, a short question, and the files in a folder."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from attrs import frozen
from rich.cells import cell_len

from tracker.core.text import fold, one_line
from tracker.storage import places
from tracker.ui.host import Dialog, Host
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.panel import hints, window
from tracker.views import lines
from tracker.views.lines import Line


@frozen
class Choice:
    title: str
    run: Callable[[], object]
    detail: str = ""
    key: str = ""


class Picker(Dialog):
    cells = 96
    searchable = True

    def __init__(self, page: Host, title: str, choices: Sequence[Choice], text: str = "") -> None:
        super().__init__(page)
        self.title, self.choices, self._text = title, choices, text
        self.editor = Editor()
        self.index = self._first = self._top = 0

    def matches(self) -> list[Choice]:
        """Titles that begin with the words, then titles that hold them, then the rest that do."""
        query = fold(self.editor.text)

        def rank(choice: Choice) -> int:
            title = fold(choice.title)
            texts = (title, f"{title} {fold(choice.detail)}")
            holds = (all(word in text for word in query.split()) for text in texts)
            return [title.startswith(query), *holds, True].index(True)

        return sorted((choice for choice in self.choices if rank(choice) < 3), key=rank)

    def body(self, cells: int, rows: int) -> list[Line]:
        head = [*lines.wrap([(self._text, "")], cells)[: rows // 2], []] if self._text else []
        head += [[("› ", "key"), *self.editor.line(cells - 2)]] * self.searchable
        found, faults = self.matches(), self.fault_lines(cells)
        room = max(1, min(rows - len(head) - len(faults), 18, len(self.choices)))
        self.index = max(0, min(self.index, len(found) - 1))
        self._first, self._top = window(self._first, self.index, len(found), room), len(head)
        titles = min(
            cells // 2 if any(each.detail for each in found) else cells - 8,
            max((cell_len(each.title) for each in self.choices), default=0),
        )
        listed: list[Line] = []
        for index, choice in enumerate(found[self._first : self._first + room], self._first):
            chosen = index == self.index
            left = [
                ("▶ " if chosen else "  ", "key"),
                (lines.fit(choice.title, titles), ("bold" if chosen else "")),
                (f"  {choice.detail}", "dim"),
            ]
            line = lines.spread(left, [(choice.key, "key")], cells)
            listed.append(lines.shaded(line, "selected", cells) if chosen else line)
        listed = listed or [[("  Nothing matches.", "dim")]]
        return [*head, *listed, *[[]] * (room - len(listed)), *faults]

    def foot(self) -> Line:
        return hints(
            *([("type", "to search")] if self.searchable else []),
            ("↑↓", "move"),
            ("Enter", "choose"),
            ("Esc", "cancel"),
        )

    def spells(self, key: str) -> bool:
        return self.searchable

    def press(self, key: str) -> None:
        found = self.matches()
        steps = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1, "pagedown": 10, "pageup": -10}
        steps |= {} if self.searchable else {"j": 1, "k": -1}
        if key in steps:
            self.index = max(0, min(len(found) - 1, self.index + steps[key]))
        elif key == "enter":
            self.choose(found[self.index : self.index + 1])
        elif not self.searchable:
            self.choose([choice for choice in found if choice.key == key])
        elif self.editor.press(key):
            self.index = 0

    def choose(self, chosen: list[Choice]) -> None:
        if chosen:
            self.close()
            chosen[0].run()

    def paste(self, text: str) -> None:
        if self.searchable:
            self.editor.insert(one_line(text))
            self.index = 0

    def click(self, x: int, y: int) -> None:
        if y >= self._top:
            self.choose(self.matches()[self._first + y - self._top :][:1])


class Question(Picker):
    cells = 70
    searchable = False


class FilePicker(Picker):
    """The typed text is a path, and the list is what its folder holds."""

    def __init__(self, page: Host, title: str, then: Callable[[Path], object]) -> None:
        super().__init__(page, title, [], "Type a path, or choose from this folder.")
        self._then = then

    def matches(self) -> list[Choice]:
        folder, start = os.path.split(places.spelled(self.editor.text))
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
        return list(self.choices)

    def choose(self, chosen: list[Choice]) -> None:
        if chosen:
            chosen[0].run()
        elif self.editor.text:
            self._take(self.editor.text)

    def _take(self, path: str) -> None:
        if path.endswith(os.sep):
            self.editor, self.index = Editor(path), 0
        else:
            found = places.locate(path)
            self.close()
            self._then(found)
