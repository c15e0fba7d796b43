"""Editing a game's table of numbers, row by row, for this fight and for all that follow."""

from collections.abc import Callable, Mapping
from functools import partial

from tracker.commands import house_rules
from tracker.commands.parser.binding import YES
from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.storage import editing
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.host import Choice, PlayHost

CELL = "cell:"
Give = Callable[[str, str], object]  # gives the `rule` command its name and value


def title(fight: Fight, table: str) -> str:
    row, column = fight.system.grids[table]
    return f"{row.capitalize()} against {column}"


def _words(cells: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {number}" for name, number in cells.items())


def choose_row(page: PlayHost, table: str, give: Give) -> None:
    fight = page.session.fight
    choices = [
        Choice(f"A new {fight.system.grids[table][0]}…", partial(_edit, page, table, "", give))
    ]
    choices += [
        Choice(name, partial(_edit, page, table, name, give), _words(cells))
        for name, cells in sorted(fight.tables[table].items())
    ]
    page.search(title(fight, table), choices)


def _edit(page: PlayHost, table: str, row: str, give: Give) -> None:
    fight = page.session.fight
    rows, (row_word, column_word) = fight.tables[table], fight.system.grids[table]
    cells = {name.casefold(): number for name, number in rows.get(row, {}).items()}
    columns = dict.fromkeys(name.casefold() for each in rows.values() for name in each)
    fields = [] if row else [Field("row", row_word.capitalize())]
    fields += [
        Field(CELL + name, name.capitalize(), Takes.DIGITS, str(cells.get(name, "")))
        for name in columns
    ]
    fields += [
        Field("more", f"Other {column_word}s", hint="each with its number: ice 4, size 9"),
        Field("always", "For all my fights", Takes.TICK, YES, "and not only this one"),
    ]

    def keep(values: dict[str, str]) -> None:
        given = {name: values[CELL + name].strip() for name in columns}
        text = ", ".join(
            filter(None, [_words({name: it for name, it in given.items() if it}), values["more"]])
        )
        if not text:
            raise Refusal("The row is empty. Type at least one number.")
        name = f"{table}.{keys.name(row or values['row'])}"
        house = house_rules.as_table(name, text)
        fight.under(house)  # refused before anything is written
        if values["always"]:
            editing.keep_rules(fight.system.name, house)
        give(name, text)

    page.open(
        Simple(
            page,
            f"{title(fight, table)}: {row or 'a new row'}",
            fields,
            keep,
            "keep",
            f"Leave a {column_word} empty if it makes no difference.",
        )
    )
