"""Ready-made foes: those that ship with each system, and the GM's own, one to a file."""

from functools import cache
from pathlib import Path

from tracker import systems
from tracker.core import limits
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.names import series_name
from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.refusal import Faults, pick
from tracker.core.rules import describing
from tracker.storage import encounter, files, places


def _read(data: bytes, system: str) -> list[Table]:
    fight = encounter.read(data, seed=0).fight
    return [describing.describe(fight, who) for who in fight if fight.system.name == system]


@cache
def _bundled(system: str) -> list[Table]:
    data = systems.load(system).library
    return _read(data, system) if data else []


@cache
def _kept(path: Path, system: str, signatures: tuple[object, ...]) -> list[Table]:
    """`signatures` is only part of the cache's key: a file is read again when they change."""
    return _read(files.read_bytes(path, limits.ENCOUNTER_BYTES), system)


def _own(system: str, faults: Faults) -> list[Table]:
    # The GM's own tables decide what a foe's keys mean.
    rules = tuple(map(files.signature, places.toml_files(places.folder("rules"))))
    found = []
    for path in places.toml_files(places.folder("library")):
        with faults.at(str(path)):
            found += _kept(path, system, (files.signature(path), *rules))
    return found


def foes(system: str, faults: Faults | None = None) -> list[Table]:
    """The GM's own come first, and replace a bundled foe of the same name."""
    by_name: dict[str, Table] = {}
    for foe in (*_own(system, faults or Faults()), *_bundled(system)):
        by_name.setdefault(foe["name"].casefold(), foe)
    return list(by_name.values())


def fetch(system: str, source: str, name: str) -> list[Table]:
    """What a command asks for from outside its fight."""
    by_name = {foe["name"]: foe for foe in foes(system)}
    return [by_name[pick(name, by_name, f"foe in the {source}")]]


def keep(fight: Fight, who: Combatant) -> str:
    """Add someone to the GM's library, whole and rested. Returns the name that they have there."""
    taken = {foe["name"].casefold() for foe in _own(fight.system.name, Faults())}
    base = name = series_name(who.name)
    version = 1
    while name.casefold() in taken:
        version += 1
        name = f"{base[: limits.NAME - 8]} (v{version})"
    table = describing.describe(fight, who) | {"name": name}
    for key in ("side", "player", "hidden", "waiting"):
        table.pop(key, None)
    files.write_text(
        places.unused(places.folder("library"), name), encounter.write(fight, [table], name)
    )
    return name
