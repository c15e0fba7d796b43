"""Refuses a command if the tracker could not read the files that it would then write."""

from collections.abc import Iterable

from tracker.model.combatant import Combatant
from tracker.model.events import Event
from tracker.model.fight import Fight
from tracker.model.keys import Key
from tracker.model.refusal import Refusal
from tracker.rules import from_keys, to_keys
from tracker.storage import codec, files


def require_readable(event: Event, text: bytes, after: Fight) -> None:
    """Refuse an event that could not be read back from the save.

    `text` is the event as the save would have it, and `after` is the fight that it leaves.
    """
    with files.faults_in("Nothing was done, since the save could not be opened again"):
        [table] = files.parse_toml(text)["event"]
        codec.from_table(table, codec.event_type(after.system))
    # A party file, the library and a campaign hold a combatant as keys, which have limits.
    keys = from_keys.all_keys(after)
    for who in event.added:
        _require_within_limits(after, who, keys)
    for number, changed in event.changed.items():
        # Only what changed is checked, so that a save that is already past a limit can be played.
        touched = {*changed, ""} if changed.keys() & {"max_hp", "count"} else changed
        if touched_keys := [key for key in keys if key.attribute in touched]:
            _require_within_limits(after, after[number], touched_keys)


def _require_within_limits(fight: Fight, who: Combatant, keys: Iterable[Key]) -> None:
    table = to_keys.as_table(fight, who, present=True)
    for key in (key for key in keys if key.name in table):
        try:
            key.read(table[key.name])
        except Refusal as refusal:
            raise Refusal(
                f"That would be too much for {who.name}'s {key.label}. {refusal.faults[0]} "
                "Make room with `set`, and try again.",
                verb="set",
            ) from None
