"""Encounter files, read and written. Party files and library foes have the same format."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache
from random import Random
from typing import Any

import tomli_w
from attrs import evolve

from tracker import systems
from tracker.model import keys, limits, toml_scan
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Key, Table
from tracker.model.names import NameAllocator
from tracker.model.refusal import Faults, Refusal
from tracker.model.teams import HEROES, players_side
from tracker.model.text import normalize_keyword, quote_briefly
from tracker.rules import assigned_targets, condition_key, from_keys, references, to_keys
from tracker.rules.system import System
from tracker.storage import files, locations, sides
from tracker.storage.save_reader import LoadedFight

FindFoe = Callable[[str, str], Table]
_COMBATANT_HEADER = rb"\[\[?[ \t]*(?i:combatant)[ \t]*[\].]"
_HEAD_KEYS = (
    Key("title", keys.prose),
    Key("tuned_for", lambda raw: round(100 * keys.chance(raw))),
    Key("party_conditions", condition_key.read),
)


def blank(system_name: object, title: str = "", house: Table | None = None) -> Fight:
    """Return a fight with nobody in it, under the GM's own rules for the game."""
    system = systems.load(system_name)
    with files.faults_in(path := locations.folder("rules") / f"{system.name}.toml"):
        rules, tables = _with_own_rules(system, files.read_if_present(path))
    fight = Fight(system=system, rules=rules, tables=tables, title=title)
    return fight.with_house_rules(house) if house else fight


@cache  # a library can be a thousand small files, all read under the same rules
def _with_own_rules(system: System[Any, Any], own: bytes) -> tuple[Any, Table]:
    return system.with_house_rules(files.parse_toml(own))


def read(
    data: bytes,
    seed: int,
    title: str = "",
    foe: FindFoe | None = None,
    campaign: Fight | None = None,
) -> LoadedFight:
    """Read an encounter file, or refuse with all its faults.

    Args:
        seed: For any dice in the file, such as those for hit points.
        title: The title to use if the file has none.
        foe: Finds the foe that a `from` key means, given the game's name and the foe's.
        campaign: Gives the game, and the rules that the file's own go on top of.
    """
    raw = keys.normalize_keys(files.parse_toml(_with_lower_case_headers(as_text(data))))
    if not raw:
        raise Refusal("It is empty. An encounter needs [[combatant]] tables, each with a `name`.")
    return from_table(raw, seed, title, foe, campaign)


def as_text(data: bytes) -> str:
    if len(data) > limits.ENCOUNTER_BYTES:
        raise Refusal(
            f"It is past the limit of {limits.ENCOUNTER_BYTES // 10**6} MB for an encounter file. "
            "Split it. If it is from a word processor, save it as plain text."
        )
    return files.decode(data)


def from_table(
    raw: Table,
    seed: int,
    title: str = "",
    foe: FindFoe | None = None,
    campaign: Fight | None = None,
    places: Sequence[str] = (),
) -> LoadedFight:
    """Like `read`, for a file's parsed tables. `places` names each combatant's, for messages."""
    with files.faults_in("`system`"):
        usual = campaign.system.name if campaign else systems.DEFAULT
        name = systems.load(raw.get("system", usual)).name
        if campaign and name != usual:
            raise Refusal(
                f"The campaign plays {campaign.system.title}. Pick an encounter of that game."
            )
    start, faults = campaign or blank(name), Faults()
    head: Table = {}
    with faults.at():
        others = [Key(name, lambda it: it) for name in ("system", "rules", "sides", "combatant")]
        head = keys.read_table(raw, [*_HEAD_KEYS, *others], _cure_for_misplaced_key)
        title = head.get("title") or title
    with faults.at("[rules]"):
        if "rules" in raw:
            start = start.with_house_rules(raw["rules"])
    fight = Fight(
        system=start.system,
        rules=start.rules,
        tables=start.tables,
        house_rules=start.house_rules,
        title=" ".join(title.split()),
        tuned_for=head.get("tuned_for", 0),
    )
    named = (condition_key.with_named_effect(fight, it) for it in head.get("party_conditions", ()))
    fight = evolve(fight, party_conditions=tuple(named))
    draft = Draft(fight, Roller(Random(f"{seed}/encounter")))
    warnings = _add_combatants(draft, raw.get("combatant", []), faults, foe, places)
    faults.refuse()
    from_keys.give_party_conditions(draft)
    # A file with no heroes may name those of the party that it is played with.
    unknown = references.look_up(draft, list(draft.fight), campaign or ())
    (faults.found if any(who.player for who in draft.fight) else warnings).extend(unknown)
    with faults.at("[sides]"):
        fight = evolve(draft.fight, sides=sides.read(raw.get("sides", {}), draft.fight))
    faults.refuse()
    warnings += sides.similar_name_warnings(fight) + assigned_targets.warnings(fight, fight)
    return LoadedFight(History(fight, seed), is_new=True, warnings=tuple(warnings))


