"""Converts combatants and events to and from the plain tables of a save, with cattrs.

Reading is strict: an unknown key or a value of the wrong type is refused. A value that is at its
default is not written.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any, Literal, NewType, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from tracker.model.combatant import Combatant, Condition, Status
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import CalledRoll, Pool, write_roll
from tracker.model.dice.rolls import RollSlot, ThrownDice
from tracker.model.events import Entry, Event
from tracker.model.fight import EVENT_FIELDS, Fight
from tracker.model.keys import Table, one_of
from tracker.model.refusal import Refusal, suggest
from tracker.model.text import printable, quote_briefly
from tracker.model.turn_order import Place
from tracker.rules.cast_members import MEMBER_KEY

_converter = cattrs.Converter(forbid_extra_keys=True, omit_if_default=True)
_SCALARS = {int: "a whole number", bool: "true or false", str: "text in quotes"}
_NumberKey = NewType("_NumberKey", int)  # TOML's keys are always text
_People = NewType("_People", str)  # a command's ids, by parameter
_EVENT_KEYS = {"line": "command", "command": "given"}  # the fields that a save names differently
_EMPTY_EVENT = Event()
# cattrs forgets its generated code whenever it meets a new type, and making it again is slow.
_reader_for = cache(_converter.get_structure_hook)
_writer_for = cache(_converter.get_unstructure_hook)


def to_table(value: Any, kind: Any = None) -> Any:
    return _writer_for(kind or value.__class__)(value)


def from_table(table: object, kind: Any, place: str = "") -> Any:
    """Return a value of the given type, or refuse with each fault and the key that has it."""
    try:
        return _reader_for(kind)(table, kind)
    except Exception as error:  # cattrs passes on whatever a hook raised
        faults = (
            each.rpartition(" @ $") for each in cattrs.transform_error(error, "$", _describe_error)
        )
        raise Refusal(
            *(f"{place}{keys}: {cause}".lstrip(".: ") for cause, _, keys in faults)
        ) from None


def _describe_error(error: BaseException, _: object) -> str:
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        key = min(error.extra_fields)
        known = attrs.fields_dict(error.cl) if attrs.has(error.cl) else error.cl.__annotations__
        return f"`{key[:60]}` is an unknown key. {suggest(key, known)}"
    if isinstance(error, KeyError):
        return f"{error} is missing"
    if isinstance(error, Refusal):
        return str(error)
    cause = error if isinstance(error, ValueError) else "It has the wrong shape"
    return f"{cause}. Write it as the others are written."


def _register(kind: Any, read: Callable[[Any], Any], write: Callable[[Any], Any]) -> None:
    _converter.register_structure_hook_func(lambda it: it == kind, lambda value, _: read(value))
    _converter.register_unstructure_hook_func(lambda it: it == kind, write)


def _field_types(cls: Any) -> Table:
    return {each.name: each.type for each in attrs.fields(attrs.resolve_types(cls))}


def _is_combatant(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Combatant)


class _Fields:
    """The type of a dict that may hold any of a subclass's annotations as its keys.

    A TypedDict would do, but cattrs is slow to generate code for one with as many keys as a
    combatant has, and that code then looks for every key in every event.
    """


def _table_type(types: Table) -> Any:
    return type("Fields", (_Fields,), {"__annotations__": types})


def _is_fields(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, _Fields)


@cache  # by the key, because a type such as `Annotated[...]` is slow to hash
def _field_reader(kind: type, key: str) -> Any:
    return _reader_for(kind.__annotations__[key])


def _read_fields(table: Table, kind: type) -> Table:
    types, found, errors = kind.__annotations__, {}, list[Exception]()
    if unknown := table.keys() - types.keys():
        errors.append(cattrs.ForbiddenExtraKeysError("", kind, unknown))
    for key in (key for key in table if key in types):
        try:
            found[key] = _field_reader(kind, key)(table[key], types[key])
        except Exception as error:
            error.add_note(cattrs.AttributeValidationNote("", key, types[key]))
            errors.append(error)
    if errors:
        raise cattrs.ClassValidationError("", errors, kind)
    return found


def _fields_writer(kind: type) -> Callable[[Table], Table]:
    types = kind.__annotations__
    return lambda values: {key: to_table(value, types[key]) for key, value in values.items()}


_converter.register_structure_hook_func(_is_fields, _read_fields)
_converter.register_unstructure_hook_factory(_is_fields, _fields_writer)


def _with_first(keys: str, table: Table) -> Table:
    """Return the table with the given keys, where it has them, before the others."""
    return {key: table[key] for key in keys.split() if key in table} | table


# Plain values.


def _read_scalar(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise Refusal(f"{quote_briefly(value)} is not {_SCALARS[kind]}")
    return printable(value) if isinstance(value, str) else value


def _is_literal(kind: Any) -> bool:
    return get_origin(kind) is Literal


def _choice_reader(choices: Iterable[object]) -> Callable[[object, object], object]:
    exact, read = {each: each for each in choices}, one_of(choices)
    return lambda value, _: exact.get(value) or read(value)


for _scalar in _SCALARS:
    _converter.register_structure_hook(_scalar, _read_scalar)
_converter.register_structure_hook(Status, _choice_reader(Status))
_converter.register_structure_hook_factory(_is_literal, lambda kind: _choice_reader(get_args(kind)))
_converter.register_structure_hook(Pool, lambda value, _: Pool.parse(str(value)))
_converter.register_unstructure_hook(Pool, str)
_register(_NumberKey, int, str)


# tomli_w gives each number of a list a line of its own, which would treble the size of an event.
# So dice, ids, losses and the turn order are each stored as one short string.


def _read_order(text: str) -> tuple[Place, ...]:
    try:
        return tuple(Place(*map(int, each.split("@"))) for each in text.split())
    except (ValueError, TypeError, AttributeError):
        raise Refusal('write each place as id@initiative, like "2@15 1@9"') from None


def _read_losses(text: str) -> tuple[tuple[int, int], ...]:
    try:
        return tuple((int(a), int(b)) for a, b in (each.split(":") for each in text.split()))
    except (ValueError, AttributeError):
        raise Refusal('write each as round:fallen, like "1:4 2:3"') from None


def _key_value_pairs(text: str) -> list[list[str]]:
    return [item.split("=") for item in text.split("; ") if item]


def _read_numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.rstrip(",").split(",")))


def _read_slot(text: str) -> RollSlot:
    key, index = text.split("/")
    return key, int(index)


def _read_rolls(text: str) -> dict[RollSlot, CalledRoll]:
    return {
        _read_slot(slot): _read_numbers(it) if "," in it else int(it)
        for slot, it in _key_value_pairs(text)
    }


def _write_rolls(rolls: Iterable[tuple[RollSlot, CalledRoll]]) -> str:
    return "; ".join(f"{key}/{index}={write_roll(called)}" for (key, index), called in rolls)


def _read_throws(text: str) -> tuple[ThrownDice, ...]:
    return tuple(
        ThrownDice(_read_slot(slot), _read_numbers(faces)) for slot, faces in _key_value_pairs(text)
    )


def _read_people(text: str) -> dict[str, tuple[int, ...]]:
    return {name: _read_numbers(ids) for name, ids in _key_value_pairs(text)}


def _write_people(people: Mapping[str, Iterable[int]]) -> str:
    return "; ".join(f"{name}={','.join(map(str, ids))}" for name, ids in people.items())


_register(_People, _read_people, _write_people)
_register(tuple[Place, ...], _read_order, lambda order: " ".join(f"{a}@{b}" for a, b in order))
_register(tuple[tuple[int, int], ...], _read_losses, lambda it: " ".join(f"{a}:{b}" for a, b in it))
_register(tuple[ThrownDice, ...], _read_throws, _write_rolls)
_register(Mapping[RollSlot, CalledRoll], _read_rolls, lambda rolls: _write_rolls(rolls.items()))


# Classes. A factory is called, and its code is generated, only when the class is first needed.

Clock = _table_type({name: it for name, it in _field_types(Fight).items() if name in EVENT_FIELDS})


def _make_writer(cls: Any, **fields: Any) -> Callable[[Any], Table]:
    return make_dict_unstructure_fn(cls, _converter, _cattrs_omit_if_default=True, **fields)


@_converter.register_structure_hook_factory(lambda kind: kind is Condition)
def _condition_reader(cls: Any) -> Any:
    """A hand edit may give a condition as its text alone."""
    read = make_dict_structure_fn(cls, _converter)
    return lambda value, _: read({"text": value} if isinstance(value, str) else value, cls)


@_converter.register_structure_hook_factory(lambda kind: kind is Entry)
def _entry_reader(cls: Any) -> Any:
    """Format 2 repeated the dice of an entry's working under `rolls`, which is not needed."""
    read = make_dict_structure_fn(cls, _converter)
    return lambda table, _: read({key: table[key] for key in table if key != "rolls"}, cls)


