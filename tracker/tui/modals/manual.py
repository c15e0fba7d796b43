"""Finds a rule in the manual, and shows it while the GM is still typing."""

from itertools import groupby

from rich.text import Text
from textual.app import ComposeResult

from tracker.storage import manual
from tracker.tui.modals.text import ScrollingModal
from tracker.tui.widgets.fields import LineInput
from tracker.views import lines

MAX_PASSAGES = 30


class ManualModal(ScrollingModal[None]):
    AUTO_FOCUS = "Input"

    def __init__(self, game: str) -> None:
        super().__init__("Find a rule")
        self._game = game
        self._query_input = LineInput(placeholder="a word, such as actions, grapple or rest")

    def compose_body(self) -> ComposeResult:
        yield self._query_input
        yield from super().compose_body()

    def on_input_changed(self) -> None:
        with self.tracker.handling_input():
            self.action_scroll("home")

    def on_input_submitted(self) -> None:
        self.close()

    def draw(self, width: int) -> list[Text]:
        query = self._query_input.value
        if not (hits := manual.search(self._game, query)):
            return [Text.styled("The manual has no such word. Try another.", "dim")] * bool(query)
        found, patterns = [], manual.patterns(query)
        for place, passages in groupby(hits[:MAX_PASSAGES], lambda it: it.place):
            found += [Text(), lines.clip(Text.styled(place, "accent"), width)]
            for passage in passages:
                text = Text.assemble(("• ", "dim"), passage.text)
                for match in (match for it in patterns for match in it.finditer(text.plain)):
                    text.stylize("key", *match.span())
                found += lines.wrap(text, width, 2)
        if more := len(hits[MAX_PASSAGES:]):
            found.append(Text.styled(f"And {more:,} more. Add a word to put them first.", "dim"))
        return found[1:]

    def key_hints(self) -> Text:
        return lines.hints(("↑↓", "scroll"), ("Esc", "close"))
