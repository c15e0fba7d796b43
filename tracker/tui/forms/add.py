"""The one form that adds anyone. Its first field says what they are, and the others follow."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, field, frozen
from rich.text import Text

from tracker.commands import adding
from tracker.commands.parser.kinds import YES
from tracker.commands.parser.phrase import Phrase
from tracker.model.command import Command
from tracker.model.dice.rolls import RehearsalRoller
from tracker.model.draft import Draft
from tracker.model.refusal import Refusal
from tracker.model.verb import ExtraPairs, TypedValue, Verb
from tracker.notes.tables import Understood
from tracker.storage import library
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.field_names import FOE, HAZARD, HERO, KEY_PREFIX, LIBRARY, OBJECT, WHAT
from tracker.tui.forms.form import Field, FieldType, as_field_text, as_text, base_name
from tracker.tui.forms.rehearsal import FormContext
from tracker.tui.forms.sheet import SheetForm
from tracker.tui.jobs import Jobs
from tracker.views.gm import understood

MAX_NAME_BESIDE_HINT = 24
_SIZES = ("hp", "count")
_FOR_FOES = "name initiative_roll side count hidden"


@frozen
class _Choice:
    verb: Verb
    presets: Mapping[str, str] = field(factory=dict)  # keys that it sets
    shown: str = ""  # the common keys that have a field before the form is expanded
    with_sheet: bool = False  # so do the main keys of the game


class AddForm(SheetForm):
    has_long_notes = True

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
            OBJECT: _Choice(add, {"object": YES, "hp": "20", **objects}, "name side hp armor"),
            HAZARD: _Choice(add, {"hazard": YES}, "name initiative_roll notes arrives"),
        }
        self._first_choice = verb.adds or FOE
        self._understood: list[Understood] = []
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
            return CommandForm.build_phrase(self, values)
        phrase = super().build_phrase(values)
        pairs, text = {**self._choices[self._what].presets, **phrase.pairs}, self.text("name")
        found = self._read_as_notes(text) if pairs.keys() & _SIZES and self._what != LIBRARY else []
        if len(found) == 1 and self._has_values(found):
            # Beside such a pair, `add` may take the text for a name. So the pair joins the text.
            for key in (it for it in _SIZES if it in pairs):
                if key in phrase.pairs or key not in found[0].described.table:
                    text += f"\n{key}: {pairs[key]}"
                del pairs[key]
            phrase = phrase.with_values(name=text)
        return phrase._replace(pairs=pairs)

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
            self._understood = []
            return [what, *CommandForm.build_fields(self)]
        sheet = super().build_fields()
        self._understood = self._try_out(self.command)
        is_page = "\n" in self.text("name")
        asked = {key.name for key, _ in self._keys if key.asked}
        main = asked or {key.name for key in self.fight.system.keys(self.fight.rules)}
        sections = {it.section for it in sheet if base_name(it) in main and choice.with_sheet}
        if self._what != HERO or self._has_values(self._understood):
            asked = set()
        if choice.with_sheet and self.rehearsal.refusal and not self._has_values(self._understood):
            asked.add("hp")  # which a group does not need, nor anyone in a game that works it out
        fields = [what]
        for each in sheet:
            name = base_name(each)
            is_usual = name in choice.shown.split() or each.section in sections
            is_usual = name == "name" if is_page else is_usual
            is_first = each.name.partition("/")[2] in ("", "0")  # of a list's items
            fields.append(
                each._replace(
                    rare=each.rare or not (is_usual or self.text(each.name)),
                    wanted=each.wanted or (name in asked and is_first and not each.value),
                    label="Who" if is_page and name == "name" else each.label,
                    section=each.section if self.expanded else "",
                    hint=self._hint_for(each),
                )
            )
        return fields

    def first_field(self) -> str:
        return f"{KEY_PREFIX}count" if self._what == LIBRARY else "name"

    # Notes in place of a name

    def _try_out(self, command: Command) -> list[Understood]:
        fetch = self.context.play.fetch
        try:
            described = adding.describe(
                Draft(self.fight, RehearsalRoller(), command, fetch), command
            )
        except Refusal:  # the rehearsal has the same one
            return []
        return list(adding.try_out(self.fight, command, described, fetch))

    def _read_as_notes(self, text: str) -> list[Understood]:
        return self._try_out(Command("add", texts={"name": text}))

    @staticmethod
    def _has_values(found: Sequence[Understood]) -> bool:
        return bool(found[1:]) or any(it.described.table.keys() - {"name", "notes"} for it in found)

    def _hint_for(self, field: Field) -> Text | str:
        if field.name != "name":  # the usual hint for hit points is about mooks
            return "" if self._what == OBJECT and base_name(field) == "hp" else field.hint
        if "\n" in field.value or len(field.value) > MAX_NAME_BESIDE_HINT:
            return ""
        return field.hint if self._what == FOE else 'or a line: "Ada: 24 hp"' * (self._what == HERO)

    def set(self, name: str, value: TypedValue) -> None:
        """A sheet has its values already, so it leaves nothing to make by the book."""
        is_by_the_book = name == "name" and self.verb.pairs is not ExtraPairs.KEYS
        if is_by_the_book and self._has_values(self._read_as_notes(as_text(value))):
            self.typed[WHAT] = HERO if self.verb.makes_character else FOE
        super().set(name, value)

    def paste(self, text: str) -> str:
        if self.focus != WHAT:
            return text
        self.move_to("name")
        self.set("name", as_field_text(text))
        return ""

    def key_hints(self) -> list[tuple[str, str]]:
        return [("^N", "another line")] * (self.focus == "name") + super().key_hints()

    def notes(self, jobs: Jobs) -> list[Text]:
        """The preview takes the place of the log's lines, and has each fault where it belongs."""
        found = self._understood
        has_faults = any(it.described.faults for it in found)
        if not found or self.tags.reading or (self.rehearsal.refusal and not has_faults):
            return super().notes(jobs)
        return understood.preview(self.fight, found, self.with_labels)
