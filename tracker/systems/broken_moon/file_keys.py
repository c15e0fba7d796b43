"""The keys of a Broken Moon encounter file."""

import re
from collections.abc import Sequence
from typing import get_args

from attrs import evolve

from tracker.model import keys, limits
from tracker.model.dice.pool import Pool
from tracker.model.keys import Key, Table
from tracker.model.refusal import Refusal, suggest
from tracker.model.text import brief, fold, keyword, one_line
from tracker.rules.to_keys import plain
from tracker.systems import equipment, tables
from tracker.systems.broken_moon import traits
from tracker.systems.broken_moon.character import (
    UNARMED,
    Flaw,
    Rules,
    Trait,
    TraitKind,
    Weapon,
    WeaponKind,
)

QUALITIES = ("average", "good", "superior", "monstrous")
TRAIT_KINDS: tuple[TraitKind, ...] = get_args(TraitKind)
WEAPON_KINDS: tuple[WeaponKind, ...] = get_args(WeaponKind)
DICE = " dice"
MOST_BARE_INITIATIVE = 6  # a greater number of dice is spelt out, as it could be a total

# A score or a factor, as books print it: 4, 4d, 4d6, 4 dice, x3, or any of those in brackets.
_SCORE = r"\(? ?[x×]? ?(\d+)(?: ?(?:dice|die|d6|d))? ?\)?"
# "Axe 3 hurled magic": a name, a number, and then single words.
_SHORTHAND = re.compile(
    rf"(.*[^ (:]):?(?<! [x×]) {_SCORE}((?: (?:[^\d ]+|\d+/[\d/]*))*)", re.IGNORECASE
)


def _bare(raw: object) -> object:
    match = re.fullmatch(_SCORE, str(raw).strip(), re.IGNORECASE)
    return match[1] if match else raw


def _factor(raw: object) -> int:
    return keys.number(0, 1_000)(raw if "d" in str(raw).lower() else _bare(raw))


_WEAPON_KEYS = (
    Key("factor", _factor),
    keys.choice("kind", WEAPON_KINDS),
    Key("range", lambda raw: keys.line(raw).casefold()),
    Key("trait", keys.line),
    Key("magic", keys.flag),
)


def _bands(raw: object) -> tuple[int, ...]:
    bands = keys.many(keys.number(1), limits.DICE)(raw)
    if not bands or list(bands) != sorted(bands):
        raise Refusal("The distances must rise, as in [2, 4, 8, 16, 32].")
    return bands


def _category(raw: object) -> Table:
    dice = keys.read_table(raw, [Key(each, keys.number(0, limits.DICE)) for each in QUALITIES])
    return keys.require(dice, *QUALITIES)


def _weapon_row(raw: object) -> Table:
    row = keys.read_table(raw if isinstance(raw, dict) else {"factor": raw}, _WEAPON_KEYS)
    return keys.require(row, "factor")


RULE_KEYS = (
    Key("mook_drops_at", keys.number(1)),
    Key("wounds_hinder_defense", keys.flag, "the wounded have a penalty die on defense too"),
    Key("ganging_up", keys.flag, "past one attacker a defense die, each has a bonus die"),
    Key("magic_defense_cost", keys.number()),
    Key("spell_factor", _factor),
    Key("weapons", keys.rows(_weapon_row)),
    Key("armor", keys.rows(keys.dice)),
    Key("ranges", keys.rows(_bands)),
    Key("difficulties", keys.rows(keys.dice)),
    Key("modifiers", keys.rows(keys.number(-10, 10))),
    Key("categories", keys.rows(_category)),
    Key("improvements", keys.rows(keys.number())),
    Key("training", keys.rows(keys.number(0, 1_000))),
    Key("trait_words", keys.rows(keys.one_of((*TRAIT_KINDS, traits.RESISTANCE)))),
)


def dice_count(raw: object) -> int:
    """A trait's score: 3, or "3d6"."""
    return keys.number(1, limits.DICE)(_bare(raw))


