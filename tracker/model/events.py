"""Events: what a command changed, and what it logged.

Applying an event uses none of the game's rules, so an old save replays exactly as it was played.
"""

import re
from collections.abc import Mapping, Sequence, Set
from operator import attrgetter
from typing import Any, Literal

from attrs import evolve, field, fields, frozen

from tracker.model import sightings
from tracker.model.combatant import Combatant
from tracker.model.command import AMEND, DAY, END, JOIN, NO_COMMAND, REST, SESSION, Command
from tracker.model.dice.rolls import ThrownDice
from tracker.model.fight import EVENT_FIELDS, Fight
from tracker.model.keys import Table
from tracker.model.outcome import Outcome

Tone = Literal["plain", "quiet", "round", "hit", "fall", "heal", "note", "warning", "victory"]

ID_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(-?\d+)\}")  # `{3}` in `Entry.told`, or an escaped brace

# What amendments have done to a step. "format 1" marks a step from the oldest save format, of which
# only the line and the verb are known.
Revision = Literal["as given", "amended", "dropped", "format 1"]


@frozen
class Entry:
    """One item in the log."""

    text: str
    working: str = ""  # the dice and the arithmetic, for the GM
    tone: Tone = "plain"
    # The players' version of the text, in which `{3}` stands for combatant 3. The source of an
    # attack is `{-3}`, or `{0}` if the players could not see it. Unlike any other hidden combatant,
    # a hidden source does not keep the line from them.
    told: str = ""
    details: tuple[str, ...] = ()  # for a summary, the lines that it expands to
    loud: str = ""  # a few words to show in large letters, for the GM only

    @property
    def subjects(self) -> tuple[int, ...]:
        """The ids of the combatants that the players' text names, not counting sources."""
        named = (int(number) for number in ID_PLACEHOLDER.findall(self.told) if number)
        return tuple(dict.fromkeys(who for who in named if who > 0))


@frozen
class Event:
    """One step of the history."""

    command: Command = NO_COMMAND
    line: str = ""  # the command as it could be typed
    log: tuple[Entry, ...] = ()
    clock: Mapping[str, Any] = field(factory=dict)  # new values for the fight's own fields
    changed: Mapping[int, Mapping[str, Any]] = field(factory=dict)  # new field values, by id
    added: tuple[Combatant, ...] = ()
    removed: tuple[int, ...] = ()
    take: int = 0  # how often the command was rerolled
    dice: tuple[ThrownDice, ...] = ()  # the dice that the tracker rolled
    fetched: Mapping[str, Sequence[Table]] = field(factory=dict)  # tables read from files
    revised: Mapping[int, "Event"] = field(factory=dict)  # an amendment's new steps, by number
    fate: Revision = "as given"
    rules: Table = field(factory=dict)  # house rules that apply from this step on
    # For a step that passes on a correction to an earlier chapter of a campaign: the correction's
    # id, and the cast members that it changes although they are not in this fight.
    corrects: str = ""
    absentees: tuple[Combatant, ...] = ()

    def changes(self, names: Set[str]) -> bool:
        """Return whether it changes any of these fields on any combatant."""
        return any(not names.isdisjoint(changes) for changes in self.changed.values())

    @property
    def begins_session(self) -> bool:
        return self.command.verb == SESSION and self.fate != "dropped"

    @property
    def passes_days(self) -> bool:
        return self.command.verb == DAY and self.fate != "dropped"

    @property
    def ends_fight(self) -> bool:
        return self.command.verb == END

    @property
    def joins_file(self) -> bool:
        """Whether its newcomers came from another file, or from a campaign's cast."""
        return self.command.verb == JOIN

    @property
    def is_amendment(self) -> bool:
        return self.command.verb == AMEND

    @property
    def headline(self) -> str:
        """The log line that best sums it up, which undo and redo show."""
        informative = (entry for entry in self.log if entry.tone not in ("round", "warning"))
        loud_first = sorted(informative, key=lambda entry: not entry.loud)
        return next((entry.text for entry in (*loud_first, *self.log)), self.line)


def apply(fight: Fight, event: Event) -> Fight:
    """Return the fight after the event."""
    if event.rules:
        fight = fight.with_house_rules(event.rules)
    combatants = dict(fight.combatants)
    former_names, departed = fight.former_names, fight.departed
    for who, changes in event.changed.items():
        if "name" in changes:
            former_names |= {combatants[who].name}
        combatants[who] = combatants[who].with_stored_values(changes)
    combatants.update((each.id, each) for each in event.added)
    if event.removed:
        departed = {**departed, **{who: combatants.pop(who) for who in event.removed}}
    after = evolve(
        fight,
        combatants=combatants,
        is_draft=False,  # the opening may have come from a draft, but these combatants are a copy
        former_names=former_names,
        departed=departed,
        won_before_rest=_won_before_rest(fight, event),
        **event.clock,
    )
    if not fight.sight.begun and _starts_fighting(fight, event):
        return after.with_sight(fight.sight._replace(begun=True))
    if event.added or event.changes(sightings.FIELDS):
        return after.with_sight(fight.sight)
    return after


def _starts_fighting(fight: Fight, event: Event) -> bool:
    """Return whether the event is initiative, an attack, or damage to someone outside the party.

    Correcting hit points with an edit does not count as damage.
    """
    wounded = (fight[who] for who, changes in event.changed.items() if "taken" in changes)
    struck = any(entry.tone in ("hit", "fall") for entry in event.log)
    return (
        bool(event.clock.get("round"))
        or event.changes({"last_target"})
        or (struck and not all(who.with_the_party for who in wounded))
    )


def _won_before_rest(fight: Fight, event: Event) -> Outcome | None:
    """Return the outcome to remember: a rest fixes it, and playing on forgets it."""
    if event.command.verb in (REST, DAY):
        return fight.outcome()
    if not fight.won_before_rest or event.removed:  # removing someone can pass the turn
        return fight.won_before_rest
    played_on = event.clock.keys() & {"round", "turn", "order"} or event.changes({"acted"})
    return None if played_on else fight.won_before_rest


def event_between(before: Fight, after: Fight, log: Sequence[Entry]) -> Event:
    """Return the event that turns one state of the fight into another."""
    old, new = before.combatants, after.combatants
    touched = [each for who, each in new.items() if old.get(who) is not each]
    names = tuple(attribute.name for attribute in fields(before.system.combatant))
    changed = {
        each.id: _changed_fields(old[each.id], each, names) for each in touched if each.id in old
    }
    return Event(
        log=tuple(log),
        clock=_changed_fields(before, after, EVENT_FIELDS),
        changed={who: changes for who, changes in changed.items() if changes},
        added=tuple(each for each in touched if each.id not in old),
        removed=tuple(sorted(old.keys() - new.keys())),
    )


def _changed_fields(before: object, after: object, names: tuple[str, ...]) -> dict[str, Any]:
    values = attrgetter(*names)
    pairs = zip(names, values(before), values(after), strict=True)
    return {name: new for name, old, new in pairs if old is not new and old != new}
