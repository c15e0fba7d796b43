"""The Textual app: it routes keys to the screen on top."""

import gc
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Protocol, cast

from textual import events

from tracker import systems
from tracker.campaign.folder import Campaign, Forked
from tracker.campaign.open_campaign import Outdated, Sitting
from tracker.engine.play import AMEND, REDO, REROLL, UNDO
from tracker.engine.runner import verbs_of
from tracker.model import keys
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.storage import recent, settings
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.storage.settings import Settings
from tracker.tui import actions, theme
from tracker.tui.dialogs.reader import faults_reader
from tracker.tui.host import Choice
from tracker.tui.page import Page
from tracker.tui.terminal.app import TerminalApp
from tracker.tui.widgets.panel import Panel

if TYPE_CHECKING:
    from tracker.tui.serving import Serving

SECONDS_BETWEEN_CHECKS = 1  # of whether the players' page is still served


def page_for(session: Session) -> Page:
    from tracker.tui.screens.fight import FightPage

    if not isinstance(session, Sitting):
        return FightPage(session)
    from tracker.tui.screens.campaign import CampaignPage
    from tracker.tui.screens.campaign_fight import CampaignFightPage

    if session.chapter.is_fight:
        return CampaignFightPage(session)
    return CampaignPage(session, Campaign(session.folder))


