"""The verb that rolls up a character: build, scores, powers, and weight's effect on Agility."""

from attrs import evolve

from tracker.api import (
    Call,
    Command,
    Kind,
    Param,
    Pool,
    Refusal,
    Table,
    keys,
    limits,
    params,
    steps,
    verbs,
)
from tracker.api.text import match_name

from . import derived, powers, units
from .character import ALIGNMENTS, SCORES, Character, Draft, Power

SCORE_DICE, POWER_DICE = Pool.of(3), Pool.of(1, plus=2)
AGES = range(18, 46)  # an age is picked from these when none is given
# What the player can do about a weakness, and how many powers each choice discards.
WEAKNESS_COSTS = {"none": 0, "kept": 1, "removed": 2}
DISCARDS = ("discard", "discard_too")


def _choose_build(draft: Draft, command: Command) -> Table:
    """Return sex, age, height and weight. Any that was not given is picked at random."""
    builds = draft.rules.builds
    given = {"height": units.read_inches(command.text("height") or 0), "weight": 0}
    if command.has("weight"):
        given["weight"] = units.WEIGHT(command.text("weight"))

    def fits(sex: str) -> bool:
        return all(
            not value or min(builds[sex][key]) <= value <= max(builds[sex][key])
            for key, value in given.items()
        )

    if command.text("sex"):
        sex = match_name(command.text("sex"), builds, "sex")
    else:
        drawn = draft.dice.pick(list(builds))
        sex = next(filter(fits, (drawn, *builds)), drawn)
    table: Table = {"sex": sex, "age": command.number("age") or draft.dice.pick(AGES)}
    for key, unit in (("height", "in"), ("weight", "lb")):
        low, high = min(builds[sex][key]), max(builds[sex][key])
        table[key] = given[key] or draft.dice.pick(range(low, high + 1))
        if not low <= table[key] <= high:
            refusal = f"A new {sex} character's {key} is {low} to {high} {unit}, not {table[key]}."
            draft.forbid(refusal, "Choose within that")
    return table


def _roll_powers(draft: Draft, command: Command, count: int) -> list[Table]:
    """Return the powers that were picked by name, and roll the rest on the chosen tables."""
    tables, read_names = draft.rules.powers, keys.list_of(keys.name)
    every = {entry["name"]: entry for table in tables.values() for entry in table}
    found = [every[match_name(it, every, "power")] for it in read_names(command.text("picks"))]
    chosen = [match_name(it, tables, "table") for it in read_names(command.text("tables"))]
    for turn in range(count - len(found)):
        table = chosen[turn % len(chosen)] if chosen else draft.dice.pick(list(tables))
        if left := [entry for entry in tables[table] if entry not in found]:
            found.append(draft.dice.pick(left))
    return found


def _discard_power(draft: Draft, name: str, rolled: list[Table], nth: int) -> Table:
    """Ask the player for the number of a power, take it out of `rolled`, and return it."""
    menu = "".join(f"{n}. {it['name']}: {it.get('text', '')}\n" for n, it in enumerate(rolled, 1))
    player, last = Character(id=0, name=name, player=True), len(rolled)
    call = Call(DISCARDS[nth], player, Pool(plus=last), "discards", later=True, choice=True)
    chosen = draft.dice.roll(evolve(call, context=menu, default="the last")).total
    if not 1 <= chosen <= last:
        raise Refusal(f"There is no power {chosen} to discard. Give a number from 1 to {last}.")
    return rolled.pop(chosen - 1)


def create_character(draft: Draft, command: Command) -> None:
    """Add a character whose scores and powers are rolled."""
    calls = [Call(score, None, SCORE_DICE, score) for score in SCORES]
    calls.append(Call("powers", None, POWER_DICE, "powers"))
    draft.dice.announce(*calls)
    player = not command.has("npc")
    alignment = keys.one_of(ALIGNMENTS)(command.text("alignment") or "good")
    table = _choose_build(draft, command)
    table |= {"name": keys.name(command.text("name")), "player": player, "alignment": alignment}
    if side := command.text("side") or ("heroes" if alignment == "good" and not player else ""):
        table["side"] = side
    choice = match_name(command.text("weakness") or "none", WEAKNESS_COSTS, "choice of weakness")
    *scores, count = (draft.dice.roll(call) for call in calls)
    if not 0 <= count.total <= limits.DICE:
        raise Refusal(f"powers: {count.total} is not from 0 to the limit of {limits.DICE}.")
    working = [f"{call.label} {roll}" for call, roll in zip(calls, (*scores, count), strict=True)]
    table |= {score: roll.total for score, roll in zip(SCORES, scores, strict=True)}
    rolled = _roll_powers(draft, command, count.total)
    for nth in range(min(len(rolled), WEAKNESS_COSTS[choice])):
        working.append(f"discards {_discard_power(draft, table['name'], rolled, nth)['name']}")
    who = Character(id=0, level=1, **table)
    for entry in rolled:
        who = powers.gain(draft, who, entry)
    if choice == "kept":
        who = powers.gain(draft, who, draft.dice.pick(draft.rules.weaknesses))
        *kept, weakness = who.powers
        slowing = [Power(weakness.name, "the weakness", weakness.move)] if weakness.move else []
        who = evolve(who, powers=(*kept, *slowing), weakness=f"{weakness.name}: {weakness.text}")
    if change := derived.agility_change_for_weight(draft.rules, who.weight):
        who = evolve(who, agility=who.agility + change)
        working.append(f"Agility {change:+} for {who.weight} lb (unconfirmed)")
    table = steps.keys_of(draft.fight, powers.within_limits(who))
    if not side:
        table.pop("side", None)  # so that a hero joins the other players
    steps.add_combatant(draft, command, table, " · ".join(working))


NEW = verbs.new_character(
    "Roll up a character and their powers, or paste a printed sheet",
    create_character,
    (
        params.text("", "name"),
        params.one_of("alignment", ALIGNMENTS, "good"),
        Param("sex", Kind.WORD, "empty: either", choices=lambda form: [*form.fight.rules.builds]),
        Param("height", Kind.WORD, "inches, or 6'2; empty: any in range"),
        Param("weight", Kind.WORD, "pounds, before powers; empty: any in range"),
        Param("age", Kind.NUMBER, low=1),
        *(Param(name, Kind.ROLL) for name in (*SCORES, "powers", *DISCARDS)),
        params.one_of(
            "weakness", list(WEAKNESS_COSTS), "none", "kept costs one power; removed, two"
        ),
        Param("tables", Kind.WORD, "to roll on, in turn: powers, devices, skills…"),
        Param("picks", Kind.WORD, "powers rolled at the table, by name", rare=True),
        Param("npc", Kind.FLAG, label="Not a player's", rare=True),
        Param("side", Kind.WORD, "empty: with the players if a player's or good", rare=True),
    ),
    sections={
        "Who they are": "name alignment sex height weight age",
        "Powers": "weakness tables",
        "The dice": " ".join((*SCORES, "powers")),
        "More": "picks npc side",
    },
)
