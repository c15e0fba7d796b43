"""Asking players for the rolls that come up while a command is carried out, such as armor."""

import re

from rich.text import Text

from tracker.engine import runner
from tracker.engine.play import CommandProcessor
from tracker.model.combatant import Status
from tracker.model.command import Command
from tracker.model.dice.pool import CalledRoll, read_roll, split_rolls
from tracker.model.dice.rolls import Call, RollSlot
from tracker.model.draft import Draft
from tracker.model.refusal import Interruption, Refusal
from tracker.model.text import with_count
from tracker.tui.forms.form import Field
from tracker.tui.forms.rolls import RollForm, roll_field
from tracker.tui.jobs import Jobs


class OwedRoll(Interruption):
    """Raised through the rules to stop a command at a roll that a player has to make."""

    def __init__(self, call: Call, count: int, news: list[str]) -> None:
        self.call = call
        self.count = count  # how many rolls of this kind the player owes
        self.news = news  # what has changed since the last question


class RollCollector:
    """Plays a command on a copy of the fight, and stops at each roll that a player owes.

    The tracker's own dice are the same on every pass, so the answers so far lead to the same
    point again. When nothing more is owed, `command` holds all the answers.
    """

    def __init__(
        self, play: CommandProcessor, command: Command, skipped: frozenset[RollSlot]
    ) -> None:
        """`skipped` are the rolls that the GM has left to the tracker already."""
        self.command = command
        self._play, self._verb, self._skipped = play, play.verbs[command.verb], set(skipped)
        # By roller and kind of roll: the call that was answered, and the totals not yet used.
        self._answers: dict[tuple[int, str], tuple[Call, list[str]]] = {}
        self._left_empty: set[tuple[int, str]] = set()
        self._statuses = {who.id: who.status for who in play.history.fight if who.player}

    def next_owed(self, check_cancelled: runner.FightCancelCheck) -> OwedRoll | None:
        history, before = self._play.history, self.command
        try:
            dice = history.dice(history.cursor)
            runner.perform(
                history.fight, self.command, dice, self._play.fetch, self._ask, check_cancelled
            )
        except OwedRoll as owed:
            return owed
        except Refusal:
            self.command = before  # the GM will type that answer again
            raise
        return None

    def answer(self, call: Call, totals: list[str]) -> None:
        """Take a player's totals. With none, the tracker makes all their rolls of this kind."""
        self._answers[_roller_and_kind(call)] = call, totals
        if not totals:
            self._left_empty.add(_roller_and_kind(call))

    def _ask(self, call: Call, draft: Draft) -> CalledRoll | None:
        """Give the rules the next total for a call, or None to have it rolled, or stop to ask."""
        kind = _roller_and_kind(call)
        if (
            call.slot in self._skipped
            or kind in self._left_empty
            or not self._verb.accepts_roll(call)
        ):
            return None
        answered, totals = self._answers.get(kind, (call, []))
        if not totals or answered.pool != call.pool:
            news = self._news(call, draft, answered.pool != call.pool, len(totals))
            raise OwedRoll(call, 1 if call.later else draft.dice.attacks_to_come, news)
        if not (text := totals.pop(0)):
            self._skipped.add(call.slot)
            return None
        self.command = self.command.with_roll(call.slot, read_roll(text))
        return read_roll(text)

    def _news(self, call: Call, draft: Draft, dice_changed: bool, unused: int) -> list[str]:
        """Explain why the GM is being asked again: usually, a wound has changed the dice."""
        changed = [it for it in draft.fight if self._statuses.get(it.id, it.status) != it.status]
        self._statuses |= {who.id: who.status for who in changed}
        roller = draft[call.by.id] if call.by and dice_changed else None
        if roller and roller not in changed and roller.status != Status.OK:
            changed.append(roller)
        news = [f"{who.name}{who.status_phrase} ({who.hp}/{who.max_hp})." for who in changed]
        if unused:
            news.append(f"The dice have changed, which sets aside {with_count(unused, 'total')}.")
        if not news and not call.later and _roller_and_kind(call) in self._answers:
            news.append("More totals are due.")
        return news


def _roller_and_kind(call: Call) -> tuple[int, str]:
    return call.by.id if call.by else 0, call.key


class OwedRollForm(RollForm[list[str]]):
    """Asks one player for one or more totals. Its result is the totals, as typed."""

    submit_label = "go on"
    reuse_id = "owed roll"

    def __init__(self, owed: OwedRoll) -> None:
        self._owed, call = owed, owed.call
        super().__init__(f"{call.by.name if call.by else ''}: {call.label or call.key}")

    def build_fields(self) -> list[Field]:
        call, count = self._owed.call, self._owed.count
        label = with_count(count, "total") if count > 1 else (call.label or "roll").capitalize()
        return [roll_field("roll", label, call, self.text("roll"))]

    def move(self, step: int) -> None:
        """Go on to the next total, since the form has no next field."""
        if step > 0 and self._owed.count > 1 and (text := self.text("roll").rstrip()):
            self.append(f"{text} ", mid_number=False)

    def notes(self, jobs: Jobs) -> list[Text]:
        owed = self._owed
        how = "Type them on one line, with spaces between. " if owed.count > 1 else ""
        how += f"Empty: {owed.call.default}." if owed.call.choice else "Empty: the tracker rolls."
        news = "".join(f"{sentence} " for sentence in (*owed.news, owed.call.context) if sentence)
        return [Text.assemble((news, "warn bold"), (how, "dim"))]

    def result(self) -> list[str]:
        text, count = self.text("roll"), self._owed.count
        if 1 < count < (typed := len(split_rolls(text))):
            raise Refusal(f"That is {typed} totals, and {count} are due. Take some off.")
        if count > 1 and re.search(r"[0-9]{2},|,[0-9]{2}", text):
            raise Refusal("Put spaces between totals. Commas are for the faces of one roll.")
        self.check_roll("roll", self._owed.call, several=count > 1)
        return split_rolls(self.text("roll"))
