"""Readers for the keys of a file. A reader turns what was typed into a value, or refuses it."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

import tomli

from tracker.model import keys as _keys
from tracker.model import refusal as _refusal
from tracker.model.keys import Key, Table
from tracker.model.keys import Reader as Reader
from tracker.rules import from_keys as _from_keys

Faults = _refusal.Faults  # collects several refusals, so that they are shown together

line, flag, number, amount = _keys.line, _keys.flag, _keys.number, _keys.amount
name = _keys.name  # a line that is not empty
prose = _keys.prose  # text of several lines
one_of = _keys.one_of  # one_of(words) reads one of the words
list_of = _keys.list_of  # list_of(reader) reads a list, or a line with commas
named_rows = (
    _keys.named_rows
)  # named_rows(reader) reads a table whose keys are names that the GM chose

choice_key = _keys.choice_key  # choice_key(name, words) is a key whose form offers the words
require = _keys.require  # require(values, *names) refuses a table that lacks one of the keys
require_distinct = _keys.require_distinct  # refuses a list of names in which one appears twice
number_or_text = _keys.number_or_text  # as a key's `write`, it leaves the quotes off a number


def table(
    *known: Key, required: Sequence[str] = (), advice: Callable[[str], str] = lambda key: ""
) -> Reader[Table]:
    """Return a reader for a table with these keys. `advice` may explain an unknown key."""
    return lambda raw: require(_keys.read_table(raw, known, advice), *required)


def amount_left(values: Table, key: str, left: int, old_max: int, new_max: int) -> int:
    """Return what is left of a resource after an edit, which may have given it as `key`.

    If it was not given, a rise in the maximum is added to it, and a fall only caps it.
    """
    left = values.get(key, _from_keys.adjust_to_new_maximum(left, old_max, new_max))
    return _from_keys.require_at_most(key, left, new_max)


@cache
def load_toml(package: str, *filenames: str) -> Table:
    """Return the merged contents of TOML files that a package ships beside its code."""
    texts = ((files(package) / each).read_text(encoding="utf-8") for each in filenames)
    return {key: value for text in texts for key, value in tomli.loads(text).items()}
