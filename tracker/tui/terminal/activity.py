"""Records when the GM last pressed a key, so that background threads can pause."""

import time

_last = 0.0


def record() -> None:
    global _last
    _last = time.monotonic()


def idle_seconds() -> float:
    return time.monotonic() - _last
