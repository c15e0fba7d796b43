"""Where the details of an unexpected error go, in place of a traceback."""

import tempfile
import time
import traceback
from pathlib import Path

from tracker import __version__
from tracker.core.text import brief
from tracker.storage import places


def report(error: BaseException) -> str:
    return record(type(error).__name__, str(error), "".join(traceback.format_exception(error)))


def record(kind: str, message: str, trace: str) -> str:
    """Write the details down, and return what to tell the GM."""
    details = f"{time.ctime()}, tracker {__version__}\n{trace}\n"
    words = f"Something unexpected went wrong: {kind} {brief(message)}."
    for path in (places.home() / "errors.log", Path(tempfile.gettempdir()) / "tracker-errors.log"):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(details)
        except OSError:
            continue
        return f"{words} The details are in {path}."
    return words
