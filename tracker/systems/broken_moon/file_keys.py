"""The keys of a Broken Moon encounter file: those of a combatant, and those under [rules]."""

import re
from collections.abc import Sequence
from functools import partial
from typing import get_args

from attrs import asdict, evolve

from tracker.api import Key, Pool, Refusal, Table, equipment, keys, limits
from tracker.api.text import (
    fold_name,
    normalize_keyword,
    one_line,
    quote_briefly,
    singulars,
    suggest,
)

from . import traits
from .character import UNARMED, Flaw, Rules, Trait, TraitKind, Weapon, WeaponKind

QUALITIES = ("average", "good", "superior", "monstrous")
TRAIT_KINDS: tuple[TraitKind, ...] = get_args(TraitKind)
WEAPON_KINDS: tuple[WeaponKind, ...] = get_args(WeaponKind)
# More initiative dice than this are written as "7 dice", since a bare 7 could be a rolled total.
MAX_BARE_INITIATIVE, DICE_SUFFIX = 6, " dice"

# A score or a factor, as books print it: 4, 4d, 4d6, 4 dice, x3, or any of those in brackets.
_SCORE = r"\(? ?[x×]? ?(\d+)(?: ?(?:dice|die|d6|d))? ?\)?"
# "Axe 3 hurled magic": a name, a number, and then single words.
_SHORTHAND = re.compile(
    rf"(.*[^ (:]):?(?<! [x×]) {_SCORE}((?: (?:[^\d ]+|\d+/[\d/]*))*)", re.IGNORECASE
)


def shipped_tables() -> Table:
    return keys.load_toml(__package__, "tables.toml")


def _digits_of_score(raw: object) -> object:
    match = re.fullmatch(_SCORE, str(raw).strip(), re.IGNORECASE)
    return match[1] if match else raw


def _read_dice_count(raw: object) -> int:
    return keys.number(1, limits.DICE)(_digits_of_score(raw))


def _read_factor(raw: object) -> int:
    return keys.number(0, 1_000)(raw if "d" in str(raw).lower() else _digits_of_score(raw))


def _read_range_bands(raw: object) -> tuple[int, ...]:
    bands = keys.list_of(keys.number(1), limits.DICE)(raw)
    if not bands or list(bands) != sorted(bands):
        raise Refusal("The distances must rise, as in [2, 4, 8, 16, 32].")
    return bands


def _read_weapon_row(raw: object) -> Table:
    row = raw if isinstance(raw, dict) else {"factor": raw}
    return keys.table(*_WEAPON_KEYS, required=["factor"])(row)


def _read_everyday_names(raw: object) -> dict[str, str]:
    rows = keys.named_rows(keys.list_of(keys.name))(raw)
    return {name.casefold(): row for row, names in rows.items() for name in names}


_NAME, _SIGN = Key("name", keys.name), Key("sign", keys.prose)
_WEAPON_KEYS = (
    Key("factor", _read_factor),
    keys.choice_key("kind", WEAPON_KINDS),
    Key("range", lambda raw: keys.line(raw).casefold()),
    Key("trait", keys.line),
    Key("magic", keys.flag),
)
_TRAIT_KEYS = (
    _NAME,
    Key("dice", _read_dice_count),
    keys.choice_key("kind", TRAIT_KINDS),
    Key("central", keys.flag),
    _SIGN,
)
_CATEGORY_KEYS = [Key(quality, keys.number(0, limits.DICE)) for quality in QUALITIES]
RULE_KEYS = (
    Key("mook_drops_at", keys.number(1)),
    Key("wounds_hinder_defense", keys.flag, "the wounded have a penalty die on defense too"),
    Key("ganging_up", keys.flag, "past one attacker a defense die, each has a bonus die"),
    Key("magic_defense_cost", keys.number()),
    Key("spell_factor", _read_factor),
    Key("weapons", keys.named_rows(_read_weapon_row)),
    Key("weapon_names", _read_everyday_names),
    Key("armor", keys.named_rows(keys.amount())),
    Key("armor_names", _read_everyday_names),
    Key("ranges", keys.named_rows(_read_range_bands)),
    Key("difficulties", keys.named_rows(keys.amount())),
    Key("modifiers", keys.named_rows(keys.number(-10, 10))),
    Key("categories", keys.named_rows(keys.table(*_CATEGORY_KEYS, required=QUALITIES))),
    Key("improvements", keys.named_rows(keys.number())),
    Key("training", keys.named_rows(keys.number(0, 1_000))),
    Key("trait_words", keys.named_rows(keys.one_of((*TRAIT_KINDS, traits.RESISTANCE)))),
)


