"""The form that begins an encounter or a campaign: its title, its game, and house rules."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rich.text import Text

from tracker import systems
from tracker.model import keys
from tracker.model.keys import Key, Table
from tracker.model.refusal import Faults
from tracker.rules.system import System
from tracker.storage import encounter
from tracker.tui.forms.form import Field, FieldType, Form, checkbox
from tracker.tui.jobs import Jobs


class GameSetup(NamedTuple):
    title: str
    system: System[Any, Any]
    house_rules: Table  # only those that differ from the usual ones


class GameForm(Form[GameSetup]):
    submit_label = "begin"

    def __init__(self, title: str, default_title: str, more_fields: Sequence[Field] = ()) -> None:
        self._more_fields, self._load_faults = more_fields, Faults()
        self._games = {system.title: system for system in systems.load_all(self._load_faults)}
        super().__init__(title, {"title": default_title, "system": next(iter(self._games))})

    @property
    def _game(self) -> System[Any, Any]:
        return self._games[self.text("system")]

    def _house_rules(self) -> list[tuple[Key, Field]]:
        """Return each house rule that the game offers, and a field with its usual value."""
        usual = encounter.blank(self._game.name).tables
        offered = [key for key in self._game.rule_keys() if key.name in self._game.house_rules]
        return [(key, _rule_field(key, usual[key.name])) for key in offered]

    def build_fields(self) -> list[Field]:
        fields = [
            Field("title", "Title"),
            Field("system", "Game", FieldType.CHOICE, choices=list(self._games)),
            *self._more_fields,
            *(field for _, field in self._house_rules()),
        ]
        return [field._replace(value=self.text(field.name, field.value)) for field in fields]

    def notes(self, jobs: Jobs) -> list[Text]:
        return [Text.styled(fault, "warn") for fault in self._load_faults.found]

    def result(self) -> GameSetup:
        changed = {
            key.name: key.read(self.text(key.name) or "no")
            for key, usual in self._house_rules()
            if self.text(key.name, usual.value) != usual.value
        }
        return GameSetup(keys.name(self.text("title")), self._game, changed)


def _rule_field(key: Key, usual: object) -> Field:
    label = key.label.capitalize()
    if key.choices:
        field = Field(key.name, label, FieldType.CHOICE, str(usual), key.help, key.choices)
    else:
        field = checkbox(key.name, label, keys.flag(usual), key.help)
    return field._replace(wrap_hint=True, section="House rules")
