"""The base of every modal: a framed dialog with a title, notes, and key hints on its lower edge."""

import re
from typing import ClassVar, TypeVar, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen

from tracker.model.combatant import NOBODY
from tracker.tui.app_interface import AppInterface
from tracker.tui.jobs import Jobs
from tracker.tui.restyling import Restyling
from tracker.tui.theme import styles_of
from tracker.tui.widgets.panel import TextPanel
from tracker.views import lines

Result = TypeVar("Result")


class Dialog(VerticalScroll, can_focus=False, inherit_bindings=False):
    def on_resize(self) -> None:
        """The board keeps its log in view above a dialog, so it needs to know the new height."""
        cast(AppInterface, self.app).redraw()


class Modal(ModalScreen[Result]):
    """A subclass writes `compose_body`, and may add `notes` and `key_hints`."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "cancel", "Cancel", priority=True)
    ]
    override_hint = "add `force`"  # how the GM can override a rule's refusal here
    TAKES_MULTILINE_PASTE: ClassVar[bool] = False
    target = NOBODY  # the id of the combatant whose card the board should show

    def __init__(self, title: str, id: str | None = None) -> None:
        super().__init__(id=id)
        self.heading = title
        self.error = ""  # a refusal, which is shown in place of the notes until the next key
        self.jobs = Jobs(self, self.redraw)
        self.dialog = Dialog()
        self._restyling = Restyling()
        self._notes = TextPanel("notes", self.draw_bottom)
        self._border: tuple[Text, Text] | None = None

    @property
    def tracker(self) -> AppInterface:
        return cast(AppInterface, self.app)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        self._restyling.limit(event, self.app.theme)

    def compose(self) -> ComposeResult:
        with self.dialog:
            yield from self.compose_body()
            yield self._notes

    def compose_body(self) -> ComposeResult:
        return ()

    def notes(self) -> list[Text]:
        """Return the paragraphs at the bottom of the dialog. They do not scroll."""
        return []

    def key_hints(self) -> Text:
        return lines.hints(("Esc", "close"))

    def takes_as_text(self, character: str) -> bool:
        """Whether a character is text here. If not, another alphabet's letter acts as a key."""
        return bool(self.focused and self.focused.check_consume_key(character, character))

    def draw_notes(self, width: int) -> list[Text]:
        notes = self.notes()
        return [line for it in notes for line in lines.wrap(it, width, 2 if notes[1:] else 0)]

    def draw_bottom(self, width: int) -> list[Text]:
        if self.error:
            return lines.wrap(Text.styled(f"✕ {self.error}", "bad bold"), width, 2)
        return self.draw_notes(width)

    def show_error(self, message: str) -> None:
        self.error = message

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        """Bring the widgets up to date. The app calls this after everything that the GM does."""
        if not self.dialog.is_attached or not self.is_active:
            return
        styles = styles_of(self.app)
        border = styles.apply(Text.styled(self.heading, "acting")), styles.apply(self.key_hints())
        if border != self._border:
            self.dialog.border_title, self.dialog.border_subtitle = self._border = border
        for panel in self.dialog.query_children(TextPanel):
            panel.redraw()

    def close(self, result: Result | None = None) -> None:
        """Dismiss the modal, unless what it just did has led to another screen."""
        self.jobs.cancel()
        if self.is_active:
            self.dismiss(result)

    def action_cancel(self) -> None:
        self.close()

    def on_click(self, event: events.Click) -> None:
        """The hints for Enter and Esc work as buttons."""
        region, clicked = self.dialog.region, self.get_widget_at(*event.screen_offset)[0]
        if clicked is self.dialog and event.screen_y == region.bottom - 1:
            position = event.screen_x - region.x - 3  # the hints start three cells into the border
            for hint in re.finditer(r"(Enter|Esc)( \S+)+", self.key_hints().plain):
                if hint.start() <= position < hint.end():
                    self.app.simulate_key("enter" if hint[1] == "Enter" else "escape")
