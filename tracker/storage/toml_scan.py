"""Finding headers and keys in TOML that is not parsed, and may be damaged."""

import re
from collections.abc import Iterator

_TEXT = (
    rb'"""(?:\\.|[^\\])*?"{3,5}',
    rb"'''.*?'{3,5}",
    rb'"(?:\\[^\n]|[^"\\\n])*+"?',
    rb"'[^'\n]*'?",
    rb"#[^\n]*",
    rb"\\[^\n]",
)


def outside_text(pattern: bytes, data: bytes) -> Iterator[re.Match[bytes]]:
    """Each match that is not inside a string or a comment."""
    wanted = rb"(?P<wanted>%b)" % pattern
    found = re.finditer(b"|".join([wanted, *_TEXT]), data, re.MULTILINE | re.DOTALL)
    return (each for each in found if each["wanted"])


def lines_starting(pattern: bytes, data: bytes) -> Iterator[re.Match[bytes]]:
    return outside_text(rb"^(?:\xef\xbb\xbf)?[ \t]*(?:%b)" % pattern, data)


def cut_before(pattern: bytes, data: bytes) -> Iterator[bytes]:
    """The data in pieces: all but the first begin with such a line."""
    start = 0
    for line in lines_starting(pattern, data):
        yield data[start : line.start()]
        start = line.start()
    yield data[start:]
