"""Pools: sums of dice and numbers, such as 2d6+1, and how they are parsed, rolled and shown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from attrs import evolve, field, frozen

from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.model.text import quote_briefly, with_count

Chances = Mapping[int, float]  # the probability of each total
CalledRoll = int | tuple[int, ...]  # a roll made with real dice: its total, or its faces

_TERM = re.compile(
    r" *(?P<sign>[+-]?) *"
    r"(?:(?P<count>\d{0,20}) *d *(?P<sides>\d{1,20}|%)|(?P<number>\d{1,20})(?:\.0+)?)"
    r"(?: *[x×*] *(?P<times>\d{1,20}))? *",
    re.ASCII,
)
_MINUSES = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-"))  # and dashes
_FACES = re.compile(r"(\d{1,4} ?, ?)+(\d{1,4})?", re.ASCII)


class NotAnAmount(Refusal):
    """The text is no number, sum or dice at all, rather than one that is too large."""


class Dice(NamedTuple):
    """One term of a pool, such as 2d6x10. `times` is negative for a term that is subtracted."""

    number: int
    sides: int
    times: int = 1

    def __str__(self) -> str:
        sign = "-" if self.times < 0 else "+"
        multiplied = f"x{abs(self.times)}" if abs(self.times) != 1 else ""
        return f"{sign}{self.number}d{self.sides}{multiplied}"

    @property
    def extremes(self) -> tuple[int, int]:
        return self.number * self.times, self.number * self.sides * self.times


@frozen
class Pool:
    """Dice to roll and add. With no dice, it is a fixed number.

    Make one with `Pool.of(2, 6, plus=1)` or `Pool.parse("2d6+1")`, and give its reasons with
    `because`. A game whose dice do more than add up has a subclass of its own.
    """

    dice: tuple[Dice, ...] = ()
    plus: int = 0
    reasons: tuple[str, ...] = field(default=(), eq=False)  # why these dice are rolled

    def __attrs_post_init__(self) -> None:
        if self.thrown > limits.DICE:
            raise Refusal(f"That is {self.thrown:,} dice, and the limit is {limits.DICE} a roll.")

    @staticmethod
    def of(number: int, sides: int = 6, plus: int = 0) -> "Pool":
        return Pool((Dice(number, sides),) if number else (), plus)

    @staticmethod
    @lru_cache(maxsize=1024)  # a game's tables repeat the same few numbers hundreds of times
    def parse(text: str) -> "Pool":
        """Parse an amount, such as 8, "2,500", 5+3, 2d6, 1d8+1d4-1, d% or 1d10x10."""
        pool, has_thousands = Pool(), re.fullmatch(r"\s*[1-9]\d{0,2}(,\d{3})+\s*", text)
        for term in _terms(text.replace(",", "") if has_thousands else text):
            times = int(term["sign"] + (term["times"] or "1"))
            if term["number"]:
                pool += Pool(plus=int(term["number"]) * times)
                continue
            sides = 100 if term["sides"] == "%" else int(term["sides"])
            if not 2 <= sides <= limits.SIDES:
                raise Refusal(f"A die has 2 to {limits.SIDES:,} sides, not {sides}.")
            if (number := int(term["count"] or 1)) and times:
                pool += Pool((Dice(number, sides, times),))
        if pool.dice and max(abs(pool.plus), pool.highest - pool.lowest) > limits.NUMBER:
            raise Refusal(f"{quote_briefly(text)} is past the limit of {limits.NUMBER:,}.")
        return pool

    def __add__(self, other: "Pool") -> "Pool":
        numbers: dict[tuple[int, int], int] = {}
        for number, sides, times in (*self.dice, *other.dice):
            numbers[sides, times] = numbers.get((sides, times), 0) + number
        dice = tuple(Dice(number, *kind) for kind, number in numbers.items())
        return Pool(dice, self.plus + other.plus, self.reasons + other.reasons)

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        plus = f"{self.plus:+}" if self.plus else ""
        return "".join(map(str, self.dice)).removeprefix("+") + plus

    def because(self, *reasons: str) -> "Pool":
        """Return a copy with more reasons, which forms and the log show beside the roll."""
        return evolve(self, reasons=(*self.reasons, *reasons))

    @property
    def thrown(self) -> int:
        """The number of dice."""
        return sum(each.number for each in self.dice)

    @property
    def lowest(self) -> int:
        return self.plus + sum(min(each.extremes) for each in self.dice)

    @property
    def highest(self) -> int:
        return self.plus + sum(max(each.extremes) for each in self.dice)

    @property
    def instruction(self) -> str:
        """The text that tells a player which dice to roll."""
        return str(self)

    @property
    def in_words(self) -> str:
        """The dice as the game's players say them. A phone shows this after "Roll"."""
        return self.instruction

    def next_die(self, faces: Sequence[int]) -> int:
        """Return the number of sides of the next die to roll, or 0 if these faces are enough."""
        thrown = len(faces)
        for each in self.dice:
            if thrown < each.number:
                return each.sides
            thrown -= each.number
        return 0

    def total(self, faces: Sequence[int]) -> int:
        return self.plus + sum(sum(own) * each.times for each, own in self._by_term(faces))

    def working(self, faces: Sequence[int]) -> list[str]:
        """Return the words that show how the faces add up, without the total."""
        words: list[str] = []
        for each, own in self._by_term(faces):
            shown = " ".join(map(str, own))
            if each.times != 1 and len(own) > 1:
                shown = f"[{shown}]"
            if abs(each.times) != 1:
                shown += f" ×{abs(each.times)}"
            if each.times < 0 or words:
                shown = f"{'-' if each.times < 0 else '+'}{shown}"
            words += shown.split()
        return [*words, f"{self.plus:+}"] if self.plus else words

    def _by_term(self, faces: Sequence[int]) -> Iterator[tuple[Dice, Sequence[int]]]:
        start = 0
        for each in self.dice:
            yield each, faces[start : start + each.number]
            start += each.number

    def remark(self, total: int) -> str:
        """Return the game's word for a special total, such as "botch", or ""."""
        return ""

    def unfinished(self, total: int) -> str:
        """Return a prompt if a typed total means that another die must be rolled, or ""."""
        return ""

    def warning_for_total(self, total: int) -> str:
        """Return why a typed total looks wrong, or "" if it looks right."""
        return "" if self.lowest <= total <= self.highest else f"{total} is impossible on {self}"

    def warning_for_sum(self, terms: Sequence[int]) -> str:
        """Return why a total that was typed as a sum, such as 18+4, looks wrong, or ""."""
        return self.warning_for_total(sum(terms))

    def chances(self) -> Chances | None:
        """Return the probability of each total. Override it if the dice are not simply added."""
        return None

    def roll(self, random: Random, kept: Sequence[int] = ()) -> "Roll":
        """Roll the dice. Faces in `kept` are reused in order, wherever they fit the die."""
        faces: list[int] = []
        while sides := self.next_die(faces):
            if len(faces) < len(kept) and kept[len(faces)] <= sides:
                faces.append(kept[len(faces)])
            else:
                # Only `random()` is promised to give the same numbers in every version of Python.
                faces.append(int(random.random() * sides) + 1)
        return Roll(self, self.total(faces), tuple(faces))

    def read(self, called: CalledRoll) -> "Roll":
        """Return the roll that the GM typed. Refuse faces that these dice cannot show."""
        if isinstance(called, int):
            return Roll(self, called)
        faces: list[int] = []
        while sides := self.next_die(faces):
            face = called[len(faces)] if len(faces) < len(called) else 1
            if not 1 <= face <= sides:
                raise Refusal(f"A d{sides} cannot show {face}. For a total, type one number.")
            faces.append(face)
        if len(faces) != len(called):
            why = [self.instruction, *self.reasons]
            if len(faces) > self.thrown:
                why.append("those faces earn another die")
            raise Refusal(
                f"Type {with_count(len(faces), 'face')}, not {len(called)} ({'; '.join(why)})."
            )
        return Roll(self, self.total(faces), tuple(faces))


