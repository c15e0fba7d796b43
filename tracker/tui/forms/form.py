"""The model of a form: its fields, what has been typed, and which field has the focus."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from rich.text import Text

from tracker.commands.parser.kinds import YES
from tracker.model.combatant import NOBODY
from tracker.model.refusal import Refusal
from tracker.model.text import printable_with_tabs, quote_briefly
from tracker.model.verb import TypedValue
from tracker.tui.jobs import Jobs

Result = TypeVar("Result")
Hotkeys = dict[str, Callable[[], object]]
Cursor = tuple[int, int]  # the start and end of the selection in a text field


class FieldType(Enum):
    TEXT = auto()
    NUMBER = auto()  # text, in which the form's hotkeys work before and after the number
    CHOICE = auto()
    CHECKBOX = auto()


class Field(NamedTuple):
    """One row of a form. Its value is always text: a ticked checkbox has `YES`."""

    name: str
    label: str
    type: FieldType = FieldType.TEXT
    value: str = ""
    hint: Text | str = ""
    choices: Sequence[str] = ()
    placeholder: str = ""
    wrap_hint: bool = False  # a long hint takes more lines, instead of being cut short
    rare: bool = False  # hidden until the form is expanded
    wanted: bool = False  # it lacks something that the form asks for, so Enter stops at it
    section: str = ""
    validate: Callable[[str], object] | None = None  # raises a Refusal for text it cannot read

    @property
    def is_partly_filled(self) -> bool:
        """Whether it has only some of its totals, and no space at its end to ask for the next."""
        return self.wanted and self.value[-1:] not in ("", " ")

    def choices_starting(self, letters: str) -> list[str]:
        return [choice for choice in self.choices if choice.lower().startswith(letters.lower())]


def checkbox(name: str, label: str, ticked: bool = False, hint: Text | str = "") -> Field:
    return Field(name, label, FieldType.CHECKBOX, YES if ticked else "", hint)


def as_text(value: TypedValue) -> str:
    """Return a field's value as it is shown. Several names are joined with commas."""
    return value if isinstance(value, str) else ", ".join(value)


def as_field_text(pasted: str) -> str:
    """Return pasted text as a field can show it. Only a field of several lines can show tabs."""
    text = printable_with_tabs(pasted)
    return text if "\n" in text else text.replace("\t", "  ")


def with_choices(hint: str, choices: Iterable[str]) -> str:
    """Return a hint followed by the list of choices."""
    return ": ".join(filter(None, [hint, " · ".join(filter(None, choices))]))


def in_sections(
    fields: Iterable[Field], sections: Mapping[str, str], default: str = ""
) -> list[Field]:
    """Sort fields under headings. `sections` gives each heading the names of its fields.

    Other fields go under `default`, which comes first unless `sections` gives it a place.
    """
    heading = {name: section for section, names in sections.items() for name in names.split()}
    placed = [field._replace(section=heading.get(base_name(field), default)) for field in fields]
    order = [*([] if default in sections else [default]), *sections]
    return sorted(placed, key=lambda field: order.index(field.section))


def base_name(field: Field) -> str:
    """Return "weapons" for "key:weapons/0"."""
    return field.name.rpartition(":")[2].partition("/")[0]


class _AfterNumber(NamedTuple):
    """Hotkeys that were pressed after a number, and the form's values from before them."""

    values: dict[str, TypedValue]
    characters: str


