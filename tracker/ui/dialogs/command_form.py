"""The form for any verb. Its fields are the verb's parameters and the rolls that the rules call."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from attrs import evolve

from tracker.core.dice.pool import split_rolls
from tracker.core.dice.rolls import INITIATIVE, Call
from tracker.core.fight.combatant import Combatant
from tracker.core.language.phrase import Command
from tracker.core.language.verb import Asking, Kind, Param, Verb
from tracker.core.play import engine
from tracker.core.refusal import Refusal, RuleRefusal
from tracker.core.rules.system import Tip
from tracker.core.verbs import attacks
from tracker.ui.dialogs.form import YES, Field, Takes
from tracker.ui.dialogs.live_odds import LiveOdds
from tracker.ui.dialogs.rolls import Collector, RollForm, roll_field
from tracker.ui.tags import LEADER, TagReader
from tracker.ui.widgets.panel import hints
from tracker.views import chances, lines, log
from tracker.views.lines import Line

if TYPE_CHECKING:
    from tracker.ui.screens.playable import Playable

ASK = "ask the players"
_LABELS = {
    "n": "amount",
    "xp": "experience",
    "def_xp": "defense experience",
    "name": "who",
}
_PEOPLE = (Kind.WHO, Kind.WHOS)


def label_of(param: Param) -> str:
    if param.label:
        return param.label
    word = (
        "name"
        if param.name == "name" and param.kind not in _PEOPLE
        else _LABELS.get(param.name, param.name)
    )
    return word.replace("def_", "defense ").replace("_", " ").capitalize()


def _toggled(names: str, name: str) -> str:
    others = [each for each in names.splitlines() if each != name]
    return "\n".join(others if name in names.splitlines() else [*others, name])


class CommandForm(RollForm):
    def __init__(
        self, page: "Playable", verb: Verb, given: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(page)
        self.table, self.fight, self._verb = page, page.session.fight, verb
        self.title, self.guided, self.verb = (
            verb.title,
            verb.guided,
            "roll" if verb.aims else "do it",
        )
        self.typed |= given or page.unfinished.get(verb.name, {})
        self.force = False
        self.tags = TagReader()
        self._selected = page.order.selected
        self._calls: dict[str, Call] = {}
        self._series = verb.aims and any(each.kind is Kind.ROLLS for each in verb.params)
        self._rolls = any(each.kind in (Kind.ROLL, Kind.ROLLS) for each in verb.params)
        self._odds = LiveOdds(page, self.fight, self._series)
        self._tip_odds: dict[str, LiveOdds] = {}
        self._moved = False
        self.command = Command(verb)
        self.preview = engine.Preview((), (), None)
        self.rebuild()

    def pairs(self) -> dict[str, str]:
        return {}

    def build(self) -> list[Field]:
        values: dict[str, str] = {}
        asking = Asking(self.fight, values, self._selected)
        fields = {
            param.name: self._field(param, asking, values)
            for param in self._verb.params
            if param.kind not in (Kind.ROLL, Kind.ROLLS) or param.name == "initiative_roll"
        }
        self.command = Command(self._verb, values, self.pairs(), self.force)
        self.preview = engine.rehearse(self.fight, self.command, self.table.session.play.library)
        self._calls = {f"{call.key}/{call.index}": call for call in self.preview.calls}
        rolls = [
            roll_field(name, self._roll_label(call), call, self.typed.get(name, ""))
            for name, call in self._calls.items()
            if call.pool.dice or (call.choice and call.pool.highest)
        ]
        if self._series and any(who.player for who in self.fight):
            mine = any(call.owed for call in self.preview.calls[:1])
            hint = [("a", "key"), (" they roll their own dice", "dim")]
            rolls = [evolve(each, placeholder="rolled, or 9 14 7") for each in rolls]
            rolls.append(
                Field(ASK, "Ask the players", Takes.TICK, self.typed.get(ASK, YES * mine), hint)
            )
        if not self.fight.round:
            fields.pop("initiative_roll", None)
        everyday = [field for field in fields.values() if not field.rare]
        chips = [fields.pop(each.name) for each in self._chips()]
        return [*everyday, *rolls, *(field for field in fields.values() if field.rare), *chips]

    def _field(self, param: Param, asking: Asking, values: dict[str, str]) -> Field:
        choices = list(param.choices(asking)) if param.choices else []
        value = self.typed.get(param.name)
        stale = param.choices and param.kind not in _PEOPLE and value not in ("", *choices)
        if value is None or stale:
            value = param.offer(asking) if param.offer else ""
        values[param.name] = value
        takes = (
            Takes.TICK if param.kind is Kind.FLAG else Takes.CHOICE if param.choices else Takes.TEXT
        )
        if param.kind in (Kind.NUMBER, Kind.AMOUNT, Kind.COUNT, Kind.ROLL) and param.low >= 0:
            takes = Takes.DIGITS
        optional = param.rare or not (param.required or param.offer)
        key = LEADER if param is self._aimed_param() else param.hotkeys[:1]
        words = param.help or ("and a tag picks" + " or drops" * (param.kind is Kind.WHOS)) * (
            key == LEADER
        )
        hint = [(f"{key} " * bool(key), "key"), (words, "dim")]
        if self._verb.aims and param is self._verb.params[0] and (who := asking.who(param.name)):
            hint.append((attacks.timing(self.fight, who).strip(), "warn"))
        rare = self._is_chip(param) or (param.rare and not value)
        return Field(
            param.name,
            label_of(param),
            takes,
            value,
            hint,
            [""] * optional + choices,
            lists=not words and bool(choices) and param.kind not in _PEOPLE,
            rare=rare,
        )

    def _is_chip(self, param: Param) -> bool:
        return self._rolls and param.kind is Kind.COUNT and bool(param.hotkeys)

    def _roll_label(self, call: Call) -> str:
        if call.by and call.key == INITIATIVE:
            return f"{call.by.tag} {call.by.name}"
        if call.by and not self._verb.aims and call.by.name != self.command["name"]:
            return f"{call.by.name} {call.label}"
        return (call.label or call.key).capitalize()

    def _aimed_param(self) -> Param | None:
        """What the leader key sets: the target if there is one, unless the focus is on someone."""
        people = [each for each in self._verb.params if each.kind in _PEOPLE and each.positional]
        focused = (
            each
            for each in self._verb.params
            if (each.kind in _PEOPLE or each.tagged) and each.name == self.focus
        )
        return (
            next(focused, people[-1] if people else None)
            if self._moved
            else next(iter(people[-1:]), None)
        )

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
            each.name for each in self._verb.params if each.required and not self.command[each.name]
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

    def press(self, key: str) -> None:
        if self.tags.reading and key.isdecimal() and not self.tags.could_go_on(key, self.fight):
            self.tags.reading = False  # 9/14 is a series, where no tag begins with 1
            if not self._aside:
                key = LEADER + key
                self.paste(key)
                return
        if self.tags.reading:
            if self._aside:
                self._aside = (*self._aside[:2], self._aside[2] + key)
            if who := self.tags.press(key, self.fight):
                self.pick(who)
        elif key == LEADER and self._aimed_param() is self._verb.param(self.focus) is not None:
            self.tags.start()
        else:
            super().press(key)

    def pick(self, who: Combatant) -> None:
        param = self._aimed_param()
        if f"{INITIATIVE}/{who.id}" in self._calls:
            self.go_to(f"{INITIATIVE}/{who.id}")
        elif param and param.tagged:
            self.put(param.name, who.name)
        elif param:
            chosen = self.typed.get(param.name, "") if param.kind is Kind.WHOS else ""
            self._adjust(param.name, _toggled(chosen, who.name))

    def _adjust(self, name: str, value: str) -> None:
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
            or any(key in each.hotkeys for each in self._verb.params)
            or (key == "m" and self._verb.aims)
            or (key == "z" and self._chips())
            or (key == "a" and any(each.name == ASK for each in self.fields))
            or (self._by_tag() and self.fight.tagged(key))
        )

    def _tips(self) -> Sequence[Tip]:
        if self._verb.name != "attack" or self.preview.refusal:
            return ()
        attacker, target = (self.fight.find(self.command[name]) for name in ("attacker", "target"))
        return self.fight.system.tips(self.fight, attacker, target, self.command)

    def hotkey(self, key: str) -> None:
        param = next(
            (each for each in self._verb.params if len(key) == 1 and key in each.hotkeys), None
        )
        field = next(
            (each for each in self.fields if each.name == (param.name if param else ASK)), None
        )
        tip = next((each for each in self._tips() if param and each.option == param.name), None)
        rolling = self._calls.get(self.focus)
        if key == LEADER:
            self.tags.start()
        elif tip:
            self._adjust(tip.option, tip.value)
        elif param and param.kind is Kind.WHOS and rolling and rolling.by:
            self.put(param.name, _toggled(self.command[param.name], rolling.by.name))
        elif key in ("!", "ctrl+f"):
            self.force = not self.force
            self.rebuild()
        elif key == "m" and self._verb.aims:
            self.unfolded = not self.unfolded
        elif key == "z" and self._chips():
            self.typed |= {each.name: "" for each in self._chips()}
            self.rebuild()
        elif param and param.kind is Kind.COUNT and field:
            self._adjust(param.name, str(int(field.value) + 1 if field.value.isdecimal() else 1))
        elif field and (param or key == "a"):
            if field.takes in (Takes.CHOICE, Takes.TICK):
                self.cycle(field, 1)
                self._adjust(field.name, self.typed.get(field.name, field.value))
            else:
                self._moved = True
                self.go_to(field.name)
        elif self._by_tag() and (who := self.fight.tagged(key)):
            self.pick(who)
        else:
            super().hotkey(key)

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
            raise Refusal(self._refusal_words(self.preview.refusal))
        command = self.command.checked()
        for name, call in self._calls.items():
            param = self._verb.param(call.key)
            self.vet(name, call, several=self._series and bool(param and param.kind is Kind.ROLLS))
            if rolls := split_rolls(self.typed.get(name, "")):
                command = engine.with_roll(command, call, "/".join(rolls))
        asking = not self._series or any(each.value for each in self.fields if each.name == ASK)
        if asking and any(who.player for who in self.fight) and (self._calls or self._verb.aims):
            offered = {
                call.slot for call in self._calls.values() if not call.later and not self._series
            }
            Collector(self.page, self.table.session, command, offered, self.table.do).run()
        else:
            self.table.do(command)
        self.close()
        self.table.unfinished.pop(self._verb.name, None)

    def close(self) -> None:
        self._odds.stop()
        if self.guided:
            self.table.unfinished[self._verb.name] = self.typed
        super().close()

    def _refusal_words(self, refusal: Refusal) -> str:
        if isinstance(refusal, RuleRefusal):
            return refusal.worded("override with ctrl+f")
        return " ".join(refusal.faults)

    def notes(self, cells: int) -> list[Line]:
        if self.tags.reading:
            return self.tags.lines(self.fight, cells)
        found: list[Line] = []
        if chips := self._chips():
            line: Line = []
            for each in chips:
                count = self.command[each.name]
                words = label_of(each).lower().replace("defense", "def").replace("experience", "xp")
                line += [
                    (each.hotkeys[0], "key"),
                    (f" {words}{f' ×{count}' * bool(count)}  ", "good bold" if count else "dim"),
                ]
            found += lines.wrap(
                line + hints(*[("z", "clear")] * any(self.command[each.name] for each in chips)),
                cells,
            )
        if self.preview.refusal and not self._missing():
            words = self.table.with_keys(self._refusal_words(self.preview.refusal))
            return found + lines.wrap([(words, "warn")], cells)
        for entry in [each for each in self.preview.log if each.tone not in ("round", "quiet")][
            :30
        ]:
            found += lines.wrap(
                [(entry.text, log.TONES[entry.tone]), (f"  {entry.working}", "dim")], cells, 2
            )
        if self._verb.aims and not self.preview.refusal:
            found += self._odds.lines(self._with_typed_rolls())
        for call in self._calls.values():
            if not call.pool.dice and call.pool.reasons:
                found.append(
                    [(f"{call.label.capitalize()} ", "dim"), (chances.dice_words(call), "bold")]
                )
        for tip in self._tips():
            param = self._verb.param(tip.option)
            better = self._with_typed_rolls().but(**{tip.option: tip.value})
            [odds] = self._tip_odds.setdefault(
                tip.option, LiveOdds(self.page, self.fight, False)
            ).lines(better)
            key = param.hotkeys[0] if param else ""
            found += lines.wrap(
                [(f"{key} ", "key"), (f"{tip.words}: ", "warn"), *odds[:2]], cells, 2
            )
        return found or [[(self._verb.help, "dim")]]

    def _with_typed_rolls(self) -> Command:
        command = self.command
        for name, call in self._calls.items() if not self._series else ():
            with suppress(Refusal):
                for total in split_rolls(self.typed.get(name, ""))[:1]:
                    # A total that is only half typed is not one yet.
                    if call.choice or call.pool.lowest <= call.pool.read(total).total:
                        command = engine.with_roll(command, call, total)
        return command

    def key_hints(self) -> list[tuple[str, str]]:
        folded = self._verb.aims and not self.unfolded
        keys = [
            (key, words.removesuffix(", more below" * folded)) for key, words in super().key_hints()
        ]
        if self._by_tag() and self._verb.param("xp"):
            keys.insert(0, ("*", "experience die"))
        return [("a-z", "jump to a tag")] * self._by_tag() + keys + [("m", "more")] * folded
