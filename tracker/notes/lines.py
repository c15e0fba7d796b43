"""The lines of a page of notes, without their Markdown."""

import re
from typing import NamedTuple

PLAIN = 7  # the level of a line that is no heading, below Markdown's six

_MARKERS = re.compile(
    r"(?P<indent>[\s>]*)(?:(?P<hashes>#{1,6})(?: +|(?=[^\W\d]))"
    r"|(?P<bullet>[-*+–]\s+(?:\[[ xX]\] )?|[•◦▪·]\s*|\d{1,3}[.)]\s+))?"
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=\S)([^*_`]*[^\s*_`])\1(?![\w*])")
_LINK = re.compile(r"\[\[([^\[\]]+)\]\]|\[([^\[\]]+)\]\([^()\s]*\)")
_RULE = re.compile(r"[\W_]*|\s*```\w*")  # also a spreadsheet's empty row


class Line(NamedTuple):
    number: int
    text: str  # empty for a blank line
    indent: int
    level: int
    has_bullet: bool


def without_markup(text: str) -> str:
    return _EMPHASIS.sub(r"\2", _LINK.sub(lambda it: it[1] or it[2], text))


def parse(number: int, raw: str) -> Line:
    if _RULE.fullmatch(raw) and raw.isascii():
        return Line(number, "", 0, PLAIN, False)
    markers = _MARKERS.match(raw)
    assert markers  # every group is optional
    text = without_markup(raw[markers.end() :]).rstrip(" ,;\t").strip()
    level = len(markers["hashes"] or "") or PLAIN
    indent = len(markers["indent"].expandtabs(4))
    return Line(
        number, text.rstrip(" #") if level < PLAIN else text, indent, level, bool(markers["bullet"])
    )
