"""The one form that adds anyone. Its first field says what they are, and the others follow."""

from collections.abc import Iterable, Mapping

from attrs import evolve, field, frozen

from tracker.commands.parser.kinds import YES
from tracker.commands.parser.phrase import Phrase
from tracker.model.verb import ExtraPairs, TypedValue, Verb
from tracker.storage import library
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.form import Field, FieldType, base_name
from tracker.tui.forms.rehearsal import FormContext
from tracker.tui.forms.sheet import KEY_PREFIX, SheetForm

WHAT = "what"  # the name of the first field
FOE, HERO, LIBRARY = "A foe, or a group", "A hero, from their sheet", "A foe from the library"
OBJECT, HAZARD = "An object, such as a wall", "A hazard, such as a flood"
_FOR_FOES = "name initiative_roll side count hidden"


@frozen
class _Choice:
    verb: Verb
    presets: Mapping[str, str] = field(factory=dict)  # keys that it sets
    shown: str = ""  # the common keys that have a field before the form is expanded
    with_sheet: bool = False  # so do the main keys of the game


class AddForm(SheetForm):
    def __init__(
        self,
        context: FormContext,
        verb: Verb,
        given: Mapping[str, TypedValue] | None = None,
        offered: Iterable[Verb] = (),
    ) -> None:
        """`offered` are the screen's verbs, of which a game's own may add someone too."""
        add, objects = context.play.verbs["add"], context.fight.system.object_keys
        self._choices = {
            FOE: _Choice(add, {}, f"{_FOR_FOES} hp", with_sheet=True),
            HERO: _Choice(add, {"player": YES}, "name initiative_roll hp", with_sheet=True),
            LIBRARY: _Choice(add, {}, f"from {_FOR_FOES}"),
            **{it.adds: _Choice(it) for it in offered if it.adds},
            OBJECT: _Choice(add, {"object": YES, "hp": "20", **objects}, "name hp armor"),
            HAZARD: _Choice(add, {"hazard": YES}, "name initiative_roll notes arrives"),
        }
        self._first_choice = verb.adds or FOE
        super().__init__(context, add, given)

    @property
    def _what(self) -> str:
        return self.text(WHAT, self._first_choice)

    def _load_keys(self) -> None:
        super()._load_keys()
        presets = self._choices[self._what].presets
        self._keys = [
            (key, [presets[key.name]] if key.name in presets else []) for key, _ in self._keys
        ]

    def build_phrase(self, values: dict[str, TypedValue]) -> Phrase:
        if self.verb.pairs is not ExtraPairs.KEYS:
            self._load_keys()  # for a pasted sheet
            return CommandForm.build_phrase(self, values)
        phrase = super().build_phrase(values)
        return evolve(phrase, pairs={**self._choices[self._what].presets, **phrase.pairs})

    def _from_library(self, add: Verb) -> Verb:
        """Return `add` with a list of the library's foes, whose name is then the one on offer."""
        names = [foe["name"] for foe in library.foes(self.fight.system.name)]
        name, source, *others = add.params
        source = evolve(source, rare=False, help="", choices=lambda _: names)
        source = evolve(source, offer=lambda _: next(iter(names), ""))
        name = evolve(name, offer=lambda form: form.values["from"])
        return evolve(add, params=(source, name, *others))

    def build_fields(self) -> list[Field]:
        choice = self._choices[self._what]
        self.verb = self._from_library(choice.verb) if self._what == LIBRARY else choice.verb
        what = Field(WHAT, "What", FieldType.CHOICE, self._what, "← → to change", [*self._choices])
        if self.verb.pairs is not ExtraPairs.KEYS:
            return [what, *CommandForm.build_fields(self)]
        sheet = super().build_fields()
        asked = {key.name for key, _ in self._keys if key.asked}
        main = asked or {key.name for key in self.fight.system.keys(self.fight.rules)}
        sections = {it.section for it in sheet if base_name(it) in main and choice.with_sheet}
        if self._what != HERO or self._paste_report:
            asked = set()
        if choice.with_sheet and self.rehearsal.refusal:
            asked.add("hp")  # which a group does not need, nor anyone in a game that works it out
        fields = [what]
        for each in sheet:
            name = base_name(each)
            is_usual = name in choice.shown.split() or each.section in sections
            is_first = each.name.partition("/")[2] in ("", "0")  # of a list's items
            fields.append(
                evolve(
                    each,
                    rare=each.rare or not (is_usual or self.text(each.name)),
                    wanted=each.wanted or (name in asked and is_first and not each.value),
                    section=each.section if self.expanded else "",
                    hint="" if name == "name" and self._what != FOE else each.hint,
                )
            )
        return fields

    def first_field(self) -> str:
        return f"{KEY_PREFIX}count" if self._what == LIBRARY else "name"

    def paste(self, text: str) -> str:
        """A pasted sheet has its values already, so it leaves nothing to make by the book."""
        rest = super().paste(text)
        if not rest and self.verb.pairs is not ExtraPairs.KEYS:
            self.set(WHAT, HERO if self.verb.makes_character else FOE)
        return rest
