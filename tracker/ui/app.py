"""The Textual app: it routes keys to the screen on top."""

from collections.abc import Callable
from pathlib import Path

from textual import events

from tracker.storage import shelf
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.ui import theme
from tracker.ui.page import Page
from tracker.ui.terminal.app import TerminalApp
from tracker.ui.widgets.panel import Panel


class Tracker(TerminalApp):
    CSS_PATH = "app.tcss"
    TITLE = "tracker"
    ENABLE_COMMAND_PALETTE = False  # each page has its own, built from its actions

    def __init__(self, first: Page, then: Callable[[], object] | None = None) -> None:
        """`then` is attempted on the first page, as a key would be."""
        super().__init__()
        self._first, self._then = first, then
        self._pages: list[Page] = []
        for each in theme.themes(self.console.color_system):
            self.register_theme(each)
        self.theme = theme.LIGHT if shelf.prefers_light() else theme.DARK

    @property
    def page(self) -> Page:
        return self._pages[-1]

    def on_mount(self) -> None:
        self.visit(self._first)
        if self._then:
            self._first.attempt(self._then)

    # Each screen is imported as it is needed, so that a launch pays for one.

    def show_start(self) -> None:
        from tracker.ui.screens.start import StartPage

        self.go(StartPage())

    def show_fight(self, session: Session) -> None:
        from tracker.ui.screens.fight import FightPage

        self.go(FightPage(session))

    def show_builder(self, session: Session, origin: Path | None) -> None:
        from tracker.ui.screens.builder import BuilderPage

        self.go(BuilderPage(session, origin))

    def show_replay(self, saved: Saved) -> None:
        from tracker.ui.screens.replay import ReplayPage

        self.visit(ReplayPage(saved))

    def visit(self, page: Page) -> None:
        """Show a page over this one, which `back` returns to."""
        self._pages.append(page)
        self.push_screen(page)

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
        while self._pages:
            self._pages.pop().leave()

    def on_unmount(self) -> None:
        self.close_pages()

    def switch_theme(self) -> None:
        self.theme = theme.LIGHT if self.theme == theme.DARK else theme.DARK
        shelf.prefer_light(self.theme == theme.LIGHT)
        for panel in self.page.query(Panel):
            panel.refresh()

    async def receive(self, event: events.Event) -> None:
        # Bindings run after a key has bubbled up, by which time the next key has been sent to the
        # old screen. Handled here, keys typed in a burst reach the form that the first one opened.
        if isinstance(event, events.Key) and self._pages:
            self.page.press(
                event.character if event.is_printable and event.character else event.key
            )
        elif isinstance(event, events.Paste) and self._pages:
            self.page.paste(event.text)
        else:
            await super().receive(event)
