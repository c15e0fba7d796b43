"""The Textual app: its settings, the way from one screen to the next, and showing refusals."""

import gc
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Offset
from textual.screen import Screen

from tracker import systems
from tracker.campaign.refusals import CastChanged, Forked
from tracker.engine.play import AMEND, REDO, REROLL, UNDO
from tracker.engine.runner import verbs_of
from tracker.model import keys
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.storage import recent, settings
from tracker.storage.save_reader import LoadedFight
from tracker.storage.session import Session
from tracker.tui import bindings, screens, theme
from tracker.tui.base_screen import BaseScreen
from tracker.tui.modals.base import Modal
from tracker.tui.modals.text import faults_modal
from tracker.tui.terminal import activity, layouts
from tracker.tui.terminal.app import TerminalApp

if TYPE_CHECKING:
    from tracker.tui.phones.link import PhoneLink
    from tracker.tui.phones.table import Phones
    from tracker.tui.players_page import PlayersPage

MODAL_CSS = Path(__file__).with_name("modals.tcss")
SECONDS_BETWEEN_PAGE_CHECKS = 1
SECONDS_BEFORE_PRELOAD = 0.3  # so that the first screen is painted first


def screen_for(session: Session) -> BaseScreen:
    """Return the screen for a fight or a campaign's chapter."""
    from tracker.tui.screens.fight import FightScreen

    if type(session) is Session:
        return FightScreen(session)
    from tracker.campaign.folder import Campaign
    from tracker.campaign.open_campaign import OpenCampaign
    from tracker.tui.screens.campaign import CampaignScreen
    from tracker.tui.screens.campaign_fight import CampaignFightScreen

    assert isinstance(session, OpenCampaign)
    if session.chapter.is_fight:
        return CampaignFightScreen(session)
    return CampaignScreen(session, Campaign(session.folder))


class _BlankScreen(Screen[None]):
    """Lies under the first screen, and is never seen."""

    AUTO_FOCUS = ""

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.prevent_default()  # which would style it again, and lay it out


