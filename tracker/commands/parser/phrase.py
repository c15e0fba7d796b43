"""A command in words, as a line or a form gives it. `binding` makes it a `Command`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve, field, frozen

from tracker.model.refusal import Cure, Refusal, no_cure, suggest, suggest_key
from tracker.model.text import brief, in_quotes, keyword, one_line, printable, without_quotes
from tracker.model.verb import Kind, Pairs, Said, Verb

FORCE = "force"
_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_PAIR = re.compile(r'((?:"[^"]*"|[^="])+)=(.*)', re.DOTALL)


@frozen
class Phrase:
    verb: Verb
    values: Mapping[str, Said] = field(factory=dict)
    pairs: Mapping[str, str] = field(factory=dict)
    force: bool = False

    def but(self, **values: Said) -> "Phrase":
        return evolve(self, values={**self.values, **values})

    def __str__(self) -> str:
        """The line that gives this command again."""
        words, in_place = [FORCE, self.verb.name] if self.force else [self.verb.name], True
        places = [param for param in self.verb.params if param.positional]
        for param in self.verb.params:
            said = self.values.get(param.name)
            parts = [said] if isinstance(said, str) else said or ()
            if not said:
                in_place = in_place and not param.positional
            elif param.positional and in_place:
                apart = parts if param is places[-1] else [",".join(parts)]
                words += [quote(part, self.verb) for part in apart]
            elif param.kind is Kind.FLAG:
                words.append(param.name)
            else:
                words.append(f"{param.name}={quote(','.join(parts))}")
        words += [f"{quote(key, self.verb)}={quote(value)}" for key, value in self.pairs.items()]
        return " ".join(words)


class Word(NamedTuple):
    key: str | None
    text: str
    quoted: bool  # which keeps it from being read as one of the verb's own words


def quote(text: str, verb: Verb | None = None) -> str:
    reserved = keyword(text) == FORCE or (verb and verb.param(keyword(text)))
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


def parse(line: str, verbs: Mapping[str, Verb], foreign: Cure = no_cure) -> Phrase:
    """`foreign` may know that an unknown word is another rule system's."""
    words = split(line)
    forced = len(words) > 1 and words[0].text.lower() == FORCE
    if not words:
        raise Refusal("The line is empty. Type a command, such as `next`.")
    first = words[1 if forced else 0]
    name = keyword(first.key or first.text)
    if first.key or name not in verbs:
        cure = foreign(name, "command") or _cure(name, verbs)
        raise Refusal(f"There is no command {brief(name)}. {cure}")
    command = read_words(verbs[name], words[2 if forced else 1 :], foreign)
    return evolve(command, force=True) if forced else command


def _cure(word: str, verbs: Mapping[str, Verb]) -> str:
    titled = [verb.name for verb in verbs.values() if keyword(verb.title) == word]
    return f"Did you mean `{titled[0]}`?" if titled else suggest(word, verbs)


def read_words(verb: Verb, words: Sequence[Word], foreign: Cure = no_cure) -> Phrase:
    values: dict[str, str] = {}
    more_names: list[str] = []
    pairs: dict[str, str] = {}
    force = False
    places = [param for param in verb.params if param.positional]

    if [param.name for param in verb.params] == ["text"]:
        # A note is taken as it is, even if it says "x=1" or "by force".
        texts = (f"{word.key}={word.text}" if word.key else word.text for word in words)
        return Phrase(verb, {"text": " ".join(texts)})
    # "Wall of Force" is a name.
    spelling = str if any(param.kind is Kind.TEXT for param in places) else keyword

    def give(table: dict[str, str], name: str, value: str) -> None:
        if name in table:
            raise Refusal(f"`{name}` is given twice. Keep one.")
        table[name] = value

    for word in words:
        plain = keyword(word.text if word.key is None else word.key)
        option = None if word.quoted else verb.param(plain)
        free = next((param for param in places if param.name not in values), None)
        bare = word.key is None and not word.quoted and not (free and free.required)
        if word.key is not None:
            if option and not (option.positional and verb.pairs is Pairs.KEYS):
                give(values, option.name, word.text)
            elif verb.pairs is not Pairs.NONE:
                give(pairs, word.key, word.text)
            else:
                known = [param.name for param in verb.params]
                cure = foreign(plain, f"option of {verb.name}") or suggest_key(plain, known)
                raise Refusal(f"`{verb.name}` has no option {brief(plain)}. {cure}")
        elif bare and spelling(word.text) == FORCE:
            force = True
        elif bare and option and option.value_when_bare:
            give(values, option.name, option.value_when_bare)
        elif free:
            values[free.name] = word.text
        elif places and places[-1].kind is Kind.TEXT:
            values[places[-1].name] += f" {word.text}"
        elif places and places[-1].takes_several:
            more_names.append(word.text)
        else:
            raise Refusal(
                f"{brief(word.text)} is one word too many. Put a name with spaces in double "
                f"quotes, and write: {verb.usage}"
            )
    names = {places[-1].name: (values[places[-1].name], *more_names)} if more_names else {}
    return Phrase(verb, {**values, **names}, pairs, force)
