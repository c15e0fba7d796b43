"""A form's command, tried out with the real rules up to its first die.

That gives the form the rolls to ask for, a preview of the log, the odds, and any refusal.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress

from attrs import evolve, frozen
from rich.text import Text

from tracker.commands.parser.binding import bind
from tracker.commands.parser.phrase import Phrase
from tracker.engine import runner
from tracker.engine.play import CommandProcessor
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Roll, read_roll, split_rolls
from tracker.model.dice.rolls import INITIATIVE, Call, RollSlot
from tracker.model.events import Event
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.verb import Kind, Verb
from tracker.tui.forms import preview
from tracker.tui.forms.form import Field
from tracker.tui.forms.rolls import roll_field, roll_field_name
from tracker.tui.jobs import Jobs


@frozen
class FormContext:
    """What a command's form needs to know of the screen that opened it."""

    play: CommandProcessor
    fight: Fight
    selected: int  # the id of the selected combatant
    explain: Callable[[Refusal, str], str]  # returns a refusal's message, given how to override it
    correcting: Event | None = None  # the earlier command that the form is to replace


def is_series(verb: Verb) -> bool:
    """Whether a verb makes several attacks, so that one field can hold several totals."""
    return verb.aims and any(param.kind is Kind.ROLLS for param in verb.params)


class Rehearsal:
    def __init__(self, context: FormContext, phrase: Phrase, typed: Callable[[str], str]) -> None:
        """`typed` returns the text in a field, given the field's name."""
        self._context, self._fight, self._verb = context, context.fight, phrase.verb
        self.phrase, self._typed = phrase, typed
        try:
            self.command = bind(phrase, self._fight)
            self._preview = runner.rehearse(self._fight, self.command, context.play.fetch)
        except Refusal as refusal:
            self.command, self._preview = NO_COMMAND, runner.Preview(refusal=refusal)
        self.refusal = self._preview.refusal
        # The rolls that are due, by the name of their field.
        self.calls = {roll_field_name(call.slot): call for call in self._preview.calls}
        self.is_initiative = any(call.key == INITIATIVE for call in self.calls.values())
        has_tips = self._verb.is_single_attack and not self.refusal
        self.tips = preview.attack_tips(self._fight, self.command) if has_tips else ()
        self._rolled = self._roll_ahead()

    def _roll_ahead(self) -> Mapping[RollSlot, Roll]:
        """Return what a foe will roll, so that the GM can announce it before a player defends."""
        calls = [call for call in self.calls.values() if not call.later]
        players = {call.slot for call in calls if call.needs_player}
        if self._context.correcting or is_series(self._verb) or self.is_initiative:
            return {}
        if not players or calls[0].needs_player:
            return {}
        typed = self._with_complete_rolls().rolls
        foes_rolls = {slot: roll for slot, roll in typed.items() if slot not in players}
        history, command = self._context.play.history, evolve(self.command, rolls=foes_rolls)
        return runner.rolls_before_player(self._fight, command, history.dice(history.cursor))

    def takes_several(self, call: Call) -> bool:
        """Whether a roll's field takes one total for each attack."""
        param = self._verb.param(call.key)
        return self._verb.aims and bool(param and param.kind is Kind.ROLLS)

    def roll_fields(self) -> list[Field]:
        old_dice = dict(self._context.correcting.dice) if self._context.correcting else {}
        fields = []
        for name, call in self.calls.items():
            rolled = self._rolled.get(call.slot)
            field = roll_field(name, self._label(call), call, self._typed(name), rolled)
            if faces := old_dice.get(call.slot):
                field = evolve(field, placeholder=f"rolled {' '.join(map(str, faces))}")
            elif self.takes_several(call) and any(who.player for who in self._fight):
                field = evolve(field, placeholder="rolled, or 9 14 7")
            if call.pool.dice or (call.choice and call.pool.highest):
                fields.append(field)
        return fields

    def _label(self, call: Call) -> str:
        if call.by and call.key == INITIATIVE:
            return f"{self._fight[call.by.id].tag} {call.by.name}"
        if call.by and call.by.name in call.label:
            return call.label
        if call.by and not self._verb.aims and call.by.id != self.command.who("name"):
            return f"{call.by.name} {call.label}"
        return (call.label or call.key).capitalize()

    def with_rolls(self) -> Command:
        """Return the command with every typed roll. One that cannot be read raises a Refusal."""
        command = self.command
        for name, call in self.calls.items():
            for index, roll in enumerate(split_rolls(self._typed(name)), call.index):
                command = command.with_roll((call.key, index), read_roll(roll)) if roll else command
        return command

    def _with_complete_rolls(self) -> Command:
        """Return the command with the typed rolls, less any series and any half-typed total."""
        command = self.command
        for name, call in self.calls.items():
            if self.takes_several(call):
                continue
            with suppress(Refusal):
                called = read_roll(self._typed(name))
                if call.choice or call.pool.lowest <= call.pool.read(called).total:
                    command = command.with_roll(call.slot, called)
        return command

    def outcome(self, jobs: Jobs, with_labels: Callable[[str], str]) -> list[Text]:
        """Return what the command would do: its lines in the log, its odds, and better options."""
        fight, known = self._fight, self._with_complete_rolls()
        for slot, roll in self._rolled.items():
            known = known.with_roll(slot, roll.total)
        notes = preview.log_lines(self._preview, with_labels)
        if self._verb.aims and not self.refusal:
            notes += preview.odds_lines(jobs, "odds", fight, known, is_series(self._verb))
        notes += preview.fixed_roll_lines(self.calls.values())
        return notes + [preview.tip_line(jobs, fight, self.phrase, known, it) for it in self.tips]
