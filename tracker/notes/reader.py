"""The one reader of notes. It recognises the kind of text, and refuses any other kind."""

import re
from collections import Counter
from collections.abc import Iterable

from attrs import evolve, frozen

from tracker.model import keys, limits
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import printable_with_tabs, quote_briefly
from tracker.model.toml_text import NOT_TEXT
from tracker.notes import SPREADSHEET_SUFFIXES, guessed_toml, page, spreadsheet, tables
from tracker.notes.entries import Document
from tracker.notes.lexicon import Lexicon
from tracker.notes.tables import Described, FindFoe

EXAMPLE = (
    "Write one combatant to a line, such as:\n"
    "  Ada: 24 hp, player\n"
    "  Gorlak, 28 hp, hidden\n"
    "  6 bandits"
)
# Each kind of text that is not read, with its file suffixes and a pattern for how it looks.
_OTHER_KINDS = {
    "JSON": ((".json",), r'\A\s*(?:\[\s*)?\{\s*["}]|\A\s*\[\s*(?:"[^"\n]*"\s*,|\]\s*\Z)'),
    "YAML": (
        (".yaml", ".yml"),
        r"^( *)- [a-z_]+: .*\n\1  [a-z_]+: |^[a-z_]+: *\n( +)\w[\w ]*: *\n\2 +[a-z_]+: ",
    ),
    "XML or HTML": ((".xml", ".html", ".htm"), r"\A\s*<[?!a-zA-Z][^<>]*>\s*<"),
}
_MAX_TITLE_ROWS = 50


@frozen
class Reading:
    head: Table  # whichever of `title`, `system`, `rules` and `sides` the notes gave
    combatants: tuple[Described, ...]

    @property
    def faults(self) -> list[str]:
        return [f"{it.place}: {fault}" for it in self.combatants for fault in it.faults]

    @property
    def warnings(self) -> list[str]:
        return [
            f"{it.place}: not understood, and kept in the notes: {'; '.join(it.unknown)}"
            for it in self.combatants
            if it.unknown
        ]


def read(fight: Fight, text: str, find_foe: FindFoe = lambda name: "", suffix: str = "") -> Reading:
    """Read the combatants in a text, for the game and the house rules of a fight.

    Text that cannot be read at all is refused. A fault in one combatant is returned with them, so
    that a preview can show the rest. `suffix` is that of the text's file, if it has one.
    """
    lexicon = Lexicon(fight)
    document = _read_layout(lexicon, text.removeprefix("\ufeff"), find_foe, suffix.lower())
    if not document.entries:
        raise Refusal(f"It names no combatant. {EXAMPLE}")
    blank = evolve(fight, combatants={}, order=(), departed={})
    found = [tables.describe(lexicon, blank, entry, find_foe) for entry in document.entries]
    _number_namesakes(
        it.table for it, entry in zip(found, document.entries, strict=True) if not entry.is_exact
    )
    sides = _sides_from_headings(found)
    return Reading(({"sides": sides} if sides else {}) | document.head, tuple(found))


def _sides_from_headings(found: Iterable[Described]) -> dict[str, str]:
    sides: dict[str, str] = {}
    for each in (it for it in found if it.fights_with):
        side = keys.side(each.table["side"])
        if sides.setdefault(side, each.fights_with) != each.fights_with:
            raise Refusal(
                f"{each.place}: the side {quote_briefly(side)} is also under another heading. "
                "Give each its own side."
            )
    return sides


def _number_namesakes(described: Iterable[Table]) -> None:
    """Three rows called Goblin are three goblins. Copies are numbered when they are made."""
    seen: Counter[str] = Counter()
    for table in (it for it in described if "name" in it and not {"count", "hp"} <= it.keys()):
        seen[name := str(table["name"]).casefold()] += 1
        if seen[name] > 1:
            table["name"] = f"{table['name']} {seen[name]}"


def is_toml(text: str, suffix: str) -> bool:
    is_like_toml = suffix.lower() not in SPREADSHEET_SUFFIXES and guessed_toml.looks_like(text)
    return is_like_toml or suffix.lower() == ".toml"


def _read_layout(lexicon: Lexicon, text: str, find_foe: FindFoe, suffix: str) -> Document:
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise Refusal(NOT_TEXT)
    lines = _split_lines(text)
    # A spreadsheet's cells can look like any other kind of text, so its header decides.
    is_table = bool(spreadsheet.separator_of_header(lexicon, lines[0]))
    for kind, (suffixes, pattern) in _OTHER_KINDS.items():
        if suffix in suffixes or (not is_table and re.search(pattern, text, re.MULTILINE)):
            raise Refusal(f"This is {kind}, which the tracker does not read. {EXAMPLE}")
    if is_toml(text, suffix) and not is_table:
        return guessed_toml.read(lexicon, text)
    tops = enumerate(lines[:_MAX_TITLE_ROWS] if suffix in SPREADSHEET_SUFFIXES else ())
    start = next((at for at, line in tops if spreadsheet.separator_of_header(lexicon, line)), 0)
    # Title rows are skipped, unless they name the game.
    lines[:start] = (it if re.match(r"(?i)(?:game|system) ?:", it) else "" for it in lines[:start])
    return page.read(lexicon, lines, find_foe)


def _split_lines(text: str) -> list[str]:
    lines = re.split(r"\r\n?|[\n\u2028\u2029]", text, maxsplit=limits.NOTES_LINES)
    if len(lines) > limits.NOTES_LINES:
        raise Refusal(f"It is past the limit of {limits.NOTES_LINES:,} lines. Split it.")
    for number, line in enumerate(lines, 1):
        if len(line) > 2 * limits.TEXT:
            raise Refusal(
                f"line {number}, {quote_briefly(line)}: it is past the limit of "
                f"{2 * limits.TEXT:,} characters. Split it, or shorten it."
            )
    # Tabs separate cells, and every other kind of space is a plain one.
    return [printable_with_tabs(re.sub(r"[^\S\t]", " ", line)) for line in lines]
