"""What every screen has: its actions, a footer, help, the palette, and dialogs over it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from attrs import evolve
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.geometry import Region
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from tracker.model.refusal import Refusal
from tracker.tui import actions, help
from tracker.tui.actions import Action
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.dialogs.reader import Reader, faults_reader
from tracker.tui.host import Choice, Dialog
from tracker.tui.navigator import Navigator
from tracker.tui.terminal import activity, layouts
from tracker.tui.widgets.panel import Panel, place
from tracker.views import lines
from tracker.views.lines import hints

if TYPE_CHECKING:
    from tracker.tui.widgets.dialog_view import DialogView

LEAST_CELLS, LEAST_ROWS = 60, 16
PREPARE_AFTER = 0.25  # seconds: after the first paint, and before the first form


class _Footer(Footer):
    """Built again only when its keys differ, and not each time that a form takes the focus."""

    shown: object = None

    def bindings_changed(self, screen: Screen[Any]) -> None:
        if screen.focused:
            return
        shown = [each.binding for each in screen.active_bindings.values() if each.binding.show]
        if shown != self.shown and self.app.app_focus:
            self.shown = shown
            super().bindings_changed(screen)

    def compose(self) -> ComposeResult:
        if self.screen.focused:  # a form opened first, so try again when it closes
            self.shown = None
        else:
            yield from super().compose()


class Page(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    BLANK = True  # its parts cover it
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)  # only its widget changes
    ACTIONS: ClassVar[Sequence[Action]] = ()
    # The top of its help: keys, where {id} stands for an action's, and what they do.
    TASKS: ClassVar[Sequence[tuple[str, str]]] = ()
    SERVES: ClassVar[bool] = True  # a launch that begins with it starts the players' page too

    def __init__(self) -> None:
        super().__init__()
        self.dialogs: list[Dialog] = []
        self.message: Text = Text()  # shown until the next key
        self.covered = 0  # rows above the footer that a form is over
        self.actions: list[Action] = []
        self._by_key: dict[str, ActiveBinding] = {}
        self._key_names: dict[str, str] = {}
        self._panels: list[Panel] = []
        self._cramped = Panel("cramped", _cramped)
        self._footer = _Footer(show_command_palette=False, compact=True)
        self._view: DialogView | None = None
        self._placed: Mapping[Widget, Region | None] = {}

    @property
    def tracker(self) -> Navigator:
        return cast(Navigator, self.app)

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def lay_out(self, cells: int, rows: int) -> Mapping[Widget, Region | None]:
        """Where each part goes, above the footer. One that is left out is hidden."""
        raise NotImplementedError

    def form_area(self, whole: Region) -> Region:
        return whole

    def catch_up(self) -> None:
        """Bring selections up to date, before the panels are drawn."""

    def leave(self) -> None:
        """Let go of files and workers."""
        self.leave_dialogs()

    def leave_dialogs(self) -> None:
        for dialog in self.dialogs:
            dialog.close()

    # Actions and their keys

    def own_actions(self) -> Sequence[Action]:
        return self.ACTIONS

    def bind_keys(self) -> list[str]:
        """Returns what is wrong with the GM's keys on this screen."""
        everything = (*self.own_actions(), *actions.EVERYWHERE)
        self.actions, faults = actions.rebound(everything, self.tracker.settings.keys)
        self._key_names = {it.id: actions.key_name(it.keys[0]) for it in self.actions if it.keys}
        shown = actions.in_footer(self.actions, self.app.size.width)
        self._by_key = {
            key: ActiveBinding(
                self, action.binding(key, action in shown and not index), True, action.help
            )
            for action in self.actions
            for index, key in enumerate(action.keys)
        }
        self.refresh_bindings()
        return faults

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """A game's verbs are known only once it is loaded, so they cannot be in `BINDINGS`."""
        if not self.focused:
            return self._by_key
        inner = super().active_bindings.items()
        return {key: it for key, it in inner if it.node is not self and it.node is not self.app}

    def action_do(self, id: str) -> None:
        self.attempt(lambda: self.perform(id))

    def perform(self, id: str) -> None:
        getattr(self, f"action_{id}")()

    def key_of(self, id: str) -> str:
        """The key in force, as a hint gives it."""
        return self._key_names.get(id) or self._key_names.get("palette", "")

    def hints(self, *pairs: tuple[str, str]) -> Text:
        return hints(*((self.key_of(id), words) for id, words in pairs))

    def with_keys(self, words: str) -> str:
        return words.format_map({action.id: self.key_of(action.id) for action in self.actions})

    def take(self, key: str) -> None:
        """A key that no dialog is there to have."""
        if active := self._by_key.get(key):
            self.perform(active.binding.id or "")
        elif key == "ctrl+c":
            self.action_quit()
        elif hint := layouts.hint(key):
            self.say(hint, "warn bold")

    # Input

    async def ready(self) -> None:
        """Wait until every widget that the topmost dialog needs is there."""
        if self.dialogs and not self._view:
            await self._mount_view()
        while self._view and await self._view.ready():
            self.redraw()

    async def _mount_view(self) -> None:
        from tracker.tui.widgets.dialog_view import DialogView

        if not self._view and self in self.app.screen_stack:
            await self.mount(view := DialogView(self))
            await view.ready()
            self._view = view
            self.redraw()

    async def press(self, key: str) -> None:
        dialog = self.dialogs[-1] if self.dialogs else None
        if not (dialog.spells(key) if dialog else key in self._by_key):
            key = layouts.latin(key)
        if not dialog or not self._view:
            self.attempt(lambda: self.take(key))
        elif key in ("escape", "ctrl+c"):
            self.attempt(dialog.close)
        elif passed := dialog.passes(key):
            text = await self._view.press(passed)
            self.attempt(lambda: None if text is None else dialog.edited(text))
        else:
            self.attempt(lambda: dialog.press(key))

    def paste(self, text: str) -> None:
        def take() -> None:
            if self.dialogs and self._view and (kept := self.dialogs[-1].pastes(text)):
                self.dialogs[-1].edited(self._view.insert(kept))

        self.attempt(take)

    def on_panel_used(self, used: Panel.Used) -> None:
        if not self.dialogs or used.panel.id in ("order", "sheet"):
            self.app.call_later(self.attempt, used.act)  # in line with the keys

    def attempt(self, act: Callable[[], object]) -> None:
        """Do what the GM asked. A refusal is shown where they are looking."""
        self.message = Text()
        activity.note()
        for dialog in self.dialogs:
            dialog.fault = ""
        try:
            act()
        except Refusal as refusal:
            if not self.tracker.redirected(refusal):
                self.refuse(refusal)
        self.redraw()

    def refuse(self, refusal: Refusal) -> None:
        if self.dialogs:
            self.dialogs[-1].fault = " ".join(refusal.faults[:20])
        else:
            self.open(faults_reader(self, "That did not work", refusal.faults))

    def shown_to_players(self) -> Path | None:
        """The save or the campaign that the players' screens follow while this page is open."""
        return None

    def say(self, text: str, role: str = "accent bold") -> None:
        self.message = Text.styled(f"» {text}", role)

    def open(self, dialog: Dialog) -> None:
        self.dialogs = [*self.dialogs, dialog]

    def search(self, title: str, choices: Sequence[Choice]) -> None:
        self.tracker.search(
            title, [evolve(each, run=partial(self.attempt, each.run)) for each in choices]
        )

    # Drawing

    def compose(self) -> ComposeResult:
        self._parts = list(self.parts())
        yield from self._parts
        yield self._footer
        yield self._cramped

    def on_mount(self) -> None:
        self._panels = [part for part in self._parts if isinstance(part, Panel)]
        self.redraw()
        self.set_timer(PREPARE_AFTER, lambda: self.app.call_later(self._mount_view))

    def on_resize(self) -> None:
        self.bind_keys()
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_progressed(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self._panels or not self.is_attached:
            return
        self.catch_up()
        cells, rows = self.app.size
        whole = Region(0, 0, cells, rows)
        fits = cells >= LEAST_CELLS and rows >= LEAST_ROWS
        placed: Mapping[Widget, Region | None] = {self._cramped: whole}
        if fits:
            placed = self.lay_out(cells, rows - 1)
        if placed != self._placed:
            self._placed = placed
            for part in (*self._parts, self._cramped):
                place(part, placed.get(part))
        self._show_dialog(whole if fits else Region(0, 0, LEAST_CELLS, LEAST_ROWS))
        for panel in self._panels:
            panel.redraw()

    def _show_dialog(self, whole: Region) -> None:
        dialog, self.covered = self.dialogs[-1] if self.dialogs else None, 0
        if self._view:
            low = dialog and dialog.low
            area = self.form_area(whole) if low else whole
            rows = self._view.show(dialog, area)
            self.covered = rows - 1 + whole.bottom - area.bottom if low and rows else 0
            # Under a form, its many widgets would still be laid out and drawn.
            self._footer.display = not (low and rows and area == whole)
        if dialog and (not self._view or self._view.waiting):
            self.app.call_later(self.ready)

    # What can be done everywhere

    def offers(self, action: Action) -> bool:
        """Whether the palette should list an action just now."""
        return action.in_palette

    def action_palette(self) -> None:
        listed = filter(self.offers, self.actions)
        self.search(
            "Palette",
            [
                Choice(it.title, partial(self.perform, it.id), it.help, it.key_names)
                for it in listed
            ],
        )

    def action_quit(self) -> None:
        self.app.exit()

    def action_switch_theme(self) -> None:
        self.tracker.switch_theme()

    def action_choose_theme(self) -> None:
        themes = self.app.available_themes.values()
        choose = self.tracker.choose_theme
        self.search(
            "Theme",
            [
                Choice(it.name, partial(choose, it.name), "dark" if it.dark else "light")
                for it in themes
            ],
        )

    def action_rebind(self) -> None:
        def ask(action: Action) -> None:
            now = ", ".join("space" if key == " " else key for key in action.keys)
            field = Field("keys", "Keys", Takes.TEXT, now, "such as n, space, f2 or ctrl+n")
            self.open(
                Simple(
                    self,
                    action.title,
                    [field],
                    lambda it: self.tracker.rebind(action.id, it["keys"]),
                    "keep",
                )
            )

        self.search(
            "Action",
            [Choice(it.title, partial(ask, it), it.id, it.key_names) for it in self.actions],
        )

    def more_help(self, cells: int) -> list[Text]:
        return []

    def action_help(self) -> None:
        tasks = [(self.with_keys(keys), self.with_keys(words)) for keys, words in self.TASKS]

        def text(cells: int) -> list[Text]:
            keys = help.key_lines(self.actions, cells)
            return [
                *help.task_lines(tasks, cells),
                *help.heading("Every key"),
                *keys,
                *self.more_help(cells),
            ]

        self.open(Reader(self, "Help", text, 120))


def _cramped(cells: int, rows: int) -> list[Text]:
    words = f"Make the window {LEAST_CELLS}×{LEAST_ROWS} or more."
    return lines.wrap(Text.assemble(("Too small. ", "warn bold"), words), cells)
