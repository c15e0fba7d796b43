"""Draws a rounded frame around a panel's lines. It is much faster than a CSS border."""

from functools import lru_cache

from rich.text import Span, Text

from tracker.views import lines

FRAME_WIDTH = 4  # the cells that a frame and its padding take from each line
# A line in a form that can be the key of a cache, which a `Text` cannot.
_Hashable = tuple[str, tuple[Span, ...]]


def framed(
    title: Text | str,
    body: list[Text],
    width: int,
    height: int,
    subtitle: Text | None = None,
    role: str = "faint",
) -> list[Text]:
    """Return exactly `height` lines. `subtitle` goes on the lower edge."""
    title = Text.styled(title, "bold") if isinstance(title, str) else title
    inside = max(0, height - 2)
    body = body[:inside] + [Text()] * (inside - len(body))
    return [
        _edge(_hashable(title), "╭╮", width, role),
        *(_body_line(_hashable(line), width, role) for line in body),
        _edge(_hashable(subtitle or Text()), "╰╯", width, role),
    ]


def _hashable(line: Text) -> _Hashable:
    return line.plain, tuple(line.spans)


# A `Text` is slow to build, and a key changes few lines of a frame, hence the caches.
@lru_cache(2000)
def _body_line(content: _Hashable, width: int, role: str) -> Text:
    line = lines.clip(Text(content[0], spans=list(content[1])), width - FRAME_WIDTH)
    padding = " " * (width - FRAME_WIDTH - line.cell_len)
    return Text.assemble(("│ ", role), line, (padding + " │", role))


@lru_cache(500)
def _edge(content: _Hashable, corners: str, width: int, role: str) -> Text:
    label = Text(content[0], spans=list(content[1]))
    if label:
        label = Text.assemble(" ", lines.clip(label, width - 6), " ")
    rule = "─" * (width - 3 - label.cell_len)
    return Text.assemble((corners[0] + "─", role), label, (rule + corners[1], role))
