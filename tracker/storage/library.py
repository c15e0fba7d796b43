"""Ready-made foes: those that ship with each system, and the GM's own, one to a file."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from tracker import systems
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal, pick
from tracker.model.text import series_name
from tracker.rules import to_keys
from tracker.storage import encounter, files, locations


def _read(data: bytes, system: str) -> list[Table]:
    fight = encounter.read(data, seed=0).fight
    if fight.system.name != system:
        return []
    series = {who.id: copies[0] for copies in to_keys.rolled_series(fight) for who in copies}
    return [
        to_keys.as_copy(fight, who)
        | ({"name": series_name(who.name), "count": who.count_dice} if who.id in series else {})
        for who in fight
        if series.get(who.id, who) is who
    ]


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
    rules = tuple(map(files.signature, locations.toml_files(locations.folder("rules"))))
    found = []
    for path in locations.toml_files(locations.folder("library")):
        with faults.at(str(path)):
            found += _kept(path, system, (files.signature(path), *rules))
    return found


def foes(system: str, faults: Faults | None = None) -> list[Table]:
    """The GM's own come first, and replace a bundled foe of the same name."""
    by_name: dict[str, Table] = {}
    for each in (*_own(system, faults or Faults()), *_bundled(system)):
        by_name.setdefault(each["name"].casefold(), each)
    return list(by_name.values())


def foe(system: str, name: str) -> Table:
    by_name = {each["name"]: each for each in foes(system)}
    return by_name[pick(name, by_name, "foe in the library")]


def file_of(system: str, who: Combatant) -> Path | None:
    """The GM's own file that has a foe of this name, and nobody else."""
    rules = tuple(map(files.signature, locations.toml_files(locations.folder("rules"))))
    for path in locations.toml_files(locations.folder("library")):
        with suppress(Refusal):
            names = [
                each["name"].casefold()
                for each in _kept(path, system, (files.signature(path), *rules))
            ]
            if names == [series_name(who.name).casefold()]:
                return path
    return None


def keep(fight: Fight, who: Combatant, replacing: Path | None = None) -> str:
    """Add someone to the GM's library, whole and rested. Returns the name that they have there."""
    taken = {each["name"].casefold() for each in _own(fight.system.name, Faults())}
    base = name = series_name(who.name)
    version = 1
    while name.casefold() in taken and not replacing:
        version += 1
        name = f"{base[: limits.NAME - 8]} (v{version})"
    table = to_keys.describe(fight, who) | {"name": name}
    for key in ("side", "player", "hidden", "waiting", "arrives", "recurs", "companion"):
        table.pop(key, None)
    if replacing:
        files.back_up(replacing)
    path = replacing or locations.unused(locations.folder("library"), name)
    files.write_text(path, encounter.write(fight, [table], name), overwrite=bool(replacing))
    return name
