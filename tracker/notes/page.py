"""A page of notes or a printed sheet: which lines begin a combatant, and which say more of one.

A combatant has one line, or a block that begins with a bare name. A bare name is only a candidate:
if no value follows it, it was a title, a heading or a remark.
"""

import re
from collections.abc import Sequence

from attrs import evolve

from tracker.model import keys
from tracker.model.keys import Table
from tracker.model.text import normalize_keyword, quote_briefly
from tracker.notes import first_line, lines, spreadsheet
from tracker.notes.entries import HEAD_KEYS, Document, Entry, Part, gives
from tracker.notes.lexicon import COMMON, HIT_POINT_KEYS, Lexicon
from tracker.notes.lines import PLAIN, Line
from tracker.notes.parts import read_line, read_value
from tracker.notes.tables import FindFoe

_MAX_WORDS_IN_NAME = 6
_STARTS_A_SENTENCE = re.compile(r"(?i)(?:they|he|she|it|if|when|there|this|these|after|on) ")
_MAKES_A_COMBATANT = (*HIT_POINT_KEYS, "count", "quality")


def read(lexicon: Lexicon, raw_lines: Sequence[str], find_foe: FindFoe, start: int = 0) -> Document:
    page, at = _Page(lexicon, find_foe), start
    parsed = [lines.parse(number, raw) for number, raw in enumerate(raw_lines, 1)]
    while at < len(raw_lines):
        if separator := spreadsheet.separator_of_header(lexicon, raw_lines[at]):
            page.close_entry()
            at = spreadsheet.read(lexicon, raw_lines, at, separator, page.document, page.defaults)
            page.keep_remarks()
        else:
            line, at = parsed[at], at + 1
            page.read(line, parsed[at].text if at < len(parsed) else "")
    return page.finish()


