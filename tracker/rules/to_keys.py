"""Writing combatants as tables of keys, for a file, a copy or the next fight."""

from enum import Enum
from typing import Any

import attrs
from attrs import evolve

from tracker.model.combatant import NOBODY, Combatant, Condition
from tracker.model.dice.pool import Pool
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.text import series_name
from tracker.rules import cast_members, references
from tracker.rules.from_keys import all_keys


def as_table(fight: Fight, who: Combatant, present: bool = False) -> Table:
    """Return the table that recreates a combatant: unhurt, or with `present`, as they are now."""
    table: Table = {}
    who = cast_members.without_side_conditions(who)
    defaults = {each.name: each.default for each in attrs.fields(type(who))}
    for key, value in key_values(fight, who):
        implied = key.implied(who) if key.implied else value == defaults.get(key.attribute)
        if not implied and (present or not key.present):
            table[key.name] = to_toml_value(key.write(value))
    if present and (who.count or who.hp_dice):
        table |= {"count": who.count} if who.count else {"hp": who.max_hp}
    return table


def key_values(fight: Fight, who: Combatant) -> list[tuple[Key, Any]]:
    """Return each key that applies to the combatant, with its value."""
    own: Table = {"count": who.count_dice or who.count, "standing": who.standing}
    if not who.count:
        own = {"hp": who.hp_dice or who.max_hp, "hp_now": who.hp}
    own = {name: value for name, value in own.items() if name not in who.derived_keys}
    return [
        (key, getattr(who, key.attribute) if key.attribute else own[key.name])
        for key in all_keys(fight)
        if key.attribute or key.name in own
    ]


def to_toml_value(value: Any) -> Any:
    """Return a value in the form in which an encounter file holds it."""
    if isinstance(value, Pool):
        return str(value) if value.dice else value.plus
    if isinstance(value, Condition):
        # Leave out the fields that refer to this fight's rounds and combatants.
        value = evolve(
            value, ends_round=0, ends_at=0, ends_with=NOBODY, running=False, source=NOBODY
        )
        if value == Condition(value.text):
            return value.text
    if isinstance(value, tuple):
        return [to_toml_value(item) for item in value]
    if attrs.has(type(value)):
        parts = ((each, getattr(value, each.name)) for each in attrs.fields(type(value)))
        return {each.name: to_toml_value(part) for each, part in parts if part != each.default}
    return value.value if isinstance(value, Enum) else value


def for_party_file(fight: Fight, who: Combatant) -> Table:
    """Return the table for a party file, with the combatant as they leave the fight."""
    leaving = evolve(cast_members.after_fight(fight, who), absent=False, targets=())
    return as_table(fight, leaving, present=True)


def without_secrets(who: Combatant) -> Combatant:
    """Return a hero as their own player knows them."""
    conditions = tuple(each for each in who.conditions if not each.secret)
    return evolve(who, notes="", conditions=conditions, side=who.home_side, targets=())


def for_copy(fight: Fight, who: Combatant) -> Table:
    """Return the table for a copy of the combatant, without values that a copy rolls for itself."""
    return {key: it for key, it in as_table(fight, who).items() if key not in who.rolled_keys}


def for_encounter_file(fight: Fight, who: Combatant) -> Table:
    """Return the combatant's current table. An unhurt one keeps its dice, to roll in each fight."""
    table = as_table(fight, references.for_file(fight, who), present=True)
    if who.hp_dice and not who.count and who.hp == who.max_hp:
        table["hp"] = who.hp_dice
    if who.count and who.count_dice and who.standing == who.count:
        table["count"] = who.count_dice
    return table


def rolled_series(fight: Fight) -> list[list[Combatant]]:
    """Return each series of numbered copies whose number was rolled.

    A series is left out if a copy has been removed or changed.
    """

    def sheet(who: Combatant) -> tuple[object, ...]:
        table = for_encounter_file(fight, who) | {"name": series_name(who.name)}
        keys = {key: it for key, it in table.items() if key not in who.rolled_keys}
        return who.count_dice, who.copies, keys

    found, rows, at = [], list(fight), 0
    while at < len(rows):
        first, copies = rows[at], rows[at : at + rows[at].copies]
        sheets = list(map(sheet, copies)) if len(copies) == first.copies else []
        if sheets and sheets.count(sheets[0]) == len(sheets):
            found.append(copies)
        at += len(copies) or 1
    return found


def encounter_tables(fight: Fight) -> list[tuple[Combatant, Table]]:
    """Return the tables for an encounter file, each with its combatant.

    A rolled series becomes one table, which is paired with its first copy.
    """
    series = {copies[0].id: copies for copies in rolled_series(fight)}
    rolled = {who.id for copies in series.values() for who in copies}
    # If another combatant has a number in the same series, a new roll could clash with that name,
    # so the copies are written out one by one.
    others = (who.name for who in fight if who.id not in rolled)
    numbered = {series_name(name) for name in others if series_name(name) != name}
    found = []
    for who in fight:
        name, table = series_name(who.name), for_encounter_file(fight, who)
        if who.id not in rolled or name in numbered:
            found.append((who, table))
        elif who.id in series:
            found.append((who, table | {"name": name, "count": who.count_dice}))
    return found
