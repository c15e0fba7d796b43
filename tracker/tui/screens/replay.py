"""A saved fight, stepped through. It applies recorded events, and writes nothing."""

from functools import cached_property

from attrs import evolve
from rich.text import Text
from textual.geometry import Region
from textual.timer import Timer

from tracker.model.refusal import Refusal
from tracker.projection import sources
from tracker.projection.fight import Projection
from tracker.storage import opening
from tracker.storage.save_reader import Saved
from tracker.tui import actions, layout
from tracker.tui.screens import exports, routes
from tracker.tui.screens.board import Board
from tracker.tui.widgets.panel import FRAME, Panel, framed
from tracker.views import lines
from tracker.views.gm.timeline import Timeline
from tracker.views.players import screen

TRACK_ROWS = 2
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)  # commands a second


class ReplayPage(Board):
    ACTIONS = actions.REPLAY
    SERVES = False
    TASKS = (
        ("{play}", "Play the recording, with its original dice. Nothing here changes the save"),
        ("{step_back} {step_on}", "Step by command, or click the timeline"),
        ("{turn_on}  {round_on}  {knockout_on}", "Jump to the next turn, round or knockout"),
        ("{swing_on}", "Jump to the next turning point, where the chance of winning swung"),
        ("{as_players}", "See it as the players did"),
        ("{play_on}  {fight_again}", "Play on from here, or fight it again, in a new save"),
    )

    def __init__(self, saved: Saved, as_players: bool = False) -> None:
        super().__init__(saved.history.branch(saved.history.cursor))
        self._saved = evolve(saved, history=self.history)
        self._timeline = Timeline(self.history)
        self._whole = evolve(saved, history=saved.history.copy())
        self.history.go_to(0)
        self._as_players, self._charting = as_players, False
        self._speed = SPEEDS.index(1)
        self._timer: Timer | None = None
        self.panels["players"] = Panel(
            "players", lambda *size: screen.draw(self._projection.scene(self.history.cursor), *size)
        )
        self.panels["track"] = Panel("track", self._draw_track, self._click_track, self._step)

    @cached_property
    def _projection(self) -> Projection:
        return sources.projector(self._whole.path)(self._whole.history)

    @cached_property
    def _steps_told(self) -> set[int]:
        return {step.number for step in self._projection.story().steps}

    @property
    def forecasts(self) -> bool:
        return self.tracker.settings.live_forecast and not self._as_players

    def shown_step(self) -> int:
        return self.history.cursor

    def catch_up(self) -> None:
        super().catch_up()
        if self.forecasts:
            self.outlook.follow(self._whole.history, with_range=False)
        self._timeline.marks["swing"] = self.outlook.tide.turning_points() if self.forecasts else []

    def regions(self, cells: int, rows: int) -> dict[str, Region]:
        above, track = Region(0, 0, cells, rows).split_horizontal(-TRACK_ROWS)
        if self._as_players:
            return {"players": above, "track": track}
        found = layout.dashboard(
            cells, rows, len(self.order.rows), len(self.order.badges), TRACK_ROWS
        )
        if "chart" in found:
            if self._charting:
                found["chart"] = found.pop("log")
        elif rows < layout.TALL and self._charting:
            found["chart"] = found.pop("log")
        elif rows >= layout.TALL and not self._charting:
            found["log"], found["chart"] = found["log"].split_vertical(cells // 2)
        return found | {"track": track}

    def perform(self, id: str) -> None:
        mark, _, way = id.partition("_")
        if mark in self._timeline.marks:
            self._seek(mark, forward=way == "on")
        elif not (self._as_players and any(each.id == id for each in actions.LOOKING)):
            super().perform(id)

    def _seek(self, mark: str, forward: bool) -> None:
        if mark == "swing" and not self._timeline.marks[mark]:
            raise Refusal(self._no_swing())
        step = self._timeline.seek(mark, self.history.cursor, forward)
        while self._is_secret(step):
            step = self._timeline.seek(mark, step, forward)
        self._go(step)

    def _no_swing(self) -> str:
        if self.forecasts:
            return "No turning point has been found: the chance has not swung by 10 points."
        return self.with_keys("Turning points need the chance of winning ({live_forecast}).")

    def action_step_on(self) -> None:
        self._step(1)

    def action_step_back(self) -> None:
        self._step(-1)

    def action_to_start(self) -> None:
        self._go(0)

    def action_to_end(self) -> None:
        self._go(self._timeline.length)

    def action_faster(self) -> None:
        self._pace(1)

    def action_slower(self) -> None:
        self._pace(-1)

    def action_back(self) -> None:
        self.tracker.back()

    def action_fight_again(self) -> None:
        routes.begin(self, opening.again(self._saved))

    def action_export_recap(self) -> None:
        exports.log(self, self._whole, for_gm=False)

    def action_export_replay(self) -> None:
        exports.replay(self, self._whole, for_gm=False)

    def action_export_log(self) -> None:
        exports.log(self, self._whole, for_gm=True)

    def action_export_gm_replay(self) -> None:
        exports.replay(self, self._whole, for_gm=True)

    def corner(self) -> Text:
        return Text.styled(" REPLAY · read-only ", "replay")

    def _go(self, step: int) -> None:
        self.history.go_to(max(0, min(self._timeline.length, step)))
        self.journal.back = 0

    def _is_secret(self, step: int) -> bool:
        """For the players, a stop that shows them nothing new would itself be a sign."""
        inside = 0 < step < self._timeline.length
        return self._as_players and inside and step not in self._steps_told

    def _step(self, way: int) -> None:
        step = self.history.cursor + way
        while self._is_secret(step):
            step += way
        self._go(step)

    def action_play(self) -> None:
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
            self.action_play()
        self.redraw()

    def _pace(self, step: int) -> None:
        self._speed = max(0, min(len(SPEEDS) - 1, self._speed + step))
        if self._timer:
            self.action_play()
            self.action_play()

    def action_chart(self) -> None:
        self._charting = not self._charting

    def action_as_players(self) -> None:
        self._as_players = not self._as_players

    def action_play_on(self) -> None:
        routes.begin(self, opening.branch(self._saved, self.history.cursor))

    def draw_chart(self, cells: int, rows: int) -> list[Text]:
        first = self.order.selected.id if self.order.selected else 0
        chart = self._timeline.chart(
            self.history.fight, self.history.cursor, cells - FRAME, max(1, rows - 2), first
        )
        return framed(Text.styled("Hit points", "bold"), chart, cells, rows)

    def _draw_track(self, cells: int, rows: int) -> list[Text]:
        step, gm = self.history.cursor, not self._as_players
        state = Text.assemble(
            (" ▶ playing" if self._timer else " ‖ paused", "bold"),
            (f"  {SPEEDS[self._speed]:g} a second ({self.with_keys('{faster} {slower}')})", "dim"),
        )
        where = Text.assemble(
            ("┃ round  ", "dim"),
            ("✕", "bad"),
            (" knockout  ", "dim"),
            *([("◇", "accent"), (" swing  ", "dim")] if self._timeline.marks["swing"] else []),
            (f"command {step} of {self._timeline.length} ", "bold"),
        )
        return [
            Text.assemble(" ", self._timeline.track(step, cells - 2, gm)),
            lines.spread(state, where if gm else self.corner(), cells),
        ]

    def _click_track(self, x: int, y: int) -> None:
        self._go(self._timeline.step(x - 1, self.panels["track"].size.width - 2))

    def leave(self) -> None:
        super().leave()
        if self._timer:
            self._timer.stop()
