"""Reading a save, a piece at a time: damage stays in its piece, and a follower parses only news."""

import re
from contextlib import suppress

from attrs import define, evolve, field

from tracker import systems
from tracker.core import keys, limits
from tracker.core.corrections import check_clock, correction
from tracker.core.events import Event, apply
from tracker.core.fight import NOBODY, Fight
from tracker.core.history import History
from tracker.core.keys import Table
from tracker.core.refusal import Faults, Refusal
from tracker.core.text import brief, counted
from tracker.storage import codec, files
from tracker.storage.save_writer import FORMAT

_FORMAT = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*format[ \t]*=")
_TABLE = re.compile(rb"(?m)^[ \t]*\[")
# The tracker writes no raw line break inside a string, so these lines are always headers.
_PIECE = re.compile(rb"\n(?=\[\[event\]\]|\[(?:state|encounter|end)\])")
_EVENT, _ENCOUNTER = b"[[event]]", b"\n[encounter]"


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


def is_save(data: bytes) -> bool:
    top = _TABLE.split(data[: limits.ENCOUNTER_BYTES], maxsplit=1)[0]
    return bool(_FORMAT.search(top)) or _ENCOUNTER in data[: limits.ENCOUNTER_BYTES]


def pieces(data: bytes) -> list[bytes]:
    if len(data) > limits.SAVE_BYTES:
        raise Refusal(f"It is past the limit of {limits.SAVE_BYTES // 10**6} MB for a save.")
    *cut, last = _PIECE.split(data)
    return [*(piece + b"\n" for piece in cut), last]


def read(data: bytes) -> Saved:
    document, events, faults = _gather(pieces(data))
    _check_format(document)
    saved = None
    with faults.at("[encounter]"):
        # A part that was cut short can still be valid TOML. It is whole only if another follows.
        if _EVENT not in data and "end" not in document:
            raise Refusal("It is cut short.")
        saved = start(document, _part(document, "encounter"))
    if not saved:
        with suppress(Refusal):
            saved = start(document, _part(document, "state")) if _ENCOUNTER in data else None
        raise Damaged(faults.found, saved, "its last state, with no history")
    history = saved.history
    for table, text in events:
        with faults.at(f"event {history.cursor + 1}"):
            extend(history, table)
            saved.event_texts.append(text)
            continue
        break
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
        _honour(saved, _part(document, "state"), why)
        holds = f"{steps} and its last state"
    if faults.found:
        raise Damaged(faults.found, saved, holds)
    return saved


def _gather(texts: list[bytes]) -> tuple[Table, list[tuple[Table, bytes]], Faults]:
    """All but the events; the events as far as the first that is unreadable; and the faults."""
    document: Table = {}
    events: list[tuple[Table, bytes]] = []
    faults, line, broken = Faults(), 1, False
    for text in texts:
        try:
            table = files.parse(files.decode(text), line)
        except Refusal as refusal:
            faults.found += refusal.faults[: len(faults.found) < 5]
            broken = broken or text.startswith(_EVENT)
        else:
            found = table.pop("event", [])
            alone = text.startswith(_EVENT) and not table and len(found) == 1
            if isinstance(found, list) and not broken:
                events += [(each, text * alone) for each in found]
            document |= table
        line += text.count(b"\n")
    known = {"format", "seed", "cursor", "system", "source", "state", "encounter", "end"}
    faults.found += [
        f"`{key[:60]}` is not a key of a save. Remove it."
        for key in sorted(document.keys() - known)
    ]
    return document, events, faults


def _check_format(document: Table) -> None:
    number = document.get("format", FORMAT)
    if isinstance(number, int) and number > FORMAT:
        raise Refusal(
            f"It is a format {number} save, from a newer version of tracker; this one reads "
            f"format {FORMAT}. Upgrade tracker to open it. It was left untouched."
        )
    if number != FORMAT:
        raise Refusal(
            f"`format`: {brief(number)} is no save format. In a save, write format = "
            f"{FORMAT}; in an encounter, remove it."
        )


def _part(document: Table, name: str) -> Table:
    if not isinstance(document.get(name), dict):
        raise Refusal("It is missing.")
    return dict(document[name])


def start(head: Table, encounter: Table) -> Saved:
    """A save with no events yet."""
    system = systems.load(head.get("system", ""))
    # The stored tables win over the shipped ones, so a fight keeps the rules that it began with.
    rules, tables = system.read_rules({}, dict(keys.a_table(encounter.pop("rules", {}))))
    house = keys.a_table(encounter.pop("house_rules", {}))
    opening = _filled(Fight(system=system, rules=rules, house_rules=house), encounter)
    check_clock(opening)
    if type(seed := head.get("seed")) is not int:
        raise Refusal("`seed` is missing from the top of the file, or is not a whole number.")
    return Saved(History(opening, seed), tables, str(head.get("source", "")))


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
    try:
        after = apply(history.fight, event)
    except KeyError as error:
        raise Refusal(f"It changes combatant {error}, who is not in the fight.") from None
    if event.removed or "order" in event.clock or after.turn not in after.combatants:
        check_clock(after)
    history.record(event, after)


def _honour(saved: Saved, state: Table, why: str) -> None:
    """Turn a hand edit of the state into one logged correction."""
    before = saved.history.fight
    edited = _filled(before, state)
    if edited != before:
        saved.correct(correction(before, edited, why))
