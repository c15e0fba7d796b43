"""A form's command, tried out with the real rules.

Playing it up to its first die gives a preview of the log, the odds, and any refusal. Playing it
through gives the totals that the players owe.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from attrs import evolve, frozen
from rich.text import Text

from tracker.commands import auto
from tracker.commands.parser.binding import bind
from tracker.commands.parser.phrase import Phrase
from tracker.engine import runner
from tracker.engine.owed_rolls import Trial
from tracker.engine.play import CommandProcessor
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Roll, read_roll, split_rolls
from tracker.model.dice.rolls import INITIATIVE, Call, RollSlot
from tracker.model.events import Event
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.verb import ExtraPairs, Kind
from tracker.rules import effects
from tracker.tui.forms import preview
from tracker.tui.forms.form import Field
from tracker.tui.forms.rolls import RollLine, roll_field, roll_field_name
from tracker.tui.jobs import Jobs

_PLAYERS_LINE = "player "  # starts the name of each field for a player's rolls


@frozen
class FormContext:
    """What a command's form needs to know of the screen that opened it."""

    play: CommandProcessor
    fight: Fight
    selected: int  # the id of the selected combatant
    explain: Callable[[Refusal, str], str]  # returns a refusal's message, given how to override it
    players_roll: bool = True  # with their own dice; if not, the tracker rolls for them
    correcting: Event | None = None  # the earlier command that the form is to replace
    old_calls: Sequence[Call] = ()  # if that was a quick-resolve, the players' rolls in it
    on_phones: Collection[int] = ()  # the heroes whose players have a phone seated

    def asks_by_phone(self, call: Call) -> bool:
        is_seated = call.by and call.by.id in self.on_phones
        return bool(is_seated and not effects.shows_a_secret(self.fight, call))

    def line_of(self, call: Call) -> str:
        """Name the line on which a player is asked for a call. A choice is theirs in any case."""
        is_asked = call.needs_player and (self.players_roll or call.choice) and not self.correcting
        return (
            f"{_PLAYERS_LINE}{call.by.id} {call.key} {call.label}" if call.by and is_asked else ""
        )


