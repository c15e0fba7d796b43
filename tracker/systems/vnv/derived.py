"""The values that follow from the scores, in exact fractions, each with its working."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter

from attrs import frozen

from tracker.model import limits
from tracker.model.dice.pool import Pool
from tracker.systems.vnv.character import HTH, SCORES, Cell, Character, Rules, Weapon

LABELS = {
    "basic_hits": "Basic Hits",
    "hit_points": "Hit Points",
    "heal": "Healing rate",
    "carry": "Carries",
    "hth": "HTH damage",
    "move": "Movement",
    "power": "Power",
    "accuracy": "Accuracy",
    "damage_mod": "Damage modifier",
    "detect_hidden": "Detect hidden",
    "detect_danger": "Detect danger",
    "reaction": "Reaction",
    "inventing": "Inventing",
}
POUNDS_A_HIT = 50
BAND = 3
INVENTING_A_POINT = 3

SOURCES = (*SCORES, "weight", "powers")
_INPUTS = (*SOURCES, *(f"printed_{name}" for name in LABELS))
_inputs_of = attrgetter(*_INPUTS)


@frozen
class Value:
    number: Fraction
    working: str
    unconfirmed: bool = False


@frozen
class Derived:
    values: Mapping[str, Value]
    hth: Pool

    def __getitem__(self, name: str) -> int:
        """The nearest whole number, halves up."""
        return math.floor(self.values[name].number + Fraction(1, 2))


def decimal(number: Fraction) -> str:
    return f"{float(number):.3f}".rstrip("0").rstrip(".")


def look_up(rules: Rules, column: str, score: int) -> Cell[Fraction]:
    cells, band = rules.scores[column], score // BAND
    if band < len(cells):
        return cells[band]
    steps = (band - len(cells)) // 2 + 1
    return Cell(cells[band - 2 * steps].value + steps * rules.beyond[column], unconfirmed=True)


def hth_damage(rules: Rules, carry: Fraction) -> Cell[Pool]:
    for most, cell in rules.hth:
        if carry <= most:
            return cell
    more = min(limits.DICE - cell.value.thrown, doublings(most, carry))
    sides = cell.value.dice[0].sides if cell.value.dice else 6
    return Cell(cell.value + Pool.of(more, sides), unconfirmed=True)


def doublings(start: int, value: Fraction | int) -> int:
    """How often `start` must double to reach the value."""
    return (math.ceil(Fraction(value) / start) - 1).bit_length()


def of(rules: Rules, who: Character) -> Derived:
    return _work_out(rules, _inputs_of(who))


@lru_cache(maxsize=4096)
def _work_out(rules: Rules, inputs: tuple[object, ...]) -> Derived:
    who = Character(id=0, name="", **dict(zip(_INPUTS, inputs, strict=True)))  # type: ignore[arg-type]
    s, e, a, i, c = (getattr(who, score) for score in SCORES)
    values: dict[str, Value] = {}

    def put(
        name: str, number: Fraction | int, working: str, *sources: Cell[object] | Value
    ) -> Value:
        values[name] = Value(Fraction(number), working, any(each.unconfirmed for each in sources))
        if printed := getattr(who, f"printed_{name}"):
            values[name] = Value(
                Fraction(0 if name == "hth" else printed), "from the printed sheet"
            )
        return values[name]

    rounded = math.ceil if rules.basic_hits_round == "up" else math.floor
    hits = max(1, rounded(Fraction(who.weight, POUNDS_A_HIT)))
    basic = put(
        "basic_hits", hits, f"{who.weight} lb / {POUNDS_A_HIT}, rounded {rules.basic_hits_round}"
    ).number
    factors = [look_up(rules, score, getattr(who, score)) for score in SCORES[:4]]
    product = math.prod((each.value for each in factors), start=basic)
    working = " × ".join(map(decimal, (basic, *(each.value for each in factors))))
    hit_points = min(limits.NUMBER, max(1, math.ceil(product)))
    put("hit_points", hit_points, f"{working} = {decimal(product)}, rounded up", *factors)
    heal = look_up(rules, "heal", e)
    put("heal", basic * heal.value, f"{decimal(basic)} × {decimal(heal.value)} for Endurance", heal)
    lifts = (Fraction(s, 10) ** 3 + Fraction(e, 10)) * who.weight / 2
    put("carry", lifts, f"(({s}/10)³ + {e}/10) × {who.weight} / 2")
    hth = hth_damage(rules, values["carry"].number)
    put("hth", 0, "from carrying capacity", hth)
    slowing = [each for each in who.powers if each.move < 0]
    working = f"S {s} + E {e} + A {a}" + "".join(f" {each.move:+} {each.name}" for each in slowing)
    put("move", max(0, s + e + a + sum(each.move for each in slowing)), working)
    put("power", s + e + a + i, f"S {s} + E {e} + A {a} + I {i}")
    put("inventing", INVENTING_A_POINT * i, f"{INVENTING_A_POINT} × Intelligence {i}")
    parts = look_up(rules, "damage_agility", a), look_up(rules, "damage_intelligence", i)
    working = f"{decimal(parts[0].value)} for Agility, {decimal(parts[1].value)} for Intelligence"
    put("damage_mod", parts[0].value + parts[1].value, working, *parts)
    for name, score, level in (
        ("accuracy", "Agility", a),
        ("detect_hidden", "Intelligence", i),
        ("detect_danger", "Intelligence", i),
        ("reaction", "Charisma", c),
    ):
        cell = look_up(rules, name, level)
        put(name, cell.value, f"for {score} {level}", cell)
    return Derived(values, Pool.parse(who.printed_hth) if who.printed_hth else hth.value)


def other_rates(who: Character) -> dict[str, int]:
    """Each movement power has a rate of its own, in inches a turn."""
    return {each.name: each.move for each in who.powers if each.move > 0}


def arsenal(rules: Rules, who: Character) -> tuple[Weapon, ...]:
    if not who.lacks_hth:
        return who.weapons
    row = HTH.lower() if HTH.lower() in rules.to_hit else ""  # a GM with the book may have one
    return (*who.weapons, Weapon(HTH, of(rules, who).hth, rules.hth_to_hit, attack_type=row))


def damage_dice(rules: Rules, who: Character, weapon: Weapon) -> Pool:
    if not weapon.with_hth:
        return weapon.damage
    hth = of(rules, who).hth
    return (hth + weapon.damage).because(f"{weapon.dice}, and HTH is {hth}")


def agility_for(rules: Rules, weight: int) -> int:
    """The change that weight makes."""
    for most, change in rules.agility_for_weight:
        if weight <= most:
            return change
    return change * (1 + doublings(most, weight))