class Form(Generic[Result]):
    """The base of all forms. A subclass writes `build_fields` and `result`."""

    submit_label = "do it"
    override_hint = "add `force`"  # how the GM can override a rule's refusal
    reuse_id = ""  # forms with the same id share a modal, which then opens faster
    has_long_notes = False  # they are shown a page at a time
    target = NOBODY  # the id of the combatant whose card the board should show

    def __init__(self, title: str, values: Mapping[str, TypedValue] | None = None) -> None:
        self.title = title
        self.typed: dict[str, TypedValue] = dict(values or {})  # these win over the default values
        self.expanded = False  # whether rare fields are shown
        self.focus = ""  # the name of a field
        self.cursor: Cursor | None = None  # the modal moves the cursor there, and clears this
        self._choice_prefix = ""  # the letters of a choice that have been typed so far
        self.after_number: _AfterNumber | None = None
        self.fields: list[Field] = []
        self.refresh()

    def build_fields(self) -> list[Field]:
        """Return every field, given the values typed so far. It is called after each change."""
        raise NotImplementedError

    def result(self) -> Result:
        """Return what the form submits, or raise a Refusal."""
        raise NotImplementedError

    def notes(self, jobs: Jobs) -> list[Text]:
        """Return the paragraphs under the fields. Slow ones are computed by `jobs`."""
        return []

    def hotkeys(self) -> Hotkeys:
        """Return what each character does when it is typed outside a text field."""
        return {}

    def paste(self, text: str) -> str:
        """Return the part of a paste that goes into the focused field."""
        return text

    def pick(self, combatant_id: int) -> None:
        """Handle a click on a combatant's row, behind the form."""

    # Values

    def text(self, name: str, default: str = "") -> str:
        return as_text(self.typed.get(name, default))

    def set(self, name: str, value: TypedValue) -> None:
        self.typed[name] = value
        self.refresh()

    def refresh(self) -> None:
        self.fields = self.build_fields()
        if not self.focused:
            self.go_to(self.first_field())

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    def cycle(self, field: Field, step: int = 1) -> None:
        """Change a field to its next or previous choice."""
        choices = ("", YES) if field.type is FieldType.CHECKBOX else field.choices
        if choices:
            index = choices.index(field.value) if field.value in choices else -max(0, step)
            self.set(field.name, choices[(index + step) % len(choices)])

    def with_labels(self, message: str) -> str:
        """Return a message from the rules, with each `key` in it replaced by its field's label."""
        labels = {
            base_name(field): base_name(field).capitalize() if "/" in field.name else field.label
            for field in self.fields
        }
        return re.sub(
            r"`(\w+)`(: item \d+(?=:))?", lambda found: labels.get(found[1]) or found[0], message
        )

    # The focus

    @property
    def focused(self) -> Field | None:
        return self.field(self.focus)

    @property
    def visible(self) -> list[Field]:
        return [it for it in self.fields if self.expanded or not it.rare or it.name == self.focus]

    def first_field(self) -> str:
        """Return the name of the field that has the focus when the form opens."""
        return self.visible[0].name if self.visible else ""

    def go_to(self, name: str) -> None:
        if name != self.focus:
            self.after_number = None
        self.focus, self._choice_prefix = name, ""
        self.cursor = 0, len(self.focused.value) if self.focused else 0

    def move_to(self, name: str) -> None:
        """Move the focus because the GM asked. Hints can depend on where it is."""
        self.go_to(name)
        self.refresh()

    def move(self, step: int) -> None:
        """Move the focus by some fields. Moving past the last one shows the rare fields."""
        if self.visible and step > 0 and self.focus == self.visible[-1].name:
            self.expanded = True
        if len(names := [field.name for field in self.visible]) > 1:
            self.move_to(names[(names.index(self.focus) + step) % len(names)])

    def move_by_section(self, direction: int) -> None:
        """Move the focus to the start of the next or previous section, or else to the end."""
        self.expanded = self.expanded or direction > 0
        if not (fields := self.visible):
            return
        here = [field.name for field in fields].index(self.focus)
        starts = [n for n, it in enumerate(fields) if not n or it.section != fields[n - 1].section]
        stops = [*starts, len(fields) - 1][::direction]
        self.move(next((stop - here for stop in stops if (stop - here) * direction > 0), 0))

    def _wanted_next(self) -> list[str]:
        """Return the fields that still want something, starting from the focus.

        Once the GM leaves one of them empty, only those that are partly filled still count.
        """
        names = [field.name for field in self.fields]
        here = names.index(self.focus) if self.focus in names else 0
        wanted = [it for it in (*self.fields[here:], *self.fields[:here]) if it.wanted]
        if self.focused in wanted[:1] and not wanted[0].is_partly_filled:
            return [it.name for it in wanted if it.is_partly_filled]
        return [it.name for it in wanted]

    @property
    def enter_advances(self) -> bool:
        """Enter goes on to what is still wanted, and submits when there is none."""
        return bool(self._wanted_next())

    def advance(self) -> None:
        if (name := self._wanted_next()[0]) != self.focus:
            self.go_to(name)
            self.refresh()
        if self.focused and self.focused.is_partly_filled:  # a list, with more items to come
            self.append(" ", mid_number=True)

    # Typing

    def is_text(self, character: str) -> bool:
        """Whether the focused field would read a character as text, in whatever alphabet."""
        field = self.focused
        return bool(field and (field.type is FieldType.TEXT or self._spelling(character)))

    def handles(self, character: str) -> bool:
        """Whether a character goes to `press`, and not to the focused field's widget."""
        field = self.focused
        if not field or field.type is FieldType.TEXT:
            return False
        if field.type is FieldType.NUMBER:
            return bool(self.after_number) or character in self.hotkeys()
        return character != " " or bool(self._spelling(character))

    def press(self, character: str, mid_number: bool) -> None:
        """Handle a character. `mid_number` says that the GM has begun to type in this field."""
        field, hotkey = self.focused, self.hotkeys().get(character)
        assert field
        prefix, self._choice_prefix = self._choice_prefix, ""
        if prefix and (matches := field.choices_starting(prefix + character)):
            self.set(field.name, matches[0])
            self._choice_prefix = prefix + character
        elif hotkey:
            if field.type is FieldType.NUMBER and mid_number:
                self.remember_hotkey(character)
            hotkey()
        elif field.type is FieldType.NUMBER:
            self.append(character, mid_number)
        else:
            self.choose_by_initial(character)

    def _spelling(self, character: str) -> list[str]:
        """Return the choices that a character would pick in the focused field."""
        starting = self.focused.choices_starting if self.focused else lambda letters: []
        return starting(self._choice_prefix + character) or starting(character)

    def choose_by_initial(self, letter: str) -> None:
        """Pick the next choice that starts with a letter."""
        field = self.focused
        assert field
        if not (matches := field.choices_starting(letter)):
            keys = "Space" if field.type is FieldType.CHECKBOX else "← and →"
            raise Refusal(f"{field.label} takes no {quote_briefly(letter)}. Change it with {keys}.")
        index = matches.index(field.value) + 1 if field.value in matches else 0
        self.set(field.name, matches[index % len(matches)])
        self._choice_prefix = letter

    def remember_hotkey(self, character: str) -> None:
        """Note a hotkey that follows a number, so that `append` can take it back."""
        values, earlier = self.after_number or (dict(self.typed), "")
        self.after_number = _AfterNumber(values, earlier + character)

    def append(self, text: str, mid_number: bool) -> None:
        """Type into the focused number field.

        Hotkeys in the middle of a number were no hotkeys, so they are undone and become text:
        5+3 is a sum, and 1b7 will be refused.
        """
        if self.after_number:
            self.typed, text = self.after_number.values, self.after_number.characters + text
        self.reset_pending_keys()
        self.set(self.focus, self.text(self.focus) + text if mid_number else text)
        self.put_cursor(len(self.text(self.focus)))

    def put_cursor(self, position: int) -> None:
        self.cursor = position, position

    @property
    def is_waiting_for_key(self) -> bool:
        """Whether a hotkey needs one more character. Enter then only gives up on it."""
        return False

    def reset_pending_keys(self) -> None:
        """Forget the characters typed so far, when a key comes that is not a character."""
        self._choice_prefix, self.after_number = "", None

    def key_hints(self) -> list[tuple[str, str]]:
        """Return the keys to show on the form's lower edge, between Enter and Esc."""
        by_type = {FieldType.CHOICE: ("←→", "change"), FieldType.CHECKBOX: ("Space", "tick")}
        hints = [by_type[it.type] for it in [self.focused] if it and it.type in by_type]
        if len(self.fields) > 1:
            hidden = len(self.fields) > len(self.visible)
            hints.append(("↑↓", "fields, more below" if hidden else "fields"))
        return hints


class SimpleForm(Form[dict[str, str]]):
    """A form with a fixed list of fields. Its result is their values, by name."""

    def __init__(
        self, title: str, fields: Sequence[Field], submit_label: str = "do it", note: str = ""
    ) -> None:
        self._fields, self.submit_label, self._note = fields, submit_label, note
        super().__init__(title)

    def build_fields(self) -> list[Field]:
        return [field._replace(value=self.text(field.name, field.value)) for field in self._fields]

    def notes(self, jobs: Jobs) -> list[Text]:
        return [Text.styled(self._note, "dim")] if self._note else []

    def result(self) -> dict[str, str]:
        return {field.name: field.value for field in self.fields}
