"""Secret names, taken out of the GM's free text before the players read it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from tracker.core.fight.events import Event
from tracker.core.fight.state import Fight
from tracker.core.text import series_name

UNTITLED = "The fight"
_UNSEEN, _UNKNOWN = "something", "someone"
_ARTICLE = re.compile(r"\b(the|an?) $")
# Words that give no name away: small ones, and the log's own ("Hit Man" must not mask "hits").
_PLAIN = """
    the an of and or in on at to by for from with is are has no it its his her who one
    de du da di del la le el al von van der die das ibn dr mr mrs ms st
    foes heroes side round fight game new over hit hits miss misses missed attack attacks damage
    left out down all standing takes wounded healed magic spell power check rest day days
    turns holds longer appears joins took attacked cast held cut joined appeared recovered
    lost turn broke free braced fled gave ran away corrected succeeded failed blasted evaded woke
"""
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


class _Found(NamedTuple):
    start: int
    end: int
    instead: str
    guessed: bool


class Mask:
    """What the players read in place of a text. Get one from `mask_of`."""

    def __init__(
        self, secret: Sequence[tuple[str, str]], shown: Sequence[str], former: frozenset[str]
    ) -> None:
        parts: dict[str, str] = {}
        self._wholes: dict[str, str] = {}
        for name, instead in secret:
            for table, spellings in ((parts, _parts(name)), (self._wholes, _wholes(name))):
                for each in spellings:
                    table[each] = instead if table.get(each, instead) == instead else _UNKNOWN
        # Later lines overrule earlier ones. What maps to nothing stays as it is written.
        self._instead = {
            **{each: _UNKNOWN for name in former for each in _wholes(name) | _parts(name)},
            **parts,
            **dict.fromkeys(_PLAIN.split(), ""),
            **{each: "" for name in shown for each in _parts(name)},
            **self._wholes,
            **{each: "" for name in shown for each in _wholes(name)},
        }

    def _matches(self, bare: str) -> Iterator[_Found]:
        """From left to right, and the longest where several begin at one place."""
        matches = [
            (match.start(), end, known)
            for known in self._instead
            if known in bare
            for match in re.finditer(re.escape(known), bare)
            if (end := _word_end(bare, *match.span()))
        ]
        done = masked = 0
        for start, end, known in sorted(matches, key=lambda each: (each[0], -len(each[2]))):
            if end > done and (instead := self._instead[known]):
                article = _ARTICLE.search(bare, masked, start)
                first = article.start() if article else max(start, done)
                yield _Found(first, end, instead, bare[start:end] not in self._wholes)
                masked = end
            done = max(done, end)

    def _find(self, text: str) -> list[_Found]:
        if not any(self._instead.values()):
            return []
        bare, places = _spelling(text)
        found: list[_Found] = []
        for each in self._matches(bare):
            last = found[-1] if found else None
            if last and last.instead == each.instead and not bare[last.end : each.start].strip():
                found[-1] = last._replace(end=each.end, guessed=True)
            else:
                found.append(each)
        return [each._replace(start=places[each.start], end=places[each.end]) for each in found]

    def __call__(self, text: str) -> str:
        for each in reversed(self._find(text)):
            text = text[: each.start] + each.instead + text[each.end :]
        return text

    def guessed(self, text: str) -> bool:
        """Whether something other than a whole secret name is taken out."""
        return any(each.guessed for each in self._find(text))

    def title(self, title: str) -> str:
        return UNTITLED if self._find(title) else title

    def sides(self, fight: Fight) -> dict[str, str]:
        """A side with a secret in its name gets a number, so that two sides never become one."""
        sides = dict.fromkeys(who.side for who in fight if not who.unseen)
        numbers = (f"side {n}" for n in range(1, len(sides) + 1) if f"side {n}" not in sides)
        return {side: next(numbers) if self._find(side) else side for side in sides}


# Secrets change seldom, and every frame and command asks for the mask.
_mask = lru_cache(maxsize=8)(Mask)


def mask_of(fight: Fight) -> Mask:
    everyone = (*fight, *fight.departed.values())
    secret = tuple(
        (name, _UNSEEN if who.unseen else who.alias)
        for who in everyone
        if who.unseen or who.alias
        for name in ((who.name, who.alias) if who.unseen else (who.name,))
    )
    if not secret and not fight.former_names:
        return _mask((), (), frozenset())
    shown = tuple(who.alias or who.name for who in everyone if not who.unseen)
    return _mask(secret, shown, fight.former_names)


def changes_mask(event: Event) -> bool:
    fields = {name for changes in event.changed.values() for name in changes}
    return bool(event.added or fields & {"name", "alias", "hidden", "waiting"})


def _remarks(fight: Fight) -> Iterator[str]:
    mask = mask_of(fight)
    conditions = dict.fromkeys(
        each.text
        for who in fight
        if who.conditions and not who.unseen
        for each in who.conditions
        if not each.secret
    )
    readings = [
        ("the title", fight.title, mask.title(fight.title)),
        *(("the side", *side) for side in mask.sides(fight).items()),
        *(("the condition", text, mask(text)) for text in conditions),
    ]
    for what, text, reading in readings:
        if reading != text and mask.guessed(text):
            yield f'To keep a name secret, the players read {what} "{text}" as "{reading}".'


def guesses(before: Fight, after: Fight) -> list[str]:
    """Remarks for the GM, where a command makes the mask guess at what would give a name away."""
    old = before.combatants
    renamed = {old[who.id].name for who in after if old.get(who.id, who).name != who.name}
    if not (
        renamed
        or after.former_names
        or after.departed
        or any(it.alias or it.unseen for it in after)
    ):
        return []
    remarks = list(_remarks(evolve(after, former_names=after.former_names | renamed)))
    # What came with the encounter file was no command's doing, so it is told at the start.
    if not remarks or (after.round and not before.round):
        return remarks
    known = set(_remarks(before))
    return [each for each in remarks if each not in known]
