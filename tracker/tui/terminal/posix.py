"""Textual's driver for Linux and macOS, with the manners of a terminal program."""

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
from tracker.tui.terminal.keyboard import ESC_WAIT, Keyboard
from tracker.views import glyphs

_ENDINGS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


class Driver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self._quit_on = partial(asyncio.get_running_loop().call_soon_threadsafe, app.exit)
        self._screen = sys.stdout.fileno()
        self._suspended = False

    def write(self, data: str) -> None:
        # Textual's own draws on stderr, and can hang once the window has been closed.
        left = glyphs.for_this_terminal(data).encode(errors="replace")
        with suppress(OSError):
            while left:
                left = left[os.write(self._screen, left) :]

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        for number in _ENDINGS:
            signal.signal(number, self._end)

    def _end(self, number: int, frame: object) -> None:
        # A second request is obeyed at once. A closing window, though, often hangs up twice.
        signal.signal(number, signal.SIG_IGN if number == signal.SIGHUP else signal.SIG_DFL)
        with suppress(RuntimeError):  # the app has ended already
            self._quit_on(None, 128 + number)

    def suspend_application_mode(self) -> None:
        self._suspended = True
        super().suspend_application_mode()
        for number in _ENDINGS:  # so that `kill %1` need not wait for `fg`
            signal.signal(number, signal.SIG_DFL)

    def resume_application_mode(self) -> None:
        if self._suspended:  # SIGCONT also comes to a program that never gave the terminal up
            super().resume_application_mode()
            self._suspended = False

    def run_input_thread(self) -> None:
        """Textual reads from a pipe, which has the terminal's bytes as `Keyboard` words them."""
        terminal, done = self.fileno, Event()
        self.fileno, pipe = os.pipe()
        relay = Thread(target=_relay, args=(terminal, pipe, done), name="keyboard")
        relay.start()
        try:
            super().run_input_thread()
        finally:
            done.set()
            os.close(self.fileno)
            self.fileno = terminal
            relay.join()


def _relay(terminal: int, pipe: int, done: Event) -> None:
    keyboard = Keyboard()
    with suppress(OSError), os.fdopen(pipe, "wb") as reworded:
        while not done.is_set():
            if not select.select([terminal], [], [], ESC_WAIT)[0]:
                text = keyboard.pause()
            elif data := _read(terminal):
                activity.note()  # here, so that the way is clear before the key arrives
                text = keyboard.hear(data)
            else:  # the window has gone, and not every shell passes the signal on
                os.kill(os.getpid(), signal.SIGHUP)
                done.wait()
                return
            reworded.write(text.encode())
            reworded.flush()


def _read(terminal: int) -> bytes:
    try:
        return os.read(terminal, 4096)
    except OSError:
        return b""


def stop_job(app: App[Any]) -> None:
    """Ctrl+Z. The whole job stops, or a launcher such as `uv run` would keep the shell waiting."""
    with app.suspend():
        # Unlike Textual's SIGSTOP, this is ignored where there is no shell to come back from.
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.killpg(0, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