def _read_trait(raw: object) -> Trait:
    if isinstance(raw, str):
        if not (match := _SHORTHAND.fullmatch(keys.prose(raw))):
            raise Refusal(f'{quote_briefly(raw)} has no dice. Write a trait like "Barbarian 4".')
        words = map(fold_name, match[3].split())
        raw = dict(("central", True) if word == "central" else ("kind", word) for word in words)
        raw |= {"name": match[1], "dice": match[2]}
    values = keys.table(*_TRAIT_KEYS, required=["name", "dice"])(raw)
    return Trait(**values) if "kind" in values else traits.TraitWithoutKind(**values)


read_traits = keys.list_of(_read_trait)


def write_traits(traits: Sequence[Trait]) -> list[Table]:
    """Return a table for each trait. Its kind is always written, so that none is guessed again."""
    return [asdict(trait, filter=lambda _, value: bool(value)) for trait in traits]


def _show_traits(traits: Sequence[Trait]) -> str:
    return ", ".join(f"{it.name} {it.dice} {it.kind}{' central' * it.central}" for it in traits)


def read_weapon(rules: Rules, raw: object) -> Weapon:
    if isinstance(raw, str):
        in_table = one_line(raw).casefold() in rules.weapons
        match = None if in_table else _SHORTHAND.fullmatch(keys.prose(raw))
        table: Table = {"name": match[1], "factor": match[2]} if match else {"name": raw}
        for word in match[3].casefold().split() if match else ():
            if word == "magic":
                table["magic"] = True
            else:
                table["kind" if word in WEAPON_KINDS else "range"] = word
        raw = table
    return weapon_from(rules, keys.table(_NAME, *_WEAPON_KEYS, required=["name"])(raw))


def find_weapon(rules: Rules, name: str) -> tuple[str, Table]:
    """Return a weapon's name in the singular and its row of the table, which may be empty."""
    for singular in singulars(name.casefold()):
        row = rules.weapons.get(singular) or rules.weapons.get(rules.weapon_names.get(singular, ""))
        if row:
            return singular, dict(row)
    return name, {}


def weapon_from(rules: Rules, values: Table) -> Weapon:
    """Return a weapon. What `values` lacks comes from its row of the weapon table."""
    name = values["name"]
    # An everyday name with a factor is a whole weapon, and takes no range from another row.
    is_whole = "factor" in values and name.casefold() not in rules.weapons
    row = {} if is_whole else find_weapon(rules, name)[1]
    if values.get("kind") == "spell":
        row = {"factor": rules.spell_factor}
    elif values.get("kind") == "brawling" or name.casefold() == "unarmed":
        row = {"factor": UNARMED.factor, "kind": UNARMED.kind} | row
    values = row | values | {"name": name.capitalize() if row and name.islower() else name}
    if "factor" not in values:
        raise Refusal(
            f"{quote_briefly(name)} is not in the weapon table, and has no damage factor. "
            f'Give it one, as in "Pike 3". {suggest(name, rules.weapons)}'
        )
    if (reach := values.get("range")) and not rules.range_bands(reach):
        raise Refusal(f"`range`: {quote_briefly(reach)} is unknown. {suggest(reach, rules.ranges)}")
    return Weapon(**values)


def _with_range_spelt_out(rules: Rules, weapon: Weapon) -> Weapon:
    """Replace a range from house rules with its distances: the next encounter may lack that row."""
    bands = rules.range_bands(weapon.range)
    if not bands or weapon.range in shipped_tables()["ranges"]:
        return weapon
    return evolve(weapon, range=f"{bands[0]}/" if len(bands) == 1 else "/".join(map(str, bands)))


def _show_weapon(weapon: Weapon) -> str:
    kind = "" if weapon.kind == "weapon" else weapon.kind
    words = [weapon.name, str(weapon.factor), kind, weapon.range, "magic" if weapon.magic else ""]
    return " ".join(filter(None, words))


def _read_armor(rules: Rules, raw: object) -> Pool:
    named = {normalize_keyword(name): pool for name, pool in rules.armor.items()}
    row = rules.armor_names.get(one_line(str(raw)).casefold(), "")
    for name in map(normalize_keyword, (str(raw), row)):
        if name in named:
            return named[name]
    if isinstance(raw, str) and not re.search(r"\d", raw):
        raise Refusal(
            f"{quote_briefly(raw)} is not in the armor table. {suggest(raw, rules.armor)}"
        )
    return keys.amount()(raw)


