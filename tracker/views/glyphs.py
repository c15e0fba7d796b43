"""Drawing with characters, and substitutes for those that the Linux console's fonts lack."""

import os
from collections.abc import Sequence
from itertools import zip_longest

# The kernel's own font and Debian's differ, so each substitute is one that both have.
_SUBSTITUTES = {
    "◆★✚♠♣◉": "♦*+&%@",  # the sides
    "▶▸›‹✓✕●○◇∷": ">>><+x•o^:",
    "╭╮╰╯━┃┏┓┗┛‖▌▔": "┌┐└┘═║╔╗╚╝║│─",
    "▁▂▃▄▅▆▇▀": "__■■■██■",  # a chart's bars
    "×−…³‘’“”′″\ufffd": "x-.3''\"\"'\"?",
}
_TABLE = str.maketrans("".join(_SUBSTITUTES), "".join(_SUBSTITUTES.values()))


def on_the_console() -> bool:
    return os.environ.get("TERM", "").startswith("linux")


def half_blocks(dots: Sequence[Sequence[int]]) -> list[str]:
    """Return a bitmap as text, with two rows of dots to each line."""
    return [
        "".join(" ▄▀█"[2 * upper + lower] for upper, lower in zip(*pair, strict=True))
        for pair in zip_longest(dots[::2], dots[1::2], fillvalue=[0] * len(dots[0]))
    ]


def for_this_terminal(text: str) -> str:
    return text.translate(_TABLE) if on_the_console() else text