class Rehearsal:
    def __init__(
        self, context: FormContext, phrase: Phrase, typed: Mapping[str, str], final: bool = False
    ) -> None:
        """`typed` has the text in each field, by the field's name. For `final`, see `Trial`."""
        self._context, self._fight, self.verb = context, context.fight, phrase.verb
        self.phrase, self._typed = phrase, typed
        try:
            self.command = bind(phrase, self._fight)
            self._preview = runner.rehearse(self._fight, self.command, context.play.fetch)
        except Refusal as refusal:
            self.command, self._preview = NO_COMMAND, runner.Preview(refusal=refusal)
        self.refusal = self._preview.refusal
        self.lines: dict[str, RollLine] = {}  # by the name of their field
        self._rolled: Mapping[RollSlot, Roll] = {}  # what the tracker rolls before a player does
        self.cut_short = False
        self._add_announced_lines()
        if self._may_ask_players():
            self._add_owed_lines(final)
        has_tips = self.verb.aims and not self.verb.series and not self.refusal
        self.tips = preview.attack_tips(self._fight, self.command) if has_tips else ()

    def _add_announced_lines(self) -> None:
        # In quick-resolve, the first attack is only one of many.
        for call in self._preview.calls if self.verb.aims or not self.verb.series else ():
            name = self._context.line_of(call)
            line = RollLine(
                [call], bool(name), bool(name) and not call.later, self._takes_several(call)
            )
            self.lines.setdefault(name or roll_field_name(call.slot), line)
        self.lines |= {roll_field_name(it.slot): RollLine([it]) for it in self._context.old_calls}

    def _takes_several(self, call: Call) -> bool:
        param = self.verb.param(call.key)
        return self.verb.series and bool(param and param.kind is Kind.ROLLS)

    def _may_ask_players(self) -> bool:
        verb, context = self.verb, self._context
        has_players = verb.makes_character or any(who.player for who in self._fight)
        if self.refusal or context.correcting or not has_players:
            return False
        if auto.plays_everyone(self.command):
            return False
        return verb.pairs is ExtraPairs.ROLLS or any(param.is_roll for param in verb.params)

    def _try_out(self, typed: Mapping[str, str], final: bool = False) -> Trial:
        """Play the command through, with the GM's own rolls and these totals of the players."""
        play, own = self._context.play, [name for name, it in self.lines.items() if not it.asked]
        command, dice = self.command, play.history.dice(play.history.cursor)
        with suppress(Refusal):  # it is half typed, and is refused if it is submitted
            command = self._with_rolls_of(own)
        totals = {name: it for name, it in typed.items() if it and name.startswith(_PLAYERS_LINE)}
        return Trial(self._fight, command, dice, play.fetch, self._context.line_of, totals, final)

    def _add_owed_lines(self, final: bool) -> None:
        trial = self._try_out(self._typed, final)
        self.cut_short = trial.cut_short
        for name, calls in trial.lines.items():
            self.lines[name] = RollLine(calls, True, True, self._takes_several(calls[0]))
        owed_first = any(it.owed and not it.calls[0].later for it in self.lines.values())
        if owed_first and not self.is_initiative:
            self._rolled = trial.rolled_first

    @property
    def is_initiative(self) -> bool:
        return any(line.calls[0].key == INITIATIVE for line in self.lines.values())

    def expected_calls(self, name: str) -> Sequence[Call]:
        """Return the calls that a line showed before any of the players' totals was typed."""
        return self._try_out({}).lines.get(name, ()) if self.lines[name].calls[1:] else ()

    def line_that_grows(self) -> str:
        """Return a typed line that gets more calls once the tracker rolls what was left empty."""
        typed = [name for name, line in self.lines.items() if line.owed and self._typed.get(name)]
        final = self._try_out(self._typed, final=True).lines if typed and self.verb.series else {}
        return next((it for it in typed if final.get(it, [])[len(self.lines[it].calls) :]), "")

    def roll_fields(self, focus: str) -> list[Field]:
        """Return the tracker's rolls and the players' first ones, and then those that follow.

        In a series, the players' lines are all that matters, and their later rolls such as armor
        stay out of the way until the focus reaches them.
        """
        old_dice = dict(self._context.correcting.dice) if self._context.correcting else {}
        only_owed = self.verb.series and any(line.owed for line in self.lines.values())
        at_first = focus in self.lines and not self.lines[focus].calls[0].later
        fields = []
        for name, line in sorted(self.lines.items(), key=lambda item: item[1].calls[0].later):
            call, value = line.calls[0], self._typed.get(name, "")
            rolled = None if line.several else self._rolled.get(call.slot)
            field = roll_field(name, self._label(line), line, value, rolled)
            if line.owed and self._context.asks_by_phone(call) and not call.choice:
                field = field._replace(placeholder="asked by phone")
            if faces := old_dice.get(call.slot):
                field = field._replace(placeholder=f"rolled {' '.join(map(str, faces))}")
            if only_owed and not (value or rolled):
                field = field._replace(rare=not line.owed or (call.later and at_first))
            if call.pool.dice or (call.choice and call.pool.highest):
                fields.append(field)
        return fields

    def _label(self, line: RollLine) -> str:
        call = line.calls[0]
        if call.by and call.key == INITIATIVE:
            return f"{self._fight[call.by.id].tag} {call.by.name}"
        if call.by and call.by.name in call.label:
            return call.label
        is_plain = not (self.verb.series and line.asked) and self.verb.aims
        if call.by and not is_plain and call.by.id != self.command.who("name"):
            return f"{call.by.name} {call.label}"
        return (call.label or call.key).capitalize()

    def with_rolls(self) -> Command:
        """Return the command with every typed roll. One that cannot be read raises a Refusal."""
        # A single attack keeps a total that it did not need, such as armor after a miss, for a
        # correction that makes it count.
        lines, series = self.lines.items(), self.verb.series
        command = self._with_rolls_of(
            n for n, it in lines if not (it.owed or (it.asked and series))
        )
        if any(it.asked and self._typed.get(name) for name, it in lines):
            answers = self._try_out(self._typed, final=True).answers
            command = evolve(command, rolls={**command.rolls, **answers})
        return command

    def _with_rolls_of(self, names: Iterable[str], complete_only: bool = False) -> Command:
        """Return the command with these fields' rolls, for consecutive slots.

        With `complete_only`, a total that looks half typed is left out.
        """
        command = self.command
        for name in names:
            call = self.lines[name].calls[0]
            for index, text in enumerate(split_rolls(self._typed.get(name, "")), call.index):
                if text and not (complete_only and _is_incomplete(call, text)):
                    command = command.with_roll((call.key, index), read_roll(text))
        return command

    def outcome(self, jobs: Jobs, with_labels: Callable[[str], str]) -> list[Text]:
        """Return what the command would do: its lines in the log, its odds, and better options."""
        single = [name for name, line in self.lines.items() if not line.several]
        fight, known = self._fight, self._with_rolls_of(single, complete_only=True)
        for slot, roll in self._rolled.items():
            if self.verb.aims and roll_field_name(slot) in single:
                known = known.with_roll(slot, roll.total)
        notes = preview.log_lines(self._preview, with_labels)
        if self.verb.aims and not self.refusal:
            notes.append(preview.odds_line(jobs, "odds", fight, known))
        notes += preview.fixed_roll_lines(line.calls[0] for line in self.lines.values())
        return notes + [preview.tip_line(jobs, fight, self.phrase, known, it) for it in self.tips]


def _is_incomplete(call: Call, text: str) -> bool:
    with suppress(Refusal):
        return call.pool.read(read_roll(text)).total < call.pool.lowest and not call.choice
    return True
