"""Prints the output, the errors and the warnings of every subcommand."""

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

_PIPE_CLOSED = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def use_utf8() -> None:
    """Write UTF-8 to a file or a pipe, whatever the system's code page is."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def show(text: str, end: str = "\n") -> None:
    """Print text. If the reader has closed the pipe, as `head` does, carry on without it."""
    error = _write(sys.stdout, text + end)
    if error and error.errno not in _PIPE_CLOSED:
        raise Refusal(
            f"The output cannot be written: {files.error_reason(error)}. Send it elsewhere."
        )


def show_json(value: object) -> None:
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    show(json.dumps(value, indent=2, ensure_ascii=not unicode))


def show_errors(*faults: str) -> None:
    for fault in faults:
        _write(sys.stderr, f"tracker: {fault}\n")


def warn(*warnings: str) -> None:
    show_errors(*(f"warning: {printable(warning)}" for warning in warnings))


def _write(stream: TextIO, text: str) -> OSError | None:
    try:
        print(
            glyphs.for_this_terminal(text) if stream.isatty() else text,
            end="",
            file=stream,
            flush=True,
        )
    except OSError as error:
        # Python would try the same bytes again as it exits, and show_errors.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None
