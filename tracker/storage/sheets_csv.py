"""Writes combatants as a spreadsheet, which the reader of notes takes back exactly."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import suppress

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import Refusal
from tracker.notes.lexicon import JSON_STARTS, takes_list
from tracker.notes.spreadsheet import as_cell
from tracker.rules import from_keys, to_keys
from tracker.storage import sides


def write(fight: Fight, combatants: Sequence[Combatant]) -> str:
    """Return a row for each combatant, and a column for each key that any of them has.

    It begins with a byte-order mark, without which Excel would not read it as UTF-8.
    """
    # What refers to other combatants, such as cover behind a wall, needs them to be there too.
    is_everyone = len(combatants) == len(fight.combatants)
    as_table = to_keys.for_encounter_file if is_everyone else to_keys.for_party_file
    tables = [as_table(fight, who) for who in combatants]
    used = [key for key in from_keys.all_keys(fight) if any(key.name in it for it in tables)]
    rows = [{key.name: _text(key, it[key.name]) for key in used if key.name in it} for it in tables]
    head: Table = {"rules": fight.house_rules, "sides": sides.for_file(fight, tables)}
    head = {name: json.dumps(it, ensure_ascii=False) for name, it in head.items() if it}
    columns = [*dict.fromkeys(key.name for key in used), "system", *head]
    writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        row |= {"system": fight.system.name} | (head if row is rows[0] else {})
        writer.writerow({name: as_cell(cell) for name, cell in row.items()})
    return f"\ufeff{text.getvalue()}"


def _text(key: Key, raw: object) -> str:
    """Return a value as a form shows it or, if that would lose part of it, as JSON."""
    if isinstance(raw, bool):
        return "yes" if raw else "no"
    if isinstance(raw, str) and raw.startswith(JSON_STARTS) and takes_list(key):
        return json.dumps([raw], ensure_ascii=False)
    if not isinstance(raw, list | dict):
        return str(raw)
    with suppress(Refusal):
        if (
            (text := key.show(key.read(raw)))
            and key.read(text) == key.read(raw)
            and not text.startswith(JSON_STARTS)
        ):
            return text
    return json.dumps(raw, ensure_ascii=False)
