"""Allows only one writer to a save, or to a whole campaign. Readers need no lock."""

import errno
from pathlib import Path
from typing import ClassVar

from tracker.model.refusal import Refusal
from tracker.storage import locations

# What a network share that has no file locks answers.
_NO_LOCKS = {errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS}


class Lock:
    """Keeps a second writer out. The system releases it however the process ends."""

    _already_warned: ClassVar[set[Path]] = set()

    def __init__(self, save: Path) -> None:
        import filelock  # it is slow to import, and a script that only reads takes no lock

        campaign = locations.campaign_containing(save)
        self._subject = campaign or save
        guarded = campaign / locations.CAMPAIGN_FILE if campaign else save
        self._file = guarded.with_name(f".{guarded.name}.lock")
        # A campaign's lock is shared in a process, which opens a chapter before closing the last.
        self._lock = filelock.FileLock(
            self._file,
            blocking=False,
            thread_local=False,
            is_singleton=bool(campaign),
            fallback_to_soft=False,  # a soft lock would outlive a crash
        )
        self._held = self._unsupported = False

    def take(self) -> None:
        from filelock import Timeout

        if self._lock.is_locked and not self._file.exists():
            # Its folder vanished, so the lock that we hold is on a file that nobody else can see.
            self._lock.release(force=True)
        if self._held and self._lock.is_locked:
            return
        if not self._file.parent.is_dir():  # `acquire` would make it again
            raise FileNotFoundError(errno.ENOENT, "its folder is gone")
        try:
            self._lock.acquire()
        except Timeout:
            raise Refusal(
                f"{self._subject} is open in another tracker. Close that one, "
                "or follow it with `tracker watch`."
            ) from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            self._unsupported = True
        else:
            self._held = True

    def warning(self) -> str:
        """Return a warning if the drive has no file locks, but only once for each save."""
        if not self._unsupported or self._subject in self._already_warned:
            return ""
        self._already_warned.add(self._subject)
        return (
            f"{self._subject} is saved, but its drive has no file locks. "
            "Open it in only one tracker at a time."
        )

    def release(self) -> None:
        if self._held:
            self._lock.release()
        self._held = False
