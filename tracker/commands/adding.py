"""What `add` makes of its text, its `key=value` pairs and its `from`, and a preview of that."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

from attrs import evolve

from tracker.model import keys
from tracker.model.command import Command
from tracker.model.dice.rolls import Roller
from tracker.model.draft import LIBRARY_BY_NAME, Draft, Fetch
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.notes import counts, reader
from tracker.notes.lexicon import HIT_POINT_KEYS
from tracker.notes.tables import Described, Understood
from tracker.rules import from_keys

_SAYS_ONLY_WHO = {"name", "count", "notes"}


def describe(draft: Draft, command: Command) -> list[Described]:
    """Read the command's text as notes, unless it is plainly a name that the pairs describe."""
    text, pairs = command.text("name"), keys.normalize_keys(command.keys)
    has_own_sheet = command.text("from") or pairs.keys() & HIT_POINT_KEYS
    count, name = ("", text) if "count" in pairs else counts.split_digits(text)
    as_a_name = [Described("", {"name": name} | ({"count": count} if count else {}))]
    is_one_line = not re.search(r"(?i)\n|^name:", text)
    if is_one_line and (has_own_sheet or "count" in pairs) and not re.search(r"\d", text):
        return as_a_name  # as in `add "Knight with sword" hp=10`

    def find_foe(name: str) -> str:
        with suppress(Refusal):  # a fight that is only being tried out has no library
            for foe in () if has_own_sheet else draft.fetch(LIBRARY_BY_NAME, name):
                return str(foe["name"])
        return ""

    try:
        found = list(reader.read(draft.fight, text, find_foe).combatants)
    except Refusal:
        if is_one_line and (pairs or count or has_own_sheet):
            return as_a_name
        raise
    has_values = found[1:] or found[0].table.keys() - _SAYS_ONLY_WHO
    return as_a_name if is_one_line and (pairs or has_own_sheet) and not has_values else found


def values_of(draft: Draft, command: Command, described: Described) -> Table:
    """Return parsed keys: a library foe's, then those of the notes, and then the pairs."""
    if described.faults:
        raise Refusal(*described.faults)
    own, pairs = dict(described.table), keys.normalize_keys(command.keys)
    source, values = command.text("from") or own.pop("from", ""), {}
    if source:
        [foe] = draft.fetch("library", source)
        values = from_keys.read(draft, foe)
    own.pop("from", None)
    if "\n" in command.text("name") and "side" in own:  # a page of heroes may list foes too
        pairs.pop("player", None)
    values |= from_keys.read(draft, own)
    if "notes" in pairs and "notes" in own:
        pairs["notes"] = f"{pairs['notes']}\n{own['notes']}"
    return values | from_keys.read(draft, pairs)


def try_out(
    fight: Fight, command: Command, described: Iterable[Described], fetch: Fetch
) -> Iterator[Understood]:
    """Make each combatant in an empty fight, with dice that do not count."""
    blank = evolve(fight, combatants={}, order=(), departed={})
    for each in described:
        draft: Draft = Draft(blank, Roller(Random(0)), command, fetch)
        try:
            made = from_keys.create(draft, values_of(draft, command, each), draft.names())
        except Refusal as refusal:
            yield Understood(evolve(each, faults=refusal.faults))
        else:
            yield Understood(each, tuple(made), tuple(draft.system.warnings(draft.rules, made[0])))
