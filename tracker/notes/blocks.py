"""The lines that describe one combatant, and whether the next line is one of them."""

import re
from collections.abc import Sequence

from attrs import evolve

from tracker.model.text import normalize_keyword, quote_briefly, series_name
from tracker.notes import first_line
from tracker.notes.entries import Entry, Part, gives, has_values
from tracker.notes.lexicon import COMMON, HIT_POINT_KEYS, Lexicon
from tracker.notes.lines import Line
from tracker.notes.parts import masked, read_line, read_value

_MAKES_A_COMBATANT = (*HIT_POINT_KEYS, "count", "quality")
_MAX_WORDS_IN_BARE_NAME = 4


class ReadLine:
    """A line, read in both ways: as more about a combatant, and as the start of a new one."""

    def __init__(self, lexicon: Lexicon, line: Line) -> None:
        self.line, self.text = line, line.text
        self.as_values = read_line(lexicon, line.text) or [Part.remark(line.text)]
        self.first = self.as_values[0]
        self.has_name_label = bool(self.first.label) and gives([self.first], "name")
        self.as_start = (
            self.as_values if self.has_name_label else first_line.read(lexicon, line.text)
        )
        self.name, self.after_name = str(self.as_start[0].values["name"]), self.as_start[1:]
        self.has_hit_points = gives(self.after_name, *HIT_POINT_KEYS)
        self.has_count = gives(self.after_name, "count")
        is_scenery = (  # as in "2 torches on the wall"
            self.has_count
            and self.first.unknown
            and "weapons" in (lexicon.word(self.name) or ())
            and not has_values(self.after_name[1:])
        )
        is_prose = is_scenery or first_line.is_sentence(line.text, self.as_start)
        self.is_sentence = is_prose and not self.first.label

    @property
    def is_plainly_a_combatant(self) -> bool:
        """It has a name with hit points, or a count with something else that is understood."""
        is_whole = self.has_hit_points or (self.has_count and has_values(self.after_name[1:]))
        return is_whole and not self.is_sentence


