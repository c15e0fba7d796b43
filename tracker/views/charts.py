"""Small charts made of block characters."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from math import fsum

from rich.text import Text

AXIS = 5
_BLOCKS = " ▁▂▃▄▅▆▇█"


def columns(values: Sequence[float], most: float, rows: int) -> list[str]:
    """A column for each value, top row first. Anything above zero shows."""
    heights = [
        max(value > 0, round(8 * rows * value / most)) if most > 0 else 0 for value in values
    ]
    return [
        "".join(_BLOCKS[max(0, min(8, height - 8 * row))] for height in heights)
        for row in reversed(range(rows))
    ]


def histogram(shares: dict[int, float], cells: int, rows: int) -> list[Text]:
    """Shares by whole number, with the thin tails left off and wide ranges binned."""
    shown = [number for number, share in shares.items() if share >= 0.005] or list(shares)
    low, high, each = min(shown), max(shown), 5
    size = -(-(high - low + 1) // max(1, cells // each))
    starts = range(low, high + 1, size)
    bins = [fsum(shares.get(start + step, 0) for step in range(size)) for start in starts]
    values = [value for share in bins for value in (share,) * (each - 1) + (0,)]
    chart: list[Text] = [Text.styled(text, "power") for text in columns(values, max(bins), rows)]
    labels = [f"{start}+" if size > 1 else str(start) for start in starts]
    chart.append(Text.styled("".join(f"{label:^4} " for label in labels), "bold"))
    chart.append(Text.styled("".join(f"{share:^4.0%} " for share in bins), "dim"))
    return chart


def step_lines(
    series: Mapping[str, Sequence[float]], marks: Mapping[str, Mapping[int, str]], rows: int
) -> list[Text]:
    """Shares from 0 to 1, a line for each role. The first is on top, and each has its marks."""
    wide = max(map(len, series.values()), default=0)
    grid = [
        [("·" if y in (0, (rows - 1) // 2, rows - 1) else " ", "faint")] * wide for y in range(rows)
    ]
    heights = {
        role: [round((1 - it) * (rows - 1)) for it in shares] for role, shares in series.items()
    }
    for role, ys in reversed(heights.items()):
        for x, (was, y) in enumerate(zip([ys[0], *ys], ys, strict=False)):
            for between in range(min(was, y), max(was, y)):
                grid[between][x] = "┃", role
            grid[was][x] = "┓" if y > was else "┛", role
            grid[y][x] = "━" if y == was else "┗" if y > was else "┏", role
    for role, ys in heights.items():
        for x, mark in marks[role].items():
            grid[ys[x]][x] = mark, role
    return [
        Text.assemble(
            *(
                ("".join(text for text, _ in run), role)
                for role, run in groupby(row, key=lambda it: it[1])
            )
        )
        for row in grid
    ]


def with_axis(drawn: Sequence[Text]) -> list[Text]:
    rows = len(drawn)
    labels = {0: "100%", (rows - 1) // 2: "50%", rows - 1: "0"} if rows > 4 else {}
    return [
        Text.assemble((f"{labels.get(y, '')} ".rjust(AXIS), "dim"), line)
        for y, line in enumerate(drawn)
    ]
