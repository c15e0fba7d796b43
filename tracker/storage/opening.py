"""From a path to a fight, whether the file is an encounter or a save. Nothing here writes."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from tracker.core import describing, limits, roster
from tracker.core.draft import Draft
from tracker.core.events import Event, apply, difference
from tracker.core.fight import NOBODY, Fight
from tracker.core.history import History
from tracker.core.keys import Table
from tracker.core.refusal import Refusal
from tracker.core.rolls import Roller
from tracker.core.text import listed, one_line
from tracker.storage import encounter, files, places, save_reader
from tracker.storage.save_reader import Saved


def new_seed() -> int:
    return secrets.randbelow(10**9)


def is_save(path: Path) -> bool:
    try:
        return save_reader.is_save(files.read_bytes(path, limits.ENCOUNTER_BYTES))
    except Refusal:
        return False


def source_of(path: Path) -> str:
    """How a save remembers its encounter. A sample's path changes with each install."""
    return f"sample:{path.stem}" if places.is_bundled(path) else one_line(str(path.resolve()))


def load(path: Path, seed: int | None = None) -> Saved:
    try:
        data = files.read_bytes(path, limits.SAVE_BYTES)
        if save_reader.is_save(data):
            return save_reader.read(data)
        seed = new_seed() if seed is None else seed
        read = encounter.read(data, seed, one_line(path.stem))
    except Refusal as refusal:
        raise refusal.at(path) from None
    warnings = tuple(f"{path}: {each}" for each in read.warnings)
    return Saved(
        History(read.fight, seed),
        read.tables,
        source_of(path),
        fresh=True,
        as_in_its_file=True,
        warnings=warnings,
    )


def blank(system: object, title: str) -> Saved:
    empty = encounter.blank(system, title)
    return Saved(History(empty.fight, new_seed()), empty.tables, fresh=True)


def again(saved: Saved) -> Saved:
    """The same encounter from its start, with new dice."""
    return Saved(History(saved.history.opening, new_seed()), saved.tables, saved.source, fresh=True)


def from_here(saved: Saved, source: str) -> Saved:
    """A new fight that opens as this one stands, with tags from `a` again."""
    fight = saved.history.fight
    those = (evolve(who, id=number, last_target=NOBODY) for number, who in enumerate(fight, 1))
    start = evolve(
        fight, combatants={who.id: who for who in those}, departed={}, former_names=frozenset()
    )
    return Saved(History(start, new_seed()), saved.tables, source, fresh=True)


def branch(saved: Saved, step: int) -> Saved:
    return Saved(saved.history.branch(step), saved.tables, saved.source, fresh=True)


def party_of(fight: Fight) -> list[Table]:
    return [describing.walking_away(fight, who) for who in fight if who.player]


def with_party_from(saved: Saved, path: Path) -> Saved:
    theirs = load(path, saved.history.seed).history.fight
    try:
        if not (party := party_of(theirs)):
            raise Refusal("Nobody in it has `player = true`. Mark the players' characters so.")
        require_same_system(theirs, saved.history.fight)
        return with_party(saved, party)
    except Refusal as refusal:
        raise refusal.at(path) from None


def require_same_system(theirs: Fight, ours: Fight) -> None:
    if theirs.system is not ours.system:
        raise Refusal(
            f"Those are {theirs.system.title} characters, and the encounter's system is "
            f"{ours.system.title}. Pick a party and an encounter of one system."
        )


def joining(history: History, party: Sequence[Table], absent: Sequence[int] = ()) -> Event:
    draft = Draft(history.fight, Roller(history.dice(history.cursor)))
    draft.note(f"The party joins: {listed([each['name'] for each in party]) or 'nobody'}.")
    for who in absent:
        draft.drop(draft[who])
    roster.bring(draft, party)
    return difference(history.fight, draft.fight, "", tuple(draft.log))


def with_party(saved: Saved, party: Sequence[Table], absent: Sequence[int] = ()) -> Saved:
    """A new fight has the party from its start. One under way gains it as a logged step."""
    history, event = saved.history, joining(saved.history, party, absent)
    if saved.fresh:
        fight = evolve(apply(history.fight, event), departed={}, former_names=frozenset())
        return evolve(saved, history=History(fight, history.seed), as_in_its_file=False)
    saved.correct(event)
    return saved
