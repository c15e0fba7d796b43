"""The modal that shows any form, with one of Textual's widgets for each field."""

import math
from collections.abc import Callable, Hashable
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Select, TextArea

from tracker.tui.forms.form import FieldType, Form, as_field_text
from tracker.tui.jobs import Jobs
from tracker.tui.modals.base import Modal
from tracker.tui.widgets.fields import FieldRow, SectionHeading, most_lines
from tracker.views import lines

MAX_LABEL_WIDTH = 24
MAX_ROWS_SPACED = 10  # in a tall window
MAX_ROWS_BESIDE_LONG_NOTES = 3


class FormModal(Modal[None]):
    """The form decides what the fields are, and which has the focus. This keeps the widgets in
    step with it, and passes on what the GM does."""

    AUTO_FOCUS = ""
    DEFAULT_CLASSES = "bottom"
    # These have priority because the fields' widgets bind some of the same keys.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", priority=True),
        Binding("ctrl+s", "submit", priority=True),
        Binding("tab", "move(1)", priority=True),
        Binding("shift+tab", "move(-1)", priority=True),
        Binding("down", "leave_field(1)", priority=True),
        Binding("up", "leave_field(-1)", priority=True),
        Binding("pagedown", "move_by_section(1)", priority=True),
        Binding("pageup", "move_by_section(-1)", priority=True),
        Binding("ctrl+f", "hotkey('ctrl+f')", priority=True),
        Binding("ctrl+r", "hotkey('ctrl+r')", priority=True),
        Binding("ctrl+n", "new_line", priority=True),
        Binding("right", "cycle(1)"),
        Binding("left", "cycle(-1)"),
    ]
    TAKES_MULTILINE_PASTE = True
    form: Form[Any]

    def __init__(self) -> None:
        super().__init__("")
        self._fields = VerticalGroup(id="fields")
        self._rows: dict[Hashable, Widget] = {}
        self._page, self._pages = 0, 1  # of the notes

    def load(
        self,
        form: Form[Any],
        submit: Callable[[Any], object],
        notes: Callable[[Jobs], list[Text]] | None = None,
    ) -> None:
        """Set the form to show. `submit` gets its result; if it refuses, the form stays open."""
        self.form, self._submit, self._form_notes = form, submit, notes or form.notes
        self.heading, self.override_hint, self.error = form.title, form.override_hint, ""
        self._page, self._pages = 0, 1
        if self.is_mounted:
            self.dialog.scroll_home(animate=False, immediate=True)

    def compose_body(self) -> ComposeResult:
        self._rows = self._matching_rows()
        with self._fields:
            yield from self._rows.values()

    def draw_bottom(self, width: int) -> list[Text]:
        notes = self._one_page_of(super().draw_bottom(width))
        return [Text.styled("─" * width, "faint"), *notes] if notes and self._rows else notes

    def _one_page_of(self, notes: list[Text]) -> list[Text]:
        height = self.app.size.height  # the shares of it are those of modals.tcss
        rows = [min(it.value.count("\n") + 1, most_lines(height)) for it in self.form.visible]
        room = height * 8 // 10 - 2 - sum(rows[:MAX_ROWS_BESIDE_LONG_NOTES])  # 2 for the border
        room = max(2, min(room, height * 6 // 10) - 2)  # 2 for the rule and the page's number
        is_long = self.form.has_long_notes and len(notes) > room + 1
        self._pages = math.ceil(len(notes) / room) if is_long else 1
        self._page = min(self._page, self._pages - 1)
        if not is_long:
            return notes
        page = [*notes[self._page * room :], *[Text()] * room][:room]
        return [*page, lines.hints(("PgDn PgUp", f"page {self._page + 1} of {self._pages}"))]

    def notes(self) -> list[Text]:
        return self._form_notes(self.jobs)

    def show_error(self, message: str) -> None:
        self.error = self.form.with_labels(message)

    def takes_as_text(self, character: str) -> bool:
        return self.form.is_text(character)

    def key_hints(self) -> Text:
        form = self.form
        enter = "Enter", "next" if form.enter_advances else form.submit_label
        return lines.hints(enter, *form.key_hints(), ("Esc", "cancel"))

    def redraw(self) -> None:
        if self._fields.is_mounted:
            self.heading, self.target = self.form.title, self.form.target
            self._update_rows()
            self._update_focus()
        lines_before = self._notes.line_count
        super().redraw()
        if self._notes.line_count > lines_before and (row := self._focused_row):
            # Longer notes take their lines from the fields.
            self.call_after_refresh(row.scroll_visible, animate=False)

    def _matching_rows(self) -> dict[Hashable, Widget]:
        """Return a row for each visible field and section, reusing the rows that there are."""
        fields, rows = self.form.visible, dict[Hashable, Widget]()
        label_width = max((cell_len(field.label) for field in fields), default=0)
        for field in fields:
            if (title := field.section) and title not in rows:
                rows[title] = self._rows.get(title) or SectionHeading(title)
            row = self._rows.get(key := FieldRow.key_for(field))
            row = rows[key] = row if isinstance(row, FieldRow) else FieldRow(field)
            row.show(self.form, field, min(label_width, MAX_LABEL_WIDTH))
        self._fields.set_class(len(rows) <= MAX_ROWS_SPACED, "short")
        return rows

    def _update_rows(self) -> None:
        old, new = self._rows, self._matching_rows()
        if list(old) == list(new):
            return
        self._rows, places = new, {row: place for place, row in enumerate(new.values())}
        for row in (row for row in old.values() if row not in places):
            row.display = False
            row.remove()
        mounting = self._fields.mount_all(row for key, row in new.items() if key not in old)
        self._fields.sort_children(key=lambda row: places.get(row, -1))
        # The modal takes no other message until the new rows are there, and one has the focus.
        self.call_next(mounting)
        self.call_next(self._update_focus)

    @property
    def _field_rows(self) -> list[FieldRow]:
        return [row for row in self._rows.values() if isinstance(row, FieldRow)]

    @property
    def _focused_row(self) -> FieldRow | None:
        return next((row for row in self._field_rows if row.field.name == self.form.focus), None)

    def _update_focus(self) -> None:
        """Give the focus to the form's field, unless the GM has just clicked on another."""
        row, cursor = self._focused_row, self.form.cursor
        lost = not any(row.has_focus_within for row in self._field_rows)
        if row and row.is_mounted and (lost or cursor is not None):
            self.form.cursor = None
            row.take_focus(cursor)

    def on_descendant_focus(self) -> None:
        """Follow the focus when the mouse has moved it."""
        row = next((row for row in self._field_rows if row.has_focus_within), None)
        if row and row is not self._focused_row and self.form.cursor is None:
            with self.tracker.handling_input():
                self.form.move_to(row.field.name)
                self.form.cursor = None

    def on_click(self, event: events.Click) -> None:
        is_outside = self.get_widget_at(*event.screen_offset)[0] is self
        if is_outside and (who := self.tracker.combatant_at(event.screen_offset)):
            with self.tracker.handling_input():
                self.form.pick(who)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the list of a `Select` is open, it gets every key. In a text of several lines, up
        and down move the cursor until it is at the edge."""
        row = self._focused_row
        if action == "leave_field" and row and isinstance(area := row.widget, TextArea):
            return area.cursor_at_last_line if parameters == (1,) else area.cursor_at_first_line
        return not (row and isinstance(row.widget, Select) and row.widget.expanded)

    @on(Input.Changed)
    @on(Select.Changed)
    @on(Checkbox.Changed)
    @on(TextArea.Changed)
    def _read_edit(self, event: Input.Changed) -> None:
        row = next((row for row in self._field_rows if row.widget is event.control), None)
        if row and (value := row.take_edit()) is not None:
            with self.tracker.handling_input():
                self.form.reset_pending_keys()
                self.form.set(row.field.name, value)

    def on_key(self, event: events.Key) -> None:
        character, row = event.character if event.is_printable else None, self._focused_row
        if character and row and self.form.handles(character):
            event.stop()
            with self.tracker.handling_input():
                self.form.press(character, row.is_mid_text)
        elif not character:
            with self.tracker.handling_input():
                self.form.reset_pending_keys()

    def on_paste(self, event: events.Paste) -> None:
        with self.tracker.handling_input():
            if rest := self.form.paste(event.text):
                self._insert(self._on_its_own_line(as_field_text(rest)))

    def _on_its_own_line(self, pasted: str) -> str:
        """Keep several pasted lines from running on from the word before the cursor."""
        before = self._focused_row.before_cursor() if self._focused_row else ""
        return "\n" + pasted if "\n" in pasted.strip() and before[-1:].strip() else pasted

    def action_new_line(self) -> None:
        if self.form.focused and self.form.focused.type is FieldType.TEXT:
            self._insert("\n")

    def _insert(self, text: str) -> None:
        row = self._focused_row
        if row and isinstance(row.widget, TextArea):
            row.widget.insert(text)
        elif row and (parts := row.around_cursor()):
            self.form.reset_pending_keys()
            self.form.set(self.form.focus, parts[0] + text + parts[1])
            self.form.put_cursor(len(parts[0] + text))

    def action_enter(self) -> None:
        was_waiting = self.form.is_waiting_for_key
        self.form.reset_pending_keys()
        if was_waiting:
            return
        if self.form.enter_advances:
            self.form.advance()
        else:
            self.action_submit()

    def action_submit(self) -> None:
        self._submit(self.form.result())
        self.close()

    def action_move(self, step: int) -> None:
        self.form.reset_pending_keys()
        self.form.move(step)

    action_leave_field = action_move

    def action_move_by_section(self, direction: int) -> None:
        self.form.reset_pending_keys()
        if self._pages > 1:
            self._page = (self._page + direction) % self._pages
        else:
            self.form.move_by_section(direction)

    def action_cycle(self, step: int) -> None:
        if self.form.focused:
            self.form.cycle(self.form.focused, step)

    def action_hotkey(self, key: str) -> None:
        self.form.reset_pending_keys()
        if hotkey := self.form.hotkeys().get(key):
            hotkey()


def modal_for(
    app: App[Any],
    form: Form[Any],
    submit: Callable[[Any], object],
    notes: Callable[[Jobs], list[Text]] | None,
) -> FormModal:
    """Return a modal with the form loaded.

    Mounting widgets takes most of the time that a form needs to open. So a form with a `reuse_id`
    gets an installed screen, which Textual keeps alive after it is dismissed.
    """
    name = f"form {form.reuse_id}"
    if form.reuse_id and not app.is_screen_installed(name):
        app.install_screen(FormModal(), name)
    modal = app.get_screen(name, FormModal) if form.reuse_id else FormModal()
    modal.load(form, submit, notes)
    return modal
