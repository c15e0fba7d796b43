"""Between a phrase and a command: names become ids and texts become values, once."""

from difflib import get_close_matches

from attrs import evolve

from tracker.commands.parser.phrase import Phrase
from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.pool import read_roll, split_rolls, write_roll
from tracker.model.dice.rolls import INITIATIVE
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import brief
from tracker.model.verb import Kind, Pairs, Param, Said, Verb

YES = "yes"


def bind(phrase: Phrase, fight: Fight) -> Command:
    command = Command(phrase.verb.name, force=phrase.force)
    for param in phrase.verb.params:
        said = phrase.values.get(param.name, "")
        if param.is_people and said:
            command = evolve(
                command, people={**command.people, param.name: _ids(param, said, fight)}
            )
        elif param.kind is Kind.WORDS and said:
            words = keys.many(keys.name)(said)
            command = evolve(command, lists={**command.lists, param.name: words})
        elif isinstance(said, str) and said.strip():
            try:
                command = _with_value(command, param, said)
            except Refusal as refusal:
                raise refusal.at(param.label.strip() if param.name == "n" else param.name) from None
        if param.required and not command.has(param.name):
            raise Refusal(f"{param.name.upper()} is missing. Write: {phrase.verb.usage}")
    if phrase.verb.pairs is not Pairs.ROLLS:
        return evolve(command, keys=dict(phrase.pairs))
    named = set()
    called = [
        (who, roll) for name, roll in phrase.pairs.items() for who in _rolling(phrase, fight, name)
    ]
    for who, roll in called:
        if who.id in named:
            raise Refusal(f"{who.name} is given two rolls. Keep one.")
        named.add(who.id)
        try:
            if roll:
                command = command.with_roll((INITIATIVE, who.id), read_roll(roll))
        except Refusal as refusal:
            raise refusal.at(f"{who.name}'s {INITIATIVE}") from None
    return command


def _ids(param: Param, said: Said, fight: Fight) -> tuple[int, ...]:
    names = [said] if isinstance(said, str) else said
    if param.kind is Kind.WHO:
        return (fight.find(names[0]).id,)
    return tuple(who.id for name in names for who in fight.find_all(name, param.fits))


def _with_value(command: Command, param: Param, text: str) -> Command:
    name = param.name
    if param.kind in (Kind.NUMBER, Kind.COUNT):
        return command.with_number(name, keys.number(param.low, param.high)(text))
    if param.kind in (Kind.AMOUNT, Kind.DICE):
        return evolve(
            command, amounts={**command.amounts, name: keys.amount(param.low, param.high)(text)}
        )
    if param.kind is Kind.SWITCH:
        return command.with_number(name, 1 if keys.flag(text) else 0)
    if param.kind is Kind.FLAG:
        return evolve(command, flags=command.flags | {name}) if keys.flag(text) else command
    if param.is_roll:
        rolls = enumerate(split_rolls(text) if param.kind is Kind.ROLLS else [text])
        called = {(name, index): read_roll(roll) for index, roll in rolls if roll}
        return evolve(command, rolls={**command.rolls, **called})
    return evolve(command, texts={**command.texts, name: keys.prose(text)})


def phrase_of(command: Command, verb: Verb, fight: Fight) -> Phrase:
    """The words that give a command again, in the fight as it stood before it."""
    figures = (*command.numbers.items(), *command.amounts.items())
    values: dict[str, Said] = {name: str(figure) for name, figure in figures}
    values |= dict.fromkeys(command.flags, YES)
    values |= command.texts
    values |= command.lists
    for param in verb.params:
        those = [fight[who] for who in command.those(param.name)]
        if len(those) > 1:
            values[param.name] = tuple(
                f"/{who.tag}" if "," in who.name else who.name for who in those
            )
        elif those:
            values[param.name] = those[0].name
        elif param.kind is Kind.SWITCH and command.has(param.name):
            values[param.name] = YES if command.number(param.name) else "no"
    pairs = dict(command.keys)
    series: dict[str, dict[int, str]] = {}
    for (key, index), called in command.rolls.items():
        if key != INITIATIVE:
            series.setdefault(key, {})[index] = write_roll(called)
        elif index in fight.combatants:  # an amendment may have kept them out
            pairs[fight[index].name] = write_roll(called)
    for key, rolls in series.items():
        values[key] = "/".join(rolls.get(index, "") for index in range(max(rolls) + 1))
    return Phrase(verb, values, pairs, command.force)


def _rolling(phrase: Phrase, fight: Fight, name: str) -> list[Combatant]:
    """Before `=`, a word that is nobody's name may be a misspelt option."""
    try:
        return fight.find_all(name)
    except Refusal:
        if close := get_close_matches(name.lower(), [it.name for it in phrase.verb.params], 1):
            raise Refusal(
                f"`{phrase.verb.name}` has no option {brief(name)}. Did you mean `{close[0]}`?"
            ) from None
        raise
