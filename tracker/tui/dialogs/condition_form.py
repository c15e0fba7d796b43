"""The form for a condition: its first letters pick an effect, and any other words are a tag."""

from attrs import evolve
from rich.text import Text

from tracker.commands.parser.phrase import Phrase
from tracker.model.text import fold
from tracker.rules import effect_table
from tracker.tui.dialogs.command_form import CommandForm
from tracker.tui.dialogs.form import Field, Takes
from tracker.views import lines

PLAIN = "plain words"


class ConditionForm(CommandForm):
    def _matches(self) -> list[str]:
        typed = fold(self.text("text"))
        found = [name for name in effect_table.names(self.fight) if fold(name).startswith(typed)]
        return sorted(found, key=lambda name: fold(name) != typed)

    def _names_an_effect(self) -> bool:
        return bool(fold(self.text("text")) and not self.text(PLAIN) and self._matches())

    def writing(self) -> bool:
        return super().writing() and not self._names_an_effect()

    def rephrased(self, phrase: Phrase) -> Phrase:
        if not self._names_an_effect():
            return phrase
        return evolve(phrase, verb=self.table.session.play.verbs["inflict"]).but(
            effect=self._matches()[0]
        )

    def build(self) -> list[Field]:
        fields = super().build()
        if fold(self.text("text")) and self._matches():
            plain = Field(
                PLAIN, "Just the words", Takes.TICK, self.text(PLAIN), "a tag that does nothing"
            )
            fields.insert(sum(not each.rare for each in fields), plain)
        return fields

    def notes(self, cells: int) -> list[Text]:
        if self.tags.reading or self.text(PLAIN) or not (matches := self._matches()):
            return super().notes(cells)
        chosen = matches[0] if self.text("text") else ""
        line = Text("  ").join(
            Text.styled(name, "now" if name == chosen else "note") for name in matches
        )
        return [*lines.wrap(line, cells), *super().notes(cells)]
