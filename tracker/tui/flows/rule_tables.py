"""Changing the rules from the screen: editing a game's table, and switching a house rule."""

from collections.abc import Callable, Mapping
from functools import partial

from tracker.commands import house_rules
from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.storage import toml_editing
from tracker.tui.base_screen import BaseScreen
from tracker.tui.forms.form import Field, FieldType, SimpleForm, checkbox
from tracker.tui.modals.choice import Choice

_CELL_PREFIX = "cell:"
ChangeRule = Callable[[str, str], object]  # runs the `rule` command with a name and a value


def table_title(fight: Fight) -> str:
    """Return the title of the game's table, such as "Attack against defense"."""
    row_word, column_word = next(iter(fight.system.grids.values()))
    return f"{row_word.capitalize()} against {column_word}"


def _cells_text(cells: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {number}" for name, number in cells.items())


def choose_row(screen: BaseScreen, fight: Fight, change_rule: ChangeRule) -> None:
    table, (row_word, _) = next(iter(fight.system.grids.items()))
    edit = partial(_edit_row, screen, fight, table, change_rule)
    rows = sorted(fight.tables[table].items())
    choices = [Choice(name, partial(edit, name), _cells_text(cells)) for name, cells in rows]
    screen.search(table_title(fight), [Choice(f"A new {row_word}…", partial(edit, "")), *choices])


def _edit_row(
    screen: BaseScreen, fight: Fight, table: str, change_rule: ChangeRule, row: str
) -> None:
    rows, (row_word, column_word) = fight.tables[table], fight.system.grids[table]
    cells = {name.casefold(): number for name, number in rows.get(row, {}).items()}
    columns = dict.fromkeys(name.casefold() for other_row in rows.values() for name in other_row)
    fields = [] if row else [Field("row", row_word.capitalize())]
    fields += [
        Field(_CELL_PREFIX + name, name.capitalize(), FieldType.NUMBER, str(cells.get(name, "")))
        for name in columns
    ]
    fields += [
        Field("more", f"Other {column_word}s", hint="each with its number: ice 4, size 9"),
        checkbox("always", "For all my fights", True, "and not only this one"),
    ]

    def submit(values: dict[str, str]) -> None:
        typed = {name: text for name in columns if (text := values[_CELL_PREFIX + name].strip())}
        if not (text := ", ".join(filter(None, [_cells_text(typed), values["more"]]))):
            raise Refusal("The row is empty. Type at least one number.")
        rule_name = f"{table}.{keys.name(row or values['row'])}"
        house = house_rules.parse_rule(rule_name, text)
        fight.with_house_rules(house)  # this refuses a bad row before anything is written
        if values["always"]:
            toml_editing.save_house_rules(fight.system.name, house)
        change_rule(rule_name, text)

    title = f"{table_title(fight)}: {row or 'a new row'}"
    note = f"Leave a {column_word} empty if it makes no difference."
    screen.open_form(SimpleForm(title, fields, "keep", note), submit)


def offer_better_rule(screen: BaseScreen, history: History, change_rule: ChangeRule) -> None:
    """If the last command brought in printed values that fit only another house rule, offer it."""
    fight, event, before = (
        history.fight,
        history.step(history.cursor),
        history.at(history.cursor - 1),
    )
    better_rules = partial(fight.system.suggested_house_rules, fight.rules)
    for id in (*event.changed, *(who.id for who in event.added)):
        if id in before.combatants and better_rules(before[id]):
            continue  # the GM was asked when these values came
        for name, value in better_rules(fight[id]).items():
            title = f"Switch to: {name.replace('_', ' ')} {value}"
            choices = [
                Choice(title, partial(change_rule, name, value), "for everyone", "y"),
                Choice("Keep the rule as it is", detail="the printed values still win", key="n"),
            ]
            text = f"{fight[id].name}'s printed values fit only another house rule."
            screen.ask("Switch the rule?", choices, text)
            return
