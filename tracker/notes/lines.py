"""The lines of a page of notes, without their Markdown."""

import re
from collections.abc import Sequence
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
    indent: int = 0
    level: int = PLAIN
    has_bullet: bool = False
    follows_gap: bool = True  # the line before it is blank
    following: str = ""  # the text of the next line

    @property
    def is_heading(self) -> bool:
        return self.level < PLAIN


def without_markup(text: str) -> str:
    return _EMPHASIS.sub(r"\2", _LINK.sub(lambda it: it[1] or it[2], text))


def parse(raw_lines: Sequence[str]) -> list[Line]:
    found = [_parse_one(number, raw) for number, raw in enumerate(raw_lines, 1)]
    texts = ["", *(line.text for line in found), ""]
    return [
        line._replace(follows_gap=not before, following=after)
        for line, before, after in zip(found, texts, texts[2:], strict=False)
    ]


def _parse_one(number: int, raw: str) -> Line:
    if _RULE.fullmatch(raw) and raw.isascii():
        return Line(number, "")
    markers = _MARKERS.match(raw)
    assert markers  # every group is optional
    level = len(markers["hashes"] or "") or PLAIN
    text = without_markup(raw[markers.end() :]).rstrip(" ,;\t" + "#" * (level < PLAIN)).strip()
    return Line(number, text, len(markers["indent"].expandtabs(4)), level, bool(markers["bullet"]))
