"""The keys that read the game's settings and tables."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any, TypeVar

from tracker.api import Key, Pool, Refusal, Table, keys
from tracker.api.keys import Reader

from . import weapons
from .character import NO_DEFENSE, SCORES, Cell
from .experience import MAX_EXPERIENCE, MAX_LEVEL
from .units import SIGNED, read_fraction, read_positive

T = TypeVar("T")

SHIPPED_TABLES = keys.load_toml(__package__, "tables.toml", "powers.toml")
COLUMNS = tuple(SHIPPED_TABLES["scores"])


def _cell(read: Reader[T]) -> Reader[Cell[T]]:
    """Return a reader for a value that may end in "?", which marks it as unconfirmed."""

    def read_cell(raw: object) -> Cell[T]:
        text = str(raw).strip()
        return Cell(read(text.removesuffix("?")), unconfirmed=text.endswith("?"))

    return read_cell


def _at_least(count: int, read: Reader[T]) -> Reader[tuple[T, ...]]:
    """Return a reader for a list of `count` items or more."""

    def read_list(raw: object) -> tuple[T, ...]:
        if len(items := keys.list_of(read, 1_000)(raw)) < count:
            raise Refusal(f"It is too short. Give at least {count}.")
        return items

    return read_list


def _all_of(*known: Key) -> Reader[Table]:
    """Return a reader for a table in which every key is required."""
    return keys.table(*known, required=[key.name for key in known])


def _pairs(first: Key, second: Key) -> Reader[tuple[tuple[Any, Any], ...]]:
    """Return a reader for a list of tables, each of which becomes a pair of values."""
    as_pair = itemgetter(first.name, second.name)
    return _at_least(1, lambda raw: as_pair(_all_of(first, second)(raw)))


def _read_score_change(raw: object) -> Pool:
    return keys.amount()(raw) if "d" in str(raw).lower() else Pool(plus=SIGNED(raw))


def _check_damage(raw: object) -> object:
    """Check a power's damage, but keep it as written: `weapons.read` reads it when it is gained."""
    weapons.read_damage(raw)
    return raw


_read_power = keys.table(
    Key("name", keys.name),
    Key("text", keys.prose),
    Key("move", keys.number(-10_000, 10_000)),
    *(Key(score, _read_score_change) for score in SCORES),
    Key("weight", read_positive),
    Key("armor", keys.number()),
    Key("defense", keys.name),
    Key("damage", _check_damage),
    *(key for key in weapons.KEYS if key.name not in ("name", "damage")),
    required=["name"],
)


def _read_to_hit_row(raw: object) -> Mapping[str, int]:
    return keys.require(keys.named_rows(SIGNED)(raw), NO_DEFENSE)


def _read_levels(raw: object) -> Mapping[int, int]:
    rows = keys.named_rows(keys.number(0, MAX_EXPERIENCE))(raw)
    given = {keys.number(1, MAX_LEVEL)(level): needed for level, needed in rows.items()}
    levels = dict(sorted(({1: 0} | given).items()))
    needs = list(levels.values())
    if list(levels) != list(range(1, len(levels) + 1)) or needs != sorted(set(needs)):
        raise Refusal(
            "Give every level from 2 up, each with more experience than the last: 2 = 2000."
        )
    return levels


_RANGE = _at_least(2, keys.number(1))
RULE_KEYS = (
    keys.choice_key("basic_hits_round", ("down", "up"), "weight ÷ 50; published sheets round up"),
    Key("hth_to_hit", SIGNED),
    Key("action_cost", keys.number()),
    Key("hth", _pairs(Key("carry", keys.number(1)), Key("damage", _cell(keys.amount())))),
    Key("agility_for_weight", _pairs(Key("weight", keys.number(1)), Key("change", SIGNED))),
    Key(
        "builds", keys.named_rows(_all_of(Key("height", _RANGE), Key("weight", _RANGE))), rare=True
    ),
    Key(
        "scores", _all_of(*(Key(column, _at_least(2, _cell(read_fraction))) for column in COLUMNS))
    ),
    Key("beyond", _all_of(*(Key(column, read_fraction) for column in COLUMNS))),
    Key("powers", keys.named_rows(_at_least(1, _read_power))),
    Key("weaknesses", _at_least(1, _read_power)),
    Key("to_hit", keys.named_rows(_read_to_hit_row)),
    Key("levels", _read_levels),
    Key("levels_a_point", keys.number(1)),
)
