"""The players' characters, taken out of one fight and into another."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from tracker.core import describing, roster
from tracker.core.draft import Draft
from tracker.core.events import Event, apply, difference
from tracker.core.fight import Fight
from tracker.core.history import History
from tracker.core.keys import Table
from tracker.core.refusal import Refusal
from tracker.core.rolls import Roller
from tracker.core.text import listed
from tracker.storage.opening import load
from tracker.storage.save_reader import Saved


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
