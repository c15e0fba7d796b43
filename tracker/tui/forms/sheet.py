"""The form that adds or edits a combatant. It has a field for each key of an encounter file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve
from rich.text import Text

from tracker.commands import params
from tracker.commands.parser.kinds import YES
from tracker.commands.parser.phrase import Phrase
from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.keys import Key, flag
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.model.verb import TypedValue, Verb
from tracker.notes import reader
from tracker.notes.tables import NO_NAME, Described
from tracker.rules import from_keys, to_keys
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.field_names import ALL_COPIES, KEY_PREFIX
from tracker.tui.forms.form import Field, FieldType, checkbox, in_sections, with_choices
from tracker.tui.jobs import Jobs
from tracker.tui.tags import TAG_KEY

_FIRST_SECTIONS = {
    "": "name hp_now standing conditions",  # what is edited most
    "Who they are": "side player hp count extra_hp status",
}
_DEFAULT_SECTION, _BATTLE_SECTION = "The sheet", "In a battle"
_LAST_SECTIONS = {
    "What the players see": "hidden alias",
    _BATTLE_SECTION: "front targets breaks_at series_breaks_at",
    "Coming and going": "waiting arrives hazard",
    "For the GM": "notes tactics object recurs companion absent retired single "
    "initiative_roll from",
}
_HEALTH_KEYS = ("hp_now", "standing")


def for_one_combatant(verb: Verb) -> Verb:
    """Return the verb limited to one combatant, because a `SheetForm` shows one sheet."""
    first, *others = verb.params
    return evolve(verb, params=(params.someone(), *others)) if first.names_combatants else verb


class SheetForm(CommandForm):
    # Each key, with the text that it starts with. A list has one text for each of its items.
    _keys: Sequence[tuple[Key, list[str]]] = ()
    _edited_id = 0
    _paste_report: Sequence[Text] = ()

    @property
    def _is_editing(self) -> bool:
        return self.verb.params[0].names_combatants

    def _load_keys(self) -> None:
        if not self._is_editing:
            fresh = [it for it in from_keys.all_keys(self.fight) if not it.present]
            fresh = [key for key in fresh if key.attribute or key.name in ("hp", "count")]
            self._keys = [(key, []) for key in fresh if key.name != "name"]
        elif (who := self._state.who("name")) and who.id != self._edited_id:
            if self._edited_id:  # what was typed belongs to the combatant who was chosen before
                self.typed = {k: it for k, it in self.typed.items() if not k.startswith(KEY_PREFIX)}
            self._edited_id = who.id
            pairs = to_keys.key_values(self.fight, who)
            self._keys = [(key, _as_texts(key, value)) for key, value in pairs]

    def _current_texts(self, key: Key, original: list[str]) -> list[str]:
        """Return what a key's fields hold. A list ends with an empty text, for the next item."""
        name = KEY_PREFIX + key.name
        if not key.item or name in self.typed:
            return [self.text(name, "".join(original))]
        items = [self.text(f"{name}/{index}", text) for index, text in enumerate(original)]
        while f"{name}/{len(items)}" in self.typed:
            items.append(self.text(f"{name}/{len(items)}"))
        return items if items and not items[-1] else [*items, ""]

    def build_phrase(self, values: dict[str, TypedValue]) -> Phrase:
        """The command holds only the keys that have changed."""
        self._load_keys()
        changed = {}
        for key, original in self._keys:
            text = key.join(filter(None, self._current_texts(key, original)))
            if text != key.join(original):
                changed[key.name] = "no" if key.read is flag and not text else text
        if self.text(ALL_COPIES) and (copies := self._copies()):
            names, verb = tuple(who.name for who in copies), self.context.play.verbs[self.verb.name]
            return super().build_phrase(values | {"name": names})._replace(pairs=changed, verb=verb)
        return super().build_phrase(values)._replace(pairs=changed)

    def _copies(self) -> list[Combatant]:
        """Return the series of the combatant who is being edited, if they are in one."""
        who = self._state.who("name") if self._is_editing and not self.context.correcting else None
        series = series_name(who.name) if who else None
        copies = [it for it in self.fight if series_name(it.name) == series]
        return copies if copies[1:] else []

    def _key_fields(self, key: Key, original: list[str]) -> Iterator[Field]:
        name, (*items, last) = KEY_PREFIX + key.name, self._current_texts(key, original)
        if key.item and name not in self.typed:
            for index, text in enumerate(items):
                hint = "empty it to take it off" * (self.focus == f"{name}/{index}")
                label = f"{key.item.capitalize()} {index + 1}"
                yield Field(f"{name}/{index}", label, value=text, hint=hint)
            yield Field(f"{name}/{len(items)}", f"Add {key.item}", hint=key.help)
            return
        type = FieldType.CHOICE if key.choices else FieldType.TEXT
        yield Field(
            name,
            key.label.capitalize(),
            FieldType.CHECKBOX if key.read is flag else type,
            last,
            with_choices(key.help, key.choices),
            key.choices,
            rare=key.rare and not last,
        )

    def build_fields(self) -> list[Field]:
        first, *others = super().build_fields()
        games = self.fight.system.key_sections
        sections = {**_FIRST_SECTIONS, **games, _DEFAULT_SECTION: "", **_LAST_SECTIONS}
        sections |= {it: f"{names} {games.get(it, '')}" for it, names in _FIRST_SECTIONS.items()}
        if (who := self._state.who("name")) and self._is_editing and (who.count or self._copies()):
            sections = {it: sections[it] for it in (*_FIRST_SECTIONS, _BATTLE_SECTION)} | sections
        options = " ".join(param.name for param in self.fight.system.initiative_options)
        sections["For the GM"] += f" {options}"
        fields = [field for key, texts in self._keys for field in self._key_fields(key, texts)]
        rest = in_sections([*fields, *others], sections, _DEFAULT_SECTION)
        if self._is_editing and (self.fight.round or self.given) and not self.context.correcting:
            rest = [
                it._replace(rare=it.rare or bool(it.section and not self.text(it.name)))
                for it in rest
            ]
        if copies := self._copies():
            hint = f"the changes go to all {len(copies):,}"
            rest.insert(0, checkbox(ALL_COPIES, "All copies", bool(self.text(ALL_COPIES)), hint))
        return [first, *rest]

    def first_field(self) -> str:
        if not self._is_editing:
            return "name"
        likely = (*_HEALTH_KEYS, "name") if self.fight.round else ("name",)
        given = () if self.context.correcting else self.given
        return next(filter(self.field, (*given, *(KEY_PREFIX + name for name in likely))))

    def is_writing(self) -> bool:
        if self._is_editing and self.focused and self.focused.type is FieldType.TEXT:
            return self._focus_moved or self.focus in self.typed
        return super().is_writing()

    def handles(self, character: str) -> bool:
        starts_tag = character == TAG_KEY and self._is_editing and not self.is_writing()
        return starts_tag or super().handles(character)

    def paste(self, text: str) -> str:
        """A whole character sheet fills the form. Anything less goes into the focused field."""
        if self.focus == f"{KEY_PREFIX}notes" or not (sheet := _read_sheet(self.fight, text)):
            return text
        if faults := [it for it in sheet.faults if it != NO_NAME]:
            raise Refusal(*faults)
        unplaced = dict(sheet.table)
        notes = [self.text(f"{KEY_PREFIX}notes", self.fight[self._edited_id].notes)]
        notes.append(unplaced.pop("notes", ""))
        for key, original in (it for it in self._keys if it[0].name in unplaced):
            raw = unplaced.pop(key.name)
            self._fill(key, original, _as_texts(key, key.read(raw)))
            notes += _beyond_one_line(key, raw)
        unplaced.pop("name", None)
        notes += [f"{name}: {value}" for name, value in unplaced.items()]
        self.typed[f"{KEY_PREFIX}notes"] = "\n".join(filter(None, notes))
        kept = "; ".join([*sheet.unknown, *unplaced])
        self._paste_report = (
            [Text.styled(f"? Not understood, and kept in the notes: {kept}", "warn")]
            if kept
            else []
        )
        self.refresh()
        self.go_to(self.focus)
        return ""

    def _fill(self, key: Key, original: list[str], texts: list[str]) -> None:
        name = KEY_PREFIX + key.name
        if key.item:
            blanks = [""] * (len(self._current_texts(key, original)) - len(texts))
            self.typed |= {f"{name}/{index}": it for index, it in enumerate(texts + blanks)}
        else:
            self.typed[name] = "".join(texts)

    def notes(self, jobs: Jobs) -> list[Text]:
        if self._is_editing and not self.rehearsal.phrase.pairs and not self.tags.reading:
            return [*self._paste_report, Text.styled(self.verb.help, "dim")]
        return [*self._paste_report, *super().notes(jobs)]


def _read_sheet(fight: Fight, text: str) -> Described | None:
    """Read pasted text as one character's sheet. It is one only if it has several lines or
    labels, and gives two values or more."""
    if "\n" not in text.strip() and text.count(":") < 2:
        return None
    with suppress(Refusal):
        first, *others = reader.read(fight, keys.page(text)).combatants
        if not others and len(first.table.keys() - {"name", "notes"}) > 1:
            return first
    return None


def _beyond_one_line(key: Key, raw: object) -> list[str]:
    """Return the items that say more than their fields can hold, such as a power with its text."""
    items = raw if isinstance(raw, list) else []
    lossy = (
        it
        for it in items
        if isinstance(it, dict) and key.read(key.show(key.read([it]))) != key.read([it])
    )
    return [": ".join(map(str, it.values())) for it in lossy]


def _as_texts(key: Key, value: Any) -> list[str]:
    if key.item:
        return [key.show((item,)) for item in value]
    return [YES * bool(value) if key.read is flag else key.show(value)]