class Tracker(TerminalApp):
    CSS_PATH = "app.tcss"
    TITLE = "tracker"
    ENABLE_COMMAND_PALETTE = False  # a page opens it itself, with its own actions

    def __init__(self, first: Page, then: Callable[[], object] | None = None) -> None:
        """`then` is attempted on the first page, as a key would be."""
        super().__init__()
        self._first, self._then = first, then
        self._pages: list[Page] = []
        self._arriving: list[Awaitable[object]] = []
        self._told: set[str] = set()
        self._shown: Path | None = None
        self._serving: Serving | None = None
        self.animation_level = "none"
        for each in theme.themes(self.console.color_system):
            self.register_theme(each)
        self.settings = self._read_settings()
        self.theme = self.settings.theme or (theme.LIGHT if recent.prefers_light() else theme.DARK)

    def _read_settings(self) -> Settings:
        return settings.read(keys.one_of(self.available_themes), _known_action, actions.read_keys)

    @property
    def page(self) -> Page:
        return self._pages[-1]

    def on_mount(self) -> None:
        self.visit(self._first)
        self.call_after_refresh(_collect_garbage_again)
        if self.settings.page.serve and self._first.SERVES:
            self.call_after_refresh(self._resume_players_page)
        if self._then:
            self._first.attempt(self._then)

    # Each screen is imported as it is needed, so that a launch pays for one.

    def show_start(self) -> None:
        from tracker.tui.screens.start import StartPage

        self.go(StartPage())

    def show_fight(self, session: Session) -> None:
        self.go(page_for(session))

    def show_campaign(self, folder: Path) -> None:
        from tracker.tui.screens.campaign import CampaignPage

        self.go(CampaignPage.of(folder))

    def redirected(self, refusal: Refusal) -> bool:
        """Offer the cure for a fork or an outdated cast. Returns False for any other refusal."""
        if isinstance(refusal, Forked):
            from tracker.tui.dialogs.fork import ForkQuestion

            then = partial(self.show_campaign, refusal.folder)
            self.page.dialogs = [ForkQuestion(self.page, refusal.folder, then)]
        elif isinstance(refusal, Outdated):
            self.show_campaign(refusal.folder)
            self.page.say(str(refusal), "warn bold")
        return isinstance(refusal, Forked | Outdated)

    def show_preparing(self, folder: Path, path: Path) -> None:
        from tracker.tui.screens.preparing import PreparingPage

        self.go(PreparingPage(folder, path))

    def show_builder(self, session: Session, origin: Path | None) -> None:
        from tracker.tui.screens.builder import BuilderPage

        self.go(BuilderPage(session, origin))

    def show_replay(self, saved: Saved) -> None:
        from tracker.tui.screens.replay import ReplayPage

        self.visit(ReplayPage(saved))

    def visit(self, page: Page) -> None:
        """Show a page over this one, which `back` returns to."""
        self._pages.append(page)
        self.update_players()
        self._arriving.append(self.push_screen(page))
        self._bind(page)

    def _show_the_players(self, path: Path | None) -> None:
        """Their screens go straight from one thing to the next, with no wait in between."""
        if path:
            recent.mark_open(path)
        elif self._shown:
            recent.mark_closed(self._shown)
        self._shown = path

    def update_players(self) -> None:
        self._show_the_players(self._pages[0].shown_to_players())

    def _bind(self, page: Page) -> None:
        clashes = (f"{settings.path()}: {each}" for each in page.bind_keys())
        if faults := tuple(
            each for each in (*self.settings.faults, *clashes) if each not in self._told
        ):
            self._told.update(faults)
            page.open(faults_reader(page, "Some settings were skipped", faults, "warn"))

    def search(self, title: str, choices: Sequence[Choice]) -> None:
        from tracker.tui.widgets.searcher import Searcher

        self._arriving.append(self.push_screen(Searcher(title, choices)))

    def back(self) -> None:
        if len(self._pages) > 1:
            self._pages.pop().leave()
            self.pop_screen()
        else:
            self.exit()

    def go(self, page: Page) -> None:
        """Show a page in place of all the others."""
        while self._pages:
            self._pages.pop().leave()
            self.pop_screen()
        self.visit(page)

    def close_pages(self) -> None:
        self._show_the_players(None)
        while self._pages:
            self._pages.pop().leave()

    def on_unmount(self) -> None:
        self.close_pages()
        if self._serving:
            self._serving.stop()

    def _players_page(self) -> "Serving":
        from tracker.tui.serving import Serving

        if not self._serving:
            self._serving = Serving(self.settings.page)
            self.set_interval(SECONDS_BETWEEN_CHECKS, self._check_players_page)
        return self._serving

    def _resume_players_page(self) -> None:
        Thread(target=self._players_page().resume, daemon=True).start()

    def _check_players_page(self) -> None:
        if self._pages and (trouble := self._players_page().new_trouble()):
            self.page.say(
                f"{trouble} See “Players' view in a browser”, in the palette.", "warn bold"
            )
            self.page.redraw()

    def serve(self) -> None:
        self._players_page().show(self.page)

    def switch_theme(self) -> None:
        chosen = self.get_theme(self.settings.theme or self.theme)
        light = self.current_theme.dark
        if chosen and chosen.dark != light:
            self._show_theme(chosen.name)
        else:
            self._show_theme(theme.LIGHT if light else theme.DARK)
        recent.prefer_light(light)

    def choose_theme(self, name: str) -> None:
        settings.keep("theme", name)
        self.settings = self._read_settings()
        self._show_theme(name)

    def switch_live_forecast(self) -> None:
        settings.keep("live_forecast", not self.settings.live_forecast)
        self.settings = self._read_settings()

    def _show_theme(self, name: str) -> None:
        self.theme = name
        for panel in self.page.query(Panel):
            panel.refresh()

    def rebind(self, action: str, keys: str) -> None:
        wanted = {**self.settings.keys, action: actions.read_keys(keys)}
        if faults := actions.rebound(self.page.actions, wanted)[1]:
            raise Refusal(*faults)
        settings.keep(action, keys, table="keys")
        self.settings = self._read_settings()
        for page in self._pages:
            self._bind(page)

    async def ready(self) -> None:
        """Wait until whatever the last key asked for is there to take the next."""
        while self._arriving:
            await self._arriving.pop(0)
        if self._pages:
            await self.page.ready()

    async def receive(self, event: events.Event) -> None:
        # Left to bubble, a key is still on its way when the next is sent to the old screen. Each
        # is seen through here, so that a burst reaches the form that its first key opened.
        if not isinstance(event, events.Key | events.Paste) or not self._pages:
            await super().receive(event)
            return
        self.app_focus = True
        await self.ready()
        top = cast(_Keyed, self.screen)
        if isinstance(event, events.Paste):
            top.paste(event.text if top is self.page else one_line(event.text))
        else:
            await top.press(
                event.character if event.is_printable and event.character else event.key
            )
        await self.ready()


def _collect_garbage_again() -> None:
    """A launch turns it off. What a launch makes stays, and need not be looked at again."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


class _Keyed(Protocol):
    """A page, or the palette over one."""

    async def press(self, key: str) -> None: ...

    def paste(self, text: str) -> None: ...


def _known_action(name: object) -> str:
    known = {*actions.IDS, *(verb.name for verb in (UNDO, REDO, REROLL, AMEND))}
    for game in systems.names():
        if name in known:
            break
        with suppress(Refusal):
            known |= verbs_of(systems.load(game)).keys()
    return keys.one_of(sorted(known))(name)
