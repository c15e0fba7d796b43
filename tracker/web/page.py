"""The one page, with its style and its script inside it. Nothing comes from the network."""

import hashlib
import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _page(kind: str, title: str, body: str, data: object = None) -> str:
    """The browser is told to run this script and this style, and no other."""
    style, script = _file("page.css"), _file("board.js") + _file(f"{kind}.js")
    connect = "; connect-src 'self' ws: wss:" if kind == "live" else ""
    return Template(_file("page.html")).substitute(
        kind=kind,
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; "
        f"script-src {_hash(script)}{connect}",
        title=escape(title),
        style=style,
        script=script,
        body=Template(_file(f"{kind}.html")).substitute(board=_file("board.html"), recap=body),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def live() -> str:
    return _page("live", "The fight", "")


def replay(title: str, recap: str, fights: object) -> str:
    """`recap` is HTML."""
    return _page("replay", title, recap, fights)
