"""The keys of a Villains & Vigilantes encounter file."""

import re
from fractions import Fraction
from functools import lru_cache

from attrs import evolve

from tracker.model import keys, limits
from tracker.model.keys import Key, Reader, Table
from tracker.model.refusal import Cure, Refusal, suggest
from tracker.model.text import brief, keyword, listed
from tracker.rules import effect_table
from tracker.rules.from_keys import at_most, follow
from tracker.systems import equipment
from tracker.systems.vnv import derived, experience, powers, printed, units, weapons
from tracker.systems.vnv.character import (
    MOST_SCORE,
    NO_DEFENSE,
    SCORES,
    Character,
    Member,
    Power,
    Rules,
    Scene,
)

ALIGNMENTS = ("good", "evil")
_ROUNDED = ("basic_hits", "hit_points", "heal")
# What printed sheets call each key.
_ALSO = {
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


def _power(raw: object) -> Power:
    known = (
        Key("name", keys.name),
        Key("text", keys.prose),
        Key("cost", units.COST, also=("pr",)),
        Key("defense", keys.line),
        *(Key(name, keys.number(-limits.NUMBER)) for name in ("move", *SCORES, "weight", "armor")),
    )
    if isinstance(raw, str):
        paid = re.fullmatch(r"(?i)(.+?) \(?(pr ?[=:]? ?\d+)\)?", raw.strip())
        raw = {"name": paid[1], "cost": paid[2]} if paid else {"name": raw}
    return Power(**keys.require(keys.read_table(raw, known), "name"))


def _member(raw: object) -> Member:
    known = (
        Key("hp", keys.number(1)),
        Key("drained", keys.number()),
        Key("unconscious", keys.flag),
    )
    return Member(
        **keys.require(keys.read_table(raw if isinstance(raw, dict) else {"hp": raw}, known), "hp")
    )


def _printed(name: str, read: Reader[object]) -> Key:
    return Key(
        name,
        lambda raw: str(read(raw)) if str(raw).strip() else "",
        "from a printed sheet; empty: worked out",
        attribute=f"printed_{name}",
        label=f"printed {derived.LABELS[name].lower()}",
        rare=True,
        write=keys.unquoted,
        implied=lambda who: (
            not getattr(who, f"printed_{name}")
            or (name == "hit_points" and "hp" not in who.derived_keys)
        ),
    )


SECTIONS = {
    "How they stand": "power_now healing members",
    "Characteristics": " ".join((*SCORES, "weight")),
    "Attacks": "weapon weapons",
    "Powers and protection": "powers weakness defenses armor",
    "Advancement": "level experience training",
    "The person": "alignment sex height age cash equipment",
    "From a printed sheet": " ".join(derived.LABELS),
}


@lru_cache(maxsize=16)
def combatant_keys(rules: Rules, cure: Cure) -> tuple[Key, ...]:
    def foreign(key: str) -> str:
        return cure(key, "key")

    readers: dict[str, Reader[object]] = {
        "basic_hits": keys.number(1),
        "hit_points": keys.number(1),
        "heal": lambda raw: derived.decimal(units.a_day(raw)),
        "carry": units.pounds(0, 10**9 - 1),
        "move": units.DISTANCE,
        **dict.fromkeys(("detect_hidden", "detect_danger", "inventing"), units.PERCENT),
        "hth": keys.dice,
        **dict.fromkeys(("accuracy", "damage_mod", "reaction"), units.SIGNED),
    }
    known = (
        *(Key(score, keys.number(0, MOST_SCORE), implied=lambda who: False) for score in SCORES),
        Key("weight", units.pounds(1, limits.NUMBER), "pounds", implied=lambda who: False),
        Key(
            "alignment",
            lambda raw: "" if raw == "" else keys.one_of(ALIGNMENTS)(raw),
            choices=ALIGNMENTS,
        ),
        Key("weapon", keys.name, "an attack to use first: Flare 2d8 14 4", attribute=""),
        Key(
            "weapons",
            keys.many(lambda raw: weapons.read(rules, raw, foreign)),
            "Sword HTH+1d6 7, or Flare 2d8 type=flame PR=4 range=12",
            item="attack",
            show=weapons.show,
            write=weapons.write,
        ),
        Key("armor", keys.number(), "points off each blow"),
        Key(
            "defenses", keys.many(keys.name), listed(defenses(rules), "or", most=8), show=", ".join
        ),
        Key(
            "level",
            keys.number(0, 1_000),
            "empty: by their experience",
            implied=lambda who: not who.level and not who.experience,
        ),
        Key("experience", units.EXPERIENCE, "points"),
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
            lambda raw: derived.decimal(units.positive(raw)),
            "part of a point, from rest",
            present=True,
            write=keys.unquoted,
        ),
        Key(
            "members",
            keys.many(_member, limits.GROUP),
            "Hit Points of a group's hurt members",
            present=True,
            rare=True,
            show=lambda members: ", ".join(str(each.hp) for each in members),
        ),
        Key("sex", keys.line, rare=True),
        Key("height", units.inches, "inches, or 6'2"),
        Key("age", units.YEARS, rare=True),
        Key(
            "powers",
            keys.many(_power),
            "one from the tables takes effect, once they are in play",
            item="superpower",
            show=lambda powers: ", ".join(each.name for each in powers),
        ),
        Key("weakness", keys.prose, rare=True),
        *(_printed(name, readers.get(name, keys.number())) for name in derived.LABELS),
    )
    return tuple(evolve(key, also=tuple(_ALSO.get(key.name, "").split())) for key in known)


