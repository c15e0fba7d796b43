"""The keys of a Villains & Vigilantes encounter file."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from attrs import evolve

from tracker.core import keys, limits
from tracker.core.dice.pool import Pool
from tracker.core.keys import Key, Reader, Table
from tracker.core.refusal import Refusal
from tracker.core.rules.roster import at_most, follow
from tracker.core.text import brief, keyword
from tracker.systems.vnv import derived
from tracker.systems.vnv.character import (
    SCORES,
    Cell,
    Character,
    Member,
    Power,
    Rules,
    Scene,
    Weapon,
)

T = TypeVar("T")

MOST_SCORE = 999
ALIGNMENTS = ("good", "evil")
COLUMNS = (
    *SCORES[:4],
    "heal",
    "accuracy",
    "damage_agility",
    "damage_intelligence",
    "detect_hidden",
    "detect_danger",
    "reaction",
)
_SIGNED = keys.number(-1_000, 1_000)
# "Flare 2d8 14 4": a name, damage, the base to hit, and a cost in Power.
_SHORTHAND = re.compile(
    r"(.+?) \(?((?:\d+[+-])*\d*d[\d%][\dd%x×*+-]*)\)?(?: (-?\d+))?(?: (\d+))?", re.IGNORECASE
)


def fraction(raw: object) -> Fraction:
    if not re.fullmatch(r"[+-]?\d{0,6}\.?\d{1,6}", text := str(raw).strip(), re.ASCII):
        raise Refusal(f"{brief(raw)} is not a number. Write one such as 1.4.")
    return Fraction(text)


def inches(raw: object) -> int:
    """A height: 74, 6'2", or 6 ft 2 in."""
    feet = re.fullmatch(
        r"(\d{1,4}) ?(?:['’′]|ft\.?|feet|foot) ?(?:(\d|1[01]) ?(?:[\"”″]|''|in\.?|inches)?)?",
        str(raw).strip(),
        re.IGNORECASE,
    )
    if feet:
        return 12 * int(feet[1]) + int(feet[2] or 0)
    try:
        return keys.number()(re.sub(r" ?([\"”″]|in\.?|inches)$", "", str(raw).strip()))
    except Refusal:
        raise Refusal(
            f"{brief(raw)} is not a height. Write inches (74), or feet and inches (6'2)."
        ) from None


def _positive(raw: object) -> Fraction:
    if (number := fraction(raw)) < 0:
        raise Refusal(f"{brief(raw)} is below 0. Write a number such as 1.4.")
    return number


def _cell(read: Reader[T]) -> Reader[Cell[T]]:
    return lambda raw: Cell(
        read(str(raw).strip().removesuffix("?")), str(raw).strip().endswith("?")
    )


def _at_least(count: int, read: Reader[T]) -> Reader[tuple[T, ...]]:
    def checked(raw: object) -> tuple[T, ...]:
        if len(items := keys.many(read, 1_000)(raw)) < count:
            raise Refusal(f"It is too short. Give at least {count}.")
        return items

    return checked


def _whole(*known: Key) -> Reader[Table]:
    return lambda raw: keys.require(keys.read_table(raw, known), *(key.name for key in known))


def _pair(first: Key, second: Key) -> Reader[tuple[Any, Any]]:
    def read(raw: object) -> tuple[Any, Any]:
        values = _whole(first, second)(raw)
        return values[first.name], values[second.name]

    return read


def _change(raw: object) -> Pool:
    return keys.dice(raw) if "d" in str(raw).lower() else Pool(plus=_SIGNED(raw))


_ATTACK_KEYS = (Key("damage", keys.dice), Key("to_hit", _SIGNED), Key("cost", keys.number()))
_POWER_KEYS = (
    Key("name", keys.name),
    Key("text", keys.prose),
    Key("move", keys.number(-10_000, 10_000)),
)


def _entry(raw: object) -> Table:
    changes = (
        *(Key(score, _change) for score in SCORES),
        Key("weight", _positive),
        Key("armor", keys.number()),
    )
    return keys.require(keys.read_table(raw, (*_POWER_KEYS, *_ATTACK_KEYS, *changes)), "name")


_RANGE = _at_least(2, keys.number(1))
RULE_KEYS = (
    keys.choice("basic_hits_round", ("down", "up"), "weight ÷ 50; editions differ"),
    Key("hth_to_hit", _SIGNED),
    Key("action_cost", keys.number()),
    Key("hth", _at_least(1, _pair(Key("carry", keys.number(1)), Key("damage", _cell(keys.dice))))),
    Key(
        "agility_for_weight",
        _at_least(1, _pair(Key("weight", keys.number(1)), Key("change", _SIGNED))),
    ),
    Key("builds", keys.rows(_whole(Key("height", _RANGE), Key("weight", _RANGE))), rare=True),
    Key("scores", _whole(*(Key(column, _at_least(2, _cell(fraction))) for column in COLUMNS))),
    Key("beyond", _whole(*(Key(column, fraction) for column in COLUMNS))),
    Key("powers", keys.rows(_at_least(1, _entry))),
    Key("weaknesses", _at_least(1, _entry)),
)


