"""An attack, as a file, a form or a sheet writes it."""

import re
from collections.abc import Callable, Sequence

from tracker.model import keys
from tracker.model.dice.pool import Pool
from tracker.model.keys import Key, Table
from tracker.model.refusal import Refusal
from tracker.model.text import brief, keyword
from tracker.systems.vnv import units
from tracker.systems.vnv.character import HTH, NO_DEFENSE, Rules, Weapon

_DICE = r"(?:\d+[+-])*\d*d[\d%][\dd%x×*+-]*"
_TERM = r"\d*d?\d+"
_WITH_HTH = rf"(?:{_TERM} ?\+ ?)*hth(?: ?[+-] ?{_TERM})*"
# "Flare 2d8 14 4": a name, damage, the base to hit, and a cost in Power.
_SHORTHANDS = [
    re.compile(rf"(.+?) \(?({damage})\)?(?: (-?\d+))?(?: (\d+))?", re.IGNORECASE)
    for damage in (_WITH_HTH, _DICE, "0")
]
_OPTION = re.compile(
    r" \(?(?:(type|to[ _-]hit|cost|range|effect|damage|pr) ?[=:] ?|(pr) ?(?=\d))", re.IGNORECASE
)


def _damage(raw: object) -> tuple[Pool, bool]:
    """The dice, and whether hand-to-hand damage is added to them."""
    text, found = re.subn(rf"(?i)(^|\+) *{HTH}\b", r"\g<1>0", str(raw).strip(), count=1)
    try:
        return (Pool.parse(text) if found else keys.dice(raw)), bool(found)
    except Refusal as refusal:
        if "is not an amount" not in str(refusal):
            raise
        raise Refusal(f"{brief(raw)} is not damage. Write one such as 2d8, 5 or HTH+1d6.") from None


KEYS = (
    Key("damage", _damage),
    Key("to_hit", units.SIGNED),
    Key("cost", units.COST, also=("pr",)),
    Key("attack_type", lambda raw: keys.line(raw).casefold(), also=("type",)),
    Key("range", units.reach),
    Key("effect", keys.line),
)


def _from_one_line(text: str) -> Table:
    head, *rest = _OPTION.split(text)
    triples = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    options = [(keyword(name or pr), value.strip(" ,)")) for name, pr, value in triples]
    match = next(filter(None, (each.fullmatch(head) for each in _SHORTHANDS)), None)
    if not match and not {"damage", "effect"} & dict(options).keys():
        raise Refusal(
            f'{brief(text)} has no damage. Write name, dice, to-hit and cost: "Flare 2d8 14 4".'
        )
    places = zip(
        ("name", "damage", "to_hit", "cost"), match.groups() if match else (head,), strict=False
    )
    given = [*((name, value) for name, value in places if value), *options]
    keys.distinct(name for name, _ in given)
    aimed = {"to_hit", "type"} & dict(given).keys()
    if not aimed and dict(given).get("damage", "0") == "0" and re.search(r" \d+$", given[0][1]):
        raise Refusal(
            f'{brief(text)} has a number that could be anything. Name it: "Daze to_hit=12 '
            'effect=stunned", with damage= and cost= if it has them.'
        )
    return dict(given)


def read(rules: Rules, raw: object, foreign: Callable[[str], str] = lambda key: "") -> Weapon:
    if isinstance(raw, str):
        raw = _from_one_line(keys.prose(raw))
    known = (Key("name", keys.name), *KEYS)
    values = keys.read_table(raw, known, foreign)
    if values.get("effect"):
        values.setdefault("damage", (Pool(), False))
    values["damage"], with_hth = keys.require(values, "name", "damage")["damage"]
    if values.get("attack_type"):
        try:
            values["attack_type"] = keys.one_of(rules.to_hit)(values["attack_type"])
        except Refusal as refusal:
            raise Refusal(f"`attack_type`: {refusal} Or add its row to [rules.to_hit].") from None
        values.setdefault("to_hit", rules.to_hit[values["attack_type"]][NO_DEFENSE])
    return Weapon(**{"to_hit": rules.hth_to_hit, "with_hth": with_hth, **values})


def in_one_line(weapon: Weapon) -> str:
    fixed = weapon.damage.plus and not weapon.damage.dice and not weapon.with_hth
    if not weapon.attack_type and not fixed:
        words = [weapon.name, weapon.dice, str(weapon.to_hit), str(weapon.cost)]
    else:
        words = [weapon.name, f"damage={weapon.dice}" if fixed else weapon.dice]
        words.append(
            f"type={weapon.attack_type}" if weapon.attack_type else f"to_hit={weapon.to_hit}"
        )
        words += [f"PR={weapon.cost}"] if weapon.cost else []
    options = {"range": weapon.range, "effect": weapon.effect}
    return " ".join([*words, *(f"{name}={value}" for name, value in options.items() if value)])


def show(weapons: Sequence[Weapon]) -> str:
    return ", ".join(map(in_one_line, weapons))


def write(weapons: Sequence[Weapon]) -> tuple[Table, ...]:
    tables = []
    for each in weapons:
        damage = each.dice if each.with_hth else each.damage
        more = {
            "cost": each.cost,
            "attack_type": each.attack_type,
            "range": each.range,
            "effect": each.effect,
        }
        given = {name: value for name, value in more.items() if value}
        tables.append(
            {
                "name": each.name,
                "damage": keys.unquoted(str(damage)),
                "to_hit": each.to_hit,
                **given,
            }
        )
    return tuple(tables)
