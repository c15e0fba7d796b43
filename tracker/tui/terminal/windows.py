"""Textual's driver for Windows, reading the keyboard as it is read everywhere else."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from textual.message import Message

from tracker.tui.terminal import activity
from tracker.tui.terminal.keyboard import ESC_WAIT, Keyboard


class Reworded:
    """Stands before Textual's parser, which gets the console's text as `Keyboard` words it."""

    def __init__(self, parser: Any) -> None:
        self._parser, self._keyboard = parser, Keyboard()

    def feed(self, text: str) -> Iterable[Message]:
        activity.note()
        return self._parsed(self._keyboard.hear(text.encode()))

    def tick(self) -> Iterable[Message]:
        if activity.seconds_since() >= ESC_WAIT:
            yield from self._parsed(self._keyboard.pause())
        yield from self._parser.tick()

    def _parsed(self, text: str) -> Iterable[Message]:
        return self._parser.feed(text) if text else ()  # to the parser, no text is the end


def reword_the_keyboard() -> None:
    """The thread that reads the console makes its own parser, and has no hook for another."""
    win32: Any = import_module("textual.drivers.win32")  # which only Windows can import
    parser = win32.XTermParser
    win32.XTermParser = lambda **options: Reworded(parser(**options))
