"""Textual's driver for Linux and macOS, extended to handle signals, job control and odd keys."""

import asyncio
import os
import select
import signal
import sys
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tracker.tui.terminal import activity
from tracker.tui.terminal.keyboard import ESC_WAIT, KeyFilter
from tracker.views import glyphs

_EXIT_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


class Driver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._request_exit = partial(asyncio.get_running_loop().call_soon_threadsafe, app.exit)
        self._stdout = sys.stdout.fileno()
        self._suspended = False

    def write(self, data: str) -> None:
        # Textual's own method writes to stderr, and can hang once the window has been closed.
        unwritten = glyphs.for_this_terminal(data).encode(errors="replace")
        with suppress(OSError):
            while unwritten:
                unwritten = unwritten[os.write(self._stdout, unwritten) :]

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        for number in _EXIT_SIGNALS:
            signal.signal(number, self._on_exit_signal)

    def _on_exit_signal(self, number: int, frame: object) -> None:
        # A second signal kills the app at once, except SIGHUP: a closing window often sends two.
        signal.signal(number, signal.SIG_IGN if number == signal.SIGHUP else signal.SIG_DFL)
        with suppress(RuntimeError):  # the app has ended already
            self._request_exit(None, 128 + number)

    def suspend_application_mode(self) -> None:
        self._suspended = True
        super().suspend_application_mode()
        for number in _EXIT_SIGNALS:  # so that `kill %1` need not wait for `fg`
            signal.signal(number, signal.SIG_DFL)

    def resume_application_mode(self) -> None:
        if self._suspended:  # SIGCONT also comes to a program that never gave the terminal up
            super().resume_application_mode()
            self._suspended = False

    def run_input_thread(self) -> None:
        """Make Textual read from a pipe, into which another thread writes the filtered input."""
        terminal, done = self.fileno, Event()
        self.fileno, pipe = os.pipe()
        relay = Thread(target=_relay_filtered_input, args=(terminal, pipe, done), name="keyboard")
        relay.start()
        try:
            super().run_input_thread()
        finally:
            done.set()
            os.close(self.fileno)
            self.fileno = terminal
            relay.join()


def _relay_filtered_input(terminal: int, pipe: int, done: Event) -> None:
    key_filter = KeyFilter()
    with suppress(OSError), os.fdopen(pipe, "wb") as filtered:
        while not done.is_set():
            if not select.select([terminal], [], [], ESC_WAIT)[0]:
                text = key_filter.flush()
            elif data := _read(terminal):
                activity.record()  # this early, so that jobs have paused when the key arrives
                text = key_filter.feed(data)
            else:  # the window has gone, and not every shell passes the signal on
                os.kill(os.getpid(), signal.SIGHUP)
                done.wait()
                return
            filtered.write(text.encode())
            filtered.flush()


def _read(terminal: int) -> bytes:
    try:
        return os.read(terminal, 4096)
    except OSError:
        return b""


def stop_job(app: App[Any]) -> None:
    """Handle Ctrl+Z. The whole job is stopped, or `uv run` would keep the shell waiting."""
    with app.suspend():
        # Unlike Textual's SIGSTOP, this is ignored where there is no shell to come back from.
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.killpg(0, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
