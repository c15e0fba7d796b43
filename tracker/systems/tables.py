"""A system's tables: shipped as TOML, and overlaid by an encounter's `[rules]`."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from tracker.core import keys
from tracker.core.keys import Key, Table
from tracker.core.language.phrase import Cure
from tracker.core.text import keyword


@cache
def shipped(package: str, *names: str) -> Table:
    texts = ((files(package) / name).read_text(encoding="utf-8") for name in names)
    return {key: value for text in texts for key, value in tomllib.loads(text).items()}


def overlay(base: Table, house: object, known: Sequence[Key], foreign: Cure) -> tuple[Table, Table]:
    """The rules as read, and as they are stored. Rows replace rows; lists replace lists."""
    merged = dict(base)
    for name, value in keys.tidy(house).items():
        if isinstance(value, Mapping) and isinstance(base.get(name), Mapping):
            replaced = {keyword(row) for row in value}
            kept = {row: old for row, old in base[name].items() if keyword(row) not in replaced}
            value = {**kept, **value}
        merged[name] = value
    return keys.read_table(merged, known, lambda word: foreign(word, "rule")), merged
