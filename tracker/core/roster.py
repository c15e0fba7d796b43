"""Combatants to and from tables of keys: made, edited, numbered and written back out."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from typing import Any

import attrs
from attrs import evolve

from tracker.core import keys, limits, turns
from tracker.core.dice import Pool
from tracker.core.draft import Draft
from tracker.core.fight import NOBODY, UP, WITHDRAWN, Combatant, Condition, Fight, Status
from tracker.core.keys import Key, Table
from tracker.core.refusal import Faults, Refusal
from tracker.core.rolls import Call
from tracker.core.text import brief

ANY_NUMBER = keys.number(-limits.NUMBER)
_NUMBERED = re.compile(r"(.+) (\d{1,9})")


def _condition(raw: object) -> Condition:
    if not isinstance(raw, dict):
        return Condition(keys.name(raw))
    values = keys.read_table(raw, [Key("text", keys.name), Key("dice", keys.number(-10, 10))])
    return Condition(**keys.require(values, "text"))


def _hit_points(raw: object) -> Pool:
    if (pool := keys.dice(raw)).lowest < 1:
        raise Refusal(f"{brief(raw)} can be less than 1. Give at least 1 hit point.")
    keys.number()(pool.highest)
    return pool


COMMON_KEYS = (
    Key("name", keys.name),
    Key(
        "side",
        lambda raw: keys.name(unicodedata.normalize("NFKC", keys.name(raw)).lower()),
        "any word; empty: foes",
    ),
    Key("player", keys.flag, "rolls real dice"),
    Key("hp", _hit_points, "the most: a number, or dice", label="hit points", attribute=""),
    Key("count", keys.number(1, limits.GROUP), "how many", attribute=""),
    Key(
        "hp_now",
        ANY_NUMBER,
        "what is left",
        label="hit points now",
        attribute="",
        present=True,
        implied=lambda who: who.hp == who.max_hp,
    ),
    Key(
        "standing",
        keys.number(0, limits.GROUP),
        "members left",
        attribute="",
        present=True,
        implied=lambda who: who.standing == who.count,
    ),
    keys.choice("status", list(Status), present=True),
    Key("hidden", keys.flag, "the players see nothing of them"),
    Key("waiting", keys.flag, "outside the order until called in"),
    Key("alias", keys.line, "the name that the players see"),
    Key("object", keys.flag, "takes no turn", rare=True),
    Key("notes", keys.prose, "for the GM alone"),
    Key(
        "conditions",
        keys.many(_condition),
        present=True,
        show=lambda conditions: ", ".join(each.text for each in conditions),
    ),
)


def all_keys(fight: Fight) -> list[Key]:
    return [*COMMON_KEYS, *fight.system.keys(fight.rules)]


def follow(now: int, was: int, most: int) -> int:
    """A present value when its maximum changes: a rise is added, and a fall only caps it."""
    return min(most, now + max(0, most - was))


def amend(draft: Draft, who: Combatant, values: Table) -> Combatant:
    """Someone with these keys set. The draft is not changed."""
    fields = {key.name: key.attribute for key in all_keys(draft.fight) if key.attribute}
    before = who
    who = evolve(who, **{fields[name]: value for name, value in values.items() if name in fields})
    if "hp" in values:
        pool = values["hp"]
        most = draft.dice.roll(Call("hp_dice", None, pool)).total
        hp = follow(who.hp, who.max_hp, most)
        who = evolve(who, max_hp=most, hp=hp, hp_dice=str(pool) if pool.dice else "")
    if "count" in values:
        standing = follow(who.standing, who.count, values["count"])
        who = evolve(who, count=values["count"], standing=standing)
    who = draft.system.amend(draft, before, who, values)
    if "hp_now" in values:
        if who.count:
            raise Refusal("`hp_now`: a group has none. Set `standing` instead.")
        who = evolve(who, hp=at_most("hp_now", values["hp_now"], who.max_hp))
    if "standing" in values:
        who = evolve(who, standing=at_most("standing", values["standing"], who.count))
    return reconcile(draft.fight, before, who, "status" in values)


def reconcile(fight: Fight, before: Combatant, who: Combatant, status_set: bool) -> Combatant:
    """Settle the status after a correction. One that the GM named stands, if it can."""
    if status_set and who.status in UP:
        who = evolve(
            who, hp=max(who.hp, min(1, who.max_hp)), standing=who.standing or min(1, who.count)
        )
    elif status_set or (who.hp, who.max_hp, who.standing) == (
        before.hp,
        before.max_hp,
        before.standing,
    ):
        return who
    settled: Combatant = fight.system.settle(who)
    return settled


def at_most(key: str, value: int, most: int) -> int:
    if value > most:
        raise Refusal(f"`{key}`: {value:,} is more than the maximum, {most:,}. Raise that too.")
    return value


class Names:
    """Hands out ids and names that this fight has never used."""

    def __init__(self, fight: Fight) -> None:
        self._last_id = max([NOBODY, *fight.combatants, *fight.departed])
        self._room = limits.COMBATANTS - len(fight.combatants)
        self.taken = {each.name.casefold() for each in fight}
        self._highest: dict[str, int] = {}
        self._ever: set[str] = set()  # numbered names, present or past
        for name in (*self.taken, *fight.former_names, *(e.name for e in fight.departed.values())):
            self._remember(name)

    def _remember(self, name: str) -> None:
        if match := _NUMBERED.fullmatch(name.casefold()):
            self._ever.add(match[0])
            self._highest[match[1]] = max(int(match[2]), self._highest.get(match[1], 0))

    def make_room(self, count: int) -> None:
        if count > self._room:
            raise Refusal(f"That passes the limit of {limits.COMBATANTS:,} combatants. Use groups.")

    def claim(self, name: str) -> tuple[int, str]:
        self.make_room(1)
        if name.casefold() in self.taken:
            raise Refusal(f"Two combatants are called {brief(name)}. Rename one, or use `count`.")
        self.taken.add(keys.name(name).casefold())
        self._remember(name)
        self._room -= 1
        self._last_id += 1
        return self._last_id, name

    def in_use(self, name: str) -> bool:
        return any(name.casefold() in each for each in (self.taken, self._ever, self._highest))

    def numbered(self, name: str) -> str:
        """The next of a series. Someone with the bare name counts as its first."""
        last = self._highest.get(name.casefold(), int(name.casefold() in self.taken))
        return f"{name} {last + 1}"


def series_name(name: str) -> str:
    return match[1] if (match := _NUMBERED.fullmatch(name)) else name


def create(draft: Draft, values: Table, names: Names) -> list[Combatant]:
    """Put into the fight whoever a table describes: one, a group, or numbered copies."""
    values = dict(keys.require(values, "name"))
    name = values.pop("name")
    copies = values.pop("count") if "count" in values and "hp" in values else 0
    names.make_room(copies)
    made = []
    for _ in range(copies or 1):
        who, label = names.claim(names.numbered(name) if copies else name)
        made.append(draft.put(amend(draft, draft.system.combatant(id=who, name=label), values)))
    return made


def describe(fight: Fight, who: Combatant, present: bool = False) -> Table:
    """The table that makes someone again: whole and rested, or with `present`, as they stand."""
    table: Table = {}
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
        return {"text": value.text, "dice": value.dice} if value.dice else value.text
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if attrs.has(type(value)):
        parts = ((each, getattr(value, each.name)) for each in attrs.fields(type(value)))
        return {each.name: plain(part) for each, part in parts if part != each.default}
    return value.value if isinstance(value, Enum) else value


def walking_away(fight: Fight, who: Combatant) -> Table:
    """Someone as they leave for the next fight: wounds and spending kept, its own marks gone."""
    who = evolve(who, conditions=tuple(each for each in who.conditions if not each.ends_round))
    if who.status in WITHDRAWN:
        who = fight.system.settle(evolve(who, status=Status.OK))
    return describe(fight, who, present=True)


def read(draft: Draft, raw: object) -> Table:
    return keys.read_table(raw, all_keys(draft.fight), draft.system.foreign_key)


def bring(draft: Draft, party: Sequence[Table]) -> None:
    """Bring characters in as they stand. Each replaces anyone of the same name."""
    names = Names(draft.fight)
    here = {each.name.casefold(): each for each in draft.fight}
    joining, faults = [], Faults()
    for table in party:
        with faults.at(brief(table["name"])):
            old = here.get(table["name"].casefold())
            number = old.id if old else names.claim(table["name"])[0]
            blank = draft.system.combatant(
                id=number, name=table["name"], turns_used=old.turns_used if old else 0
            )
            who = draft.put(amend(draft, blank, read(draft, table)))
            if old:
                take_place(draft, old)
            else:
                joining.append(who)
    faults.refuse()
    turns.join(draft, joining)


def take_place(draft: Draft, before: Combatant) -> None:
    """Enter or leave the order, if an edit changed whether someone takes turns."""
    who = draft[before.id]
    if who.takes_turns and not before.takes_turns:
        turns.join(draft, [who])
    elif before.takes_turns and not who.takes_turns:
        turns.leave(draft, who)
