"""TOML in the shapes that people guess at, such as [[monster]] or [heroes.Ada]."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tracker.model import toml_text
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import normalize_keyword, one_line, plurals, quote_briefly
from tracker.notes import first_line
from tracker.notes.entries import HEAD_KEYS, Document, Entry, Part
from tracker.notes.lexicon import Lexicon
from tracker.notes.parts import read_line, read_value

_HEADER = re.compile(r"""^[ \t]*\[\[?[\w. "'-]+\]\]?[ \t]*(?:#.*)?$""", re.MULTILINE)
_PAIR = re.compile(r"^[ \t]*\w+[ \t]*=", re.MULTILINE)
_QUOTED_PAIR = re.compile(r"""^[ \t]*\w+[ \t]*=[ \t]*["'\[{]""", re.MULTILINE)


def has_our_layout(text: str) -> bool:
    return bool(re.search(r"(?im)^[ \t\[]*combatant[ \t]*[\]=.]", text))


def looks_like(text: str) -> bool:
    return bool(_QUOTED_PAIR.search(text) or (_HEADER.search(text) and _PAIR.search(text)))


def read(lexicon: Lexicon, text: str) -> Document:
    try:
        document, top = Document(), toml_text.parse(text)
    except Refusal as refusal:
        if looks_like(text):
            raise
        raise Refusal(f"{refusal} If these are plain notes, end the file's name in .txt.") from None
    try:
        remarks = list(_read_container(lexicon, document, top, "", {}))
    except RecursionError:
        raise Refusal("Its tables nest too deeply. Remove the extra ones.") from None
    for entry in document.entries[:1]:
        entry.add(*remarks)
    if has_our_layout(text):
        for entry in document.entries:
            entry.is_exact = not entry.defaults
    return document


def _is_combatant(lexicon: Lexicon, table: Table) -> bool:
    """Return whether a table has a combatant's values, and not only a title or other tables."""
    if any(isinstance(it, list) and _is_named(lexicon, it, name) for name, it in table.items()):
        return False
    return bool(set(map(lexicon.key_of, table)) - {None, "", "name", "notes", "side"})


def _is_named(lexicon: Lexicon, items: list[Any], label: str) -> bool:
    return lexicon.key_of(label) not in lexicon.list_keys and _holds_tables(items)


def _holds_tables(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_tables, value)))


def _side_of(lexicon: Lexicon, label: str) -> Table | None:
    words = (label, *plurals(label.casefold()))
    return next(filter(None, map(lexicon.heading, words)), None)


def _read_container(
    lexicon: Lexicon, document: Document, table: Table, path: str, defaults: Table
) -> Iterator[Part]:
    """Add the combatants in a table, at any depth. Yield whatever else it has, as remarks."""
    if _is_combatant(lexicon, table):
        head = {name: it for name, it in table.items() if normalize_keyword(name) in HEAD_KEYS}
        own = {name: it for name, it in table.items() if name not in head}
        _add_entry(lexicon, document, own, path, defaults)
        table = head
    for label, value in table.items():
        name, inner = HEAD_KEYS.get(normalize_keyword(label)), f"{path}.{label}".lstrip(".")
        side = _side_of(lexicon, label)
        is_own = normalize_keyword(label) in ("name", "title") and isinstance(value, str)
        if is_own and not defaults:
            document.head.setdefault("title", value)
        elif name and (name != "title" or isinstance(value, str)):
            document.head[name] = value
        elif isinstance(value, dict):
            yield from _read_container(lexicon, document, value, inner, side or defaults)
        elif isinstance(value, list) and (side or _holds_tables(value) or defaults):
            for number, item in enumerate(value, 1):
                place = f"{inner} {number}"
                if isinstance(item, dict):
                    _add_entry(lexicon, document, item, place, side or defaults, is_listed=True)
                else:
                    entry = document.add(Entry(place, [], side or defaults))
                    entry.add(*first_line.read(lexicon, one_line(str(item))))
        else:
            yield Part.remark(f"{label}: {value}")


def _add_entry(
    lexicon: Lexicon,
    document: Document,
    table: Table,
    place: str,
    defaults: Table,
    is_listed: bool = False,
) -> None:
    entry = document.add(Entry(place or "line 1", [], defaults))
    for label, value in table.items():
        entry.add(*_read_pair(lexicon, label, value))
    if not entry.name and not is_listed and "from" not in table:
        name = place.rpartition(".")[2]
        entry.add(Part(name, {"name": name}))


def _read_pair(lexicon: Lexicon, label: str, value: Any) -> Iterator[Part]:
    name = normalize_keyword(label)
    if name in lexicon.keys:
        with suppress(Refusal, ValueError, TypeError):
            lexicon.keys[name].read(value)
            yield lexicon.exact(name, value)
            return
    key = lexicon.key_of(label)
    if isinstance(value, list):
        for item in value:
            yield from _read_pair(lexicon, label, item)
    elif isinstance(value, dict) and key in lexicon.list_keys:
        yield from _read_items(lexicon, label, key or "", value)
    elif isinstance(value, dict) and key == "hp":  # as in { max = 24, current = 20 }
        for inner, item in value.items():
            yield from _read_pair(lexicon, f"{inner} hp", item)
    elif isinstance(value, dict):
        for inner, item in value.items():
            parts = list(_read_pair(lexicon, inner, item))
            phrase = read_line(lexicon, one_line(f"{inner} {item}")) if key == "" else parts
            yield from parts if any(it.is_understood for it in parts) else phrase
    elif key == "name" and name == "name":
        yield Part(str(value), fault=f"name: {quote_briefly(value)} is not a name.")
    else:
        yield from read_value(lexicon, label.replace("_", " "), one_line(str(value)))


def _read_items(lexicon: Lexicon, label: str, key: str, table: Table) -> Iterator[Part]:
    """Read one item that is written as a table, or several, as in { Swordsman = 4 }."""
    items = [table]
    if "name" not in map(normalize_keyword, table) and all(map(_is_score_or_table, table.values())):
        items = [
            {"name": it} | (more if isinstance(more, dict) else {"": more})
            for it, more in table.items()
        ]
    with suppress(Refusal):
        lexicon.keys[key].read([table])
        items = [table]
    for item in items:
        try:
            lexicon.keys[key].read([item])
        except Refusal as refusal:
            name, *others = (
                item.get("name"),
                *(it for label, it in item.items() if label != "name"),
            )
            if name and len(others) == 1 and _is_score_or_table(others[0]):
                yield lexicon.labelled(label, one_line(f"{name} {others[0]}"))
            else:
                yield Part(str(item), fault=f"{label}: {refusal.reason}")
        else:
            yield lexicon.exact(key, [item])


def _is_score_or_table(value: object) -> bool:
    return isinstance(value, dict) or bool(re.fullmatch(r"x?\d[\dd+]*( dice)?", str(value)))