def defenses(rules: Rules) -> list[str]:
    names = (name for row in rules.to_hit.values() for name in row if name != NO_DEFENSE)
    return list(dict.fromkeys(names))


def pasted(label: str, text: str) -> str:
    if label == "side" and keyword(text) in ALIGNMENTS:
        return "alignment"
    return {
        "attack": "weapons",
        "weapon": "weapons",
        "hp": "hit_points",
        "xp": "experience",
        "defense": "defenses",
    }.get(label, label)


def complete(draft: Scene, before: Character, who: Character, values: Table) -> Character:
    if "hp" in values:
        who = evolve(who, printed_hit_points=str(who.max_hp))
    if who.count or ("hit_points" in values and "hp" not in values):  # a group has one sheet
        who = evolve(who, hp_dice="")
    if who.members and not who.count:
        raise Refusal("`members`: only a group has them. Set `hp_now` instead.")
    if "weapon" in values:
        owned = [each for each in who.weapons if keyword(each.name) == keyword(values["weapon"])]
        first = owned[0] if owned else weapons.read(draft.rules, values["weapon"])
        others = (each for each in who.weapons if keyword(each.name) != keyword(first.name))
        who = evolve(who, weapons=(first, *others), last_weapon="")
    keys.distinct(each.name for each in who.weapons)
    if "powers" in values and before.max_hp:  # a new sheet's scores are final
        who = powers.edited(draft, before, who, values)
    for each in who.weapons if "weapons" in values or "weapon" in values else ():
        if each.effect:
            effect_table.row(draft.fight, each.effect)
    if "experience" in values and "level" not in values:
        who = evolve(who, level=_level(draft.rules, before, who))
    who = printed.tidied(draft.rules, before, who, values)
    if printed.has_new_scores(before, who) and printed.kept(who):
        draft.note(printed.reminder(draft.rules, who))
    sheet = derived.of(draft.rules, who)
    most_hp, most_power = sheet["hit_points"], sheet["power"]
    power = values.get("power_now", follow(before.power, before.max_power, most_power))
    return evolve(
        who,
        max_hp=most_hp,
        hp=follow(before.hp, before.max_hp, most_hp),
        max_power=most_power,
        power=at_most("power_now", power, most_power),
    )


def _level(rules: Rules, before: Character, who: Character) -> int:
    """A level that was given outright is only ever raised by experience."""
    earned = experience.level_for(rules, who.experience) if who.experience else 0
    was_earned = before.level == experience.level_for(rules, before.experience)
    return earned if was_earned and before.experience else max(who.level, earned)


def better_rules(rules: Rules, who: Character) -> dict[str, str]:
    """The other rounding of Basic Hits, if printed values fit it and none fits only this one."""
    given = {name: Fraction(text) for name in _ROUNDED if (text := getattr(who, f"printed_{name}"))}
    other = "up" if rules.basic_hits_round == "down" else "down"
    plain = evolve(who, printed_basic_hits="", printed_hit_points="", printed_heal="")
    ours, theirs = (
        {
            name
            for name, value in given.items()
            if derived.of(each, plain).values[name].number == value
        }
        for each in (rules, evolve(rules, basic_hits_round=other))
    )
    return {"basic_hits_round": other} if theirs > ours else {}


def warnings(rules: Rules, who: Character) -> list[str]:
    found = [
        f"the printed values fit Basic Hits rounded {other}. If your table rounds that way, change "
        f'the house rule: in a file, put basic_hits_round = "{other}" under [rules].'
        for other in better_rules(rules, who).values()
    ]
    known = {keyword(name): name for name in defenses(rules)}
    for name in (name for name in who.defenses if keyword(name) not in known):
        found.append(
            f"no attack's row has the defense {brief(name)}. {suggest(name, known.values())}"
        )
    return found
