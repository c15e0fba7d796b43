"""The values that follow from the scores, as exact fractions, each with its arithmetic."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter

from attrs import frozen

from tracker.api import Pool, keys, limits

from . import units
from .character import HTH, SCORES, Cell, Character, Rules, Weapon
from .units import as_decimal


@frozen
class Stat:
    """One of the values that follow from the scores, and how a printed sheet's own is read."""

    label: str
    read: keys.Reader[object]
    template: str = "{}"


STATS = {
    "basic_hits": Stat("Basic Hits", keys.number(1)),
    "hit_points": Stat("Hit Points", keys.number(1)),
    "heal": Stat("Healing rate", units.read_daily_rate, "{} a day"),
    "carry": Stat("Carries", units.CARRYING_CAPACITY, "{:,} lb"),
    "hth": Stat("HTH damage", keys.amount()),
    "move": Stat("Movement", units.DISTANCE, "{} in"),
    "power": Stat("Power", keys.number()),
    "accuracy": Stat("Accuracy", units.SIGNED, "{:+}"),
    "damage_mod": Stat("Damage modifier", units.SIGNED, "{:+}"),
    "detect_hidden": Stat("Detect hidden", units.PERCENT, "{}%"),
    "detect_danger": Stat("Detect danger", units.PERCENT, "{}%"),
    "reaction": Stat("Reaction", units.SIGNED, "{:+}"),
    "inventing": Stat("Inventing", units.PERCENT, "{}%"),
}
POUNDS_PER_HIT = 50
SCORES_PER_ROW = 3  # each row of the table covers this many scores
INVENTING_PER_POINT = 3

SOURCES = (*SCORES, "weight", "powers")
_INPUTS = (*SOURCES, *(f"printed_{name}" for name in STATS))
_inputs_of = attrgetter(*_INPUTS)


@frozen
class Derived:
    values: Mapping[str, Cell[Fraction]]
    hth: Pool

    def __getitem__(self, name: str) -> int:
        """Return a value rounded to the nearest whole number, with halves rounded up."""
        return math.floor(self.values[name].value + Fraction(1, 2))


def look_up(rules: Rules, column: str, score: int) -> Cell[Fraction]:
    """Return a score's cell. Past the table, it is the cell two rows earlier plus a fixed step."""
    cells, row = rules.scores[column], score // SCORES_PER_ROW
    if row < len(cells):
        return cells[row]
    steps = (row - len(cells)) // 2 + 1
    return Cell(cells[row - 2 * steps].value + steps * rules.beyond[column], unconfirmed=True)


def hth_damage(rules: Rules, carry: Fraction) -> Cell[Pool]:
    """Return the hand-to-hand dice. Past the table, each doubling of `carry` adds a die."""
    for most, cell in rules.hth:
        if carry <= most:
            return cell
    more = min(limits.DICE - cell.value.thrown, doublings(most, carry))
    sides = cell.value.dice[0].sides if cell.value.dice else 6
    return Cell(cell.value + Pool.of(more, sides), unconfirmed=True)


def doublings(start: int, value: Fraction | int) -> int:
    """Return how many times `start` must double to reach the value."""
    return (math.ceil(Fraction(value) / start) - 1).bit_length()


def work_out(rules: Rules, who: Character) -> Derived:
    """Return every value that follows from the character's scores, weight and powers."""
    return _work_out_cached(rules, _inputs_of(who))


@lru_cache(maxsize=4096)
def _work_out_cached(rules: Rules, inputs: tuple[object, ...]) -> Derived:
    who = Character(id=0, name="", **dict(zip(_INPUTS, inputs, strict=True)))  # type: ignore[arg-type]
    s, e, a, i, c = (getattr(who, score) for score in SCORES)
    values: dict[str, Cell[Fraction]] = {}

    def record(name: str, number: Fraction | int, working: str, *sources: Cell[object]) -> Fraction:
        values[name] = Cell(Fraction(number), any(each.unconfirmed for each in sources), working)
        if printed := getattr(who, f"printed_{name}"):
            number = Fraction(0 if name == "hth" else printed)
            values[name] = Cell(number, working="from the printed sheet")
        return values[name].value

    rounded = math.ceil if rules.basic_hits_round == "up" else math.floor
    hits = max(1, rounded(Fraction(who.weight, POUNDS_PER_HIT)))
    working = f"{who.weight} lb / {POUNDS_PER_HIT}, rounded {rules.basic_hits_round}"
    basic = record("basic_hits", hits, working)
    factors = [look_up(rules, score, getattr(who, score)) for score in SCORES[:4]]
    product = math.prod((each.value for each in factors), start=basic)
    working = " × ".join(map(as_decimal, (basic, *(each.value for each in factors))))
    hit_points = min(limits.NUMBER, max(1, math.ceil(product)))
    record("hit_points", hit_points, f"{working} = {as_decimal(product)}, rounded up", *factors)
    heal = look_up(rules, "heal", e)
    working = f"{as_decimal(basic)} × {as_decimal(heal.value)} for Endurance"
    record("heal", basic * heal.value, working, heal)
    lifts = (Fraction(s, 10) ** 3 + Fraction(e, 10)) * who.weight / 2
    carry = record("carry", lifts, f"(({s}/10)³ + {e}/10) × {who.weight} / 2")
    hth = hth_damage(rules, carry)
    record("hth", 0, "from carrying capacity", hth)
    slowing = [each for each in who.powers if each.move < 0]
    working = f"S {s} + E {e} + A {a}" + "".join(f" {each.move:+} {each.name}" for each in slowing)
    record("move", max(0, s + e + a + sum(each.move for each in slowing)), working)
    record("power", s + e + a + i, f"S {s} + E {e} + A {a} + I {i}")
    record("inventing", INVENTING_PER_POINT * i, f"{INVENTING_PER_POINT} × Intelligence {i}")
    agile, smart = look_up(rules, "damage_agility", a), look_up(rules, "damage_intelligence", i)
    working = f"{as_decimal(agile.value)} for Agility, {as_decimal(smart.value)} for Intelligence"
    record("damage_mod", agile.value + smart.value, working, agile, smart)
    for name, score, level in (
        ("accuracy", "Agility", a),
        ("detect_hidden", "Intelligence", i),
        ("detect_danger", "Intelligence", i),
        ("reaction", "Charisma", c),
    ):
        cell = look_up(rules, name, level)
        record(name, cell.value, f"for {score} {level}", cell)
    return Derived(values, Pool.parse(who.printed_hth) if who.printed_hth else hth.value)


def movement_power_rates(who: Character) -> dict[str, int]:
    """Return each movement power's own rate, in inches a turn."""
    return {each.name: each.move for each in who.powers if each.move > 0}


def all_weapons(rules: Rules, who: Character) -> tuple[Weapon, ...]:
    if not who.lacks_hth:
        return who.weapons
    row = HTH.lower() if HTH.lower() in rules.to_hit else ""  # the GM may have added this row
    return (*who.weapons, Weapon(HTH, work_out(rules, who).hth, rules.hth_to_hit, attack_type=row))


def damage_dice(rules: Rules, who: Character, weapon: Weapon) -> Pool:
    if not weapon.with_hth:
        return weapon.damage
    hth = work_out(rules, who).hth
    return (hth + weapon.damage).because(f"{weapon.dice}, and HTH is {hth}")


def agility_change_for_weight(rules: Rules, weight: int) -> int:
    for most, change in rules.agility_for_weight:
        if weight <= most:
            return change
    return change * (1 + doublings(most, weight))