def _read_flaw(raw: object) -> Flaw:
    table = {"name": raw} if isinstance(raw, str) else raw
    return Flaw(**keys.table(_NAME, _SIGN, required=["name"])(table))


def _read_trait_or_dice(raw: object) -> str:
    if re.fullmatch(r"[-+]?[\d.]+", text := str(_digits_of_score(raw)).strip()):
        return "0" if text == "0" else str(_read_dice_count(text))
    return keys.line(raw)


def _read_initiative(raw: object) -> str:
    """Keep the word "dice" after a number that had it, for `completion` to check and remove."""
    value = _read_trait_or_dice(raw)
    return value + DICE_SUFFIX if value.isdecimal() and "d" in str(raw).casefold() else value


def _show_initiative(value: str) -> str:
    return value + DICE_SUFFIX if value.isdecimal() and int(value) > MAX_BARE_INITIATIVE else value


SECTIONS = {
    "How they stand": "magic_now serious brawling days_down experience_used",
    "Traits": "traits",
    "Weapons": "weapons",
    "In a fight": "armor attack defense initiative hp_trait vanishes",
    "Magic and experience": "magic resist_magic experience",
    "Their story": "concept flaws hooks background equipment sketch",
}


def combatant_keys(rules: Rules) -> tuple[Key, ...]:
    trait_or_dice = "a trait's name, or a number of dice"
    damage = keys.number(0, 3 * limits.NUMBER)
    rare, present = partial(Key, rare=True), partial(Key, present=True)
    return (
        Key("attack", _read_trait_or_dice, trait_or_dice, write=keys.number_or_text),
        Key("defense", _read_trait_or_dice, trait_or_dice, write=keys.number_or_text),
        rare(
            "initiative",
            _read_initiative,
            trait_or_dice,
            show=_show_initiative,
            write=lambda value: keys.number_or_text(_show_initiative(value)),
        ),
        Key("quality", keys.one_of(QUALITIES), attribute=""),
        Key("weapon", keys.name, "a weapon to use first", attribute=""),
        Key("factor", _read_factor, "its damage factor", attribute=""),
        Key("armor", partial(_read_armor, rules), "1, 1d6, leather…", asked=True),
        Key(
            "traits",
            read_traits,
            "Barbarian 4, Sneak 3 physical",
            item="trait",
            asked=True,
            show=_show_traits,
            write=write_traits,
        ),
        Key(
            "weapons",
            keys.list_of(partial(read_weapon, rules)),
            "sword, or Sling 1 thrown, or Bolt 2 spell",
            item="weapon",
            asked=True,
            show=lambda weapons: ", ".join(map(_show_weapon, weapons)),
            write=lambda weapons: tuple(_with_range_spelt_out(rules, each) for each in weapons),
        ),
        Key(
            "magic",
            keys.number(),
            "spells a day; empty: rolled, for a magician",
            attribute="max_magic",
            implied=lambda who: not who.max_magic and not who.is_magician,
        ),
        present(
            "magic_now",
            keys.number(),
            "spells left",
            attribute="magic",
            implied=lambda who: who.magic == who.max_magic,
        ),
        rare(
            "resist_magic",
            keys.number(0, limits.DICE),
            "dice",
            implied=lambda who: not who.resist_magic and not traits.resistance_dice(rules, who),
        ),
        rare("vanishes", keys.flag, "a construct: gone at any damage"),
        Key(
            "experience",
            keys.number(),
            "dice in the pool; empty: 1 for a player",
            implied=lambda who: not who.experience and not who.player,
        ),
        present("experience_used", keys.number(), "in this game session", rare=True),
        present(
            "serious", damage, "damage since the last rest", implied=lambda it: it.hp == it.max_hp
        ),
        present("brawling", damage, "the same, from fists"),
        present("days_down", keys.number(0, 1), "toward the next point, at 0 or less", rare=True),
        rare("concept", keys.prose),
        rare("hp_trait", keys.line, "the trait that keeps them alive", label="vital trait"),
        Key("flaws", keys.list_of(_read_flaw), show=lambda flaws: ", ".join(f.name for f in flaws)),
        rare("hooks", keys.prose, "plot hooks"),
        rare("background", keys.prose),
        equipment.KEY,
        rare("sketch", keys.prose, "a picture in text"),
    )
