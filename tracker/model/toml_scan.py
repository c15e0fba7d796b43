"""Searching TOML that has not been parsed, and that may be damaged."""

import re
from collections.abc import Iterator

_STRINGS_AND_COMMENTS = (
    rb'"""(?:\\.|[^\\])*?"{3,5}',
    rb"'''.*?'{3,5}",
    rb'"(?:\\[^\n]|[^"\\\n])*+"?',
    rb"'[^'\n]*'?",
    rb"#[^\n]*",
    rb"\\[^\n]",
)


def find_outside_strings(pattern: bytes, data: bytes) -> Iterator[re.Match[bytes]]:
    """Yield each match that is not inside a string or a comment."""
    either = b"|".join([rb"(?P<wanted>%b)" % pattern, *_STRINGS_AND_COMMENTS])
    return (each for each in re.finditer(either, data, re.MULTILINE | re.DOTALL) if each["wanted"])


def lines_starting(pattern: bytes, data: bytes) -> Iterator[re.Match[bytes]]:
    return find_outside_strings(rb"^(?:\xef\xbb\xbf)?[ \t]*(?:%b)" % pattern, data)


def split_before(pattern: bytes, data: bytes) -> Iterator[bytes]:
    """Yield the data in pieces, cut before each line that starts with the pattern."""
    start = 0
    for line in lines_starting(pattern, data):
        yield data[start : line.start()]
        start = line.start()
    yield data[start:]
