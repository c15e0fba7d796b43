"""Rolls in forms: checking what a player called, and asking for what they still owe."""

import re
from collections.abc import Callable

from rich.text import Text

from tracker.engine import runner
from tracker.model.combatant import Status
from tracker.model.command import Command
from tracker.model.dice.pool import Called, Roll, read_roll, split_rolls, terms_of
from tracker.model.dice.rolls import Call, Slot
from tracker.model.draft import Draft
from tracker.model.refusal import Interruption, Refusal
from tracker.model.text import counted
from tracker.storage.session import Session
from tracker.tui.dialogs.form import Field, Form, Takes
from tracker.tui.dialogs.progress import patiently
from tracker.tui.host import Host
from tracker.views import lines
from tracker.views.gm import chances


def roll_field(name: str, label: str, call: Call, value: str, rolled: Roll | None = None) -> Field:
    dice, _, reasons = chances.dice_words(call).partition(" · ")
    hint = Text.assemble(
        (dice, "player" if call.owed else "bold"), (f" · {reasons}" if reasons else "", "dim")
    )
    if rolled:
        blank, hint = (
            f"rolled {rolled.total}",
            Text.assemble((f" {rolled.total} ", "now"), (f" {rolled}", "bold")),
        )
    elif call.choice:
        blank = call.default
    elif call.later:
        blank = "if it hits"
    else:
        blank = "their roll" if call.owed else "tracker rolls"
    return Field(name, label, Takes.DIGITS, value, hint, placeholder=blank, spills=True)


class RollForm(Form):
    """A form that looks twice at a called total."""

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self._queried: set[tuple[str, str]] = set()

    def vet(self, name: str, call: Call, several: bool = False) -> None:
        """Ask for a top-off die, and query a doubtful total once."""
        text = self.text(name)
        try:
            if len(split_rolls(text)) > 1 and not several:
                raise Refusal("Type one total, or faces with commas: 6,5,3.")
            rolls = split_rolls(text)
            for index, total in enumerate(rolls):
                if not total or (roll := call.pool.read(read_roll(total))).faces:
                    continue
                if call.choice or total.endswith("+"):
                    continue
                if asked := call.pool.unfinished(roll.total):
                    rolls[index] += "+"
                    between = " " if all(rolls) and index + 1 == len(rolls) else "/"
                    self.go_to(name)
                    self.put(name, between.join(rolls))
                    self.caret, self._begun = len(between.join(rolls[: index + 1])), True
                    raise Refusal(f"{asked}, or press Enter to keep {roll.total}.")
                doubt = call.pool.doubt_of_sum(terms_of(total))
                if doubt and (name, total) not in self._queried:
                    self._queried.add((name, total))
                    self.go_to(name)
                    raise Refusal(f"{doubt}. Type it again, or press Enter to keep it.")
        except Refusal:
            if self.focus != name:
                self.go_to(name)
            raise


class _Owed(Interruption):
    def __init__(self, call: Call, coming: int, news: list[str]) -> None:
        self.call, self.coming, self.news = call, coming, news


class Collector:
    """Plays a command through on a copy, stopping for each roll that a player owes.

    The dice are the same on every pass, so the answers so far lead to the same point again.
    """

    def __init__(
        self,
        page: Host,
        session: Session,
        command: Command,
        declined: set[Slot],
        then: Callable[[Command], None],
    ) -> None:
        self.page, self._session, self._command, self._then = page, session, command, then
        self._declined, self._verb = declined, session.play.verbs[command.verb]
        self._answers: dict[tuple[int, str], tuple[Call, list[str]]] = {}
        self._left_to_us: set[tuple[int, str]] = set()
        self._statuses = {who.id: who.status for who in session.fight if who.player}

    def run(self) -> None:
        patiently(self.page, self._verb.title, self._play_through, self._go_on)

    def _play_through(self, pulse: runner.Pulse) -> _Owed | None:
        history, fetch = self._session.history, self._session.play.fetch
        try:
            dice = history.dice(history.cursor)
            runner.perform(history.fight, self._command, dice, fetch, self._ask, pulse)
        except _Owed as owed:
            return owed
        return None

    def _go_on(self, owed: _Owed | None) -> None:
        if owed:
            self.page.open(_Prompt(self, owed))
        else:
            self._then(self._command)

    def answer(self, call: Call, rolls: list[str]) -> None:
        kept = self._command
        self._answers[_asked(call)] = call, rolls
        if not rolls:
            self._left_to_us.add(_asked(call))
        try:
            self.run()
        except Refusal:
            self._command = kept
            raise

    def _ask(self, call: Call, draft: Draft) -> Called | None:
        if (
            call.slot in self._declined
            or _asked(call) in self._left_to_us
            or not self._verb.takes(call)
        ):
            return None
        earlier, rolls = self._answers.get(_asked(call), (call, []))
        if rolls and earlier.pool == call.pool:
            if not (text := rolls.pop(0)):
                self._declined.add(call.slot)
                return None
            self._command = self._command.with_roll(call.slot, read_roll(text))
            return read_roll(text)
        again = draft[call.by.id] if call.by and earlier.pool != call.pool else None
        changed = [
            who for who in draft.fight if self._statuses.get(who.id, who.status) != who.status
        ]
        self._statuses |= {who.id: who.status for who in changed}
        changed += [again] if again and again not in changed and again.status != Status.OK else []
        news = [f"{who.name}{who.is_now} ({who.hp}/{who.max_hp})." for who in changed]
        news += (
            [f"The dice have changed, which sets aside {counted(len(rolls), 'total')}."]
            if rolls
            else []
        )
        news += (
            ["More totals are due."]
            if not news and not call.later and _asked(call) in self._answers
            else []
        )
        raise _Owed(call, 1 if call.later else draft.dice.coming, news)


def _asked(call: Call) -> tuple[int, str]:
    return call.by.id if call.by else 0, call.key


class _Prompt(RollForm):
    verb = "go on"

    def __init__(self, collector: Collector, owed: _Owed) -> None:
        super().__init__(collector.page)
        self._collector, self._owed = collector, owed
        call = owed.call
        self.title = f"{call.by.name if call.by else ''}: {call.label or call.key}"
        self.rebuild()

    def build(self) -> list[Field]:
        label = (
            counted(self._owed.coming, "total")
            if self._owed.coming > 1
            else (self._owed.call.label or "roll").capitalize()
        )
        return [roll_field("roll", label, self._owed.call, self.text("roll"))]

    def notes(self, cells: int) -> list[Text]:
        owed = self._owed
        how = "Type them on one line, with spaces between. " if owed.coming > 1 else ""
        how += f"Empty: {owed.call.default}." if owed.call.choice else "Empty: the tracker rolls."
        news = "".join(f"{each} " for each in (*owed.news, owed.call.context) if each)
        return lines.wrap(Text.assemble((news, "warn bold"), (how, "dim")), cells)

    def submit(self) -> None:
        text, coming = self.text("roll"), self._owed.coming
        if 1 < coming < len(split_rolls(text)):
            raise Refusal(
                f"That is {len(split_rolls(text))} totals, and {coming} are due. Take some off."
            )
        if coming > 1 and re.search(r"[0-9]{2},|,[0-9]{2}", text):
            raise Refusal("Put spaces between totals. Commas are for the faces of one roll.")
        self.vet("roll", self._owed.call, several=self._owed.coming > 1)
        self._collector.answer(self._owed.call, split_rolls(self.text("roll")))
        self.close()
