"""How each kind of parameter is parsed from typed text, and shown as text again."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from tracker.model import keys
from tracker.model.command import Command
from tracker.model.dice.pool import read_roll, split_rolls, write_roll
from tracker.model.fight import Fight
from tracker.model.verb import Kind, Param, TypedValue

YES = "yes"


class _Text:
    """Free text. Every other kind is a subclass."""

    def parse(self, command: Command, param: Param, typed: Any, fight: Fight) -> Command:
        """Return the command with what was typed for the parameter added to it."""
        return evolve(command, texts={**command.texts, param.name: keys.prose(typed)})

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        """Return the text that gives the same value again. It is empty if none was given."""
        return command.text(name)


class _Words(_Text):
    def parse(self, command: Command, param: Param, typed: TypedValue, fight: Fight) -> Command:
        return evolve(command, lists={**command.lists, param.name: keys.list_of(keys.name)(typed)})

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        return command.lists.get(name, ())


class _Combatants(_Text):
    def parse(self, command: Command, param: Param, typed: TypedValue, fight: Fight) -> Command:
        names = [typed] if isinstance(typed, str) else typed
        if param.takes_several:
            ids = tuple(who.id for name in names for who in fight.find_all(name, param.fits))
        else:
            ids = (fight.find(names[0]).id,)
        return evolve(command, people={**command.people, param.name: ids})

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        those = [fight[who] for who in command.those(name)]
        if len(those) == 1:
            return those[0].name
        # In a list, a comma in a name would be read as the end of that name.
        return tuple(f"/{who.tag}" if "," in who.name else who.name for who in those)


class _Number(_Text):
    def parse(self, command: Command, param: Param, typed: str, fight: Fight) -> Command:
        return command.with_number(param.name, keys.number(param.low, param.high)(typed))

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        return str(command.amounts.get(name, command.numbers.get(name, "")))


class _Amount(_Number):
    def parse(self, command: Command, param: Param, typed: str, fight: Fight) -> Command:
        pool = keys.amount(param.low, param.high)(typed)
        return evolve(command, amounts={**command.amounts, param.name: pool})


class _Switch(_Text):
    def parse(self, command: Command, param: Param, typed: str, fight: Fight) -> Command:
        return command.with_number(param.name, int(keys.flag(typed)))

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        return (YES if command.number(name) else "no") if command.has(name) else ""


class _Flag(_Text):
    def parse(self, command: Command, param: Param, typed: str, fight: Fight) -> Command:
        return evolve(command, flags=command.flags | {param.name}) if keys.flag(typed) else command

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        return YES if name in command.flags else ""


class _Rolls(_Text):
    def parse(self, command: Command, param: Param, typed: str, fight: Fight) -> Command:
        rolls = enumerate(split_rolls(typed) if param.kind is Kind.ROLLS else [typed])
        called = {(param.name, index): read_roll(roll) for index, roll in rolls if roll}
        return evolve(command, rolls={**command.rolls, **called})

    def show(self, command: Command, name: str, fight: Fight) -> TypedValue:
        rolls = {index: write_roll(it) for (key, index), it in command.rolls.items() if key == name}
        return "/".join(rolls.get(index, "") for index in range(max(rolls, default=0) + 1))


FORMATS: Mapping[Kind, _Text] = {
    **dict.fromkeys((Kind.WORD, Kind.TEXT), _Text()),
    **dict.fromkeys((Kind.WHO, Kind.WHOS), _Combatants()),
    **dict.fromkeys((Kind.NUMBER, Kind.COUNT), _Number()),
    **dict.fromkeys((Kind.AMOUNT, Kind.DICE), _Amount()),
    **dict.fromkeys((Kind.ROLL, Kind.ROLLS), _Rolls()),
    Kind.WORDS: _Words(),
    Kind.SWITCH: _Switch(),
    Kind.FLAG: _Flag(),
}
