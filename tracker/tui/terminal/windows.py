"""Puts the key filter in front of the parser of Textual's driver for Windows."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from textual.message import Message

from tracker.tui.terminal import activity
from tracker.tui.terminal.keyboard import ESC_WAIT, KeyFilter


class FilteredParser:
    """Wraps Textual's parser, and filters the console's text before the parser gets it."""

    def __init__(self, parser: Any) -> None:
        self._parser, self._filter = parser, KeyFilter()

    def feed(self, text: str) -> Iterable[Message]:
        activity.record()
        return self._parsed(self._filter.feed(text.encode()))

    def tick(self) -> Iterable[Message]:
        """Pass on an unfinished key sequence after a pause. Textual calls this when idle."""
        if activity.idle_seconds() >= ESC_WAIT:
            yield from self._parsed(self._filter.flush())
        yield from self._parser.tick()

    def _parsed(self, text: str) -> Iterable[Message]:
        return self._parser.feed(text) if text else ()  # "" would mean the end of input


def install_key_filter() -> None:
    """Patch the parser's class, because the thread that reads the console has no hook for it."""
    win32: Any = import_module("textual.drivers.win32")  # which only Windows can import
    parser = win32.XTermParser
    win32.XTermParser = lambda **options: FilteredParser(parser(**options))
