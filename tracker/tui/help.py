"""The lines of a screen's help: its tasks first, then its keys."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tracker.tui.bindings import Action
from tracker.views import lines

_COLUMN_WIDTH = 36


def task_lines(tasks: Sequence[tuple[str, str]], width: int) -> list[Text]:
    """Each task is a pair: some keys, and what they do."""
    indent = max((cell_len(keys) for keys, _ in tasks), default=0) + 2
    rows = (Text.assemble((lines.fit(keys, indent), "key"), text) for keys, text in tasks)
    return [line for row in rows for line in lines.wrap(row, width, indent)]


def key_lines(actions: Sequence[Action], width: int) -> list[Text]:
    """Return the actions that have keys, in as many columns as fit."""
    bound = [action for action in actions if action.keys]
    columns = max(1, width // _COLUMN_WIDTH)
    rows = [Text() for _ in bound[::columns]]
    for index, action in enumerate(bound):
        keys = f"{lines.shorten(action.key_labels, 9):>9} "
        title = lines.fit(action.title, width // columns - 10)
        rows[index % len(rows)] += Text.assemble((keys, "key"), title)
    return rows


def heading(text: str) -> list[Text]:
    return [Text(), Text.styled(text, "acting")]
