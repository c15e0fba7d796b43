"""The encounter builder: a fight that has not started, with its forecast always in view."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from attrs import evolve
from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Region

from tracker.model import keys
from tracker.model.command import Command
from tracker.model.events import Entry, event_between
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.verb import Mode
from tracker.rules import to_keys
from tracker.storage import encounter, fight_loading, locations
from tracker.storage.parties import party_join_event
from tracker.storage.session import Session
from tracker.tui import layout, win_chance
from tracker.tui.bindings import bind
from tracker.tui.flows import file_names, foes, navigation, parties
from tracker.tui.modals.forecast import TuningModal, forecast_work
from tracker.tui.screens.base_command import BaseCommandScreen
from tracker.tui.screens.shared_bindings import FOE_BINDINGS
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.tui.widgets.panel import Panel
from tracker.views import lines
from tracker.views.gm import banner, chances

FORECAST_HEIGHT = 4


class BuilderScreen(BaseCommandScreen):
    MODE = Mode.BUILDER
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("party", "p", "Choose a party", "from a party file or an earlier fight"),
        bind("library", "l L", "Add from the library", "ready-made foes"),
        bind("save_as", "s", "Save the encounter", "as a file that you can edit"),
        bind("begin", "g", "Begin the fight"),
        bind("tune", "=", "Tune a foe", "find the number or hit points for a chance"),
        bind("one_more", "right", "One more", "in the selected group", "resize(1)"),
        bind("one_fewer", "left", "One fewer", action="resize(-1)"),
        bind("hide", "h H", "Hidden, or not"),
        bind("reinforcement", "w", "Reinforcement, or not", "waits outside the order"),
        bind(
            "wave",
            "W",
            "Wave",
            "the selected row arrives in a round that you choose",
            "edit_key('arrives')",
        ),
        *FOE_BINDINGS,
        bind("party_file", "P", "Write a party file"),
        bind("start_screen", "b", "Start screen", "unsaved work is kept as a draft"),
    ]
    FOOTER: ClassVar = {
        "library": "Library",
        "tune": "Tune",
        "begin": "Fight",
        "save_as": "Save",
        "party": "Party",
        "wave": "Wave",
        "hide": "Hidden",
        "start_screen": "Back",
    }
    EMPTY_TEXT = "{party} brings a party in, {library} opens the library, and {add} adds anyone."
    TASKS: ClassVar[Sequence[tuple[str, str]]] = (
        ("{party}", "Bring in heroes whom you have already"),
        ("{add}  {library}", "Add a foe or a hero, or pick a foe from the library"),
        ("{one_fewer} {one_more}", "Change a group's number, and watch the forecast"),
        ("{tune}", "Have the tracker find the number, or hit points, for a chance of winning"),
        (
            "{hide}  {reinforcement}  {wave}",
            "Hide a foe, keep them back, or have them come in a round",
        ),
        ("{palette}", "Type surprise or morale, to prepare an ambush or foes who break and run"),
        (
            "{save_as}",
            "Save an encounter file. Until then a draft is kept, which the start screen offers",
        ),
        ("{begin}", "Begin the fight"),
    )

    def __init__(self, session: Session, origin: Path | None = None) -> None:
        """`origin` is the encounter file that is being edited, if there is one."""
        super().__init__(session)
        self.order.title = "Who is there"
        self.parts.append(Panel("forecast", self._draw_forecast))
        self._origin = origin if origin and not locations.is_bundled(origin) else None
        # The fight as an encounter file has it. While it is unchanged, no draft need be kept.
        self.in_file = session.fight if origin else None

    def close(self) -> None:
        super().close()
        is_blank = not (self.fight.combatants or self.history.events)
        if self.session.path and (self.fight == self.in_file or is_blank):
            with suppress(OSError):
                self.session.path.unlink()

    def when_saved(self, leave: Callable[[], object]) -> None:
        if self.fight == self.in_file or not self.fight.combatants:
            leave()
        else:
            super().when_saved(leave)

    def do(self, command: Command) -> None:
        if self.verbs[command.verb].fighting:
            raise Refusal(self.with_keys("This is the builder. Press {begin} to begin the fight."))
        super().do(command)

    def action_tune(self) -> None:
        def search(values: dict[str, str]) -> None:
            chance = keys.chance(values["win"])
            self.open(TuningModal(self.fight, values["foe"], chance), partial(apply, chance))

        def apply(chance: float, command: Command) -> None:
            tuned = evolve(self.fight, tuned_for=round(100 * chance))
            if tuned != self.fight:
                entry = Entry(f"The heroes are to win {tuned.tuned_for}% of the time.", tone="note")
                self.session.record(event_between(self.fight, tuned, [entry]))
            self.do(command)

        self.open_form(foes.tuning_form(self.fight, self.order.selected), search)

    def action_resize(self, step: int) -> None:
        who = self.require_selected()
        if who.count and who.count + step > 0:
            self.edit(who, count=str(who.count + step))
        else:
            self.run_verb("duplicate" if step > 0 else "remove", name=who.name)

    def action_reinforcement(self) -> None:
        self.toggle(who := self.require_selected(), "waiting")
        if not who.waiting:
            self.say(self.with_keys("They wait until you call them. {wave} gives them a round."))

    def action_party(self) -> None:
        def join(party: Sequence[Table], absent: Sequence[int]) -> None:
            self.session.record(party_join_event(self.history, party, absent))

        parties.choose_party(
            self,
            self.fight.system.name,
            lambda theirs: parties.ask_who_is_present(self, theirs, self.fight, join),
        )

    def action_save_as(self) -> None:
        fight = self.fight

        def text() -> str:
            return encounter.write(fight, (table for _, table in to_keys.encounter_tables(fight)))

        def remember(path: Path) -> None:
            self._origin, self.in_file = path, fight

        default = self._origin or locations.unused_path(locations.folder("encounters"), fight.title)
        file_names.write_file(self, "Save the encounter", default, text, remember)

    def action_begin(self) -> None:
        source = fight_loading.source_of(self._origin) if self._origin else ""
        navigation.begin(self, fight_loading.new_fight_from_state(self.session.saved, source))

    # Drawing

    def layout_panels(self, width: int, height: int) -> dict[str, Region]:
        title, rest = Region(0, 0, width, height).split_horizontal(1)
        forecast, rest = rest.split_horizontal(FORECAST_HEIGHT)
        regions = layout.board(rest, partial(self.order.height_needed, most=height))
        return regions | {"banner": title, "forecast": forecast}

    def draw_banner(self, width: int, height: int) -> list[Text]:
        fight = self.fight
        status = Text.styled("saved" if fight is self.in_file else "draft kept", "good")
        status = self.banner_status() if self.session.save_error else status
        return banner.draw_title("BUILDER", fight.title, fight.system.title, status, width)

    def status_line(self) -> Text:
        return super().status_line() or self.prompt(("add", "add someone"), ("begin", "fight"))

    def _forecast(self) -> tuple[Text, float | None]:
        """Return the forecast as a line, and the players' chance if that is known."""
        if not self.fight.is_contested():
            self.jobs.cancel("forecast")
            return Text.styled("It appears when there are two sides.", "dim"), None
        work = forecast_work(self.fight, reroll=True, seconds=win_chance.SECONDS_FOR_NOW)
        job = self.jobs.run("forecast", work, self.fight, win_chance.DELAY, background=True)
        if job.value:
            return chances.headline(self.fight, job.value), job.value.win(self.fight.teams.players)
        return Text.styled(str(job.refusal or "Simulating…"), "dim"), None

    def _draw_forecast(self, width: int, height: int) -> list[Text]:
        some_wait = any(who.waiting and not who.due for who in self.fight)
        note = ", without those who wait for your call" if some_wait else ""
        line, chance = self._forecast()
        title = Text.assemble(("Forecast", "bold"), (note, "dim"))
        if self.fight.tuned_for:
            drifted = chance is not None and chances.has_drifted(self.fight, chance)
            advice = self.with_keys(": {tune} tunes it again") if drifted else ""
            title.append(
                f" · tuned for {self.fight.tuned_for}%{advice}", "warn" if drifted else "dim"
            )
        hints = self.hints(("one_fewer", "fewer"), ("one_more", "more"), ("forecast", "in full"))
        body = lines.wrap(line, width - FRAME_WIDTH)
        return framed(title, body, width, height, hints)
