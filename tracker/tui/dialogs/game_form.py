"""The form that begins an encounter or a campaign: its title, its game, and house rules."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve
from rich.text import Text

from tracker import systems
from tracker.commands.parser.binding import YES
from tracker.model import keys
from tracker.model.keys import Key, Table
from tracker.model.refusal import Faults
from tracker.rules.system import System
from tracker.storage import encounter
from tracker.tui.dialogs.form import Field, Form, Takes
from tracker.tui.host import Host
from tracker.views import lines

Begin = Callable[[str, System[Any, Any], Table], object]


class GameForm(Form):
    """`then` gets the title, the game, and the house rules that differ from the usual ones."""

    verb = "begin"

    def __init__(
        self, page: Host, heading: str, offered: str, then: Begin, more: Sequence[Field] = ()
    ) -> None:
        super().__init__(page)
        self.title, self._offered, self._then, self._more = heading, offered, then, more
        self._faults = Faults()
        self._games = {system.title: system for system in systems.working(self._faults)}
        self.rebuild()

    @property
    def _game(self) -> System[Any, Any]:
        return self._games[self.text("system", next(iter(self._games)))]

    def _rules(self) -> list[tuple[Key, str]]:
        """Each with the text that it starts with."""
        usual = encounter.blank(self._game.name).tables
        offered = (key for key in self._game.rule_keys() if key.name in self._game.house_rules)
        return [
            (key, str(usual[key.name]) if key.choices else _tick(usual[key.name]))
            for key in offered
        ]

    def build(self) -> list[Field]:
        fields = [
            Field("title", "Title", value=self._offered),
            Field("system", "Game", Takes.CHOICE, self._game.title, choices=list(self._games)),
            *self._more,
        ]
        for key, usual in self._rules():
            takes, label = Takes.CHOICE if key.choices else Takes.TICK, key.label.capitalize()
            fields.append(
                Field(
                    key.name,
                    label,
                    takes,
                    usual,
                    key.help,
                    key.choices,
                    spills=True,
                    section="House rules",
                )
            )
        return [evolve(each, value=self.text(each.name, each.value)) for each in fields]

    def notes(self, cells: int) -> list[Text]:
        return [
            line
            for each in self._faults.found
            for line in lines.wrap(Text.styled(each, "warn"), cells)
        ]

    def submit(self) -> None:
        house = {
            key.name: key.read(self.text(key.name) or "no")
            for key, usual in self._rules()
            if self.text(key.name, usual) != usual
        }
        self._then(keys.name(self.text("title", self._offered)), self._game, house)
        self.close()


def _tick(value: object) -> str:
    return YES if keys.flag(value) else ""
