"""A fight in play, and the save that follows it command by command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar, Self

from tracker.engine.play import REDO, UNDO, CommandProcessor
from tracker.model import limits
from tracker.model.command import Command
from tracker.model.events import Entry, Event
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, files, locations, parties
from tracker.storage.chapter_link import ChapterLink
from tracker.storage.fallback_save import FallbackSave
from tracker.storage.lock import Lock
from tracker.storage.save_reader import LoadedFight


class Session:
    """Runs commands, and writes the save after each. A failed write does not stop play."""

    # For each session whose save is behind, the message that says where its play is.
    _unsaved: ClassVar[dict["Session", str]] = {}

    def __init__(self, saved: LoadedFight, path: Path | None, lock: Lock | None = None) -> None:
        """With no path, nothing is written. Use `resume` or `begin` for a session with a save."""
        self.saved = saved
        self.history = saved.history
        self.path, saved.path = path, path or saved.path
        self.save_error = ""  # why the last write failed
        self.is_save_due = False  # the last command has yet to be written
        self.notice = ""  # a message to show the GM once
        self._lock = lock
        self._fallback = FallbackSave()
        self._delete_if_unplayed = False
        # The file as we last knew it. Its bytes tell a real change from one of the timestamp alone.
        self._signature = path and files.signature(path)
        self._data = files.read_bytes(path, limits.SAVE_BYTES) if path and self._signature else b""
        self._writer = saved.writer()
        saved.event_texts = []
        self.play = CommandProcessor(saved.history, self.fetch, self._accept_event)

    @classmethod
    def resume(cls, path: Path, party: Path | None = None) -> Self:
        """Continue a save in place, adding any `party`. A bundled save is copied first."""
        if locations.is_recording(path):
            return cls.begin(fight_loading.load(path))
        with _released_on_error(take_lock(path := files.real_path(path))) as lock:
            saved = fight_loading.load(path)
            session = cls(parties.with_party_from(saved, party) if party else saved, path, lock)
            if session.saved.has_unsaved_correction:
                session.save()
        return session

    @classmethod
    def begin(
        cls, saved: LoadedFight, path: Path | None = None, link: ChapterLink | None = None
    ) -> Self:
        """Start a new save, never over an existing file."""
        delete_if_unplayed, saved.link = not path and saved.matches_encounter_file, link
        path = path or locations.unused_path(locations.folder("saves"), saved.fight.title)
        _require_free(path := files.real_path(path))
        with suppress(OSError):  # `save` will say why
            path.parent.mkdir(parents=True, exist_ok=True)
        with _released_on_error(take_lock(path)) as lock:
            session = cls(saved, path, lock)
            session._delete_if_unplayed = delete_if_unplayed
            session._writer.to_bytes()  # refuses a fight that is too large to be saved at all
            session.save()
        return session

    @property
    def fight(self) -> Fight:
        return self.history.fight

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        return fight_loading.fetch(self.fight.system.name, source, name)

    def do(self, command: Command, save: bool = True) -> Sequence[Entry]:
        """Run a command, save the fight, and return the new log entries.

        Without `save`, the write waits for `save_if_due`, the next command or `close`.
        """
        self.save_if_due()
        before, cursor = self.fight, self.history.cursor
        entries = self.play.do(command)
        if command.verb in (UNDO.name, REDO.name):  # these make no event, so check them here
            try:
                self._writer.to_bytes()
                self._update_other_files(before, self.fight)
            except Refusal:
                self.history.go_to(cursor)
                raise
        self.is_save_due = True
        if save:
            self.save_if_due()
        return entries

    def save_if_due(self) -> None:
        if self.is_save_due:
            self.is_save_due = False
            self.save()
            if self._lock and not self.save_error:
                self.notice = self.notice or self._lock.warning()

    def preview(self, command: Command) -> str:
        """Describe what a command would change outside this fight, for the GM to confirm."""
        return ""

    def _accept_event(self, event: Event, step: int, after: Fight) -> None:
        """Called before an event is recorded, so that a refusal here changes nothing."""
        text = self._writer.checked_event_text(event, step, after)
        self._update_other_files(self.fight, after)
        self._writer.event_texts[step:] = [text]

    def _update_other_files(self, before: Fight, after: Fight) -> None:
        """A hook, to update files other than the save after a command, or to refuse it."""

    def record(self, event: Event) -> None:
        """Add an event that comes from no command, such as a party joining, and save."""
        self.play.record(event, self.history.cursor, self.history.after(event))
        self.save()

    def save(self) -> None:
        """Write the save. On failure, set `save_error` and write a fallback save in its place."""
        if not self.path or not self._lock:
            return
        # This message stays unless one of the writes below succeeds.
        self._unsaved[self] = f"The latest play is missing from {self.path}."
        self.save_error = self._try_to_write(self.path, self._lock, self._signature)
        if not self.save_error or not self.history.events:
            self.discard_fallback_save()
        elif self._fallback.write(self.path.stem, self._writer.to_bytes(self._link_for(None))):
            self._unsaved[self] = (
                f"{self.save_error} Every finished command is in {self._fallback.path} instead. "
                "Open that to resume."
            )
        elif self._fallback.path:
            self._unsaved[self] += f" Some of it is in {self._fallback.path}."

    def _try_to_write(self, path: Path, lock: Lock, signature: object) -> str:
        """Return why the write failed, or "". `signature` is the file's, as we last knew it."""
        try:
            if not signature:  # a folder that vanishes later was moved on purpose, or is unplugged
                path.parent.mkdir(parents=True, exist_ok=True)
            lock.take()
            found = files.signature(path)
            if found not in (signature, None):
                self._keep_outside_changes(path)
                self._signature = found
            files.write_atomically(path, data := self._writer.to_bytes(self._link_for(path)))
        except OSError as error:
            return f"{path} cannot be written: {files.error_reason(error)}."
        except Refusal as refusal:
            return str(refusal)
        self._signature, self._data = files.signature(path), data
        return ""

    def _keep_outside_changes(self, path: Path) -> None:
        """If something else has changed the save, copy that version before it is overwritten."""
        if files.read_bytes(path, limits.SAVE_BYTES) != self._data:
            copy = locations.unused_path(self._folder_for_copies(path), f"{path.stem} edited")
            copy.parent.mkdir(exist_ok=True)
            files.write_atomically(copy, path.read_bytes(), mode_of=path)
            self.notice = f"The save was changed by something else. That version is kept as {copy}."

    def _link_for(self, path: Path | None) -> ChapterLink | None:
        """Return the [chapter] table for the file at this path. None means the fallback save."""
        return self.saved.link

    def _folder_for_copies(self, path: Path) -> Path:
        return path.parent

    @classmethod
    def fallback_saves_in_use(cls) -> set[Path]:
        paths = (each._fallback.path for each in cls._unsaved if each._lock)
        return {files.real_path(path) for path in paths if path}

    def discard_fallback_save(self) -> None:
        """Delete the fallback save, once all is saved or the GM has chosen to lose the rest."""
        self._fallback.discard()
        self._unsaved.pop(self, None)

    @classmethod
    def messages_after_crash(cls) -> list[str]:
        """Return the messages that tell the GM which files hold their play."""
        all_saved = "Every finished command is saved. Run `tracker` to resume."
        return list(cls._unsaved.values()) or [all_saved]

    def copy_to(self, path: Path) -> None:
        _require_free(path)
        files.write_text(path, self._writer.text())

    def save_as(self, path: Path) -> None:
        """Continue in another file. If that cannot be written, nothing changes."""
        _require_free(path := files.real_path(path))
        lock = Lock(path)
        if trouble := self._try_to_write(path, lock, signature=None):
            lock.release()
            raise Refusal(f"{trouble} Choose another place.")
        if self._lock:
            self._lock.release()
        self.path, self._lock, self.save_error, self._delete_if_unplayed = path, lock, "", False
        self.discard_fallback_save()

    def close(self) -> None:
        if not self.path or not self._lock:
            return
        self.save_if_due()
        if self.save_error and not self._try_to_write(self.path, self._lock, self._signature):
            self.save_error = ""
            self.discard_fallback_save()
        unplayed = self._delete_if_unplayed and not self.history.events
        if unplayed and files.signature(self.path) == self._signature:
            # Offering to resume it would only hide later edits to the encounter file.
            files.remove_quietly(self.path)
        self._lock.release()
        self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def _released_on_error(lock: Lock) -> Iterator[Lock]:
    try:
        yield lock
    except BaseException:
        lock.release()
        raise


def _require_free(path: Path) -> None:
    if files.signature(path):
        raise Refusal(
            f"{path} exists already, and a new fight never overwrites a file. "
            "Choose another name, or open that one to go on with it."
        )


def take_lock(path: Path) -> Lock:
    """Take a save's lock. If its folder cannot be written, go on without, under a warning."""
    lock = Lock(path)
    with suppress(OSError):
        lock.take()
    return lock
