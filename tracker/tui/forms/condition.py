"""The form for a condition. The start of an effect's name picks it; other words are a label."""

from rich.text import Text

from tracker.commands.parser.kinds import YES
from tracker.commands.parser.phrase import Phrase
from tracker.model.text import fold_name
from tracker.model.verb import TypedValue
from tracker.rules import effect_table
from tracker.rules.effects import split_secret
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.form import Field, checkbox
from tracker.tui.jobs import Jobs

_JUST_WORDS = "plain words"  # the name of a checkbox


class ConditionForm(CommandForm):
    def _matching_effects(self) -> list[str]:
        """Return the effects that start with the typed text, an exact match first."""
        typed = fold_name(split_secret(self.text("text"))[0])
        names = [
            name for name in effect_table.names(self.fight) if fold_name(name).startswith(typed)
        ]
        return sorted(names, key=lambda name: fold_name(name) != typed)

    def _effect(self) -> str:
        """Return the effect that the typed text stands for, or "" if it is just words."""
        names_one = fold_name(self.text("text")) and not self.text(_JUST_WORDS)
        return next(iter(self._matching_effects()), "") if names_one else ""

    def is_writing(self) -> bool:
        return super().is_writing() and not self._effect()

    def build_phrase(self, values: dict[str, TypedValue]) -> Phrase:
        phrase = super().build_phrase(values)
        if effect := self._effect():
            phrase = phrase._replace(verb=self.context.play.verbs["inflict"])
            secrecy = {"secret": YES} if split_secret(self.text("text"))[1] else {}
            return phrase.with_values(effect=effect, **secrecy)
        return phrase

    def build_fields(self) -> list[Field]:
        fields = super().build_fields()
        if fold_name(self.text("text")) and self._matching_effects():
            ticked = bool(self.text(_JUST_WORDS))
            box = checkbox(_JUST_WORDS, "Just the words", ticked, "a label that does nothing")
            fields.insert(sum(not field.rare for field in fields), box)
        return fields

    def notes(self, jobs: Jobs) -> list[Text]:
        effects, chosen = self._matching_effects(), self._effect()
        if self.tags.reading or self.text(_JUST_WORDS) or not effects:
            return super().notes(jobs)
        names = (Text.styled(name, "now" if name == chosen else "note") for name in effects)
        return [Text("  ").join(names), *super().notes(jobs)]
