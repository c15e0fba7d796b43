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
from tracker.model.text import normalize_keyword
from tracker.storage import files, locations

_BARE_LINE_FEED = re.compile(r"(?<!\r)\n")


def save_house_rules(system: str, house: Mapping[str, Any]) -> None:
    """Store house rules in the GM's own file, so that they hold for every encounter of a game."""
    path = locations.folder("rules") / f"{system}.toml"
    change(path, house, check=systems.load(system).with_house_rules)


def change(
    path: Path, entries: Mapping[str, Any], depth: int = 2, check: Callable[[Table], object] = dict
) -> None:
    """Set some entries of a TOML file, and leave every other byte as it is.

    An entry of None is removed. Tables are merged down to `depth` levels, and replaced below that.
    If `check` refuses the resulting tables, nothing is written.
    """
    with files.faults_in(path):
        data = files.read_if_present(path)
        wanted = files.parse_toml(data)
        _merge(wanted, entries, depth, lambda parent, value: value)
        check(wanted)
        text = _edited_text(data, entries, depth, wanted)
        if max(len(data), len(text.encode())) > limits.ENCOUNTER_BYTES:
            raise Refusal(f"It would pass {limits.ENCOUNTER_BYTES // 10**6} MB. Shorten it.")
    files.write_text(path, text, overwrite=True)


def _edited_text(data: bytes, entries: Mapping[str, Any], depth: int, wanted: Table) -> str:
    import tomlkit

    def make_item(parent: object, value: object) -> object:
        # A new header in the middle of a file would take in the keys that come after it.
        if not isinstance(value, Mapping):
            return value
        at_the_top = isinstance(parent, tomlkit.TOMLDocument)
        table = tomlkit.table() if at_the_top else tomlkit.inline_table()
        for name, each in value.items():
            table[name] = make_item(table, each)
        return table

    old = data.decode("utf-8-sig")
    byte_order_mark = "\ufeff" if data.startswith(codecs.BOM_UTF8) else ""
    # tomlkit mishandles some layouts, so its work is read back before it is trusted.
    with suppress(Refusal, tomlkit.exceptions.TOMLKitError, ValueError):
        document = tomlkit.parse(old if old.endswith("\n") or not old else f"{old}\n")
        _merge(document, entries, depth, make_item)
        text = document.as_string()
        if "\r\n" in old and not _BARE_LINE_FEED.search(old):
            text = _BARE_LINE_FEED.sub("\r\n", text)
        if _without_empty(files.parse_toml(text.encode())) == _without_empty(wanted):
            return byte_order_mark + text
    raise Refusal("Its layout would not survive the change. Make that one in a text editor.")


def _merge(
    table: Any, entries: Mapping[str, Any], depth: int, make_item: Callable[[Any, Any], Any]
) -> None:
    """Below `depth`, a table is replaced. That is done key by key, so that its comments stay."""
    spellings = {normalize_keyword(each): each for each in table}
    gone = spellings.keys() - map(normalize_keyword, entries) if depth < 1 else ()
    for name, value in entries.items():
        name = spellings.get(normalize_keyword(name), name)
        if value is None:
            table.pop(name, None)
        elif isinstance(value, Mapping) and isinstance(table.get(name), Mapping):
            _merge(table[name], value, depth - 1, make_item)
        elif name not in table or table[name] != value:
            table[name] = make_item(table, _without_empty(value) if depth > 1 else value)
    for each in gone:
        del table[spellings[each]]


def _without_empty(value: Any) -> Any:
    """Drop None and empty tables, since a table of dotted keys vanishes with its last key."""
    if not isinstance(value, Mapping):
        return value
    inner = {name: _without_empty(each) for name, each in value.items()}
    return {name: each for name, each in inner.items() if each not in (None, {})}
