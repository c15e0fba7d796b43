"""Where the details of an unexpected error go, in place of a traceback."""

import tempfile
import time
import traceback
from pathlib import Path

from tracker import __version__
from tracker.core.text import brief
from tracker.storage import places


def report(error: BaseException) -> str:
    """Write the details down, and return what to tell the GM."""
    details = (
        f"{time.ctime()}, tracker {__version__}\n{''.join(traceback.format_exception(error))}\n"
    )
    words = f"Something unexpected went wrong: {type(error).__name__} {brief(error)}."
    for path in (places.home() / "errors.log", Path(tempfile.gettempdir()) / "tracker-errors.log"):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(details)
        except OSError:
            continue
        return f"{words} The details are in {path}."
    return words
