"""Fights and events to and from plain tables, strictly: a save holds no surprises."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

import attrs
import cattrs

from tracker.model.combatant import Combatant, Condition, Status
from tracker.model.command import Command
from tracker.model.dice.pool import Called, Pool, write_roll
from tracker.model.dice.rolls import Shown, Slot, Throw
from tracker.model.events import Entry, Event, Fate
from tracker.model.fight import CLOCK, Fight
from tracker.model.keys import Table, one_of
from tracker.model.refusal import Refusal, suggest
from tracker.model.text import brief, printable
from tracker.model.turn_order import Place
from tracker.rules.cast_members import MEMBER
from tracker.storage.link import Link

_converter = cattrs.Converter(forbid_extra_keys=True, omit_if_default=True)
_STATUS = one_of(Status)


def _exactly(words: str) -> Callable[[object, type], object]:
    def hook(value: object, kind: type) -> object:
        if type(value) is not kind:
            raise ValueError(f"{brief(value)} is not {words}")
        return printable(value) if isinstance(value, str) else value

    return hook


def _word_of(kind: Any) -> Callable[[object, Any], object]:
    words = get_args(kind)
    read = one_of(words)
    return lambda value, _: value if value in words else read(value)


def _shown(total: str, faces: str, label: str) -> Shown:
    return Shown(printable(label), int(total), printable(faces))


def _is_literal(kind: Any) -> bool:
    return get_origin(kind) is Literal


_converter.register_structure_hook(int, _exactly("a whole number"))
_converter.register_structure_hook(bool, _exactly("true or false"))
_converter.register_structure_hook(str, _exactly("text in quotes"))
_converter.register_structure_hook(Status, lambda value, _: _STATUS(value))
_converter.register_structure_hook(Pool, lambda value, _: Pool.parse(str(value)))
_converter.register_unstructure_hook(Pool, str)
_converter.register_structure_hook_factory(_is_literal, _word_of)
_converter.register_unstructure_hook(Shown, lambda roll: f"{roll.total}|{roll.faces}|{roll.label}")
_converter.register_structure_hook(Shown, lambda text, _: _shown(*text.split("|", 2)))
_timed = _converter.get_structure_hook(Condition)
_converter.register_structure_hook(
    Condition,
    lambda value, kind: _timed({"text": value} if isinstance(value, str) else value, kind),
)


def _structure(value: object, kind: Any, place: str) -> Any:
    if type(value) is kind and kind is not str:  # most of a save, and text has to be cleaned
        return value

    def words(error: BaseException, _: object) -> str:
        if isinstance(error, cattrs.ForbiddenExtraKeysError):
            key = min(error.extra_fields)
            return f"`{key[:60]}` is an unknown key. {suggest(key, _types(error.cl))}"
        if isinstance(error, AttributeError | TypeError):
            return "It has the wrong shape. Write it as the others are written."
        return f"{error} is missing" if isinstance(error, KeyError) else str(error)

    try:
        return _converter.structure(value, kind)
    except Exception as error:  # cattrs passes on whatever a hook raised
        faults = cattrs.transform_error(error, place, words)
        raise Refusal(
            *(f"{each.rpartition(' @ ')[2]}: {each.rpartition(' @ ')[0]}" for each in faults)
        ) from None


@cache
def _types(kind: Any) -> Mapping[str, Any]:
    types = {each.name: each.type for each in attrs.fields(attrs.resolve_types(kind))}
    return {
        name: get_args(each)[0] if get_origin(each) is Annotated else each
        for name, each in types.items()
    }


def _fields_in(table: Table, kind: Any) -> Table:
    types = _types(kind)
    return {name: _structure(value, types[name], name) for name, value in table.items()}


def combatant_out(who: Combatant) -> Table:
    table: Table = _converter.unstructure(who)
    # Present values are written even at zero, so that a hand edit has a line to change.
    present = ("standing", "count") if who.count else ("hp", "max_hp")
    head = {"id": who.id, "name": who.name, "side": who.side, "status": who.status.value}
    return head | {name: getattr(who, name) for name in present} | table


def combatant_in(table: Table, kind: type[Combatant]) -> Combatant:
    who: Combatant = _structure(table, kind, f"combatant {brief(table.get('name', '?'))}")
    return who


def link_out(link: Link) -> Table:
    table: Table = _converter.unstructure(link)
    return table


def link_in(table: object) -> Link:
    link: Link = _structure(table, Link, "chapter")
    return link


def clock_out(clock: Mapping[str, Any]) -> Table:
    table = dict(clock)
    if "order" in table:
        table["order"] = " ".join(f"{place.who}@{place.at}" for place in table["order"])
    return table


def clock_in(table: Table) -> Table:
    if unknown := table.keys() - CLOCK:
        raise Refusal(f"`{min(unknown)}` is not a key of the state")
    clock = _fields_in({name: value for name, value in table.items() if name != "order"}, Fight)
    if "order" in table:
        try:
            clock["order"] = tuple(
                Place(*map(int, each.split("@"))) for each in table["order"].split()
            )
        except (ValueError, TypeError, AttributeError):
            raise Refusal('order: write each place as id@initiative, like "2@15 1@9"') from None
    return clock


def event_out(event: Event, kind: Any) -> Table:
    types = _types(kind)
    table = {
        "fate": "" if event.fate in ("as given", "format 1") else event.fate,
        "take": event.take,
        "removed": event.removed,
        "given": {} if event.fate == "format 1" else _command_out(event.command),
        "dice": _rolls_out(event.dice),
        "fetched": _fetched(event.fetched, combatant_out),
        "rules": event.rules,
        "clock": clock_out(event.clock),
        "changed": {
            str(who): {
                name: _converter.unstructure(value, types[name]) for name, value in changes.items()
            }
            for who, changes in event.changed.items()
        },
        "added": [combatant_out(who) for who in event.added],
        "corrects": event.corrects,
        "absentees": [combatant_out(who) for who in event.absentees],
        "log": [_converter.unstructure(entry) for entry in event.log],
        "revised": {str(step): event_out(each, kind) for step, each in event.revised.items()},
    }
    return {"command": event.line} | _filled_in(table)


def _fetched(fetched: Mapping[str, Sequence[Table]], convert: Callable[[Any], object]) -> Table:
    """The tables are plain already, but for a member of a cast."""
    return {
        name: [it | {MEMBER: convert(it[MEMBER])} if MEMBER in it else dict(it) for it in tables]
        for name, tables in fetched.items()
    }


def _filled_in(table: Table) -> Table:
    return {name: value for name, value in table.items() if value}


# tomli_w gives each number of a list a line, which would treble the size of an event.


def _numbers(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def _rolls_out(rolls: Iterable[tuple[Slot, Called]]) -> str:
    return "; ".join(f"{key}/{index}={write_roll(called)}" for (key, index), called in rolls)


def _items(text: str) -> Iterator[tuple[str, str]]:
    for item in filter(None, text.split("; ")):
        name, value = item.split("=")
        yield name, value


def _rolls_in(text: str) -> Iterator[tuple[Slot, Called]]:
    for slot, roll in _items(text):
        key, index = slot.split("/")
        faces = tuple(map(int, roll.rstrip(",").split(",")))
        yield (key, int(index)), faces if "," in roll else faces[0]


def _throws_in(text: str) -> Iterator[Throw]:
    for slot, faces in _rolls_in(text):
        yield Throw(slot, (faces,) if isinstance(faces, int) else faces)


def _command_out(command: Command) -> Table:
    table = {
        "verb": command.verb,
        "force": command.force,
        "regroups": command.regroups,
        "flags": sorted(command.flags),
        "people": "; ".join(f"{name}={_numbers(ids)}" for name, ids in command.people.items()),
        "numbers": command.numbers,
        "amounts": {name: str(pool) for name, pool in command.amounts.items()},
        "texts": command.texts,
        "lists": command.lists,
        "keys": command.keys,
        "rolls": _rolls_out(command.rolls.items()),
    }
    return _filled_in(table)


def _command_in(table: Table) -> Command:
    people = {
        name: tuple(map(int, ids.split(","))) for name, ids in _items(table.get("people", ""))
    }
    others = {name: value for name, value in table.items() if name not in ("people", "rolls")}
    rolls = dict(_rolls_in(table.get("rolls", "")))
    return Command(**_fields_in(others, Command), people=people, rolls=rolls)


def event_in(table: Table, kind: type[Combatant]) -> Event:
    try:
        line = _structure(table["command"], str, "command")
        command, fate = _command_in(table.get("given", {})), table.get("fate", "as given")
        if line and not command.verb:
            command, fate = Command(line.removeprefix("force ").partition(" ")[0]), "format 1"
        return Event(
            command,
            line,
            tuple(_structure(entry, Entry, "log") for entry in table.get("log", ())),
            clock_in(table.get("clock", {})),
            {
                int(who): _fields_in(fields, kind)
                for who, fields in table.get("changed", {}).items()
            },
            tuple(combatant_in(who, kind) for who in table.get("added", ())),
            tuple(map(int, table.get("removed", ()))),
            int(table.get("take", 0)),
            tuple(_throws_in(table.get("dice", ""))),
            _fetched(table.get("fetched", {}), lambda member: combatant_in(member, kind)),
            {int(step): event_in(each, kind) for step, each in table.get("revised", {}).items()},
            _structure(fate, Fate, "fate"),
            dict(table.get("rules", {})),
            str(table.get("corrects", "")),
            tuple(combatant_in(who, kind) for who in table.get("absentees", ())),
        )
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise Refusal(f"{error} is not as the tracker wrote it") from None
