"""Keeps up with a save that another tracker is writing. It never writes, and takes no lock."""

from contextlib import suppress
from pathlib import Path

from tracker.model import limits
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.storage import files, recent, save_reader, save_text
from tracker.storage.save_writer import SaveWriter


class Follower:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, it follows whichever fight the GM has open."""
        self._fixed_path = self.path = path
        self.history: History | None = None
        self._last_seen: object = None
        self._writer: SaveWriter | None = None

    def poll(self) -> bool:
        """Read the save if it has changed, and return whether it had."""
        path = self._fixed_path or recent.open_fight_path()
        signature = files.signature(path) if path else None
        if (path, signature) == self._last_seen:
            return False
        try:
            data = files.read_bytes(path, limits.SAVE_BYTES) if path and signature else b""
        except Refusal:
            return False  # Windows refuses while the save is replaced; the next poll reads again
        self._last_seen, self.path = (path, signature), path
        with suppress(Refusal):
            if self.history and self._writer and _read_new_events(self.history, self._writer, data):
                return True
        self.history = None
        # A fault's message could quote a secret, so the players' screen just waits.
        with suppress(Refusal):
            saved = save_reader.read(data)
            self.history, self._writer = saved.history, saved.writer()
        return True


def _read_new_events(history: History, writer: SaveWriter, data: bytes) -> bool:
    """Bring a history up to date, parsing only the events that it lacks.

    Return whether the result can be trusted, which is so if it would be saved as these very bytes.
    """
    texts, known = save_text.event_texts(data), 0
    for ours, theirs in zip(writer.event_texts, texts, strict=False):
        if ours != theirs:
            break
        known += 1
    history.go_to(known)
    history.forget_undone()
    for text in texts[known:]:
        save_reader.add_event(history, files.parse_toml(text)["event"][0])
    writer.event_texts[known:] = map(writer.event_text, history.events[known:])
    head = save_text.parse_top(data)
    if type(cursor := head.get("cursor")) is not int or not 0 <= cursor <= history.cursor:
        return False
    history.go_to(cursor)
    return writer.to_bytes(save_reader.link_in(head)) == data
