"""Fits a crowd on a screen, giving the room to heroes and to those who are hurt or have marks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from tracker.model.text import NUMBERED, series_name
from tracker.views.players.model import UNHURT, Board, Row

LONGEST_NUMBERS = 16  # characters; past that, a folded row gives a count instead


def fit_rows(board: Board, comfortable: int, most: int) -> tuple[list[Row], int]:
    """Return the rows to draw, and how many combatants are left out.

    With more than `comfortable` rows, copies who are unhurt or down are folded into one row. With
    more than `most`, so are all copies who look alike, and then the least important rows go.
    """
    rows = list(board.rows)
    if len(rows) > comfortable:
        rows = _folded(board, lambda row: row.health == UNHURT or not row.up)
    if len(rows) > most:
        rows = _folded(board, lambda row: True)
    if len(rows) <= most:
        return rows, 0
    now = next((at for at, row in enumerate(rows) if row.key == board.now), 0)

    def rank(at: int) -> tuple[object, ...]:
        row = rows[at]
        turn, plain = row.key in (board.now, board.next), not row.marks and row.health == UNHURT
        return not turn, not row.player, not row.up, plain, (at - now) % len(rows)

    kept = [rows[at] for at in sorted(sorted(range(len(rows)), key=rank)[: max(0, most - 1)])]
    return kept, len(board.rows) - sum(1 + len(row.folded) for row in kept)


def _folded(board: Board, foldable: Callable[[Row], bool]) -> list[Row]:
    """Return the rows, with numbered copies that are in the same state merged into one row."""
    alike = defaultdict[object, list[Row]](list)
    for row in board.rows:
        apart = row.player or row.most or row.key in (board.now, board.next) or not foldable(row)
        copy = not apart and NUMBERED.fullmatch(row.name)
        alike[(row.series, row.side, row.health, row.marks) if copy else row.key].append(row)
    return [
        first._replace(
            name=folded_name([it.name for it in (first, *others)]),
            folded=tuple(row.key for row in others),
        )
        if others
        else first
        for first, *others in alike.values()
    ]


def folded_name(copies: Sequence[str]) -> str:
    """Return the name of a folded row, such as "Guard 2–5, 9" or "Guard ×280"."""
    numbers = sorted(int(name.rpartition(" ")[2]) for name in copies)
    runs = (
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    )
    listed = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    which = listed if len(listed) <= LONGEST_NUMBERS else f"×{len(copies):,}"
    return f"{series_name(copies[0])} {which}"
