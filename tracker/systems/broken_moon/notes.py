"""How a GM writes Broken Moon's traits, weapons, armor and qualities in notes."""

import re
from functools import lru_cache, partial

from tracker.api import Pattern, Refusal, Table, Vocabulary
from tracker.api.text import quote_briefly

from . import traits
from .character import MIN_MAGIC, Rules
from .file_keys import QUALITIES, TRAIT_KINDS, WEAPON_KINDS, find_weapon, read_traits

_LABELS = {
    "weapons": ("weapon", "arms"),
    "traits": ("trait", "skill", "main trait", "central trait", "side traits", "other traits"),
    "flaws": ("flaw",),
    "attack": ("atk", "att", "attack dice", "atk dice"),
    "defense": ("def", "defense dice", "def dice"),
    "initiative": ("init",),
    "magic": ("magic pool", "magic points", "mp", "mana", "spell points"),
    "resist_magic": ("magic resistance", "resists magic"),
    "experience": ("experience dice",),
    "factor": ("damage factor", "df"),
    "equipment": ("items", "inventory"),
}
# Other games' numbers. Without this, "Level 3" would be a trait, and might be rolled to attack.
_OTHER_LABELS = (
    *("ac", "armor class", "level", "lvl", "cr", "hd", "hit dice", "xp", "age", "gold", "gp"),
    *("move", "movement", "range", "reach", "size", "to hit", "damage", "dmg"),
    *("weight", "height", "sex", "gender", "cash", "alignment", "weakness"),
)
_NOT_WORN = ("none", "wall", "basic", "light", "medium", "heavy")  # unless "armor" follows

_NAME = r"([^\W\d][^\d(),:]{0,78}?)"
_FACTOR = r"\(?(?:[x×*] ?(\d+)|(\d+) ?[x×])\)?"
_KIND = rf"((?: (?:{'|'.join(TRAIT_KINDS)}|central))*)"
# The table of traits goes up to 6 dice. A trait with 1 die would be worse than none.
_DICE = r"\(?(?:([2-9]|1\d) ?(?:d6|d|dice)|([2-6]))\)?"
# "Sneaking, 3 dice - Moves without a sound. (Padded feet)"
_AS_IN_THE_BOOK = (
    rf"{_NAME},? (?:(\d+) ?(?:dice|die|d6)|penalty die) [-–—] ([^()]*?) ?(?:\((.*)\))?"
)
_MAX_WORDS_IN_NAME = 4
# No name starts or ends with one of these, so "flees after 3" is a remark.
_NOT_IN_A_NAME = frozenset(
    """a after an and at by every for from in no of on or round than to turn with
    without""".split()  # noqa: SIM905
)


def _known_weapon(rules: Rules, match: re.Match[str]) -> Table | None:
    """Read "swords" as a sword."""
    singular, row = find_weapon(rules, match[0])
    return {"weapons": [singular]} if row else None


def _could_be_a_name(text: str) -> bool:
    words = text.casefold().split()
    return len(words) <= _MAX_WORDS_IN_NAME and _NOT_IN_A_NAME.isdisjoint((words[0], words[-1]))


def _weapon_with_factor(match: re.Match[str]) -> Table | None:
    name, factor, rest = match[1], match[2] or match[3], match[4]
    return {"weapons": [f"{name} {factor}{rest}"]} if _could_be_a_name(name) else None


def _described_weapon(rules: Rules, match: re.Match[str]) -> Table | None:
    """Read "rusty sword" or "2 daggers" by its last word, but not "hates swords"."""
    singular, row = find_weapon(rules, match[2])
    word = match[1].strip().casefold()
    if not row or word in _NOT_IN_A_NAME or word.endswith("s"):
        return None
    if word.isdigit() or word in ("two", "three"):
        return {"weapons": [singular], "notes": match[0]}
    name = (match[1] + singular).capitalize()
    return {"weapons": [{"name": name, **row} | ({"magic": True} if "Magic" in name else {})]}


def _trait(rules: Rules, match: re.Match[str]) -> Table | None:
    name, dice = match[1], match[2] or match[3]
    if not _could_be_a_name(name):
        return None
    singular, row = find_weapon(rules, name)
    weapon = singular if row else ""
    if weapon and match[3] and not match[4]:
        raise Refusal(
            f"{quote_briefly(match[0])} could be a trait of {dice} dice, or a weapon with a damage "
            f'factor of {dice}. Write "{name} {dice}d6" or "{name} x{dice}".'
        )
    return {"traits": [f"{name} {dice}{match[4]}"]} | ({"weapons": [weapon]} if weapon else {})