class Block:
    """One combatant's lines. A first line with only a name is a candidate: if no value follows, it
    was a title, a heading or a remark."""

    def __init__(self, lexicon: Lexicon, entry: Entry, start: ReadLine, is_candidate: bool) -> None:
        self._lexicon, self.entry, self.start = lexicon, entry, start
        self.is_candidate = is_candidate
        # A line that has part of a sheet after its name is whole. Any other expects that below it.
        is_whole = gives(entry.parts, *_MAKES_A_COMBATANT, *lexicon.games_keys)
        self.expects_values = start.has_name_label or start.line.is_heading or not is_whole
        self._label: Line | None = None  # such as "Powers", with its items below it
        self._last_item: Line | None = None

    def take(self, read: ReadLine, is_in_library: bool) -> bool:
        """Add a line to the block, unless it begins someone else. Return whether it was added."""
        label = read.text.removesuffix(":")
        if read.has_name_label:
            return False
        if self._introduces_items(label):
            self._label, self._last_item = read.line._replace(text=label), None
        elif self._label and self._is_item(self._label, read):
            self._add_item(self._label.text, read.line)
        elif self._begins_someone_else(read, is_in_library):
            return False
        else:
            self._add_values(read)
        return True

    def _add(self, line: Line, parts: Sequence[Part]) -> None:
        self.entry.add(
            *(evolve(it, fault=it.fault and f"{it.fault} (line {line.number})") for it in parts)
        )
        if any(part.fault or part.values.keys() - {"notes"} for part in parts):
            self.is_candidate = False

    def _add_values(self, read: ReadLine) -> None:
        line, parts = read.line, read.as_values
        is_loot = read.has_count and line.text[0].isdigit() and not self._surrounds(line)
        if read.is_sentence or ((line.is_heading or is_loot) and not read.first.label):
            parts = [Part.remark(line.text)]
        elif not has_values(parts) and read.has_count and not read.first.label:
            fault = (
                f"{quote_briefly(line.text)} could be more combatants, or a remark. Put a blank "
                'line above it, or write "Note:" before it.'
            )
            parts = [Part(line.text, fault=fault)]
        elif not has_values(parts) and any(part.unknown for part in parts):
            parts = [Part.remark(line.text)]
        if not (line.has_bullet and self._last_item and self._last_item.has_bullet):
            self._label = None
        label = parts[-1].label
        if line.text.startswith(label) and self._lexicon.key_of(label) in self._lexicon.list_keys:
            self._label, self._last_item = line._replace(text=label), line
        self._add(line, parts)

    # Lists

    def _introduces_items(self, text: str) -> bool:
        lexicon, name = self._lexicon, self._lexicon.key_of(text)
        is_open = normalize_keyword(text[:20]) in COMMON["open_labels"]
        return name in lexicon.list_keys or name in lexicon.text_keys or is_open

    def _is_item(self, label: Line, read: ReadLine) -> bool:
        line, last = read.line, self._last_item
        is_marked = line.has_bullet or line.indent > label.indent
        if line.is_heading or not self._lexicon.key_of(label.text) or read.is_plainly_a_combatant:
            return False
        if last and last.number == label.number and not is_marked:  # the list was on one line
            return False
        if label.has_bullet and line.indent <= label.indent:
            return False
        if read.first.label and not read.first.fault and not (is_marked and read.first.unknown):
            return False
        looks_like_last = not last or (line.has_bullet if last.has_bullet else ":" in line.text)
        return looks_like_last or not line.follows_gap

    def _add_item(self, label: str, line: Line) -> None:
        """A line such as "Flight: 300 mph, PR 1" is one item, and "sword, bow" is two."""
        self._last_item, whole = line, self._lexicon.labelled(label, line.text)
        is_one = (
            re.match(r"[^,]+?:|.+? [-–—] |[^,(]+\(_*\)[^,]*$", masked(line.text))
            and not whole.fault
        )
        self._add(line, [whole] if is_one else read_value(self._lexicon, label, line.text))

    # Where the block ends

    def _surrounds(self, line: Line) -> bool:
        """Return whether the layout alone puts a line in this block."""
        first = self.start.line
        if line.follows_gap and not first.is_heading:
            return False
        is_sibling = line.has_bullet and first.has_bullet
        return line.indent > first.indent or (self.expects_values and not is_sibling)

    def _begins_someone_else(self, read: ReadLine, is_in_library: bool) -> bool:
        line, values = read.line, read.after_name
        if line.is_heading:
            return self.is_candidate or line.level <= self.start.line.level
        if not read.name or read.first.label or read.is_sentence:
            return False
        if read.has_hit_points and gives(self.entry.parts, *_MAKES_A_COMBATANT):
            return True
        if self.is_candidate and self._is_whole_after_colon(read):
            return True
        is_outside = not self._surrounds(line)
        if read.first.is_understood and not (read.first.fault and read.has_count):
            return self._is_name_and_not_value(read, is_outside)
        if ":" in line.text and self.expects_values and not has_values(values[:1]):
            return False  # a label that is not known
        if is_outside:
            return True
        if self.start.has_name_label:
            return read.is_plainly_a_combatant
        if has_values(values):
            is_whole = read.is_plainly_a_combatant or gives(values, "quality")
            is_like_the_first = has_values(self.start.after_name) and not self.start.line.is_heading
            return self.is_candidate or is_whole or is_like_the_first
        has_only_a_name = not self.entry.parts[1:]
        if self.is_candidate:
            # Below a heading, "Gorlak" is a name, and "Leader of the cult" is about the heading.
            is_name = line.follows_gap and read.name.istitle()
            return is_in_library or (self.start.line.is_heading and is_name)
        return is_in_library or (has_only_a_name and is_like_a_name(read.name))

    def _is_whole_after_colon(self, read: ReadLine) -> bool:
        """Tell "Grub: thug 3d, 12 hp" below a title from "Thug: 3d, 12 hp" below a name."""
        if not read.after_name or not read.text.startswith(f"{read.name}:"):
            return False
        if read.after_name[0].text[:1].isalpha():
            return read.has_hit_points or gives(read.after_name[:1], "traits")
        following = ReadLine(self._lexicon, Line(read.line.number + 1, read.line.following or "-"))
        is_alike = following.text.startswith(f"{following.name}:") and not following.first.label
        return read.has_hit_points and following.has_hit_points and is_alike

    def _is_name_and_not_value(self, read: ReadLine, is_outside: bool) -> bool:
        """Decide about "Wolf x3" or "Orc 2, sword", which could also be a weapon or a trait."""
        if self._lexicon.word(read.name):
            return False
        if is_outside:
            if read.has_count or series_name(read.name) == series_name(self.start.name):
                return True
            begins_block = starts_with_label(self._lexicon, read.line.following)
            return read.line.follows_gap and (read.has_hit_points or begins_block)
        if self.is_candidate and read.has_count:
            return self.start.line.is_heading or not starts_with_label(
                self._lexicon, read.line.following
            )
        return False


def is_like_a_name(text: str) -> bool:
    return text[:1].isupper() and len(text.split()) <= _MAX_WORDS_IN_BARE_NAME


def starts_with_label(lexicon: Lexicon, text: str) -> bool:
    return any(part.label for part in read_line(lexicon, text)[:1])
