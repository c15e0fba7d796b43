"""A fight in play, and the save that follows it command by command."""

import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import ClassVar, Self

from tracker.engine.play import REDO, UNDO, Play
from tracker.model import limits
from tracker.model.command import Command
from tracker.model.events import Entry, Event
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import files, locations, opening, parties
from tracker.storage.fallback_save import Spare
from tracker.storage.link import Link
from tracker.storage.lock import Lock
from tracker.storage.save_reader import Saved
from tracker.storage.save_writer import SaveWriter


class Session:
    _unsaved: ClassVar[dict["Session", str]] = {}  # what a crash must say of each

    def __init__(self, saved: Saved, path: Path | None, lock: Lock | None = None) -> None:
        """With no path, nothing is written. Use `resume` or `begin` for one that is."""
        self.saved = saved
        self.history = saved.history
        self.path, saved.path = path, path or saved.path
        self.trouble = ""  # why the last write failed
        self.notice = ""  # something that the GM should hear once
        self._lock = lock
        self._spare = Spare()
        self._disposable = False
        self._seen = path and files.signature(path)
        # By this, a file that was only touched is told from one that was changed.
        self._checksum = _checksum_of(path) if path and self._seen else None
        self._writer = SaveWriter(saved.history, saved.tables, saved.source, saved.event_texts)
        saved.event_texts = []
        self.play = Play(saved.history, self.fetch, self._admit)

    @classmethod
    def resume(cls, path: Path, party: Path | None = None) -> Self:
        """Go on with a save in place. A bundled one is copied first."""
        if locations.is_recording(path):
            return cls.begin(opening.load(path))
        lock = locked(path := files.real(path))
        try:
            saved = opening.load(path)
            session = cls(parties.with_party_from(saved, party) if party else saved, path, lock)
            if session.saved.corrected:
                session.save()
        except BaseException:
            lock.release()
            raise
        return session

    @classmethod
    def begin(cls, saved: Saved, path: Path | None = None, link: Link | None = None) -> Self:
        """Start a new save, never over an existing file."""
        ours, saved.link = not path, link
        path = files.real(
            path or locations.unused(locations.folder("saves"), saved.history.fight.title)
        )
        _require_free(path)
        with suppress(OSError):  # `save` will say why
            path.parent.mkdir(parents=True, exist_ok=True)
        lock = locked(path)
        try:
            session = cls(saved, path, lock)
            session._disposable = ours and saved.as_in_its_file
            session.save()
        except BaseException:
            lock.release()
            raise
        return session

    @property
    def fight(self) -> Fight:
        return self.history.fight

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        return opening.fetch(self.fight.system.name, source, name)

    def do(self, command: Command) -> Sequence[Entry]:
        before, cursor = self.fight, self.history.cursor
        said = self.play.do(command)
        if command.verb in (UNDO.name, REDO.name):  # they make no event to admit
            try:
                self._writer.parts()
                self._pass_on(before, self.fight)
            except Refusal:
                self.history.go_to(cursor)
                raise
        self.save()
        if self._lock and not self.trouble:
            self.notice = self.notice or self._lock.warning()
        return said

    def preview(self, command: Command) -> str:
        """What a command would change outside this fight, which the GM should see first."""
        return ""

    def _admit(self, event: Event, step: int, after: Fight) -> None:
        """Whatever can refuse a command does so before anything has changed."""
        text = self._writer.vetted(event, step, after)
        self._pass_on(self.fight, after)
        self._writer.append(event, step, text)

    def _pass_on(self, before: Fight, after: Fight) -> None:
        """Change what follows the fight, other than its save, or refuse the command."""

    def record(self, event: Event) -> None:
        """Add a step that no command line could give."""
        self.play.record(event, self.history.cursor, self.history.after(event))
        self.save()

    def save(self) -> None:
        """A failure stops nothing: it shows in `trouble`, and the next command tries again."""
        if not self.path or not self._lock:
            return
        parts = self._writer.parts(self._link(None))
        # This stands unless one of the writes below is seen to finish.
        self._unsaved[self] = f"The latest play is missing from {self.path}."
        self.trouble = self._write(self.path, self._lock, self._seen)
        if not self.trouble or not self.history.events:
            self.discard_spare()
        elif self._spare.write(self.path.stem, *parts):
            self._unsaved[self] = (
                f"{self.trouble} Every finished command is in {self._spare.path} instead. "
                "Open that to resume."
            )
        elif self._spare.path:
            self._unsaved[self] += f" Some of it is in {self._spare.path}."

    def _write(self, path: Path, lock: Lock, seen: object) -> str:
        """Returns why it failed. `seen` is the file's signature when it was last ours."""
        try:
            if not seen:  # a folder that goes later was moved on purpose, or is unplugged
                path.parent.mkdir(parents=True, exist_ok=True)
            lock.take()
            found = files.signature(path)
            if found not in (seen, None) and _checksum_of(path) != self._checksum:
                aside = locations.unused(self._kept_copies(path), f"{path.stem} edited")
                aside.parent.mkdir(exist_ok=True)
                files.write_atomically(aside, path.read_bytes(), like=path)
                self._seen = found
                self.notice = (
                    f"The save was changed by something else. That version is kept as {aside}."
                )
            files.write_atomically(path, *(parts := self._writer.parts(self._link(path))))
        except OSError as error:
            return f"{path} cannot be written: {files.reason(error)}."
        except Refusal as refusal:
            return str(refusal)
        self._seen, self._checksum = files.signature(path), _checksum(parts)
        return ""

    def _link(self, path: Path | None) -> Link | None:
        """What the file at that path says of its place in a campaign. None is the spare."""
        return self.saved.link

    def _kept_copies(self, path: Path) -> Path:
        return path.parent

    @classmethod
    def spares_in_use(cls) -> set[Path]:
        open_now = (each._spare.path for each in cls._unsaved if each._lock)
        return {files.real(path) for path in open_now if path}

    def discard_spare(self) -> None:
        """Once all is saved, or the GM has chosen to lose the rest."""
        self._spare.discard()
        self._unsaved.pop(self, None)

    @classmethod
    def after_a_crash(cls) -> list[str]:
        """Where the play of this process is."""
        return [*cls._unsaved.values()] or [
            "Every finished command is saved. Run `tracker` to resume."
        ]

    def copy_to(self, path: Path) -> None:
        _require_free(path)
        files.write_text(path, self._writer.text())

    def save_as(self, path: Path) -> None:
        """Go on in another file. If that cannot be written, nothing changes."""
        _require_free(path := files.real(path))
        lock = Lock(path)
        if trouble := self._write(path, lock, seen=None):
            lock.release()
            raise Refusal(f"{trouble} Choose another place.")
        if self._lock:
            self._lock.release()
        self.path, self._lock, self.trouble, self._disposable = path, lock, "", False
        self.discard_spare()

    def close(self) -> None:
        if not self.path or not self._lock:
            return
        if self.trouble and not self._write(self.path, self._lock, self._seen):
            self.trouble = ""
            self.discard_spare()
        unplayed = self._disposable and not self.history.events
        if unplayed and files.signature(self.path) == self._seen:
            # Offering to resume it would only hide later edits to the encounter file.
            files.remove(self.path)
        self._lock.release()
        self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _checksum(parts: Iterable[bytes | bytearray]) -> int:
    return reduce(lambda so_far, part: zlib.crc32(part, so_far), parts, 0)


def _checksum_of(path: Path) -> int:
    return _checksum([files.read_bytes(path, limits.SAVE_BYTES)])


def _require_free(path: Path) -> None:
    if files.signature(path):
        raise Refusal(
            f"{path} exists already, and a new fight never overwrites a file. "
            "Choose another name, or open that one to go on with it."
        )


def locked(path: Path) -> Lock:
    lock = Lock(path)
    # In a folder that cannot be written, play goes on under a warning.
    with suppress(OSError):
        lock.take()
    return lock
