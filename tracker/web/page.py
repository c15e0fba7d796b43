"""Builds a page with its style and script inside it, so that it loads nothing from the network."""

import hashlib
import json
from base64 import b64encode
from html import escape
from pathlib import Path
from string import Template


def _read_static_file(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def build(kind: str, title: str, data: object = None, **parts: str) -> str:
    """Return a page whose security policy allows its own script and style, and no others.

    `kind` is "live" or "replay". `data` is for its script, and `parts` are HTML for its template.
    The page is all ASCII, so that the hashes stay right if a shell changes the encoding.
    """
    names = ("board", "phone", kind) if kind == "live" else ("board", kind)
    style = "".join(_read_static_file(f"{name}.css") for name in names)
    script = "".join(_read_static_file(f"{name}.js") for name in names)
    connect = "; connect-src 'self' ws: wss:" if kind == "live" else ""
    text = Template(_read_static_file("page.html")).substitute(
        kind=kind,
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; "
        f"script-src {_hash(script)}{connect}",
        title=escape(title),
        style=style,
        script=script,
        body=Template(_read_static_file(f"{kind}.html")).substitute(
            parts, board=_read_static_file("board.html")
        ),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return text.encode("ascii", "xmlcharrefreplace").decode()


def build_static(kind: str, title: str, body: str) -> str:
    """Return a page that has only a style and the given HTML."""
    style = _read_static_file(f"{kind}.css")
    text = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
        f"""style-src {_hash(style)}">\n"""
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n{body}</html>\n"
    )
    return text.encode("ascii", "xmlcharrefreplace").decode()
