"""Secret names, taken out of the GM's free text before the players read it."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from tracker.model.text import NUMBERED, isolated, plurals, series_name, singulars

UNSEEN, UNKNOWN = "something", "someone"
_OF = re.compile(r"\bof (the )?$")
_BEFORE_A_NAME = re.compile(r"\b(the|an?|by|of|from|with|for) $")
_LINKS = frozenset({"the", "a", "an", "of", "in", "from", "who"})
_OWNS = re.compile(r" s\b")  # what is left of an apostrophe and an s
_ARTICLE = re.compile(r"\b(the|an?) $")
# Words that give no name away: small ones, and the log's own ("Hit Man" must not mask "hits").
_PLAIN_WORDS = """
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
_PLAIN = frozenset(_PLAIN_WORDS.split())
# Chinese and Japanese have no spaces, but a change of script ends a word.
_HAN, _KATAKANA = "\u3400-\u9fff\U00020000-\U0003ffff", "\u30a1-\u30ff"
_WORD = (
    f"([{_HAN}]+)|[{_KATAKANA}]+|[^ \\d{_HAN}{_KATAKANA}]+"  # slow to compile, so left till used
)


@lru_cache(maxsize=4096)
def _bare(letter: str) -> str:
    """Without case, accent or width. Punctuation is a space, and what cannot be seen is gone."""
    kind = unicodedata.category(letter)
    if kind == "Cf":
        return ""
    if kind[0] in "PZC":
        return " "
    # By way of capitals, where the Turkish dotless i meets the dotted one.
    parts = unicodedata.normalize("NFKD", letter).upper().casefold()
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))


