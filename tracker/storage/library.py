"""Ready-made foes: those that ship with each game, and the GM's own, one to a file."""

from functools import cache
from itertools import chain
from pathlib import Path

from tracker import systems
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Faults, match_name
from tracker.model.text import series_name
from tracker.rules import to_keys
from tracker.storage import encounter, files, locations


def _read_foes(data: bytes, system: str) -> list[Table]:
    """Return the foes in a file, or none if the file is for another game."""
    fight = encounter.read(data, seed=0).fight
    if fight.system.name != system:
        return []
    series = {who.id: copies[0] for copies in to_keys.rolled_series(fight) for who in copies}
    return [
        to_keys.for_copy(fight, who)
        | ({"name": series_name(who.name), "count": who.count_dice} if who.id in series else {})
        for who in fight
        if series.get(who.id, who) is who
    ]


@cache
def _bundled_foes(system: str) -> list[Table]:
    data = systems.load(system).library
    return _read_foes(data, system) if data else []


@cache
def _cached_foes(path: Path, system: str, signatures: tuple[object, ...]) -> list[Table]:
    """Read the library's foes.

    `signatures` is only there to expire the cache when a file changes.
    """
    return _read_foes(files.read_bytes(path), system)


def _own_files(system: str, faults: Faults) -> dict[Path, list[Table]]:
    """Return the foes in each readable file of the GM's library."""
    # The GM's own rules decide what a foe's keys mean, so a change to those counts too.
    rules = tuple(map(files.signature, locations.toml_files(locations.folder("rules"))))
    found = {}
    for path in locations.toml_files(locations.folder("library")):
        with faults.at(str(path)):
            found[path] = _cached_foes(path, system, (files.signature(path), *rules))
    return found


def foes(system: str, faults: Faults | None = None) -> list[Table]:
    """Return every foe. The GM's own come first, and replace bundled ones of the same name."""
    by_name: dict[str, Table] = {}
    for each in chain(*_own_files(system, faults or Faults()).values(), _bundled_foes(system)):
        by_name.setdefault(each["name"].casefold(), each)
    return list(by_name.values())


def foe(system: str, name: str) -> Table:
    by_name = {each["name"]: each for each in foes(system)}
    return by_name[match_name(name, by_name, "foe in the library")]


def own_file_of(system: str, who: Combatant) -> Path | None:
    """Return the GM's own file that has a foe of this name, and nobody else."""
    for path, its_foes in _own_files(system, Faults()).items():
        if [each["name"].casefold() for each in its_foes] == [series_name(who.name).casefold()]:
            return path
    return None


def save_foe(fight: Fight, who: Combatant, replacing: Path | None = None) -> str:
    """Add a combatant, unhurt, to the GM's library. Return the name that they have there."""
    own = chain(*_own_files(fight.system.name, Faults()).values())
    taken = {each["name"].casefold() for each in own}
    base = name = series_name(who.name)
    version = 1
    while name.casefold() in taken and not replacing:
        version += 1
        name = f"{base[: limits.NAME - 8]} (v{version})"
    table = to_keys.as_table(fight, who) | {"name": name}
    of_this_fight = ("side", "hidden", "waiting", "arrives", "front", "targets")
    for key in (*of_this_fight, "player", "recurs", "companion"):
        table.pop(key, None)
    if replacing:
        files.back_up(replacing)
    path = replacing or locations.unused_path(locations.folder("library"), name)
    files.write_text(path, encounter.write_part(fight, [table], name), overwrite=bool(replacing))
    return name
