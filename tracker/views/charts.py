"""Small charts made of block characters."""

from collections.abc import Mapping, Sequence
from math import fsum

from rich.text import Text

from tracker.views import lines

AXIS_WIDTH = 5
_BLOCKS = " ▁▂▃▄▅▆▇█"


def columns(values: Sequence[float], most: float, rows: int) -> list[str]:
    """Return a column chart, top row first. Any value above zero is visible."""
    heights = [
        max(value > 0, round(8 * rows * value / most)) if most > 0 else 0 for value in values
    ]
    return [
        "".join(_BLOCKS[max(0, min(8, height - 8 * row))] for height in heights)
        for row in reversed(range(rows))
    ]


def histogram(shares: dict[int, float], width: int, height: int) -> list[Text]:
    """Return a chart of shares by whole number. Rare ends are dropped, and wide ranges binned."""
    shown = [number for number, share in shares.items() if share >= 0.005] or list(shares)
    low, high, bar_width = min(shown), max(shown), 5
    size = -(-(high - low + 1) // max(1, width // bar_width))
    starts = range(low, high + 1, size)
    bins = [fsum(shares.get(start + step, 0) for step in range(size)) for start in starts]
    values = [value for share in bins for value in (share,) * (bar_width - 1) + (0,)]
    chart = [Text.styled(text, "power") for text in columns(values, max(bins), height)]
    labels = [f"{start}+" if size > 1 else str(start) for start in starts]
    chart.append(Text.styled("".join(f"{label:^4} " for label in labels), "bold"))
    chart.append(Text.styled("".join(f"{share:^4.0%} " for share in bins), "dim"))
    return chart


def step_line(shares: Sequence[float], symbols: Mapping[int, str], height: int) -> list[Text]:
    """Return a line chart of shares from 0 to 1, with percentages down its left side.

    `symbols` are drawn on the line, by column.
    """
    labels = {0: "100%", (height - 1) // 2: "50%", height - 1: "0"}
    grid = [[("·" if y in labels else " ", "faint")] * len(shares) for y in range(height)]
    ys = [round((1 - share) * (height - 1)) for share in shares]
    for x, (was, y) in enumerate(zip([ys[0], *ys], ys, strict=False)):
        for between in range(min(was, y), max(was, y)):
            grid[between][x] = "┃", "accent"
        grid[was][x] = "┓" if y > was else "┛", "accent"
        grid[y][x] = symbols.get(x, "━" if y == was else "┗" if y > was else "┏"), "accent"
    return [
        Text.assemble((f"{labels.get(y, '')} ".rjust(AXIS_WIDTH), "dim"), lines.from_cells(row))
        for y, row in enumerate(grid)
    ]
