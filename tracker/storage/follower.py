"""Keeps up with a save that another tracker is writing. It never writes, and takes no lock."""

import re
from contextlib import suppress
from pathlib import Path

from tracker.model import limits
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.storage import files, recent, save_reader
from tracker.storage.save_writer import SaveWriter

_EVENT_OR_END = re.compile(rb"\n(?=\[\[event\]\]|\[end\])")
_CURSOR = re.compile(rb"\ncursor = (\d{1,9})\n")


class Follower:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, it follows whichever fight the GM has open."""
        self._fixed = self.path = path
        self._seen: object = None
        self._copy: _Copy | None = None

    @property
    def history(self) -> History | None:
        return self._copy.history if self._copy else None

    def poll(self) -> bool:
        """Whether anything changed. At rest this costs a `stat` or two."""
        path = self._fixed or recent.now_open()
        signature = files.signature(path) if path else None
        if (path, signature) == self._seen:
            return False
        try:
            data = files.read_bytes(path, limits.SAVE_BYTES) if path and signature else b""
        except Refusal:
            return False  # Windows refuses while the save is replaced; the next poll reads again
        self._seen, self.path = (path, signature), path
        if not (self._copy and self._copy.catch_up(data)):
            self._copy = None
            # A fault's message could quote a secret, so the players' screen just waits.
            with suppress(Refusal):
                self._copy = _Copy(save_reader.read(data))
        return True


class _Copy:
    """A save as it was last read, and the text that the tracker would write for it."""

    def __init__(self, saved: save_reader.Saved) -> None:
        self.history = saved.history
        self._writer = SaveWriter(saved.history, saved.tables, saved.source, saved.event_texts)
        self._events = _event_texts(b"".join(self._writer.parts()))

    def catch_up(self, data: bytes) -> bool:
        """Parse only the new events. That is trusted if it then writes this very text."""
        history, events, known = self.history, _event_texts(data), 0
        if len(self._events) != len(history.events):  # laid out by other hands
            return False
        for ours, theirs in zip(self._events, events, strict=False):
            if ours != theirs:
                break
            known += 1
        self._events = events
        history.go_to(known)
        history.forget_undone()
        self._writer.forget_from(known)
        try:
            for step, text in enumerate(events[known:], known):
                save_reader.extend(history, files.parse(files.decode(text))["event"][0])
                self._writer.append(history.events[step], step)
            if not (cursor := _CURSOR.search(data)) or int(cursor[1]) > history.cursor:
                return False
            history.go_to(int(cursor[1]))
            return b"".join(self._writer.parts()) == data
        except Refusal:
            return False


def _event_texts(data: bytes) -> list[bytes]:
    return [text for text in _EVENT_OR_END.split(data)[1:] if text.startswith(b"[[event]]")]
