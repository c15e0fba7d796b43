"""An app that is handed only what the GM meant, and that leaves the terminal as it found it."""

import io
import re
import sys
from typing import Any

from rich.console import Console
from textual import events
from textual.app import App
from textual.driver import Driver

from tracker.storage import crash
from tracker.ui.terminal.layouts import latin

if sys.platform == "win32":
    from tracker.ui.terminal import windows

    windows.reword_the_keyboard()
else:
    from tracker.ui.terminal import posix


class TerminalApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.failure = ""  # after `run`, what to tell the GM of an unexpected error
        self._traceback = io.StringIO()
        self.error_console = Console(file=self._traceback, color_system=None, soft_wrap=True)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            return posix.Driver
        return super().get_driver_class()

    def run(self, **options: Any) -> None:
        super().run(**options)
        if details := self._traceback.getvalue():
            # Textual gives up only the picture of a traceback. The error is under its last frame.
            error = details.rpartition("╯")[2].partition("\nNOTE:")[0]
            kind, _, words = error.strip().partition(":")
            self.failure = crash.record(kind, words, details)
        elif self.return_code:  # a signal
            sys.exit(self.return_code)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            event.text = re.sub("\r\n?", "\n", event.text)
        elif isinstance(event, events.Key) and event.key.startswith("ctrl+"):
            event.key = latin(event.key)
        if isinstance(event, events.Key) and event.key == "ctrl+z":
            if sys.platform != "win32" and not self.is_headless:
                posix.stop_job(self)
        else:
            await self.receive(event)

    async def receive(self, event: events.Event) -> None:
        """`on_event`, for a subclass that routes keys itself."""
        await super().on_event(event)
