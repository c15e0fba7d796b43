"""How each kind of parameter is parsed from typed text, and shown as text again."""

from attrs import evolve

from tracker.model import keys
from tracker.model.command import Command
from tracker.model.dice.pool import read_roll, split_rolls, write_roll
from tracker.model.fight import Fight
from tracker.model.verb import Kind, Param, TypedValue

YES = "yes"


def parse(command: Command, param: Param, typed: TypedValue, fight: Fight) -> Command:
    """Return the command with what was typed for the parameter added to it."""
    name, parts = param.name, [typed] if isinstance(typed, str) else typed
    match param.kind:
        case Kind.WHO:
            return evolve(command, people={**command.people, name: (fight.find(parts[0]).id,)})
        case Kind.WHOS:
            ids = tuple(who.id for part in parts for who in fight.find_all(part, param.fits))
            return evolve(command, people={**command.people, name: ids})
        case Kind.WORD | Kind.TEXT:
            text = keys.page(parts[0]) if param.is_notes else keys.prose(typed)
            return evolve(command, texts={**command.texts, name: text})
        case Kind.WORDS:
            return evolve(command, lists={**command.lists, name: keys.list_of(keys.name)(typed)})
        case Kind.NUMBER | Kind.COUNT:
            return command.with_number(name, keys.number(param.low, param.high)(typed))
        case Kind.AMOUNT | Kind.DICE:
            pool = keys.amount(param.low, param.high)(typed)
            return evolve(command, amounts={**command.amounts, name: pool})
        case Kind.SWITCH:
            return command.with_number(name, int(keys.flag(typed)))
        case Kind.FLAG:
            return evolve(command, flags=command.flags | {name}) if keys.flag(typed) else command
        case Kind.ROLL | Kind.ROLLS:
            rolls = enumerate(split_rolls(parts[0]) if param.kind is Kind.ROLLS else parts)
            called = {(name, index): read_roll(roll) for index, roll in rolls if roll}
            return evolve(command, rolls={**command.rolls, **called})


def show(command: Command, param: Param, fight: Fight) -> TypedValue:
    """Return the text that gives the parameter's value again. It is empty if none was given."""
    name = param.name
    match param.kind:
        case Kind.WHO | Kind.WHOS:
            combatants = [fight[who] for who in command.those(name)]
            if len(combatants) == 1:
                return combatants[0].name
            # In a list, a comma in a name would be read as the end of that name.
            return tuple(f"/{who.tag}" if "," in who.name else who.name for who in combatants)
        case Kind.WORD | Kind.TEXT:
            return command.text(name)
        case Kind.WORDS:
            return command.lists.get(name, ())
        case Kind.NUMBER | Kind.COUNT | Kind.AMOUNT | Kind.DICE:
            return str(command.amounts.get(name, command.numbers.get(name, "")))
        case Kind.SWITCH:
            return (YES if command.number(name) else "no") if command.has(name) else ""
        case Kind.FLAG:
            return YES if name in command.flags else ""
        case Kind.ROLL | Kind.ROLLS:
            rolls = {at: write_roll(it) for (key, at), it in command.rolls.items() if key == name}
            return "/".join(rolls.get(at, "") for at in range(max(rolls, default=0) + 1))
