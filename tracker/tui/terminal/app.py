"""An app that is handed only what the GM meant, and that leaves the terminal as it found it."""

import io
import re
import sys
from typing import Any

from rich.console import Console
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.worker import WorkerFailed

from tracker.storage import crash
from tracker.tui.terminal.layouts import latin

if sys.platform == "win32":
    from tracker.tui.terminal import windows

    windows.reword_the_keyboard()
else:
    from tracker.tui.terminal import posix


class TerminalApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.failure = ""  # after `run`, what to tell the GM of an unexpected error
        self.error_console = Console(file=io.StringIO())

    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            return posix.Driver
        return super().get_driver_class()

    def run(self, **options: Any) -> None:
        super().run(**options)
        # Textual's public API gives only a picture of the traceback, with every variable in it.
        if error := self._exception:
            self.failure = crash.report(error.error if isinstance(error, WorkerFailed) else error)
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
