"""Keeps up with a save that another tracker is writing. It never writes, and takes no lock."""

from pathlib import Path

from tracker.core import limits
from tracker.core.history import History
from tracker.core.refusal import Refusal
from tracker.storage import files, save_reader, shelf


class Follower:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, it follows whichever fight the GM has open."""
        self._fixed = path
        self._seen: object = None
        self._pieces: list[bytes] = []
        self.history: History | None = None

    def poll(self) -> bool:
        """Whether anything changed. At rest this costs a `stat` or two."""
        path = self._fixed or shelf.now_open()
        seen = path, path and files.signature(path)
        if seen == self._seen:
            return False
        self._seen = seen
        try:
            if not path:
                raise Refusal("No fight is open.")
            self._read(files.read_bytes(path, limits.SAVE_BYTES))
        except (Refusal, KeyError):
            # A fault's message could quote a secret, so the players' screen just waits.
            self.history, self._pieces = None, []
        return True

    def _read(self, data: bytes) -> None:
        old, new = self._pieces, save_reader.pieces(data)
        self._pieces = new
        head, history = files.parse(files.decode(new[0])), self.history
        # The pieces are: the head, the state, the encounter, each event, and the end.
        same_fight = history and len(old) == len(history.events) + 4 and old[2:3] == new[2:3]
        hand_edited = old[:1] + old[2:] == new[:1] + new[2:]
        if not history or not same_fight or hand_edited:
            self.history = save_reader.read(data).history
            return
        known = 0
        for ours, theirs in zip(old[3:-1], new[3:-1], strict=False):
            if ours != theirs:
                break
            known += 1
        history.go_to(known)
        history.forget_undone()
        for text in new[3 + known : -1]:
            save_reader.extend(history, files.parse(files.decode(text))["event"][0])
        if head["cursor"] not in range(history.cursor + 1):
            raise Refusal("The cursor is past the last event.")
        history.go_to(head["cursor"])