def _trait(raw: object) -> Trait:
    if isinstance(raw, str):
        if not (match := _SHORTHAND.fullmatch(keys.prose(raw))):
            raise Refusal(f'{brief(raw)} has no dice. Write a trait like "Barbarian 4".')
        words = map(fold, match[3].split())
        raw = dict(("central", True) if word == "central" else ("kind", word) for word in words)
        raw |= {"name": match[1], "dice": match[2]}
    known = (
        Key("name", keys.name),
        Key("dice", dice_count),
        keys.choice("kind", TRAIT_KINDS),
        Key("central", keys.flag),
        Key("sign", keys.prose),
    )
    values = keys.require(keys.read_table(raw, known), "name", "dice")
    return Trait(**values) if "kind" in values else traits.Unsorted(**values)


def write_traits(traits: Sequence[Trait]) -> list[Table]:
    """Each with its kind, even the default one, so that nothing is left to be worked out."""
    return [{"name": it.name, "dice": it.dice, "kind": it.kind} | plain(it) for it in traits]


def _show_traits(traits: Sequence[Trait]) -> str:
    def words(trait: Trait) -> str:
        said = f"{trait.name} {trait.dice} {trait.kind}"
        return f"{said} central" if trait.central else said

    return ", ".join(map(words, traits))


def _weapon(rules: Rules, raw: object) -> Weapon:
    if isinstance(raw, str):
        match = one_line(raw).casefold() not in rules.weapons and _SHORTHAND.fullmatch(
            keys.prose(raw)
        )
        table: Table = {"name": match[1], "factor": match[2]} if match else {"name": raw}
        for word in match[3].casefold().split() if match else ():
            if word == "magic":
                table["magic"] = True
            else:
                table["kind" if word in WEAPON_KINDS else "range"] = word
        raw = table
    values = keys.read_table(raw, (Key("name", keys.name), *_WEAPON_KEYS))
    return weapon_from(rules, keys.require(values, "name"))


def weapon_from(rules: Rules, values: Table) -> Weapon:
    """A weapon, with the table's row of the same name filling in what is not given."""
    name = values["name"]
    row: Table = dict(rules.weapons.get(name.casefold(), {}))
    if values.get("kind") == "spell":
        row = {"factor": rules.spell_factor}
    elif values.get("kind") == "brawling" or name.casefold() == "unarmed":
        row = {"factor": UNARMED.factor, "kind": UNARMED.kind} | row
    values = row | values | {"name": name.capitalize() if row and name.islower() else name}
    if "factor" not in values:
        raise Refusal(
            f"{brief(name)} is not in the weapon table, and has no damage factor. "
            f'Give it one, as in "Pike 3". {suggest(name, rules.weapons)}'
        )
    if values.get("range") and not rules.bands(values["range"]):
        raise Refusal(
            f"`range`: {brief(values['range'])} is unknown. "
            + suggest(values["range"], rules.ranges)
        )
    return Weapon(**values)


def _portable(rules: Rules, weapon: Weapon) -> Weapon:
    """A range from house rules is spelt out, since the next encounter may not have that row."""
    bands = rules.bands(weapon.range)
    if not bands or weapon.range in tables.shipped(__package__, "tables.toml")["ranges"]:
        return weapon
    spelt = f"{bands[0]}/" if len(bands) == 1 else "/".join(map(str, bands))
    return evolve(weapon, range=spelt)


def _show_weapons(weapons: Sequence[Weapon]) -> str:
    def words(each: Weapon) -> list[str]:
        kind = "" if each.kind == "weapon" else each.kind
        return [each.name, str(each.factor), kind, each.range, "magic" if each.magic else ""]

    return ", ".join(" ".join(filter(None, words(each))) for each in weapons)


def _armor(rules: Rules, raw: object) -> Pool:
    named = {keyword(name): pool for name, pool in rules.armor.items()}
    if keyword(str(raw)) in named:
        return named[keyword(str(raw))]
    if isinstance(raw, str) and not re.search(r"\d", raw):
        raise Refusal(f"{brief(raw)} is not in the armor table. {suggest(raw, rules.armor)}")
    return keys.dice(raw)


