"""A fight in play, and the save that follows it command by command."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from tracker.core.events import Entry, Event
from tracker.core.fight import Fight
from tracker.core.language import Command
from tracker.core.play import Play
from tracker.core.refusal import Refusal
from tracker.storage import files, library, opening, parties, places
from tracker.storage.lock import Lock
from tracker.storage.save_reader import Saved
from tracker.storage.save_writer import SaveWriter


class Session:
    def __init__(self, saved: Saved, path: Path | None, lock: Lock | None = None) -> None:
        """With no path, nothing is written. Use `resume` or `begin` for one that is."""
        self.saved = saved
        self.history = saved.history
        self.path = path
        self.trouble = ""  # why the last write failed
        self.notice = ""  # something that the GM should hear once
        self._lock = lock
        self._disposable = False
        self._seen = path and files.signature(path)
        self._writer = SaveWriter(saved.history, saved.tables, saved.source, saved.event_texts)
        saved.event_texts = []
        system = saved.history.fight.system
        self.play = Play(saved.history, lambda: library.foes(system.name), self._writer.admit)

    @classmethod
    def resume(cls, path: Path, party: Path | None = None) -> Self:
        """Go on with a save in place. A bundled one is copied first."""
        if places.is_recording(path):
            return cls.begin(opening.load(path))
        lock = _locked(path := path.resolve())
        try:
            saved = opening.load(path)
            session = cls(parties.with_party_from(saved, party) if party else saved, path, lock)
        except BaseException:
            lock.release()
            raise
        if session.saved.corrected:
            session.save()
        return session

    @classmethod
    def begin(cls, saved: Saved, path: Path | None = None) -> Self:
        """Start a new save, never over an existing file."""
        ours = not path
        path = (path or places.unused(places.folder("saves"), saved.history.fight.title)).resolve()
        _require_free(path)
        session = cls(saved, path, _locked(path))
        session._disposable = ours and saved.as_in_its_file
        session.save()
        return session

    @property
    def fight(self) -> Fight:
        return self.history.fight

    def do(self, command: Command) -> Sequence[Entry]:
        said = self.play.do(command)
        self.save()
        return said

    def record(self, event: Event) -> None:
        """Add a step that no command line could give."""
        self.play.record(event, self.history.cursor)
        self.save()

    def save(self) -> None:
        """A failure stops nothing: it shows in `trouble`, and the next command tries again."""
        if not self.path or not self._lock:
            return
        try:
            self._lock.take()
            if files.signature(self.path) not in (self._seen, None):
                aside = places.unused(self.path.parent, f"{self.path.stem} edited")
                self.path.rename(aside)
                self.notice = (
                    f"The save was changed by something else. That version is kept as {aside}."
                )
            files.write_atomically(self.path, *self._writer.parts())
        except OSError as error:
            self.trouble = f"{self.path} cannot be written: {files.reason(error)}."
        except Refusal as refusal:
            self.trouble = str(refusal)
        else:
            self._seen, self.trouble = files.signature(self.path), ""

    def save_as(self, path: Path) -> None:
        """Go on in another file. If that cannot be written, nothing changes."""
        _require_free(path := path.resolve())
        before = self.path, self._lock, self._seen, self.trouble
        lock = _locked(path)
        self.path, self._lock, self._seen = path, lock, None
        self.save()
        if trouble := self.trouble:
            lock.release()
            self.path, self._lock, self._seen, self.trouble = before
            raise Refusal(f"{trouble} Choose another place.")
        self._disposable = False
        if before[1]:
            before[1].release()

    def close(self) -> None:
        if self.trouble:
            self.save()
        unplayed = self._disposable and not self.history.events
        if self._lock and self.path and unplayed and files.signature(self.path) == self._seen:
            # Offering to resume it would only hide later edits to the encounter file.
            with suppress(OSError):
                self.path.unlink()
        if self._lock:
            self._lock.release()
            self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _require_free(path: Path) -> None:
    if files.signature(path):
        raise Refusal(
            f"{path} exists already, and a new fight never overwrites a file. "
            "Choose another name, or open that one to go on with it."
        )


def _locked(path: Path) -> Lock:
    lock = Lock(path)
    # In a folder that cannot be written, play goes on under a warning.
    with suppress(OSError):
        lock.take()
    return lock