@cache
def _combatant_fields(cls: Any) -> Any:
    return _table_type(_field_types(cls))


@_converter.register_structure_hook_factory(_is_combatant)
def _combatant_reader(cls: Any) -> Any:
    def read(table: Table, _: object) -> Any:
        values = _read_fields(table, _combatant_fields(cls))
        return cls(id=values.pop("id"), name=values.pop("name"), **values)

    return read


@_converter.register_unstructure_hook_factory(_is_combatant)
def _combatant_writer(cls: Any) -> Any:
    """Health and status are always written, so that a hand edit has a line to change."""
    write = _make_writer(cls)

    def with_health(who: Combatant) -> Table:
        health = ("standing", "count") if who.count else ("hp", "max_hp")
        head = {"id": who.id, "name": who.name, "side": who.side, "status": who.status.value}
        return head | {name: getattr(who, name) for name in health} | write(who)

    return with_health


@_converter.register_structure_hook_factory(lambda kind: kind is Command)
def _command_reader(cls: Any) -> Any:
    stored = _table_type(_field_types(cls) | {"people": _People})
    return lambda table, _: cls(**_read_fields(table, stored))


@_converter.register_unstructure_hook_factory(lambda kind: kind is Command)
def _command_writer(cls: Any) -> Any:
    people, flags = override(unstruct_hook=_write_people), override(unstruct_hook=sorted)
    write = _make_writer(cls, people=people, flags=flags)
    return lambda command: _with_first("verb force regroups flags", write(command))


