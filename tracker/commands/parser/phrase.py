"""Splitting a command line into a phrase, and writing a phrase as a line again.

`shlex` cannot do the splitting, because a doubled quote mark stands for a quote mark here, and the
parser has to know which words were quoted.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tracker.model.refusal import OtherGameHint, Refusal, no_hint, suggest, suggest_key
from tracker.model.text import (
    in_quotes,
    normalize_keyword,
    one_line,
    printable,
    quote_briefly,
    without_quotes,
)
from tracker.model.verb import ExtraPairs, Kind, TypedValue, Verb

FORCE = "force"
_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_PAIR = re.compile(r'((?:"[^"]*"|[^="])+)=(.*)', re.DOTALL)


class Phrase(NamedTuple):
    """A command as text: its verb, and what was typed for each parameter on a line or in a form."""

    verb: Verb
    values: Mapping[str, TypedValue] = {}
    pairs: Mapping[str, str] = {}
    force: bool = False

    def with_values(self, **values: TypedValue) -> "Phrase":
        return self._replace(values={**self.values, **values})

    def __str__(self) -> str:
        """Return the line that parses to this phrase."""
        words, in_place = [FORCE, self.verb.name] if self.force else [self.verb.name], True
        positionals = [param for param in self.verb.params if param.positional]
        for param in self.verb.params:
            typed = self.values.get(param.name)
            parts = [typed] if isinstance(typed, str) else typed or ()
            if not typed:
                in_place = in_place and not param.positional
            elif param.positional and in_place:
                apart = parts if param is positionals[-1] else [",".join(parts)]
                words += [quote(part, self.verb) for part in apart]
            elif param.kind is Kind.FLAG:
                words.append(param.name)
            else:
                words.append(f"{param.name}={quote(','.join(parts))}")
        words += [f"{quote(key, self.verb)}={quote(value)}" for key, value in self.pairs.items()]
        return " ".join(words)


class Word(NamedTuple):
    """One word of a line. For `key=text` it has a key, and otherwise the key is None."""

    key: str | None
    text: str
    quoted: bool  # a quoted word is never read as a flag, an option or `force`


def quote(text: str, verb: Verb | None = None) -> str:
    """Return the text as one word of a line, in quotes if it would otherwise be misread."""
    reserved = normalize_keyword(text) == FORCE or (verb and verb.param(normalize_keyword(text)))
    if text and not reserved and not re.search(r'[\s"=“”]', text):
        return text
    return in_quotes(text)


def split(line: str) -> list[Word]:
    line = printable(line)
    if '"' not in line:
        line = line.replace("“", '"').replace("”", '"')
    if line.count('"') % 2:
        raise Refusal('A double quote is not closed. Add the other ".')
    words = []
    for word in _WORD.findall(line):
        pair = _PAIR.fullmatch(word)
        key = without_quotes(pair[1]) if pair else None
        words.append(Word(key, without_quotes(pair[2] if pair else word), word.startswith('"')))
    return words


def is_blank(line: str) -> bool:
    return one_line(line)[:1] in ("", "#")


def parse(line: str, verbs: Mapping[str, Verb], foreign: OtherGameHint = no_hint) -> Phrase:
    """Parse a line, or refuse it. `foreign` gives a hint for a word from another game."""
    words = split(line)
    forced = len(words) > 1 and words[0].text.lower() == FORCE
    if not words:
        raise Refusal("The line is empty. Type a command, such as `next`.")
    first = words[1 if forced else 0]
    name = normalize_keyword(first.key or first.text)
    if first.key or name not in verbs:
        advice = foreign(name, "command") or _hint_for_unknown_verb(name, verbs)
        raise Refusal(f"There is no command {quote_briefly(name)}. {advice}")
    command = read_words(verbs[name], words[2 if forced else 1 :], foreign)
    return command._replace(force=True) if forced else command


def _hint_for_unknown_verb(word: str, verbs: Mapping[str, Verb]) -> str:
    titled = [verb.name for verb in verbs.values() if normalize_keyword(verb.title) == word]
    return f"Did you mean `{titled[0]}`?" if titled else suggest(word, verbs)


def _read_free_text(verb: Verb, words: Sequence[Word]) -> Phrase:
    """Take a note as it is, even if it says "x=1" or "by force". Only a switch is picked out."""
    switches, texts = {}, []
    for word in words:
        option = verb.param(normalize_keyword(word.key)) if word.key and not word.quoted else None
        if option and option.kind is Kind.SWITCH:
            switches[option.name] = word.text
        else:
            texts.append(f"{word.key}={word.text}" if word.key else word.text)
    return Phrase(verb, {"text": " ".join(texts), **switches})


def read_words(verb: Verb, words: Sequence[Word], foreign: OtherGameHint = no_hint) -> Phrase:
    """Assign the words that follow the verb to its parameters."""
    values: dict[str, str] = {}
    more_names: list[str] = []
    pairs: dict[str, str] = {}
    force = False
    positionals = [param for param in verb.params if param.positional]

    if [param.name for param in verb.params if param.kind is not Kind.SWITCH] == ["text"]:
        return _read_free_text(verb, words)
    # In free text only a lower-case `force` counts, so that "Wall of Force" can be a name.
    spelling = str if any(param.kind is Kind.TEXT for param in positionals) else normalize_keyword

    def set_once(table: dict[str, str], name: str, value: str) -> None:
        if name in table:
            raise Refusal(f"`{name}` is given twice. Keep one.")
        table[name] = value

    for word in words:
        plain = normalize_keyword(word.text if word.key is None else word.key)
        option = None if word.quoted else verb.param(plain)
        free = next((param for param in positionals if param.name not in values), None)
        bare = word.key is None and not word.quoted and not (free and free.required)
        if word.key is not None:
            if option and not (option.positional and verb.pairs is ExtraPairs.KEYS):
                set_once(values, option.name, word.text)
            elif verb.pairs is not ExtraPairs.NONE:
                set_once(pairs, word.key, word.text)
            else:
                known = [param.name for param in verb.params]
                advice = foreign(plain, f"option of {verb.name}") or suggest_key(plain, known)
                raise Refusal(f"`{verb.name}` has no option {quote_briefly(plain)}. {advice}")
        elif bare and spelling(word.text) == FORCE:
            force = True
        elif bare and option and option.value_when_bare:
            set_once(values, option.name, option.value_when_bare)
        elif free:
            values[free.name] = word.text
        elif positionals and positionals[-1].kind is Kind.TEXT:
            values[positionals[-1].name] += f" {word.text}"
        elif positionals and positionals[-1].takes_several:
            more_names.append(word.text)
        else:
            raise Refusal(
                f"{quote_briefly(word.text)} is one word too many. Put a name with spaces in "
                f"double quotes, and write: {verb.usage}"
            )
    phrase = Phrase(verb, values, pairs, force)
    if more_names:
        last = positionals[-1].name
        return phrase.with_values(**{last: (values[last], *more_names)})
    return phrase
