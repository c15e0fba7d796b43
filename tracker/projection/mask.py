"""Replaces secret names in the GM's free text before the players read it."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from tracker.model.text import NUMBERED, isolate_direction, plurals, series_name, singulars

UNSEEN, UNKNOWN = "something", "someone"
_OF = re.compile(r"\bof (the )?$")
_BEFORE_A_NAME = re.compile(r"\b(the|an?|by|of|from|with|for) $")
_LINKING_WORDS = frozenset({"the", "a", "an", "of", "in", "from", "who"})
_POSSESSIVE = re.compile(r" s\b")  # a possessive 's, once it is normalised
_ARTICLE = re.compile(r"\b(the|an?) $")
# Words that are never masked: common ones, and the log's own ("Hit Man" must not mask "hits").
_COMMON_WORDS = """
    action actions against al all an and appeared appears are as at attack attacked attacks away
    badly be began blasted braced broke but by came can cast check corrected cut da damage das day
    days de defense del der destroyed di dice did die down dr du el evaded every experience extra
    failed fell fight fled foes for free from gained game gave got had half has healed held her
    heroes his hit hits holds hour ibn in is it its joined joins la later le leaving left longer
    lost made magic miss missed misses months mr mrs ms new no none now of off on once one or out
    over party passed played points power ran recovered rejoined rest round rounds save session
    several side spell spent split st stand standing stands stayed stepped strong succeeded
    surrendered takes that the this to took tracker turn turned turns twice unconscious up van von
    was went who with woke wounded
"""
_NEVER_MASKED = frozenset(_COMMON_WORDS.split())
# Chinese and Japanese have no spaces, but a change of script ends a word.
_HAN, _KATAKANA = "\u3400-\u9fff\U00020000-\U0003ffff", "\u30a1-\u30ff"
# Not compiled here, because that is slow and most fights have no secret.
_WORD = f"([{_HAN}]+)|[{_KATAKANA}]+|[^ \\d{_HAN}{_KATAKANA}]+"


@lru_cache(maxsize=4096)
def _normalised_letter(letter: str) -> str:
    """Return a letter without case, accent or width. Punctuation becomes a space."""
    kind = unicodedata.category(letter)
    if kind == "Cf":
        return ""
    if kind[0] in "PZC":
        return " "
    # Going through upper case makes the Turkish dotless i equal to the dotted one.
    parts = unicodedata.normalize("NFKD", letter).upper().casefold()
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))


def _normalise(text: str) -> tuple[str, list[int]]:
    """Return a text in the form that is compared, and where each of its letters came from.

    The list of positions has one more entry, for the end of the text.
    """
    letters: list[str] = []
    places = []
    for place, written in enumerate(text):
        for letter in _normalised_letter(written):
            if letter != " " or letters[-1:] != [" "]:
                letters.append(letter)
                places.append(place)
    return "".join(letters), [*places, len(text)]


@lru_cache(maxsize=8192)
def _whole_names(name: str) -> frozenset[str]:
    """Return a name's normalised spellings, with its number and without."""
    return frozenset(_normalise(each)[0].strip() for each in (name, series_name(name))) - {""}


@lru_cache(maxsize=8192)
def _words(name: str) -> frozenset[str]:
    """Return a name's words. Chinese has no spaces, so each end of a run counts as a word too."""
    parts = set()
    for word in re.finditer(_WORD, _normalise(name)[0]):
        parts.add(word[0])
        for cut in range(len(word[1] or "")):
            parts |= {word[0][:cut], word[0][cut:]}
    return frozenset(part for part in parts if len(part) > 1)


def _in_one_word(left: str, right: str) -> bool:
    """Return whether two letters are in one word. In scripts without capitals, we cannot tell."""
    pair = left + right
    return len(pair) == 2 and (pair.isdigit() or all(c.lower() != c.upper() for c in pair))


def _word_end(text: str, start: int, end: int) -> int | None:
    """Return where a match ends, with any plural or case ending, or None if it is mid-word."""
    if _in_one_word(text[start - 1 : start], text[start]):
        return None
    stop = end
    while _in_one_word(text[stop - 1], text[stop : stop + 1]):
        stop += 1
    ending = text[end:stop]
    # In English only a plural ending counts, so that "guarded" does not match "guard".
    if text[start:stop].isascii():
        return stop if ending in ("", "s") or (ending == "es" and end - start > 3) else None
    return stop if len(ending) <= min(3, end - start - 2) or not ending else None


@lru_cache(maxsize=8192)
def _inflected(spellings: frozenset[str]) -> frozenset[str]:
    """Return the spellings with their plurals, and their singulars if long enough to be words."""
    latin = [each for each in spellings if each.isascii() and each[-1].isalpha()]
    many = (form for each in latin for form in plurals(each) if not form.startswith(each))
    one = (form for each in latin for form in singulars(each) if len(form) > 2)
    return spellings | ({*many, *one} - _NEVER_MASKED)


@lru_cache(maxsize=8192)
def _main_words(name: str) -> frozenset[str]:
    """Return a name and its main noun: "Golem" in "Stone Golem", or "Man" in "Man in Black".

    The noun can only be found in English, so in another script every word counts.
    """
    words = list(dropwhile(_LINKING_WORDS.__contains__, _normalise(series_name(name))[0].split()))
    noun = list(takewhile(lambda word: word not in _LINKING_WORDS, words))[-1:]
    return _whole_names(name) | {*noun, *(each for each in _words(name) if not each.isascii())}


