"""The encounter builder: a fight that has not started, with its forecast always in view."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.geometry import Region

from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.verb import Verb
from tracker.rules import to_keys
from tracker.storage import encounter, locations, opening, parties
from tracker.storage.session import Session
from tracker.tui import actions, layout
from tracker.tui.dialogs import forecast, tuning
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.jobs import Job
from tracker.tui.screens import choosing, paths, routes
from tracker.tui.screens.playable import Playable
from tracker.tui.widgets.panel import FRAME, Panel, framed
from tracker.views import lines
from tracker.views.gm import banner, chances

FORECAST_ROWS = 4


class BuilderPage(Playable):
    ACTIONS: ClassVar[Sequence[actions.Action]] = actions.BUILDER
    ROLLS_ANEW: ClassVar[bool] = True
    FOOTER: ClassVar[Mapping[str, str]] = {"new": "Character", "add": "Add", "set": "Edit"}
    EMPTY = "{party} brings a party in, {library} opens the library, and {add} adds anyone."
    KEYS: ClassVar[Sequence[tuple[str, str]]] = (
        ("one_fewer", "fewer"),
        ("one_more", "more"),
        ("hide", "hidden"),
        ("reinforcement", "waiting"),
        ("wave", "wave"),
        ("party_file", "party file"),
        ("start_screen", "start screen"),
    )
    TASKS: ClassVar[Sequence[tuple[str, str]]] = (
        ("{party}", "Bring in heroes whom you have already; the footer has the key to make one"),
        ("{library}  {add}", "Add foes, from the library or your own"),
        ("{one_fewer} {one_more}", "Change a group's number, and watch the forecast"),
        ("{tune}", "Have the tracker find the number, or hit points, for a chance of winning"),
        (
            "{hide}  {reinforcement}  {wave}",
            "Hide a foe, keep them back, or have them come in a round",
        ),
        (
            "{save_as}",
            "Save an encounter file. Until then a draft is kept, which the start screen offers",
        ),
        ("{begin}", "Begin the fight"),
    )

    def __init__(self, session: Session, origin: Path | None = None) -> None:
        super().__init__(session)
        self.order.title = "Who is there"
        self.panels["forecast"] = Panel("forecast", self._draw_forecast)
        self._origin = origin if origin and not locations.is_bundled(origin) else None
        # The state that is safe somewhere else, so that its draft need not be kept.
        self._filed = session.fight if origin else None
        self._forecast: tuple[Fight, Job[Forecast] | None] | None = None

    def regions(self, cells: int, rows: int) -> dict[str, Region]:
        listed = len(self.order.rows) * (2 if rows >= layout.TALL else 1)
        found = layout.plain(cells, rows, listed, FORECAST_ROWS)
        lower = found["log"].grow((0, 0, FORECAST_ROWS, 0))
        found["forecast"], found["log"] = lower.split_horizontal(FORECAST_ROWS)
        return found

    def offered_verbs(self) -> Iterable[str]:
        return [name for name, verb in self.verbs.items() if verb.builder_key or name == "rule"]

    def key_for(self, verb: Verb) -> str:
        return verb.builder_key

    def do(self, command: Command) -> None:
        if self.verbs[command.verb].fighting:
            raise Refusal(self.with_keys("This is the builder. Press {begin} to begin the fight."))
        super().do(command)

    def draw_banner(self, cells: int, rows: int) -> list[Text]:
        fight = self.history.fight
        kept = (
            self.corner()
            if self.session.trouble
            else Text.styled("saved" if fight is self._filed else "draft kept", "good")
        )
        keys = self.hints(*self.KEYS)
        return banner.titled("BUILDER", fight.title, fight.system.title, kept, keys, cells, rows)

    def catch_up(self) -> None:
        super().catch_up()
        fight = self.history.fight
        if not self._forecast or self._forecast[0] is not fight:
            self._stop_forecast()
            self._forecast = (
                fight,
                forecast.start(self, fight, True, background=True) if fight.contested() else None,
            )

    def _stop_forecast(self) -> None:
        if self._forecast and self._forecast[1]:
            self._forecast[1].cancel()

    def _draw_forecast(self, cells: int, rows: int) -> list[Text]:
        fight, job = self._forecast or (self.history.fight, None)
        line = Text.styled(
            str(job.refusal or "Simulating…") if job else "It appears when there are two sides.",
            "dim",
        )
        if job and job.value:
            line = chances.headline(fight, job.value)
        note = (
            Text.styled(", without those who wait for your call", "dim")
            if any(who.waiting and not who.due for who in fight)
            else Text()
        )
        return framed(
            Text.assemble(("Forecast", "bold"), note),
            lines.wrap(line, cells - FRAME),
            cells,
            rows,
            self.hints(("forecast", "in full"), ("tune", "tune a foe")),
        )

    def action_tune(self) -> None:
        tuning.ask(self)

    def action_one_more(self) -> None:
        self._resize(1)

    def action_one_fewer(self) -> None:
        self._resize(-1)

    def action_reinforcement(self) -> None:
        self.toggle(who := self.selection(), "waiting")
        if not who.waiting:
            self.say(self.with_keys("They wait until you call them. {wave} gives them a round."))

    def action_wave(self) -> None:
        who = self.selection()

        def due(given: dict[str, str]) -> None:
            self.run("set", given, name=who.name)

        round = Field(
            "arrives", "Round", Takes.DIGITS, str(who.arrives or 3), "the forecast counts it"
        )
        self.open(Simple(self, f"{who.name} arrives", [round], due))

    def _resize(self, step: int) -> None:
        who = self.selection()
        if who.count + step > 0 and who.count:
            self.run("set", {"count": str(who.count + step)}, name=who.name)
        else:
            self.run("duplicate" if step > 0 else "remove", name=who.name)

    def action_party(self) -> None:
        def join(party: Sequence[Table], absent: Sequence[int]) -> None:
            self.session.record(parties.joining(self.history, party, absent))

        fight = self.history.fight
        choosing.choose_party(
            self, fight.system.name, lambda theirs: choosing.tick_party(self, theirs, fight, join)
        )

    def action_save_as(self) -> None:
        fight = self.history.fight

        def text() -> str:
            return encounter.write(fight, (it for _, it in to_keys.encounter_tables(fight)))

        def filed(path: Path) -> None:
            self._origin, self._filed = path, fight

        offered = self._origin or locations.unused(locations.folder("encounters"), fight.title)
        paths.write(self, "Save the encounter", offered, text, filed)

    def unless_unsaved(self, go: Callable[[], object]) -> None:
        if self.history.fight == self._filed or not self.history.fight.combatants:
            go()
        else:
            super().unless_unsaved(go)

    def action_begin(self) -> None:
        source = opening.source_of(self._origin) if self._origin else ""
        routes.begin(self, opening.from_here(self.session.saved, source))

    def leave(self) -> None:
        self._stop_forecast()
        super().leave()
        fight = self.history.fight
        if self.session.path and (
            fight == self._filed or not (fight.combatants or self.history.events)
        ):
            with suppress(OSError):
                self.session.path.unlink()
