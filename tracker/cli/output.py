"""Everything that a call prints goes through here."""

import errno
import io
import json
import os
import sys
from typing import TextIO

from tracker.model.refusal import Refusal
from tracker.model.text import printable
from tracker.storage import files
from tracker.views import glyphs

_READER_GONE = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def prepare() -> None:
    """A file or a pipe gets UTF-8, whatever the system's code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def show(text: str, end: str = "\n") -> None:
    """If the reader has gone, as `head` does, the work goes on unseen."""
    error = _write(sys.stdout, text + end)
    if error and error.errno not in _READER_GONE:
        raise Refusal(f"The output cannot be written: {files.reason(error)}. Send it elsewhere.")


def show_json(value: object) -> None:
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    show(json.dumps(value, indent=2, ensure_ascii=not unicode))


def complain(*faults: str) -> None:
    for fault in faults:
        _write(sys.stderr, f"tracker: {fault}\n")


def warn(*warnings: str) -> None:
    complain(*(f"warning: {printable(warning)}" for warning in warnings))


def _write(stream: TextIO, text: str) -> OSError | None:
    try:
        print(
            glyphs.for_this_terminal(text) if stream.isatty() else text,
            end="",
            file=stream,
            flush=True,
        )
    except OSError as error:
        # Python would try the same bytes again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None
