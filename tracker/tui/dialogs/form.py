"""A form: one field to a row, filled in from the keyboard."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto

from attrs import evolve, frozen
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tracker.commands.parser.binding import YES
from tracker.model.refusal import Refusal
from tracker.model.text import brief, printable
from tracker.model.verb import Said
from tracker.tui.host import Box, Contents, Dialog, Host
from tracker.views import lines
from tracker.views.lines import hints

MOST_LINES = 4  # of one text
_MOVES = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1}
_LEAPS = {"pagedown": 1, "pageup": -1}
_TURNS = {"right": 1, " ": 1, "left": -1}
_OWN_KEYS = (*_MOVES, *_LEAPS, "enter", "ctrl+s", "ctrl+f")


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
    hint: Text | str = ""
    choices: Sequence[str] = ()
    placeholder: str = ""
    lists: bool = False  # its choices are its hint
    spelled: bool = False  # a letter picks a choice, even one that is a hotkey
    spills: bool = False  # a hint that does not fit is given in full under the fields
    rare: bool = False  # below the fold, until it has a value
    section: str = ""


def as_text(said: Said) -> str:
    return said if isinstance(said, str) else ", ".join(said)


def in_sections(
    fields: Iterable[Field], sections: Mapping[str, str], otherwise: str = ""
) -> list[Field]:
    """`sections` gives each heading the names of its fields. The rest come first."""
    heading = {name: section for section, names in sections.items() for name in names.split()}
    placed = [evolve(each, section=heading.get(_own_name(each), otherwise)) for each in fields]
    order = [*([] if otherwise in sections else [otherwise]), *sections]
    return sorted(placed, key=lambda each: order.index(each.section))


def _own_name(field: Field) -> str:
    """Without the "key:" before it, or the "/0" after."""
    return field.name.rpartition(":")[2].partition("/")[0]


def _hint(field: Field) -> Text:
    hint = Text.styled(field.hint, "dim") if isinstance(field.hint, str) else field.hint
    options = " · ".join(filter(None, field.choices)) if field.lists else ""
    between = ": " if options and isinstance(field.hint, str) and field.hint else ""
    return Text.assemble(hint, (between + options, "dim"))


def _as_text(box: Box) -> tuple[str, str]:
    """A field that does not have the focus."""
    if box.kind == "tick":
        return lines.fit("[x]" if box.text else "[ ]", box.cells), "bold" if box.text else "dim"
    text = box.text.replace("\n", "¶") or box.placeholder
    return lines.fit(text, box.cells), "bold" if box.text else "faint"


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
        self.fields: list[Field] = []
        self._boxes: list[Box] = []
        self._begun = False  # something has been typed since the focus came here
        self._spelled = ""  # the start of a choice, as typed so far
        self._aside: tuple[str, dict[str, Said], str] | None = None  # a field, the values, hotkeys

    def build(self) -> list[Field]:
        """Every field as things stand. A value in `typed` wins over what would be offered."""
        raise NotImplementedError

    def submit(self) -> None:
        raise NotImplementedError

    def notes(self, cells: int) -> list[Text]:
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

    def worded(self, text: str) -> str:
        """The rules name a value by its key in a file. Here it is a field."""
        names = {_own_name(each): each.label for each in self.fields if "/" not in each.name}
        names |= {_own_name(each): each.section for each in self.fields if "/" in each.name}
        return re.sub(
            r"`(\w+)`(: item \d+(?=:))?", lambda found: names.get(found[1]) or found[0], text
        )

    def rebuild(self) -> None:
        self.fields = self.build()
        if not self.focused:
            self.go_to(self.first_field())

    def go_to(self, name: str) -> None:
        if name != self.focus:
            self._aside = None  # a key that led elsewhere was a hotkey
        self.focus, self._spelled, self.caret, self._begun = name, "", "all", False

    def put(self, name: str, value: Said) -> None:
        self.typed[name] = value
        self.rebuild()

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

    def _leap(self, way: int) -> None:
        """To the start of the next section that way, or else to the end."""
        self.unfolded = self.unfolded or way > 0
        if not (shown := self.shown):
            return
        at = [each.name for each in shown].index(self.focus)
        starts = [n for n, it in enumerate(shown) if not n or it.section != shown[n - 1].section]
        stops = (stop for stop in [*starts, len(shown) - 1][::way] if (stop - at) * way > 0)
        self.move(next(stops, at) - at)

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

    @property
    def _typing(self) -> bool:
        return bool(self.focused and self.focused.takes in (Takes.TEXT, Takes.DIGITS))

    def passes(self, key: str) -> str:
        if not (field := self.focused) or not self._typing:
            return ""
        if key in _OWN_KEYS:
            return ""
        if field.takes is Takes.TEXT:
            return "\n" if key == "ctrl+n" else key
        return "" if len(key) == 1 and (self.is_hotkey(key) or self._set_aside()) else key

    def pastes(self, text: str) -> str:
        return printable(text) if self._typing else ""

    def edited(self, text: str) -> None:
        self._aside, self._begun = None, bool(text)
        if self.focused and text != self.focused.value:
            self.put(self.focus, text)

    def press(self, key: str) -> None:
        field = self.focused
        if field and field.takes is Takes.DIGITS and len(key) == 1:
            self._press_in_number(key)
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
        elif key in _MOVES:
            self.move(_MOVES[key])
        elif key in _LEAPS:
            self._leap(_LEAPS[key])
        elif field and key in _TURNS:
            self.cycle(field, _TURNS[key])
        else:
            self.hotkey(key)

    def _set_aside(self) -> tuple[str, dict[str, Said], str] | None:
        return self._aside if self._aside and self._aside[0] == self.focus else None

    def _press_in_number(self, key: str) -> None:
        """A hotkey in the middle of a number was none: 5+3 is a sum, and 1b7 will be refused."""
        if self.is_hotkey(key):
            if self._begun:
                field, values, keys = self._set_aside() or (self.focus, dict(self.typed), "")
                self._aside = field, values, keys + key
            self.hotkey(key)
        else:
            self.append(key)

    def append(self, text: str) -> None:
        """Add to the field, after any keys that turn out to have been no hotkeys."""
        if aside := self._set_aside():
            _, self.typed, keys = aside
            text = keys + text
        self.edited(self.text(self.focus) + text if self._begun else text)
        self.caret = "end"

    def click(self, x: int, y: int) -> None:
        if not (box := next((each for each in self._boxes if each.y == y), None)):
            return
        again = box.name == self.focus
        self.go_to(box.name)
        if self._typing and x >= box.x:
            self.caret = None if again else len(set_cell_size(box.text, x - box.x).rstrip())
        elif self.focused and (again or self.focused.takes is Takes.TICK):
            self.cycle(self.focused, 1)

    def contents(self, cells: int) -> Contents:
        shown, boxes, section = self.shown, [], ""
        found, spilled = list[Text](), list[Text]()
        labels = min(24, max((cell_len(each.label) for each in shown), default=0))
        usual = (
            14 if all(each.takes is Takes.DIGITS for each in shown) else 18 if cells < 90 else 26
        )
        for field in shown:
            if field.section != section and (section := field.section):
                found.append(
                    Text.assemble(
                        (f"{section} ", "bold"), ("─" * (cells - cell_len(section) - 2), "faint")
                    )
                )
            box = self._box(field, labels + 3, len(found), usual, cells - labels - 4)
            focused = field.name == self.focus
            row = Text.assemble(
                ("▶ " if focused else "  ", "key"),
                (lines.fit(field.label, labels), "acting" if focused else "dim"),
                " ",
                ("", "") if focused else _as_text(box),
                " " * (box.cells + 1 if focused else 1),
            )
            hint = _hint(field)
            if field.spills and Text.assemble(row, hint).cell_len > cells and len(spilled) < 4:
                spilled += lines.wrap(Text.assemble((f"{field.label} ", "dim"), hint), cells, 2)
                hint = hint[: hint.spans[0].end]
            found += [lines.clip(Text.assemble(row, hint), cells), *[Text()] * (box.rows - 1)]
            boxes.append(box)
        below = self.fault_lines(cells) or [*spilled, *self.notes(cells)]
        if below and shown:
            below = [Text.styled("─" * cells, "faint"), *below]
        self._boxes = boxes
        return Contents(
            found, next((it for it in boxes if it.name == self.focus), None), notes=below
        )

    def _box(self, field: Field, x: int, y: int, usual: int, room: int) -> Box:
        text = field.value
        if field.takes is Takes.TICK:
            return Box(field.name, x, y, usual, text, kind="tick")
        if "\n" in text and field.name == self.focus:
            return Box(
                field.name,
                x,
                y,
                room,
                text,
                kind="lines",
                rows=min(MOST_LINES, text.count("\n") + 1),
            )
        if field.takes is Takes.CHOICE and field.name == self.focus:
            text = f"‹ {text or field.placeholder or 'none'} ›"
        size = min(room, max(cell_len(text or field.placeholder) + 2, usual))
        return Box(field.name, x, y, size, text, field.placeholder or "·")

    def key_hints(self) -> list[tuple[str, str]]:
        takes, found = self.focused.takes if self.focused else None, []
        if takes is Takes.CHOICE:
            found.append(("←→", "change"))
        if takes is Takes.TICK:
            found.append(("Space", "tick"))
        if len(self.fields) > 1:
            found.append(
                ("↑↓", "fields, more below" if len(self.fields) > len(self.shown) else "fields")
            )
        return found

    def foot(self) -> Text:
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

    def notes(self, cells: int) -> list[Text]:
        return lines.wrap(Text.styled(self._text, "dim"), cells) if self._text else []

    def submit(self) -> None:
        self._then({each.name: each.value for each in self.fields})
        self.close()
