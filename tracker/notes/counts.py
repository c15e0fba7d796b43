"""How many there are: "6 bandits", "2d6 rats", "a pair of trolls" or "Wolf x3"."""

import re

from tracker.model.text import singulars
from tracker.notes.lexicon import COMMON

_DICE = r"\d*d\d+(?:[-+x]\d*d?\d+)*|\d+(?:\+\d*d?\d+)+"
IN_DIGITS = rf"(?:{_DICE}|\d{{1,3}}(?:[,_]\d{{3}})+|\d{{1,9}})"
_NUMBER_WORD = "|".join(sorted(COMMON["numbers"], key=len, reverse=True))
IN_WORDS = rf"(?:{_NUMBER_WORD})(?:[- ](?:{_NUMBER_WORD}))?"
VAGUE = re.compile(r"(?:\d+ ?(?:[-–]|to|or) ?\d+|a few|some|several|many) (?=[a-z])", re.IGNORECASE)
_BEFORE = re.compile(rf"({IN_DIGITS})(?: ?[x×])? (?=\S)", re.IGNORECASE)
_WORDS_BEFORE = re.compile(rf"({IN_WORDS}) (?=\S)", re.IGNORECASE | re.ASCII)
_AFTER = re.compile(rf"(?: |(?<=\w)(?=×))[x×] ?({IN_DIGITS})(?= |$)", re.IGNORECASE)


def is_plural(name: str) -> bool:
    return any(singulars(word.casefold())[1:] for word in name.split())


def split_digits(text: str) -> tuple[str, str]:
    """Return the count in digits that a text starts with, which may be empty, and the rest."""
    found = _BEFORE.match(text)
    return (found[1].replace(",", ""), text[found.end() :]) if found else ("", text)


def split_leading(text: str) -> tuple[str, str]:
    """Like `split_digits`, but the count may be in words. "One Eye" is a name."""
    found = _WORDS_BEFORE.match(text)
    if not found or not (
        is_plural(rest := text[found.end() :]) or found[1].islower() or rest.islower()
    ):
        return split_digits(text)
    first, *others = (
        COMMON["numbers"][it] for it in re.findall(rf"\b(?:{_NUMBER_WORD})\b", found[1].lower())
    )
    for number in others:  # "twenty-five" is a sum, and "two dozen" is a product
        first = first + number if number < first else first * number
    return str(first), rest


def split(text: str) -> tuple[str, str]:
    """Like `split_leading`, but the count may also follow the name."""
    count, rest = split_leading(text)
    if count or not (after := _AFTER.search(text)):
        return count, rest
    return after[1].replace(",", ""), text[: after.start()] + text[after.end() :]