class _Page:
    def __init__(self, lexicon: Lexicon, find_foe: FindFoe) -> None:
        self._lexicon, self._find_foe = lexicon, find_foe
        self.document = Document()
        self.defaults: Table = {}  # from the latest heading that names a side
        self._level_of_side = PLAIN
        self._entry: Entry | None = None
        self._first = Line(0, "", 0, PLAIN, False)  # the entry's first line
        self._is_block = False  # that line had only a name
        self._has_name_label = False
        self._may_be_section = False  # it is a bare name, after a sheet that began with "Name:"
        self._is_candidate = False  # no value has followed that name yet
        self._follows_gap = False  # that line came after a blank one
        self._gap = True  # the line before this one was blank
        self._in_a_list_of_names = False
        self._list: Line | None = None  # a label such as "Powers", whose items are below it
        self._last_item: Line | None = None
        self._remarks: list[Part] = []  # they wait for the next combatant who is no hero

    def read(self, line: Line, following: str) -> None:
        if line.text and not self._read_heading(line):
            for text in first_line.split_groups(line.text):
                self._read_text(line._replace(text=text.strip()), following)
        self._gap = not line.text

    def finish(self) -> Document:
        if self._entry and not self.document.entries and not self._remarks:
            self._is_candidate = False  # a name is all that there is
        self.close_entry()
        self.keep_remarks()
        return self.document

    # Headings

    def _read_heading(self, line: Line) -> bool:
        """Read a line that names the game, the title or a side. Return whether it was one."""
        label, _, rest = (it.strip() for it in line.text.partition(":"))
        name = HEAD_KEYS.get(normalize_keyword(label[:20]))
        if name in ("title", "system") and rest and not (self._entry and not self._is_candidate):
            self.document.head[name] = rest
            return True
        side = self._lexicon.heading(label)
        is_a_value = self._entry and not self._gap and line.text.casefold() == "neutral"
        if side is None or is_a_value or (rest and self._starts_with_value(rest)):
            return False
        self.close_entry()
        outer = self.defaults
        self.defaults, self._level_of_side, self._in_a_list_of_names = side, line.level, True
        if rest:
            self._gap = False
            self.read(line._replace(text=rest, level=PLAIN), "")
            self.defaults = side if line.level < PLAIN or not outer else outer
        return True

    def _starts_with_value(self, text: str) -> bool:
        return any(part.label for part in read_line(self._lexicon, text)[:1])

    # Other lines

    def _read_text(self, line: Line, following: str) -> None:
        if not (parts := read_line(self._lexicon, line.text)):
            return
        if parts[0].label and gives(parts[:1], "name"):
            self._begin(line, _with_count_split_off(parts), has_name_label=True)
            return
        label = line.text.removesuffix(":")
        if self._entry and self._is_list_label(label):
            self._list, self._last_item = line._replace(text=label), None
            return
        named = first_line.read(self._lexicon, line.text)
        if self._is_item(line, parts, named):
            self._add_item(line)
        elif self._begins_a_combatant(line, parts, named, following):
            self._begin(line, named)
        else:
            self._continue(line, parts, named)

    def _is_list_label(self, text: str) -> bool:
        """Return whether a line such as "Powers" or "Stats" only introduces those below it."""
        name = self._lexicon.key_of(text)
        is_open = normalize_keyword(text[:20]) in COMMON["open_labels"]
        return name in self._lexicon.list_keys or name in self._lexicon.text_keys or is_open

    def _is_item(self, line: Line, parts: list[Part], named: list[Part]) -> bool:
        """Return whether a line belongs to the list that an earlier label opened."""
        if not self._list or line.level < PLAIN:
            return False
        name = self._lexicon.key_of(self._list.text)
        last = self._last_item
        is_on_label_line = last is not None and last.number == self._list.number
        is_marked = line.has_bullet or line.indent > self._list.indent
        if not name or (is_on_label_line and not is_marked):
            return False
        if self._list.has_bullet and line.indent <= self._list.indent:
            return False
        if parts[0].label and not parts[0].fault and not (is_marked and parts[0].unknown):
            return False
        if gives(named, *HIT_POINT_KEYS) or (gives(named, "count") and _has_values(named[2:])):
            return False
        looks_alike = last and (line.has_bullet if last.has_bullet else ":" in line.text)
        return not self._gap or not last or bool(looks_alike)

    def _add_item(self, line: Line) -> None:
        assert self._list
        label, self._last_item = self._list.text, line
        whole = self._lexicon.labelled(label, line.text)
        is_one = re.match(r"[^,]+?(?::| [-–—] | \()", line.text) and not whole.fault
        self._add(line, [whole] if is_one else read_value(self._lexicon, label, line.text))

    def _contains(self, line: Line) -> bool:
        """Return whether the layout puts a line inside the present combatant's block."""
        if not self._entry or (self._gap and self._first.level == PLAIN) or line.level < PLAIN:
            return False
        is_sibling = line.has_bullet and self._first.has_bullet
        return line.indent > self._first.indent or (self._is_block and not is_sibling)

    def _begins_a_combatant(
        self, line: Line, parts: list[Part], named: list[Part], following: str
    ) -> bool:
        entry, name, values = self._entry, named[0].text, named[1:]
        is_complete = bool(entry and gives(entry.parts, *_MAKES_A_COMBATANT))
        if line.level < PLAIN:
            return not (entry and not self._is_candidate and self._first.level < line.level)
        if not name or (parts[0].label and (entry or not gives(values, *HIT_POINT_KEYS))):
            return False
        if gives(values, *HIT_POINT_KEYS) and (is_complete or not entry):
            return True
        if _is_sentence(line.text, name, values):
            return False
        if not entry:
            return True
        is_counted, is_inside = gives(values, "count"), self._contains(line)
        if parts[0].is_understood and not (parts[0].fault and is_counted):
            return self._is_name_and_not_value(line, parts[0], named, following)
        if is_counted:
            return self._is_candidate or not is_inside or _has_values(values[1:])
        if self._find_foe(name):
            return not is_inside or self._is_candidate or not self._is_block
        if ":" in line.text and not _has_values(values[:1]) and self._is_block:
            return False  # a label that is not known
        if self._has_name_label and not self._gap:
            return False
        if _has_values(values):
            return not is_inside or self._is_candidate or gives(values, *_MAKES_A_COMBATANT)
        return not is_inside or (self._is_candidate and self._first.level < PLAIN)

    def _is_name_and_not_value(
        self, line: Line, first: Part, named: list[Part], following: str
    ) -> bool:
        """Decide about "Wolf x3" or "Orc 2, sword", which could also be a weapon or a trait."""
        name, values = named[0].text, named[1:]
        if self._lexicon.word(name) and not (gives(values, "count") and line.text[0].isdigit()):
            return False
        if not self._contains(line):
            return bool(values) and not first.text.lower().endswith(("d6", ")"))
        if self._is_candidate and gives(values, "count"):
            return not self._starts_with_value(following) or self._first.level < PLAIN
        return False

    def _continue(self, line: Line, parts: list[Part], named: list[Part]) -> None:
        name, values = named[0].text, named[1:]
        if not parts[0].label and (line.level < PLAIN or _is_sentence(line.text, name, values)):
            parts = [Part.remark(line.text)]
        elif not _has_values(parts):
            parts = (
                [evolve(parts[0], text=line.text, unknown=line.text)]
                if any(it.unknown for it in parts)
                else parts
            )
            if self._entry and gives(values, "count") and not parts[0].label:
                fault = (
                    f"{quote_briefly(line.text)} could be more combatants, or a remark. Put a "
                    'blank line above it, or write "Note:" before it.'
                )
                parts = [Part(line.text, fault=fault)]
        last = parts[-1].label
        is_list = last and self._lexicon.key_of(last) in self._lexicon.list_keys
        if self._list and not (line.has_bullet and self._last_item and self._last_item.has_bullet):
            self._list = None
        if is_list and line.text.startswith(last):
            self._list, self._last_item = line._replace(text=last), line
        self._add(line, parts)

    def _add(self, line: Line, parts: Sequence[Part]) -> None:
        if not self._entry and not any(part.values.keys() - {"notes"} for part in parts):
            self._remarks += [part for part in parts if not part.fault] or [Part.remark(line.text)]
            self._limit_remarks(line)
            return
        if not self._entry:
            self._entry = Entry(f"line {line.number}", [], self.defaults)
            self._first, self._is_block, self._is_candidate = line, True, False
        if line.number != self._first.number:
            place = f"line {line.number}"
            parts = [evolve(it, fault=it.fault and f"{it.fault} ({place})") for it in parts]
        self._entry.add(*parts)
        if any(part.fault or part.values.keys() - {"notes"} for part in parts):
            self._is_candidate = False

    def _limit_remarks(self, line: Line) -> None:
        Entry(f"line {line.number}", self._remarks).add()

    # Beginning and ending a combatant

    def _begin(self, line: Line, parts: list[Part], has_name_label: bool = False) -> None:
        if self._entry and not self._entry.name:  # a sheet that has its name further down
            self._entry.add(*parts)
            return
        is_listed = self._in_a_list_of_names and (line.has_bullet or not self._gap)
        name, has_values = str(parts[0].values["name"]), _has_values(parts[1:])
        is_after_sheet = self._has_name_label or self._may_be_section
        self.close_entry()
        self._may_be_section = is_after_sheet and not (has_values or has_name_label)
        self._entry = Entry(f"line {line.number}", [], self.defaults)
        self._entry.add(*parts)
        self._first, self._follows_gap, self._has_name_label = line, self._gap, has_name_label
        self._is_block = has_name_label or not has_values or line.level < PLAIN
        is_bare = line.level == PLAIN and line.text == name and name[:1].isupper()
        is_known = has_name_label or has_values or self._find_foe(name) or (is_listed and is_bare)
        self._is_candidate = not is_known
        self._in_a_list_of_names = has_values and not self._is_block

    def close_entry(self) -> None:
        entry, self._entry, self._list = self._entry, None, None
        if entry and self._is_candidate:
            self._dismiss_candidate(entry)
        elif (
            entry and self._may_be_section and self._goes_on_from(self.document.entries[-1], entry)
        ):
            self.document.entries[-1].add(Part.remark(entry.name), *entry.parts[1:])
        elif entry:
            self.document.add(entry)
            if not (entry.defaults.get("player") or gives(entry.parts, "player")):
                self.keep_remarks()
        self._is_candidate = self._is_block = self._has_name_label = self._may_be_section = False

    def _goes_on_from(self, sheet: Entry, entry: Entry) -> bool:
        """A heading inside a sheet looks like a name, but no value below it repeats one above."""
        given = {name for part in entry.parts[1:] for name in part.values}
        return not gives(sheet.parts, *(given - self._lexicon.list_keys - {"notes"}))

    def _dismiss_candidate(self, entry: Entry) -> None:
        """No value followed a name, so it was the title, a heading or a remark."""
        line, head = self._first, self.document.head
        text = line.text.removesuffix(":")
        below = entry.parts[len(first_line.read(self._lexicon, line.text)) :]
        is_at_top = not self.document.entries and not self.defaults and "title" not in head
        if is_at_top and (line.level < PLAIN or not self._remarks):
            head["title"] = keys.prose(text)
        else:
            below.insert(0, Part.remark(text))
        is_heading = line.level < PLAIN or self._follows_gap or line.text.endswith(":")
        if is_heading and line.level <= self._level_of_side:
            self.defaults = {}
        if is_heading or not self.document.entries:
            self._remarks += below
            self._limit_remarks(line)
        else:
            self.document.entries[-1].add(*below)

    def keep_remarks(self) -> None:
        """Put the waiting remarks in the notes of the latest combatant."""
        if self.document.entries:
            self.document.entries[-1].add(*self._remarks)
            self._remarks = []


def _has_values(parts: Sequence[Part]) -> bool:
    return any(part.is_understood for part in parts)


def _with_count_split_off(parts: list[Part]) -> list[Part]:
    count, name = first_line.split_count(str(parts[0].values["name"]))
    if not count or gives(parts, "count"):
        return parts
    return [Part(name, {"name": name}), Part(count, {"count": count}), *parts[1:]]


def _is_sentence(text: str, name: str, values: Sequence[Part]) -> bool:
    words, is_counted = len(name.split()), gives(values, "count")
    if gives(values, *HIT_POINT_KEYS) or (is_counted and _has_values(values[1:])):
        return False
    if words > _MAX_WORDS_IN_NAME or (words > 1 and _STARTS_A_SENTENCE.match(name)):
        return True
    is_short = words < 4 and (is_counted or _has_values(values))
    return text.endswith((".", "!", "?")) and " " in text and not is_short
