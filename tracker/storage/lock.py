"""One writer to a save. Readers need no lock."""

import errno
from pathlib import Path

import filelock

from tracker.core.refusal import Refusal


class Lock:
    """Keeps a second writer out. The system releases it however the process ends."""

    def __init__(self, save: Path) -> None:
        self._save = save
        self._file = save.with_name(f".{save.name}.lock")
        self._lock = filelock.FileLock(self._file, blocking=False, thread_local=False)

    def take(self) -> None:
        if self._lock.is_locked and self._file.exists():
            return
        # If its folder vanished, the lock that we hold is on a file that nobody else can see.
        self._lock.release(force=True)
        if not self._file.parent.is_dir():  # `acquire` would make it again
            raise FileNotFoundError(errno.ENOENT, "its folder is gone")
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise Refusal(
                f"{self._save} is open in another tracker. Close that one, "
                "or follow it with `tracker watch`."
            ) from None

    def release(self) -> None:
        self._lock.release(force=True)
