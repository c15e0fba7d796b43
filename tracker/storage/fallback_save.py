"""Keeps a fight somewhere else while its save cannot be written, so that no crash can lose it."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from tracker.storage import files, locations

_TEMPORARY_PREFIX = "tracker-unsaved-"


class FallbackSave:
    """A second home for a fight that cannot be saved. The manual calls it a spare."""

    def __init__(self) -> None:
        self.path: Path | None = None
        self._signature: object = None

    def write(self, name: str, data: bytes) -> bool:
        """Write among the saves, or else to the temporary folder. Return whether either worked."""
        places = self._path_if_untouched, lambda: _new_path_in_saves(name), _new_temporary_file
        for find_path in places:
            with suppress(OSError):
                if path := find_path():
                    self._write_to(path, data)
                    return True
        return False

    def discard(self) -> None:
        if path := self._path_if_untouched():
            files.remove_quietly(path)
        self.path = None

    def _path_if_untouched(self) -> Path | None:
        """Return the file's path, or None if someone has changed it and it must be left alone."""
        return self.path if self.path and files.signature(self.path) == self._signature else None

    def _write_to(self, path: Path, data: bytes) -> None:
        try:
            files.write_atomically(path, data)
        except OSError:
            if path != self.path:
                files.remove_quietly(path)
            raise
        if path != self.path:
            self.discard()
        self.path, self._signature = path, files.signature(path)


def find_all() -> set[Path]:
    """Return the fallback saves of every fight."""
    found = {
        *locations.folder("saves").glob("unsaved-*.toml"),
        *Path(tempfile.gettempdir()).glob(f"{_TEMPORARY_PREFIX}*.toml"),
    }
    return set(map(files.real_path, found))


def _new_path_in_saves(name: str) -> Path:
    folder = locations.folder("saves")
    folder.mkdir(parents=True, exist_ok=True)
    return locations.unused_path(folder, f"unsaved {name}")


def _new_temporary_file() -> Path:
    descriptor, path = tempfile.mkstemp(".toml", _TEMPORARY_PREFIX)
    os.close(descriptor)
    return Path(path)
