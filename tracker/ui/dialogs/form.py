"""A form: one field to a row, filled in from the keyboard."""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from attrs import evolve, frozen
from rich.cells import cell_len

from tracker.core.language.binding import YES
from tracker.core.language.verb import Said
from tracker.core.refusal import Refusal
from tracker.core.text import brief
from tracker.ui.host import Dialog, Host
from tracker.ui.widgets.editor import Editor
from tracker.ui.widgets.panel import hints, window
from tracker.views import lines
from tracker.views.lines import Line

MOST_ROWS = 14


class Takes(Enum):
    TEXT = auto()
    DIGITS = auto()  # hotkeys work before and after what is typed here
    CHOICE = auto()
    TICK = auto()


@frozen
class Field:
    name: str
    label: str
    takes: Takes = Takes.TEXT
    value: str = ""
    hint: Line | str = ""
    choices: Sequence[str] = ()
    placeholder: str = ""
    lists: bool = False  # its choices are its hint
    spills: bool = False  # a hint that does not fit is given in full under the fields
    rare: bool = False  # below the fold, until it has a value


def as_text(said: Said) -> str:
    return said if isinstance(said, str) else ", ".join(said)


def _hint(field: Field) -> Line:
    hint = [(field.hint, "dim")] if isinstance(field.hint, str) else field.hint
    options = " · ".join(filter(None, field.choices)) if field.lists else ""
    return [*hint, (options, "dim")]


def _starting(field: Field | None, letters: str) -> list[str]:
    choices = field.choices if field else ()
    return [each for each in choices if each.lower().startswith(letters.lower())]