def _is_used_as_name(first_letter: str, bare: str, start: int, end: int) -> bool:
    """Return whether a word is used as a name. It is in "by fire", and not in "on fire"."""
    alone = not (bare[:start] + bare[end:]).strip()
    return bool(
        first_letter.isupper()
        or alone
        or _BEFORE_A_NAME.search(bare, 0, start)
        or _POSSESSIVE.match(bare, end)
    )


class _Match(NamedTuple):
    start: int
    end: int
    instead: str


class Mask:
    """Call it with a text, and it returns the text that the players may read."""

    def __init__(
        self,
        covers: Mapping[str, str],
        former: Collection[str],
        shown: Collection[str],
        known: Collection[str],
        read: Mapping[str, str],
    ) -> None:
        """Build the table of replacements.

        Args:
            covers: Each secret name, and what is read in its place.
            former: Names that were replaced. They read as "someone".
            shown: Names that are in sight, and are left alone.
            known: Names that the players know from before, which are left alone too.
            read: How the players read certain texts in an earlier chapter.
        """
        parts, wholes, copies = dict[str, str](), dict[str, str](), dict[str, str]()
        self._disguised: set[str] = set()
        self._results: dict[str, str] = {}
        for name, cover in covers.items():
            series, instead = series_name(name), series_name(cover)
            if NUMBERED.fullmatch(name):
                copies[_normalise(name)[0].strip()] = cover
            if instead == series:  # only its number is a secret
                continue
            self._disguised |= set() if cover == UNSEEN else _whole_names(series)
            for table, spellings in ((parts, _words(series)), (wholes, _whole_names(series))):
                for each in _inflected(spellings):
                    table[each] = instead if table.get(each, instead) == instead else UNKNOWN
        self._whole_names = wholes.keys()
        replaced = {
            it: UNKNOWN for name in former for it in _inflected(_whole_names(name) | _words(name))
        }
        open_names = {each for name in (*shown, *known) for each in _inflected(_whole_names(name))}
        self._secret_words = {*replaced, *parts, *wholes} - open_names - _NEVER_MASKED
        main_words = {it for name in (*covers, *former) for it in _inflected(_main_words(name))}
        self._lesser_words = self._secret_words - main_words
        shown, known = ([self.without_secrets(it) for it in names] for names in (shown, known))
        # Later entries override earlier ones. A spelling that maps to "" is left as it is written.
        self._replacements = {
            **replaced,
            **parts,
            **dict.fromkeys(_NEVER_MASKED, ""),
            **{
                it: ""
                for name in (*shown, *known)
                for it in _inflected(_words(name) | _whole_names(name))
            },
            **wholes,
            **{it: "" for name in shown for it in _inflected(_whole_names(name))},
            **copies,
        }
        self._masks_anything = any(self._replacements.values())
        # A text that is still masked must read as before, or it would link two aliases.
        self._replacements |= {
            spelling: "" if reading == text else reading
            for text, reading in read.items()
            if self._masked(text) != text
            and (spelling := _normalise(text)[0].strip()) not in wholes
        }

    def _matches(self, text: str, bare: str, places: list[int]) -> Iterator[_Match]:
        """Yield the secret names from left to right, taking the longest where several begin."""
        done = masked = 0
        matches = _occurrences(self._replacements, bare)
        for start, end, known in sorted(matches, key=lambda each: (each[0], -len(each[2]))):
            first = text[places[start]]
            if known in self._lesser_words and not _is_used_as_name(first, bare, start, end):
                continue
            if end > done and (instead := self._replacements[known]):
                article = _ARTICLE.search(bare, masked, start)
                yield _Match(article.start() if article else max(start, done), end, instead)
                masked = end
            done = max(done, end)

    def __call__(self, text: str) -> str:
        if not self._masks_anything:
            return text
        if text not in self._results:
            self._results[text] = self._masked(text)
        return self._results[text]

    def _masked(self, text: str) -> str:
        bare, places = _normalise(text)
        found: list[_Match] = []
        for each in self._matches(text, bare, places):
            last = found[-1] if found else None
            if last and last.instead == each.instead and not bare[last.end : each.start].strip():
                found[-1] = last._replace(end=each.end)
            else:
                found.append(each)
        for start, end, instead in reversed(found):
            text = text[: places[start]] + isolate_direction(instead) + text[places[end] :]
        return text

    def without_secrets(self, name: str) -> str:
        """Return a shown name without any secret name in it: "Orsino's Guard" becomes "Guard".

        Putting Orsino's alias there instead would tell the players whose guard it is.
        """
        if not self._secret_words or not self._whole_names.isdisjoint(_whole_names(name)):
            return name
        bare, places = _normalise(name)
        cut = set[int]()
        for start, end, known in _occurrences(self._secret_words, bare):
            of, owns = _OF.search(bare, 0, start), _POSSESSIVE.match(bare, end)
            if of or owns or known in self._disguised or name[places[end] :][:1] in ("'", "’"):
                cut.update(
                    range(places[of.start() if of else start], places[owns.end() if owns else end])
                )
        if not cut:
            return name
        rest = " ".join("".join(it for at, it in enumerate(name) if at not in cut).split())
        rest = rest.strip(" ,-'’")
        return rest if any(map(str.isalpha, rest)) else f"{UNKNOWN.capitalize()} {rest}".strip()


def _occurrences(spellings: Collection[str], bare: str) -> list[tuple[int, int, str]]:
    """Return the start, the end and the spelling of each whole-word match in a normalised text."""
    return [
        (match.start(), end, known)
        for known in spellings
        if known in bare
        for match in re.finditer(re.escape(known), bare)
        if (end := _word_end(bare, *match.span()))
    ]
