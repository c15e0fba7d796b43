"""The form for any verb. Its fields are the verb's parameters and the rolls that the rules need."""

from collections.abc import Collection, Mapping
from functools import partial
from string import digits

from rich.text import Text

from tracker.commands.parser.phrase import Phrase
from tracker.model.command import Command
from tracker.model.dice.pool import split_rolls
from tracker.model.dice.rolls import INITIATIVE
from tracker.model.refusal import Refusal
from tracker.model.verb import FormState, Kind, Param, TypedValue, Verb
from tracker.rules import actions
from tracker.tui.forms import preview
from tracker.tui.forms.form import Field, FieldType, Hotkeys, as_text, in_sections
from tracker.tui.forms.params import param_field, param_label, param_value
from tracker.tui.forms.rehearsal import FormContext, Rehearsal
from tracker.tui.forms.rolls import RollForm
from tracker.tui.jobs import Jobs
from tracker.tui.tags import TAG_KEY, TagReader

_INITIATIVE_ROLL = "initiative_roll"  # a newcomer's, which no rehearsal reaches
_EFFECT = "effect"  # it has so many choices that they are picked by typing their first letters
_SENT_MARK = " sent ", "sent"  # its text and its style


class CommandForm(RollForm[Command]):
    override_hint = "override with ctrl+f"

    def __init__(
        self,
        context: FormContext,
        verb: Verb,
        given: Mapping[str, TypedValue] | None = None,
        hidden: Collection[str] = (),
    ) -> None:
        """`given` has values to start with. The fields named in `hidden` are not shown."""
        self.context, self.fight, self.verb = context, context.fight, verb
        self.given, self._hidden = given or {}, hidden
        self.reuse_id = verb.name
        self.tags = TagReader()
        # Counts such as bonus dice, which are shown on one line under a form that has rolls.
        self._counters = [
            param
            for param in verb.params
            if param.kind is Kind.COUNT and param.hotkeys and any(p.is_roll for p in verb.params)
        ]
        self.sent: dict[str, str] = {}  # what the players' phones have put in each line
        self._resumed = self._focus_moved = False
        # Whether the tracker has rolled what the GM left empty, to see which totals follow.
        self._rolled_empty_lines = False
        super().__init__(verb.title, given)

    def resume(self, values: Mapping[str, TypedValue]) -> None:
        """Start again from the values of a form that was cancelled, or from none."""
        self.typed, self._resumed, self.focus = dict(values), bool(values), ""
        self.refresh()

    def receive(self, totals: Mapping[str, str]) -> None:
        """Put totals from phones in their lines.

        Once the focused line is full, the focus moves to one that still needs a total. Otherwise
        a total that is called out would overwrite the phone's.
        """
        self.sent |= totals
        self.typed |= totals
        self.refresh()
        wants_more = self.focused and self.focused.wanted
        if self.focus in totals and not wants_more and self.enter_advances:
            self.advance()
        if self.focus in totals:
            self.go_to(self.focus)

    def go_to(self, name: str) -> None:
        """Focus a field. If a phone sent only some of its totals, typing adds the rest."""
        super().go_to(name)
        if self.is_as_sent(name) and self.focused and self.focused.wanted:
            self.set(name, self.sent[name] + " ")
            self.put_cursor(len(self.text(name)))

    def is_as_sent(self, name: str) -> bool:
        """Whether a line holds totals from a phone, which the GM has not changed."""
        return self.text(name).strip() == self.sent.get(name) != ""

    def _marked_if_sent(self, field: Field) -> Field:
        if not self.is_as_sent(field.name):
            return field
        return field._replace(hint=Text.assemble(_SENT_MARK, " ", field.hint))

    # The fields

    def build_phrase(self, values: dict[str, TypedValue]) -> Phrase:
        earlier = self.context.correcting
        return Phrase(self.verb, values, {}, self.force or bool(earlier and earlier.command.force))

    def build_fields(self) -> list[Field]:
        fields = self._param_fields()
        phrase, texts = (
            self.build_phrase(self._values),
            {k: as_text(v) for k, v in self.typed.items()},
        )
        self.rehearsal = Rehearsal(self.context, phrase, texts, self._rolled_empty_lines)
        self.command, self.lines = self.rehearsal.command, self.rehearsal.lines
        self.target = self.command.who("target")
        if self.verb.skips_form and self.rehearsal.is_initiative:
            self.title = "Initiative for the next round"
        if self.verb.aims and (attacker := self._state.who(first := self.verb.params[0].name)):
            timing = actions.timing_note(self.fight, attacker, self.command).strip()
            hint = Text.styled(timing, "warn") if timing else fields[first].hint
            fields[first] = fields[first]._replace(hint=hint)
        for name in (*self._hidden, *([] if self.fight.round else [_INITIATIVE_ROLL])):
            fields.pop(name, None)
        counters = [fields.pop(param.name)._replace(rare=True) for param in self._counters]
        # A rare field is shown once it has a value, but keeps its place among the rare ones.
        rare_names = {param.name for param in self.verb.params if param.rare}
        usual = [field for field in fields.values() if field.name not in rare_names]
        rare = [*(field for field in fields.values() if field.name in rare_names), *counters]
        rolls = list(map(self._marked_if_sent, self.rehearsal.roll_fields(self.focus)))
        if self._rolled_empty_lines:
            rolls = [it._replace(wanted=it.wanted and bool(it.value)) for it in rolls]
        if not self.context.correcting:
            labels = {0: "do it", 1: "roll for them"}
            empty = sum(it.wanted for it in rolls)
            self.submit_label = labels.get(empty, "roll all the empty ones")
        if self.verb.sections:
            return in_sections([*usual, *rolls, *rare], self.verb.sections)
        if not (self.verb.aims and self.expanded):
            return [*usual, *rolls, *rare]
        sections = {"A trick": "effect needs harmless", **self.fight.system.attack_sections}
        return [*usual, *rolls, *in_sections(rare, sections)]

    def _param_fields(self) -> dict[str, Field]:
        """Return a field for each parameter. A default may depend on the fields above it."""
        self._values: dict[str, TypedValue] = {}
        selected = self.fight.combatants.get(self.context.selected)
        state = self._state = FormState(self.fight, self._values, selected)
        fields, tag_param = {}, self._tag_param()
        for param in self.verb.params:
            typed = self.typed.get(param.name)
            if param.unlisted or (param.is_roll and param.name != _INITIATIVE_ROLL):
                continue
            if param.shown and not param.shown(state) and not typed:
                continue
            value = self._values[param.name] = param_value(param, state, typed)
            by_tag = param is tag_param and (param.name == self.focus or not self.is_writing())
            fields[param.name] = param_field(self.verb, param, state, value, by_tag)
        return fields

    # The focus

    def _missing_fields(self) -> list[str]:
        return [it.name for it in self.verb.params if it.required and not self._values.get(it.name)]

    def _fields_for_a_total(self) -> list[str]:
        """Return the fields that a typed total could be meant for, the likeliest first.

        A roll that follows a hit is not likely, since that would depend on the tracker's dice.
        """
        rolls = [it for it in self.fields if it.name in self.lines]
        owed = [it for it in rolls if it.wanted and not self.lines[it.name].calls[0].later]
        return [it.name for it in (*owed, *rolls)]

    def first_field(self) -> str:
        """A series starts on any line that is owed, so that one Enter can roll them all."""
        typing = [it.name for it in self.visible if it.type in (FieldType.NUMBER, FieldType.TEXT)]
        owed = [it.name for it in self.visible if it.wanted and self.rehearsal.verb.series]
        rolls = filter(typing.__contains__, self._fields_for_a_total())
        return [*self._missing_fields(), *owed, *rolls, *typing, super().first_field()][0]

    def move_to(self, name: str) -> None:
        self._focus_moved = True
        super().move_to(name)

    def advance(self) -> None:
        if self.focus in self.lines:
            self._check_line(self.focus)
        self._focus_moved = True
        super().advance()

    def _check_line(self, name: str) -> None:
        # A roll that was given or sent has been checked before.
        if self.typed.get(name) != self.given.get(name) and not self.is_as_sent(name):
            self.check_rolls(name, self.lines[name], self.rehearsal.expected_calls(name))

    # Picking combatants by their tags

    def _tag_param(self) -> Param | None:
        """Return the parameter that a tag sets: the target, unless the GM has moved to another."""
        params = self.verb.params
        candidates = [param for param in params if param.names_combatants and param.positional]
        if not self.verb.param("target"):
            candidates += [param for param in params if param.tagged]
        if self._focus_moved:
            candidates += [
                p for p in params if p.name == self.focus and (p.names_combatants or p.tagged)
            ]
        return candidates[-1] if candidates else None

    def is_writing(self) -> bool:
        """Whether free text is being typed, in which a slash is just a slash."""
        param = self.verb.param(self.focus)
        return bool(param and param.kind is Kind.TEXT and self.text(self.focus))

    def handles(self, character: str) -> bool:
        param, tag_param = self.verb.param(self.focus), self._tag_param()
        is_empty_text = param and param.kind is Kind.TEXT and not self.is_writing()
        starts_tag = character == TAG_KEY and tag_param and (param is tag_param or is_empty_text)
        return self.tags.reading or bool(starts_tag) or super().handles(character)

    def press(self, character: str, mid_number: bool) -> None:
        if not self.tags.reading:
            super().press(character, mid_number)
        elif (
            character.isdecimal()
            and self.focus in self._number_fields()
            and not self.tags.could_continue(character, self.fight)
        ):
            # No tag starts with this digit, so the slash was between totals, as in 9/14.
            self.tags.reading = False
            self.append(character if self.after_number else TAG_KEY + character, mid_number)
        else:
            if self.after_number:
                self.remember_hotkey(character)
            if who := self.tags.press(character, self.fight):
                self.pick(who.id)

    @property
    def is_waiting_for_key(self) -> bool:
        return self.tags.reading

    def reset_pending_keys(self) -> None:
        super().reset_pending_keys()
        self.tags.reading = False

    def pick(self, combatant_id: int) -> None:
        param, who = self._tag_param(), self.fight.combatants.get(combatant_id)
        initiative = INITIATIVE, combatant_id
        if rolls := [name for name, it in self.lines.items() if it.calls[0].slot == initiative]:
            self.go_to(rolls[0])
        elif param and who:
            several = param.kind is Kind.WHOS and not param.tagged
            value = self._toggled(param, who.name) if several else who.name
            self._set_other(param.name, value, keep_total=who.name in value)

    def _toggled(self, param: Param, name: str) -> tuple[str, ...]:
        """Return a parameter's names, with this one added or removed."""
        names = self.typed.get(param.name, ())
        if isinstance(names, str):
            # A single name that the form opened with is only a suggestion, and gives way.
            names = (names,) if names and names != self.given.get(param.name) else ()
        return tuple(it for it in names if it != name) if name in names else (*names, name)

    def _set_other(self, name: str, value: TypedValue, keep_total: bool = True) -> None:
        """Set a field by a hotkey. That may change who has to roll, so an unused focus follows.

        A first total that was typed before the hotkey goes with the focus, as in `12 /b`.
        """
        was = self.focus
        typed_lines = [it for it in self.lines if self.text(it) and not self.is_as_sent(it)]
        total = self.text(was) if typed_lines == [was] and keep_total else ""
        self.set(name, value)
        if self._focus_moved or (self.text(self.focus) and not total):
            return
        if total:
            self.set(was, "")
        field = self.first_field()
        if total:
            self.set(field if field in self.lines else was, total)
        if field != was or not total:
            self.go_to(field)

    # Hotkeys

    def hotkeys(self) -> Hotkeys:
        """Later entries in this table win a character from earlier ones."""
        table: Hotkeys = {}
        if self.rehearsal.is_initiative:
            table |= {who.tag: partial(self.pick, who.id) for who in self.fight}
        for param in reversed(self.verb.params):
            if param.hotkeys and (field := self.field(param.name)):
                table |= dict.fromkeys(param.hotkeys, partial(self._use_option, param, field))
        if self._counters:
            table["z"] = self._clear_counters
        if self.verb.aims:
            table["m"] = self._toggle_expanded
        if self._resumed:
            table["ctrl+r"] = partial(self.resume, {})
        table |= {"!": self._toggle_force, "ctrl+f": self._toggle_force, TAG_KEY: self.tags.start}
        if (numbers := self._number_fields()) and self.focus not in numbers:
            table |= {digit: partial(self.start_number, digit) for digit in digits}
        is_old_total = self.focus in numbers and self.text(self.focus) == self.given.get(self.focus)
        if self.context.correcting and is_old_total and self.text(self.focus):
            table["+"] = self._add_to_number  # so that +5 means five more
        focused = self.verb.param(self.focus)
        if focused and focused.kind is Kind.AMOUNT:  # as in 2d6
            return {key: action for key, action in table.items() if key not in ("d", "D")}
        if self.focus == _EFFECT:
            return {key: action for key, action in table.items() if not self.is_text(key)}
        return table

    def _use_option(self, param: Param, field: Field) -> None:
        """Do what a parameter's hotkey does, which depends on the kind of parameter."""
        tip = next((tip for tip in self.rehearsal.tips if tip.option == param.name), None)
        call = self.lines[self.focus].calls[0] if self.focus in self.lines else None
        if tip:
            self._set_other(param.name, tip.value)
        elif param.kind is Kind.WHOS and call and call.by:
            self.set(param.name, self._toggled(param, call.by.name))
        elif param.kind is Kind.COUNT:
            self._set_other(param.name, str(int(field.value) + 1 if field.value.isdecimal() else 1))
        elif (
            field.type in (FieldType.TEXT, FieldType.NUMBER) or _EFFECT == field.name != self.focus
        ):
            self.move_to(field.name)
        else:
            self.cycle(field)
            self._set_other(field.name, self.typed.get(field.name, field.value))

    def _number_fields(self) -> list[str]:
        return [field.name for field in self.visible if field.type is FieldType.NUMBER]

    def start_number(self, digit: str) -> None:
        """Type a digit into the field that it is most likely meant for."""
        if self.rehearsal.refusal and not self._missing_fields() and not self.lines:
            raise self.rehearsal.refusal
        self.go_to([*self._fields_for_a_total(), *self._number_fields(), self.focus][0])
        self.append(digit, mid_number=False)

    def _add_to_number(self) -> None:
        self.reset_pending_keys()
        self.append("+", mid_number=True)

    def _toggle_force(self) -> None:
        self.force = not self.force
        self.refresh()

    def _toggle_expanded(self) -> None:
        self.expanded = not self.expanded
        self.refresh()

    def _clear_counters(self) -> None:
        self.typed |= {param.name: "" for param in self._counters}
        self.refresh()

    def key_hints(self) -> list[tuple[str, str]]:
        hints = super().key_hints()
        if self._resumed:
            return [*hints[:-1], ("^R", "start afresh")]
        if self.rehearsal.is_initiative:
            rare = (it for it in self.verb.params if it.hotkeys and it.rare and self.field(it.name))
            options = [(param.hotkeys[0], param_label(param).lower()) for param in rare]
            return [("a-z", "row"), *options, *hints[:-1]]
        if self.verb.aims and not self.expanded:
            return [*hints[:-1], ("↑↓", "fields"), ("e", "effect"), ("m", "more")]
        return hints

    # The notes under the fields

    def notes(self, jobs: Jobs) -> list[Text]:
        if self.tags.reading:
            return [self.tags.choices(self.fight)]
        notes = self.counter_notes()
        if self._resumed:
            notes.append(Text.styled("What you left unfinished is back. ^R clears it.", "warn"))
        if self.rehearsal.refusal and not self._missing_fields():
            message = self.context.explain(self.rehearsal.refusal, self.override_hint)
            return [*notes, Text.styled(self.with_labels(message), "warn")]
        return [*self._roll_notes(), *notes, *self.outcome_notes(jobs)] or [
            Text.styled(self.verb.help, "dim")
        ]

    def _roll_notes(self) -> list[Text]:
        """Return what has led up to the total that is being typed, unless its field shows that."""
        line, typed, notes = self.lines.get(self.focus), self.text(self.focus), []
        if line and line.owed and (line.several or line.calls[0].later):
            index, count = len(split_rolls(typed + "0")) - 1, len(line.calls)
            place = f"Total {index + 1} of {count}, then a space. " * (index + 1 < count)
            notes.append(place + line.call_for(index).context)
        if self.rehearsal.cut_short:
            notes.append("There are too many attacks to ask for all the players' rolls.")
        return [Text.styled(note, "warn bold") for note in notes if note]

    def counter_notes(self) -> list[Text]:
        return preview.counter_lines(self._counters, self.command)

    def outcome_notes(self, jobs: Jobs) -> list[Text]:
        return self.rehearsal.outcome(jobs, self.with_labels)

    # The result

    def result(self) -> Command:
        for name in self._missing_fields():
            self.go_to(name)
            raise Refusal(f"{self.focused.label if self.focused else name} is empty. Fill it in.")
        if self.rehearsal.refusal:
            raise self.rehearsal.refusal
        for name in list(self.lines):
            self._check_line(name)
        if not self._rolled_empty_lines and (name := self.rehearsal.line_that_grows()):
            self._rolled_empty_lines = True
            self.go_to(name)
            self.append(self.text(name).rstrip() + " ", mid_number=False)
            raise Refusal("Someone goes down, so this player faces more. Type those totals too.")
        return self.rehearsal.with_rolls()
