"""A screen's help: its tasks first, then its keys."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tracker.tui.actions import Action
from tracker.views import lines


def task_lines(tasks: Sequence[tuple[str, str]], cells: int) -> list[Text]:
    """Each task is some keys, and what they do."""
    wide = max((cell_len(keys) for keys, _ in tasks), default=0) + 2
    rows = (Text.assemble((lines.fit(keys, wide), "key"), words) for keys, words in tasks)
    return [line for row in rows for line in lines.wrap(row, cells, wide)]


def key_lines(actions: Sequence[Action], cells: int) -> list[Text]:
    keyed = [each for each in actions if each.keys]
    across = max(1, cells // 36)
    down = -(-len(keyed) // across)
    found: list[Text] = [Text() for _ in range(down)]
    for index, action in enumerate(keyed):
        found[index % down] += Text.assemble(
            (f"{lines.shorten(action.key_names, 9):>9} ", "key"),
            lines.fit(action.title, cells // across - 10),
        )
    return found


def heading(words: str) -> list[Text]:
    return [Text(), Text.styled(words, "acting")]
