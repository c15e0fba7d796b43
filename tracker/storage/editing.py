"""Changing a few entries of a file that the GM may have laid out by hand."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tracker.core import limits
from tracker.core.refusal import Refusal
from tracker.core.text import keyword
from tracker.storage import files, places


def keep_rules(system: str, house: Mapping[str, Any]) -> None:
    """For every encounter of a game."""
    change(places.folder("rules") / f"{system}.toml", house)


def change(path: Path, entries: Mapping[str, Any], depth: int = 2) -> None:
    """Set these and leave the rest, comments too. So many levels of tables merge; None removes."""
    import tomlkit

    try:
        text = (
            files.decode(files.read_bytes(path, limits.ENCOUNTER_BYTES))
            if files.signature(path)
            else ""
        )
        files.parse(text)
    except Refusal as refusal:
        raise refusal.at(path) from None
    document = tomlkit.parse(text)
    _merge(document, entries, depth)
    files.write_text(path, tomlkit.dumps(document), overwrite=True)


def _merge(table: Any, entries: Mapping[str, Any], depth: int) -> None:
    for name, value in entries.items():
        name = next((each for each in table if keyword(each) == keyword(name)), name)
        if value is None:
            table.pop(name, None)
        elif depth > 1 and isinstance(value, Mapping) and isinstance(table.get(name), Mapping):
            _merge(table[name], value, depth - 1)
        else:
            table[name] = value
