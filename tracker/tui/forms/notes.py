"""The form that makes a whole encounter from notes, with no other preparation."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from tracker import systems
from tracker.commands import adding
from tracker.model import keys
from tracker.model.command import NO_COMMAND
from tracker.model.fight import Fight
from tracker.model.names import find_by_name
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import join_words
from tracker.storage import encounter, importing, library
from tracker.storage.importing import Imported
from tracker.tui.forms.form import Field, FieldType, Form, as_field_text, with_choices
from tracker.tui.jobs import Jobs
from tracker.views.gm import understood

_BY_THE_NOTES = "as the notes suggest"
_ADVICE = (
    "Type or paste notes, cells from a spreadsheet, or printed sheets, with one combatant to a "
    'line or a block. Heroes go below a line that says "Party", and foes below "Foes".'
)


class NotesResult(NamedTuple):
    notes: Imported
    then: str  # one of the form's choices


class NotesForm(Form[NotesResult]):
    has_long_notes = True

    def __init__(
        self,
        text: str,
        choices: Sequence[str],
        cast: Fight | None = None,
        foe: encounter.FindFoe = library.foe,
    ) -> None:
        """`choices` say what can be done with the encounter. `cast` and `foe` are a campaign's."""
        self._choices, self._cast, self._foe = choices, cast, foe
        self._games = {} if cast else {it.title: it.name for it in systems.load_all(Faults())}
        self._read_for: tuple[str, str] | None = None
        super().__init__("A fight from notes", {"notes": text})
        self.put_cursor(len(text))

    def build_fields(self) -> list[Field]:
        self._read()
        text, then = self.text("notes"), self.text("then", self._choices[0])
        self.submit_label = then
        fields = [
            Field("notes", "Who", value=text, hint="" if text[20:] else "6 bandits with swords"),
            Field(
                "then",
                "Then",
                FieldType.CHOICE,
                then,
                with_choices("", self._choices),
                self._choices,
            ),
        ]
        if self._games:
            game, choices = self.text("game", _BY_THE_NOTES), [_BY_THE_NOTES, *self._games]
            hint = self._notes.start.system.title if self._notes and game == _BY_THE_NOTES else ""
            fields.append(Field("game", "Game", FieldType.CHOICE, game, hint, choices))
        return fields

    def _read(self) -> None:
        if self._read_for == (given := (self.text("notes"), self.text("game"))):
            return
        self._read_for, self._notes = given, None
        game = self._games.get(self.text("game"))
        try:
            start = encounter.blank(game) if game else self._cast
            self._notes = importing.read(keys.page(self.text("notes")), start=start)
            self._preview = self._build_preview(self._notes)
        except Refusal as refusal:
            self._refusal = refusal
            words = refusal.reason.split("\n") if self.text("notes").strip() else [_ADVICE]
            self._preview = [
                Text.styled(it, "warn" if words != [_ADVICE] else "dim") for it in words
            ]

    def _build_preview(self, notes: Imported) -> list[Text]:
        start, described = notes.start, notes.reading.combatants
        start = start.with_house_rules(notes.reading.head.get("rules", {}))
        tried = adding.try_out(
            start, NO_COMMAND, described, lambda _, name: [self._foe(start.system.name, name)]
        )
        found = list(tried)
        paragraphs = understood.preview(start, found)
        if title := notes.reading.head.get("title"):
            paragraphs.insert(0, Text.assemble(("Title ", "dim"), (str(title), "bold")))
        heroes = [who.name for it in found for who in it.made if who.player and self._cast]
        if known := [name for name in heroes if find_by_name(start, name)]:
            words = f"The cast has {join_words(known)} already, and keeps its own sheets."
            paragraphs.insert(0, Text.styled(words, "warn"))
        if new := [name for name in heroes if name not in known]:
            paragraphs.insert(0, Text.styled(f"The cast gains {join_words(new)}.", "good"))
        return paragraphs

    def paste(self, text: str) -> str:
        if self.focus == "notes":
            return text
        self.go_to("notes")
        self.set("notes", "\n".join(filter(None, [self.text("notes"), as_field_text(text)])))
        return ""

    def notes(self, jobs: Jobs) -> list[Text]:
        return self._preview

    def key_hints(self) -> list[tuple[str, str]]:
        return [("^N", "another line")] * (self.focus == "notes") + super().key_hints()

    def result(self) -> NotesResult:
        if not self._notes:
            raise self._refusal
        return NotesResult(self._notes, self.text("then", self._choices[0]))
