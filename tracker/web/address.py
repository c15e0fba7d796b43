"""The address of the players' page. It is stored, so that open pages find a restarted server."""

import re
import secrets
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path

from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.storage import files, locations
from tracker.views import glyphs

LOOPBACK = "127.0.0.1"
_LETTERS, _LENGTH = "abcdefghjkmnpqrstuvwxyz23456789", 16  # none that look alike on a television
# Homes and hotspots mostly use the first. VPNs, containers and WSL mostly use the later ones.
_LIKELIEST_FIRST = ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "0.0.0.0/0")
_QUIET_BORDER = 4  # modules, as the standard asks


def token_file() -> Path:
    return locations.data_folder() / "address"


def token(fresh: bool = False) -> str:
    """Return the secret part of the address. A new one is made if there is none, or if `fresh`."""
    with suppress(Refusal):
        kept = files.decode(files.read_bytes(token_file(), limits.NAME)).strip()
        if not fresh and re.fullmatch(f"[{_LETTERS}]{{{_LENGTH}}}", kept):
            return kept
    new = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
    files.write_text(token_file(), f"{new}\n", overwrite=True)
    return new


def local_addresses() -> dict[str, str]:
    """Return this computer's IP addresses with their adapters' names, the likeliest first."""
    import ifaddr

    found = {
        IPv4Address(each.ip): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    }

    def rank(host: IPv4Address) -> tuple[bool, int]:
        networks = enumerate(map(IPv4Network, _LIKELIEST_FIRST))
        return host.is_link_local, next(at for at, network in networks if host in network)

    return {str(host): found[host] for host in sorted(found, key=rank) if not host.is_loopback}


def with_host(url: str, host: str) -> str:
    """Return the URL with another host."""
    return re.sub("//[^:]*", f"//{host}", url, count=1)


def qr_code(url: str) -> list[str]:
    """Return the rows of a QR code, to be drawn dark on light."""
    import segno

    code = segno.make_qr(url.upper(), error="l")  # capitals make a smaller code
    rows = [[*row] for row in code.matrix_iter(border=_QUIET_BORDER)]
    if glyphs.on_the_console():  # whose font may have no half blocks
        return ["".join("██" if dark else "  " for dark in row) for row in rows]
    return glyphs.half_blocks(rows)
