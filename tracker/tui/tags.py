"""The leader key, and the tag that follows it."""

from rich.text import Text

from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.views import lines

LEADER = "/"  # on the number pad too, beside the digits that follow it


class TagReader:
    def __init__(self) -> None:
        self.reading = False
        self._typed = ""

    def start(self) -> None:
        self.reading, self._typed = True, ""

    def could_go_on(self, key: str, fight: Fight) -> bool:
        return any(who.tag.startswith(self._typed + key) for who in fight)

    def press(self, key: str, fight: Fight) -> Combatant | None:
        self._typed += key
        self.reading = key in "0123456789" and len(self._typed) < 6
        if self.reading or len(key) > 1:
            return None
        if who := fight.tagged(self._typed):
            return who
        raise Refusal(
            f"No row has the tag {self._typed}. A tag is the letter at the start of a row."
        )

    def lines(self, fight: Fight, cells: int) -> list[Text]:
        line = Text()
        for who in [who for who in fight if who.tag.startswith(self._typed)][:60]:
            # No-break spaces keep each tag beside its name.
            line += Text.assemble(
                (who.tag, "key"), f" {lines.shorten(who.name, 14)}".replace(" ", "\xa0") + "  "
            )
        return lines.wrap(line, cells)[:4]
