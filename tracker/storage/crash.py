"""Writes the details of an unexpected error to a log, so that the GM sees no traceback."""

import os
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

from tracker import __version__
from tracker.model.text import quote_briefly
from tracker.storage import locations

_OWNER_ONLY = 0o600


def _traceback_lines(error: BaseException) -> Iterator[str]:
    """Yield only the places in the code, since a message could hold a secret name or note."""
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        seen.append(cause)
        cause = cause.__cause__ or cause.__context__
    for each in reversed(seen):
        yield "Traceback (most recent call last):\n"
        yield from traceback.format_tb(each.__traceback__)
        yield f"{type(each).__name__}\n\n"


def _append_to_log(details: str) -> Path:
    try:
        (path := locations.data_folder() / "errors.log").parent.mkdir(parents=True, exist_ok=True)
        handle = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, _OWNER_ONLY)
        path.chmod(_OWNER_ONLY)
    except OSError:
        handle, name = tempfile.mkstemp("-errors.log", "tracker-")
        path = Path(name)
    with os.fdopen(handle, "a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(details)
    return path


def report(error: BaseException) -> str:
    """Log the error, and return the message to show the GM."""
    message = f"Something unexpected went wrong: {type(error).__name__} {quote_briefly(error)}."
    try:
        path = _append_to_log(
            f"{time.ctime()}, tracker {__version__}\n{''.join(_traceback_lines(error))}"
        )
    except OSError:
        return message
    return f"{message} The details are in {path}."
