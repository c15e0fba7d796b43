"""Combatants written back out as tables of keys, for a file, a copy or the next fight."""

from enum import Enum
from typing import Any

import attrs
from attrs import evolve

from tracker.model.combatant import NOBODY, Combatant, Condition
from tracker.model.dice.pool import Pool
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.text import series_name
from tracker.rules import cast_members
from tracker.rules.from_keys import all_keys


def describe(fight: Fight, who: Combatant, present: bool = False) -> Table:
    """The table that makes someone again: whole and rested, or with `present`, as they stand."""
    table: Table = {}
    who = cast_members.on_own_side(who)
    defaults = {each.name: each.default for each in attrs.fields(type(who))}
    for key, value in key_values(fight, who):
        implied = key.implied(who) if key.implied else value == defaults.get(key.attribute)
        if not implied and (present or not key.present):
            table[key.name] = plain(key.write(value))
    if present and (who.count or who.hp_dice):
        table |= {"count": who.count} if who.count else {"hp": who.max_hp}
    return table


def key_values(fight: Fight, who: Combatant) -> list[tuple[Key, Any]]:
    """Each key that applies to someone, with the value that it has."""
    own: Table = {"count": who.count_dice or who.count, "standing": who.standing}
    if not who.count:
        own = {"hp": who.hp_dice or who.max_hp, "hp_now": who.hp}
    own = {name: value for name, value in own.items() if name not in who.derived_keys}
    return [
        (key, getattr(who, key.attribute) if key.attribute else own[key.name])
        for key in all_keys(fight)
        if key.attribute or key.name in own
    ]


def plain(value: Any) -> Any:
    """A value as an encounter file writes it."""
    if isinstance(value, Pool):
        return str(value) if value.dice else value.plus
    if isinstance(value, Condition):
        # What hangs on this fight's clock and combatants stays behind.
        value = evolve(
            value, ends_round=0, ends_at=0, ends_with=NOBODY, running=False, source=NOBODY
        )
        if value == Condition(value.text):
            return value.text
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if attrs.has(type(value)):
        parts = ((each, getattr(value, each.name)) for each in attrs.fields(type(value)))
        return {each.name: plain(part) for each, part in parts if part != each.default}
    return value.value if isinstance(value, Enum) else value


def walking_away(fight: Fight, who: Combatant) -> Table:
    """Someone as they leave for the next fight, as a party file has them."""
    return describe(fight, evolve(cast_members.leaving(fight, who), absent=False), present=True)


def as_copy(fight: Fight, who: Combatant) -> Table:
    """The table for another of their kind, who rolls whatever they rolled."""
    return {key: it for key, it in describe(fight, who).items() if key not in who.rolled_keys}


def for_an_encounter(fight: Fight, who: Combatant) -> Table:
    """As they stand, but an unhurt foe keeps its dice, to be rolled for each fight."""
    table = describe(fight, who, present=True)
    if who.hp_dice and not who.count and who.hp == who.max_hp:
        table["hp"] = who.hp_dice
    if who.count and who.count_dice and who.standing == who.count:
        table["count"] = who.count_dice
    return table


def rolled_series(fight: Fight) -> list[list[Combatant]]:
    """Each series of copies whose number was rolled, as long as it is whole and they are alike."""

    def sheet(who: Combatant) -> tuple[object, ...]:
        table = for_an_encounter(fight, who) | {"name": series_name(who.name)}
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
    """Everyone as an encounter file has them. A rolled series is one table, with its first."""
    series = {copies[0].id: copies for copies in rolled_series(fight)}
    rolled = {who.id for copies in series.values() for who in copies}
    # Another roll could give a copy the number of someone who is written out.
    others = (who.name for who in fight if who.id not in rolled)
    numbered = {series_name(name) for name in others if series_name(name) != name}
    found = []
    for who in fight:
        name, table = series_name(who.name), for_an_encounter(fight, who)
        if who.id not in rolled or name in numbered:
            found.append((who, table))
        elif who.id in series:
            found.append((who, table | {"name": name, "count": who.count_dice}))
    return found
