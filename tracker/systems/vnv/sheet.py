"""A character in words: the card in a fight, and the whole sheet with its working."""

from collections.abc import Mapping

from tracker.core.fight.rulebook import Fact
from tracker.core.keys import Table
from tracker.systems.vnv import derived
from tracker.systems.vnv.character import SCORES, Character, Rules, Weapon

_FORMATS = {
    "heal": "{} a day",
    "carry": "{:,} lb",
    "move": "{} in",
    "detect_hidden": "{}%",
    "detect_danger": "{}%",
    "accuracy": "{:+}",
    "damage_mod": "{:+}",
    "reaction": "{:+}",
}


def values(rules: Rules, who: Character) -> Table:
    sheet = derived.of(rules, who)
    table: Table = {name: sheet[name] for name in derived.LABELS}
    return table | {"heal": float(sheet.values["heal"].number), "hth": str(sheet.hth)}


def as_json(rules: Rules, who: Character) -> Table:
    unconfirmed = [
        name for name, value in derived.of(rules, who).values.items() if value.unconfirmed
    ]
    return values(rules, who) | {"power_now": who.power, "unconfirmed": unconfirmed}


def _weapon(weapon: Weapon) -> str:
    cost = f" ({weapon.cost} Power)" if weapon.cost else ""
    return f"{weapon.name} {weapon.damage} at {weapon.to_hit}{cost}"


def _scores(who: Character) -> Fact:
    return Fact("Scores", " ".join(f"{score[0].upper()}{getattr(who, score)}" for score in SCORES))


def _members(who: Character) -> Fact:
    hurt = [f"{each.hp} unconscious" if each.unconscious else str(each.hp) for each in who.members]
    words = f"{who.max_hp} hp; hurt: {', '.join(hurt[:20])}" if hurt else f"{who.max_hp} hp"
    return Fact("Each", words if who.count else "")


def card(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    sheet = derived.of(rules, who)
    turn = ["evading"] if who.evading else []
    if who.has_acted:
        turn.append(f"next action costs {rules.action_cost}")
    facts = [
        Fact("Turn", " · ".join(turn)),
        _members(who),
        Fact("Attacks", " · ".join(map(_weapon, derived.arsenal(rules, who)))),
        Fact("Adds", f"{sheet['accuracy']:+} to hit · {sheet['damage_mod']:+} damage"),
        Fact("Armor", str(who.armor or "")),
        _scores(who),
        Fact("Powers", ", ".join(each.name for each in who.powers)),
    ]
    return [fact for fact in facts if fact.value]


def sheet(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    worked = derived.of(rules, who).values
    build = [who.alignment, who.sex]
    if who.height:
        build.append(f"{who.height} in")
    build.append(f"{who.weight} lb")
    if who.age:
        build.append(f"age {who.age}")
    facts = [Fact("Build", ", ".join(filter(None, build))), _scores(who), _members(who)]
    for name, value in values(rules, who).items():
        text = _FORMATS.get(name, "{}").format(value)
        if worked[name].unconfirmed:
            text += " ?"
        facts.append(Fact(derived.LABELS[name], text, worked[name].working))
    facts += [Fact("Attack", _weapon(each)) for each in derived.arsenal(rules, who)]
    facts.append(Fact("Armor", str(who.armor or "")))
    facts += [Fact("Superpower", each.name, each.text) for each in who.powers]
    facts.append(Fact("Weakness", who.weakness))
    if any(value.unconfirmed for value in worked.values()):
        facts.append(Fact("?", "rests on an unconfirmed row of the tables"))
    return [fact for fact in facts if fact.value]
