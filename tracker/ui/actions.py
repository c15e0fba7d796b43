"""One record behind a key, its place in the footer, its line in the help and its palette entry."""

from collections.abc import Callable, Sequence

from attrs import frozen

from tracker.ui.widgets.panel import hints
from tracker.views import lines
from tracker.views.lines import Line

_KEY_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    " ": "Space",
    "enter": "Enter",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "ctrl+p": "^P",
    "delete": "Del",
}


@frozen
class Action:
    keys: tuple[str, ...]
    title: str
    run: Callable[[], object]
    help: str = ""
    footer: str = ""  # its short name, if it has a place there
    in_palette: bool = True

    @property
    def key_names(self) -> str:
        return " ".join(_KEY_NAMES.get(key, key) for key in self.keys)

    @property
    def hint(self) -> tuple[str, str]:
        return _KEY_NAMES.get(self.keys[0], self.keys[0]), self.footer


def in_footer(actions: Sequence[Action], cells: int) -> list[Action]:
    """As many as fit. The last is help, which always stays."""
    shown = [action for action in actions if action.footer]
    while len(shown) > 1 and lines.width(hints(*(action.hint for action in shown))) >= cells:
        del shown[-2]
    return shown


def footer_line(actions: Sequence[Action], cells: int) -> Line:
    return [(" ", ""), *hints(*(action.hint for action in in_footer(actions, cells)))]


def at_column(actions: Sequence[Action], cells: int, x: int) -> Action | None:
    shown = in_footer(actions, cells)
    ends = (
        lines.width(hints(*(each.hint for each in shown[:count])))
        for count in range(1, len(shown) + 1)
    )
    return next((action for action, end in zip(shown, ends, strict=True) if x <= end + 1), None)