def _weapon(rules: Rules, raw: object, foreign: Callable[[str], str]) -> Weapon:
    if isinstance(raw, str):
        if not (match := _SHORTHAND.fullmatch(keys.prose(raw))):
            raise Refusal(
                f'{brief(raw)} has no damage. Write name, dice, to-hit and cost: "Flare 2d8 14 4".'
            )
        names = ("name", "damage", "to_hit", "cost")
        raw = {name: value for name, value in zip(names, match.groups(), strict=True) if value}
    values = keys.read_table(raw, (Key("name", keys.name), *_ATTACK_KEYS), foreign)
    values.setdefault("to_hit", rules.hth_to_hit)
    return Weapon(**keys.require(values, "name", "damage"))


def _show_weapons(weapons: Sequence[Weapon]) -> str:
    return ", ".join(f"{each.name} {each.damage} {each.to_hit} {each.cost}" for each in weapons)


def _power(raw: object) -> Power:
    values = keys.read_table({"name": raw} if isinstance(raw, str) else raw, _POWER_KEYS)
    return Power(**keys.require(values, "name"))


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
        rare=True,
        also=("healing_rate",) if name == "heal" else (),
        write=keys.unquoted,
        implied=lambda who: (
            not getattr(who, f"printed_{name}") or (name == "hit_points" and bool(who.hp_dice))
        ),
    )


SECTIONS = {
    "How they stand": "power_now healing members",
    "Characteristics": " ".join((*SCORES, "weight")),
    "Attacks": "weapons",
    "Powers and protection": "powers weakness armor",
    "The person": "alignment sex height age",
    "From a printed sheet": " ".join(derived.LABELS),
}


def combatant_keys(rules: Rules, foreign: Callable[[str], str]) -> tuple[Key, ...]:
    readers: dict[str, Reader[object]] = {
        "basic_hits": keys.number(1),
        "hit_points": keys.number(1),
        "heal": lambda raw: derived.decimal(_positive(raw)),
        "carry": keys.number(0, 10**9 - 1),
        "hth": keys.dice,
        **dict.fromkeys(("accuracy", "damage_mod", "reaction"), _SIGNED),
    }
    return (
        *(Key(score, keys.number(0, MOST_SCORE), implied=lambda who: False) for score in SCORES),
        Key("weight", keys.number(1), "pounds", implied=lambda who: False),
        Key(
            "alignment",
            lambda raw: "" if raw == "" else keys.one_of(ALIGNMENTS)(raw),
            choices=ALIGNMENTS,
        ),
        Key("weapon", keys.name, "an attack to use first: Flare 2d8 14 4", attribute=""),
        Key(
            "weapons",
            keys.many(lambda raw: _weapon(rules, raw, foreign)),
            "name, damage, to-hit, cost: Flare 2d8 14 4",
            item="attack",
            show=_show_weapons,
        ),
        Key("armor", keys.number(), "points off each blow"),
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
            lambda raw: derived.decimal(_positive(raw)),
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
        Key("height", inches, "inches, or 6'2"),
        Key("age", keys.number(), rare=True),
        Key(
            "powers", keys.many(_power), show=lambda powers: ", ".join(each.name for each in powers)
        ),
        Key("weakness", keys.prose, rare=True),
        *(_printed(name, readers.get(name, keys.number())) for name in derived.LABELS),
    )


def complete(draft: Scene, before: Character, who: Character, values: Table) -> Character:
    if "hp" in values:
        who = evolve(who, printed_hit_points=str(who.max_hp))
    elif "hit_points" in values:
        who = evolve(who, hp_dice="")
    if who.members and not who.count:
        raise Refusal("`members`: only a group has them. Set `hp_now` instead.")
    if "weapon" in values:
        owned = [each for each in who.weapons if keyword(each.name) == keyword(values["weapon"])]
        first = owned[0] if owned else _weapon(draft.rules, values["weapon"], lambda key: "")
        others = (each for each in who.weapons if keyword(each.name) != keyword(first.name))
        who = evolve(who, weapons=(first, *others), last_weapon="")
    keys.distinct(each.name for each in who.weapons)
    # The one-line form of `powers` has only names.
    known = {each.name: each for each in before.powers}
    who = evolve(
        who, powers=tuple(known.get(p.name, p) if p == Power(p.name) else p for p in who.powers)
    )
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


def warnings(rules: Rules, who: Character) -> list[str]:
    if not who.printed_hit_points:
        return []
    other = "up" if rules.basic_hits_round == "down" else "down"
    plain = evolve(who, printed_hit_points="")
    ours, theirs = (
        derived.of(each, plain)["hit_points"]
        for each in (rules, evolve(rules, basic_hits_round=other))
    )
    if who.max_hp != theirs or ours == theirs:
        return []
    return [
        f"the printed {who.max_hp} Hit Points fit Basic Hits rounded {other} (the scores give "
        f"{ours}). "
        f'If your table rounds that way, put basic_hits_round = "{other}" under [rules].'
    ]
