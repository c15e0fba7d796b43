"""Picking a combatant with `/` and the tag at the start of their row, such as `c` or `2b`."""

from rich.text import Text

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.views import lines

TAG_KEY = "/"  # it is on the number pad too, beside the digits that follow it
_MAX_LENGTH = 6
_MAX_SHOWN = 24


class TagReader:
    def __init__(self) -> None:
        self.reading = False  # whether the next character is part of a tag
        self._typed = ""

    def start(self) -> None:
        self.reading, self._typed = True, ""

    def could_continue(self, character: str, fight: Fight) -> bool:
        return any(who.tag.startswith(self._typed + character) for who in fight)

    def press(self, character: str, fight: Fight) -> Combatant | None:
        """Return the combatant once the tag is complete. Every tag ends with a letter."""
        self._typed += character
        self.reading = character in "0123456789" and len(self._typed) < _MAX_LENGTH
        if self.reading:
            return None
        if who := fight.tagged(self._typed):
            return who
        raise Refusal(
            f"No row starts with {self._typed}. Press / and the letter at the start of a row."
        )

    def choices(self, fight: Fight) -> Text:
        """Return the tags that could be meant, each with its combatant's name."""
        matching = [who for who in fight if who.tag.startswith(self._typed)][:_MAX_SHOWN]
        # No-break spaces keep each tag on the same line as its name.
        return Text("  ").join(
            Text.assemble((who.tag, "key"), f" {lines.shorten(who.name, 14)}".replace(" ", "\xa0"))
            for who in matching
        )
