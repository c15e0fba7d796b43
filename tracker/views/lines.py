"""Helpers for laying out lines of Rich `Text`.

The style of a span is a string of role names, such as "accent bold", which the theme turns into
colours. Give a line its roles with `Text.assemble` or `Text.styled`. Never use `Text.from_markup`,
which would read what users typed as markup, or a base style, which would spread to what is added.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.text import Span, Text

# The roles for each tone of a line of the log.
TONES = {
    "plain": "",
    "quiet": "dim",
    "round": "accent bold",
    "hit": "bold",
    "fall": "bold",
    "heal": "good",
    "note": "note",
    "warning": "warn",
    "victory": "accent bold",
}
_HARM_TO_PARTY, _HARM_TO_OTHERS = {"hit": "bad", "fall": "bad bold"}, {"fall": "good bold"}


def role_for(tone: str, about_party: bool) -> str:
    """Return the roles for a line of the log. Red is kept for harm to the party."""
    return (_HARM_TO_PARTY if about_party else _HARM_TO_OTHERS).get(tone, TONES[tone])


def plain(line: Text) -> str:
    """Return a line as it is printed: without styles, and without padding at its end."""
    return line.plain.rstrip()


def fit(text: str, width: int) -> str:
    """Return the text padded to this width, or cut to it with an ellipsis."""
    if cell_len(text) <= width:
        return set_cell_size(text, width)
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def shorten(text: str, width: int) -> str:
    """Return the text, cut with an ellipsis if it is wider than this."""
    return text if cell_len(text) <= width else fit(text, width)


def fit_name(name: str, width: int) -> str:
    """Like `fit`, but a copy keeps its number and a long name its end, to tell them apart."""
    numbered = re.fullmatch(r"(.+)( \d{1,4})", name)
    if numbered and cell_len(name) > width > len(numbered[2]) + 2:
        return fit(numbered[1], width - len(numbered[2])) + numbered[2]
    if cell_len(name) > width + 10 >= 20:
        tail = name[-4:]
        return fit(name, width - cell_len(tail)) + tail
    return fit(name, width)


def clip(line: Text, width: int) -> Text:
    """Return the line, cut to this width. An ellipsis shows that a span was cut in the middle.

    A cut between two spans gets none, because it would hide the end of one that fits.
    """
    if line.cell_len <= width:
        return line
    edges = {cell_len(line.plain[:at]) for span in line.spans for at in (span.start, span.end)}
    clipped = line.copy()
    clipped.truncate(max(0, width), overflow="crop" if width <= 0 or width in edges else "ellipsis")
    return clipped


def spread(left: Text, right: Text, width: int) -> Text:
    """Return a line with one part at each end. The left part is cut if both do not fit."""
    left = clip(left, width - right.cell_len - 1)
    return Text.assemble(left, (" " * (width - left.cell_len - right.cell_len), "ink"), right)


def shaded(line: Text, role: str, width: int) -> Text:
    """Return the line at full width under one more role, such as the selection's background."""
    line = clip(line, width)
    # Faint text cannot be read on a shaded background.
    spans = [Span(a, b, str(roles).replace("faint", "dim")) for a, b, roles in line.spans]
    padded = Text(line.plain + " " * (width - line.cell_len), spans=spans)
    padded.stylize(role)
    return padded


def wrap(line: Text, width: int, hang: int = 0) -> list[Text]:
    """Break a line at spaces, and indent all but the first part by `hang`.

    `Text.wrap` has no hanging indent, and would break inside a step of a roll's working.
    """
    if line.cell_len <= width and "\n" not in line.plain:
        return [line]
    hang = min(hang, width // 2)
    breaks: list[int] = []
    offset = used = 0
    for piece in _unbreakable_pieces(line.plain, max(2, width - hang)):
        if piece == "\n":
            breaks.append(offset + 1)
            used = hang
        elif used + cell_len(piece.rstrip()) > width and used > hang:
            breaks.append(offset)
            used = hang
        offset += len(piece)
        used += cell_len(piece)
    first, *rest = line.divide(breaks)
    parts = [first, *(Text.assemble((" " * hang, "ink"), part) for part in rest)]
    for part in parts:
        part.remove_suffix("\n")
        if part.cell_len > width:
            part.rstrip()
    return parts


def _unbreakable_pieces(text: str, room: int) -> Iterator[str]:
    """Yield what should stay on one line: a step of the working, else a word, else what fits."""
    steps = re.split(r"(?<= · )", text)
    for step in steps:
        if len(steps) > 1 and cell_len(step) <= room - 8 and "\n" not in step:
            yield step
            continue
        for word in re.findall(r"\n|[^ \n]+ *| +", step):
            yield from chop_cells(word, room) if cell_len(word.rstrip()) > room else [word]


def bar(now: float, most: float, width: int, role: str) -> Text:
    """Return a bar in which anything above zero shows, and which only the maximum fills."""
    share = max(0, now) / most if most > 0 else 0
    filled = width if share >= 1 else min(width - 1, max(round(share * width), share > 0))
    return Text.assemble(("■" * filled, role), ("·" * (width - filled), "faint"))


def pips(standing: int, count: int, width: int, role: str) -> Text:
    """Return a pip for each member of a group, or a finer grain if they would not fit."""
    pip = "●" if count <= width else "∷" if count <= 4 * width else "▒"
    shown = min(count, width)
    up = max(standing * shown // count, standing > 0)
    down = ("○" if pip == "●" else "·") * (shown - up)
    return Text.assemble((pip * up, role), (down + " " * (width - shown), "dim"))


def from_cells(cells: Iterable[tuple[str, str]]) -> Text:
    """Join pairs of a character and its roles, with one span for each run of the same roles."""
    runs = groupby(cells, key=lambda cell: cell[1])
    return Text.assemble(*(("".join(text for text, _ in run), roles) for roles, run in runs))


def with_commas(parts: Iterable[tuple[str, str]]) -> Text:
    """Join pairs of text and roles into one line."""
    return Text.styled(", ", "dim").join(Text.styled(*part) for part in parts)


def hints(*pairs: tuple[str, str]) -> Text:
    """Return a line of hotkeys, each followed by what it does."""
    return Text("  ").join(Text.assemble((key, "key"), (f" {does}", "dim")) for key, does in pairs)
