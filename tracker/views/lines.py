"""Lines of styled text. A span's text is never parsed, so users' words stay as they were typed."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells, set_cell_size

Span = tuple[str, str]  # text, and the roles that a theme turns into a style
Line = list[Span]

# The roles for each tone of a line of the log.
TONES = {
    "plain": "",
    "quiet": "dim",
    "round": "accent bold",
    "hit": "bold",
    "fall": "bad bold",
    "heal": "good",
    "note": "note",
    "warning": "warn",
    "victory": "accent bold",
}


def width(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def plain(line: Line) -> str:
    return "".join(text for text, _ in line).rstrip()


def fit(text: str, cells: int) -> str:
    """Exactly so wide: padded, or cut with an ellipsis."""
    if cell_len(text) <= cells:
        return set_cell_size(text, cells)
    return set_cell_size(text, cells - 1) + "…" if cells > 0 else ""


def shorten(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else fit(text, cells)


def fit_name(name: str, cells: int) -> str:
    """Like `fit`, but a copy keeps its number and a long name its end, to tell them apart."""
    numbered = re.fullmatch(r"(.+)( \d{1,4})", name)
    if numbered and cell_len(name) > cells > len(numbered[2]) + 2:
        return fit(numbered[1], cells - len(numbered[2])) + numbered[2]
    if cell_len(name) > cells + 10 >= 20:
        tail = name[-4:]
        return fit(name, cells - cell_len(tail)) + tail
    return fit(name, cells)


def clip(line: Line, cells: int) -> Line:
    clipped: Line = []
    for text, role in line:
        if cell_len(text) > cells:
            return [*clipped, (fit(text, cells), role)]
        clipped.append((text, role))
        cells -= cell_len(text)
    return clipped


def spread(left: Line, right: Line, cells: int, role: str = "") -> Line:
    """One part at each end of a line."""
    left = clip(left, max(0, cells - width(right) - 1))
    return [*left, (" " * (cells - width(left) - width(right)), role), *right]


def centre(line: Line, cells: int) -> Line:
    return [(" " * ((cells - width(line)) // 2), ""), *line]


def shaded(line: Line, role: str, cells: int) -> Line:
    """A whole line under one more role, such as the selection's, on which faint is lost."""
    line = clip(line, cells)
    return [
        *((text, f"{own.replace('faint', 'dim')} {role}") for text, own in line),
        (" " * (cells - width(line)), role),
    ]


def wrap(line: Line, cells: int, hang: int = 0) -> list[Line]:
    """Break at spaces; later lines are indented by `hang`."""
    if width(line) <= cells and not any("\n" in text for text, _ in line):
        return [line]
    hang = min(hang, cells // 2)
    room = max(2, cells - hang)
    lines: list[Line] = [[]]
    used = 0
    for text, role in line:
        for part in _pieces(text, room):
            if part == "\n" or (used + cell_len(part.rstrip()) > cells and used > hang):
                lines.append([(" " * hang, "")])
                used = hang
            if part != "\n":
                lines[-1].append((part if used + cell_len(part) <= cells else part.rstrip(), role))
                used += cell_len(part)
    return lines


def _pieces(text: str, room: int) -> Iterator[str]:
    """What should stay on one line: a step of the working, else a word, else what fits."""
    steps = re.split(r"(?<= · )", text)
    for step in steps:
        if len(steps) > 1 and cell_len(step) <= room - 8 and "\n" not in step:
            yield step
            continue
        for word in re.findall(r"\n|[^ \n]+ *| +", step):
            yield from chop_cells(word, room) if cell_len(word.rstrip()) > room else [word]


def bar(now: float, most: float, cells: int, role: str) -> Line:
    """Anything above zero shows, and only the maximum fills it. Squares keep rows apart."""
    share = max(0, now) / most if most > 0 else 0
    filled = cells if share >= 1 else min(cells - 1, max(round(share * cells), share > 0))
    return [("■" * filled, role), ("·" * (cells - filled), "faint")]


def pips(standing: int, count: int, cells: int, role: str) -> Line:
    """One for each member, or a finer grain for a group too large for that."""
    pip = "●" if count <= cells else "∷" if count <= 4 * cells else "▒"
    shown = min(count, cells)
    up = max(standing * shown // count, standing > 0)
    return [
        (pip * up, role),
        (("○" if pip == "●" else "·") * (shown - up) + " " * (cells - shown), "dim"),
    ]


def hints(*pairs: tuple[str, str]) -> Line:
    line: Line = []
    for key, label in pairs:
        line += [(("  " if line else ""), ""), (key, "key"), (f" {label}", "dim")]
    return line
