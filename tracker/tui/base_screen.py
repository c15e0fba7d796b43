"""The base of every full screen: its bindings, footer, help and palette, and opening modals."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.geometry import Offset
from textual.screen import Screen
from textual.widgets import Footer

from tracker.model.combatant import NOBODY
from tracker.model.refusal import Interruption, Refusal
from tracker.storage import settings
from tracker.tui import bindings
from tracker.tui.app_interface import AppInterface
from tracker.tui.bindings import Action, bind
from tracker.tui.forms.form import Field, Form, SimpleForm, as_field_text
from tracker.tui.jobs import Job, Jobs
from tracker.tui.modals.base import Modal
from tracker.tui.modals.choice import Choice, ChoiceModal
from tracker.tui.modals.progress import ProgressModal, ReportStep
from tracker.tui.modals.text import TextModal, faults_modal
from tracker.tui.restyling import Restyling
from tracker.tui.terminal import layouts
from tracker.tui.widgets.panel import Panel
from tracker.views import lines

T = TypeVar("T")

MIN_WIDTH, MIN_HEIGHT = 60, 16
SECONDS_BEFORE_PROGRESS = 0.25  # of work, after which it moves to a thread and shows its progress
_HELP_END = ("{palette}", "Everything else, by name and with its key"), ("{quit}", "Quit")
_FOOTER_END = {"quit": "Quit", "palette": "More", "help": "Help"}


class _TakingTooLong(Interruption):
    pass


class BaseScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("switch_theme", "T", "Switch theme", "dark or light", "app.switch_theme"),
        bind("choose_theme", "", "Choose a theme", "any of Textual's, kept in settings.toml"),
        bind("rebind", "", "Change a key", "kept in settings.toml"),
        bind("palette", "ctrl+p", "Palette", "everything, by name", in_palette=False),
        bind("quit", "q ctrl+q", "Quit"),
        bind("help", "?", "Help"),
        Binding("ctrl+c", "quit", show=False),
    ]
    FOOTER: ClassVar[Mapping[str, str]] = {}  # the ids of its actions, in order, with their labels
    # The top of the help: keys, and what they do. In both, {id} stands for an action's key.
    TASKS: ClassVar[Sequence[tuple[str, str]]] = ()
    TIPS: ClassVar[Sequence[tuple[str, str]]] = ()  # the same, for the end of the help
    STARTS_PLAYERS_PAGE: ClassVar[bool] = True  # if the app is launched with this screen
    TAKES_MULTILINE_PASTE: ClassVar[bool] = True

    def __init__(self) -> None:
        super().__init__()
        self.message = Text()  # shown until the next key
        self.jobs = Jobs(self, self.redraw)
        self.declared_bindings = self.class_bindings()
        self.footer_labels = {**self.FOOTER, **_FOOTER_END}
        self._footer = Footer(show_command_palette=False, compact=True)
        self._in_footer: list[Binding] = []
        self._restyling = Restyling()

    @property
    def tracker(self) -> AppInterface:
        return cast(AppInterface, self.app)

    def close(self) -> None:
        """Let go of files and jobs. The app calls this when it leaves the screen for good."""
        self.jobs.cancel()

    def finish_last_input(self) -> None:
        """Do any work that was put off until after a repaint. The app calls this before a key."""

    def path_for_players(self) -> Path | None:
        """Return the save or the campaign that the players' screens should follow."""
        return None

    def combatant_at(self, offset: Offset) -> int:
        """Return the id of the combatant whose row is at a point on the screen."""
        return NOBODY

    # Drawing

    def compose(self) -> ComposeResult:
        yield from self.compose_body()
        yield self._footer
        yield Panel("too-small", _draw_too_small)

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def update_view(self) -> None:
        """Bring selections and the layout up to date, before the panels are drawn."""

    def redraw(self) -> None:
        if self.is_mounted and self.is_attached:
            self.update_view()
            for panel in self._panels:
                panel.redraw()

    @cached_property
    def _panels(self) -> list[Panel]:
        return list(self.query(Panel))

    def on_mount(self) -> None:
        self.update_view()

    def on_resize(self) -> None:
        width, height = self.app.size
        self.query_one("#too-small").display = width < MIN_WIDTH or height < MIN_HEIGHT
        self.refresh_bindings()
        self.redraw()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        self._restyling.limit(event, self.app.theme)
        self.redraw()

    # Bindings

    @classmethod
    def class_bindings(cls) -> list[Binding]:
        """Return the bindings that have ids, a subclass's before those that it inherits."""
        by_id: dict[str, Binding] = {}
        for binding in (it for base in cls.__mro__ for it in vars(base).get("BINDINGS", ())):
            if isinstance(binding, Binding) and binding.id:
                by_id.setdefault(binding.id, binding)
        return list(by_id.values())

    @cached_property
    def actions(self) -> dict[str, Action]:
        """Every action that is available now, by id, with the keys that are in force."""
        keys: dict[str | None, list[str]] = {}
        for key, active in super().active_bindings.items():
            if bindings.is_real_key(key):
                keys.setdefault(active.binding.id, []).append(key)
        available = (it for it in self.declared_bindings if self.is_available(it.id or ""))
        return {it.id or "": Action(it, keys.get(it.id, [])) for it in available}

    def is_available(self, id: str) -> bool:
        """Whether an action exists just now. Call `refresh_bindings` when the answer changes."""
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """An action that can be unavailable has a method of the same name as its id."""
        return self.is_available(action)

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """The footer reads this. Put its bindings first, marked as shown, with short labels."""
        shown = {it.key: ActiveBinding(self, it, True, it.tooltip) for it in self._in_footer}
        return shown | super().active_bindings | shown

    def refresh_bindings(self) -> None:
        """Textual calls this whenever a modal opens or closes. Rebuilding the footer is slow, so
        that is done only if it would change."""
        vars(self).pop("actions", None)
        if self._footer.is_mounted and self.app.app_focus:
            old, self._in_footer = self._in_footer, self._footer_bindings()
            if old != self._in_footer:
                super().refresh_bindings()

    def _footer_bindings(self) -> list[Binding]:
        """Return as many as fit the width. The last two, the palette and help, always stay."""
        shown = [
            replace(action.binding, key=action.keys[0], description=label, show=True)
            for id, label in self.footer_labels.items()
            if (action := self.actions.get(id)) and action.keys
        ]
        widths = [cell_len(bindings.key_label(it.key) + it.description) + 3 for it in shown]
        while len(shown) > 2 and sum(widths) > self.app.size.width:
            del shown[-3], widths[-3]
        return shown

    def key_faults(self) -> list[str]:
        """Return what is wrong with the settings, and with the keys of this screen."""
        own = self.tracker.settings
        clashes = bindings.find_clashes(own.keys, [it.id or "" for it in self.declared_bindings])
        return [*own.faults, *(f"{settings.path()}: {clash}" for clash in clashes)]

    def key_for(self, id: str) -> str:
        """Return the label of an action's key, or of the palette's if it has none."""
        actions = (self.actions.get(it) for it in (id, "palette"))
        return next((bindings.key_label(it.keys[0]) for it in actions if it and it.keys), "")

    def hints(self, *pairs: tuple[str, str]) -> Text:
        """Return a line of key hints, from pairs of an action's id and a label."""
        return lines.hints(*((self.key_for(id), label) for id, label in pairs))

    def with_keys(self, text: str) -> str:
        """Return the text with each {id} replaced by that action's key."""
        return text.format_map(
            {it.id or "": self.key_for(it.id or "") for it in self.declared_bindings}
        )

    def on_key(self, event: events.Key) -> None:
        if (
            hint := layouts.wrong_alphabet_hint(event.character or "")
        ) and event.key not in self.active_bindings:
            with self.tracker.handling_input():
                self.say(hint, "warn bold")

    def start_notes_on_digit(self, event: events.Key) -> None:
        """Let the GM simply begin to type "6 bandits"."""
        if (event.character or "").isdecimal() and event.key not in self.active_bindings:
            event.stop()
            with self.tracker.handling_input():
                self.take_notes(event.character or "")

    def on_paste(self, event: events.Paste) -> None:
        if text := as_field_text(event.text).strip("\n"):
            with self.tracker.handling_input():
                self.take_notes(text)

    def take_notes(self, text: str) -> None:
        """Handle text that is pasted on the screen itself, where no form is open."""

    # Messages and modals

    def say(self, text: str, role: str = "accent bold") -> None:
        self.message = Text.styled(f"» {text}", role)

    def show_refusal(self, refusal: Refusal) -> None:
        """Show a refusal where the GM is looking."""
        if isinstance(self.app.screen, Modal):
            self.app.screen.show_error(" ".join(refusal.faults[:20]))
        else:
            self.open(faults_modal("That did not work", refusal.faults))

    def open(self, modal: Screen[T], then: Callable[[T], object] | None = None) -> None:
        """Push a modal, and call `then` with its result unless it is cancelled.

        The push waits for the current action to finish, because that action may be the submission
        of a form that has yet to be dismissed.
        """

        def on_dismiss(result: T | None) -> None:
            if result is not None and then:
                self._run_as_input(partial(then, result))

        def push() -> None:
            if self in self.app.screen_stack:
                self.tracker.load_modal_styles()
                self.app.push_screen(modal, on_dismiss)
                self.tracker.redraw()

        self.app.call_later(push)

    def _run_as_input(self, action: Callable[[], object]) -> None:
        with self.tracker.handling_input():
            action()

    def open_form(
        self,
        form: Form[T],
        submit: Callable[[T], object],
        notes: Callable[[Jobs], list[Text]] | None = None,
    ) -> None:
        """Show a form. If `submit` raises a Refusal, the form shows it and stays open."""
        from tracker.tui.modals.form import modal_for

        self.open(modal_for(self.app, form, submit, notes))

    def ask(self, title: str, choices: Sequence[Choice], text: str = "") -> None:
        self.open(ChoiceModal(title, choices, text), lambda choice: choice.run())

    def search(self, title: str, choices: Sequence[Choice]) -> None:
        from tracker.tui.modals.search import SearchModal

        guarded = [it._replace(run=partial(self._run_as_input, it.run)) for it in choices]
        self.open(SearchModal(title, guarded))

    def run_with_progress(
        self, title: str, work: Callable[[ReportStep], T], then: Callable[[T], object]
    ) -> None:
        """Do work that changes nothing, and pass its result to `then`.

        Work that is not finished in a moment starts again in a thread, behind a progress modal.
        """
        deadline = time.thread_time() + SECONDS_BEFORE_PROGRESS

        def check_deadline(_: object) -> None:
            if time.thread_time() > deadline:
                raise _TakingTooLong

        def finish(job: Job[Any]) -> None:
            if job.refusal:
                raise job.refusal
            then(cast(T, job.value))

        try:
            result = work(check_deadline)
        except _TakingTooLong:
            self.open(ProgressModal(title, work), finish)
        else:
            then(result)

    # The actions that every screen has

    def is_in_palette(self, action: Action) -> bool:
        return not action.binding.system

    def action_palette(self) -> None:
        def choice(action: Action) -> Choice:
            run = partial(self.call_later, self.run_action, action.binding.action)
            return Choice(action.title, run, action.binding.tooltip, action.key_labels)

        self.search(
            "Palette", [choice(it) for it in self.actions.values() if self.is_in_palette(it)]
        )

    def action_quit(self) -> None:
        self.app.exit()

    def action_choose_theme(self) -> None:
        def choose(name: str) -> None:
            self.tracker.save_setting("theme", name)
            self.app.theme = name

        choices = [
            Choice(name, partial(choose, name), "dark" if theme.dark else "light")
            for name, theme in self.app.available_themes.items()
        ]
        self.search("Theme", choices)

    def action_rebind(self) -> None:
        def save(id: str, values: dict[str, str]) -> None:
            wanted = {**self.tracker.settings.keys, id: bindings.read_keys(values["keys"])}
            if clashes := bindings.find_clashes(wanted, self.actions):
                raise Refusal(*clashes)
            self.tracker.save_setting(id, values["keys"], table="keys")
            self.refresh_bindings()

        def ask(action: Action) -> None:
            now = ", ".join(map(bindings.key_text, action.keys))
            field = Field("keys", "Keys", value=now, hint="such as n, space, f2 or ctrl+n")
            self.open_form(SimpleForm(action.title, [field], "keep"), partial(save, action.id))

        actions = self.actions.values()
        self.search(
            "Action", [Choice(it.title, partial(ask, it), it.id, it.key_labels) for it in actions]
        )

    def action_help(self) -> None:
        pairs = (*self.TASKS, *_HELP_END, *self.TIPS)
        tasks = [(self.with_keys(keys), self.with_keys(text)) for keys, text in pairs]
        self.open(TextModal("Help", partial(_help_lines, tasks), id="help"))


def _help_lines(tasks: Sequence[tuple[str, str]], width: int) -> list[Text]:
    indent = max(cell_len(keys) for keys, _ in tasks) + 2
    rows = (Text.assemble((lines.fit(keys, indent), "key"), text) for keys, text in tasks)
    return [line for row in rows for line in lines.wrap(row, width, indent)]


def _draw_too_small(width: int, height: int) -> list[Text]:
    advice = f"Make the window {MIN_WIDTH}×{MIN_HEIGHT} or more."
    return lines.wrap(Text.assemble(("Too small. ", "warn bold"), advice), width)
