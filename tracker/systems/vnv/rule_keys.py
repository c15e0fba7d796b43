"""How the game's tables are read."""

from collections.abc import Mapping
from typing import Any, TypeVar

from tracker.model import keys
from tracker.model.dice.pool import Pool
from tracker.model.keys import Key, Reader, Table
from tracker.model.refusal import Refusal
from tracker.systems.vnv import weapons
from tracker.systems.vnv.character import NO_DEFENSE, SCORES, Cell
from tracker.systems.vnv.units import SIGNED, fraction, positive

T = TypeVar("T")

COLUMNS = (
    *SCORES[:4],
    "heal",
    "accuracy",
    "damage_agility",
    "damage_intelligence",
    "detect_hidden",
    "detect_danger",
    "reaction",
)


def _cell(read: Reader[T]) -> Reader[Cell[T]]:
    return lambda raw: Cell(
        read(str(raw).strip().removesuffix("?")), str(raw).strip().endswith("?")
    )


def _at_least(count: int, read: Reader[T]) -> Reader[tuple[T, ...]]:
    def checked(raw: object) -> tuple[T, ...]:
        if len(items := keys.many(read, 1_000)(raw)) < count:
            raise Refusal(f"It is too short. Give at least {count}.")
        return items

    return checked


def _whole(*known: Key) -> Reader[Table]:
    return lambda raw: keys.require(keys.read_table(raw, known), *(key.name for key in known))


def _pair(first: Key, second: Key) -> Reader[tuple[Any, Any]]:
    def read(raw: object) -> tuple[Any, Any]:
        values = _whole(first, second)(raw)
        return values[first.name], values[second.name]

    return read


def _change(raw: object) -> Pool:
    return keys.dice(raw) if "d" in str(raw).lower() else Pool(plus=SIGNED(raw))


def _entry(raw: object) -> Table:
    """A power. Its attack stays as it was written, since that needs the other tables."""
    known = (
        Key("name", keys.name),
        Key("text", keys.prose),
        Key("move", keys.number(-10_000, 10_000)),
        *(Key(score, _change) for score in SCORES),
        Key("weight", positive),
        Key("armor", keys.number()),
        Key("defense", keys.name),
        *weapons.KEYS,
    )
    entry = keys.require(keys.read_table(raw, known), "name")
    return entry | {"damage": keys.tidy(raw)["damage"]} if "damage" in entry else entry


def _to_hit_row(raw: object) -> Mapping[str, int]:
    return keys.require(keys.rows(SIGNED)(raw), NO_DEFENSE)


def _levels(raw: object) -> Mapping[int, int]:
    rows = keys.rows(keys.number(0, 10**9))(raw)
    levels = dict(
        sorted(
            {1: 0, **{keys.number(1, 1_000)(level): need for level, need in rows.items()}}.items()
        )
    )
    needs = list(levels.values())
    if list(levels) != list(range(1, len(levels) + 1)) or needs != sorted(set(needs)):
        raise Refusal(
            "Give every level from 2 up, each with more experience than the last: 2 = 2000."
        )
    return levels


_RANGE = _at_least(2, keys.number(1))
RULE_KEYS = (
    keys.choice("basic_hits_round", ("down", "up"), "weight ÷ 50; published sheets round up"),
    Key("hth_to_hit", SIGNED),
    Key("action_cost", keys.number()),
    Key("hth", _at_least(1, _pair(Key("carry", keys.number(1)), Key("damage", _cell(keys.dice))))),
    Key(
        "agility_for_weight",
        _at_least(1, _pair(Key("weight", keys.number(1)), Key("change", SIGNED))),
    ),
    Key("builds", keys.rows(_whole(Key("height", _RANGE), Key("weight", _RANGE))), rare=True),
    Key("scores", _whole(*(Key(column, _at_least(2, _cell(fraction))) for column in COLUMNS))),
    Key("beyond", _whole(*(Key(column, fraction) for column in COLUMNS))),
    Key("powers", keys.rows(_at_least(1, _entry))),
    Key("weaknesses", _at_least(1, _entry)),
    Key("to_hit", keys.rows(_to_hit_row)),
    Key("levels", _levels),
    Key("levels_a_point", keys.number(1)),
)
