"""Helpers for text that users type: cleaning it, comparing it, and putting it into messages."""

import re
import unicodedata
from functools import lru_cache

# Control characters, lone surrogates, and the marks that reverse the direction of a line.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_BLANKS = re.compile("[\t\x0b\x0c\r\u2028\u2029]")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_ACCENTS = re.compile("[\u0300-\u036f\u200b\u2060\ufeff]")  # and spaces of no width
_STROKES = str.maketrans("øłđħı", "oldhi")  # accents that Unicode does not take apart
QUOTED = r'"(?:[^"]|"")*"'
NUMBERED = re.compile(r"(.+) (\d{1,9})")
_SPELLINGS = {"armour": "armor", "defence": "defense"}
_PLURAL_ENDINGS = (  # each with the ending of its singular
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("ves", "fe"),
    ("men", "man"),
    ("mice", "mouse"),
    ("lice", "louse"),
    ("geese", "goose"),
    ("oxen", "ox"),
    ("children", "child"),
    ("people", "person"),
    ("i", "us"),
    ("ae", "a"),
)


def printable(text: str) -> str:
    """Remove control characters, which a terminal would obey instead of showing. Keep newlines."""
    if text.isprintable():
        return text
    return _BLANKS.sub(" ", _UNSAFE.sub("", text.replace("\r\n", "\n")))


def printable_with_tabs(text: str) -> str:
    return "\t".join(map(printable, text.split("\t")))


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(printable(text).split()))


def is_visible(text: str) -> bool:
    return any(
        unicodedata.category(each)[0] not in "CZM" and each not in _BLANK_LETTERS for each in text
    )


def fold_name(text: str) -> str:
    """Return a name without letter case or accents, for comparing it with others."""
    text = one_line(text).casefold()
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(_STROKES)
    return unicodedata.normalize("NFC", bare)


@lru_cache(maxsize=4096)  # every file repeats the same few hundred keys
def normalize_keyword(text: str) -> str:
    """Return the standard spelling of a key or command word: "Hit Points" becomes "hit_points"."""
    # Drop the full stops of abbreviations, as in "Dmg. Mod."
    word = re.sub(r"(?<=[a-z])\.(?: |$)", " ", fold_name(unicodedata.normalize("NFKC", text)))
    word = re.sub("[ -]", "_", word.strip())
    for british, american in _SPELLINGS.items():
        word = word.replace(british, american)
    return word


def quote_briefly(value: object) -> str:
    """Return a value in double quotes for a message, cut short if it is long."""
    text = one_line(str(value)[:200])
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def in_quotes(text: str) -> str:
    """Put text in double quotes. A quote mark inside is doubled, as in a spreadsheet."""
    return '"' + text.replace('"', '""') + '"'


def without_quotes(text: str) -> str:
    """Undo `in_quotes`, for each quoted part of the text."""
    return re.sub(QUOTED, lambda match: match[0][1:-1].replace('""', '"'), text)


def with_count(number: int, one: str, many: str = "") -> str:
    """Return a number with its noun, as in "1 round" or "3 rounds"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def join_words(words: list[str], last: str = "and", most: int = 12) -> str:
    """Join words as in "a, b and c". A long list ends with "and 5 more"."""
    if len(words) > most + 1:  # "1 more" is no shorter than the word itself
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def singulars(word: str) -> list[str]:
    """Return the word itself, and each word that it could be the plural of."""
    endings = ((many, one) for many, one in _PLURAL_ENDINGS if word.endswith(many))
    return [word, *(word.removesuffix(many) + one for many, one in endings)]


def plurals(word: str) -> list[str]:
    """Return each word that could be the plural of this one."""
    return [word.removesuffix(one) + many for many, one in _PLURAL_ENDINGS if word.endswith(one)]


def isolate_direction(name: str) -> str:
    """Wrap a right-to-left name in Unicode isolates, so it does not reorder the text around it."""
    if name.isascii() or {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, name)):
        return name
    return f"\u2068{name}\u2069"


def series_name(name: str) -> str:
    """Return a name without its number: "Orc 2" becomes "Orc"."""
    return match[1] if (match := NUMBERED.fullmatch(name)) else name
