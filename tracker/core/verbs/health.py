"""Direct damage and healing, conditions, and the GM's notes."""

from typing import Any

from attrs import evolve

from tracker.core import keys
from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Call
from tracker.core.fight.combatant import Combatant, Condition
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft, Part, Secret, exact
from tracker.core.fight.events import Tone
from tracker.core.language.verb import Asking, Kind, Param, Verb
from tracker.core.refusal import Refusal, pick
from tracker.core.rules import turns
from tracker.core.rules.system import System, system_of
from tracker.core.text import counted, fold
from tracker.core.verbs import params

MOST_CONDITIONS = 200


def outcome(before: Combatant, after: Combatant) -> list[Part]:
    """How someone stands after a change, as the end of a log line."""
    if after.count:
        change = after.standing - before.standing
        if not change:
            return []
        verb = "fell" if change < 0 else "got up"
        left = f"{after.standing:,} of {after.count:,} stand" if after.standing else "none stands"
        return [f" {abs(change):,} {verb}; {left}."]
    points = f"{after.hp}/{after.max_hp}"
    if after.status != before.status:
        return [" ", after, after.is_now, exact(after, f" ({points})"), "."]
    return [exact(after, f" {points} left.")] if after.hp != before.hp else []


def tone_of(before: Combatant, after: Combatant) -> Tone:
    return "fall" if after.bodies < before.bodies else "hit"


def damage(draft: Draft, command: Command) -> None:
    who, amount = draft[command.who("name")], command.number("n")
    require_standing(who)
    hurt = draft.system.hurt(draft.rules, who, amount, command)
    hurt = draft.put(evolve(hurt, taken=who.taken + amount))
    draft.say(
        who,
        " took ",
        exact(who, " ".join([str(amount), *sorted(command.flags), ""])),
        "damage.",
        *outcome(who, hurt),
        working=draft.system.explain(draft.rules, who, amount),
        tone=tone_of(who, hurt),
        loud=f"{amount} damage",
    )


def require_standing(who: Combatant) -> None:
    if who.count and not who.standing:
        raise Refusal(f"None of {who.name} is standing. Pick another target.")


def heal(draft: Draft, command: Command) -> None:
    restore(draft, draft[command.who("name")], command.number("n"))


def restore(draft: Draft, who: Combatant, amount: int) -> None:
    healed = draft.put(system_of(draft.fight).heal(draft, who, amount))
    gain = "" if who.count else f" {healed.hp - who.hp}"
    draft.say(
        who,
        " healed",
        exact(who, gain),
        ".",
        *outcome(who, healed),
        tone="heal",
        loud=f"healed {healed.life - who.life}",
    )


def condition(draft: Draft, command: Command) -> None:
    dice = command.number("bonus") - command.number("penalty")
    new = turns.lasting(
        draft.fight, keys.name(command.text("text")), command.number("rounds"), dice
    )
    afflict(draft, draft[command.who("name")], new)


def afflict(draft: Draft, who: Combatant, new: Condition) -> None:
    others = tuple(each for each in who.conditions if fold(each.text) != fold(new.text))
    if len(others) >= MOST_CONDITIONS:
        raise Refusal(f"{who.name} is at the limit of {MOST_CONDITIONS} conditions. Clear one.")
    draft.put(evolve(who, conditions=(*others, new)))
    replaced = [
        Secret(f" That replaces {old.text}{_terms(draft, old)}.")
        for old in who.conditions
        if old not in others
    ]
    draft.say(who, who.being(new.text), Secret(_terms(draft, new)), ".", *replaced)


def _terms(draft: Draft, condition: Condition) -> str:
    words = f" ({condition.dice:+})" if condition.dice else ""
    if condition.ends_round:
        words += f" for {counted(turns.rounds_left(draft.fight, condition), 'round')}"
    return words


def clear(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    text = pick(
        command.text("text"), (each.text for each in who.conditions), f"condition on {who.name}"
    )
    others = tuple(each for each in who.conditions if each.text != text)
    draft.put(evolve(who, conditions=others))
    draft.say(who, who.being(f"no longer {text}."))


def note(draft: Draft, command: Command) -> None:
    draft.note(f"Note: {command.text('text')}", tone="note")


def roll(draft: Draft, command: Command) -> None:
    pool = Pool.parse(command.text("dice"))
    rolled = draft.dice.roll(Call("dice", None, pool))
    draft.note(f"{pool} rolled {rolled.total}.", str(rolled))


def _conditions(asking: Asking) -> list[str]:
    who = asking.who("name")
    return [each.text for each in who.conditions] if who else []


def _points(help: str) -> tuple[Param, Param]:
    return evolve(params.amount(help), called_by="roll"), Param("roll", Kind.ROLL)


def verbs(system: System[Any, Any]) -> tuple[Verb, ...]:
    return (
        Verb(
            "damage",
            "Damage",
            "Take points off directly; armor is not applied",
            damage,
            (
                params.someone(),
                *_points("9, 5+3 or 2d6; on a group, a blow to one member"),
                *system.damage_options,
            ),
            key="d",
        ),
        Verb(
            "heal",
            "Heal",
            "Give points back, or stand members of a group up",
            heal,
            (params.someone(), *_points("9, 5+3 or 2d6; on a group, how many stand up")),
            key="h",
        ),
        Verb(
            "condition",
            "Condition",
            "Tag someone, for good or for some rounds",
            condition,
            (
                params.someone(),
                params.text("such as prone"),
                Param("rounds", Kind.AMOUNT, "empty: until it is cleared", low=1),
                Param("bonus", Kind.COUNT, "on their rolls while it lasts", high=10, hotkeys="b+"),
                Param("penalty", Kind.COUNT, high=10, hotkeys="p-"),
            ),
            key="c",
        ),
        Verb(
            "clear",
            "Clear a condition",
            "Take a tag off",
            clear,
            (
                params.someone(among=lambda who: who.conditions),
                Param(
                    "text",
                    Kind.TEXT,
                    positional=True,
                    required=True,
                    choices=_conditions,
                    offer=lambda asking: next(iter(_conditions(asking)), ""),
                ),
            ),
            key="C",
        ),
        Verb(
            "note",
            "Note",
            "Write in the log, for the GM alone",
            note,
            (params.text("anything"),),
            key="N",
        ),
        Verb(
            "roll",
            "Roll dice",
            "Roll any dice",
            roll,
            (params.text("such as 3d6+1", "dice"),),
            key="*",
        ),
    )
