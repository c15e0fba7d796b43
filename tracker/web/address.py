"""Where the players' page is. It stays the same, so that an open page finds a new server."""

import re
import secrets
import socket
from contextlib import suppress

from tracker.core import limits
from tracker.core.refusal import Refusal
from tracker.storage import files, places
from tracker.views import marks

USUAL_PORT = 8377
LOOPBACK = "127.0.0.1"
_LETTERS, _LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 16  # none that look alike on a television


def token(fresh: bool = False) -> str:
    path = places.home() / "address"
    with suppress(Refusal):
        kept = files.decode(files.read_bytes(path, limits.NAME)).strip()
        if not fresh and re.fullmatch(f"[{_LETTERS}]{{{_LENGTH}}}", kept):
            return kept
    new = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
    files.write_text(path, f"{new}\n", overwrite=True)
    return new


def on_the_local_network() -> str:
    """Connecting a datagram socket sends nothing, and picks the address that others would see."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # reserved for examples
            return str(probe.getsockname()[0])
    except OSError:
        raise Refusal("This computer is on no network. Join the players' Wi-Fi first.") from None


def qr_code(address: str) -> list[str]:
    """Two modules to a character, to be drawn dark on light."""
    import segno

    rows = [[*row] for row in segno.make_qr(address, error="l").matrix_iter(border=2)]
    if marks.on_the_console():  # whose font may have no half blocks
        return ["".join("██" if dark else "  " for dark in row) for row in rows]
    rows.append([0] * len(rows[0]))
    return [
        "".join(" ▄▀█"[2 * upper + lower] for upper, lower in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]
