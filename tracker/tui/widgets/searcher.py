"""Textual's command palette, for the actions and for any other long list."""

import asyncio
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.command import Command, CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.fuzzy import FuzzySearch
from textual.widgets import Input, OptionList

from tracker.model.text import fold
from tracker.tui.host import Choice
from tracker.tui.theme import look_of
from tracker.tui.widgets import typing
from tracker.views import lines

_LIST_KEYS = ("enter", "up", "down", "pageup", "pagedown", "tab", "shift+tab")
_FUZZY = FuzzySearch()


def _score(choice: Choice, query: str) -> float:
    """Titles that begin with the words, titles that hold them, details that do, then the fuzzy."""
    title = fold(choice.title)
    if title.startswith(query):
        return 4
    if all(word in title for word in query.split()):
        return 3
    if all(word in f"{title} {fold(choice.detail)}" for word in query.split()):
        return 2
    likeness = _FUZZY.match(query, title)[0]
    return likeness / (1 + likeness)


class _Choices(Provider):
    def _prompt(self, searcher: "Searcher", choice: Choice) -> Text:
        cells = min(96, self.app.size.width) - 6
        title = lines.fit(choice.title, min(searcher.longest, cells // 2))
        line = lines.spread(
            Text.assemble((title, "bold"), (f"  {choice.detail}", "dim")),
            Text.styled(choice.key, "key"),
            cells,
        )
        return look_of(self.app).text(line)

    async def discover(self) -> Hits:
        if isinstance(searcher := self.app.screen, Searcher):
            for choice in searcher.choices:
                yield DiscoveryHit(self._prompt(searcher, choice), choice.run, choice.title)
            searcher.answered = ""

    async def search(self, query: str) -> Hits:
        if isinstance(searcher := self.app.screen, Searcher):
            for choice in searcher.choices:
                if score := _score(choice, fold(query)):
                    yield Hit(score, self._prompt(searcher, choice), choice.run, choice.title)
            searcher.answered = query


class Searcher(CommandPalette):
    CSS = """
    Searcher {
        & > Vertical { max-width: 96; margin-top: 1; }
        SearchIcon { display: none; }
        & > Vertical { background: $surface !important; }
        CommandList { max-height: 70vh; scrollbar-size-vertical: 1; }
        CommandList > .option-list--option { text-style: none; }
    }
    """

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__([_Choices], placeholder=f"{title}: type to search, or ↑↓ and Enter")
        self.choices = choices
        self.longest = max((cell_len(each.title) for each in choices), default=0)
        self.answered: str | None = None  # the latest query that has had all its hits

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False

    def paste(self, text: str) -> None:
        typing.insert(self.query_one(Input), text)

    async def press(self, key: str) -> None:
        box = self.query_one(Input)
        if len(key) == 1:
            self.paste(key)
        elif key in ("escape", "ctrl+c"):
            await self.app.pop_screen()
        elif key not in _LIST_KEYS:
            await typing.run_binding(box, key)
        else:
            await self._caught_up(box.value.strip())
            option = self.query_one(OptionList).highlighted_option
            if key != "enter":
                await typing.run_binding(box, {"tab": "down", "shift+tab": "up"}.get(key, key))
            elif isinstance(option, Command):
                await self.app.pop_screen()
                option.hit.command()

    async def _caught_up(self, query: str) -> None:
        """The search runs behind the typing, and Enter must not take a hit for half a word."""
        while self.is_active and (
            self.answered != query
            or self.message_queue_size
            or self.query_one(Input).message_queue_size
            or any(each.node is self and not each.is_finished for each in self.workers)
        ):
            await asyncio.sleep(0.005)
