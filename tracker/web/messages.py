"""All that a phone may say, and how often. Nothing else gets past the server."""

import json
import re
import time
from collections import deque

Message = dict[str, str]

_ID, _NAME = "[0-9a-z]{16,32}", "[^\x00-\x1f]{0,300}"
_TOTAL = r"([0-9]{1,4}(\+[0-9]{1,4}){0,20})?"  # an empty one takes back a total that was sent
# The fields of each type of message, and what each must look like.
_SHAPES = {
    "hello": {"phone": _ID},
    "claim": {"id": _ID, "name": _NAME},
    "aim": {"id": _ID, "target": _NAME, "weapon": _NAME},
    "total": {"id": _ID, "roll": _ID, "total": _TOTAL, "sure": "yes|"},
}


def parse(data: object) -> Message | None:
    """Return a message, or None if it is malformed in any way."""
    try:
        message = json.loads(data) if isinstance(data, str) else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(message, dict) or not all(isinstance(it, str) for it in message.values()):
        return None
    shape = _SHAPES.get(message.get("type", ""))
    if not shape or message.keys() != {"type", *shape}:
        return None
    return message if all(re.fullmatch(shape[key], message[key]) for key in shape) else None


class RateLimit:
    def __init__(self, per_second: int) -> None:
        self._times = deque([float("-inf")] * per_second, maxlen=per_second)

    def allows_one_more(self) -> bool:
        if (now := time.monotonic()) - self._times[0] < 1:
            return False
        self._times.append(now)
        return True
