"""Running commands against a history, including undo, redo, reroll and amend."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn

from attrs import evolve

from tracker.commands.parser import phrase
from tracker.commands.parser.binding import bind, phrase_of
from tracker.commands.parser.phrase import Phrase
from tracker.engine import amending, replaying, runner
from tracker.engine.runner import FightCancelCheck, never_cancel
from tracker.model.combatant import Combatant, Status
from tracker.model.command import Command
from tracker.model.draft import Fetch, nothing_to_fetch
from tracker.model.events import Entry, Event, apply
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.model.verb import ExtraPairs, Kind, Mode, Param, TypedValue, Verb


def _no_rule(*_: object) -> NoReturn:
    raise Refusal("That command works on the history, and cannot be part of it.")


UNDO = Verb(
    "undo",
    "Undo",
    "Take back the last command",
    _no_rule,
    key="u",
    builder_key="u",
    campaign_key="u",
    footer={Mode.FIGHT: 5},
    skips_form=True,
)
REDO = Verb(
    "redo",
    "Redo",
    "Bring back what was undone, with the same dice",
    _no_rule,
    key="U",
    builder_key="U",
    campaign_key="U",
    skips_form=True,
)
REROLL = Verb(
    "reroll",
    "Reroll",
    "The last command again, with new dice",
    _no_rule,
    key="R",
    builder_key="R",
    skips_form=True,
    asks_first=False,
)
AMEND = Verb(
    "amend",
    "Correct an earlier command",
    "Change a total, a target or a weapon; what followed is kept",
    _no_rule,
    (
        Param("step", Kind.NUMBER, "counted from 1", positional=True, required=True),
        Param(amending.DROP, Kind.FLAG, "take it out"),
    ),
    ExtraPairs.KEYS,
    key="l",
    campaign_key="l",
    footer={Mode.FIGHT: 10},
    short_title="Correct",
    asks_first=False,
)


class PendingStep(NamedTuple):
    """A command's result, before it is recorded in the history."""

    event: Event
    step: int  # the number of steps before it
    after: Fight
    # Whom the GM should be asked about, as they are afterwards. See `Command.keeping_back`.
    arriving: tuple[Combatant, ...] = ()  # reinforcements who were due
    breaking: tuple[Combatant, ...] = ()  # those who flee because their morale broke


def _with_arrivals_and_breaks(before: Fight, worked: PendingStep) -> PendingStep:
    changed = [(before[who], worked.after[who]) for who in worked.event.changed]
    arriving = (now for was, now in changed if was.due and not now.waiting)
    breaking = (
        now
        for was, now in changed
        if was.morale_phrase and was.fighting and now.status is Status.FLED
    )
    return worked._replace(arriving=tuple(arriving), breaking=tuple(breaking))


class CommandProcessor:
    """Parses commands, runs them, and records them in a history.

    `admit` is called with each new event, its step and the fight after it, and can refuse the
    event.
    """

    def __init__(
        self,
        history: History,
        fetch: Fetch = nothing_to_fetch,
        admit: Callable[[Event, int, Fight], None] = lambda event, step, after: None,
    ) -> None:
        self.history = history
        self.fetch = fetch
        own = {verb.name: verb for verb in (UNDO, REDO, REROLL, AMEND)}
        self.verbs = {**runner.verbs_of(history.fight.system), **own}
        # The app turns this on; a script merges groups itself, since it names their rows.
        self.regroups = False
        self._admit = admit
        self._cached: tuple[tuple[Command, int], Fight, PendingStep] | None = None

    def parse(self, line: str, fight: Fight | None = None) -> Command:
        """Build a command from a line. Its names are those in `fight`, or else the current ones."""
        fight = fight or self.history.fight
        return bind(phrase.parse(line, self.verbs, fight.system.foreign), fight)

    def command(
        self, verb: str, pairs: Mapping[str, str] | None = None, /, **values: TypedValue
    ) -> Command:
        """Build a command from a verb's name, extra `key=value` pairs and typed values."""
        return bind(Phrase(self.verbs[verb], values, pairs or {}), self.history.fight)

    def do(self, command: Command) -> Sequence[Entry]:
        """Run and record a command, and return the log entries to show."""
        history = self.history
        if command.verb == UNDO.name:
            undone = self._last_step("undo")
            history.go_to(history.cursor - 1)
            return [Entry(f"Undid: {undone.headline}")]
        if command.verb == REDO.name:
            if history.cursor == len(history.events):
                raise Refusal("There is nothing to redo.")
            history.go_to(history.cursor + 1)
            return [Entry(f"Redid: {history.step(history.cursor).headline}")]
        worked = self.work_out(command)
        self.record(worked.event, worked.step, worked.after)
        return worked.event.log

    def work_out(
        self, command: Command, check_cancelled: FightCancelCheck = never_cancel
    ) -> PendingStep:
        """Return a command's result without recording it. It is cached for a following `do`."""
        history, cached = self.history, self._cached
        asked, fight = (command, history.cursor), history.fight
        if not (cached and cached[0] == asked and cached[1] is fight):
            worked = self._compute(command, check_cancelled)
            if self.verbs[command.verb].asks_first:
                worked = _with_arrivals_and_breaks(fight, worked)
            cached = self._cached = asked, fight, worked
        return cached[2]

    def _compute(self, command: Command, check_cancelled: FightCancelCheck) -> PendingStep:
        history, step, take = self.history, self.history.cursor, 0
        if command.verb == AMEND.name:
            event, after = amending.amend(history, command, self.fetch, check_cancelled)
            line = str(phrase_of(command, AMEND, history.fight))
            return PendingStep(evolve(event, line=line), step, after)
        if self.regroups and any(who.set_apart for who in history.fight):
            command = evolve(command, regroups=True)
        if command.verb == REROLL.name:
            last = self._last_step("reroll")
            if last.command.verb in ("", AMEND.name) or last.fate == "dropped":
                raise Refusal("The last step has no dice of its own. Use `undo`.", verb="undo")
            command, step, take = last.command, step - 1, last.take + 1
            if last.fate == "format 1":
                command = self.parse(last.line, history.at(step))
        before = history.at(step)
        event = runner.perform(
            before, command, history.dice(step, take), self.fetch, check_cancelled=check_cancelled
        )
        return PendingStep(replaying.with_reroll_note(event, take), step, apply(before, event))

    def record(self, event: Event, step: int, after: Fight) -> None:
        self._admit(event, step, after)
        self.history.go_to(step)
        self.history.record(event, after)

    def _last_step(self, verb: str) -> Event:
        if not self.history.cursor:
            raise Refusal(f"There is nothing to {verb}.")
        return self.history.step(self.history.cursor)
