"""Takes the players' characters out of one fight and into another."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve

from tracker.model.combatant import FOES, Combatant
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft
from tracker.model.events import Event, apply, event_between
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.names import find_by_name
from tracker.model.refusal import Refusal
from tracker.model.text import join_words, quote_briefly
from tracker.rules import from_keys, to_keys
from tracker.storage import fight_loading, files
from tracker.storage.save_reader import LoadedFight


def party_of(fight: Fight) -> list[Table]:
    """Return the players' characters as they leave a fight, as tables of keys."""
    return [to_keys.for_party_file(fight, who) for who in fight if who.player]


def with_party_from(
    saved: LoadedFight, path: Path, load: Callable[..., LoadedFight] = fight_loading.load
) -> LoadedFight:
    source = load(path, saved.history.seed, game=saved.fight.system.name)
    theirs = source.fight
    saved.warnings += source.warnings if source.is_new else ()
    with files.faults_in(path):
        if not (party := party_of(theirs)):
            raise Refusal("Nobody in it has `player = true`. Mark the players' characters so.")
        require_same_system(theirs, saved.fight)
        return with_party(saved, party)


def require_same_system(theirs: Fight, ours: Fight) -> None:
    if theirs.system is not ours.system:
        raise Refusal(
            f"Those are {theirs.system.title} characters, and the encounter's system is "
            f"{ours.system.title}. Pick a party and an encounter of one system."
        )


def _is_same_character(who: Combatant, table: Table) -> bool:
    """Return whether a combatant of the same name is the same character, and not a stranger."""
    return who.player == table.get("player", False) or who.side == _side(table)


def ids_of_same_characters(fight: Fight, party: Sequence[Table]) -> list[int]:
    """Return the ids of the encounter's own versions of these characters."""
    party = _on_the_heroes_side(fight, party)
    pairs = ((find_by_name(fight, table["name"]), table) for table in party)
    return [who.id for who, table in pairs if who and _is_same_character(who, table)]


def _side(table: Table) -> str:
    return str(table.get("side", FOES))


def _on_the_heroes_side(fight: Fight, party: Sequence[Table]) -> list[Table]:
    """Return the party, moved to the side that this encounter has for its heroes."""
    theirs = Counter(_side(each) for each in party if each.get("player"))
    ours = {who.name.casefold(): who.side for who in fight if who.player}
    if not theirs or not ours:
        return list(party)
    [(old, _)] = theirs.most_common(1)
    known = [ours[name] for each in party if (name := each["name"].casefold()) in ours]
    new = old if not known and old in ours.values() else [*known, *ours.values()][0]
    return [
        each | {"side": ours.get(each["name"].casefold(), new)} if _side(each) == old else each
        for each in party
    ]


def party_join_event(history: History, party: Sequence[Table], absent: Sequence[int] = ()) -> Event:
    """Return the event in which a party joins, and the combatants in `absent` leave."""
    draft = Draft(history.fight, Roller(history.dice(history.cursor)))
    draft.note(f"The party joined: {join_words([each['name'] for each in party]) or 'nobody'}.")
    party, arriving = _on_the_heroes_side(history.fight, party), party
    if moved := [new for new, old in zip(party, arriving, strict=True) if _side(new) != _side(old)]:
        sides = join_words(list(dict.fromkeys(quote_briefly(_side(each)) for each in moved)))
        draft.note(f"They are on {sides}, as this encounter's heroes are.")
    for who in absent:
        draft.drop(draft[who])
    for table in party:
        other = find_by_name(draft.fight, table["name"])
        if other and not _is_same_character(other, table):
            from_keys.rename_namesake(draft, other, [each["name"] for each in party])
    from_keys.bring_party(draft, party)
    return event_between(history.fight, draft.fight, draft.log)


def with_party(
    saved: LoadedFight, party: Sequence[Table], absent: Sequence[int] = ()
) -> LoadedFight:
    """Add a party. A new fight has it from the start, and one under way gains it as an event."""
    history, event = saved.history, party_join_event(saved.history, party, absent)
    saved.warnings += tuple(f"the party: {e.text}" for e in event.log if e.tone == "warning")
    if saved.is_new:
        fight = evolve(apply(history.fight, event), departed={}, former_names=frozenset())
        return evolve(saved, history=History(fight, history.seed), matches_encounter_file=False)
    saved.add_correction(event)
    return saved
