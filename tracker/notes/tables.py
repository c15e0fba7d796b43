"""From an entry's parts to a table of keys, such as an encounter file has for a combatant."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen

from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.dice.pool import Pool
from tracker.model.draft import scratch_draft
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal
from tracker.model.teams import HEROES, role_of_side
from tracker.model.text import NUMBERED, quote_briefly
from tracker.notes.entries import Entry, Part, gives
from tracker.notes.lexicon import HIT_POINT_KEYS, Lexicon
from tracker.rules import from_keys

# Given a name as it was written, returns the library's name for that foe, or "".
FindFoe = Callable[[str], str]
NO_NAME = "It has no name. Put the name first."
_MAX_NUMBER_OF_A_COPY = 9  # "Orc 3" is one of several, but "Kira 28" is not
_NAME_WITH_HIT_POINTS = re.compile(r"(?:[A-Z][\w'-]* ){1,3}\(?\d+ ?(?i:hp)\)?")
_AMOUNT = re.compile(r"\d[\dd+-]{0,20}")
_GEAR = {"weapons", "armor"}  # these can be changed, and it is still the library's foe


@frozen
class Described:
    """One combatant, group or series of copies, as the notes describe it.

    Args:
        place: Where it begins, and its name, for a message.
        table: Its keys, unparsed. Its `notes` include whatever is `unknown`.
        unknown: The words that were not understood.
        faults: If there are any, the table is incomplete.
        fights_with: For a side of its own below a heading such as "Allies", the heading's role.
    """

    place: str
    table: Table
    unknown: tuple[str, ...] = ()
    faults: tuple[str, ...] = ()
    fights_with: str = ""


@frozen
class Understood:
    """What a description would add to a fight, for a preview. With a fault, it adds nobody."""

    described: Described
    made: tuple[Combatant, ...] = ()
    warnings: tuple[str, ...] = ()


def describe(lexicon: Lexicon, blank: Fight, entry: Entry, find_foe: FindFoe) -> Described:
    """`blank` is a fight of the game with nobody in it."""
    table: Table = {}
    fights_with = ""
    faults, repeats, sources = Faults(), Faults(), dict[str, Part]()
    for part in _with_wounds_read(_with_count_read(entry.parts)):
        faults.found += [part.fault] if part.fault else []
        if _NAME_WITH_HIT_POINTS.fullmatch(part.unknown):
            faults.found.append(
                f"{quote_briefly(part.unknown)} could be another combatant, or a remark. Put it on "
                'a line of its own, or write "Note:" before it.'
            )
        values = part.values | {"notes": part.unknown} if part.unknown else part.values
        for name, value in values.items():
            with repeats.at():
                _set(lexicon, table, name, value, sources.setdefault(name, part), part)
    faults.found += repeats.found[:1]  # two sheets that ran together repeat every value
    if "name" not in table and "from" not in table:
        faults.found.append(NO_NAME)
    elif table.keys() == {"name"} and _AMOUNT.fullmatch(name := str(table["name"])):
        faults.found.append(f'{name} is no name. Say who they are, as in "{name} bandits".')
    elif not entry.is_exact and not faults.found:
        with faults.at():
            lexicon.check(table)
            side = sources.get("side")
            if side and lexicon.key_of(side.label) == "side":
                _read_side_as_heading(lexicon, table)
            fights_with = _team_of_own_side(table, entry.defaults)
            _apply_heading(lexicon, table, entry.defaults)
            _settle_name_and_count(lexicon, blank, table, find_foe)
            _refuse_number_in_name(lexicon, table)
    place = f"{entry.place}, {quote_briefly(entry.name)}" if entry.name else entry.place
    unknown = tuple(part.unknown for part in entry.parts if part.unknown)
    table = {name: _as_in_a_file(lexicon, name, table[name]) for name in sorted(table, key=_rank)}
    return Described(place, table, unknown, tuple(dict.fromkeys(faults.found)), fights_with)


def _with_count_read(parts: list[Part]) -> list[Part]:
    """A bare number after the name, as in "Wolves (3)", is a count if hit points are given too."""
    is_bare = parts[1:] and parts[1].fault and parts[1].text.isdecimal()
    if is_bare and gives(parts, *HIT_POINT_KEYS) and not gives(parts, "count"):
        return [parts[0], Part(parts[1].text, {"count": parts[1].text}), *parts[2:]]
    return parts


def _with_wounds_read(parts: list[Part]) -> list[Part]:
    """Beside "Max HP", a plain "HP" is what is left."""
    with_hp = [part for part in parts if part.values.keys() == {"hp"}]
    plain = [part for part in with_hp if "max" not in part.label.casefold()]
    if (len(with_hp), len(plain)) != (2, 1):
        return parts
    return [evolve(it, values={"hp_now": it.values["hp"]}) if it in plain else it for it in parts]


def _rank(name: str) -> int:
    return {"name": -1, "notes": 1}.get(name, 0)


def _as_in_a_file(lexicon: Lexicon, name: str, value: Any) -> Any:
    """Return digits as a number, so that a file has them without quotes."""
    is_text = name in ("name", "alias", "side", *lexicon.text_keys, *lexicon.list_keys)
    is_number = isinstance(value, str) and value.isdecimal() and not is_text
    return keys.number_or_text(value) if is_number else value


def _set(lexicon: Lexicon, table: Table, name: str, value: Any, first: Part, part: Part) -> None:
    """Add a value to a list or a text. Any other key can have only one value."""
    key = lexicon.keys[name]
    if name not in table:
        table[name] = value
    elif name in lexicon.list_keys:
        items = _as_list(table[name])
        table[name] = items + [it for it in _as_list(value) if it not in items]
    elif name in lexicon.text_keys:
        table[name] = f"{table[name]}\n{value}"
    elif key.read(table[name]) != key.read(value):
        raise Refusal(
            f"{quote_briefly(first.text)} and {quote_briefly(part.text)} both give the "
            f"{key.label}. Keep one. If the second is someone else's, write each combatant on a "
            "line of their own, or put a blank line and their name above it."
        )


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_group(table: Table) -> bool:
    return keys.amount()(table.get("count", 1)) != Pool(plus=1)


def _read_side_as_heading(lexicon: Lexicon, table: Table) -> None:
    """A column or label that says "Team: Party" means what a heading that says "Party" does."""
    meaning = lexicon.heading(side := str(table["side"])) or lexicon.word(side) or {}
    if meaning.get("player"):
        table |= lexicon.word("ally") or {}
        if not _is_group(table):
            table.setdefault("player", True)
    elif "side" in meaning:
        table |= meaning


def _refuse_number_in_name(lexicon: Lexicon, table: Table) -> None:
    found = NUMBERED.fullmatch(str(table.get("name", "")))
    sheet = {*HIT_POINT_KEYS, "count", "from", *lexicon.games_keys} - _GEAR
    if found and int(found[2]) > _MAX_NUMBER_OF_A_COPY and not table.keys() & sheet:
        raise Refusal(
            f'{found[2]} could be hit points, or part of the name. Write "{found[1]}, {found[2]} '
            f'hp", or "{found[0]}, 20 hp".'
        )


def _team_of_own_side(table: Table, heading: Table) -> str:
    """Return the heading's role if the entry names a side of its own, and otherwise "".

    Without it, "6 guards, side: militia" under "Allies" would be a team that attacks the party.
    """
    if "side" not in table or "side" not in heading or table.get("player"):
        return ""
    side = keys.side(table["side"])
    if role_of_side(side) or side == heading["side"]:
        return ""
    return role_of_side(heading["side"]) or HEROES


def _apply_heading(lexicon: Lexicon, table: Table, heading: Table) -> None:
    if heading.get("player"):
        if "side" in table:
            return
        if table.get("player") is False:
            heading = lexicon.word("ally") or {}
        elif _is_group(table):
            raise Refusal(
                "A group under the party's heading could be foes or allies. Put a line that says "
                '"Foes" or "Allies" above it.'
            )
    elif table.get("player"):
        return
    table |= heading | table


def _settle_name_and_count(lexicon: Lexicon, blank: Fight, table: Table, find_foe: FindFoe) -> None:
    own_sheet = table.keys() & ({*HIT_POINT_KEYS, "from", *lexicon.games_keys} - _GEAR)
    if not own_sheet and not table.get("player") and (foe := find_foe(str(table["name"]))):
        table |= {"name": foe, "from": foe}
    elif "count" in table and not _is_group(table) and _can_stand_alone(blank, table):
        del table["count"]  # or else there would be a group of one, or a "Gorlak 1"


def _can_stand_alone(blank: Fight, table: Table) -> bool:
    if table.get("player") or table.keys() & HIT_POINT_KEYS:
        return True
    with suppress(Refusal):
        draft = scratch_draft(blank)
        values = from_keys.read(draft, {name: it for name, it in table.items() if name != "count"})
        return bool(from_keys.create(draft, values, draft.names()))
    return False
