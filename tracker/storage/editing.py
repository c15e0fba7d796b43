"""Changing a few entries of a file that the GM may have laid out by hand."""

import codecs
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tracker import systems
from tracker.model import limits
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import keyword
from tracker.rules.system import read_rules
from tracker.storage import files, locations

_BARE_LINE_FEED = re.compile(r"(?<!\r)\n")


def keep_rules(system: str, house: Mapping[str, Any]) -> None:
    """For every encounter of a game."""
    path = locations.folder("rules") / f"{system}.toml"
    change(path, house, read=lambda table: read_rules(systems.load(system), table))


def change(
    path: Path, entries: Mapping[str, Any], depth: int = 2, read: Callable[[Table], object] = dict
) -> None:
    """Set these, and leave every other byte. So many levels of tables merge; None removes.

    `read` is the file's own reader. If it refuses the result, nothing is written.
    """
    try:
        data = files.read_bytes(path, limits.ENCOUNTER_BYTES) if files.signature(path) else b""
        wanted = files.parse(files.decode(data))
        _merge(wanted, entries, depth, lambda parent, value: value)
        read(wanted)
        text = _edited(data, entries, depth, wanted)
        if max(len(data), len(text.encode())) > limits.ENCOUNTER_BYTES:
            raise Refusal(f"It would pass {limits.ENCOUNTER_BYTES // 10**6} MB. Shorten it.")
    except Refusal as refusal:
        raise refusal.at(path) from None
    files.write_text(path, text, overwrite=True)


def _edited(data: bytes, entries: Mapping[str, Any], depth: int, wanted: Table) -> str:
    import tomlkit

    def new(parent: object, value: object) -> object:
        # A new header in the middle of a file would take in the keys that come after it.
        if not isinstance(value, Mapping):
            return value
        at_the_top = isinstance(parent, tomlkit.TOMLDocument)
        table = tomlkit.table() if at_the_top else tomlkit.inline_table()
        for name, each in value.items():
            table[name] = new(table, each)
        return table

    old = data.decode("utf-8-sig")
    mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) else ""
    # tomlkit mishandles some layouts, so its work is read back before it is trusted.
    with suppress(Refusal, tomlkit.exceptions.TOMLKitError, ValueError):
        document = tomlkit.parse(old if old.endswith("\n") or not old else f"{old}\n")
        _merge(document, entries, depth, new)
        text = document.as_string()
        if "\r\n" in old and not _BARE_LINE_FEED.search(old):
            text = _BARE_LINE_FEED.sub("\r\n", text)
        if _filled(files.parse(text)) == _filled(wanted):
            return mark + text
    raise Refusal("Its layout would not survive the change. Make that one in a text editor.")


def _merge(
    table: Any, entries: Mapping[str, Any], depth: int, new: Callable[[Any, Any], Any]
) -> None:
    """Below `depth` a table replaces a table, yet key by key, so that its comments stay."""
    spellings = {keyword(each): each for each in table}
    gone = spellings.keys() - map(keyword, entries) if depth < 1 else ()
    for name, value in entries.items():
        name = spellings.get(keyword(name), name)
        if value is None:
            table.pop(name, None)
        elif isinstance(value, Mapping) and isinstance(table.get(name), Mapping):
            _merge(table[name], value, depth - 1, new)
        elif name not in table or table[name] != value:
            table[name] = new(table, _filled(value) if depth > 1 else value)
    for each in gone:
        del table[spellings[each]]


def _filled(value: Any) -> Any:
    """Without what is empty: a table of dotted keys goes with its last key."""
    if not isinstance(value, Mapping):
        return value
    inner = {name: _filled(each) for name, each in value.items()}
    return {name: each for name, each in inner.items() if each not in (None, {})}
