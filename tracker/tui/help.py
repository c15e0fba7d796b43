"""A screen's help: its tasks first, then its keys."""

from collections.abc import Sequence

from rich.cells import cell_len

from tracker.tui.actions import Action
from tracker.views import lines
from tracker.views.lines import Line


def task_lines(tasks: Sequence[tuple[str, str]], cells: int) -> list[Line]:
    """Each task is some keys, and what they do."""
    wide = max((cell_len(keys) for keys, _ in tasks), default=0) + 2
    rows = ([(lines.fit(keys, wide), "key"), (words, "")] for keys, words in tasks)
    return [line for row in rows for line in lines.wrap(row, cells, wide)]


def key_lines(actions: Sequence[Action], cells: int) -> list[Line]:
    keyed = [each for each in actions if each.keys]
    across = max(1, cells // 36)
    down = -(-len(keyed) // across)
    found: list[Line] = [[] for _ in range(down)]
    for index, action in enumerate(keyed):
        found[index % down] += [
            (f"{lines.shorten(action.key_names, 9):>9} ", "key"),
            (lines.fit(action.title, cells // across - 10), ""),
        ]
    return found


def heading(words: str) -> list[Line]:
    return [[], [(words, "acting")]]
