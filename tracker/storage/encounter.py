"""Encounter files, read and written. Party files and library foes have the same format."""

from collections.abc import Callable, Iterable
from functools import cache
from random import Random
from typing import Any

import tomli_w
from attrs import evolve, frozen

from tracker import systems
from tracker.model import keys, limits
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.names import Names
from tracker.model.refusal import Faults, Refusal
from tracker.model.teams import HEROES, players_side
from tracker.model.text import brief, keyword
from tracker.rules import from_keys
from tracker.rules.system import System, read_rules, system_of
from tracker.storage import files, locations, sides, toml_scan

_COMBATANT = rb"\[\[?[ \t]*(?i:combatant)[ \t]*[\].]"


@frozen
class Encounter:
    fight: Fight
    tables: Table  # the rules in full, for a save to stand alone
    warnings: tuple[str, ...] = ()


def blank(
    system_name: object = systems.DEFAULT, title: str = "", house: Table | None = None
) -> Encounter:
    system = systems.load(system_name)
    # The GM's own tables, for every encounter of this system.
    path = locations.folder("rules") / f"{system.name}.toml"
    try:
        own = files.read_bytes(path, limits.ENCOUNTER_BYTES) if files.signature(path) else b""
        rules, tables = _with_own_rules(system, own)
    except Refusal as refusal:
        raise refusal.at(path) from None
    if house:
        rules, tables = read_rules(system, house, tables)
    fight = Fight(system=system, rules=rules, house_rules=house or {}, tables=tables, title=title)
    return Encounter(fight, tables)


@cache  # a library is a thousand small files under the same rules
def _with_own_rules(system: System[Any, Any], own: bytes) -> tuple[Any, Table]:
    return read_rules(system, files.parse(files.decode(own)))


def read(
    data: bytes,
    seed: int,
    title: str = "",
    foe: Callable[[str, str], Table] | None = None,
    campaign: Encounter | None = None,
) -> Encounter:
    """`foe` finds one in the library, by its game and its name.

    A `campaign` gives the game, and the rules that the file's own go on top of.
    """
    text = files.decode(data)  # first, since a large .docx is not helped by splitting it
    if len(data) > limits.ENCOUNTER_BYTES:
        most = limits.ENCOUNTER_BYTES // 10**6
        raise Refusal(f"It is past the limit of {most} MB for an encounter file. Split it.")
    raw = keys.tidy(files.parse(_one_spelling(text)))
    if not raw:
        raise Refusal("It is empty. An encounter needs [[combatant]] tables, each with a `name`.")
    try:
        usual = campaign.fight.system.name if campaign else systems.DEFAULT
        name = systems.load(raw.get("system", usual)).name
        if campaign and name != usual:
            raise Refusal(
                f"The campaign plays {campaign.fight.system.title}. Pick an encounter of that game."
            )
    except Refusal as refusal:
        raise refusal.at("`system`") from None
    start = campaign or blank(name)
    system, rules, tables = system_of(start.fight), start.fight.rules, start.tables
    faults, house = Faults(), start.fight.house_rules
    with faults.at():
        others = [Key(name, lambda it: it) for name in ("system", "rules", "sides", "combatant")]
        title = (
            keys.read_table(raw, [Key("title", keys.prose), *others], _misplaced).get("title")
            or title
        )
    with faults.at("[rules]"):
        if "rules" in raw:
            rules, tables = read_rules(system, raw["rules"], tables)
            house = keys.with_rows(house, raw["rules"])
    fight = Fight(
        system=system,
        rules=rules,
        tables=tables,
        house_rules=house,
        title=" ".join(title.split()),
    )
    draft = Draft(fight, Roller(Random(f"{seed}/encounter")))
    warnings = _populate(draft, raw.get("combatant", []), faults, foe)
    faults.refuse()
    with faults.at("[sides]"):
        fight = evolve(draft.fight, sides=sides.read(raw.get("sides", {}), draft.fight))
    faults.refuse()
    return Encounter(fight, tables, (*warnings, *sides.warnings(fight)))


def _one_spelling(text: str) -> str:
    """To TOML, [[Combatant]] and [[combatant]] are two lists, and their order would be lost."""
    data = bytearray(original := text.encode())
    for header in toml_scan.lines_starting(_COMBATANT, original):
        data[header.start() : header.end()] = header[0].lower()
    return data.decode()


def _misplaced(key: str) -> str:
    if any(key == each.name for each in from_keys.COMMON_KEYS):
        return "It belongs to a combatant: put a [[combatant]] line above it."
    return ""


def _populate(
    draft: Draft, tables: object, faults: Faults, foe: Callable[[str, str], Table] | None
) -> list[str]:
    listed = tables if isinstance(tables, list) else [tables]
    names, warnings, sideless = Names(draft.fight), [], set[int]()
    names.make_room(len(listed))
    known = {name for key in from_keys.all_keys(draft.fight) for name in (key.name, *key.also)}
    for number, table in enumerate(listed, 1):
        place = f"combatant {keys.label(table, str(number))}"
        base: Table = {}
        if isinstance(table, dict) and (
            spelled := [key for key in table if keyword(key) == "from"]
        ):
            table, wanted = (
                {key: it for key, it in table.items() if key != spelled[0]},
                table[spelled[0]],
            )
            try:
                if not foe:
                    raise Refusal("A library file cannot start from another. Write the foe out.")
                base = from_keys.read(draft, foe(draft.system.name, keys.name(wanted)))
            except Refusal as refusal:
                faults.found += refusal.at(f"{place}: `from`").faults
                continue
        if isinstance(table, dict) and (
            unknown := {key for key in table if keyword(key) not in known}
        ):
            # Set apart, so that a misspelt key does not hide the faults behind it.
            with faults.at(place):
                from_keys.read(
                    draft, {key: value for key, value in table.items() if key in unknown}
                )
            table = {key: value for key, value in table.items() if key not in unknown}
        with faults.at(place):
            values = base | from_keys.read(draft, table)
            first, *_ = made = from_keys.create(draft, values, names)
            sideless |= {who.id for who in made if who.with_the_party and "side" not in values}
            place = f"combatant {brief(first.name)}" if base else place
            warnings += [f"{place}: {each}" for each in draft.system.warnings(draft.rules, first)]
    # Only now is it known where the other players are.
    given = (who.side for who in draft.fight if who.player and who.id not in sideless)
    side = players_side(given) or HEROES
    for who in sideless:
        draft.put(evolve(draft[who], side=side))
    return warnings


def write(fight: Fight, combatants: Iterable[Table], title: str = "") -> str:
    head: Table = {"title": title or fight.title, "system": fight.system.name}
    if fight.house_rules:
        head["rules"] = fight.house_rules
    combatants = list(combatants)
    if stated := sides.written(fight, combatants):
        head["sides"] = stated
    items = "".join(files.array_item("combatant", table, multiline=True) for table in combatants)
    text = f"# Written by tracker. Edit it as you like.\n{tomli_w.dumps(head)}\n{items.rstrip()}\n"
    try:  # a `from` is found when the file is played, so anyone can stand in for it here
        read(
            text.encode(),
            0,
            "",
            lambda *_: {"name": "?", "hp": 1},
            Encounter(fight, dict(fight.tables)),
        )
    except Refusal as refusal:
        raise refusal.at("Nothing was written, since the file could not be opened") from None
    return text
