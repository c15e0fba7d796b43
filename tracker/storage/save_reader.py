"""Reads a save into its history, or into as much of that as can be rescued."""

from contextlib import suppress
from pathlib import Path

from attrs import define, evolve, field

from tracker import systems
from tracker.model import keys, limits
from tracker.model.combatant import NOBODY
from tracker.model.events import Event
from tracker.model.fight import RARE_FIELDS, Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import quote_briefly, with_count
from tracker.rules.hand_edits import check_turn_order, event_for_hand_edit
from tracker.storage import codec, save_text
from tracker.storage.chapter_link import ChapterLink
from tracker.storage.save_writer import FORMAT, SaveWriter

_KEYS = {"format", "seed", "cursor", "system", "source"}
_TABLES = {"chapter", "state", "encounter", "event", "end"}


@define
class LoadedFight:
    """A fight as it was loaded from a save or an encounter file, or as it was newly made."""

    history: History
    source: str = ""  # the encounter that it began from
    event_texts: list[bytes] = field(factory=list)  # as in the file, which saves making them again
    has_unsaved_correction: bool = False  # the file lacks the last event, such as a hand edit
    is_new: bool = False  # no save holds it yet
    matches_encounter_file: bool = False  # no party or cast has been added to it
    warnings: tuple[str, ...] = ()
    link: ChapterLink | None = None  # set if it is a chapter of a campaign
    path: Path | None = None  # its save, or the campaign whose cast it has

    @property
    def fight(self) -> Fight:
        return self.history.fight

    def add_correction(self, event: Event) -> None:
        self.history.record(event)
        del self.event_texts[self.history.cursor - 1 :]
        self.has_unsaved_correction = True

    def writer(self) -> SaveWriter:
        return SaveWriter(self.history, self.source, self.event_texts)


class DamagedSave(Refusal):
    """A save cannot be opened whole. `rescue` is the part of it that can be read."""

    def __init__(self, faults: list[str], rescue: LoadedFight | None, holds: str = "") -> None:
        advice = f"Mend that, or let `tracker recover` copy {holds} to a new save."
        advice = advice if rescue else "Nothing can be recovered from it; restore a backup."
        super().__init__(*faults, f"The save cannot be opened, and was left untouched. {advice}")
        self.rescue, self.rescue_description = rescue, holds

    def at(self, place: object) -> "DamagedSave":
        faults = [f"{place}: {fault}" for fault in self.faults[:-1]]
        return DamagedSave(faults, self.rescue, self.rescue_description)


def read(data: bytes, with_state: bool = True) -> LoadedFight:
    """Return a save's fight, or raise `DamagedSave`. Without `with_state`, [state] is ignored."""
    faults = Faults()
    document = save_text.parse(data, faults)
    _require_known_format(document)
    _require_installed_game(document)
    faults.found += [
        f"`{key[:60]}` is not a key of a save. Remove it."
        for key in sorted(document.keys() - _KEYS - _TABLES)
    ]
    saved = None
    with faults.at("[encounter]"):
        saved = _without_events(document, "encounter")
    if not saved:
        with suppress(Refusal):
            saved = _without_events(document, "state")
        raise DamagedSave(faults.found, saved, "its last state, with no history")
    with faults.at():
        saved.link = link_in(document)
    history, events = saved.history, document.get("event", [])
    if not isinstance(events, list):
        faults.found.append("`event` must be a list. Begin each event with an [[event]] line.")
        events = []
    try:
        for table in events:
            add_event(history, table)
    except Refusal as refusal:
        faults.found += refusal.at(f"event {history.cursor + 1}").faults
    if not faults.found and len(texts := save_text.event_texts(data)) == len(events):
        saved.event_texts = texts
    if not faults.found and document.get("end") != {"events": len(events)}:
        faults.found.append(f"It is cut short: it stops after {with_count(len(events), 'event')}.")
    with faults.at("`cursor`"):
        cursor = keys.number(0, limits.SAVE_BYTES)(document.get("cursor", ""))
        if cursor > history.cursor and not faults.found:
            raise Refusal(f"{cursor} is past the last event. Set it to {history.cursor}.")
        history.go_to(min(cursor, history.cursor))
    why = "Correction, from a hand edit of the save"
    if faults.found:
        why = "Recovered from the damaged save"
    steps = with_count(history.cursor, "command")
    holds = f"{steps}, without any edits to [state],"
    with faults.at("[state]"):
        if with_state:
            _log_edits_to_state(saved, _section(document, "state"), why)
        holds = f"{steps} and its last state"
    if faults.found:
        raise DamagedSave(faults.found, saved, holds)
    return saved


