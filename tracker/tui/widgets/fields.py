"""The rows of a form: a label, one of Textual's input widgets, and a hint."""

from collections.abc import Callable, Hashable
from typing import Any

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.containers import HorizontalGroup
from textual.validation import Function
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Select, Static, TextArea
from textual.widgets.input import Selection

from tracker.commands.parser.kinds import YES
from tracker.model.refusal import Refusal
from tracker.tui.forms.form import Cursor, Field, FieldType, Form
from tracker.tui.widgets.panel import TextPanel
from tracker.views import lines

MIN_FIELD_WIDTH = 20
MIN_HINT_WIDTH = 28  # a longer hint may be cut short, except while its field has the focus


def most_lines(screen_height: int) -> int:
    """Return how tall a field of several lines may grow. In CSS, `vh` would not limit its row."""
    return screen_height // 5


class LineInput(Input):
    def __init__(self, value: str = "", **options: Any) -> None:
        super().__init__(value, select_on_focus=False, **options)
        self.cursor_blink = False  # a blinking cursor would keep an idle screen repainting

    def set_text(self, text: str) -> None:
        self.value, self.cursor_position = text, len(text)


class FieldInput(LineInput):
    """Lets the form's hotkeys, and pastes, bubble up to the modal."""

    form: Form[Any]

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and self.form.handles(event.character or ""):
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # an Input would keep only the first line


class FieldTextArea(TextArea):
    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()  # the modal inserts it


class FieldCheckbox(Checkbox):
    """Textual's own shows whether it is ticked only by colour, which some terminals lack."""

    BUTTON_LEFT = BUTTON_RIGHT = ""

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        return "[x]" if self.value else "[ ]"


class SectionHeading(Static):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.border_title = Text(f" {title} ")


class FieldRow(HorizontalGroup):
    def __init__(self, field: Field) -> None:
        self.field = field
        self.widget = _new_widget(field)
        self._agreed_value = field.value  # the last one that the form and the widget agreed on
        self._label_text = Text()
        self._label_panel = TextPanel(None, lambda width: [self._label_text])
        self._hint_panel = TextPanel(None, self._draw_hint, classes="hint")
        self._wraps = False
        super().__init__(self._label_panel, self.widget, self._hint_panel)

    def _draw_hint(self, width: int) -> list[Text]:
        hint = self.field.hint
        hint = Text.styled(hint, "dim") if isinstance(hint, str) else hint
        return lines.wrap(hint, width) if self._wraps else [lines.clip(hint, width)]

    @staticmethod
    def key_for(field: Field) -> Hashable:
        """Return a key that is equal for fields that can share a row's widgets."""
        options = _options(field) if field.type is FieldType.CHOICE else ()
        return field.name, field.type, "\n" in field.value, options

    def show(self, form: Form[Any], field: Field, label_width: int) -> None:
        self.field, widget, focused = field, self.widget, field.name == form.focus
        self._wraps = field.wrap_hint or (focused and len(field.hint) > MIN_HINT_WIDTH)
        self.set_class(self._wraps or isinstance(widget, TextArea), "tall")
        self._label_text = Text.assemble(
            ("▶ " if focused else "  ", "key"),
            (lines.fit(field.label, label_width), "acting" if focused else "dim"),
        )
        self._label_panel.styles.width = self._label_text.cell_len
        self._label_panel.redraw()
        self._hint_panel.redraw()
        if isinstance(widget, FieldInput):
            widget.form, widget.placeholder = form, field.placeholder or "·"
        if isinstance(widget, TextArea):
            widget.styles.max_height = most_lines(self.app.size.height)
            widget.show_line_numbers = form.has_long_notes  # a fault names its line
        else:
            widget.styles.width = max(
                MIN_FIELD_WIDTH, cell_len(field.value or field.placeholder) + 3
            )
        # What the GM has just typed may not have reached the form yet, and must not be undone.
        if field.value != self._agreed_value:
            self._agreed_value = field.value
            _write(widget, field.value)

    def take_edit(self) -> str | None:
        """Return the widget's value, if the GM has changed it since the form last saw it."""
        old, self._agreed_value = self._agreed_value, _read(self.widget)
        return None if old == self._agreed_value else self._agreed_value

    @property
    def is_mid_text(self) -> bool:
        """Whether a character would be added to the text, and not replace it."""
        return (
            isinstance(self.widget, Input)
            and bool(self._agreed_value)
            and self.widget.selection.is_empty
        )

    def around_cursor(self) -> tuple[str, str] | None:
        """Return the text before and after the selection, if this is a one-line text field."""
        if not isinstance(self.widget, Input):
            return None
        start, end = sorted(self.widget.selection)
        return self.widget.value[:start], self.widget.value[end:]

    def before_cursor(self) -> str:
        if isinstance(self.widget, TextArea):
            return self.widget.get_text_range((0, 0), self.widget.cursor_location)
        return (self.around_cursor() or [""])[0]

    def take_focus(self, cursor: Cursor | None) -> None:
        widget = self.widget
        self.screen.set_focus(widget, scroll_visible=False)
        self.scroll_visible(animate=False)
        if cursor and isinstance(widget, Input):
            widget.selection = Selection(*cursor)
        elif cursor and isinstance(widget, TextArea):
            before = widget.text[: cursor[1]].split("\n")
            widget.move_cursor((len(before) - 1, len(before[-1])))

    def on_click(self) -> None:
        """A click on the label or the hint selects the field."""
        if not self.has_focus_within:
            self.take_focus((0, len(self.field.value)))


def _options(field: Field) -> tuple[str, ...]:
    """Return the choices, and also the value if it is not one of them, as with several names."""
    return tuple(dict.fromkeys([*field.choices, field.value]))


def _new_widget(field: Field) -> Widget:
    if field.type is FieldType.CHECKBOX:
        return FieldCheckbox(value=bool(field.value))
    if field.type is FieldType.CHOICE:
        # Text, because Textual would read a plain string as markup.
        options = [(Text(option or "·"), option) for option in _options(field)]
        return Select(options, value=field.value, allow_blank=False)
    if "\n" in field.value:
        area = FieldTextArea(field.value, highlight_cursor_line=False)
        area.cursor_blink = False
        return area
    if field.validate:
        return FieldInput(field.value, validators=Function(_accepts(field.validate)))
    return FieldInput(field.value, validate_on=["submitted"])  # each validation restyles it


def _accepts(validate: Callable[[str], object]) -> Callable[[str], bool]:
    def accepts(text: str) -> bool:
        try:
            validate(text)
        except Refusal:
            return False
        return True

    return accepts


def _read(widget: Any) -> str:
    if isinstance(widget, Checkbox):
        return YES if widget.value else ""
    return str(widget.text if isinstance(widget, TextArea) else widget.value)


def _write(widget: Any, value: str) -> None:
    if isinstance(widget, TextArea):
        widget.text = value
    elif isinstance(widget, LineInput):
        widget.set_text(value)
    else:
        widget.value = bool(value) if isinstance(widget, Checkbox) else value
