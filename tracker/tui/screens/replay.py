"""Stepping through a saved fight. It applies the recorded events, and writes nothing."""

from functools import cached_property
from typing import ClassVar

from attrs import evolve
from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Region
from textual.timer import Timer

from tracker.model.refusal import Refusal
from tracker.projection import sources
from tracker.projection.fight import Projection
from tracker.storage import fight_loading
from tracker.storage.save_reader import LoadedFight
from tracker.tui.bindings import bind
from tracker.tui.flows import exports, navigation
from tracker.tui.screens.board import LIVE_FORECAST_BINDING, BoardScreen
from tracker.tui.screens.shared_bindings import EXPORT_BINDINGS
from tracker.tui.widgets.panel import Panel
from tracker.views import lines
from tracker.views.gm.timeline import Timeline
from tracker.views.players import screen

TIMELINE_HEIGHT = 2
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)  # commands a second
# The actions that would show the players something of the GM's.
_GM_ONLY = ("row_by_tag", "sheet", "open_rolls")


class ReplayScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("play", "space", "Play or pause"),
        bind("step_on", "right l", "Next command", action="step(1)"),
        bind("step_back", "left h", "Previous command", action="step(-1)"),
        bind("turn_on", "n", "Next turn", action="seek('turn', True)"),
        bind("turn_back", "N", "Previous turn", action="seek('turn', False)"),
        bind("round_on", "]", "Next round", action="seek('round', True)"),
        bind("round_back", "[", "Previous round", action="seek('round', False)"),
        bind("knockout_on", "x", "Next knockout", action="seek('knockout', True)"),
        bind("knockout_back", "X", "Previous knockout", action="seek('knockout', False)"),
        bind(
            "swing_on",
            "s",
            "Next turning point",
            "where the chance of winning swung",
            "seek('swing', True)",
        ),
        bind("swing_back", "S", "Previous turning point", action="seek('swing', False)"),
        LIVE_FORECAST_BINDING,
        bind("to_start", "home g", "To the start"),
        bind("to_end", "end G", "To the end"),
        bind("faster", "+ =", "Faster", action="change_speed(1)"),
        bind("slower", "-", "Slower", action="change_speed(-1)"),
        bind("chart", "c", "Chart", "the chance of winning, on a small screen"),
        bind("as_players", "p", "As the players see it"),
        bind("back", "escape", "Back", action="app.back"),
        bind("play_on", "P", "Play on from here", "in a new save"),
        bind("fight_again", "F", "Fight it again", "from the start, with new dice"),
        *EXPORT_BINDINGS,
    ]
    FOOTER: ClassVar = {
        "play": "Play",
        "step_on": "Step",
        "turn_on": "Turn",
        "round_on": "Round",
        "knockout_on": "KO",
        "swing_on": "Swing",
        "chart": "Chart",
        "as_players": "Players",
        "back": "Back",
        "play_on": "Play on",
        "fight_again": "Again",
    }
    STARTS_PLAYERS_PAGE = False
    TASKS = (
        ("{play}", "Play the recording, with its original dice. Nothing here changes the save"),
        ("{step_back} {step_on}", "Step by command, or click the timeline"),
        ("{turn_on}  {round_on}  {knockout_on}", "Jump to the next turn, round or knockout"),
        ("{swing_on}", "Jump to the next turning point, where the chance of winning swung"),
        ("{as_players}", "See it as the players did"),
        ("{play_on}  {fight_again}", "Play on from here, or fight it again, in a new save"),
    )

    def __init__(self, saved: LoadedFight, as_players: bool = False) -> None:
        super().__init__(saved.history.branch(saved.history.cursor))
        self._saved = evolve(saved, history=self.history)  # its cursor moves
        self._whole = evolve(saved, history=saved.history.copy())  # its cursor stays at the end
        self._timeline = Timeline(self.history)
        self.history.go_to(0)
        self._as_players, self._shows_chart = as_players, False
        self._speed = SPEEDS.index(1)
        self._timer: Timer | None = None
        self.parts += [
            Panel("players", self._draw_for_players),
            Panel("timeline", self._draw_timeline, self._click_timeline, self.action_step),
        ]

    @cached_property
    def _projection(self) -> Projection:
        return sources.projector_for(self._whole.path)(self._whole.history)

    @cached_property
    def _public_steps(self) -> set[int]:
        return {step.number for step in self._projection.story().steps}

    def is_available(self, id: str) -> bool:
        return not (self._as_players and id in _GM_ONLY)

    # Moving through the fight

    def _go_to(self, step: int) -> None:
        self.history.go_to(max(0, min(self._timeline.length, step)))
        self.fight_log.scrolled_back = 0

    def _is_secret(self, step: int) -> bool:
        """Return whether to skip a step that shows the players nothing new.

        Stopping there would tell them that something happened.
        """
        inside = 0 < step < self._timeline.length
        return self._as_players and inside and step not in self._public_steps

    def action_step(self, direction: int) -> None:
        step = self.history.cursor + direction
        while self._is_secret(step):
            step += direction
        self._go_to(step)

    def _require_win_chance(self, subject: str) -> None:
        if not self.shows_win_chance:
            raise Refusal(subject + self.with_keys(" the chance of winning ({live_forecast})."))

    def action_seek(self, mark: str, forward: bool) -> None:
        if mark == "swing":
            self._require_win_chance("Turning points need")
        if mark == "swing" and not self._timeline.marks[mark]:
            raise Refusal("No turning point has been found: the chance has not swung by 10 points.")
        step = self._timeline.seek(mark, self.history.cursor, forward)
        while self._is_secret(step):
            step = self._timeline.seek(mark, step, forward)
        self._go_to(step)

    def action_to_start(self) -> None:
        self._go_to(0)

    def action_to_end(self) -> None:
        self._go_to(self._timeline.length)

    def _click_timeline(self, x: int, y: int) -> None:
        self._go_to(self._timeline.step(x - 1, self.regions["timeline"].width - 2))

    def _set_playing(self, playing: bool) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.set_interval(1 / SPEEDS[self._speed], self._tick) if playing else None

    def action_play(self) -> None:
        if not self._timer and self.history.cursor == self._timeline.length:
            self._go_to(0)
        self._set_playing(not self._timer)

    def _tick(self) -> None:
        self.action_step(1)
        if self.history.cursor == self._timeline.length:
            self._set_playing(False)
        self.redraw()

    def action_change_speed(self, step: int) -> None:
        self._speed = max(0, min(len(SPEEDS) - 1, self._speed + step))
        self._set_playing(bool(self._timer))

    # Other actions

    def action_chart(self) -> None:
        self._require_win_chance("The chart needs")
        self._shows_chart = not self._shows_chart

    def action_as_players(self) -> None:
        self._as_players = not self._as_players
        self.refresh_bindings()

    def action_play_on(self) -> None:
        navigation.begin(self, fight_loading.branch_at_step(self._saved, self.history.cursor))

    def action_fight_again(self) -> None:
        navigation.begin(self, fight_loading.restart_with_new_dice(self._saved))

    def action_export(self, suffix: str, for_gm: bool) -> None:
        exports.export_fight(self, self._whole, suffix, for_gm)

    # Drawing

    @property
    def shows_win_chance(self) -> bool:
        return self.tracker.settings.live_forecast and not self._as_players

    def replay_step(self) -> int:
        return self.history.cursor

    def update_view(self) -> None:
        super().update_view()
        self._timeline.marks["swing"] = []
        if self.shows_win_chance:
            self.win_chance.follow(self._whole.history)
            self._timeline.marks["swing"] = self.win_chance.chart.turning_points()

    def layout_panels(self, width: int, height: int) -> dict[str, Region]:
        above, timeline = Region(0, 0, width, height).split_horizontal(-TIMELINE_HEIGHT)
        if self._as_players:
            return {"players": above, "timeline": timeline}
        regions = super().layout_panels(width, above.height)
        if self._shows_chart and self.shows_win_chance and "chart" not in regions:
            regions["chart"] = regions.pop("log")
        return regions | {"timeline": timeline}

    def banner_status(self) -> Text:
        return Text.styled(" REPLAY · read-only ", "replay")

    def _draw_for_players(self, width: int, height: int) -> list[Text]:
        return screen.draw(self._projection.scene(self.history.cursor), width, height)

    def _draw_timeline(self, width: int, height: int) -> list[Text]:
        step, for_gm = self.history.cursor, not self._as_players
        state = Text.assemble(
            (" ▶ playing" if self._timer else " ‖ paused", "bold"),
            (f"  {SPEEDS[self._speed]:g} a second ({self.with_keys('{faster} {slower}')})", "dim"),
        )
        legend = Text.assemble(("┃ round  ", "dim"), ("✕", "bad"), (" knockout  ", "dim"))
        if self._timeline.marks["swing"]:
            legend += Text.assemble(("◇", "accent"), (" swing  ", "dim"))
        legend.append(f"command {step} of {self._timeline.length} ", "bold")
        return [
            Text.assemble(" ", self._timeline.track(step, width - 2, for_gm)),
            lines.spread(state, legend if for_gm else self.banner_status(), width),
        ]
