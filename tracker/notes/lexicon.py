"""What a label, a word or a short phrase means in one game."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import tomli

from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import Refusal
from tracker.model.teams import HEROES
from tracker.model.text import normalize_keyword, quote_briefly, singulars
from tracker.model.vocabulary import Pattern
from tracker.notes.entries import Part
from tracker.rules import from_keys

COMMON = tomli.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
HIT_POINT_KEYS = ("hp", "hit_points")  # a game may have a key of its own with the second name
JSON_STARTS = ('["', "[{")  # of a cell that holds a list
MAX_WORDS_IN_LABEL = 4
MAX_PHRASE = 200  # characters; anything longer is a remark

_NEARLY_THE_SAME = 0.88  # "atack" is that close to "attack", and "Armorer" is not to "armor"
BLANK = re.compile(r"[-–—?_]*|n/?a|none|nil|null", re.IGNORECASE)
_NUMERIC = re.compile(r"[-+−$]?\.?\d|d[\d%]", re.IGNORECASE)
_ASIDE = re.compile(r"(.*\S) ?(\([^()]*\))")
_UNITS = re.compile(r"(?<=\d)(?:st|nd|rd|th|[.,]00?| ?hp| points?)?(?: each| ea| apiece)?$", re.I)
_TICKS = {"y": True, "x": True, "1": True, "✓": True, "✔": True, "n": False, "0": False}
# The gap in "28hp", "hp28" and "S12". D and X are left out, because "D6" and "X3" are values.
_MISSING_SPACE = re.compile(r"(?i)(?<=\d)(?=hp\b)|(?<=\bhp)(?=\d)|(?<=\b(?-i:[A-CE-WYZ]))(?=\d+\b)")
_PATTERNS = (
    Pattern(r"(\d+) ?(?:/|of) ?(\d+)", lambda it: {"hp": it[2], "hp_now": it[1]}, HIT_POINT_KEYS),
    Pattern(r"(?:in |on )?round (\d+)", lambda it: {"arrives": it[1]}, ("arrives",)),
    Pattern(r"[x×] ?(\d+)|(\d+) ?[x×]", lambda it: {"count": it[1] or it[2]}, ("count",)),
    Pattern(
        r"(?:they )?(?:arrives?|arriving|comes?|enters?|joins?|appears?|shows? up)"
        r" (?:[aio][nt] )?round (\d+)",
        lambda it: {"arrives": it[1]},
    ),
    Pattern(
        r"(?:they )?(?:breaks?|flees?|runs?) (?:at ((?:half|\d+%?)(?: hp| left)?)(?: strength)?"
        r"|(?:when|if) (half) (?:are down|are dead|have fallen|fall))",
        lambda it: {"breaks_at": it[1] or it[2]},
    ),
    Pattern(r"(?:currently|now)(?: at)? (\d+)(?: hp)?", lambda it: {"hp_now": it[1]}),
    Pattern(r"(?:only )?(\d+) (?:attack )?at (?:once|a time)", lambda it: {"front": it[1]}),
    Pattern(r"played by .+", lambda it: {"player": True, "notes": it[0]}),
    Pattern(
        r"(?:fights? (?:for|with|beside)|helps|helping) (?:us|the (?:party|players|heroes))",
        lambda it: {"side": HEROES},
    ),
    Pattern(
        r"(?:fights? )?on (?:our|the (?:party|players|heroes)'?s?'?) side",
        lambda it: {"side": HEROES},
    ),
    Pattern(r"surprised|covered by .+", lambda it: {"conditions": [it[0]]}),
    Pattern(r"targets ((?:the )?[\w:]+)", lambda it: {"targets": [it[1]]}),
    Pattern(r"(?:hidden|hiding) .+", lambda it: {"hidden": True, "notes": it[0]}),
)


def _keyword(text: str) -> str:
    return normalize_keyword(text[:MAX_PHRASE])


def takes_list(key: Key) -> bool:
    with suppress(Refusal, ValueError, TypeError):
        return key.read([]) in ((), "")
    return False


class Lexicon:
    """The common words, with those of the fight's game on top."""

    def __init__(self, fight: Fight) -> None:
        own, every = fight.system.vocabulary(fight.rules), from_keys.all_keys(fight)
        self.keys = {key.name: key for key in every} | {"from": Key("from", keys.name)}
        self.games_keys = {key.name for key in fight.system.keys(fight.rules)}
        self.list_keys = {key.name for key in every if takes_list(key)}
        self.text_keys = {key.name for key in every if key.read is keys.prose}
        self.check = own.check
        self._descriptive = {*COMMON["descriptive"], *own.descriptive}
        self._patterns = (*_PATTERNS, *own.patterns)

        # Each label has the name of its key, or "" if it has none. Later entries win.
        labels = dict.fromkeys((*COMMON["other_labels"], *COMMON["open_labels"]), "")
        labels |= dict.fromkeys(COMMON["kept_labels"], "notes")
        labels |= {it: name for name, more in COMMON["labels"].items() for it in more}
        # "Brawling 4" is a trait, and not the key for how much brawling damage has been taken.
        usual = [
            it for it in every if "_" in it.name or not (it.present and it.name in self.games_keys)
        ]
        labels |= {it: key.name for key in usual for it in (key.label, *key.also)}
        labels |= {key.name: key.name for key in usual} | {"from": "from"}
        labels |= {it: name for name, more in own.labels.items() for it in more}
        labels |= dict.fromkeys(own.other_labels, "")
        self._labels = {_keyword(label): name for label, name in labels.items()}

        words: Table = {key.name: {key.name: True} for key in every if key.read is keys.flag}
        words |= {choice: {"tactics": choice} for choice in self.keys["tactics"].choices}
        words |= {**COMMON["words"], **own.words}
        party = {"side": from_keys.party_side(fight)}
        self._words: dict[str, Table] = {
            _keyword(word): party if it == {"side": HEROES} else it for word, it in words.items()
        }
        # A page asks about the same few words many times.
        self.key_of, self.word = cache(self._key_of), cache(self._word)
        self.unlabelled = cache(self._unlabelled)
        self._headings = {
            _keyword(heading): self._words[word]
            for word, headings in COMMON["headings"].items()
            for heading in headings
        }

    # Single words

    def _key_of(self, label: str) -> str | None:
        """Return the name of a label's key, "" if it is a label with no key, or else None."""
        word = _keyword(label)
        if word not in self._labels:  # as in "Weapon 2" or "Weight (lbs)"
            word = re.sub(r"\?$|_?\((?:max|total|lbs?|in|%|s)\)$", "", word)
            word = re.sub(r"^(\w+?)_?\((current|cur)\)$", r"\2_\1", word)
            if self._labels.get(plain := re.sub(r"_?\d$", "", word)) in self.list_keys:
                word = plain
        return self._labels.get(word)

    def _word(self, text: str) -> Table | None:
        return next(filter(None, map(self._words.get, singulars(_keyword(text)))), None)

    def heading(self, text: str) -> Table | None:
        """Return the keys that a heading such as "The Party (level 3)" gives to those below."""
        bare = re.sub(r"^(?:the|our|my)_|_?\([^()]*\)$", "", _keyword(text))
        return self._headings.get(bare)

    # A value with a label

    def labelled(self, label: str, value: str) -> Part:
        """Read a value that has a label, or is in a column. A list gets one item from it."""
        text, name = f"{label}: {value}" if label and value else label or value, self.key_of(label)
        try:
            is_open = _keyword(label) in COMMON["open_labels"] and not (
                name and _NUMERIC.match(value)
            )
            if is_open and (part := self.unlabelled(value)):
                return Part(text, part.values, part.unknown, part.fault, label)
            if name == "notes" and _keyword(label) in COMMON["kept_labels"]:
                return Part(text, unknown=text, label=label)
            for spelling, aside in _spellings(value) if name == "" else ():
                if found := self._by_pattern(spelling, _keyword(label)):
                    return Part(text, found, aside and f"{label} {aside}", label=label)
            if name:
                values, aside = self._value(self.keys[name], value)
                return Part(text, values, aside and f"{label} {aside}", label=label)
        except Refusal as refusal:
            if name not in self._descriptive:
                return Part(text, fault=f"{label}: {refusal.reason}", label=label)
        unknown = "" if BLANK.fullmatch(value) and name is not None else text
        return Part(text, unknown=unknown, label="" if name is None else label)

    def _value(self, key: Key, value: str) -> tuple[Table, str]:
        """Return the keys that a value sets, and any words in brackets that were left over."""
        if found := self._by_pattern(value, key.name):
            return found, ""
        if BLANK.fullmatch(value):
            return {}, ""
        if key.read is keys.flag:
            return self._flag(key, value), ""
        refusals = []
        for spelling, aside in [(value, "")] if key.name in self.text_keys else _spellings(value):
            raw = [spelling] if key.name in self.list_keys else spelling
            try:
                key.read(raw)
            except Refusal as refusal:
                if found := self._by_pattern(spelling, key.name):
                    return found, aside
                refusals.append(Refusal(refusal.reason.removeprefix("item 1: ")))
            else:
                return {key.name: raw}, aside
        raise refusals[0]

    def _flag(self, key: Key, value: str) -> Table:
        if value.casefold() in _TICKS or _keyword(value) == key.name:
            return {key.name: _TICKS.get(value.casefold(), True)}
        try:
            return {key.name: keys.flag(value)}
        except Refusal:
            if key.name != "player":
                raise
        # A column called Player often has the name of the person who plays the character.
        if word := self.word(value):
            return word
        return {"player": value.casefold() not in ("gm", "dm", "me"), "notes": f"Player: {value}"}

    def exact(self, name: str, value: object) -> Part:
        """Take a value as an encounter file would. A cell may hold a list or a table as JSON."""
        if isinstance(value, str) and name in self.list_keys and value.startswith(JSON_STARTS):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        return Part(f"{name}: {value}", {name: value}, label=name)

    # A phrase with no colon

    def _unlabelled(self, text: str, patterns: bool = True) -> Part | None:
        """Read a whole phrase, such as "sword" or "28 hp". Return None if it means nothing."""
        if len(text) > MAX_PHRASE:
            return None
        if values := self.word(text):
            return Part(text, values)
        labelled = next(self._with_label_at_either_end(text), None)
        if labelled and labelled.values:
            return labelled
        if not patterns:
            return None
        if labelled and labelled.unknown:  # such as "Level 3", which a pattern might misread
            return labelled
        try:
            values = self._by_pattern(text)
        except Refusal as refusal:
            return Part(text, fault=refusal.reason)
        return self._misspelt(text) or (Part(text, values) if values else labelled)

    def _misspelt(self, text: str) -> Part | None:
        """Refuse "atack 4", which would otherwise be a trait or a remark."""
        found = re.fullmatch(r"([a-z]{4,12}) (\d\w*)", text, re.IGNORECASE)
        if not found or _keyword(found[1]) in self._labels:
            return None
        word = _keyword(found[1])
        labels = [
            it
            for it, name in self._labels.items()
            if name and it[0] == word[0] and abs(len(it) - len(word)) < 2
        ]
        for label in get_close_matches(word, labels, 1, _NEARLY_THE_SAME):
            cure = f'Write "{label} {found[2]}", or else change the word.'
            return Part(text, fault=f"{quote_briefly(text)} looks like a misspelling. {cure}")
        return None

    def _with_label_at_either_end(self, text: str) -> Iterator[Part]:
        """Without a colon, a label counts only beside a number or a word that fits it."""
        words = _MISSING_SPACE.sub(" ", text).split()
        ends = (*words[:1], *words[-1:])
        if not re.search(r"\d", text) and not any(self.word(it) or self.heading(it) for it in ends):
            return  # most prose stops here, which makes a long page quick to read
        for size in range(min(MAX_WORDS_IN_LABEL, len(words) - 1), 0, -1):
            for label, value in (words[:size], words[size:]), (words[-size:], words[:-size]):
                name, rest = self.key_of(" ".join(label)), " ".join(value)
                rest = re.sub(r"^\(([^()]*)\)$", r"\1", rest)
                is_before = label == words[:size]
                if name is None or name in ("name", "notes", "from"):
                    continue
                # A number can have a unit after it, but not another value, as in "atk 4 def 3".
                more = (
                    it
                    for it in value[1:]
                    if (not is_before and it != "dice")
                    or it.istitle()
                    or self.word(it)
                    or self.key_of(it)
                )
                is_number = _NUMERIC.match(rest) and not any(more)
                if is_number or self._word_fits(name, rest):
                    part = self.labelled(" ".join(label), rest)
                    if is_before or part.values:
                        yield Part(
                            text,
                            part.values,
                            part.unknown if part.values else part.unknown and text,
                            part.fault,
                            part.label,
                        )

    def _word_fits(self, name: str, word: str) -> bool:
        return name in (self.word(word) or ()) or (name == "side" and bool(self.heading(word)))

    def _by_pattern(self, text: str, name: str = "") -> Table | None:
        for pattern in self._patterns:
            applies = name in pattern.under if name else not pattern.under
            match = pattern.regex.fullmatch(text) if applies else None
            if match and (values := pattern.read(match)):
                return values
        return None


def _spellings(value: str) -> Iterator[tuple[str, str]]:
    """Yield the value, and plainer spellings of it. Each comes with whatever it leaves out."""
    found = _ASIDE.fullmatch(value) if len(value) <= MAX_PHRASE else None
    shortened = [(found[1], found[2])] if found else []
    # After a number, brackets are a remark, even to a key that could take them as part of a name.
    in_order = [*shortened, (value, "")] if _NUMERIC.match(value) else [(value, ""), *shortened]
    for text, aside in in_order:
        yield text, aside
        text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", text)
        yield _UNITS.sub("", text), aside


def bare_number(text: str) -> Part:
    return Part(
        text,
        fault=f"{quote_briefly(text)} could be hit points, or how many there are. "
        f'Write "hp {text}" or "count {text}". In a spreadsheet, put a header row on top.',
    )
