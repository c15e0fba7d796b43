"""A page of notes or printed sheets: its title, its headings, its remarks and its combatants."""

import re
from collections.abc import Sequence

from tracker.model import keys
from tracker.model.keys import Table
from tracker.model.text import normalize_keyword
from tracker.notes import first_line, lines, spreadsheet
from tracker.notes.blocks import Block, ReadLine, is_like_a_name, starts_with_label
from tracker.notes.entries import (
    HEAD_KEYS,
    Document,
    Entry,
    Part,
    gives,
    has_values,
    require_few_parts,
)
from tracker.notes.lexicon import COMMON, Lexicon
from tracker.notes.lines import PLAIN, Line
from tracker.notes.tables import FindFoe


def read(lexicon: Lexicon, raw_lines: Sequence[str], find_foe: FindFoe) -> Document:
    """Read a page, which may have tables in it."""
    page, parsed, at = _Page(lexicon, find_foe), lines.parse(raw_lines), 0
    while at < len(raw_lines):
        if separator := spreadsheet.separator_of_header(lexicon, raw_lines[at]):
            page.end_block()
            at = spreadsheet.read(lexicon, raw_lines, at, separator, page.document, page.defaults)
            page.keep_remarks()
        else:
            page.read(parsed[at])
            at += 1
    return page.finish()


