"""Messages between the app and its server: one JSON value on each line of a pipe."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import IO, Any

_MAX_WAITING = 200


class JsonLines:
    """Reads and writes in threads, so that neither process ever waits for the other."""

    def __init__(self, source: IO[str], sink: IO[str], receive: Callable[[Any], object]) -> None:
        """`receive` is called in the reading thread. Both streams are closed when `source` ends."""
        self.is_open = True
        self._waiting: deque[object] = deque(maxlen=_MAX_WAITING)
        self._wake = Event()
        Thread(target=self._read, args=(source, receive), daemon=True).start()
        Thread(target=self._write, args=(sink,), daemon=True).start()

    def send(self, value: object) -> None:
        """Queue a value. If the other process has stopped reading, the oldest ones are dropped."""
        self._waiting.append(value)
        self._wake.set()

    def _read(self, source: IO[str], receive: Callable[[Any], object]) -> None:
        with suppress(OSError), source:
            for line in source:
                with suppress(json.JSONDecodeError):  # such as a warning from Python
                    receive(json.loads(line))
        self.is_open = False
        self._wake.set()

    def _write(self, sink: IO[str]) -> None:
        with suppress(OSError), sink:
            while self.is_open:
                self._wake.wait()
                self._wake.clear()
                while self._waiting:
                    print(json.dumps(self._waiting.popleft()), file=sink, flush=True)
