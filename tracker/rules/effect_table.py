"""The table of effects: named conditions, such as "burning", that every game has."""

from functools import cache
from pathlib import Path

import tomli

from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import match_name

SOURCES_SIDE = "source"  # as an effect's `side`, it means the side of whoever caused it
SWITCHES = ("skip", "disarm", "holds", "wakes", "secret", "stack")
OPTIONS = (
    Key("turns", keys.number(1)),
    Key("rounds", keys.number(1)),
    Key("bonus", keys.number(0, 10)),
    Key("penalty", keys.number(0, 10)),
    Key("cover", keys.number(0, 10)),
    Key("damage", keys.dice),
    Key("heal", keys.dice),
    Key("side", keys.side),
    *(Key(name, keys.flag) for name in SWITCHES),
)
KEY = Key("effects", keys.named_rows(lambda row: keys.read_table(row, OPTIONS)))


@cache
def default_rows(points_a_die: int) -> Table:
    """Return the built-in effects, with bonus and penalty dice converted to the game's units."""
    rows = tomli.loads(Path(__file__).with_name("effects.toml").read_text("utf-8"))["effects"]
    return {
        name: {
            key: it * points_a_die if key in ("bonus", "penalty") else it for key, it in row.items()
        }
        for name, row in rows.items()
    }


def names(fight: Fight) -> list[str]:
    return [keys.name(name).casefold() for name in fight.tables["effects"]]


def is_timed(options: Table) -> bool:
    return "turns" in options or "rounds" in options


def look_up(fight: Fight, word: str, rounds: int = 0) -> tuple[str, Table]:
    """Return an effect's full name and its options. It lasts `rounds` if it has no duration."""
    name = match_name(word, names(fight), "effect")
    raw = list(fight.tables["effects"].values())[names(fight).index(name)]
    options = keys.read_table(raw, OPTIONS)
    return name, options | {"rounds": rounds} if rounds and not is_timed(options) else options
