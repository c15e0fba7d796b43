"""A table with a header row: a CSV file, cells that were copied, or a table in Markdown."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile, zip_longest

from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import normalize_keyword, one_line
from tracker.notes import counts
from tracker.notes.entries import HEAD_KEYS, Document, Entry, Part, gives
from tracker.notes.lexicon import JSON_STARTS, Lexicon
from tracker.notes.lines import without_markup
from tracker.notes.parts import read_line, read_value

_PIPE, _ALIGNED = "|", "  "
_SEPARATORS = ("\t", ";", ",", _PIPE, _ALIGNED)
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
Row = tuple[int, list[str]]  # a line number and its cells


def as_cell(text: str) -> str:
    """Return text that a spreadsheet will not run, and that `read` takes as it was."""
    return f"'{text}" if _FORMULA.match(text) else text


def _from_cell(cell: str) -> str:
    cell = cell if "\n" in cell else cell.strip()  # a sketch keeps its indent
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _rows(raw_lines: Sequence[str], start: int, separator: str) -> Iterator[Row]:
    rest: Iterable[str] = (raw_lines[at] for at in range(start, len(raw_lines)))
    if separator in (_PIPE, _ALIGNED):
        for number, line in enumerate(takewhile(lambda it: separator in it, rest), start + 1):
            cells = re.split(
                r"(?<!\\)\|" if separator == _PIPE else " {2,}", line.strip().removeprefix(_PIPE)
            )
            yield number, [without_markup(it).replace("\\|", "|").strip() for it in cells]
        return
    reader = csv.reader(
        (f"{it}\n" for it in rest), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = start + 1
    try:
        for cells in reader:
            yield number, list(map(_from_cell, cells))
            number = start + reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"line {number}: a cell begins with a double quote, and does not end with one. "
            "Remove the quote, or save the sheet again as CSV."
        ) from None


def _label(cell: str) -> str:
    return one_line(cell).strip(":* ")


def separator_of_header(lexicon: Lexicon, line: str) -> str:
    """Return the separator if the line is a header row, and otherwise ""."""
    for separator in (it for it in _SEPARATORS if it in line):
        with suppress(Refusal):
            cells = [_label(it) for _, row in _rows([line], 0, separator) for it in row if it]
            names = [lexicon.key_of(it) for it in cells]
            values = [it for it, name in zip(cells, names, strict=True) if name is None]
            if cells[1:] and not any(re.search(r":|\d\d|^\d", it) for it in values):
                # The names can have any label, or none, if the rest are plainly labels.
                is_labels = sum(map(bool, names)) > max(1, len(cells) / 2) and "hp" in names
                if "name" in names or is_labels:
                    return separator
    return ""


def read(
    lexicon: Lexicon,
    raw_lines: Sequence[str],
    start: int,
    separator: str,
    document: Document,
    defaults: Table,
) -> int:
    """Add the combatants of the table whose header is at `start`. Return where the table ends."""
    rows = list(_rows(raw_lines, start, separator))
    end = rows[-1][0] if separator in (_PIPE, _ALIGNED) else len(raw_lines)
    (_, header), *body = (it for it in rows if not re.fullmatch(r"[-:=\s`]*", "".join(it[1])))
    places = [(f"line {number}", cells) for number, cells in body]
    if _has_labels_down_the_side(lexicon, header, body):
        header, *columns = map(list, zip_longest(header, *(it for _, it in body), fillvalue=""))
        places = [(f"column {number}", cells) for number, cells in enumerate(columns, 2)]
    table = _Table(lexicon, header, [cells for _, cells in places], document)
    for place, cells in places:
        filled = list(filter(None, cells))
        if table.is_exact:
            document.add(Entry(place, table.parts(cells, False), is_exact=True))
        elif len(filled) == 1 and (side := lexicon.heading(_label(filled[0]))):
            defaults = side
        elif _is_header_again(header, filled):
            table = _Table(lexicon, cells, [], document)
        elif filled and document.entries and _is_footer(filled, table.name_in(cells)):
            document.entries[-1].add(Part.remark(", ".join(filled)))
        elif filled:
            entry = document.add(Entry(place, [], defaults))
            entry.add(*table.parts(cells, must_fill_row=separator == _ALIGNED))
    return end


def _has_labels_down_the_side(lexicon: Lexicon, header: list[str], body: list[Row]) -> bool:
    def labels(cells: Iterable[str]) -> int:
        return sum(lexicon.key_of(_label(it)) not in (None, "", "name") for it in cells)

    return (
        "system" not in header
        and not labels(header)
        and labels(cells[0] for _, cells in body) > len(body) / 2
    )


def _is_header_again(header: list[str], filled: list[str]) -> bool:
    """Return whether a row repeats the header, or begins another table with some of its labels."""
    labels = {_label(it).casefold() for it in header}
    return sum(_label(it).casefold() in labels for it in filled) > max(1, len(filled) // 2)


def _is_footer(filled: list[str], name: str) -> bool:
    """Return whether a row is a total, or a sentence under the table."""
    is_sentence = len(filled) == 1 and (len(filled[0].split()) > 6 or ":" in filled[0])
    return is_sentence or normalize_keyword(_label(name or filled[0])) in ("total", "totals", "sum")


class _Table:
    def __init__(
        self, lexicon: Lexicon, header: list[str], body: list[list[str]], document: Document
    ) -> None:
        self._lexicon, self._head = lexicon, document.head
        self._labels = list(map(_label, header))
        while not self._labels[-1]:
            self._labels.pop()
        names = [lexicon.key_of(it) for it in self._labels]
        firsts = [cells[0] for cells in body if cells[0]]
        counts_up = firsts == [str(number) for number in range(1, len(firsts) + 1)]
        self._numbers_rows = (
            bool(firsts) and counts_up and self._labels[0].lower() in ("#", "no", "no.")
        )
        plain = [normalize_keyword(it) for it in self._labels]
        unknown = (at for at, name in enumerate(names) if not name)
        candidates = [at for at, it in enumerate(plain) if "name" in it and names[at] == "name"]
        candidates += [at for at, name in enumerate(names) if name == "name"]
        self._name_column = next(iter(candidates), next(unknown, 0))
        # This is how `tracker sheet --csv` writes a table.
        self.is_exact = "system" in self._labels and {*self._labels} <= {*lexicon.keys, *HEAD_KEYS}

    def name_in(self, cells: list[str]) -> str:
        return "".join(cells[self._name_column : self._name_column + 1])

    def parts(self, cells: list[str], must_fill_row: bool) -> list[Part]:
        name, size = self.name_in(cells), len(self._labels)
        parts = [Part(name, {"name": name})] if name else []
        if any(cells[size:]) or (must_fill_row and len(cells) < size):
            cure = 'Write "-" in an empty cell.' if must_fill_row else "Give each column a label."
            if len(cells) > size and not must_fill_row:
                cure = (
                    "Put a cell that has a separator in double quotes, or give each column a label."
                )
            fault = f"It has {len(cells)} cells, and the header has {size}. {cure}"
            return [*parts, Part("", fault=fault)]
        for at, (label, cell) in enumerate(zip(self._labels, cells, strict=False)):
            if cell and at != self._name_column and not (self._numbers_rows and not at):
                parts += self._read_cell(label, cell)
        count, single = counts.split(name)
        if count and not self.is_exact and not gives(parts, "count"):
            parts[:1] = Part(single, {"name": single}), Part(count, {"count": count})
        return parts

    def _read_cell(self, label: str, cell: str) -> list[Part]:
        lexicon, name = self._lexicon, HEAD_KEYS.get(normalize_keyword(label))
        if name == "system":
            self._head.setdefault(name, cell)
        elif name and self.is_exact:
            with suppress(ValueError, RecursionError):
                cell = json.loads(cell)
            self._head.setdefault(name, cell)
        elif self.is_exact:
            return [lexicon.exact(label, cell)]
        elif not label:
            return read_line(lexicon, one_line(cell))
        elif (key := lexicon.key_of(label)) == "name":
            return [lexicon.labelled("Type", cell)]
        elif key in lexicon.list_keys and cell.startswith(JSON_STARTS):
            return [lexicon.exact(key, cell)]
        elif key == "notes" or key is None:
            return [] if cell in "-–" else [lexicon.labelled(label, cell)]
        else:
            return read_value(lexicon, label, one_line(cell.replace("\n", "; ")))
        return []
