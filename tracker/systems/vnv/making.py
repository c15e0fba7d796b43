"""Making a character: build, scores and powers first, then weight's effect on Agility."""

from tracker.core import keys, limits
from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Call
from tracker.core.fight.command import Command
from tracker.core.keys import Table
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.refusal import Refusal, pick
from tracker.core.verbs import lineup, params
from tracker.systems.vnv import derived
from tracker.systems.vnv.character import SCORES, Rules, Scene
from tracker.systems.vnv.reading import ALIGNMENTS, MOST_SCORE, inches

SCORE_DICE, POWER_DICE = Pool.of(3), Pool.of(1, plus=2)
AGES = range(18, 46)  # when none is given
# What becomes of the weakness, and how many powers that costs.
WEAKNESS = {"none": 0, "kept": 1, "removed": 2}


def agility_change(rules: Rules, weight: int) -> int:
    for most, change in rules.agility_for_weight:
        if weight <= most:
            return change
    return change * (1 + derived.doublings(most, weight))


def _build(draft: Scene, command: Command) -> Table:
    builds = draft.rules.builds
    given = {"height": inches(command.text("height") or 0), "weight": command.number("weight")}

    def fits(sex: str) -> bool:
        return all(
            not value or min(builds[sex][key]) <= value <= max(builds[sex][key])
            for key, value in given.items()
        )

    if command.text("sex"):
        sex = pick(command.text("sex"), builds, "sex")
    else:
        drawn = draft.dice.pick(list(builds))
        sex = next(filter(fits, (drawn, *builds)), drawn)
    table: Table = {"sex": sex, "age": command.number("age") or draft.dice.pick(AGES)}
    for key, unit in (("height", "in"), ("weight", "lb")):
        low, high = min(builds[sex][key]), max(builds[sex][key])
        table[key] = given[key] or draft.dice.pick(range(low, high + 1))
        if not low <= table[key] <= high:
            draft.forbid(
                f"A new {sex} character's {key} is {low} to {high} {unit}, not {table[key]}.",
                "Choose within that",
            )
    return table


def _powers(draft: Scene, command: Command, count: int) -> list[Table]:
    tables = draft.rules.powers
    every = {entry["name"]: entry for table in tables.values() for entry in table}
    found = [
        every[pick(name, every, "power")] for name in keys.many(keys.name)(command.text("picks"))
    ]
    wanted = [pick(name, tables, "table") for name in keys.many(keys.name)(command.text("tables"))]
    for turn in range(count - len(found)):
        table = wanted[turn % len(wanted)] if wanted else draft.dice.pick(list(tables))
        if left := [entry for entry in tables[table] if entry not in found]:
            found.append(draft.dice.pick(left))
    return found


def _apply(draft: Scene, table: Table, entry: Table) -> str:
    effects = []
    for score in (score for score in SCORES if score in entry):
        change = draft.dice.roll(Call("effect", None, entry[score])).total
        table[score] += change
        effects.append(f"{score.capitalize()} {change:+}")
    if "weight" in entry:
        table["weight"] = min(limits.NUMBER, max(1, round(table["weight"] * entry["weight"])))
        effects.append(f"weight ×{derived.decimal(entry['weight'])}")
    if "armor" in entry:
        table["armor"] += entry["armor"]
        effects.append(f"armor {entry['armor']}")
    if "damage" in entry:
        attack = {key: entry[key] for key in ("name", "to_hit", "cost") if key in entry}
        table["weapons"].append(attack | {"damage": str(entry["damage"])})
    return "; ".join(filter(None, [entry.get("text", ""), *effects]))


def new(draft: Scene, command: Command) -> None:
    calls = [Call(score, None, SCORE_DICE, score) for score in SCORES]
    calls.append(Call("powers", None, POWER_DICE, "powers"))
    draft.dice.announce(*calls)
    player = not command.has("npc")
    alignment = keys.one_of(ALIGNMENTS)(command.text("alignment") or "good")
    table: Table = _build(draft, command) | {
        "name": command.text("name"),
        "player": player,
        "alignment": alignment,
    }
    table |= {
        "side": command.text("side") or ("heroes" if alignment == "good" else "foes"),
        "armor": 0,
        "weapons": [],
    }
    fate = pick(command.text("weakness") or "none", WEAKNESS, "choice of weakness")
    *scores, count = (draft.dice.roll(call) for call in calls)
    if not 0 <= count.total <= limits.DICE:
        raise Refusal(f"powers: {count.total} is not from 0 to the limit of {limits.DICE}.")
    working = [f"{call.label} {roll}" for call, roll in zip(calls, (*scores, count), strict=True)]
    table |= {score: roll.total for score, roll in zip(SCORES, scores, strict=True)}
    powers = _powers(draft, command, count.total)
    for _ in range(min(len(powers), WEAKNESS[fate])):
        working.append(f"discards {powers.pop()['name']}")
    table["powers"] = [
        {"name": entry["name"], "text": _apply(draft, table, entry), "move": entry.get("move", 0)}
        for entry in powers
    ]
    if fate == "kept":
        entry = draft.dice.pick(draft.rules.weaknesses)
        table["weakness"] = f"{entry['name']}: {_apply(draft, table, entry)}"
        if "move" in entry:
            slowing = {"name": entry["name"], "text": "the weakness", "move": entry["move"]}
            table["powers"].append(slowing)
    if change := agility_change(draft.rules, table["weight"]):
        table["agility"] += change
        working.append(f"Agility {change:+} for {table['weight']} lb (unconfirmed)")
    table |= {score: max(0, min(MOST_SCORE, table[score])) for score in SCORES}
    lineup.create(draft, command, table, " · ".join(working))


VERBS = (
    Verb(
        "new",
        "New character",
        "Roll up a character and their powers",
        new,
        (
            params.text("", "name"),
            params.one_of("alignment", ALIGNMENTS, "good"),
            Param(
                "sex",
                Kind.WORD,
                "empty: either",
                choices=lambda asking: list(asking.fight.rules.builds),
            ),
            Param("height", Kind.WORD, "inches, or 6'2; empty: any in range"),
            Param("weight", Kind.NUMBER, "pounds, before powers; empty: any in range", low=1),
            Param("age", Kind.NUMBER, low=1),
            *(Param(name, Kind.ROLL) for name in (*SCORES, "powers")),
            params.one_of("weakness", list(WEAKNESS), "none", "kept costs one power; removed, two"),
            Param("tables", Kind.WORD, "to roll on, in turn: powers, devices, skills…"),
            Param("picks", Kind.WORD, "powers rolled at the table, by name", rare=True),
            Param("npc", Kind.FLAG, label="Not a player's", rare=True),
            Param("side", Kind.WORD, "empty: heroes if good, else foes", rare=True),
        ),
        guided=True,
        sections={
            "Who they are": "name alignment sex height weight age",
            "Powers": "weakness tables",
            "The dice": " ".join((*SCORES, "powers")),
            "More": "picks npc side",
        },
        builder_key="c",
        campaign_key="c",
    ),
)
