"""From the tables of a save to its history, or to as much of it as can be rescued."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import define, evolve, field

from tracker import systems
from tracker.model import keys, limits
from tracker.model.combatant import NOBODY
from tracker.model.events import Event
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import brief, counted
from tracker.rules.corrections import check_clock, correction
from tracker.rules.system import System, read_rules
from tracker.storage import codec, save_text
from tracker.storage.link import Link
from tracker.storage.save_writer import FORMAT

_KEYS = {
    "format",
    "seed",
    "cursor",
    "system",
    "source",
    "chapter",
    "state",
    "encounter",
    "event",
    "end",
}
_last_read: dict[System[Any, Any], tuple[str, Any, Table]] = {}


@define
class Saved:
    history: History
    tables: Table
    source: str = ""  # the encounter that it began from
    event_texts: list[bytes] = field(factory=list)
    corrected: bool = False  # the last event is not in the file yet: a hand edit, say
    fresh: bool = False  # no save holds it yet
    as_in_its_file: bool = False  # an encounter, with nothing added
    warnings: tuple[str, ...] = ()
    link: Link | None = None  # if it is a chapter of a campaign
    path: Path | None = None  # its save, or the campaign whose cast it has

    def correct(self, event: Event) -> None:
        self.history.record(event)
        del self.event_texts[self.history.cursor - 1 :]
        self.corrected = True


class Damaged(Refusal):
    """A save that cannot be opened whole, and as much of it as can."""

    def __init__(self, faults: list[str], rescue: Saved | None, holds: str = "") -> None:
        cure = f"Mend that, or let `tracker recover` copy {holds} to a new save."
        cure = cure if rescue else "Nothing can be recovered from it; restore a backup."
        super().__init__(*faults, f"The save cannot be opened, and was left untouched. {cure}")
        self.rescue, self.holds = rescue, holds

    def at(self, place: object) -> "Damaged":
        return Damaged([f"{place}: {fault}" for fault in self.faults[:-1]], self.rescue, self.holds)


def read(data: bytes, with_state: bool = True) -> Saved:
    """Without its state, it is what its events make it."""
    contents = save_text.read(data)
    document, faults = contents.document, Faults()
    _check_format(document)
    _check_game(document)
    faults.found += contents.faults
    faults.found += [
        f"`{key[:60]}` is not a key of a save. Remove it."
        for key in sorted(document.keys() - _KEYS)
    ]
    saved = None
    with faults.at("[encounter]"):
        saved = start(document, _part(document, "encounter"))
    if not saved:
        with suppress(Refusal):
            saved = start(document, _part(document, "state"))
        raise Damaged(faults.found, saved, "its last state, with no history")
    with faults.at():
        saved.link = codec.link_in(document["chapter"]) if "chapter" in document else None
    history, events = saved.history, document.get("event", [])
    if not isinstance(events, list):
        faults.found.append("`event` must be a list. Begin each event with an [[event]] line.")
        events = []
    try:
        for table in events:
            extend(history, table)
    except Refusal as refusal:
        faults.found += refusal.at(f"event {history.cursor + 1}").faults
    saved.event_texts = contents.event_texts[: history.cursor]
    end = document.get("end")
    if not faults.found and end != {"events": len(events)}:
        faults.found.append(f"It is cut short: it stops after {counted(len(events), 'event')}.")
    with faults.at("`cursor`"):
        cursor = keys.number(0, limits.SAVE_BYTES)(document.get("cursor", ""))
        if cursor > history.cursor and not faults.found:
            raise Refusal(f"{cursor} is past the last event. Set it to {history.cursor}.")
        history.go_to(min(cursor, history.cursor))
    why = (
        "Recovered from the damaged save"
        if faults.found
        else "Correction, from a hand edit of the save"
    )
    steps = counted(history.cursor, "command")
    holds = f"{steps}, without any edits to [state],"
    with faults.at("[state]"):
        if with_state:
            _honour(saved, _part(document, "state"), why)
        holds = f"{steps} and its last state"
    if faults.found:
        raise Damaged(faults.found, saved, holds)
    return saved


def _check_format(document: Table) -> None:
    number = document.get("format", FORMAT)
    if isinstance(number, int) and number > FORMAT:
        raise Refusal(
            f"It is a format {number} save, from a newer version of tracker; this one reads "
            f"format {FORMAT}. Upgrade tracker to open it. It was left untouched."
        )
    if type(number) is not int or number < 1:
        raise Refusal(
            f"`format`: {brief(number)} is no save format. In a save, write format = "
            f"{FORMAT}; in an encounter, remove it."
        )


def _check_game(document: Table) -> None:
    """A game that is missing is no damage, and recovery would not help."""
    if isinstance(name := document.get("system"), str):
        try:
            systems.load(name)
        except Refusal as refusal:
            raise Refusal(f"`system`: {refusal} The save was left untouched.") from None


def _part(document: Table, name: str) -> Table:
    if not isinstance(document.get(name), dict):
        raise Refusal("It is missing, unreadable or cut short.")
    return dict(document[name])


def start(head: Table, encounter: Table) -> Saved:
    """A save with no events yet."""
    system = systems.load(head.get("system", ""))
    # The stored tables win over the shipped ones, so a fight keeps the rules that it began with.
    rules, tables = _stored_rules(system, dict(keys.a_table(encounter.pop("rules", {}))))
    house = keys.a_table(encounter.pop("house_rules", {}))
    opening = _filled(
        Fight(system=system, rules=rules, house_rules=house, tables=tables), encounter
    )
    check_clock(opening)
    if type(seed := head.get("seed")) is not int:
        raise Refusal("`seed` is missing from the top of the file, or is not a whole number.")
    return Saved(History(opening, seed), tables, str(head.get("source", "")))


def _stored_rules(system: System[Any, Any], stored: Table) -> tuple[Any, Table]:
    """A campaign's chapters store the same tables, and reading those is most of a short save."""
    text = repr(stored)
    if (known := _last_read.get(system)) is None or known[0] != text:
        known = _last_read[system] = text, *read_rules(system, {}, stored)
    return known[1], dict(known[2])


def _filled(fight: Fight, table: Table) -> Fight:
    listed = table.pop("combatant", [])
    if not isinstance(listed, list) or len(listed) > limits.COMBATANTS:
        raise Refusal(f"`combatant` must be a list, within the limit of {limits.COMBATANTS:,}.")
    those = [codec.combatant_in(keys.tidy(each), fight.system.combatant) for each in listed]
    keys.distinct(who.name for who in those)
    combatants = {who.id: who for who in those}
    if len(combatants) < len(those) or any(who <= NOBODY for who in combatants):
        raise Refusal("Each combatant needs an `id` of its own, above 0.")
    return evolve(fight, combatants=combatants, **codec.clock_in(table))


def extend(history: History, table: Table) -> None:
    event = codec.event_in(table, history.opening.system.combatant)
    if any(not 0 < step <= history.cursor for step in event.revised):
        raise Refusal("It amends a step that is not before it.")
    try:
        after = history.after(event)
    except KeyError as error:
        raise Refusal(f"It changes combatant {error}, who is not in the fight.") from None
    if (
        event.removed
        or event.revised
        or "order" in event.clock
        or after.turn not in after.combatants
    ):
        check_clock(after)
    history.record(event, after)


def _honour(saved: Saved, state: Table, why: str) -> None:
    """Turn a hand edit of the state into one logged correction."""
    before = saved.history.fight
    edited = _filled(evolve(before, sides={}), state)
    if edited != before:
        saved.correct(correction(before, edited, why))
