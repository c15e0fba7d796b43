"""A character in words: the card in a fight, and the whole sheet with its working."""

from collections.abc import Mapping

from tracker.model.keys import Table
from tracker.model.rulebook import Fact
from tracker.systems.vnv import derived, experience
from tracker.systems.vnv.character import SCORES, Character, Rules, Weapon

_FORMATS = {
    "heal": "{} a day",
    "carry": "{:,} lb",
    "move": "{} in",
    "detect_hidden": "{}%",
    "detect_danger": "{}%",
    "inventing": "{}%",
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
    rates = {"other_rates": derived.other_rates(who)} if derived.other_rates(who) else {}
    return values(rules, who) | rates | {"power_now": who.power, "unconfirmed": unconfirmed}


def _weapon(weapon: Weapon) -> str:
    more = {
        f"{weapon.cost} Power": weapon.cost,
        f"{weapon.range} in": weapon.range,
        weapon.effect: weapon.effect,
    }
    terms = ", ".join(words for words, applies in more.items() if applies)
    words = [
        weapon.name,
        weapon.dice if weapon.dice != "0" else "",
        weapon.attack_type or f"at {weapon.to_hit}",
    ]
    return " ".join(filter(None, [*words, f"({terms})" if terms else ""]))


def _level(rules: Rules, who: Character) -> Fact:
    if not who.level:
        return Fact("Experience", f"{who.experience:,}" if who.experience else "")
    working = f"level {who.level + 1} is at {experience.needed_for(rules, who.level + 1):,}"
    return Fact("Level", f"{who.level} · {who.experience:,} experience", working)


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
        Fact("Defenses", ", ".join(who.defenses)),
        Fact("Armor", str(who.armor or "")),
        _scores(who),
        _level(rules, who),
        Fact("Powers", ", ".join(each.name for each in who.powers)),
    ]
    return [fact for fact in facts if fact.value]


def sheet(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    worked = derived.of(rules, who).values
    build = [who.alignment, who.sex]
    if who.height:
        build.append(f"{who.height // 12}'{who.height % 12}\"")
    build.append(f"{who.weight} lb")
    if who.age:
        build.append(f"age {who.age}")
    facts = [
        Fact("Build", ", ".join(filter(None, build))),
        _level(rules, who),
        _scores(who),
        _members(who),
    ]
    for name, value in values(rules, who).items():
        text = _FORMATS.get(name, "{}").format(value)
        if worked[name].unconfirmed:
            text += " ?"
        facts.append(Fact(derived.LABELS[name], text, worked[name].working))
        if name == "move":
            rates = derived.other_rates(who).items()
            facts += [Fact("Movement", f"{rate} in", f"with {power}") for power, rate in rates]
    facts += [Fact("Attack", _weapon(each)) for each in derived.arsenal(rules, who)]
    facts.append(Fact("Armor", str(who.armor or "")))
    facts.append(Fact("Defenses", ", ".join(who.defenses)))
    for each in who.powers:
        facts.append(
            Fact(
                "Superpower", each.name + (f" ({each.cost} Power)" if each.cost else ""), each.text
            )
        )
    facts += [
        Fact("Weakness", who.weakness),
        Fact("Training", who.training),
        Fact("Cash", f"${who.cash:,}" if who.cash else ""),
        Fact("Equipment", who.equipment),
    ]
    if any(value.unconfirmed for value in worked.values()):
        facts.append(Fact("?", "rests on an unconfirmed row of the tables"))
    return [fact for fact in facts if fact.value]