def _with_lower_case_headers(text: str) -> bytes:
    """Put the table headers in lower case.

    To TOML, [[Combatant]] and [[combatant]] are two lists, and their order would be lost.
    """
    result = bytearray(data := text.encode())
    for header in toml_scan.lines_starting(_COMBATANT_HEADER, data):
        result[header.start() : header.end()] = header[0].lower()
    return bytes(result)


def _cure_for_misplaced_key(key: str) -> str:
    if any(key == each.name for each in from_keys.COMMON_KEYS):
        return "It belongs to a combatant: put a [[combatant]] line above it."
    return ""


def _add_combatants(
    draft: Draft, tables: Any, faults: Faults, foe: FindFoe | None, places: Sequence[str]
) -> list[str]:
    """Put the file's combatants in the draft, and return any warnings about them."""
    listed = tables if isinstance(tables, list) else [tables]
    names, warnings, sideless = NameAllocator(draft.fight), [], set[int]()
    names.require_room_for(len(listed))
    known = {name for key in from_keys.all_keys(draft.fight) for name in (key.name, *key.also)}
    for number, table in enumerate(listed, 1):
        place = places[number - 1] if places else f"combatant {keys.label(table, str(number))}"
        base: Table = {}
        table = copy(table)
        given_keys = list(table) if isinstance(table, dict) else []
        if from_key := next((key for key in given_keys if normalize_keyword(key) == "from"), None):
            given_keys.remove(from_key)
            try:
                wanted = table.pop(from_key)
                if not foe:
                    raise Refusal("A library file cannot start from another. Write the foe out.")
                base = from_keys.read(draft, foe(draft.system.name, keys.name(wanted)))
            except Refusal as refusal:
                faults.found += refusal.at(f"{place}: `from`").faults
                continue
        # Unknown keys are read separately, so that a misspelling does not hide the other faults.
        if unknown := {
            key: table.pop(key) for key in given_keys if normalize_keyword(key) not in known
        }:
            with faults.at(place):
                from_keys.read(draft, unknown)
        with faults.at(place):
            values = base | from_keys.read(draft, table)
            first, *_ = made = from_keys.create(draft, values, names)
            sideless |= {who.id for who in made if who.with_the_party and "side" not in values}
            place = f"combatant {quote_briefly(first.name)}" if base and not places else place
            warnings += [f"{place}: {each}" for each in draft.system.warnings(draft.rules, first)]
    # Those with no side join the players' side, which is known only once everyone is read.
    given = (who.side for who in draft.fight if who.player and who.id not in sideless)
    side = players_side(given) or HEROES
    for who in sideless:
        draft.put(evolve(draft[who], side=side))
    return warnings


def write(fight: Fight, combatants: Iterable[Table]) -> str:
    """Return the text of an encounter file, or refuse if that text could not be read back."""
    combatants, setup = list(combatants), dict[str, object]()
    if fight.tuned_for:
        setup["tuned_for"] = f"{fight.tuned_for}%"
    has_heroes = any(it.get("player") for it in combatants)
    if not has_heroes and (conditions := references.party_conditions(fight)):
        setup["party_conditions"] = to_keys.to_toml_value(conditions)
    return dump(_head(fight, combatants, fight.title) | setup, combatants, fight)


def write_part(fight: Fight, combatants: Sequence[Table], title: str) -> str:
    """Like `write`, for a party or a foe that leaves the encounter's tuning and setting behind."""
    return dump(_head(fight, combatants, title), combatants, fight)


def _head(fight: Fight, combatants: Sequence[Table], title: str) -> Table:
    optional = {"rules": fight.house_rules, "sides": sides.for_file(fight, combatants)}
    return {"title": title, "system": fight.system.name} | {
        key: table for key, table in optional.items() if table
    }


def dump(head: Table, combatants: Iterable[Table], fight: Fight) -> str:
    """Like `write`, given the keys at the top of the file. `fight` has the game and its rules."""
    items = "".join(
        files.dump_array_item("combatant", table, multiline=True) for table in combatants
    )
    text = f"# Written by tracker. Edit it as you like.\n{tomli_w.dumps(head)}\n{items.rstrip()}\n"
    with files.faults_in("Nothing was written, since the file could not be opened"):
        # A `from` is looked up when the file is played, so any foe can stand in for it here.
        read(text.encode(), 0, "", lambda _, name: {"name": name, "hp": 1}, fight)
    return text
