"""Builds the text of a save. The text of each event and combatant is made once, and kept."""

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

import tomli_w

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.events import Event
from tracker.model.fight import EVENT_FIELDS, RARE_FIELDS, Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import codec, files, read_back
from tracker.storage.chapter_link import ChapterLink

FORMAT = 3
_HEADROOM = 100_000  # bytes, for the lines at the top and the bottom, and for ending a full fight
_FAR_FROM_FULL = 4  # a save is far from full if it would fit in the limit this many times
_PREFACE = (
    "# A tracker save. You may edit [state] while the fight is closed: the change is logged as\n"
    "# a correction. `turn` is a combatant's id, and `order` lists id@initiative.\n"
)


def _clock_table(fight: Fight) -> Table:
    values = {name: getattr(fight, name) for name in EVENT_FIELDS}
    clock = {name: value for name, value in values.items() if value or name not in RARE_FIELDS}
    return dict(codec.to_table(clock, codec.Clock))


def _require_room(size: int, advice: str) -> None:
    if size > limits.SAVE_BYTES:
        raise Refusal(f"The save would pass its limit of {limits.SAVE_BYTES // 10**6} MB. {advice}")


class SaveWriter:
    def __init__(self, history: History, source: str, event_texts: Sequence[bytes] = ()) -> None:
        """`event_texts` has the text of the first events, if they were read from a file."""
        self._history, self._source = history, source
        self._combatant_texts: dict[int, tuple[Combatant, bytes]] = {}
        self._largest_state = 0
        self.event_texts = [
            text or self.event_text(event)
            for event, text in zip_longest(history.events, event_texts)
        ]
        self._bytes_of_events = sum(map(len, self.event_texts))  # it counts undone ones too

    @cached_property
    def _encounter_text(self) -> bytes:
        """The `[encounter]` section, with the game's rules in full so that it stands alone."""
        opening = self._history.opening
        table = _clock_table(opening) | {
            "house_rules": opening.house_rules,
            "rules": opening.tables,
        }
        items = (files.dump_array_item("encounter.combatant", codec.to_table(it)) for it in opening)
        return f"{tomli_w.dumps({'encounter': table})}\n{''.join(items)}".encode()

    def event_text(self, event: Event) -> bytes:
        table = codec.to_table(event, codec.event_type(self._history.opening.system))
        return files.dump_array_item("event", table).encode()

    def checked_event_text(self, event: Event, step: int, after: Fight) -> bytes:
        """Return an event's text, or refuse it if the save could not then be opened."""
        text = self.event_text(event)
        read_back.require_readable(event, text, after)
        self._bytes_of_events += len(text)
        headroom = _HEADROOM // 2 if event.ends_fight else _HEADROOM
        fixed = len(self._encounter_text) + headroom
        # The state is no larger than the encounter and the events that made it, so it needs
        # measuring only near the limit.
        if _FAR_FROM_FULL * (fixed + self._bytes_of_events) > limits.SAVE_BYTES:
            # An undo can bring back an earlier, larger state, while all the events stay.
            states = self._largest_state, len(self._encounter_text), len(self._state_text(after))
            size = fixed + max(states) + sum(map(len, [*self.event_texts[:step], text]))
            _require_room(size, "Go on with Next fight, or add less.")
        return text

    def text(self, link: ChapterLink | None = None) -> str:
        return self.to_bytes(link).decode()

    def to_bytes(self, link: ChapterLink | None = None) -> bytes:
        """Return the whole save, or refuse if it would be too large to open."""
        history = self._history
        head: Table = {
            "seed": history.seed,
            "cursor": history.cursor,
            "system": history.fight.system.name,
            "source": self._source,
        }
        if link:
            head["chapter"] = codec.to_table(link)
        parts = [
            f"format = {FORMAT}\n{_PREFACE}{tomli_w.dumps(head)}\n".encode(),
            state := self._state_text(history.fight),
            self._encounter_text,
            *self.event_texts,
            f"[end]\nevents = {len(history.events)}\n".encode(),
        ]
        data = b"".join(parts)
        _require_room(len(data), "Use fewer combatants, or shorter notes.")
        self._largest_state = max(self._largest_state, len(state))
        return data

    def _state_text(self, fight: Fight) -> bytes:
        clock = f"{tomli_w.dumps({'state': _clock_table(fight)})}\n".encode()
        return b"".join([clock, *map(self._combatant_text, fight)])

    def _combatant_text(self, who: Combatant) -> bytes:
        known, text = self._combatant_texts.get(who.id, (None, b""))
        if known is not who and known != who:  # an undo makes new values that equal the old
            text = files.dump_array_item("state.combatant", codec.to_table(who)).encode()
        self._combatant_texts[who.id] = who, text
        return text
