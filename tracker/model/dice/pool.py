"""Amounts: sums of numbers and dice, as they are written, rolled and called."""

import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from attrs import evolve, field, frozen

from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.model.text import brief, counted

Chances = Mapping[int, float]
Called = int | tuple[int, ...]  # a roll that was made at the table: its total, or its faces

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
    """One term of a sum, such as 2d6x10. `times` is negative for one that is taken off."""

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
    reasons: tuple[str, ...] = field(default=(), eq=False)  # why it is these dice

    def __attrs_post_init__(self) -> None:
        if self.thrown > limits.DICE:
            raise Refusal(f"That is {self.thrown:,} dice, and the limit is {limits.DICE} a roll.")

    @staticmethod
    def of(number: int, sides: int = 6, plus: int = 0) -> "Pool":
        return Pool((Dice(number, sides),) if number else (), plus)

    @staticmethod
    def parse(text: str) -> "Pool":
        """The one grammar for amounts: 8, 5+3, 2d6, 1d8+1d4-1, d%, 1d10x10."""
        pool = Pool()
        for term in _terms(text):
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
            raise Refusal(f"{brief(text)} is past the limit of {limits.NUMBER:,}.")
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
        return evolve(self, reasons=(*self.reasons, *reasons))

    @property
    def thrown(self) -> int:
        return sum(each.number for each in self.dice)

    @property
    def lowest(self) -> int:
        return self.plus + sum(min(each.extremes) for each in self.dice)

    @property
    def highest(self) -> int:
        return self.plus + sum(max(each.extremes) for each in self.dice)

    @property
    def instruction(self) -> str:
        """What to tell the player to pick up."""
        return str(self)

    def next_die(self, faces: Sequence[int]) -> int:
        """The sides of the die that is due after these faces; 0 once the roll is whole."""
        thrown = len(faces)
        for each in self.dice:
            if thrown < each.number:
                return each.sides
            thrown -= each.number
        return 0

    def total(self, faces: Sequence[int]) -> int:
        return self.plus + sum(sum(own) * each.times for each, own in self._by_term(faces))

    def working(self, faces: Sequence[int]) -> list[str]:
        """The words before the equals sign."""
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
        """A word for a total that the game makes something of."""
        return ""

    def unfinished(self, total: int) -> str:
        """What to ask for, if a called total is one at which another die is still due."""
        return ""

    def doubt(self, total: int) -> str:
        """Why a called total looks wrong, if it does."""
        return "" if self.lowest <= total <= self.highest else f"{total} is impossible on {self}"

    def doubt_of_sum(self, terms: Sequence[int]) -> str:
        """The same, for a total that was typed in parts, such as 18+4."""
        return self.doubt(sum(terms))

    def chances(self) -> Chances | None:
        """The chance of each total, for a pool that is no plain sum."""
        return None

    def roll(self, random: Random, kept: Sequence[int] = ()) -> "Roll":
        """Faces that are `kept` stay, in their order, as far as the pool has room for them."""
        faces: list[int] = []
        while sides := self.next_die(faces):
            if len(faces) < len(kept) and kept[len(faces)] <= sides:
                faces.append(kept[len(faces)])
            else:
                # Only `random()` is promised to give the same numbers in every version of Python.
                faces.append(int(random.random() * sides) + 1)
        return Roll(self, self.total(faces), tuple(faces))

    def read(self, called: Called) -> "Roll":
        """A roll as the GM gave it. Faces must be those that this pool throws."""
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
                f"Type {counted(len(faces), 'face')}, not {len(called)} ({'; '.join(why)})."
            )
        return Roll(self, self.total(faces), tuple(faces))


@frozen
class Roll:
    pool: Pool
    total: int
    faces: tuple[int, ...] = ()  # none for a called total

    def __str__(self) -> str:
        pool, text = self.pool, str(self.total)
        remarks = [pool.remark(self.total), *pool.reasons]
        if self.faces:
            if len(words := pool.working(self.faces)) > 1:
                text = f"{' '.join(words)} = {self.total}"
        elif pool.dice or self.total != pool.plus:
            doubt = pool.doubt(self.total)
            remarks.insert(0, f"called; unlikely: {doubt}" if doubt else "called")
        remarked = "; ".join(filter(None, remarks))
        return f"{text} ({remarked})" if remarked else text


def _terms(text: str) -> Iterator[re.Match[str]]:
    plain, at = " ".join(text.lower().translate(_MINUSES).split()), 0
    if re.search(r"\d{21}", plain):
        raise Refusal(f"{brief(text)} is past the limit of {limits.NUMBER:,}.")
    while not at or at < len(plain):
        term = _TERM.match(plain, at)
        if not term or (at and not term["sign"]):
            raise NotAnAmount(
                f"{brief(text)} is not an amount. Write a whole number, a sum or dice: "
                "8, 5+3 or 2d6+1."
            )
        yield term
        at = term.end()


def read_roll(text: str) -> Called:
    """A total, which may be a sum, or faces. A total that ends in + has nothing more to add."""
    text = text.strip().translate(_MINUSES)
    if _FACES.fullmatch(text):
        return tuple(int(face) for face in text.split(",") if face.strip())
    if re.fullmatch(r"-?\d{1,6}( ?[+-] ?\d{1,6}){0,50}\+?", text, re.ASCII):
        return Pool.parse(text.removesuffix("+")).plus
    raise Refusal(f"{brief(text)} is not a roll. Type the total (14), or the faces (6,5,3).")


def terms_of(total: str) -> list[int]:
    """The numbers of a called total, which may be a sum."""
    return [int(term["sign"] + term["number"]) for term in _terms(total)]


def write_roll(called: Called) -> str:
    if isinstance(called, int):
        return str(called)
    return f"{called[0]}," if len(called) == 1 else ",".join(map(str, called))


def split_rolls(text: str) -> list[str]:
    """A series of rolls, as 9/14/7 or 9 14 7. An empty one is left to the tracker."""
    joined = re.sub(r" *([,+/]) *| +(-) +", r"\1\2", text.strip().translate(_MINUSES))
    return re.split(r"/| +", joined) if joined else []
