"""The form for `add` and `set`: a field for each key that an encounter file has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from tracker.commands.parser.binding import YES
from tracker.model import limits
from tracker.model.fight import Fight
from tracker.model.keys import Key, flag
from tracker.model.text import counted, printable
from tracker.model.verb import Asking, Said, Verb
from tracker.rules import from_keys, pasted_sheets, to_keys
from tracker.tui.dialogs.command_form import CommandForm
from tracker.tui.dialogs.form import Field, Takes, in_sections
from tracker.tui.host import PlayHost
from tracker.views import lines

KEY_FIELD = "key:"
_FIRST = {
    "How they stand": "hp_now standing extra_hp status conditions",
    "Who they are": "name side player hp count",
}
_LAST = {
    "What the players see": "hidden alias",
    "Coming and going": "waiting arrives breaks_at hazard",
    "For the GM": "notes tactics object recurs companion absent retired single "
    "initiative_roll xp from",
}
_OTHERS = "The sheet"
MOST_UNREAD = 12


class KeysForm(CommandForm):
    def __init__(
        self,
        page: PlayHost,
        verb: Verb,
        given: Mapping[str, Said] | None = None,
        fight: Fight | None = None,
    ) -> None:
        self._keys: list[tuple[Key, list[str]]] = []
        self._subject = ""
        self._unread: list[Text] = []
        super().__init__(page, verb, given, fight)

    def _editing(self) -> bool:
        return self._verb.params[0].choices is not None

    def _load(self) -> None:
        """The keys, each with the text that it starts with: for a list, one for each item."""
        if not self._editing():
            keys = (
                key
                for key in from_keys.all_keys(self.fight)
                if not key.present and key.name != "name"
            )
            self._keys = [(key, []) for key in keys if key.attribute or key.name in ("hp", "count")]
            return
        subject = Asking(self.fight, self.typed).who("name") or self._selected
        name = subject.name if subject else ""
        if name != self._subject:
            if self._subject:
                self.typed = {
                    key: it for key, it in self.typed.items() if not key.startswith(KEY_FIELD)
                }
            self._subject = name
            found = to_keys.key_values(self.fight, self.fight.find(name))
            found.sort(key=lambda pair: pair[0].name not in ("hp_now", "standing"))
            self._keys = [(key, _texts(key, value)) for key, value in found]

    def _now(self, key: Key, was: list[str]) -> list[str]:
        """What its fields hold. A list always ends in an empty one, for the next item."""
        name = KEY_FIELD + key.name
        if not key.item or name in self.typed:
            return [self.text(name, "".join(was))]
        items = [self.text(f"{name}/{index}", text) for index, text in enumerate(was)]
        while f"{name}/{len(items)}" in self.typed:
            items.append(self.text(f"{name}/{len(items)}"))
        return items if items and not items[-1] else [*items, ""]

    def pairs(self) -> dict[str, str]:
        self._load()
        found = {}
        for key, was in self._keys:
            now = key.join(filter(None, self._now(key, was)))
            if now != key.join(was):
                found[key.name] = "no" if key.read is flag and not now else now
        return found

    def _fields_of(self, key: Key, was: list[str]) -> Iterator[Field]:
        name, texts = KEY_FIELD + key.name, self._now(key, was)
        if key.item and name not in self.typed:
            for index, text in enumerate(texts):
                last = index + 1 == len(texts)
                label = f"Add {key.item}" if last else f"{key.item.capitalize()} {index + 1}"
                hint = (
                    key.help
                    if last
                    else "empty it to take it off"
                    if self.focus == f"{name}/{index}"
                    else ""
                )
                yield Field(f"{name}/{index}", label, Takes.TEXT, text, hint)
            return
        takes = Takes.TICK if key.read is flag else Takes.CHOICE if key.choices else Takes.TEXT
        rare = key.rare and not texts[0]
        yield Field(
            name,
            key.label.capitalize(),
            takes,
            texts[0],
            key.help,
            key.choices,
            lists=True,
            rare=rare,
        )

    def build(self) -> list[Field]:
        first, *others = super().build()
        own = self.fight.system.key_sections
        sections = {**_FIRST, **own, _OTHERS: "", **_LAST}
        sections |= {
            title: f"{names} {own[title]}" for title, names in _FIRST.items() if title in own
        }
        fields = [field for key, was in self._keys for field in self._fields_of(key, was)]
        return [first, *in_sections([*fields, *others], sections, _OTHERS)]

    def first_field(self) -> str:
        likely = [
            each.name
            for each in self.fields
            if each.name in (f"{KEY_FIELD}hp_now", f"{KEY_FIELD}standing")
        ]
        if self._editing():
            return likely[0] if self.fight.round and likely else f"{KEY_FIELD}name"
        return f"{KEY_FIELD}count" if self.typed.get("from") else "name"

    def pastes(self, text: str) -> str:
        """A whole sheet fills the form. Anything less goes into the field."""
        sheet = sheet_in(self.fight, text, [key for key, _ in self._keys])
        if not sheet or self.focus == f"{KEY_FIELD}notes":
            return super().pastes(text)
        self.fill(sheet)
        return ""

    def fill(self, sheet: pasted_sheets.Sheet) -> None:
        for key, was in self._keys:
            texts, name = sheet.texts.get(key.name, []), KEY_FIELD + key.name
            if key.item and texts:
                padded = [*texts, *[""] * (len(self._now(key, was)) - len(texts))]
                self.typed |= {f"{name}/{index}": text for index, text in enumerate(padded)}
            elif texts:
                self.typed[name] = (YES if flag(texts[0]) else "") if key.read is flag else texts[0]
        if "name" in sheet.texts and not self._editing():
            self.typed["name"] = sheet.texts["name"][0]
        self._unread = [Text.styled(f"Read {counted(len(sheet.texts), 'value')}.", "good")]
        self._unread += [
            Text.assemble(("Not understood: ", "warn bold"), (each, "warn"))
            for each in sheet.unread
        ]
        self.rebuild()
        self.go_to(self.focus)

    def notes(self, cells: int) -> list[Text]:
        if self._unread:
            shown = self._unread[: MOST_UNREAD + 1]
            if more := len(self._unread) - len(shown):
                shown.append(Text.styled(f"And {more} more.", "warn"))
            return [
                *(line for each in shown for line in lines.wrap(each, cells, 2)),
                *super().notes(cells),
            ]
        untouched = self._editing() and not self.phrase.pairs and not self.tags.reading
        return [Text.styled(self._verb.help, "dim")] if untouched else super().notes(cells)


class CharacterForm(CommandForm):
    """Making a character by the book. Pasting a sheet turns it into the form for any sheet."""

    def pastes(self, text: str) -> str:
        form = KeysForm(self.table, self.table.session.play.verbs["add"])
        keys = [key for key in from_keys.all_keys(self.fight) if not key.present and key.attribute]
        if not sheet_in(self.fight, text, keys):
            return super().pastes(text)
        form.typed |= {"name": self.text("name"), f"{KEY_FIELD}player": YES}
        form.pastes(text)
        self.close()
        self.page.open(form)
        return ""


def sheet_in(fight: Fight, text: str, keys: Sequence[Key]) -> pasted_sheets.Sheet | None:
    sheet = pasted_sheets.read(
        fight,
        printable(text.replace("\t", "  "))[: 10 * limits.TEXT],
        [from_keys.COMMON_KEYS[0], *keys],
    )
    return sheet if len(sheet.texts) > 1 else None


def _texts(key: Key, value: Any) -> list[str]:
    if key.item:
        return [key.show((item,)) for item in value]
    if key.read is flag:
        return [YES if value else ""]
    return [key.show(value)]
