"""A character's card, which is shown in a fight, and their whole sheet with its arithmetic."""

from collections.abc import Mapping

from tracker.api import Fact, Table

from . import derived, experience
from .character import SCORES, Character, Rules, Weapon


def derived_values(rules: Rules, who: Character) -> Table:
    sheet = derived.work_out(rules, who)
    table: Table = {name: sheet[name] for name in derived.STATS}
    return table | {"heal": float(sheet.values["heal"].value), "hth": str(sheet.hth)}


def as_json(rules: Rules, who: Character) -> Table:
    table = derived_values(rules, who)
    if rates := derived.movement_power_rates(who):
        table["other_rates"] = rates
    values = derived.work_out(rules, who).values
    unconfirmed = [name for name, value in values.items() if value.unconfirmed]
    return table | {"power_now": who.power, "unconfirmed": unconfirmed}


def _describe_weapon(weapon: Weapon) -> str:
    terms = [weapon.cost and f"{weapon.cost} Power", weapon.range and f"{weapon.range} in"]
    terms += [weapon.bonus and f"{weapon.bonus:+} to hit", "drains Power" * weapon.drains]
    details = ", ".join(str(each) for each in (*terms, weapon.effect) if each)
    dice = "" if weapon.dice == "0" else weapon.dice
    words = [weapon.name, dice, weapon.attack_type or f"at {weapon.to_hit}"]
    return " ".join(filter(None, [*words, details and f"({details})"]))


def _level_fact(rules: Rules, who: Character) -> Fact:
    if not who.level:
        return Fact("Experience", f"{who.experience:,}" if who.experience else "")
    working = experience.describe_next_level(rules, who.level)
    return Fact("Level", f"{who.level} · {who.experience:,} experience", working)


def _scores_fact(who: Character) -> Fact:
    return Fact("Scores", " ".join(f"{score[0].upper()}{getattr(who, score)}" for score in SCORES))


def _members_fact(who: Character) -> Fact:
    hurt = [f"{each.hp} unconscious" if each.unconscious else str(each.hp) for each in who.members]
    words = f"{who.max_hp} hp; hurt: {', '.join(hurt[:20])}" if hurt else f"{who.max_hp} hp"
    return Fact("Each", words if who.count else "")


def card(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    sheet = derived.work_out(rules, who)
    turn = ["evading"] if who.evading else []
    if who.has_acted:
        turn.append(f"next action costs {rules.action_cost}")
    facts = [
        Fact("Turn", " · ".join(turn)),
        _members_fact(who),
        Fact("Attacks", " · ".join(map(_describe_weapon, derived.all_weapons(rules, who)))),
        Fact("Adds", f"{sheet['accuracy']:+} to hit · {sheet['damage_mod']:+} damage"),
        Fact("Defenses", ", ".join(who.defenses)),
        Fact("Armor", str(who.armor or "")),
        _scores_fact(who),
        _level_fact(rules, who),
        Fact("Powers", ", ".join(each.name for each in who.powers)),
    ]
    return [fact for fact in facts if fact.value]


def sheet(rules: Rules, who: Character, everyone: Mapping[int, Character]) -> list[Fact]:
    worked = derived.work_out(rules, who).values
    build = [who.alignment, who.sex]
    if who.height:
        build.append(f"{who.height // 12}'{who.height % 12}\"")
    build.append(f"{who.weight} lb")
    if who.age:
        build.append(f"age {who.age}")
    facts = [Fact("Build", ", ".join(filter(None, build)))]
    facts += [_level_fact(rules, who), _members_fact(who)]
    facts += [Fact(score.capitalize(), str(getattr(who, score))) for score in SCORES]
    for name, value in derived_values(rules, who).items():
        text = derived.STATS[name].template.format(value)
        if worked[name].unconfirmed:
            text += " ?"
        facts.append(Fact(derived.STATS[name].label, text, worked[name].working))
        if name == "move":
            rates = derived.movement_power_rates(who).items()
            facts += [Fact("Movement", f"{rate} in", f"with {power}") for power, rate in rates]
    facts += [Fact("Attack", _describe_weapon(each)) for each in derived.all_weapons(rules, who)]
    facts.append(Fact("Armor", str(who.armor or "")))
    facts.append(Fact("Defenses", ", ".join(who.defenses)))
    for each in who.powers:
        cost = f" ({each.cost} Power)" if each.cost else ""
        facts.append(Fact("Superpower", each.name + cost, each.text))
    facts += [
        Fact("Initiative", f"{who.initiative_bonus:+}" if who.initiative_bonus else ""),
        Fact("Inventing points", who.inventing_points if who.inventing_points != "0" else ""),
        Fact("Weakness", who.weakness),
        Fact("Training", who.training),
        Fact("Cash", f"${who.cash:,}" if who.cash else ""),
        Fact("Equipment", who.equipment),
    ]
    if any(value.unconfirmed for value in worked.values()):
        facts.append(Fact("?", "rests on an unconfirmed row of the tables"))
    return [fact for fact in facts if fact.value]
