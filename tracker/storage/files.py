"""Reading and writing files, with every failure put into the GM's words."""

import errno
import io
import os
import re
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

import tomli
import tomli_w

from tracker.model import limits
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import brief
from tracker.storage import toml_scan

T = TypeVar("T")

_PAUSE = 0.005  # seconds between tries
_NOT_TEXT = (
    "This is not UTF-8 text. Save it as plain text, with the encoding UTF-8: in Word or Notepad "
    "with Save As, and in TextEdit with Format, Make Plain Text."
)
_OTHER_FORMAT = re.compile(r"\{\\rtf|PK\x03|.?\x00", re.DOTALL)  # RTF, .docx and UTF-16 can decode
_DIGITS = 64
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789abcdefABCDEF_", b"0" * 22)
_LONG_NUMBER = rb"\b(?:0[xob]|\d)[\da-fA-F_]{%d,}" % _DIGITS
_CURES = (
    (r"^\s*```", "Remove the ``` lines, which are Markdown's and not part of the file."),
    (r"[^\S \t]|\u200b", "It has a no-break or invisible space. Type that line again."),
    (r"[“”‘’]", 'Replace the curly quotes with straight ones (").'),
    (r"(?i)[=\[,]\s*\d*d\d+", 'Put dice in double quotes: "1d6".'),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true or false in small letters."),
    (r"\\", "Write a backslash twice, or put the text in single quotes."),
    (r"=\s*[^\W\d]", 'Put text in double quotes: name = "Korra".'),
)


def _patiently(act: Callable[[], T], tries: int) -> T:
    """Windows will not replace a file that is being read, nor open one that is being replaced."""
    for _ in range(tries - 1):
        with suppress(PermissionError):
            return act()
        time.sleep(_PAUSE)
    return act()


def real(path: Path) -> Path:
    """With its links followed. `Path.resolve` would raise on a loop of them."""
    return Path(os.path.realpath(path))


def read_bytes(path: Path, most: int) -> bytes:
    """At most one byte past the limit, so that a huge file is refused quickly."""
    try:
        with _patiently(lambda: path.open("rb"), tries=5) as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise Refusal(f"It cannot be read: {reason(error)}. Check the path.") from None


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower().rstrip(".")


def decode(data: bytes, name_line: bool = True) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"line {line}: {_NOT_TEXT}" if name_line else _NOT_TEXT) from None
    if _OTHER_FORMAT.match(text):
        raise Refusal(_NOT_TEXT)
    return text


def parse(text: str, first_line: int = 1) -> Table:
    _require_short_numbers(text, first_line)
    try:
        return tomli.loads(text)
    except RecursionError:
        raise Refusal("Its brackets nest too deeply. Remove the extra ones.") from None
    except ValueError as error:
        cause = re.sub(r" \(at .*\)$", "", str(error))[:200]
        lines = text.rstrip().split("\n")
        found = re.search(r"\(at line (\d+)", str(error))
        number = min(len(lines), int(found[1]) if found else len(lines))
        line = lines[number - 1][:1000]
        cures = (cure for pattern, cure in _CURES if re.search(pattern, line))
        cure = next(cures, "Write each line as key = value, and close every quote and bracket.")
        if cause.startswith(("Cannot overwrite", "Cannot declare", "Cannot mutate")):
            cure = "A key is given twice. Each combatant begins with its own [[combatant]] line."
        raise Refusal(f"line {number + first_line - 1}, {brief(line)}: {cause}. {cure}") from None


def _require_short_numbers(text: str, first_line: int) -> None:
    """TOML has numbers of any length, but Python will not even print the longest."""
    data = text.encode()
    # The first search is quick, and the second knows a number from a string or a comment.
    if b"0" * _DIGITS in data.translate(_DIGITS_AS_ZERO) and (
        found := next(toml_scan.outside_text(_LONG_NUMBER, data), None)
    ):
        line = data.count(b"\n", 0, found.start()) + first_line
        raise Refusal(
            f"line {line}: {brief(found[0].decode())} is past the limit of {limits.NUMBER:,}. "
            "Write a smaller number."
        )


def array_item(path: str, table: Table, multiline: bool = False) -> str:
    """One `[[a.b]]` table. `tomli_w` would write a short one inline, which cannot be joined."""
    nested = table
    for part in reversed(path.split(".")):
        nested = {part: nested}
    text = tomli_w.dumps(nested, multiline_strings=multiline)
    return f"[[{path}]]{text.removeprefix(f'[{path}]')}\n"


def write_atomically(path: Path, *parts: bytes | bytearray, like: Path | None = None) -> None:
    """A reader, or a crash, finds the old file or the new one, and never a part of either.

    The new file has the mode of the old one, or of `like`.
    """
    old = _mode(path)
    # A rename asks only the folder's leave, and root is given leave for anything.
    if old is not None and not (old & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    mode = _mode(like) if like else old
    # One fixed name, so that what a killed tracker left behind is used again.
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        with temporary.open("wb") as file:
            if mode is not None and mode != _mode(temporary):
                temporary.chmod(mode)
            file.writelines(parts)
            file.flush()
            _sync(file.fileno())
        _patiently(lambda: temporary.replace(path), tries=200)
    except OSError:
        remove(temporary)
        raise
    _sync_folder(path.parent)


def _mode(path: Path) -> int | None:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except FileNotFoundError:
        return None


def _sync(descriptor: int) -> None:
    """On macOS, `fsync` stops at the drive's cache. Some shares have nothing stronger."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    """Until then a power cut can undo the rename. Windows, and some disks, cannot do it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: Path) -> None:
    """Tidy away a file that does no harm if it stays."""
    with suppress(OSError):
        _patiently(path.unlink, tries=5)


def write_text(path: Path, text: str, overwrite: bool = False) -> None:
    try:
        if not overwrite and path.exists():
            raise Refusal(f"{path} exists already. Choose another name.")
        real(path).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(real(path), text.encode())
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {reason(error)}. Choose another place.") from None


def signature(path: Path) -> tuple[int, int, int] | None:
    """What changes whenever the file does."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_ino, found.st_mtime_ns, found.st_size


def back_up(path: Path) -> Path:
    copies = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    copy = next(each for each in copies if not signature(each))
    try:
        write_atomically(copy, path.read_bytes(), like=path)
    except OSError as error:
        raise Refusal(f"{copy} cannot be written: {reason(error)}. Choose another place.") from None
    return copy
