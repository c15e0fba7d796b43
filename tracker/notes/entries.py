"""What the layouts of notes make of a text: an entry for each combatant, with its parts."""

from collections.abc import Iterable, Sized

from attrs import define, field, frozen

from tracker.model import limits
from tracker.model.keys import Table
from tracker.model.names import require_room
from tracker.model.refusal import Refusal


@frozen
class Part:
    """One thing that is said about a combatant, such as "HP 28".

    Args:
        text: As it was written.
        values: The keys that it sets.
        unknown: Whatever in it was not understood.
        fault: Why it is refused.
        label: The label that it was written with, if that is one of the known labels.
    """

    text: str
    values: Table = field(factory=dict)
    unknown: str = ""
    fault: str = ""
    label: str = ""

    @classmethod
    def remark(cls, text: str) -> "Part":
        return cls(text, unknown=text)

    @property
    def is_understood(self) -> bool:
        return bool(self.values or self.fault)


def has_values(parts: Iterable[Part]) -> bool:
    return any(part.is_understood for part in parts)


def gives(parts: Iterable[Part], *names: str) -> bool:
    """Return whether any of the parts sets one of these keys."""
    return any(name in part.values for part in parts for name in names)


@define
class Entry:
    """One combatant, group or series of copies.

    Args:
        place: Where it begins, such as "line 4".
        defaults: The keys that the heading above it gives.
        is_exact: Its values are those of an encounter file already, and nothing is inferred.
    """

    place: str
    parts: list[Part] = field(factory=list)
    defaults: Table = field(factory=dict)
    is_exact: bool = False

    @property
    def name(self) -> str:
        return next((str(it.values["name"]) for it in self.parts if "name" in it.values), "")

    def add(self, *parts: Part) -> None:
        self.parts += parts
        require_few_parts(self.place, self.parts)


def require_few_parts(place: str, parts: Sized) -> None:
    if len(parts) > limits.NOTES_PARTS:
        raise Refusal(
            f"{place}: more than the limit of {limits.NOTES_PARTS:,} things are said about one "
            "combatant. Leave out the text that is not about the fight."
        )


@define
class Document:
    head: Table = field(factory=dict)  # the top of an encounter file: its title, game and rules
    entries: list[Entry] = field(factory=list)

    def add(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        require_room(len(self.entries))
        return entry


HEAD_KEYS = {
    "title": "title",
    "encounter": "title",
    "system": "system",
    "game": "system",
    "rules": "rules",
    "sides": "sides",
}
