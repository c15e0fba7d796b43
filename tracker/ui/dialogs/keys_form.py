"""The form for `add` and `set`: a field for each key that an encounter file has."""

from collections.abc import Mapping

from tracker.core.fight.state import Fight
from tracker.core.keys import Key, flag
from tracker.core.language.binding import YES
from tracker.core.language.verb import Said, Verb
from tracker.core.rules import describing, roster
from tracker.ui.dialogs.command_form import CommandForm
from tracker.ui.dialogs.form import Field, Takes
from tracker.ui.host import PlayHost
from tracker.views.lines import Line

KEY_FIELD = "key:"


class KeysForm(CommandForm):
    def __init__(
        self,
        page: PlayHost,
        verb: Verb,
        given: Mapping[str, Said] | None = None,
        fight: Fight | None = None,
    ) -> None:
        self._keys: list[tuple[Key, str]] = []
        self._subject = ""
        super().__init__(page, verb, given, fight)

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
        name = self.text("name") or (self._selected.name if self._selected else "")
        if name != self._subject:
            if self._subject:
                self.typed = {
                    key: it for key, it in self.typed.items() if not key.startswith(KEY_FIELD)
                }
            self._subject = name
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
        changed = ((key, self.text(KEY_FIELD + key.name, was), was) for key, was in self._keys)
        return {
            key.name: now or ("no" if key.read is flag else "")
            for key, now, was in changed
            if now != was
        }

    def build(self) -> list[Field]:
        first, *others = super().build()
        fields = []
        for key, was in self._keys:
            takes = Takes.TICK if key.read is flag else Takes.CHOICE if key.choices else Takes.TEXT
            label = key.label.capitalize()
            value = self.text(KEY_FIELD + key.name, was)
            fields.append(
                Field(
                    KEY_FIELD + key.name,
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
            if each.name in (f"{KEY_FIELD}hp_now", f"{KEY_FIELD}standing")
        ]
        if self._editing():
            return likely[0] if self.fight.round and likely else f"{KEY_FIELD}name"
        return f"{KEY_FIELD}count" if self.typed.get("from") else "name"

    def notes(self, cells: int) -> list[Line]:
        untouched = self._editing() and not self.phrase.pairs and not self.tags.reading
        return [[(self._verb.help, "dim")]] if untouched else super().notes(cells)
