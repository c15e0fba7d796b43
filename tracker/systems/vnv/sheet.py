"""A character in words: the card in a fight, and the whole sheet with its working."""

from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.rules.system import Fact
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
    return f"{weapon.name} {weapon.damage} at {weapon.to_hit}" + f" ({weapon.cost} Power)" * bool(
        weapon.cost
    )


def _scores(who: Character) -> Fact:
    return Fact("Scores", " ".join(f"{score[0].upper()}{getattr(who, score)}" for score in SCORES))


def _members(who: Character) -> Fact:
    hurt = [f"{each.hp}{' unconscious' * each.unconscious}" for each in who.members[:20]]
    return Fact(
        "Each", (f"{who.max_hp} hp" + f"; hurt: {', '.join(hurt)}" * bool(hurt)) * bool(who.count)
    )


def card(fight: Fight[Character, Rules], who: Character) -> list[Fact]:
    sheet = derived.of(fight.rules, who)
    turn = ["evading"] * who.evading + [
        f"next action costs {fight.rules.action_cost}"
    ] * who.has_acted
    facts = [
        Fact("Turn", " · ".join(turn)),
        _members(who),
        Fact("Attacks", " · ".join(map(_weapon, derived.arsenal(fight.rules, who)))),
        Fact("Adds", f"{sheet['accuracy']:+} to hit · {sheet['damage_mod']:+} damage"),
        Fact("Armor", str(who.armor) * bool(who.armor)),
        _scores(who),
        Fact("Powers", ", ".join(each.name for each in who.powers)),
    ]
    return [fact for fact in facts if fact.value]


def sheet(fight: Fight[Character, Rules], who: Character) -> list[Fact]:
    worked = derived.of(fight.rules, who).values
    build = [who.alignment, who.sex, f"{who.height} in" * bool(who.height), f"{who.weight} lb"]
    facts = [
        Fact("Build", ", ".join(filter(None, [*build, f"age {who.age}" * bool(who.age)]))),
        _scores(who),
        _members(who),
    ]
    for name, value in values(fight.rules, who).items():
        text = _FORMATS.get(name, "{}").format(value) + " ?" * worked[name].unconfirmed
        facts.append(Fact(derived.LABELS[name], text, worked[name].working))
    facts += [Fact("Attack", _weapon(each)) for each in derived.arsenal(fight.rules, who)]
    facts.append(Fact("Armor", str(who.armor) * bool(who.armor)))
    facts += [Fact("Superpower", each.name, each.text) for each in who.powers]
    facts.append(Fact("Weakness", who.weakness))
    if any(value.unconfirmed for value in worked.values()):
        facts.append(Fact("?", "rests on an unconfirmed row of the tables"))
    return [fact for fact in facts if fact.value]