class _Page:
    def __init__(self, lexicon: Lexicon, find_foe: FindFoe) -> None:
        self._lexicon, self._find_foe = lexicon, find_foe
        self.document = Document()
        self.defaults: Table = {}  # from the latest heading that names a side
        self._level_of_side = PLAIN
        self._block: Block | None = None
        self._sheet: Entry | None = None  # the latest combatant, if they began with "Name:"
        self._is_listing_names = False  # so a bare name is a combatant, and no candidate
        self._is_in_loot = False  # in a list of it that comes before any combatant
        self._remarks: list[Part] = []  # they wait for the next combatant who is no hero

    def read(self, line: Line) -> None:
        if line.text and not self._read_heading(line):
            for text in first_line.split_groups(line.text):
                self._read_text(line._replace(text=text.strip()))
                line = line._replace(follows_gap=True, level=PLAIN)

    def finish(self) -> Document:
        if self._block and not self.document.entries and not self._remarks:
            self._block.is_candidate = False  # a name is all that there is
        self.end_block()
        self.keep_remarks()
        return self.document

    def _read_heading(self, line: Line) -> bool:
        """Read a line that names the game, the title, a side or a place. Return whether it did."""
        label, _, rest = (
            it.strip() for it in (*re.split(r"(:| [-–—] )", line.text, maxsplit=1), "", "")[:3]
        )
        name, block = HEAD_KEYS.get(normalize_keyword(label[:20])), self._block
        if name in ("title", "system") and rest and (not block or block.is_candidate):
            self.document.head[name] = rest
            return True
        side = self._lexicon.heading(label)
        if side is None and not first_line.introduces_combatant(self._lexicon, label, rest):
            return False
        if starts_with_label(self._lexicon, rest):  # "Hero: 24 hp" is someone's name
            return False
        if block and line.text.casefold() == "neutral" and not self._is_set_out_as_heading(line):
            return False  # it says more of the combatant above
        self.end_block()
        if side is None or re.search(r"\(.*\)", label):
            self._add_remark(line, label)
        self._is_in_loot = False
        arrival = re.search(r"(?i)\bround (\d+)", label)
        if side is not None:
            side = side | {"arrives": arrival[1]} if arrival and not rest else side
            self.defaults, self._level_of_side, self._is_listing_names = side, line.level, True
        if rest:
            for text in first_line.split_groups(rest):
                self._read_text(
                    Line(
                        line.number,
                        text.strip() + (f"; arrives {arrival[0]}" if arrival else ""),
                        line.indent,
                        follows_gap=bool(self._block),
                    )
                )
        return True

    def _is_set_out_as_heading(self, line: Line) -> bool:
        """Return whether a line that could also be a value is laid out as a heading.

        It is if it follows a blank line, is a Markdown heading, or begins with a capital at the
        margin and has a combatant on the next line.
        """
        if line.follows_gap or line.is_heading:
            return True
        if not line.following:
            return False
        following = ReadLine(self._lexicon, Line(line.number + 1, line.following))
        is_at_margin = line.text[0].isupper() and not (line.has_bullet or line.indent)
        return is_at_margin and (following.has_count or following.is_plainly_a_combatant)

    def _read_text(self, line: Line) -> None:
        read, block = ReadLine(self._lexicon, line), self._block
        is_in_library = not read.has_hit_points and bool(self._find_foe(read.name))
        if block and block.take(read, is_in_library):
            return
        self._is_in_loot = normalize_keyword(line.text[:20].rstrip(":")) in COMMON[
            "kept_labels"
        ] or (
            self._is_in_loot
            and (line.has_bullet or not line.follows_gap)
            and not read.is_plainly_a_combatant
        )
        if self._is_in_loot:
            self._add_remark(line, line.text)
        elif block and not block.entry.name:  # a sheet that has its name further down
            block.entry.add(*read.as_start)
        elif read.has_name_label or (read.first.label and not read.has_hit_points):
            if any(part.values.keys() - {"notes"} for part in read.as_values):
                self._begin_block(read, read.as_values, is_known=True)
            else:
                self._add_remark(line, line.text)
        elif not read.name or (read.is_sentence and not line.is_heading):
            self._add_remark(line, line.text)
        else:
            is_listed = self._is_listing_names and (line.has_bullet or not line.follows_gap)
            is_bare = not line.is_heading and line.text == read.name and is_like_a_name(read.name)
            is_known = has_values(read.after_name) or is_in_library or (is_listed and is_bare)
            self._begin_block(read, read.as_start, is_known)

    def _begin_block(self, start: ReadLine, parts: list[Part], is_known: bool) -> None:
        self.end_block()
        entry = Entry(f"line {start.line.number}", [], self.defaults)
        entry.add(*parts)
        self._block = Block(self._lexicon, entry, start, is_candidate=not is_known)
        self._is_listing_names = is_known and not start.has_name_label

    def end_block(self) -> None:
        block, self._block = self._block, None
        if not block:
            return
        entry = block.entry
        if block.is_candidate:
            self._dismiss_candidate(block)
        elif self._sheet and self._is_section_of(self._sheet, block):
            self._sheet.add(Part.remark(entry.name), *entry.parts[1:])
        else:
            self._sheet = entry if block.start.has_name_label else None
            self.document.add(entry)
            if not (entry.defaults.get("player") or gives(entry.parts, "player")):
                self.keep_remarks()

    def _is_section_of(self, sheet: Entry, block: Block) -> bool:
        """A heading inside a sheet looks like a name, but no value below it repeats one above."""
        given = {name for part in block.entry.parts[1:] for name in part.values}
        is_bare_name = block.expects_values and not block.start.has_name_label and bool(given)
        return is_bare_name and not gives(
            sheet.parts, *(given - self._lexicon.list_keys - {"notes"})
        )

    def _dismiss_candidate(self, block: Block) -> None:
        """No value followed a name, so it was the title, a heading or a remark."""
        line, entries, head = block.start.line, self.document.entries, self.document.head
        text, remarks = line.text.removesuffix(":"), block.entry.parts[len(block.start.as_start) :]
        is_at_top = not entries and not self.defaults and "title" not in head
        if is_at_top and (line.is_heading or not self._remarks):
            head["title"] = keys.prose(text)
        else:
            remarks.insert(0, Part.remark(text))
        begins_section = line.is_heading or line.follows_gap or line.text.endswith(":")
        if begins_section and line.level <= self._level_of_side:
            self.defaults = {}
        if begins_section or not entries:
            self._remarks += remarks
            require_few_parts(f"line {line.number}", self._remarks)
        else:
            entries[-1].add(*remarks)

    def _add_remark(self, line: Line, text: str) -> None:
        self._remarks.append(Part.remark(text))
        require_few_parts(f"line {line.number}", self._remarks)

    def keep_remarks(self) -> None:
        """Put the waiting remarks in the notes of the latest combatant."""
        if self.document.entries:
            self.document.entries[-1].add(*self._remarks)
            self._remarks = []