class Tracker(TerminalApp, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "tracker"
    ENABLE_COMMAND_PALETTE = False  # each screen opens it itself, with its own actions

    def __init__(self, first: BaseScreen, then: Callable[[], object] | None = None) -> None:
        """`then` is called once the first screen is open, as if the GM had pressed a key."""
        super().__init__()
        self._first, self._then = first, then
        self._open_screens: list[BaseScreen] = []
        self._reported_faults: set[str] = set()
        self._shown_to_players: Path | None = None
        self._link: PhoneLink | None = None
        self.animation_level = "none"
        for each in theme.themes(self.console.color_system):
            self.register_theme(each)
        self._read_settings()
        self.theme = self.settings.theme or (theme.LIGHT if recent.prefers_light() else theme.DARK)
        self._theme_of_css = self.theme
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Screen[None]:
        return _BlankScreen()

    def refresh_css(self, animate: bool = True) -> None:
        """Textual calls this for the first theme too, and would parse all the CSS a second time."""
        if self.theme != self._theme_of_css:
            self._theme_of_css = self.theme
            super().refresh_css(animate)

    def on_mount(self) -> None:
        self.set_keymap(bindings.keymap(self.settings.keys))
        self._push_main_screen(self._first)
        self.call_after_refresh(_enable_garbage_collection)
        self.set_timer(SECONDS_BEFORE_PRELOAD, self._prepare_forms)
        if self.settings.page.serve and self._first.STARTS_PLAYERS_PAGE:
            self.call_after_refresh(self._start_players_page)
        if self._then:
            with self.handling_input():
                self._then()

    def _prepare_forms(self) -> None:
        """Get ready for the first form, while the GM is looking at the screen."""
        self.load_modal_styles()
        Thread(target=_import_forms, daemon=True).start()

    def load_modal_styles(self) -> None:
        """Read the modals' CSS, once. With a CSS_PATH, Textual would parse all the rest again."""
        if not self.stylesheet.has_source(str(MODAL_CSS)):
            self.stylesheet.read(MODAL_CSS)
            self.stylesheet.parse()

    def on_unmount(self) -> None:
        self.close_screens()
        if self._link:
            self._link.page.stop()

    # Input

    def prepare_input(self, event: events.Event) -> events.Event:
        if isinstance(event, events.Paste) and not getattr(self.screen, "TAKES_MULTILINE_PASTE", 0):
            event.text = one_line(event.text)
        elif isinstance(event, events.Key) and (typed := event.character):
            latin = layouts.to_latin(typed)
            if latin != typed and not self._is_text_or_bound(event.key, typed):
                return events.Key(bindings.key_name(latin), latin)
        return event

    def _is_text_or_bound(self, key: str, character: str) -> bool:
        if isinstance(self.screen, Modal):
            return self.screen.takes_as_text(character)
        return bool(self.focused) or key in self.screen.active_bindings

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with self.handling_input():
            return await super().run_action(*arguments, **options)
        return True  # the action was found, and was refused

    @contextmanager
    def handling_input(self) -> Iterator[None]:
        """Surround anything that the GM asked for: clear old messages, show a refusal, redraw.

        Every action passes through this. A handler of a click or of a widget's message uses it.
        """
        activity.record()
        self.main_screen.message = Text()
        self.main_screen.finish_last_input()
        if isinstance(self.screen, Modal):
            self.screen.error = ""
        try:
            yield
        except Forked as forked:
            from tracker.tui.modals.fork import ForkModal

            self._close_modals()
            fork = ForkModal(forked.folder, partial(self.show_campaign, forked.folder))
            self.main_screen.open(fork, lambda choice: choice.run())
        except CastChanged as outdated:
            self.show_campaign(outdated.folder)
            self.main_screen.say(str(outdated), "warn bold")
        except Refusal as refusal:
            self.main_screen.show_refusal(refusal)
        self.redraw()

    def redraw(self) -> None:
        if self._open_screens and self.screen_stack:
            self._update_phones()
            if isinstance(self.screen, Modal):
                self.screen.redraw()
            self.main_screen.redraw()

    def combatant_at(self, offset: Offset) -> int:
        return self.main_screen.combatant_at(offset)

    def get_key_display(self, binding: Binding) -> str:
        return bindings.key_label(binding.key)

    # Screens. Each is imported when it is first needed, so that a launch pays for only one.

    @property
    def main_screen(self) -> BaseScreen:
        """The topmost screen that is not a modal."""
        return self._open_screens[-1] if self._open_screens else self._first

    def show_start(self) -> None:
        from tracker.tui.screens.start import StartScreen

        self._replace_screens(StartScreen())

    def show_session(self, session: Session, message: str = "") -> None:
        self._replace_screens(screen_for(session))
        if message:
            self.main_screen.say(message)

    def show_campaign(self, folder: Path, select: Path | None = None) -> None:
        from tracker.tui.screens.campaign import CampaignScreen

        self._replace_screens(CampaignScreen.for_folder(folder, select))

    def show_preparing(self, folder: Path, path: Path) -> None:
        from tracker.tui.screens.preparing import PreparingScreen

        self._replace_screens(PreparingScreen(folder, path))

    def show_builder(self, session: Session, origin: Path | None) -> None:
        from tracker.tui.screens.builder import BuilderScreen

        self._replace_screens(BuilderScreen(session, origin))

    def show_replay(self, saved: LoadedFight) -> None:
        from tracker.tui.screens.replay import ReplayScreen

        self._push_main_screen(ReplayScreen(saved))

    async def action_back(self) -> None:
        if len(self._open_screens) > 1:
            self._pop_main_screen()
        else:
            self.exit()

    def _close_modals(self) -> None:
        while isinstance(self.screen, Modal):
            self.screen.close()

    def _push_main_screen(self, screen: BaseScreen) -> None:
        self._open_screens.append(screen)
        self.push_screen(screen)
        if screen is self._first:  # a launch need not wait for the disk
            self.call_after_refresh(self.update_players)
        else:
            self.update_players()
        faults = [it for it in screen.key_faults() if it not in self._reported_faults]
        if faults:
            self._reported_faults.update(faults)
            screen.open(faults_modal("Some settings were skipped", faults, "warn"))

    def _pop_main_screen(self) -> None:
        self._close_modals()
        self._open_screens.pop().close()
        self.pop_screen()

    def _replace_screens(self, screen: BaseScreen) -> None:
        while self._open_screens:
            self._pop_main_screen()
        self._push_main_screen(screen)

    def close_screens(self) -> None:
        """Let go of every screen's files. It is safe to call this after the app has ended."""
        self._show_to_players(None)
        while self._open_screens:
            self._open_screens.pop().close()

    # The players' screens

    def update_players(self) -> None:
        if self._open_screens:
            self._show_to_players(self._open_screens[0].path_for_players())
            self._update_phones()

    def _show_to_players(self, path: Path | None) -> None:
        """Point the players' screens at a file, or at none.

        The old file is not marked closed first, so their screens show no gap between the two.
        """
        if path:
            recent.mark_open(path)
        elif self._shown_to_players:
            recent.mark_closed(self._shown_to_players)
        self._shown_to_players = path

    @property
    def players_page(self) -> "PlayersPage":
        from tracker.tui.phones.link import PhoneLink

        if not self._link:
            self._link = PhoneLink(self, self.settings.page, self.redraw)
            self.set_interval(SECONDS_BETWEEN_PAGE_CHECKS, self._check_players_page)
        return self._link.page

    @property
    def phones(self) -> "Phones | None":
        return self._link.phones if self._link else None

    def _update_phones(self) -> None:
        if self._link:
            session = getattr(self._open_screens[0], "session", None)
            is_shown = session and session.path and session.path == self._shown_to_players
            self._link.follow(session if is_shown else None, getattr(self.screen, "form", None))

    def _start_players_page(self) -> None:
        Thread(target=self.players_page.start_at_launch, daemon=True).start()

    def _check_players_page(self) -> None:
        if self.players_page.needs_views or (self.phones and not self.players_page.takes_totals):
            self.redraw()
        if self._open_screens and (problem := self.players_page.new_problem()):
            advice = "See “Players' view in a browser”, in the palette."
            self.main_screen.say(f"{problem} {advice}", "warn bold")
            self.redraw()

    def action_serve(self) -> None:
        from tracker.tui.flows import serving

        serving.show(self.main_screen, self.players_page)

    # Settings

    def _read_settings(self) -> None:
        read_theme = keys.one_of(self.available_themes)
        self.settings = settings.read(read_theme, self._read_action_id, bindings.read_keys)

    def _read_action_id(self, raw: object) -> str:
        """Check an id from the settings. Other screens and games are loaded only if need be."""
        known = {binding.id or "" for binding in self.main_screen.declared_bindings}
        if raw not in known:
            known |= all_action_ids()
        return keys.one_of(sorted(known))(raw)

    def save_setting(self, name: str, value: str | bool, table: str = "") -> None:
        settings.save_setting(name, value, table)
        self._read_settings()
        self.set_keymap(bindings.keymap(self.settings.keys))

    def action_switch_theme(self) -> None:
        """Switch between dark and light, using the GM's own theme for the one that it is."""
        to_light = self.current_theme.dark
        own = self.get_theme(self.settings.theme or self.theme)
        standard = theme.LIGHT if to_light else theme.DARK
        self.theme = own.name if own and own.dark != to_light else standard
        recent.prefer_light(to_light)


def all_action_ids() -> set[str]:
    """Return the id of every binding of every screen, and of every verb of every game."""
    ids = {verb.name for verb in (UNDO, REDO, REROLL, AMEND)}
    for game in systems.names():
        with suppress(Refusal):
            ids |= verbs_of(systems.load(game)).keys()
    for module in pkgutil.iter_modules(screens.__path__, f"{screens.__name__}."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, type) and issubclass(value, BaseScreen):
                ids |= {binding.id or "" for binding in value.class_bindings()}
    return ids


def _import_forms() -> None:
    import_module("tracker.tui.forms.for_verb")
    import_module("tracker.tui.modals.form")


def _enable_garbage_collection() -> None:
    """Turn garbage collection back on after the launch, without scanning what the launch made."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
