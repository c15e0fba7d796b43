"""When the GM last did anything. Background work reads it from its own thread."""

import time

_last = 0.0


def note() -> None:
    global _last
    _last = time.monotonic()


def seconds_since() -> float:
    return time.monotonic() - _last
