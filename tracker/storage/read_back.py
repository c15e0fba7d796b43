"""A command is refused if the tracker could not read what it would write."""

from collections.abc import Iterable

from tracker.model.combatant import Combatant
from tracker.model.events import Event
from tracker.model.fight import Fight
from tracker.model.keys import Key
from tracker.model.refusal import Refusal
from tracker.rules import from_keys, to_keys
from tracker.storage import codec, files


def require(event: Event, text: bytes, after: Fight) -> None:
    """`text` is the event as a save has it."""
    try:
        codec.event_in(files.parse(text.decode())["event"][0], after.system.combatant)
    except Refusal as refusal:
        raise refusal.at("Nothing was done, since the save could not be opened again") from None
    # A party file, the library and a campaign hold a combatant as keys, which have limits.
    keys = from_keys.all_keys(after)
    for who in event.added:
        _require_readable(after, who, keys)
    for number, changed in event.changed.items():
        # Only what changed is looked at, so that a save with an old excess can be played on.
        touched = {*changed, ""} if changed.keys() & {"max_hp", "count"} else changed
        if those := [key for key in keys if key.attribute in touched]:
            _require_readable(after, after[number], those)


def _require_readable(fight: Fight, who: Combatant, keys: Iterable[Key]) -> None:
    table = to_keys.describe(fight, who, present=True)
    for key in (key for key in keys if key.name in table):
        try:
            key.read(table[key.name])
        except Refusal as refusal:
            raise Refusal(
                f"That would be too much for {who.name}'s {key.label}. {refusal.faults[0]} "
                "Make room with `set`, and try again.",
                verb="set",
            ) from None
