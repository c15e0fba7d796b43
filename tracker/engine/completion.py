"""Completing a partly typed command line."""

import re
from collections.abc import Mapping, Sequence

from attrs import frozen

from tracker.commands.parser import phrase
from tracker.commands.parser.phrase import FORCE, quote
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.model.text import fold_name, normalize_keyword
from tracker.model.verb import ExtraPairs, FormState, Kind, Param, Verb
from tracker.rules import from_keys

_LAST_WORD = re.compile(r'((?:(?:"[^"]*"|[^ "])* )*)(.*)', re.DOTALL)


@frozen
class Completions:
    verb: Verb | None
    words: Sequence[str]
    lines: Sequence[str]  # the whole line, with each word in place


def complete_line(line: str, verbs: Mapping[str, Verb], fight: Fight) -> Completions:
    """Return the words that could come next on the line, or that could finish its last word."""
    match = _LAST_WORD.fullmatch(line)
    done, partial = match.groups() if match else ("", line)
    words = [word for word in phrase.split(done) if word.text != FORCE]
    verb = verbs.get(normalize_keyword(words[0].text)) if words else None
    candidates = []
    if verb:
        candidates = _candidates(verb, words[1:], partial, fight)
    elif not words:
        candidates = list(verbs)
    wanted = fold_name(partial.replace('"', ""))
    found = [each for each in candidates if fold_name(each.replace('"', "")).startswith(wanted)]
    lines = [done + each if each.endswith("=") else f"{done}{each} " for each in found]
    return Completions(verb, found, lines)


def _candidates(verb: Verb, words: Sequence[phrase.Word], partial: str, fight: Fight) -> list[str]:
    try:
        values = phrase.read_words(verb, words).values
    except Refusal:
        values = {}

    def choices(param: Param) -> list[str]:
        if param.names_combatants:
            return [quote(who.name, verb) for who in fight.lineup()]
        if not param.choices:
            return []
        return [quote(each) for each in param.choices(FormState(fight, values))]

    key, equals, _ = partial.partition("=")
    if equals:
        param = verb.param(normalize_keyword(key))
        return [f"{key}={each}" for each in choices(param)] if param else []
    positionals = (each for each in verb.params if each.positional)
    places = [each for each in positionals if each.name not in values or each.kind is Kind.WHOS]
    found = choices(places[0]) if places else []
    if any(each.required and each.name not in values for each in places):
        return found
    for each in verb.params:
        if not (each.positional or each.unlisted or each.name in values):
            found.append(each.name if each.value_when_bare else f"{each.name}=")
    if verb.pairs is ExtraPairs.KEYS:
        found += [f"{each.name}=" for each in from_keys.all_keys(fight)]
    elif verb.pairs is ExtraPairs.ROLLS:
        found += [f"{quote(who.name, verb)}=" for who in fight if who.takes_turns]
    return [*found, FORCE]
