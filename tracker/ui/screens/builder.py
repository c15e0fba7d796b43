"""The encounter builder: a fight that has not started, with its forecast always in view."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from textual.widget import Widget

from tracker.core.fight.command import Command
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Forecast
from tracker.core.keys import Table
from tracker.core.language.verb import Verb
from tracker.core.refusal import Refusal
from tracker.core.rules import describing
from tracker.storage import encounter, opening, parties, places
from tracker.storage.session import Session
from tracker.ui.actions import Action
from tracker.ui.dialogs import forecast
from tracker.ui.jobs import Job
from tracker.ui.screens import paths, routes
from tracker.ui.screens.playable import Playable
from tracker.ui.widgets.order import Order
from tracker.ui.widgets.panel import FRAME, Panel, framed, hints
from tracker.views import chances, lines
from tracker.views.lines import Line

FOOTER = {"new": "Character", "add": "Add", "set": "Edit"}


class BuilderPage(Playable):
    ABOUT = (
        "Make or choose the heroes, add foes, and watch the forecast. s saves an encounter "
        "file, and g "
        "begins the fight. Until then your work is kept as a draft, which the start screen offers."
    )
    RESERVED = 3

    def __init__(self, session: Session, origin: Path | None = None) -> None:
        super().__init__(session)
        empty = "c makes a character, p brings a party in, l opens the library, and + adds anyone."
        self.order = Order(session.fight, "Who is there", empty)
        self._origin = origin if origin and not places.is_bundled(origin) else None
        # The state that is safe somewhere else, so that its draft need not be kept.
        self._filed = session.fight if origin else None
        self._forecast: tuple[Fight, Job[Forecast] | None] | None = None

    def parts(self) -> Iterable[Widget]:
        return self.banner, self.middle, Panel("outlook", self._draw_outlook), self.log_panel

    def own_actions(self) -> Sequence[Action]:
        first, *others = self.verb_actions(FOOTER, others=False)
        return [
            first,
            Action(
                ("p",),
                "Choose a party",
                self._party,
                "from a party file or an earlier fight",
                "Party",
            ),
            Action(("l", "L"), "Add from the library", self.library, "ready-made foes", "Library"),
            *others,
            Action(("s",), "Save the encounter", self._save, "as a file that you can edit", "Save"),
            Action(("g",), "Begin the fight", self._begin, footer="Fight"),
            Action(("right",), "One more", lambda: self._resize(1), "in the selected group"),
            Action(("left",), "One fewer", lambda: self._resize(-1)),
            Action(
                ("h", "H"),
                "Hidden, or not",
                lambda: self.toggle(self.selection(), "hidden"),
                footer="Hidden",
            ),
            Action(
                ("w",),
                "Reinforcement, or not",
                lambda: self.toggle(self.selection(), "waiting"),
                "waits outside the order",
                "Waiting",
            ),
            Action(
                ("P",), "Write a party file", lambda: paths.write_party(self, self.history.fight)
            ),
            Action(
                ("b",),
                "Start screen",
                lambda: self.unless_unsaved(self.tracker.show_start),
                "unsaved work is kept as a draft",
            ),
            *self.tools(),
            *self.looking(),
        ]

    def key_for(self, verb: Verb) -> str:
        return verb.builder_key

    def do(self, command: Command) -> None:
        if self.verbs[command.verb].fighting:
            raise Refusal("This is the builder. Press g to begin the fight.")
        super().do(command)

    def draw_banner(self, cells: int, rows: int) -> list[Line]:
        fight = self.history.fight
        kept = (
            self.corner()
            if self.session.trouble
            else [("saved" if fight is self._filed else "draft kept", "good")]
        )
        keys = hints(
            ("←→", "count"),
            ("h", "hidden"),
            ("w", "reinforcement"),
            ("P", "party file"),
            ("b", "start screen"),
        )
        title = [
            (" ", ""),
            (" BUILDER ", "now"),
            (f" {fight.title}", "bold"),
            (f"  {fight.system.title}", "dim"),
        ]
        return [
            *([[]] if rows > 2 else []),
            lines.spread(title, [*kept, (" ", "")], cells),
            *([[]] if rows > 2 else []),
            [(" ", ""), *keys],
        ]

    def catch_up(self) -> None:
        super().catch_up()
        fight = self.history.fight
        if not self._forecast or self._forecast[0] is not fight:
            self._stop_forecast()
            self._forecast = (
                fight,
                forecast.start(self, fight, seconds=0.25) if fight.contested() else None,
            )

    def _stop_forecast(self) -> None:
        if self._forecast and self._forecast[1]:
            self._forecast[1].cancel()

    def _draw_outlook(self, cells: int, rows: int) -> list[Line]:
        fight, job = self._forecast or (self.history.fight, None)
        line: Line = [
            (
                str(job.refusal or "Simulating…")
                if job
                else "It appears when there are two sides.",
                "dim",
            )
        ]
        if job and job.value:
            line = chances.headline(fight, job.value)
        note = [(", without reinforcements", "dim")] if any(who.waiting for who in fight) else []
        return framed(
            [("Forecast", "bold"), *note],
            lines.wrap(line, cells - FRAME),
            cells,
            rows,
            hints(("f", "in full")),
        )

    def _resize(self, step: int) -> None:
        who = self.selection()
        if who.count + step > 0 and who.count:
            self.run("set", {"count": str(who.count + step)}, name=who.name)
        else:
            self.run("duplicate" if step > 0 else "remove", name=who.name)

    def _party(self) -> None:
        def join(party: Sequence[Table], absent: Sequence[int]) -> None:
            self.session.record(parties.joining(self.history, party, absent))

        fight = self.history.fight
        routes.choose_party(
            self, fight.system.name, lambda theirs: routes.tick_party(self, theirs, fight, join)
        )

    def _save(self) -> None:
        fight = self.history.fight

        def text() -> str:
            return encounter.write(
                fight, (describing.for_an_encounter(fight, who) for who in fight)
            )

        def filed(path: Path) -> None:
            self._origin, self._filed = path, fight

        offered = self._origin or places.unused(places.folder("encounters"), fight.title)
        paths.write(self, "Save the encounter", offered, text, filed)

    def save_as(self) -> None:
        self._save()

    def unless_unsaved(self, go: Callable[[], object]) -> None:
        if self.history.fight == self._filed or not self.history.fight.combatants:
            go()
        else:
            super().unless_unsaved(go)

    def _begin(self) -> None:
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
