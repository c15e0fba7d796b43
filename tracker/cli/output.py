"""Prints the output, the errors and the warnings of every subcommand."""

import errno
import io
import os
import sys
from typing import TextIO

from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import printable
from tracker.storage import files
from tracker.views import glyphs

_PIPE_CLOSED = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def use_utf8() -> None:
    """Write UTF-8 to a file or a pipe, whatever the system's code page is."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def show(content: str | Table, end: str = "\n") -> None:
    """Print text, or a table as JSON. If the reader has closed the pipe, as `head` does, go on."""
    if not isinstance(content, str):
        import json

        unicode = (sys.stdout.encoding or "").lower().startswith("utf")
        content = json.dumps(content, indent=2, ensure_ascii=not unicode)
    error = _write(sys.stdout, content + end)
    if error and error.errno not in _PIPE_CLOSED:
        reason = files.error_reason(error)
        raise Refusal(f"The output cannot be written: {reason}. Send it elsewhere.")


def show_errors(*faults: str) -> None:
    for fault in faults:
        _write(sys.stderr, f"tracker: {fault}\n")


def warn(*warnings: str) -> None:
    show_errors(*(f"warning: {printable(warning)}" for warning in warnings))


def _write(stream: TextIO, text: str) -> OSError | None:
    text = glyphs.for_this_terminal(text) if stream.isatty() else text
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        # Python would try the same bytes again as it exits, and print an error of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None
