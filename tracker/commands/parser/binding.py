"""Converting between a phrase, which holds names and text, and a command, with ids and values."""

from difflib import get_close_matches

from attrs import evolve

from tracker.commands.parser import kinds
from tracker.commands.parser.phrase import Phrase
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.pool import read_roll, write_roll
from tracker.model.dice.rolls import INITIATIVE
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly
from tracker.model.verb import ExtraPairs, Param, TypedValue, Verb


def bind(phrase: Phrase, fight: Fight) -> Command:
    """Turn typed words into a command, or refuse them."""
    command = Command(phrase.verb.name, force=phrase.force)
    for param in phrase.verb.params:
        command = _with_value(command, param, phrase.values.get(param.name, ""), fight)
        if param.required and not command.has(param.name):
            raise Refusal(f"{param.name.upper()} is missing. Write: {phrase.verb.usage}")
    if phrase.verb.pairs is ExtraPairs.ROLLS:
        return _with_initiative_rolls(command, phrase, fight)
    return evolve(command, keys=dict(phrase.pairs))


def _with_value(command: Command, param: Param, typed: TypedValue, fight: Fight) -> Command:
    if param.names_combatants or param.takes_several:  # their refusals quote the name that is wrong
        return kinds.parse(command, param, typed, fight) if typed else command
    if not isinstance(typed, str) or not typed.strip():
        return command
    try:
        return kinds.parse(command, param, typed, fight)
    except Refusal as refusal:
        raise refusal.at(param.label.strip() if param.name == "n" else param.name) from None


def _with_initiative_rolls(command: Command, phrase: Phrase, fight: Fight) -> Command:
    named = set()
    called = [
        (who, roll)
        for name, roll in phrase.pairs.items()
        for who in _find_rollers(phrase, fight, name)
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


def phrase_of(command: Command, verb: Verb, fight: Fight) -> Phrase:
    """Return the words that give a command again. `fight` is the state before the command."""
    values = {param.name: kinds.show(command, param, fight) for param in verb.params}
    pairs = dict(command.keys)
    for (key, who), called in command.rolls.items():
        # After an amendment, the combatant who rolled may never have joined.
        if key == INITIATIVE and who in fight.combatants:
            pairs[fight[who].name] = write_roll(called)
    return Phrase(verb, {name: it for name, it in values.items() if it}, pairs, command.force)


def _find_rollers(phrase: Phrase, fight: Fight, name: str) -> list[Combatant]:
    """Return the combatants named before `=`. An unknown name may be a misspelt option."""
    try:
        return fight.find_all(name)
    except Refusal:
        if close := get_close_matches(name.lower(), [it.name for it in phrase.verb.params], 1):
            raise Refusal(
                f"`{phrase.verb.name}` has no option {quote_briefly(name)}. "
                f"Did you mean `{close[0]}`?"
            ) from None
        raise
