"""Textual's command palette, used for the actions and for any other long list."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.fuzzy import FuzzySearch
from textual.widgets import Input, OptionList

from tracker.model.text import fold_name
from tracker.tui.modals.choice import Choice
from tracker.tui.theme import styles_of
from tracker.views import lines

_FUZZY = FuzzySearch()


def _score(choice: Choice, query: str) -> float:
    """Rank a title that starts with the query first, then one that has all its words, then a
    match in the detail, and fuzzy matches last."""
    title = fold_name(choice.title)
    if title.startswith(query):
        return 4
    if all(word in title for word in query.split()):
        return 3
    if all(word in f"{title} {fold_name(choice.detail)}" for word in query.split()):
        return 2
    likeness = _FUZZY.match(query, title)[0]
    return likeness / (1 + likeness)


class _ChoiceProvider(Provider):
    async def discover(self) -> Hits:
        if isinstance(modal := self.app.screen, SearchModal):
            for choice in modal.choices:
                yield DiscoveryHit(modal.prompt(choice), choice.run, choice.title)
            modal.finished_query = ""

    async def search(self, query: str) -> Hits:
        if isinstance(modal := self.app.screen, SearchModal):
            for place, choice in enumerate(modal.choices):
                if score := _score(choice, fold_name(query)):
                    score -= place * 1e-9  # equal hits keep the order of the list
                    yield Hit(score, modal.prompt(choice), choice.run, choice.title)
            modal.finished_query = query


class SearchModal(CommandPalette):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "in_list('select')", priority=True),
        Binding("down,tab", "in_list('cursor_down')", priority=True),
        Binding("up,shift+tab", "in_list('cursor_up')", priority=True),
        Binding("pagedown", "in_list('page_down')", priority=True),
        Binding("pageup", "in_list('page_up')", priority=True),
        Binding("ctrl+c", "escape", priority=True),
    ]

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__([_ChoiceProvider], placeholder=f"{title}: type to search, or ↑↓ and Enter")
        self.choices = choices
        self.finished_query: str | None = None  # the latest one that has had all its hits
        self._title_width = max((cell_len(choice.title) for choice in choices), default=0)

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False

    def prompt(self, choice: Choice) -> Text:
        width = min(96, self.app.size.width) - 6
        title = lines.fit(choice.title, min(self._title_width, width // 2))
        left = Text.assemble((title, "bold"), (f"  {choice.detail}", "dim"))
        return styles_of(self.app).apply(lines.spread(left, Text.styled(choice.key, "key"), width))

    async def action_in_list(self, action: str) -> None:
        """Wait for the search first: it runs behind the typing, and Enter must not take a hit
        that was found for half a word."""
        query = self.query_one(Input).value.strip()
        while self.is_active and (self.finished_query != query or self._is_searching()):
            await asyncio.sleep(0.005)
        if self.is_active and action.startswith("page"):
            await self.wait_for_refresh()  # hits that have just come are not laid out yet
        if self.is_active:
            await self.query_one(OptionList).run_action(action)

    def _is_searching(self) -> bool:
        return any(worker.node is self and not worker.is_finished for worker in self.workers)