class Form(Dialog):
    low = True
    guided = False  # Enter goes from field to field, and submits on the last
    verb = "do it"

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.typed: dict[str, Said] = {}
        self.unfolded = False
        self.focus = ""
        self.editor = Editor()
        self.fields: list[Field] = []
        self._first = self._rows = self._box = 0
        self._spelled = ""  # the start of a choice, as typed so far
        self._aside: tuple[str, dict[str, Said], str] | None = None  # a field, the values, hotkeys

    def build(self) -> list[Field]:
        """Every field as things stand. A value in `typed` wins over what would be offered."""
        raise NotImplementedError

    def submit(self) -> None:
        raise NotImplementedError

    def notes(self, cells: int) -> list[Line]:
        return []

    def is_hotkey(self, key: str) -> bool:
        return False

    def hotkey(self, key: str) -> None:
        """A key that the field has no other use for. A letter picks a choice by its initial."""
        field = self.focused
        if field and len(key) == 1 and (found := _starting(field, key)):
            self.put(
                field.name,
                found[(found.index(field.value) + 1) % len(found) if field.value in found else 0],
            )
            self._spelled = key
        elif field and len(key) == 1:
            raise Refusal(f"{field.label} takes no {brief(key)}. Change it with ← and →.")

    def first_field(self) -> str:
        return self.shown[0].name if self.shown else ""

    @property
    def shown(self) -> list[Field]:
        return [
            each
            for each in self.fields
            if self.unfolded or not each.rare or each.name == self.focus
        ]

    @property
    def focused(self) -> Field | None:
        return next((each for each in self.fields if each.name == self.focus), None)

    def text(self, name: str, otherwise: str = "") -> str:
        return as_text(self.typed.get(name, otherwise))

    def rebuild(self) -> None:
        self.fields = self.build()
        if not self.focused:
            self.go_to(self.first_field())

    def go_to(self, name: str) -> None:
        self.focus, self._spelled = name, ""
        self.editor = Editor(self.focused.value if self.focused else "", selected=True)

    def put(self, name: str, value: Said) -> None:
        self.typed[name] = value
        self.rebuild()
        if name == self.focus and as_text(value) != self.editor.text:
            self.editor = Editor(as_text(value))

    def cycle(self, field: Field, step: int) -> None:
        choices = ("", YES) if field.takes is Takes.TICK else field.choices
        if choices:
            at = choices.index(field.value) if field.value in choices else -max(0, step)
            self.put(field.name, choices[(at + step) % len(choices)])

    def move(self, step: int) -> None:
        if self.shown and step > 0 and self.focus == self.shown[-1].name:
            self.unfolded = True
        if names := [each.name for each in self.shown]:
            self.go_to(names[(names.index(self.focus) + step) % len(names)])

    @property
    def stepping(self) -> bool:
        """Whether Enter goes on to another field."""
        return self.guided and self.focus != self.shown[-1].name

    def enter(self) -> None:
        if self.stepping:
            self.move(1)
        else:
            self.submit()

    def spells(self, key: str) -> bool:
        field = self.focused
        choices = _starting(field, self._spelled + key) or _starting(field, key)
        return bool(choices or (field and field.takes is Takes.TEXT))

    def press(self, key: str) -> None:
        field = self.focused
        takes = field.takes if field else None
        moves = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1}
        turns = {"right": 1, " ": 1, "left": -1}
        if takes is Takes.DIGITS and len(key) == 1:
            self._type_in_number(key)
            return
        self._aside = None
        spelled, self._spelled = self._spelled, ""
        if spelled and len(key) == 1 and (found := _starting(field, spelled + key)):
            self.put(self.focus, found[0])
            self._spelled = spelled + key
        elif key == "enter":
            self.enter()
        elif key == "ctrl+s":
            self.submit()
        elif key in moves:
            self.move(moves[key])
        elif field and takes in (Takes.CHOICE, Takes.TICK) and key in turns:
            self.cycle(field, turns[key])
        elif takes is Takes.TEXT and key == "ctrl+n":
            self.paste("\n")
        elif takes in (Takes.TEXT, Takes.DIGITS) and self.editor.press(key):
            self.put(self.focus, self.editor.text)
        else:
            self.hotkey(key)

    def _type_in_number(self, key: str) -> None:
        """A hotkey in the middle of a number was none: 5+3 is a sum, and 1b7 will be refused."""
        aside = self._aside if self._aside and self._aside[0] == self.focus else None
        if self.is_hotkey(key):
            if self.editor.text and not self.editor.selected:
                field, values, keys = aside or (self.focus, dict(self.typed), "")
                self._aside = field, values, keys + key
            self.hotkey(key)
            return
        self._aside = None
        if aside:
            _, self.typed, keys = aside
            self.editor = Editor(self.text(self.focus))
            key = keys + key
        self.paste(key)

    def paste(self, text: str) -> None:
        if self.focused and self.focused.takes in (Takes.TEXT, Takes.DIGITS):
            self.editor.insert(text)
            self.put(self.focus, self.editor.text)

    def click(self, x: int, y: int) -> None:
        for field in self.shown[self._first + y :][:1] if y < self._rows else ():
            again = field.name == self.focus
            self.go_to(field.name)
            if field.takes is Takes.TICK or (again and field.takes is Takes.CHOICE):
                self.cycle(field, 1)

    def body(self, cells: int, rows: int) -> list[Line]:
        shown = self.shown
        labels = min(24, max((cell_len(each.label) for each in shown), default=0))
        self._box = (
            14 if all(each.takes is Takes.DIGITS for each in shown) else 18 if cells < 90 else 26
        )
        cut = [
            each
            for each in shown
            if each.spills and lines.width(_hint(each)) > cells - labels - self._box - 4
        ][:3]
        spilled = [
            line
            for each in cut
            for line in lines.wrap([(f"{each.label} ", "dim"), *_hint(each)], cells, 2)
        ]
        below = self.fault_lines(cells) or [*spilled, *self.notes(cells)]
        below = below[: max(1, rows - min(len(shown), 4) - 1)]
        below = [[("─" * cells, "faint")], *below] if below and shown else below
        self._rows = room = min(len(shown), max(1, rows - len(below)), max(MOST_ROWS, rows - 12))
        at = next((index for index, each in enumerate(shown) if each.name == self.focus), 0)
        self._first = window(self._first, at, len(shown), room)
        return [
            self._row(each, labels, cells) for each in shown[self._first : self._first + room]
        ] + below

    def _row(self, field: Field, labels: int, cells: int) -> Line:
        focused, room = field.name == self.focus, cells - labels - 4
        text = field.value.replace("\n", "¶")
        if field.takes is Takes.TICK:
            text = "[x]" if field.value else "[ ]"
        elif field.takes is Takes.CHOICE:
            text = f"‹ {text or field.placeholder or 'none'} ›" if focused else text
        size = min(room, max(cell_len(text) + 1, self._box))
        if focused and field.takes in (Takes.TEXT, Takes.DIGITS):
            box = self.editor.line(size)
        else:
            role = "field bold" if focused else "bold" if field.value else "faint"
            box = [(lines.fit(text or field.placeholder or "·", size), role)]
        label = lines.fit(field.label, labels)
        return [
            ("▶ " if focused else "  ", "key"),
            (label, "acting" if focused else "dim"),
            (" ", ""),
            *box,
            (" ", ""),
            *_hint(field),
        ]

    def key_hints(self) -> list[tuple[str, str]]:
        takes = self.focused.takes if self.focused else None
        more = len(self.fields) > self._first + self._rows
        found = ([("←→", "change")] if takes is Takes.CHOICE else []) + (
            [("Space", "tick")] if takes is Takes.TICK else []
        )
        return found + (
            [("↑↓", "fields, more below" if more else "fields")] if len(self.fields) > 1 else []
        )

    def foot(self) -> Line:
        finish = [("Enter", "next"), ("^S", self.verb)] if self.stepping else [("Enter", self.verb)]
        return hints(*finish, *self.key_hints(), ("Esc", "cancel"))


class Simple(Form):
    """Fixed fields, handed to a function. If that refuses, the form stays open."""

    def __init__(
        self,
        page: Host,
        title: str,
        fields: Sequence[Field],
        then: Callable[[dict[str, str]], object],
        verb: str = "do it",
        text: str = "",
    ) -> None:
        super().__init__(page)
        self.title, self.verb, self._fixed, self._then, self._text = title, verb, fields, then, text
        self.rebuild()

    def build(self) -> list[Field]:
        return [evolve(each, value=self.text(each.name, each.value)) for each in self._fixed]

    def notes(self, cells: int) -> list[Line]:
        return lines.wrap([(self._text, "dim")], cells) if self._text else []

    def submit(self) -> None:
        self._then({each.name: each.value for each in self.fields})
        self.close()
