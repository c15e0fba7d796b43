"""The players' screen: a second terminal that follows the GM's save."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult

from tracker.projection.sources import LiveScene
from tracker.tui.base_screen import BaseScreen
from tracker.tui.widgets.panel import Panel
from tracker.views.players import screen

SECONDS_BETWEEN_POLLS = 0.1


class WatchScreen(BaseScreen):
    STARTS_PLAYERS_PAGE = False
    TASKS = (
        ("", "The players' screen. It follows the GM's fight by itself, and shows no secrets."),
    )

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._live = LiveScene(path)
        self._live.poll()

    def compose_body(self) -> ComposeResult:
        yield Panel("players", self._draw)

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_POLLS, self._poll)

    def _poll(self) -> None:
        if self._live.poll():
            self.redraw()

    def _draw(self, width: int, height: int) -> list[Text]:
        scene = self._live.scene
        return screen.draw(scene, width, height) if scene else screen.draw_waiting(width, height)
