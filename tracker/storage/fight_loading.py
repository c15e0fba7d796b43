"""Loads a fight from an encounter file or a save, or makes one from another. Nothing is written."""

import secrets
from pathlib import Path
from random import Random

from attrs import evolve

from tracker.model import limits
from tracker.model.draft import LIBRARY_BY_NAME, WARNINGS_KEY
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.names import name_finder
from tracker.model.refusal import Refusal
from tracker.model.teams import FIGHTS_WITH
from tracker.model.text import one_line
from tracker.rules import references, rerolling, to_keys
from tracker.storage import encounter, files, library, locations, save_reader, save_text
from tracker.storage.save_reader import LoadedFight


def seed_or_new(seed: int | None = None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed


def new_fight(start: Fight, seed: int | None = None, source: str = "") -> LoadedFight:
    return LoadedFight(History(start, seed_or_new(seed)), source=source, is_new=True)


def is_save(path: Path) -> bool:
    try:
        return save_text.is_save(files.read_bytes(path))
    except Refusal:
        return False


def source_of(path: Path) -> str:
    """Return what a save calls its encounter. A sample goes by name, as its path can change."""
    if locations.is_bundled(path):
        return f"sample:{path.stem}"
    return one_line(str(files.real_path(path)))


def load(
    path: Path,
    seed: int | None = None,
    foe: encounter.FindFoe = library.foe,
    campaign: Fight | None = None,
    game: str = "",
) -> LoadedFight:
    """Load a save, an encounter file or notes. `importing.load_file` has the other arguments."""
    with files.faults_in(path):
        data = files.read_bytes(path, limits.SAVE_BYTES)
        if save_text.is_save(data):
            return evolve(save_reader.read(data), path=path)
        from tracker.storage import importing  # slow to import, and a save does not need it

        title = one_line(path.stem)
        saved = importing.load_file(
            data, path.suffix, seed_or_new(seed), title, foe, campaign, game
        )
    warnings = tuple(f"{path}: {each}" for each in saved.warnings)
    return evolve(saved, source=source_of(path), matches_encounter_file=True, warnings=warnings)


def fetch(system: str, source: str, name: str) -> list[Table]:
    """Return the combatants that a command brings in: a library foe, or everyone in a file."""
    if source == "library":
        return [library.foe(system, name)]
    if source == LIBRARY_BY_NAME:
        foes = {foe["name"]: foe for foe in library.foes(system)}
        return [foes[found]] if (found := name_finder(foes)(name)) else []
    theirs = load(locations.locate(name), seed=0, game=system)
    return with_warnings(newcomers(system, theirs.fight), theirs)


def with_warnings(tables: list[Table], source: LoadedFight) -> list[Table]:
    """Add a file's warnings to the first of its tables, so that `join` can log them."""
    warnings = [each.partition(": ")[2] for each in source.warnings if source.is_new]
    return [tables[0] | {WARNINGS_KEY: warnings}, *tables[1:]] if tables and warnings else tables


def newcomers(system: str, theirs: Fight) -> list[Table]:
    """Return the combatants of another fight, as tables that can join a fight of this game."""
    if theirs.system.name != system:
        raise Refusal(f"That is for {theirs.system.title}. Pick a file of this fight's game.")
    found = []
    for who, table in to_keys.encounter_tables(theirs):
        table = {key: it for key, it in table.items() if key not in who.rolled_keys}
        table = to_keys.for_party_file(theirs, who) if who.player else table
        stated = theirs.sides.get(who.home_side)
        found.append(table | {FIGHTS_WITH: stated} if stated else table)
    return found


def blank(system: object, title: str, house: Table | None = None) -> LoadedFight:
    return new_fight(encounter.blank(system, title, house))


def restart_with_new_dice(saved: LoadedFight) -> LoadedFight:
    """Return the same encounter from its start, with new dice."""
    seed, start = seed_or_new(), saved.history.opening
    start = start if start.round else rerolling.reroll_encounter(start, Random(f"{seed}/encounter"))
    return new_fight(start, seed, saved.source)


def new_fight_from_state(saved: LoadedFight, source: str) -> LoadedFight:
    """Return a new fight that begins as this one stands now, with tags from `a` again."""
    fight = saved.fight
    combatants = references.renumbered(list(fight))
    start = evolve(fight, combatants=combatants, departed={}, former_names=frozenset())
    return new_fight(start, source=source)


def branch_at_step(saved: LoadedFight, step: int) -> LoadedFight:
    """Return a new fight that has only the first `step` commands of this one."""
    return LoadedFight(saved.history.branch(step), source=saved.source, is_new=True)
