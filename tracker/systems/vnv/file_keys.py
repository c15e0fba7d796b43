"""A combatant's keys in a Villains & Vigilantes encounter file, and what follows from them."""

import re
from collections.abc import Callable
from functools import lru_cache

from attrs import evolve

from tracker.api import Key, Refusal, Table, equipment, keys, limits, steps
from tracker.api.text import join_words, normalize_keyword, quote_briefly, suggest

from . import derived, experience, powers, printed, units, weapons
from .character import ALIGNMENTS, MAX_SCORE, SCORES, Character, Draft, Member, Power, Rules, Weapon

# The other names that printed sheets use for each key.
_OTHER_NAMES = {
    "strength": "str",
    "endurance": "end",
    "agility": "agl agi",
    "intelligence": "int",
    "charisma": "cha chr",
    "weight": "wt",
    "height": "ht",
    "weapons": "attacks",
    "experience": "exp experience_points",
    "level": "lvl experience_level",
    "cash": "money",
    "heal": "healing_rate",
    "carry": "carrying_capacity carrying_cap carry_cap",
    "hth": "hth_damage basic_hth basic_hth_damage base_hth base_hth_damage",
    "move": "movement movement_rate movement_rates",
    "power": "power_points",
    "accuracy": "accuracy_mod accuracy_modifier",
    "damage_mod": "damage_modifier dmg_mod",
    "detect_hidden": "det_hidden",
    "detect_danger": "det_danger",
    "inventing": "inventing_%",
}
_SOUNDS_LIKE_A_RULE = re.compile(r"armou?r|invulnerab|force field|to hit|damage", re.IGNORECASE)


def _read_power(raw: object) -> Power:
    if isinstance(raw, str):
        with_cost = re.fullmatch(r"(?i)(.+?) \(?(pr ?[=:]? ?\d+)\)?", raw.strip())
        raw = {"name": with_cost[1], "cost": with_cost[2]} if with_cost else {"name": raw}
    read = keys.table(
        Key("name", keys.name),
        Key("text", keys.prose),
        Key("cost", units.COST, also=("pr",)),
        Key("defense", keys.line),
        *(Key(name, keys.number(-limits.NUMBER)) for name in ("move", *SCORES, "weight", "armor")),
        required=["name"],
    )
    return Power(**read(raw))


def _read_member(raw: object) -> Member:
    known = Key("hp", keys.number(1)), Key("drained", keys.number()), Key("unconscious", keys.flag)
    table = raw if isinstance(raw, dict) else {"hp": raw}
    return Member(**keys.table(*known, required=["hp"])(table))


def _printed_key(name: str, stat: derived.Stat) -> Key:
    return Key(
        name,
        lambda raw: str(stat.read(raw)) if str(raw).strip() else "",
        "from a printed sheet; empty: worked out",
        attribute=f"printed_{name}",
        label=f"printed {stat.label.lower()}",
        rare=True,
        write=keys.number_or_text,
        implied=lambda who: (
            not getattr(who, f"printed_{name}")
            or (name == "hit_points" and "hp" not in who.derived_keys)
        ),
    )


SECTIONS = {
    "": "power_now",
    "How they stand": "healing members",
    "Characteristics": " ".join((*SCORES, "weight")),
    "Attacks": "weapon weapons initiative_bonus",
    "Powers and protection": "powers weakness defenses armor",
    "Advancement": "level experience training inventing_points",
    "The person": "alignment sex height age cash equipment",
    "From a printed sheet": " ".join(derived.STATS),
}


@lru_cache(maxsize=16)
def combatant_keys(rules: Rules, foreign: Callable[[str, str], str]) -> tuple[Key, ...]:
    known = (
        *(
            Key(score, keys.number(0, MAX_SCORE), asked=True, implied=lambda who: False)
            for score in SCORES
        ),
        Key("weight", units.WEIGHT, "pounds", asked=True, implied=lambda who: False),
        Key(
            "alignment",
            lambda raw: "" if raw == "" else keys.one_of(ALIGNMENTS)(raw),
            choices=ALIGNMENTS,
        ),
        Key("weapon", keys.name, "an attack to use first: Flare 2d8 14 4", attribute=""),
        Key(
            "weapons",
            keys.list_of(lambda raw: weapons.read(rules, raw, lambda key: foreign(key, "key"))),
            "Sword HTH+1d6 7, or Flare 2d8 type=flame PR=4 range=12",
            item="attack",
            asked=True,
            show=weapons.show,
            write=lambda owned: tuple(map(weapons.as_table, owned)),
        ),
        Key("armor", keys.number(), "points off each blow"),
        Key(
            "defenses",
            keys.list_of(keys.name),
            join_words(rules.defenses, "or", most=8),
            show=", ".join,
        ),
        Key(
            "level",
            keys.number(0, experience.MAX_LEVEL),
            "empty: by their experience",
            implied=lambda who: not who.level and not who.experience,
        ),
        Key("experience", units.EXPERIENCE, "points"),
        Key("initiative_bonus", units.SIGNED, "added to the d10 and Agility", rare=True),
        Key("inventing_points", units.read_decimal, rare=True, write=keys.number_or_text),
        Key("training", keys.prose, "what they work on for the next level", rare=True),
        Key("cash", units.CASH, "dollars", rare=True),
        equipment.KEY,
        Key(
            "power_now",
            keys.number(),
            "Power left",
            "power",
            present=True,
            implied=lambda who: who.power == who.max_power,
        ),
        Key(
            "healing",
            units.read_decimal,
            "part of a point, from rest",
            present=True,
            write=keys.number_or_text,
        ),
        Key(
            "members",
            keys.list_of(_read_member, limits.GROUP),
            "Hit Points of a group's hurt members",
            present=True,
            rare=True,
            show=lambda members: ", ".join(str(each.hp) for each in members),
        ),
        Key("sex", keys.line, rare=True),
        Key("height", units.read_inches, "inches, or 6'2"),
        Key("age", units.YEARS, rare=True),
        Key(
            "powers",
            keys.list_of(_read_power),
            "one from the tables takes effect, once they are in play",
            item="superpower",
            show=lambda powers: ", ".join(each.name for each in powers),
        ),
        Key("weakness", keys.prose, rare=True),
        *(Key(f"reaction_{side}", units.SIGNED, attribute="") for side in ("good", "evil")),
        *(_printed_key(name, stat) for name, stat in derived.STATS.items()),
    )
    return tuple(evolve(key, also=tuple(_OTHER_NAMES.get(key.name, "").split())) for key in known)


