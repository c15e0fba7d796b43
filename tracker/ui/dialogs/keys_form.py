"""The form for `add` and `set`: a field for each key that an encounter file has."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tracker.core.keys import Key, flag
from tracker.core.language.verb import Verb
from tracker.core.rules import describing, roster
from tracker.ui.dialogs.command_form import CommandForm
from tracker.ui.dialogs.form import YES, Field, Takes
from tracker.views.lines import Line

if TYPE_CHECKING:
    from tracker.ui.screens.playable import Playable

_PREFIX = "key:"


class KeysForm(CommandForm):
    def __init__(
        self, page: "Playable", verb: Verb, given: Mapping[str, str] | None = None
    ) -> None:
        self._keys: list[tuple[Key, str]] = []
        self._subject = ""
        super().__init__(page, verb, given)

    def _editing(self) -> bool:
        return self._verb.params[0].choices is not None

    def _load(self) -> None:
        """The keys, each with the text that it starts with."""
        if not self._editing():
            usable = [
                key for key in roster.all_keys(self.fight) if not key.present and key.name != "name"
            ]
            self._keys = [
                (key, "") for key in usable if key.attribute or key.name in ("hp", "count")
            ]
            return
        name = self.typed.get("name") or (self._selected.name if self._selected else "")
        if name != self._subject:
            self._subject = name
            self.typed = {
                key: value for key, value in self.typed.items() if not key.startswith(_PREFIX)
            }
            found = describing.key_values(self.fight, self.fight.find(name))
            found.sort(
                key=lambda pair: (
                    pair[0].name != "name",
                    pair[0].name not in ("hp_now", "standing", "status"),
                )
            )
            self._keys = [
                (key, YES * value if key.read is flag else key.show(value)) for key, value in found
            ]

    def pairs(self) -> dict[str, str]:
        self._load()
        changed = ((key, self.typed.get(_PREFIX + key.name, was), was) for key, was in self._keys)
        return {
            key.name: now or "no" * (key.read is flag) for key, now, was in changed if now != was
        }

    def build(self) -> list[Field]:
        first, *others = super().build()
        fields = []
        for key, was in self._keys:
            takes = Takes.TICK if key.read is flag else Takes.CHOICE if key.choices else Takes.TEXT
            label = key.label.capitalize()
            value = self.typed.get(_PREFIX + key.name, was)
            fields.append(
                Field(
                    _PREFIX + key.name,
                    label,
                    takes,
                    value,
                    key.help,
                    key.choices,
                    lists=True,
                    rare=key.rare and not value,
                )
            )
        return [first, *fields, *others]

    def first_field(self) -> str:
        likely = [
            each.name
            for each in self.fields
            if each.name in (f"{_PREFIX}hp_now", f"{_PREFIX}standing")
        ]
        if self._editing():
            return likely[0] if self.fight.round and likely else f"{_PREFIX}name"
        return f"{_PREFIX}count" if self.typed.get("from") else "name"

    def notes(self, cells: int) -> list[Line]:
        untouched = self._editing() and not self.command.pairs and not self.tags.reading
        return [[(self._verb.help, "dim")]] if untouched else super().notes(cells)
