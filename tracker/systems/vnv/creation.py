"""Making a character: build, scores and powers first, then weight's effect on Agility."""

from attrs import evolve

from tracker.commands import lineup, params
from tracker.model import keys, limits
from tracker.model.combatant import NOBODY
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.keys import Table
from tracker.model.refusal import Refusal, pick
from tracker.model.teams import HEROES
from tracker.model.verb import Kind, Mode, Param, Verb
from tracker.rules import to_keys
from tracker.systems.vnv import derived, powers, units
from tracker.systems.vnv.character import SCORES, Character, Power, Scene
from tracker.systems.vnv.file_keys import ALIGNMENTS

SCORE_DICE, POWER_DICE = Pool.of(3), Pool.of(1, plus=2)
AGES = range(18, 46)  # when none is given
# What becomes of the weakness, and how many powers that costs.
WEAKNESS = {"none": 0, "kept": 1, "removed": 2}
DISCARDS = ("discard", "discard_too")


def _build(draft: Scene, command: Command) -> Table:
    builds = draft.rules.builds
    given = {
        "height": units.inches(command.text("height") or 0),
        "weight": units.pounds(1, limits.NUMBER)(command.text("weight"))
        if command.has("weight")
        else 0,
    }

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


def _discard(draft: Scene, name: str, rolled: list[Table], nth: int) -> Table:
    """The player's choice, by its place in the list."""
    choices = "".join(
        f"{n}. {it['name']}: {it.get('text', '')}\n" for n, it in enumerate(rolled, 1)
    )
    player, most = Character(id=NOBODY, name=name, player=True), Pool(plus=len(rolled))
    call = Call(
        DISCARDS[nth],
        player,
        most,
        "discards",
        later=True,
        choice=True,
        context=choices,
        default="the last",
    )
    if not 1 <= (chosen := draft.dice.roll(call).total) <= len(rolled):
        raise Refusal(
            f"There is no power {chosen} to discard. Give a number from 1 to {len(rolled)}."
        )
    return rolled.pop(chosen - 1)


def new(draft: Scene, command: Command) -> None:
    calls = [Call(score, None, SCORE_DICE, score) for score in SCORES]
    calls.append(Call("powers", None, POWER_DICE, "powers"))
    draft.dice.announce(*calls)
    player = not command.has("npc")
    alignment = keys.one_of(ALIGNMENTS)(command.text("alignment") or "good")
    table: Table = _build(draft, command) | {
        "name": keys.name(command.text("name")),
        "player": player,
        "alignment": alignment,
    }
    if side := command.text("side") or (HEROES if alignment == "good" and not player else ""):
        table["side"] = side
    fate = pick(command.text("weakness") or "none", WEAKNESS, "choice of weakness")
    *scores, count = (draft.dice.roll(call) for call in calls)
    if not 0 <= count.total <= limits.DICE:
        raise Refusal(f"powers: {count.total} is not from 0 to the limit of {limits.DICE}.")
    working = [f"{call.label} {roll}" for call, roll in zip(calls, (*scores, count), strict=True)]
    table |= {score: roll.total for score, roll in zip(SCORES, scores, strict=True)}
    rolled = _powers(draft, command, count.total)
    for nth in range(min(len(rolled), WEAKNESS[fate])):
        working.append(f"discards {_discard(draft, table['name'], rolled, nth)['name']}")
    who = Character(id=NOBODY, level=1, **table)
    for entry in rolled:
        who = powers.gain(draft, who, entry)
    if fate == "kept":
        who = powers.gain(draft, who, draft.dice.pick(draft.rules.weaknesses))
        *kept, weakness = who.powers
        slowing = [Power(weakness.name, "the weakness", weakness.move)] if weakness.move else []
        who = evolve(who, powers=(*kept, *slowing), weakness=f"{weakness.name}: {weakness.text}")
    if change := derived.agility_for(draft.rules, who.weight):
        who = evolve(who, agility=who.agility + change)
        working.append(f"Agility {change:+} for {who.weight} lb (unconfirmed)")
    lineup.create(
        draft,
        command,
        to_keys.describe(draft.fight, powers.within_limits(who)),
        " · ".join(working),
    )


VERBS = (
    Verb(
        "new",
        "New character",
        "Roll up a character and their powers, or paste a printed sheet",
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
            Param("weight", Kind.WORD, "pounds, before powers; empty: any in range"),
            Param("age", Kind.NUMBER, low=1),
            *(Param(name, Kind.ROLL) for name in (*SCORES, "powers", *DISCARDS)),
            params.one_of("weakness", list(WEAKNESS), "none", "kept costs one power; removed, two"),
            Param("tables", Kind.WORD, "to roll on, in turn: powers, devices, skills…"),
            Param("picks", Kind.WORD, "powers rolled at the table, by name", rare=True),
            Param("npc", Kind.FLAG, label="Not a player's", rare=True),
            Param("side", Kind.WORD, "empty: with the players if a player's or good", rare=True),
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
        makes_character=True,
        short_title="Character",
        footer={Mode.BUILDER: 1},
    ),
)