def _spelling(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and where each letter of that, and its end, are in the text."""
    letters: list[str] = []
    places = []
    for place, written in enumerate(text):
        for letter in _bare(written):
            if letter != " " or letters[-1:] != [" "]:
                letters.append(letter)
                places.append(place)
    return "".join(letters), [*places, len(text)]


@lru_cache(maxsize=8192)
def _wholes(name: str) -> frozenset[str]:
    """A name, with its number and without."""
    return frozenset(_spelling(each)[0].strip() for each in (name, series_name(name))) - {""}


@lru_cache(maxsize=8192)
def _parts(name: str) -> frozenset[str]:
    """A name's words. Chinese characters run together, so either end of a run is one too."""
    parts = set()
    for word in re.finditer(_WORD, _spelling(name)[0]):
        parts.add(word[0])
        for cut in range(len(word[1] or "")):
            parts |= {word[0][:cut], word[0][cut:]}
    return frozenset(part for part in parts if len(part) > 1)


def _joined(left: str, right: str) -> bool:
    """Whether two letters are of one word. Scripts without capitals attach words to each other."""
    pair = left + right
    return len(pair) == 2 and (pair.isdigit() or all(c.lower() != c.upper() for c in pair))


def _word_end(text: str, start: int, end: int) -> int | None:
    """Where a match ends, with a plural or a case ending. None if it is inside another word."""
    if _joined(text[start - 1 : start], text[start]):
        return None
    stop = end
    while _joined(text[stop - 1], text[stop : stop + 1]):
        stop += 1
    ending = text[end:stop]
    # An English word takes few endings, and "guarded" is no guard.
    if text[start:stop].isascii():
        return stop if ending in ("", "s") or (ending == "es" and end - start > 3) else None
    return stop if len(ending) <= min(3, end - start - 2) or not ending else None


@lru_cache(maxsize=8192)
def _forms(spellings: frozenset[str]) -> frozenset[str]:
    """With their plurals, and their singulars where those are long enough to be words."""
    latin = [each for each in spellings if each.isascii() and each[-1].isalpha()]
    many = (form for each in latin for form in plurals(each) if not form.startswith(each))
    one = (form for each in latin for form in singulars(each) if len(form) > 2)
    return spellings | ({*many, *one} - _PLAIN)


@lru_cache(maxsize=8192)
def _main_words(name: str) -> frozenset[str]:
    """The whole name, and its noun: "Golem" of "Stone Golem", and "Man" of "The Man in Black".

    Only in English is that known, so in another script every word counts.
    """
    words = list(dropwhile(_LINKS.__contains__, _spelling(series_name(name))[0].split()))
    noun = list(takewhile(lambda word: word not in _LINKS, words))[-1:]
    return _wholes(name) | {*noun, *(each for each in _parts(name) if not each.isascii())}


def _names_someone(first_letter: str, bare: str, start: int, end: int) -> bool:
    """Whether a word stands as a name would. In "on fire" it does not, and in "by fire" it may."""
    alone = not (bare[:start] + bare[end:]).strip()
    return bool(
        first_letter.isupper()
        or alone
        or _BEFORE_A_NAME.search(bare, 0, start)
        or _OWNS.match(bare, end)
    )


class _Found(NamedTuple):
    start: int
    end: int
    instead: str


class Mask:
    """What the players read in place of a text."""

    def __init__(
        self,
        covers: Mapping[str, str],
        former: Collection[str],
        shown: Collection[str],
        known: Collection[str],
        read: Mapping[str, str],
    ) -> None:
        """`covers` says what stands for each secret name, and a `former` name is "someone". Names
        that are `shown` now or `known` from before stay. `read` has how some texts read before."""
        parts, wholes, copies = dict[str, str](), dict[str, str](), dict[str, str]()
        self._disguised: set[str] = set()
        self._results: dict[str, str] = {}
        for name, cover in covers.items():
            series, instead = series_name(name), series_name(cover)
            if NUMBERED.fullmatch(name):
                copies[_spelling(name)[0].strip()] = cover
            if instead == series:  # only its number is a secret
                continue
            self._disguised |= set() if cover == UNSEEN else _wholes(series)
            for table, spellings in ((parts, _parts(series)), (wholes, _wholes(series))):
                for each in _forms(spellings):
                    table[each] = instead if table.get(each, instead) == instead else UNKNOWN
        self._wholes = wholes.keys()
        replaced = {it: UNKNOWN for name in former for it in _forms(_wholes(name) | _parts(name))}
        open_names = {each for name in (*shown, *known) for each in _forms(_wholes(name))}
        self._owners = {*replaced, *parts, *wholes} - open_names - _PLAIN
        main_words = {it for name in (*covers, *former) for it in _forms(_main_words(name))}
        self._lesser_words = self._owners - main_words
        shown, known = ([self.in_a_name(it) for it in names] for names in (shown, known))
        # Later lines overrule earlier ones. What maps to nothing stays as it is written.
        self._instead = {
            **replaced,
            **parts,
            **dict.fromkeys(_PLAIN, ""),
            **{it: "" for name in (*shown, *known) for it in _forms(_parts(name) | _wholes(name))},
            **wholes,
            **{it: "" for name in shown for it in _forms(_wholes(name))},
            **copies,
        }
        self._masks_anything = any(self._instead.values())
        # While a text is still masked it reads as it did, or it would link two disguises.
        self._instead |= {
            spelling: "" if reading == text else reading
            for text, reading in read.items()
            if self._masked(text) != text and (spelling := _spelling(text)[0].strip()) not in wholes
        }

    def _matches(self, text: str, bare: str, places: list[int]) -> Iterator[_Found]:
        """From left to right, and the longest where several begin at one place."""
        done = masked = 0
        matches = _occurrences(self._instead, bare)
        for start, end, known in sorted(matches, key=lambda each: (each[0], -len(each[2]))):
            if known in self._lesser_words and not _names_someone(
                text[places[start]], bare, start, end
            ):
                continue
            if end > done and (instead := self._instead[known]):
                article = _ARTICLE.search(bare, masked, start)
                yield _Found(article.start() if article else max(start, done), end, instead)
                masked = end
            done = max(done, end)

    def __call__(self, text: str) -> str:
        if not self._masks_anything:
            return text
        if text not in self._results:
            self._results[text] = self._masked(text)
        return self._results[text]

    def _masked(self, text: str) -> str:
        bare, places = _spelling(text)
        found: list[_Found] = []
        for each in self._matches(text, bare, places):
            last = found[-1] if found else None
            if last and last.instead == each.instead and not bare[last.end : each.start].strip():
                found[-1] = last._replace(end=each.end)
            else:
                found.append(each)
        for start, end, instead in reversed(found):
            text = text[: places[start]] + isolated(instead) + text[places[end] :]
        return text

    def in_a_name(self, name: str) -> str:
        """A name in sight, without a disguised name or a secret owner: "Orsino's Guard" is "Guard".

        To put the alias there would tell whose guard it is.
        """
        if not self._owners or not self._wholes.isdisjoint(_wholes(name)):
            return name
        bare, places = _spelling(name)
        cut = set[int]()
        for start, end, known in _occurrences(self._owners, bare):
            of, owns = _OF.search(bare, 0, start), _OWNS.match(bare, end)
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
    return [
        (match.start(), end, known)
        for known in spellings
        if known in bare
        for match in re.finditer(re.escape(known), bare)
        if (end := _word_end(bare, *match.span()))
    ]
