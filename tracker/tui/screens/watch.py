"""The player view: a second terminal that follows the GM's save."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from rich.text import Text
from textual.geometry import Region
from textual.widget import Widget

from tracker.projection.sources import Live
from tracker.tui.page import Page
from tracker.tui.widgets.panel import Panel
from tracker.views.players import screen

SECONDS_BETWEEN_LOOKS = 0.1


class WatchPage(Page):
    SERVES = False
    TASKS = (
        ("", "The players' screen. It follows the GM's fight by itself, and shows no secrets."),
    )

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._live = Live(path)
        self._live.poll()
        self._panel = Panel("players", self._draw)

    def parts(self) -> Iterable[Widget]:
        return [self._panel]

    def lay_out(self, cells: int, rows: int) -> Mapping[Widget, Region | None]:
        return {self._panel: Region(0, 0, cells, rows)}

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_LOOKS, self._look)

    def _look(self) -> None:
        if self._live.poll():
            self.redraw()

    def _draw(self, cells: int, rows: int) -> list[Text]:
        scene = self._live.scene
        return screen.draw(scene, cells, rows) if scene else screen.waiting(cells, rows)
