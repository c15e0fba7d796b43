"""One line of typing.

Textual's `Input` takes its keys through a queue, after it has been mounted and focused. This takes
them at once, so `d 9 Enter n` does the same however fast it is typed.
"""

from rich.cells import cell_len

from tracker.core.text import printable
from tracker.views.lines import Line


class Editor:
    def __init__(self, text: str = "", selected: bool = False) -> None:
        self.text = text
        self.cursor = len(text)
        self.selected = selected and bool(text)  # typing replaces it all

    def insert(self, text: str) -> None:
        if self.selected:
            self._cut(0, len(self.text))
        text = printable(text)
        self.text = self.text[: self.cursor] + text + self.text[self.cursor :]
        self.cursor += len(text)

    def press(self, key: str) -> bool:
        """Whether the key was one of the editor's."""
        cursor, end = self.cursor, len(self.text)
        moves = {
            "left": cursor - 1,
            "right": cursor + 1,
            "home": 0,
            "ctrl+a": 0,
            "end": end,
            "ctrl+e": end,
        }
        word = self.text[:cursor].rstrip().rfind(" ") + 1
        cuts = {
            "backspace": (cursor - 1, cursor),
            "delete": (cursor, cursor + 1),
            "ctrl+u": (0, end),
            "ctrl+w": (word, cursor),
        }
        if len(key) == 1:
            self.insert(key)
        elif key in moves:
            self.cursor, self.selected = max(0, min(end, moves[key])), False
        elif key in cuts:
            self._cut(*((0, end) if self.selected else cuts[key]))
        else:
            return False
        return True

    def _cut(self, start: int, end: int) -> None:
        self.cursor, self.selected = max(0, start), False
        self.text = self.text[: self.cursor] + self.text[end:]

    def line(self, cells: int, role: str = "field") -> Line:
        """The part around the cursor."""
        text = self.text.replace("\n", "¶") + " "
        before = text[max(0, self.cursor - cells) : self.cursor]
        while before and cell_len(before + text[self.cursor]) > cells:
            before = before[1:]
        after = text[self.cursor + 1 : self.cursor + cells]
        while after and cell_len(before + text[self.cursor] + after) > cells:
            after = after[:-1]
        padding = " " * (cells - cell_len(before + text[self.cursor] + after))
        return [
            (before, f"{role} cursor" if self.selected else role),
            (text[self.cursor], f"{role} accent cursor"),
            (after + padding, role),
        ]