def complete(draft: Draft, before: Character, who: Character, values: Table) -> Character:
    """Return the character with Hit Points, Power and level worked out from the given keys."""
    if "hp" in values:
        who = evolve(who, printed_hit_points=str(who.max_hp))
    if who.count or ("hit_points" in values and "hp" not in values):  # a group has one sheet
        who = evolve(who, hp_dice="")
    who, values = _with_reactions(who, values)
    if who.members and not who.count:
        raise Refusal("`members`: only a group has them. Set `hp_now` instead.")
    if "weapon" in values:
        who = evolve(who, weapons=_with_first(draft.rules, who, values["weapon"]), last_weapon="")
    keys.require_distinct(each.name for each in who.weapons)
    if "powers" in values and before.max_hp:  # a new sheet's scores include its powers already
        who = powers.apply_edit(draft, before, who, values)
    for each in who.weapons if "weapons" in values or "weapon" in values else ():
        if each.effect:
            steps.find_effect(draft.fight, each.effect)  # refuses an unknown one
    if "experience" in values and "level" not in values:
        who = evolve(who, level=_level_after_edit(draft.rules, before, who))
    who = printed.drop_redundant(draft.rules, before, who, values)
    if printed.has_new_scores(before, who) and printed.overrides(who):
        draft.note(printed.describe_overrides(draft.rules, who))
    sheet = derived.work_out(draft.rules, who)
    max_hp, max_power = sheet["hit_points"], sheet["power"]
    hp = keys.amount_left({}, "hp_now", before.hp, before.max_hp, max_hp)
    power = keys.amount_left(values, "power_now", before.power, before.max_power, max_power)
    return evolve(who, hp=hp, max_hp=max_hp, power=power, max_power=max_power)


def _with_reactions(who: Character, values: Table) -> tuple[Character, Table]:
    """A sheet prints a reaction from each side. The modifier is that from the character's own."""
    given = {side: values[key] for side in ALIGNMENTS if (key := f"reaction_{side}") in values}
    if who.alignment in given:
        own = str(given[who.alignment])
        return evolve(who, printed_reaction=own), values | {"reaction": own}
    remark = ", ".join(f"{number:+} from {side}" for side, number in given.items())
    notes = f"{who.notes}\nReactions: {remark}".strip() if given else who.notes
    return evolve(who, notes=notes), values


def _with_first(rules: Rules, who: Character, typed: str) -> tuple[Weapon, ...]:
    """Return the weapons with the typed one first. It is one of theirs by name, or a new one."""
    owned = (it for it in who.weapons if normalize_keyword(it.name) == normalize_keyword(typed))
    first = next(owned, None) or weapons.read(rules, typed)
    name = normalize_keyword(first.name)
    return first, *(it for it in who.weapons if normalize_keyword(it.name) != name)


def _level_after_edit(rules: Rules, before: Character, who: Character) -> int:
    """Return the level that the experience gives. One that the GM set by hand is never lowered."""
    earned = experience.level_for(rules, who.experience) if who.experience else 0
    was_earned = before.level == experience.level_for(rules, before.experience)
    return earned if was_earned and before.experience else max(who.level, earned)


def warnings(rules: Rules, who: Character) -> list[str]:
    found = [
        f"the printed values fit Basic Hits rounded {other}. If your table rounds that way, change "
        f'the house rule: in a file, put basic_hits_round = "{other}" under [rules].'
        for other in printed.better_rounding(rules, who).values()
    ]
    if who.alignment == "good" and who.side == "foes" and not who.with_the_party:
        found.append(
            'they are good, but are among the foes. Say "ally" or "player" if they are one.'
        )
    attacks = {weapon.name for weapon in who.weapons}
    idle = [
        it.name
        for it in who.powers
        if _SOUNDS_LIKE_A_RULE.search(f"{it.name} {it.text}")
        and re.search(r"\d", it.text)
        and not (it.name in attacks or it.armor or powers.find_in_tables(rules, it.name))
    ]
    if idle and not who.armor:
        advice = 'To take points off each blow, add "armor 5". For an attack, add "Claws 1d8 7".'
        found.append(f"the tracker keeps {join_words(idle)} only as text. {advice}")
    known = {normalize_keyword(name): name for name in rules.defenses}
    for name in (name for name in who.defenses if normalize_keyword(name) not in known):
        advice = suggest(name, known.values())
        found.append(f"no attack's row has the defense {quote_briefly(name)}. {advice}")
    return found
