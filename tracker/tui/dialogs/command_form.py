"""The form for any verb. Its fields are the verb's parameters and the rolls that the rules call."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from attrs import evolve
from rich.text import Text

from tracker.commands.parser.binding import YES, bind
from tracker.commands.parser.phrase import Phrase
from tracker.engine import runner
from tracker.model.combatant import Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Roll, read_roll, split_rolls
from tracker.model.dice.rolls import INITIATIVE, Call, Slot
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.verb import Asking, Kind, Param, Said, Verb
from tracker.rules import actions
from tracker.rules.attack import Aim
from tracker.rules.system import Tip, system_of
from tracker.tui.dialogs.form import Field, Takes, in_sections
from tracker.tui.dialogs.param_fields import label_of, param_field, value_of
from tracker.tui.dialogs.prospects import Prospects, diceless_lines, rehearsal_lines
from tracker.tui.dialogs.rolls import Collector, RollForm, roll_field
from tracker.tui.host import PlayHost
from tracker.tui.tags import LEADER, TagReader
from tracker.views import lines
from tracker.views.lines import hints

ASK = "ask the players"
AFRESH = "ctrl+r"


def roll_name(slot: Slot) -> str:
    return f"{slot[0]}/{slot[1]}"


def _toggled(names: Said, name: str) -> tuple[str, ...]:
    chosen = [names] if names and isinstance(names, str) else names
    return tuple(each for each in chosen if each != name) if name in chosen else (*chosen, name)


class CommandForm(RollForm):
    override = "override with ctrl+f"

    def __init__(
        self,
        page: PlayHost,
        verb: Verb,
        given: Mapping[str, Said] | None = None,
        fight: Fight | None = None,
    ) -> None:
        super().__init__(page)
        self.table, self.fight, self._verb = page, fight or page.session.fight, verb
        self.title, self.guided = verb.title, verb.guided
        self.verb = "roll" if verb.aims else "do it"
        self.typed |= given or page.unfinished.get(verb.name, {})
        self._resumed = not given and bool(self.typed)
        self.force = False
        self.tags = TagReader()
        selected = page.selected()
        self._selected = self.fight.combatants.get(selected.id) if selected else None
        self._calls: dict[str, Call] = {}
        self._series = verb.aims and any(each.kind is Kind.ROLLS for each in verb.params)
        self._rolls = any(each.is_roll for each in verb.params)
        self._prospects = Prospects(page, self.fight, self._series)
        self._rolled: Mapping[Slot, Roll] = {}
        self._moved = False
        self.phrase, self.command = Phrase(verb), NO_COMMAND
        self.preview = runner.Preview()
        self.rebuild()

    def forced(self) -> bool:
        return self.force

    def rephrased(self, phrase: Phrase) -> Phrase:
        return phrase

    def pairs(self) -> dict[str, str]:
        return {}

    def build(self) -> list[Field]:
        values: dict[str, Said] = {}
        asking, self._values = Asking(self.fight, values, self._selected), values
        fields = {
            param.name: self._field(param, asking, values)
            for param in self._verb.params
            if not param.unlisted and (not param.is_roll or param.name == "initiative_roll")
            if not param.shown or param.shown(asking) or self.typed.get(param.name)
        }
        self.phrase = self.rephrased(Phrase(self._verb, values, self.pairs(), self.forced()))
        try:
            self.command = bind(self.phrase, self.fight)
            self.preview = runner.rehearse(self.fight, self.command, self.table.session.play.fetch)
        except Refusal as refusal:
            self.command, self.preview = NO_COMMAND, runner.Preview(refusal=refusal)
        self._calls = {roll_name(call.slot): call for call in self.preview.calls}
        if self._verb.aims and (attacker := asking.who(first := self._verb.params[0].name)):
            when = actions.timing(self.fight, attacker, self.command).strip()
            fields[first] = evolve(
                fields[first], hint=Text.assemble(fields[first].hint, (when, "warn"))
            )
        self._rolled = self.rolled_first() if not self._by_tag() else {}
        rolls = [
            roll_field(
                name, self._roll_label(call), call, self.text(name), self._rolled.get(call.slot)
            )
            for name, call in self._calls.items()
            if call.pool.dice or (call.choice and call.pool.highest)
        ]
        if self._series and any(who.player for who in self.fight):
            mine = any(call.owed for call in self.preview.calls[:1])
            hint = Text.assemble(("a", "key"), (" they roll their own dice", "dim"))
            rolls = [
                evolve(each, placeholder="rolled, or 9 14 7")
                if self._in_series(each.name)
                else each
                for each in rolls
            ]
            rolls.append(
                Field(ASK, "Ask the players", Takes.TICK, self.text(ASK, YES if mine else ""), hint)
            )
        if not self.fight.round:
            fields.pop("initiative_roll", None)
        everyday = [field for field in fields.values() if not field.rare]
        chips = [fields.pop(each.name) for each in self._chips()]
        rest = [*(field for field in fields.values() if field.rare), *chips]
        self.target = self.command.who("target")
        if self._verb.sections:
            return in_sections([*everyday, *rolls, *rest], self._verb.sections)
        if self._verb.aims and self.unfolded:
            optional = [
                each for each in everyday if (param := self._verb.param(each.name)) and param.rare
            ]
            return [
                *(each for each in everyday if each not in optional),
                *rolls,
                *in_sections(
                    [*optional, *rest],
                    {"A trick": "effect needs harmless", **self.fight.system.attack_sections},
                ),
            ]
        return [*everyday, *rolls, *rest]

    def rolled_first(self) -> Mapping[Slot, Roll]:
        """A foe's attack, while a player's defense is awaited. These dice will fall."""
        calls = [call for call in self._calls.values() if not call.later]
        if self._series or not calls or calls[0].owed or not any(call.owed for call in calls):
            return {}
        history, rolls = self.table.session.history, self._with_typed_rolls().rolls
        theirs = {call.slot for call in calls if call.owed}
        command = evolve(
            self.command, rolls={slot: it for slot, it in rolls.items() if slot not in theirs}
        )
        return runner.rolled_first(self.fight, command, history.dice(history.cursor))

    def _field(self, param: Param, asking: Asking, values: dict[str, Said]) -> Field:
        value = values[param.name] = value_of(param, asking, self.typed.get(param.name))
        tagged = (param.is_people or param.tagged) and param is self._aimed_param()
        tagged = tagged and (param.name == self.focus or not self.writing())
        field = param_field(self._verb, param, asking, value, tagged)
        return evolve(field, rare=True) if self._is_chip(param) else field

    def _in_series(self, roll: str) -> bool:
        param = self._verb.param(self._calls[roll].key)
        return self._series and bool(param and param.kind is Kind.ROLLS)

    def _is_chip(self, param: Param) -> bool:
        return self._rolls and param.kind is Kind.COUNT and bool(param.hotkeys)

    def _roll_label(self, call: Call) -> str:
        if call.by and call.key == INITIATIVE:
            return f"{self.fight[call.by.id].tag} {call.by.name}"
        if call.by and call.by.name in call.label:
            return call.label
        if call.by and not self._verb.aims and call.by.id != self.command.who("name"):
            return f"{call.by.name} {call.label}"
        return (call.label or call.key).capitalize()

    def _aimed_param(self) -> Param | None:
        """What the leader key sets: the target if there is one, unless the focus is on someone."""
        people = [each for each in self._verb.params if each.is_people and each.positional]
        focused = (
            each
            for each in self._verb.params
            if (each.is_people or each.tagged) and each.name == self.focus
        )
        if not self._verb.param("target"):
            people += [each for each in self._verb.params if each.tagged]
        last = people[-1] if people else None
        return next(focused, last) if self._moved else last

    def _owed(self) -> list[str]:
        """The rolls that players have yet to call, from the focus on."""
        names = [each.name for each in self.shown]
        at = names.index(self.focus) if self.focus in names else 0
        calls = ((name, self._calls.get(name)) for name in (*names[at:], *names[:at]))
        return [
            name
            for name, call in calls
            if call and call.owed and not call.later and not self.typed.get(name)
        ]

    def _missing(self) -> list[str]:
        return [
            each.name
            for each in self._verb.params
            if each.required and not self._values.get(each.name)
        ]

    def first_field(self) -> str:
        typing = [
            each.name
            for each in self.shown
            if each.takes is Takes.DIGITS or each.takes is Takes.TEXT
        ]
        calls = [name for name in typing if name in self._calls]
        likely = typing if self._series or self.guided else [*self._owed(), *calls, *typing]
        return next(iter([*self._missing(), *likely, super().first_field()]))

    def move(self, step: int) -> None:
        self._moved = True
        super().move(step)
        self.rebuild()

    def _leads(self, key: str) -> bool:
        param = self._verb.param(self.focus)
        aimed = self._aimed_param()
        if key != LEADER or not param or not aimed:
            return False
        return param is aimed or (param.kind is Kind.TEXT and not self.writing())

    def writing(self) -> bool:
        """Whether words are being typed, of which a slash would be a part."""
        param = self._verb.param(self.focus)
        return bool(param and param.kind is Kind.TEXT and self.text(self.focus))

    def passes(self, key: str) -> str:
        return "" if self.tags.reading or self._leads(key) or key == AFRESH else super().passes(key)

    def click(self, x: int, y: int) -> None:
        self._moved = True
        super().click(x, y)

    def press(self, key: str) -> None:
        if self.tags.reading and key.isdecimal() and not self.tags.could_go_on(key, self.fight):
            self.tags.reading = False  # 9/14 is a series, where no tag begins with 1
            self.append(key if self._aside else LEADER + key)
            return
        if self.tags.reading:
            if self._aside:
                self._aside = (*self._aside[:2], self._aside[2] + key)
            if who := self.tags.press(key, self.fight):
                self.pick(who)
        elif self._leads(key):
            self.tags.start()
        elif key == AFRESH and self._resumed:
            self.typed, self._resumed, self.focus = {}, False, ""
            self.rebuild()
        else:
            super().press(key)

    def pick(self, who: Combatant) -> None:
        param = self._aimed_param()
        if f"{INITIATIVE}/{who.id}" in self._calls:
            self.go_to(f"{INITIATIVE}/{who.id}")
        elif param and param.tagged:
            self._adjust(param.name, who.name)
        elif param:
            several = _toggled(self.typed.get(param.name, ()), who.name)
            self._adjust(param.name, several if param.kind is Kind.WHOS else who.name)

    def _adjust(self, name: str, value: Said) -> None:
        """Change a field from afar. That may change who owes a roll, so an idle focus follows."""
        self.put(name, value)
        if not self._moved and not self.typed.get(self.focus):
            self.go_to(self.first_field())

    def is_hotkey(self, key: str) -> bool:
        param = self._verb.param(self.focus)
        if param and param.kind is Kind.AMOUNT and key in "dD":
            return False
        return bool(
            key in (LEADER, "!")
            or any(key in each.hotkeys for each in self._params_shown())
            or (key == "m" and self._verb.aims)
            or (key == "z" and self._chips())
            or (key == "a" and any(each.name == ASK for each in self.fields))
            or (self._by_tag() and self.fight.tagged(key))
        )

    def _tips(self) -> Sequence[Tip]:
        if self._verb.name != "attack" or self.preview.refusal:
            return ()
        attacker, target = (self.fight[self.command.who(name)] for name in ("attacker", "target"))
        aim = Aim(attacker, target, self.command.text("weapon"), self.command)
        return system_of(self.fight).tips(self.fight, aim)

    def hotkey(self, key: str) -> None:
        param = next(
            (each for each in self._params_shown() if len(key) == 1 and key in each.hotkeys), None
        )
        field = next(
            (each for each in self.fields if each.name == (param.name if param else ASK)), None
        )
        tip = next((each for each in self._tips() if param and each.option == param.name), None)
        rolling = self._calls.get(self.focus)
        spelling = self.focused and self.focused.spelled
        if key == LEADER:
            self.tags.start()
        elif spelling and key.isalpha() and self.spells(key):
            super().hotkey(key)
        elif key.isdecimal() and (numbers := [it for it in self.shown if it.takes is Takes.DIGITS]):
            owed = [*self._owed(), *self._calls] if not self._series else []
            self.go_to(next(iter(owed), numbers[0].name))
            self.append(key)
        elif tip:
            self._adjust(tip.option, tip.value)
        elif param and param.kind is Kind.WHOS and rolling and rolling.by:
            self.put(param.name, _toggled(self.typed.get(param.name, ()), rolling.by.name))
        elif key in ("!", "ctrl+f"):
            self.force = not self.force
            self.rebuild()
        elif key == "m" and self._verb.aims:
            self.unfolded = not self.unfolded
            self.rebuild()
        elif key == "z" and self._chips():
            self.typed |= {each.name: "" for each in self._chips()}
            self.rebuild()
        elif param and param.kind is Kind.COUNT and field:
            self._adjust(param.name, str(int(field.value) + 1 if field.value.isdecimal() else 1))
        elif field and (param or key == "a"):
            spelt = field.spelled and field.name != self.focus
            if field.takes in (Takes.CHOICE, Takes.TICK) and not spelt:
                self.cycle(field, 1)
                self._adjust(field.name, self.typed.get(field.name, field.value))
            else:
                self._moved = True
                self.go_to(field.name)
        elif self._by_tag() and (who := self.fight.tagged(key)):
            self.pick(who)
        else:
            super().hotkey(key)

    def _params_shown(self) -> list[Param]:
        names = {each.name for each in self.fields}
        return [each for each in self._verb.params if each.name in names]

    def _by_tag(self) -> bool:
        return any(call.key == INITIATIVE for call in self._calls.values())

    def _chips(self) -> list[Param]:
        return [param for param in self._verb.params if self._is_chip(param)]

    def _still_due(self) -> list[str]:
        """The fields that Enter visits before it gives the command."""
        called = self.focus in self._calls and self.typed.get(self.focus) and not self._series
        if self.guided:
            return self._owed() if called else []
        worded = self.focused and self.focused.takes is Takes.TEXT
        missing = [name for name in self._missing() if name != self.focus]
        return [*(self._owed() if called or worded else ()), *missing]

    @property
    def stepping(self) -> bool:
        return bool(self._still_due()) or super().stepping

    def enter(self) -> None:
        if not (due := self._still_due()):
            super().enter()
            return
        if call := self._calls.get(self.focus):
            self.vet(self.focus, call, several=self._series)
        self.go_to(due[0])

    def submit(self) -> None:
        for name in self._missing():
            self.go_to(name)
            raise Refusal(f"{self.focused.label if self.focused else name} is empty. Fill it in.")
        if self.preview.refusal:
            raise self.preview.refusal
        for name, call in self._calls.items():
            self.vet(name, call, several=self._in_series(name))
        self.give(self.with_rolls())
        self.close()
        self.table.unfinished.pop(self._verb.name, None)

    def with_rolls(self) -> Command:
        command = self.command
        for name, call in self._calls.items():
            for index, roll in enumerate(split_rolls(self.text(name)), call.index):
                command = command.with_roll((call.key, index), read_roll(roll)) if roll else command
        return command

    def give(self, command: Command) -> None:
        asking = not self._series or any(each.value for each in self.fields if each.name == ASK)
        someone = self.guided or any(
            who.player for who in self.fight
        )  # a new character's player, say
        if asking and someone and (self._calls or self._verb.aims):
            offered = {
                call.slot for call in self._calls.values() if not call.later and not self._series
            }
            Collector(self.page, self.table.session, command, offered, self.table.do).run()
        else:
            self.table.do(command)

    def close(self) -> None:
        self._prospects.stop()
        if self.guided:
            self.table.unfinished[self._verb.name] = self.typed
        super().close()

    def chip_lines(self, cells: int) -> list[Text]:
        line = Text()
        for each in self._chips():
            words, count = label_of(each).lower(), self.command.number(each.name)
            chip = (f" {words} ×{count}  ", "good bold") if count else (f" {words}  ", "dim")
            line += Text.assemble((each.hotkeys[0], "key"), chip)
        if any(self.command.has(each.name) for each in self._chips()):
            line += hints(("z", "clear"))
        return lines.wrap(line, cells) if line else []

    def notes(self, cells: int) -> list[Text]:
        if self.tags.reading:
            return self.tags.lines(self.fight, cells)
        found = self.chip_lines(cells)
        if self._resumed:
            found += lines.wrap(
                Text.styled("What you left unfinished is back. ^R clears it.", "warn"), cells
            )
        if self.preview.refusal and not self._missing():
            words = self.table.worded(self.preview.refusal, self.override)
            return found + lines.wrap(Text.styled(self.worded(words), "warn"), cells)
        found += rehearsal_lines(self.preview, self.worded, cells)
        if self._verb.aims and not self.preview.refusal:
            found += self._prospects.odds(self._as_far_as_known())
        found += diceless_lines(self._calls.values())
        for tip in self._tips():
            found += self._prospects.tip(tip, self.phrase, self._as_far_as_known(), cells)
        return found or [Text.styled(self._verb.help, "dim")]

    def _as_far_as_known(self) -> Command:
        command = self._with_typed_rolls()
        for slot, roll in self._rolled.items():
            command = command.with_roll(slot, roll.total)
        return command

    def _with_typed_rolls(self) -> Command:
        command = self.command
        for name, call in self._calls.items() if not self._series else ():
            with suppress(Refusal):
                called = read_roll(self.text(name))
                # A total that is only half typed is not one yet.
                if call.choice or call.pool.lowest <= call.pool.read(called).total:
                    command = command.with_roll(call.slot, called)
        return command

    def key_hints(self) -> list[tuple[str, str]]:
        found = super().key_hints()
        if self._resumed:
            return [*found[:-1], ("^R", "start afresh")]
        if self._by_tag():
            hotkeys = [
                (each.hotkeys[0], label_of(each).lower())
                for each in self._params_shown()
                if each.hotkeys and each.rare
            ]
            return [("a-z", "jump to a tag"), *hotkeys, *found[:-1]]
        if self._verb.aims and not self.unfolded:
            return [*found[:-1], ("↑↓", "fields"), ("e", "effect"), ("m", "more")]
        return found