@frozen
class Roll:
    pool: Pool
    total: int
    faces: tuple[int, ...] = ()  # empty if only the total was typed

    def __str__(self) -> str:
        pool, text = self.pool, str(self.total)
        remarks = [pool.remark(self.total), *pool.reasons]
        if self.faces:
            if len(words := pool.working(self.faces)) > 1:
                text = f"{' '.join(words)} = {self.total}"
        elif pool.dice or self.total != pool.plus:
            warning = pool.warning_for_total(self.total)
            remarks.insert(0, f"called; unlikely: {warning}" if warning else "called")
        remarked = "; ".join(filter(None, remarks))
        return f"{text} ({remarked})" if remarked else text


def _terms(text: str) -> Iterator[re.Match[str]]:
    plain, at = " ".join(text.lower().translate(_MINUSES).split()), 0
    if re.search(r"\d{21}", plain):
        raise Refusal(f"{quote_briefly(text)} is past the limit of {limits.NUMBER:,}.")
    while not at or at < len(plain):
        term = _TERM.match(plain, at)
        if not term or (at and not term["sign"]):
            raise NotAnAmount(
                f"{quote_briefly(text)} is not an amount. Write a whole number, a sum or dice: "
                "8, 5+3 or 2d6+1."
            )
        yield term
        at = term.end()


def read_roll(text: str) -> CalledRoll:
    """Parse a typed roll: a total (14), a sum (9+5) or faces (6,5,3). A final + is ignored."""
    text = text.strip().translate(_MINUSES)
    if _FACES.fullmatch(text):
        return tuple(int(face) for face in text.split(",") if face.strip())
    if re.fullmatch(r"-?\d{1,6}( ?[+-] ?\d{1,6}){0,50}\+?", text, re.ASCII):
        return Pool.parse(text.removesuffix("+")).plus
    raise Refusal(
        f"{quote_briefly(text)} is not a roll. Type the total (14), or the faces (6,5,3)."
    )


def terms_of_total(total: str) -> list[int]:
    """Return the numbers in a typed total, such as [18, 4] for "18+4"."""
    return [int(term["sign"] + term["number"]) for term in _terms(total)]


def write_roll(called: CalledRoll) -> str:
    if isinstance(called, int):
        return str(called)
    return f"{called[0]}," if len(called) == 1 else ",".join(map(str, called))


def split_rolls(text: str) -> list[str]:
    """Split a series of typed rolls, as in 9/14/7 or 9 14 7. The tracker rolls any empty one."""
    joined = re.sub(r" *([,+/]) *| +(-) +", r"\1\2", text.strip().translate(_MINUSES))
    return re.split(r"/| +", joined) if joined else []
