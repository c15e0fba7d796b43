"""The player view: a second terminal that follows the GM's save."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from textual.widget import Widget

from tracker.storage.follower import Follower
from tracker.ui.actions import Action
from tracker.ui.page import Page
from tracker.ui.widgets.panel import Panel
from tracker.views import table_screen
from tracker.views.lines import Line

SECONDS_BETWEEN_LOOKS = 0.1


class WatchPage(Page):
    ABOUT = "The players' screen. It follows the GM's fight by itself, and shows no secrets."

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._follower = Follower(path)
        self._follower.poll()

    def parts(self) -> Iterable[Widget]:
        return [Panel("players", self._draw)]

    def own_actions(self) -> Sequence[Action]:
        return ()

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_LOOKS, self._look)

    def _look(self) -> None:
        if self._follower.poll():
            self.redraw()

    def _draw(self, cells: int, rows: int) -> list[Line]:
        history = self._follower.history
        return (
            table_screen.of(history, cells, rows) if history else table_screen.waiting(cells, rows)
        )
