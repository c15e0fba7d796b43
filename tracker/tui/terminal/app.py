"""The base of the app: its driver, the queue of keys, Ctrl+Z, and reporting a crash."""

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
from tracker.tui.terminal.layouts import to_latin
from tracker.tui.terminal.type_ahead import TypeAhead

if sys.platform == "win32":
    from tracker.tui.terminal import windows

    windows.install_key_filter()
else:
    from tracker.tui.terminal import posix


class TerminalApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.failure = ""  # after `run`, what to tell the GM of an unexpected error
        self.error_console = Console(file=io.StringIO())
        self.type_ahead = TypeAhead(self, self._deliver)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            return posix.Driver
        return super().get_driver_class()

    def run(self, **options: Any) -> None:
        super().run(**options)
        # Textual's public API gives only a picture of the traceback, with every variable in it.
        if error := self._exception:
            self.failure = crash.report(error.error if isinstance(error, WorkerFailed) else error)
        elif self.return_code:  # it was ended by a signal
            sys.exit(self.return_code)

    def on_mount(self) -> None:
        self.run_worker(self.type_ahead.run(), group="keyboard")

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            event.text = re.sub("\r\n?", "\n", event.text)
            self.type_ahead.add(event)
        elif to_latin(event.key) != "ctrl+z":
            event.key = to_latin(event.key) if event.key.startswith("ctrl+") else event.key
            self.type_ahead.add(event)
        elif sys.platform != "win32" and not self.is_headless:
            posix.stop_job(self)

    async def _deliver(self, event: events.Event) -> None:
        await super().on_event(self.prepare_input(event))

    def prepare_input(self, event: events.Event) -> events.Event:
        """Return a key or a paste as the screen that is now on top should get it."""
        return event