def _with_members(convert: Callable[[Any], Any], fetched: Mapping[str, list[Table]]) -> Table:
    """Fetched tables are plain data already, except where one holds a member of a cast."""
    return {
        name: [
            it | {MEMBER_KEY: convert(it[MEMBER_KEY])} if MEMBER_KEY in it else dict(it)
            for it in tables
        ]
        for name, tables in fetched.items()
    }


@cache
def event_type(system: Any) -> Any:
    """Return the type to convert a game's events as, since they hold its class of combatant."""
    combatant = system.combatant
    game_event: Any = NewType("game_event", Event)  # type: ignore[misc]
    fetched: Any = NewType("fetched", Table)  # type: ignore[misc]
    types = _field_types(Event) | {
        "clock": Clock,
        "changed": Mapping[_NumberKey, _combatant_fields(combatant)],  # type: ignore[misc]
        "added": tuple[combatant, ...],  # type: ignore[valid-type]
        "absentees": tuple[combatant, ...],  # type: ignore[valid-type]
        "revised": Mapping[_NumberKey, game_event],
        "fetched": fetched,
    }
    names = {_EVENT_KEYS.get(name, name): name for name in types}  # by their keys in a save
    stored = _table_type({key: types[name] for key, name in names.items()})

    def read(table: Table) -> Event:
        values = _reader_for(stored)(table, stored)
        event = Event(**{names[key]: value for key, value in values.items()})
        if "command" not in table:
            raise KeyError("command")
        if event.line and not event.command.verb:  # format 1 stored only the line
            verb = event.line.removeprefix("force ").partition(" ")[0]
            return attrs.evolve(event, command=Command(verb), fate="format 1")
        return event

    def write(event: Event) -> Table:
        if event.fate == "format 1":
            event = attrs.evolve(event, command=NO_COMMAND, fate="as given")
        values = {
            key: value
            for key, name in names.items()
            if (value := getattr(event, name)) != getattr(_EMPTY_EVENT, name) or key == "command"
        }
        order = "command fate take removed given dice fetched rules clock changed added corrects"
        return _with_first(f"{order} absentees", to_table(values, stored))

    read_member = partial(from_table, kind=combatant)
    _register(fetched, partial(_with_members, read_member), partial(_with_members, to_table))
    _register(game_event, read, write)
    return game_event