def link_in(document: Table) -> ChapterLink | None:
    if "chapter" not in document:
        return None
    link: ChapterLink = codec.from_table(document["chapter"], ChapterLink, "chapter")
    return link


def _require_known_format(document: Table) -> None:
    number = document.get("format", FORMAT)
    if isinstance(number, int) and number > FORMAT:
        raise Refusal(
            f"It is a format {number} save, from a newer version of tracker; this one reads "
            f"format {FORMAT}. Upgrade tracker to open it. It was left untouched."
        )
    if type(number) is not int or number < 1:
        raise Refusal(
            f"`format`: {quote_briefly(number)} is no save format. In a save, write format = "
            f"{FORMAT}; in an encounter, remove it."
        )


def _require_installed_game(document: Table) -> None:
    """A missing game is not treated as damage, because recovery would not help."""
    if isinstance(name := document.get("system"), str):
        try:
            systems.load(name)
        except Refusal as refusal:
            raise Refusal(f"`system`: {refusal} The save was left untouched.") from None


def _section(document: Table, name: str) -> Table:
    if not isinstance(document.get(name), dict):
        raise Refusal("It is missing, unreadable or cut short.")
    return dict(document[name])


def _without_events(document: Table, section: str) -> LoadedFight:
    """Return a fight that begins as the given section has it."""
    encounter = _section(document, section)
    system = systems.load(document.get("system", ""))
    # The stored tables win over the shipped ones, so a fight keeps the rules that it began with.
    rules, tables = system.with_house_rules(
        {}, dict(keys.require_table(encounter.pop("rules", {})))
    )
    house = keys.require_table(encounter.pop("house_rules", {}))
    empty = Fight(system=system, rules=rules, house_rules=house, tables=tables)
    opening = _read_state(empty, encounter)
    check_turn_order(opening)
    if type(seed := document.get("seed")) is not int:
        raise Refusal("`seed` is missing from the top of the file, or is not a whole number.")
    return LoadedFight(History(opening, seed), source=str(document.get("source", "")))


def _read_state(fight: Fight, table: Table) -> Fight:
    """Return the fight with the combatants, round and turn of a [state] or [encounter] table."""
    listed = table.pop("combatant", [])
    if not isinstance(listed, list) or len(listed) > limits.COMBATANTS:
        raise Refusal(f"`combatant` must be a list, within the limit of {limits.COMBATANTS:,}.")
    those = []
    for each in map(keys.normalize_keys, listed):
        place = f"combatant {quote_briefly(each.get('name', '?'))}"
        those.append(codec.from_table(each, fight.system.combatant, place))
    keys.require_distinct(who.name for who in those)
    combatants = {who.id: who for who in those}
    if len(combatants) < len(those) or any(who <= NOBODY for who in combatants):
        raise Refusal("Each combatant needs an `id` of its own, above 0.")
    return evolve(fight, combatants=combatants, **codec.from_table(table, codec.Clock))


def add_event(history: History, table: Table) -> None:
    event = codec.from_table(table, codec.event_type(history.opening.system))
    if any(not 0 < step <= history.cursor for step in event.revised):
        raise Refusal("It amends a step that is not before it.")
    try:
        after = history.after(event)
    except KeyError as error:
        raise Refusal(f"It changes combatant {error}, who is not in the fight.") from None
    may_change_order = event.removed or event.revised or "order" in event.clock
    if may_change_order or after.turn not in after.combatants:
        check_turn_order(after)
    history.record(event, after)


def _log_edits_to_state(saved: LoadedFight, state: Table, why: str) -> None:
    """Turn a hand edit of the state into one logged correction."""
    edited = _read_state(evolve(saved.fight, **RARE_FIELDS), state)
    if edited != saved.fight:
        saved.add_correction(event_for_hand_edit(saved.fight, edited, why))
