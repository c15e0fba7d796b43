"""Readers for the keys of a file. A reader turns what was typed into a value, or refuses it."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

import tomli

from tracker.model.keys import Key, Table, read_table
from tracker.model.keys import Reader as Reader
from tracker.model.keys import amount as amount
from tracker.model.keys import choice_key as choice_key
from tracker.model.keys import flag as flag
from tracker.model.keys import line as line
from tracker.model.keys import list_of as list_of
from tracker.model.keys import name as name
from tracker.model.keys import named_rows as named_rows
from tracker.model.keys import number as number
from tracker.model.keys import number_or_text as number_or_text
from tracker.model.keys import one_of as one_of
from tracker.model.keys import prose as prose
from tracker.model.keys import require as require
from tracker.model.keys import require_distinct as require_distinct
from tracker.model.refusal import Faults as Faults
from tracker.rules.from_keys import adjust_to_new_maximum, require_at_most


def table(
    *known: Key, required: Sequence[str] = (), advice: Callable[[str], str] = lambda key: ""
) -> Reader[Table]:
    """Return a reader for a table with these keys. `advice` may explain an unknown key."""
    return lambda raw: require(read_table(raw, known, advice), *required)


def amount_left(values: Table, key: str, left: int, old_max: int, new_max: int) -> int:
    """Return what is left of a resource after an edit, which may have given it as `key`.

    If it was not given, a rise in the maximum is added to it, and a fall only caps it.
    """
    left = values.get(key, adjust_to_new_maximum(left, old_max, new_max))
    return require_at_most(key, left, new_max)


@cache
def load_toml(package: str, *filenames: str) -> Table:
    """Return the merged contents of TOML files that a package ships beside its code."""
    folder = Path(import_module(package).__path__[0])
    texts = ((folder / each).read_text(encoding="utf-8") for each in filenames)
    return {key: value for text in texts for key, value in tomli.loads(text).items()}
