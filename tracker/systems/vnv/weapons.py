"""Reads and writes a weapon, as a table in a file or as one line in a form or on a sheet."""

import re
from collections.abc import Callable, Sequence

from tracker.api import Key, Pool, Refusal, Table, keys
from tracker.api.dice import NotAnAmount
from tracker.api.text import normalize_keyword, quote_briefly

from . import units
from .character import HTH, NO_DEFENSE, Rules, Weapon

_DICE = r"(?:\d+[+-])*\d*d[\d%][\dd%x×*+-]*"
_TERM = r"\d*d?\d+"
_WITH_HTH = rf"(?:{_TERM} ?\+ ?)*hth(?: ?[+-] ?{_TERM})*"
# "Flare 2d8 14 4": a name, damage, the base to hit, and a cost in Power.
_SHORTHANDS = [
    re.compile(rf"(.+?) \(?({damage})\)?(?: (-?\d+))?(?: (\d+))?", re.IGNORECASE)
    for damage in (_WITH_HTH, _DICE, "0")
]
_OPTION = re.compile(
    r" \(?(?:(type|to[ _-]hit|cost|range|effect|damage|pr|bonus|drains) ?[=:] ?|(pr) ?(?=\d))",
    re.IGNORECASE,
)
_BARE_DRAINS = re.compile(r"^(.*? (?:\d|hth|\w+=).*) drains(?=$| \w+ ?=)", re.IGNORECASE)


def read_damage(raw: object) -> tuple[Pool, bool]:
    """Return the dice, and whether hand-to-hand damage is added to them."""
    text, found = re.subn(rf"(?i)(^|\+) *{HTH}\b", r"\g<1>0", str(raw).strip(), count=1)
    try:
        return (Pool.parse(text) if found else keys.amount()(raw)), bool(found)
    except NotAnAmount:
        advice = "Write one such as 2d8, 5 or HTH+1d6."
        raise Refusal(f"{quote_briefly(raw)} is not damage. {advice}") from None


KEYS = (
    Key("name", keys.name),
    Key("damage", read_damage),
    Key("to_hit", units.SIGNED),
    Key("cost", units.COST, also=("pr",)),
    Key("attack_type", lambda raw: keys.line(raw).casefold(), also=("type",)),
    Key("range", units.read_range),
    Key("effect", keys.line),
    Key("bonus", units.SIGNED),
    Key("drains", keys.flag),
)


def _parse_line(text: str) -> Table:
    head, *rest = _OPTION.split(_BARE_DRAINS.sub(r"\1 drains=yes", text))
    triples = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    options = [(normalize_keyword(name or pr), value.strip(" ,)")) for name, pr, value in triples]
    match = next(filter(None, (each.fullmatch(head) for each in _SHORTHANDS)), None)
    if not match and not {"damage", "effect"} & dict(options).keys():
        raise Refusal(
            f"{quote_briefly(text)} has no damage. Write name, dice, to-hit and cost: "
            '"Flare 2d8 14 4".'
        )
    parts = match.groups() if match else (head,)
    places = zip(("name", "damage", "to_hit", "cost"), parts, strict=False)
    given = [*((name, value) for name, value in places if value), *options]
    keys.require_distinct(name for name, _ in given)
    has_to_hit = {"to_hit", "type"} & dict(given).keys()
    has_damage = dict(given).get("damage", "0") != "0"
    if not has_to_hit and not has_damage and re.search(r" \d+$", given[0][1]):
        raise Refusal(
            f'{quote_briefly(text)} has a number that could be anything. Name it: "Daze to_hit=12 '
            'effect=stunned", with damage= and cost= if it has them.'
        )
    return dict(given)


def read(rules: Rules, raw: object, advice: Callable[[str], str] = lambda key: "") -> Weapon:
    if isinstance(raw, str):
        raw = _parse_line(keys.prose(raw))
    values = keys.table(*KEYS, advice=advice)(raw)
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


def is_short_form(rules: Rules, text: str) -> bool:
    try:
        return not re.search(r"[(:,]", read(rules, text).name)
    except Refusal:
        return False


def _format_line(weapon: Weapon) -> str:
    fixed = weapon.damage.plus and not weapon.damage.dice and not weapon.with_hth
    if not weapon.attack_type and not fixed:
        words = [weapon.name, weapon.dice, str(weapon.to_hit), str(weapon.cost)]
    else:
        words = [weapon.name, f"damage={weapon.dice}" if fixed else weapon.dice]
        row = weapon.attack_type
        words.append(f"type={row}" if row else f"to_hit={weapon.to_hit}")
        words += [f"PR={weapon.cost}"] if weapon.cost else []
    options = {"range": weapon.range, "effect": weapon.effect, "bonus": weapon.bonus}
    words += [f"{name}={value}" for name, value in options.items() if value]
    return " ".join([*words, "drains=yes"] if weapon.drains else words)


def show(weapons: Sequence[Weapon]) -> str:
    return ", ".join(map(_format_line, weapons))


def as_table(weapon: Weapon) -> Table:
    table = {"name": weapon.name, "damage": keys.number_or_text(weapon.dice)}
    names = "cost", "attack_type", "range", "effect", "bonus", "drains"
    optional = {name: getattr(weapon, name) for name in names}
    return table | {"to_hit": weapon.to_hit} | {key: it for key, it in optional.items() if it}
