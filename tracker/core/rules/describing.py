"""Combatants written back out as tables of keys, for a file, a copy or the next fight."""

from enum import Enum
from typing import Any

import attrs
from attrs import evolve

from tracker.core.dice.pool import Pool
from tracker.core.fight.combatant import NOBODY, WITHDRAWN, Combatant, Condition, Status
from tracker.core.fight.state import Fight
from tracker.core.keys import Key, Table
from tracker.core.rules.roster import all_keys


def describe(fight: Fight, who: Combatant, present: bool = False) -> Table:
    """The table that makes someone again: whole and rested, or with `present`, as they stand."""
    table: Table = {}
    who = who.with_conditions(each for each in who.conditions if not each.side)
    defaults = {each.name: each.default for each in attrs.fields(type(who))}
    for key, value in key_values(fight, who):
        implied = key.implied(who) if key.implied else value == defaults.get(key.attribute)
        if not implied and (present or not key.present):
            table[key.name] = plain(key.write(value))
    if present and who.hp_dice:
        table["hp"] = who.max_hp
    return table


def key_values(fight: Fight, who: Combatant) -> list[tuple[Key, Any]]:
    """Each key that applies to someone, with the value that it has."""
    own: Table = {"count": who.count, "standing": who.standing}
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
    """Someone as they leave for the next fight: wounds and spending kept, its own marks gone."""
    who = who.with_conditions(it for it in who.conditions if not it.is_timed and not it.holds)
    if who.status in WITHDRAWN:
        who = fight.system.settle(evolve(who, status=Status.OK))
    return describe(fight, evolve(who, absent=False), present=True)


def for_an_encounter(fight: Fight, who: Combatant) -> Table:
    """As they stand, but an unhurt foe keeps its hit point dice, to be rolled for each fight."""
    table = describe(fight, who, present=True)
    return table | {"hp": who.hp_dice} if who.hp_dice and who.hp == who.max_hp else table
