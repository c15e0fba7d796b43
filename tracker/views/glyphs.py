"""Stand-ins for the marks that the Linux console's fonts lack. Each is one cell wide too."""

import os

# The kernel's own font and Debian's differ, so a stand-in is one that both have.
_STAND_INS = {
    "◆★✚♠♣◉": "♦*+&%@",  # the sides
    "▶▸›‹✓✕●○◇∷": ">>><+x•o^:",
    "╭╮╰╯━┃┏┓┗┛‖▌▔": "┌┐└┘═║╔╗╚╝║│─",
    "▁▂▃▄▅▆▇▀": "__■■■██■",  # a chart's bars, and the edges of a die
    "×−…³‘’“”′″\ufffd": "x-.3''\"\"'\"?",
}
_TABLE = str.maketrans("".join(_STAND_INS), "".join(_STAND_INS.values()))


def on_the_console() -> bool:
    return os.environ.get("TERM", "").startswith("linux")


def for_this_terminal(text: str) -> str:
    return text.translate(_TABLE) if on_the_console() else text
