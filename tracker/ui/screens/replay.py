"""A saved fight, stepped through. It applies recorded events, runs no rule, and writes nothing."""

from collections.abc import Iterable, Sequence
from functools import partial

from attrs import evolve
from textual.timer import Timer
from textual.widget import Widget

from tracker.storage import opening
from tracker.storage.save_reader import Saved
from tracker.ui.actions import Action
from tracker.ui.page import TALL
from tracker.ui.screens import paths, routes
from tracker.ui.screens.board import Board
from tracker.ui.widgets.panel import FRAME, Panel, framed
from tracker.views import lines, players, table_screen
from tracker.views.lines import Line
from tracker.views.timeline import Timeline

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)  # commands a second


class ReplayPage(Board):
    ABOUT = (
        "This is a recording, with its original dice. Nothing here changes the save. Click "
        "the timeline to jump."
    )
    RESERVED = 2

    def __init__(self, saved: Saved, as_players: bool = False) -> None:
        super().__init__(saved.history.branch(saved.history.cursor))
        self._saved = evolve(saved, history=self.history)
        self._timeline = Timeline(self.history)
        self.history.go_to(0)
        self._as_players, self._charting = as_players, False
        self._speed = SPEEDS.index(1)
        self._timer: Timer | None = None
        self._chart = Panel("chart", self._draw_chart)
        self._players = Panel("players", lambda *size: table_screen.of(self.history, *size))
        self._track = Panel("timeline", self._draw_track, self._click_track, self._step)
        self._show_panels(tall=False)

    def parts(self) -> Iterable[Widget]:
        return *super().parts(), self._chart, self._players, self._track

    def own_actions(self) -> Sequence[Action]:
        def seek(mark: str, forward: bool) -> None:
            step = self._timeline.seek(mark, self.history.cursor, forward)
            while self._is_secret(step):
                step = self._timeline.seek(mark, step, forward)
            self._go(step)

        marks = (
            ("turn", "n", "N", "Turn"),
            ("round", "]", "[", "Round"),
            ("knockout", "x", "X", "KO"),
        )
        return [
            Action((" ",), "Play or pause", self._toggle, footer="Play"),
            Action(("right", "l"), "Next command", partial(self._step, 1), footer="Step"),
            Action(("left", "h"), "Previous command", partial(self._step, -1)),
            *(
                Action((key,), f"Next {mark}", partial(seek, mark, True), footer=name)
                for mark, key, _, name in marks
            ),
            *(
                Action((key,), f"Previous {mark}", partial(seek, mark, False))
                for mark, _, key, _ in marks
            ),
            Action(("home", "g"), "To the start", lambda: self._go(0)),
            Action(("end", "G"), "To the end", lambda: self._go(self._timeline.length)),
            Action(("+", "="), "Faster", partial(self._pace, 1)),
            Action(("-",), "Slower", partial(self._pace, -1)),
            Action(("c",), "Hit point chart", self._switch_chart, footer="Chart"),
            Action(("p",), "As the players see it", self._switch_eyes, footer="Players"),
            Action(("escape",), "Back", self.tracker.back, footer="Back"),
            Action(("P",), "Play on from here", self._play_on, "in a new save", "Play on"),
            Action(
                ("F",),
                "Fight it again",
                lambda: routes.begin(self, opening.again(self._saved)),
                "from the start, with new dice",
                "Again",
            ),
            *paths.export_actions(self, lambda: self.history.branch(self._timeline.length)),
            *(evolve(each, run=partial(self._gm_only, each)) for each in self.looking()),
        ]

    def _gm_only(self, action: Action) -> None:
        if not self._as_players:
            action.run()

    def corner(self) -> Line:
        return [(" REPLAY · read-only ", "replay")]

    def _go(self, step: int) -> None:
        self.history.go_to(max(0, min(self._timeline.length, step)))
        self.journal.back = 0

    def _is_secret(self, step: int) -> bool:
        """For the players, a stop that shows them nothing new would itself be a sign."""
        if not self._as_players or not 0 < step < self._timeline.length:
            return False
        before, after = (players.project(self.history.at(each)) for each in (step - 1, step))
        return before == after and not any(each.told for each in self.history.events[step - 1].log)

    def _step(self, way: int) -> None:
        step = self.history.cursor + way
        while self._is_secret(step):
            step += way
        self._go(step)

    def _toggle(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            return
        if self.history.cursor == self._timeline.length:
            self._go(0)
        self._timer = self.app.set_interval(1 / SPEEDS[self._speed], self._tick)

    def _tick(self) -> None:
        self._step(1)
        if self._timer and self.history.cursor == self._timeline.length:
            self._toggle()
        self.redraw()

    def _pace(self, step: int) -> None:
        self._speed = max(0, min(len(SPEEDS) - 1, self._speed + step))
        if self._timer:
            self._toggle()
            self._toggle()

    def _switch_chart(self) -> None:
        self._charting = not self._charting

    def _switch_eyes(self) -> None:
        self._as_players = not self._as_players

    def _play_on(self) -> None:
        routes.begin(self, opening.branch(self._saved, self.history.cursor))

    def catch_up(self) -> None:
        super().catch_up()
        self._show_panels(self.app.size.height >= TALL)

    def _show_panels(self, tall: bool) -> None:
        gm = not self._as_players
        self.banner.display = self.middle.display = gm
        self.log_panel.display = gm and (tall or not self._charting)
        self._chart.display = gm and self._charting != tall
        self._players.display = not gm

    def _draw_chart(self, cells: int, rows: int) -> list[Line]:
        first = self.order.selected.id if self.order.selected else 0
        chart = self._timeline.chart(
            self.history.fight, self.history.cursor, cells - FRAME, max(1, rows - 2), first
        )
        return framed([("Hit points over the fight", "bold")], chart, cells, rows)

    def _draw_track(self, cells: int, rows: int) -> list[Line]:
        step, gm = self.history.cursor, not self._as_players
        state = [
            (" ▶ playing" if self._timer else " ‖ paused", "bold"),
            (f"  {SPEEDS[self._speed]:g} a second (+ -)", "dim"),
        ]
        where = [
            ("┃ round  ", "dim"),
            ("✕", "bad"),
            (" knockout  ", "dim"),
            (f"command {step} of {self._timeline.length} ", "bold"),
        ]
        return [
            [(" ", ""), *self._timeline.track(step, cells - 2, gm)],
            lines.spread(state, where if gm else self.corner(), cells),
        ]

    def _click_track(self, x: int, y: int) -> None:
        self._go(self._timeline.step(x - 1, self._track.size.width - 2))

    def leave(self) -> None:
        super().leave()
        if self._timer:
            self._timer.stop()
