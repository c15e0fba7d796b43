"""Reading and writing files, with every failure put into the GM's words."""

import io
import os
import re
import shutil
import tomllib
from contextlib import suppress
from itertools import count
from pathlib import Path

import tomli_w

from tracker.core.keys import Table
from tracker.core.refusal import Refusal
from tracker.core.text import brief

_CURES = (
    (r"^\s*```", "Remove the ``` lines, which are Markdown's and not part of the file."),
    (r"[^\S \t]|\u200b", "It has a no-break or invisible space. Type that line again."),
    (r"[“”‘’]", 'Replace the curly quotes with straight ones (").'),
    (r"(?i)[=\[,]\s*\d*d\d+", 'Put dice in double quotes: "1d6".'),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true or false in small letters."),
    (r"\\", "Write a backslash twice, or put the text in single quotes."),
    (r"=\s*[^\W\d]", 'Put text in double quotes: name = "Korra".'),
)


def read_bytes(path: Path, most: int) -> bytes:
    """At most one byte past the limit, so that a huge file is refused quickly."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise Refusal(f"It cannot be read: {reason(error)}. Check the path.") from None


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def decode(data: bytes, name_line: bool = True) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(
            f"line {line}: " * name_line + "This is not UTF-8 text. Save it as UTF-8."
        ) from None


def parse(text: str, first_line: int = 1) -> Table:
    try:
        return tomllib.loads(text)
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


def array_item(path: str, table: Table, multiline: bool = False) -> str:
    """One `[[a.b]]` table. `tomli_w` would write a short one inline, which cannot be joined."""
    nested = table
    for part in reversed(path.split(".")):
        nested = {part: nested}
    text = tomli_w.dumps(nested, multiline_strings=multiline)
    return f"[[{path}]]{text.removeprefix(f'[{path}]')}\n"


def write_atomically(path: Path, *parts: bytes | bytearray) -> None:
    """A reader, or a crash, finds the old file or the new one, and never a part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # One fixed name, so that what a killed tracker left behind is used again.
    temporary = path.with_name(f".{path.name}.tmp")
    try:
        with temporary.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError:
        with suppress(OSError):
            temporary.unlink()
        raise


def write_text(path: Path, text: str, overwrite: bool = False) -> None:
    try:
        if not overwrite and path.exists():
            raise Refusal(f"{path} exists already. Choose another name.")
        write_atomically(path.resolve(), text.encode())
    except (OSError, ValueError) as error:
        raise Refusal(f"{path} cannot be written: {reason(error)}. Choose another place.") from None


def signature(path: Path) -> tuple[int, int, int] | None:
    """What changes whenever the file does."""
    try:
        stat = path.stat()
    except (OSError, ValueError):
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def back_up(path: Path) -> Path:
    copies = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    copy = next(each for each in copies if not signature(each))
    try:
        shutil.copyfile(path, copy)
    except OSError as error:
        raise Refusal(f"{copy} cannot be written: {reason(error)}. Choose another place.") from None
    return copy
