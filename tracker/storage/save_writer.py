"""A save as text. Each event and each unchanged combatant is serialised once, and kept."""

from collections.abc import Sequence

import tomli_w

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.events import Event
from tracker.model.fight import CLOCK, Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import codec, files, read_back
from tracker.storage.link import Link

FORMAT = 3
_HEADROOM = 100_000  # for the lines at the top and the bottom, and for ending a full fight
_LIGHTEN = "Use fewer combatants, or shorter notes."
_PREFACE = (
    "# A tracker save. You may edit [state] while the fight is closed: the change is logged as\n"
    "# a correction. `turn` is a combatant's id, and `order` lists id@initiative.\n"
)


def _clock(fight: Fight) -> Table:
    return {name: getattr(fight, name) for name in CLOCK if getattr(fight, name) != {}}


def _require_room(size: int, cure: str) -> None:
    if size > limits.SAVE_BYTES:
        raise Refusal(f"The save would pass its limit of {limits.SAVE_BYTES // 10**6} MB. {cure}")


class SaveWriter:
    def __init__(
        self, history: History, tables: Table, source: str, kept: Sequence[bytes] = ()
    ) -> None:
        """`kept` is the text of the events, where they came from a file."""
        self._history = history
        self._source = source
        self._combatants: dict[int, tuple[Combatant, bytes]] = {}
        self._state: tuple[Fight | None, bytes] = None, b""
        self._order: tuple[object, Table] = ((), {"order": ""})
        self._encounter = self._encounter_text(history.opening, tables)
        self._largest_state = len(self._encounter)
        self._events = bytearray()
        self._offsets = [0]
        for step, event in enumerate(history.events):
            self.append(event, step, kept[step] if step < len(kept) else b"")

    def vetted(self, event: Event, step: int, after: Fight) -> bytes:
        """An event's text, unless the tracker could not then read its own files."""
        text = self._event_text(event)
        read_back.require(event, text, after)
        # An undo can bring an earlier, larger state back beside all the events.
        largest = max(self._largest_state, len(self.state(after)))
        size = len(self._encounter) + self._offsets[step] + len(text) + largest
        spare = _HEADROOM // 2 if event.command.verb == "end" else _HEADROOM
        _require_room(size + spare, "Go on with Next fight, or add less.")
        self._largest_state = largest
        return text

    def text(self, link: Link | None = None) -> str:
        return b"".join(self.parts(link)).decode()

    def parts(self, link: Link | None = None) -> tuple[bytes | bytearray, ...]:
        """Refused if they would be too large to open."""
        history = self._history
        head: Table = {
            "seed": history.seed,
            "cursor": history.cursor,
            "system": history.fight.system.name,
            "source": self._source,
        }
        if link:
            head["chapter"] = codec.link_out(link)
        parts = (
            f"format = {FORMAT}\n{_PREFACE}{tomli_w.dumps(head)}\n".encode(),
            self.state(history.fight),
            self._encounter,
            self._events,
            f"[end]\nevents = {len(history.events)}\n".encode(),
        )
        _require_room(sum(map(len, parts)), _LIGHTEN)
        return parts

    def state(self, fight: Fight) -> bytes:
        if self._state[0] is not fight:
            self._state = fight, self._state_text(fight)
        return self._state[1]

    def _state_text(self, fight: Fight) -> bytes:
        if self._order[0] is not fight.order:
            self._order = fight.order, codec.clock_out({"order": fight.order})
        clock = _clock(fight) | self._order[1]
        texts = [f"{tomli_w.dumps({'state': clock})}\n".encode()]
        for who in fight:
            kept = self._combatants.get(who.id)
            if not kept or kept[0] is not who:
                kept = self._combatants[who.id] = who, self._combatant_text(who, kept)
            texts.append(kept[1])
        return b"".join(texts)

    @staticmethod
    def _combatant_text(who: Combatant, kept: tuple[Combatant, bytes] | None) -> bytes:
        if kept and kept[0] == who:  # an undo rebuilds equal values
            return kept[1]
        return files.array_item("state.combatant", codec.combatant_out(who)).encode()

    def forget_from(self, step: int) -> None:
        del self._offsets[step + 1 :]
        del self._events[self._offsets[step] :]

    def append(self, event: Event, step: int, text: bytes = b"") -> None:
        """`text` is the event's, where that is at hand."""
        self.forget_from(step)
        self._events += text or self._event_text(event)
        self._offsets.append(len(self._events))

    def _event_text(self, event: Event) -> bytes:
        table = codec.event_out(event, self._history.opening.system.combatant)
        return files.array_item("event", table).encode()

    @staticmethod
    def _encounter_text(opening: Fight, tables: Table) -> bytes:
        table = codec.clock_out(_clock(opening))
        table |= {"house_rules": opening.house_rules, "rules": tables}
        combatants = (
            files.array_item("encounter.combatant", codec.combatant_out(who)) for who in opening
        )
        return f"{tomli_w.dumps({'encounter': table})}\n{''.join(combatants)}".encode()