def _attack(match: re.Match[str]) -> Table | None:
    """Read "4 dice (x3)" and "Sorcery 4 dice"."""
    trait, dice, factor = match[1], match[2], match[3] or match[4]
    found: Table = {"traits": [f"{trait} {dice}"], "attack": trait} if trait else {"attack": dice}
    return found | ({"factor": factor} if factor else {})


def _trait_as_in_the_book(match: re.Match[str]) -> Table:
    name, dice, words, sign = match.groups("")
    item = {"name": name, **({"sign": sign} if sign else {})}
    notes = {"notes": f"{name}: {words}"} if words else {}
    return ({"traits": [item | {"dice": int(dice[:9])}]} if dice else {"flaws": [item]}) | notes


def _check_magic(rules: Rules, table: Table) -> None:
    points = str(table.get("magic", ""))
    if not points.isdecimal() or not 1 < int(points[:9]) < MIN_MAGIC or "spell" in str(table):
        return
    kinds = (
        traits.with_kind_from_name(rules, it).kind for it in read_traits(table.get("traits", ()))
    )
    if "magic" not in kinds:
        raise Refusal(
            f'"magic {points}" could be a trait of {points} dice, or a pool of {points} points. '
            f'Write "Magic {points}d6", or add the trait that uses the pool, such as "Sorcery 3".'
        )


@lru_cache(maxsize=16)
def vocabulary(rules: Rules) -> Vocabulary:
    worn = (name for name in (*rules.armor, *rules.armor_names) if name not in _NOT_WORN)
    words: dict[str, Table] = {name: {"armor": name} for name in worn}
    words |= {name: {"weapons": [name]} for name in (*rules.weapons, *rules.weapon_names)}
    words |= {name: {"weapons": ["unarmed"]} for name in ("unarmed", "fist")}
    words |= {quality: {"quality": quality} for quality in QUALITIES}
    weapon_word = "|".join(map(re.escape, (*WEAPON_KINDS, *rules.ranges, "magic")))
    armor = "|".join(map(re.escape, (*rules.armor, *rules.armor_names)))
    described = r"((?:[2-9]|[^\W\d][\w'-]*) )(\w+)", partial(_described_weapon, rules)
    patterns = (
        Pattern(r"[x×]? ?(\d)", lambda it: {"factor": it[1]}, ("damage", "dmg")),
        Pattern(r"(\d) (?:die|dice)", lambda it: {"armor": f"{it[1]}d6"}, ("armor",)),
        Pattern(r"([2-9]) ?(?:d6?|dice)", lambda it: {"traits": [f"Fighter {it[1]}"]}),
        Pattern(
            r"(?:damage|dmg) [x×](\d+)|[x×](\d+) damage", lambda it: {"factor": it[1] or it[2]}
        ),
        Pattern(rf"(?:{_NAME} )?(\d+) ?(?:dice|d6|d)(?: {_FACTOR})?", _attack, ("attack",)),
        Pattern(rf"(?:{armor}) armou?r \(?(\d[\dd]*)\)?", lambda it: {"armor": it[1]}),
        Pattern(_AS_IN_THE_BOOK, _trait_as_in_the_book, ("traits",)),
        Pattern(rf"{_NAME} {_FACTOR}((?: (?:{weapon_word}))*)", _weapon_with_factor),
        Pattern(rf"{_NAME}:? {_DICE}{_KIND}", partial(_trait, rules)),
        Pattern(rf"{_NAME} (\d+)()((?: (?:{weapon_word}))+)", _weapon_with_factor),
        Pattern(rf"({armor}|no) armou?r", lambda it: {"armor": "none" if it[1] == "no" else it[1]}),
        Pattern(rf"({armor}) armou?r", lambda it: {"armor": it[1]}, ("armor",)),
        Pattern(r".{1,80}", partial(_known_weapon, rules), ("weapons",)),
        Pattern(*described),
        Pattern(*described, ("weapons",)),
        # Its factor may be in another column.
        Pattern(
            r"[^\W\d][^\d(),]{3,60}",
            lambda it: {"weapon": it[0]} if it[0].lower() != "none" else None,
            ("weapons",),
        ),
    )
    return Vocabulary(_LABELS, _OTHER_LABELS, words, patterns, check=partial(_check_magic, rules))
