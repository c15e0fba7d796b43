"""Where a fight is kept while its save cannot be written, so that no crash can lose it."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from tracker.storage import files, locations

_TEMPORARY = "tracker-unsaved-"


class Spare:
    def __init__(self) -> None:
        self.path: Path | None = None
        self._seen: object = None

    def write(self, name: str, *parts: bytes | bytearray) -> bool:
        """Among the saves, where the start screen lists it, or else in the temporary folder."""
        for place in (self._ours, lambda: _among_the_saves(name), _temporary):
            with suppress(OSError):
                if path := place():
                    self._write_to(path, parts)
                    return True
        return False

    def discard(self) -> None:
        if path := self._ours():
            files.remove(path)
        self.path = None

    def _ours(self) -> Path | None:
        """One that someone has opened and played on is theirs."""
        return self.path if self.path and files.signature(self.path) == self._seen else None

    def _write_to(self, path: Path, parts: tuple[bytes | bytearray, ...]) -> None:
        try:
            files.write_atomically(path, *parts)
        except OSError:
            if path != self.path:
                files.remove(path)
            raise
        if path != self.path:
            self.discard()
        self.path, self._seen = path, files.signature(path)


def every_spare() -> set[Path]:
    """Every spare, whichever fight it was kept for."""
    found = {
        *locations.folder("saves").glob("unsaved-*.toml"),
        *Path(tempfile.gettempdir()).glob(f"{_TEMPORARY}*.toml"),
    }
    return set(map(files.real, found))


def _among_the_saves(name: str) -> Path:
    folder = locations.folder("saves")
    folder.mkdir(parents=True, exist_ok=True)
    return locations.unused(folder, f"unsaved {name}")


def _temporary() -> Path:
    descriptor, path = tempfile.mkstemp(".toml", _TEMPORARY)
    os.close(descriptor)
    return Path(path)
