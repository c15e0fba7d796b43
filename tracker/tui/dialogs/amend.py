"""Correcting an earlier command: a cursor in the log, and then that command's own form."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain

from attrs import evolve
from rich.text import Text

from tracker.commands.parser.binding import phrase_of
from tracker.engine import amending
from tracker.engine.play import AMEND
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.pool import Roll, write_roll
from tracker.model.dice.rolls import INITIATIVE, Call, Slot
from tracker.model.events import Event
from tracker.model.refusal import Refusal
from tracker.model.text import keyword
from tracker.model.verb import Kind, Pairs, Said
from tracker.tui.dialogs.command_form import ASK, CommandForm, roll_name
from tracker.tui.dialogs.form import Field, Takes, as_text
from tracker.tui.dialogs.keys_form import KEY_FIELD, KeysForm
from tracker.tui.host import Contents, Dialog, PlayHost
from tracker.tui.jobs import Job
from tracker.tui.widgets.log import Log
from tracker.views import lines, log
from tracker.views.lines import hints


class StepPicker(Dialog):
    title = "Correct an earlier command"
    override = "press X to drop those too"
    low = True

    def __init__(self, page: PlayHost, journal: Log, step: int = 0) -> None:
        super().__init__(page)
        self._table, self._journal, self._history = page, journal, page.session.history
        self._preview = _Preview(page)
        self._dropping = False
        self._total = ""  # as typed so far: only steps that have it are visited
        if step:
            amending.amendable(self._history, step)
        elif not (step := self._latest()):
            raise Refusal("There is no command to correct yet.")
        self._journal.marked = step

    def _steps(self, step: int, way: int) -> Iterator[int]:
        """Those beyond this one that did more than pass the turn, the nearest first."""
        for number in range(step + way, self._history.cursor + 1 if way > 0 else 0, way):
            event = self._history.step(number)
            if event.command.verb in ("", AMEND.name) or event.fate == "dropped":
                continue
            if self._total and not re.search(rf"(?<!\d){self._total}(?!\d)", event.line):
                continue
            if event.command.verb != "next" or event.dice or event.command.rolls:
                yield number

    def _latest(self) -> int:
        """A turn that passed with no called total is seldom the slip."""
        steps = list(self._steps(self._history.cursor + 1, -1))
        commands = ((step, self._history.step(step).command) for step in steps)
        likely = (step for step, it in commands if it.verb != "next" or it.rolls)
        return next(chain(likely, steps), 0)

    def _drop(self, force: bool = False) -> Command:
        numbers = {"step": self._journal.marked}
        return Command(AMEND.name, numbers=numbers, flags=frozenset({amending.DROP}), force=force)

    def contents(self, cells: int) -> Contents:
        step = self._journal.marked
        line = Text.assemble((f"Step {step}  ", "dim"), (self._history.step(step).headline, "bold"))
        if not self._found():
            line = Text.styled(
                f"No command was given {self._total}. Type on, or press Backspace.", "warn"
            )
        preview = self._preview.lines(self._drop(), cells) if self._dropping else []
        return Contents([lines.clip(line, cells)], notes=self.fault_lines(cells) or preview)

    def foot(self) -> Text:
        if self._dropping:
            return hints(("Enter", "drop it"), ("Esc", "cancel"))
        find = (self._total, "sought") if self._total else ("0-9", "find a total")
        return hints(
            ("↑↓", "choose"), find, ("Enter", "change it"), ("x", "drop it"), ("Esc", "cancel")
        )

    def press(self, key: str) -> None:
        step, ways = self._journal.marked, {"up": -1, "k": -1, "l": -1, "down": 1, "j": 1}
        if key in ways:
            self._journal.marked, self._dropping = next(self._steps(step, ways[key]), step), False
        elif key == "backspace" or (key.isascii() and key.isdecimal()):
            self._seek(self._total[:-1] if key == "backspace" else self._total + key)
        elif not self._found():
            return
        elif key in ("x", "delete"):
            self._dropping = True
        elif self._dropping and key in ("enter", "X"):
            self._table.do(self._drop(force=key == "X"))
            self.close()
        elif key == "enter":
            event = amending.amendable(self._history, step)
            keyed = self._table.session.play.verbs[event.command.verb].pairs is Pairs.KEYS
            form = (_AmendKeysForm if keyed else _AmendForm)(self._table, step, self._total)
            self.close()
            self.page.open(form)

    def _seek(self, total: str) -> None:
        self._total, self._dropping = total, False
        self._journal.marked = self._latest() or self._journal.marked

    def _found(self) -> bool:
        return not self._total or bool(self._latest())

    def close(self) -> None:
        self._preview.stop()
        self._journal.marked = self._journal.back = 0
        super().close()


class _Preview:
    """What an amendment would change now, worked out in the background."""

    def __init__(self, page: PlayHost) -> None:
        self._page = page
        self._asked: tuple[Command, Job[Event]] | None = None

    def lines(self, amendment: Command, cells: int) -> list[Text]:
        if not self._asked or self._asked[0] != amendment:
            self.stop()
            self._asked = amendment, Job(self._page, partial(self._work, amendment))
        job = self._asked[1]
        if job.refusal:
            return lines.wrap(Text.styled(" ".join(job.refusal.faults), "warn"), cells)
        if not job.value:
            return [Text.styled("Playing what followed again…", "faint")]
        first, *lost = job.value.log
        found = [
            line
            for each in self._retold(job.value, amendment.number("step"))
            for line in lines.wrap(each, cells, 2)
        ]
        found += lines.wrap(
            Text.assemble(("Now: ", "dim"), (first.working, "accent bold")), cells, 2
        )
        for entry in lost[:4]:
            words = entry.text.removeprefix(amending.LOST)
            found += lines.wrap(
                Text.assemble(("No longer possible: ", "warn bold"), (words, "warn")), cells, 2
            )
        return found

    def _retold(self, amendment: Event, step: int) -> list[Text]:
        """How the step reads afterwards, and the later ones that turn out otherwise."""
        history, later = self._page.session.history, []
        found: list[Text] = []
        for number, event in amendment.revised.items():
            words = event.headline.removesuffix(amending.MARK)
            if event.fate == "dropped":
                continue
            if number == step:
                found.append(Text.assemble(("Becomes: ", "dim"), (words, "bold")))
            elif event.headline != history.step(number).headline:
                later.append(words)
        if later:
            more = f" And {len(later) - 1} more." if later[1:] else ""
            found.append(Text.assemble(("Later, instead: ", "dim"), later[0], (more, "dim")))
        return found

    def _work(self, amendment: Command, pulse: Callable[[], None]) -> Iterator[Event]:
        forced = evolve(amendment, force=True)
        yield self._page.session.play.work_out(forced, lambda fight: pulse()).event

    def stop(self) -> None:
        if self._asked:
            self._asked[1].cancel()


class _AmendForm(CommandForm):
    def __init__(self, page: PlayHost, step: int, total: str) -> None:
        """The focus goes to the field that has this `total`, if one does."""
        history, self._total = page.session.history, total
        self._step, self._old, then = step, history.step(step), history.at(step - 1)
        verb = page.session.play.verbs[self._old.command.verb]
        self._was = phrase_of(self._old.command, verb, then)
        self._outcome = _Preview(page)
        self._given: dict[str, Said] = {
            roll_name((param.name, 0)) if param.is_roll else param.name: self._was.values.get(
                param.name, ""
            )
            for param in verb.params
        }
        self._given |= {
            f"{KEY_FIELD}{keyword(key)}": it for key, it in self._old.command.keys.items()
        }
        for slot, called in self._old.command.rolls.items():
            if slot[0] == INITIATIVE or not verb.aims:
                self._given[roll_name(slot)] = write_roll(called)
        super().__init__(page, verb, {**self._was.values, **self._given}, then)
        self.title, self.verb, self.guided = (
            f"Correct step {step}: {verb.title}",
            "correct it",
            False,
        )

    def forced(self) -> bool:
        return self.force or self._old.command.force

    def build(self) -> list[Field]:
        fell = {roll_name(slot): " ".join(map(str, faces)) for slot, faces in self._old.dice}
        return [
            evolve(each, placeholder=f"rolled {fell[each.name]}") if each.name in fell else each
            for each in super().build()
            if each.name != ASK
        ]

    def pick(self, who: Combatant) -> None:
        """The one who was named gives way, as an offer does in a new form."""
        param = self._aimed_param()
        if param and param.kind is Kind.WHOS and isinstance(self.typed.get(param.name), str):
            self.typed[param.name] = ()
        super().pick(who)

    def first_field(self) -> str:
        called = [each for each in self.shown if each.takes is Takes.DIGITS and each.value]
        called.sort(key=lambda each: each.value != self._total)
        return called[0].name if called else super().first_field()

    def rolled_first(self) -> Mapping[Slot, Roll]:
        return {}

    def _still_due(self) -> list[str]:
        return []

    def vet(self, name: str, call: Call, several: bool = False) -> None:
        if self.typed.get(name) != self._given.get(name):  # the old faces are fitted to the pool
            super().vet(name, call, several)

    def _amendment(self, command: Command) -> Command:
        shown = {
            (call.key, call.index if not self._series else None) for call in self._calls.values()
        }
        unseen = {
            slot: called
            for slot, called in self._old.command.rolls.items()
            if not shown & {slot, (slot[0], None)}
        }
        now = phrase_of(evolve(command, rolls=unseen | dict(command.rolls)), self._verb, self.fight)
        old, new = ({**each.values, **each.pairs} for each in (self._was, now))
        changed = {key: new.get(key, "") for key in (*old, *new) if old.get(key) != new.get(key)}
        for key in changed.keys() & command.people.keys():
            if len(command.those(key)) > 1:  # a name may have a comma in it
                changed[key] = ",".join(f"/{self.fight[who].tag}" for who in command.those(key))
        if self._verb.pairs is Pairs.KEYS and command.people != self._old.command.people:
            raise Refusal("An edit stays with its combatant. Drop it, and edit the other.")
        keys = {key: as_text(said) for key, said in changed.items()}
        return Command(AMEND.name, numbers={"step": self._step}, keys=keys, force=self.force)

    def give(self, command: Command) -> None:
        if not (amendment := self._amendment(command)).keys:
            raise Refusal("Nothing is changed. Type a new value, or press Esc.")
        self.table.do(amendment)

    def notes(self, cells: int) -> list[Text]:
        if self.tags.reading or self.preview.refusal:
            return super().notes(cells)
        found = (
            [*self.chip_lines(cells), *log.entry_lines(self._old.log[0], cells)[:3]]
            if self._old.log
            else []
        )
        with suppress(Refusal):  # a roll that is half typed
            if (amendment := self._amendment(self.with_rolls())).keys:
                found += self._outcome.lines(amendment, cells)
        return found

    def close(self) -> None:
        self._outcome.stop()
        super().close()


class _AmendKeysForm(_AmendForm, KeysForm):
    pass