def _flaw(raw: object) -> Flaw:
    known = (Key("name", keys.name), Key("sign", keys.prose))
    values = keys.read_table({"name": raw} if isinstance(raw, str) else raw, known)
    return Flaw(**keys.require(values, "name"))


def _role(raw: object) -> str:
    if re.fullmatch(r"[-+]?[\d.]+", text := str(_bare(raw)).strip()):
        return "0" if text == "0" else str(dice_count(text))
    return keys.line(raw)


def _initiative(raw: object) -> str:
    """A number keeps its unit, if it was given one, until the whole character has been checked."""
    role = _role(raw)
    return role + DICE if role.isdecimal() and "d" in str(raw).casefold() else role


def _show_initiative(role: str) -> str:
    return role + DICE if role.isdecimal() and int(role) > MOST_BARE_INITIATIVE else role


SECTIONS = {
    "How they stand": "magic_now serious brawling days_down experience_used",
    "Traits": "traits",
    "Weapons": "weapons",
    "In a fight": "armor attack defense initiative hp_trait vanishes",
    "Magic and experience": "magic resist_magic experience",
    "Their story": "concept flaws hooks background equipment sketch",
}


def combatant_keys(rules: Rules) -> tuple[Key, ...]:
    role = "a trait's name, or a number of dice"
    return (
        Key("attack", _role, role, write=keys.unquoted),
        Key("defense", _role, role, write=keys.unquoted),
        Key(
            "initiative",
            _initiative,
            role,
            show=_show_initiative,
            write=lambda role: keys.unquoted(_show_initiative(role)),
            rare=True,
        ),
        Key("weapon", keys.name, "a weapon to use first", attribute=""),
        Key("factor", _factor, "its damage factor", attribute=""),
        Key("armor", lambda raw: _armor(rules, raw), "1, 1d6, leather…"),
        Key(
            "traits",
            keys.many(_trait),
            "Barbarian 4, or with a kind: Sneak 3 physical",
            item="trait",
            show=_show_traits,
            write=write_traits,
        ),
        Key(
            "weapons",
            keys.many(lambda raw: _weapon(rules, raw)),
            "sword, or Sling 1 thrown, or Bolt 2 spell",
            item="weapon",
            show=_show_weapons,
            write=lambda weapons: tuple(_portable(rules, each) for each in weapons),
        ),
        Key(
            "magic",
            keys.number(),
            "spells a day; empty: rolled, for a magician",
            attribute="max_magic",
            implied=lambda who: not who.max_magic and not who.is_magician,
        ),
        Key(
            "magic_now",
            keys.number(),
            "spells left",
            attribute="magic",
            present=True,
            implied=lambda who: who.magic == who.max_magic,
        ),
        Key(
            "resist_magic",
            keys.number(0, limits.DICE),
            "dice",
            rare=True,
            implied=lambda who: not who.resist_magic and not traits.resistance(rules, who),
        ),
        Key("vanishes", keys.flag, "a construct: gone at any damage", rare=True),
        Key(
            "experience",
            keys.number(),
            "dice in the pool; empty: 1 for a player",
            implied=lambda who: not who.experience and not who.player,
        ),
        Key("experience_used", keys.number(), "in this game session", present=True, rare=True),
        Key(
            "serious",
            keys.number(0, 3 * limits.NUMBER),
            "damage since the last rest",
            present=True,
            implied=lambda who: who.hp == who.max_hp,
        ),
        Key("brawling", keys.number(0, 3 * limits.NUMBER), "the same, from fists", present=True),
        Key(
            "days_down",
            keys.number(0, 1),
            "toward the next point, at 0 or less",
            present=True,
            rare=True,
        ),
        Key("concept", keys.prose, rare=True),
        Key(
            "hp_trait", keys.line, "the trait that keeps them alive", label="vital trait", rare=True
        ),
        Key("flaws", keys.many(_flaw), show=lambda flaws: ", ".join(each.name for each in flaws)),
        Key("hooks", keys.prose, "plot hooks", rare=True),
        Key("background", keys.prose, rare=True),
        equipment.KEY,
        Key("sketch", keys.prose, "a picture in text", rare=True),
    )
