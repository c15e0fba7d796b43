"""Reading and writing files. Every failure becomes a `Refusal` that the GM can act on."""

import errno
import io
import os
import random
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

import tomli_w

from tracker.model import limits, toml_text
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.toml_text import NOT_TEXT

T = TypeVar("T")

_SECONDS_BETWEEN_TRIES = 0.005


def retry_on_permission_error(action: Callable[[], T], tries: int) -> T:
    """Call `action` up to `tries` times, while it raises a PermissionError.

    Windows refuses to replace a file that is being read, or to open one being replaced.
    """
    for _ in range(tries - 1):
        with suppress(PermissionError):
            return action()
        # A fixed pause can fall into step with a reader that polls, and meet it every time.
        time.sleep(random.uniform(0, 2 * _SECONDS_BETWEEN_TRIES))
    return action()


def error_reason(error: Exception) -> str:
    """Return the system's words for an error, to go in the middle of a sentence."""
    return str(getattr(error, "strerror", None) or error).lower().rstrip(".")


@contextmanager
def refuse_on_error(problem: str, advice: str = "") -> Iterator[None]:
    """Turn an error from the file system into a refusal that gives its reason."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise Refusal(f"{problem}: {error_reason(error)}. {advice}".rstrip()) from None


@contextmanager
def faults_in(place: object) -> Iterator[None]:
    """Begin each fault of a refusal with the place that it is about, such as a file."""
    try:
        yield
    except Refusal as refusal:
        raise refusal.at(place) from None


def real_path(path: Path) -> Path:
    """Return the path with its links followed. Unlike `Path.resolve`, it accepts a loop."""
    return Path(os.path.realpath(path))


def signature(path: Path) -> tuple[int, int, int] | None:
    """Return a value that changes whenever the file does, or None if there is no such file."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size


def read_bytes(path: Path, limit: int = limits.ENCOUNTER_BYTES) -> bytes:
    """Read at most one byte past the limit, so that a huge file can be refused quickly."""
    with (
        refuse_on_error("It cannot be read", "Check the path."),
        retry_on_permission_error(lambda: path.open("rb"), tries=5) as file,
    ):
        return file.read(limit + 1)


def read_if_present(path: Path) -> bytes:
    return read_bytes(path) if signature(path) else b""


def decode(data: bytes, name_line: bool = True) -> str:
    """Return UTF-8 as text, with no byte order mark and with `\\n` for every line end."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"line {line}: {NOT_TEXT}" if name_line else NOT_TEXT) from None


def parse_toml(data: bytes) -> Table:
    return toml_text.parse(decode(data))


def dump_array_item(key: str, table: Table, multiline: bool = False) -> str:
    """Return a table as TOML under a `[[key]]` header, so that such texts can be joined."""
    for part in reversed(key.split(".")):
        table = {part: table}
    text = tomli_w.dumps(table, multiline_strings=multiline)
    return f"[[{key}]]{text.removeprefix(f'[{key}]')}\n"


def write_atomically(path: Path, data: bytes, mode_of: Path | None = None) -> None:
    """Replace a file so that a reader, or a crash, finds either all the old data or all the new.

    The new file has the permissions of the old one, or else of the file `mode_of`.
    """
    old_mode = _permissions_of(path)
    # Renaming ignores the file's permissions, so check them first. `os.access` always passes root.
    if old_mode is not None and not (old_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    mode = _permissions_of(mode_of) if mode_of else old_mode
    # The name is fixed, so the next write uses up any file that a killed tracker left behind.
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        with temporary.open("wb") as file:
            if mode is not None and mode != _permissions_of(temporary):
                temporary.chmod(mode)
            file.write(data)
            file.flush()
            _sync(file.fileno())
        retry_on_permission_error(lambda: temporary.replace(path), tries=200)
    except OSError:
        remove_quietly(temporary)
        raise
    _sync_folder(path.parent)


def _permissions_of(path: Path) -> int | None:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except FileNotFoundError:
        return None


def _sync(descriptor: int) -> None:
    """Flush a file to the disk. On macOS, `fsync` alone would leave it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # some network shares have only `fsync`
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows and some disks cannot, which is no error."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def remove_quietly(path: Path) -> None:
    """Delete a file that does no harm if it stays, and ignore any failure."""
    with suppress(OSError):
        retry_on_permission_error(path.unlink, tries=5)


def write_text(path: Path, text: str, overwrite: bool = False) -> None:
    with refuse_on_error(f"{path} cannot be written", "Choose another place."):
        if not overwrite and path.exists():
            raise Refusal(f"{path} exists already. Choose another name.")
        real_path(path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(real_path(path), text.encode())


def back_up(path: Path) -> Path:
    """Copy a file to the first free name such as `a.toml.1.bak`, and return that."""
    copies = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    copy = next(each for each in copies if not signature(each))
    with refuse_on_error(f"{copy} cannot be written", "Choose another place."):
        write_atomically(copy, path.read_bytes(), mode_of=path)
    return copy
