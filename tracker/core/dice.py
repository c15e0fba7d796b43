"""Pools of dice, and what came of rolling one."""

import re
from random import Random

from attrs import field, frozen

from tracker.core import limits
from tracker.core.refusal import Refusal
from tracker.core.text import brief, counted

_NOTATION = re.compile(
    r"(\d{0,20})\s*d\s*(\d{1,20})(?:\s*([+-])\s*(\d{1,20}))?|(\d{1,20})(?:\.0+)?", re.ASCII
)
_TOTAL = re.compile(r"-?\d{1,6}", re.ASCII)
_FACES = re.compile(r"(\d{1,4} ?, ?)+(\d{1,4})?", re.ASCII)


@frozen
class Pool:
    """Dice to roll and add. With no dice, it is a fixed number."""

    dice: int = 0
    sides: int = 6
    plus: int = 0
    extra: int = 0  # bonus dice above zero, penalty dice below
    trait: bool = False  # a trait roll can botch, and can blow the top off
    reasons: tuple[str, ...] = field(default=(), eq=False)

    def __attrs_post_init__(self) -> None:
        if self.thrown > limits.DICE:
            raise Refusal(f"That is {self.thrown:,} dice, and the limit is {limits.DICE} a roll.")

    @classmethod
    def parse(cls, text: str) -> "Pool":
        match = _NOTATION.fullmatch(text.strip().lower().replace("−", "-"))
        if not match:
            raise Refusal(f'{brief(text)} is not dice. Write a number, or dice like "2d6+1".')
        dice, sides, sign, plus, fixed = match.groups()
        if int(fixed or plus or 0) > limits.NUMBER:
            raise Refusal(f"{brief(text)} is past the limit of {limits.NUMBER:,}.")
        if fixed:
            return cls(plus=int(fixed))
        if not 2 <= int(sides) <= limits.SIDES:
            raise Refusal(f"A die has 2 to {limits.SIDES:,} sides, not {sides}.")
        return cls(int(dice or 1), int(sides), int(sign + plus) if plus else 0)

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        return f"{self.dice}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")

    @property
    def thrown(self) -> int:
        return self.dice + abs(self.extra)

    @property
    def lowest(self) -> int:
        return self.dice + self.plus

    @property
    def highest(self) -> int:
        """The most that the dice show before any top-off die."""
        return self.dice * self.sides + self.plus

    @property
    def instruction(self) -> str:
        """What to tell the player to pick up."""
        if not self.extra:
            return str(self)
        return (
            f"{self.thrown}d{self.sides}, keep {'best' if self.extra > 0 else 'worst'} {self.dice}"
        )

    def botches(self, total: int) -> bool:
        return self.trait and total == self.lowest

    def tops_off(self, total: int) -> bool:
        """Whether a total is one at which another die is still due."""
        return self.trait and total >= self.highest and (total - self.highest) % self.sides == 0

    def doubt(self, total: int) -> str:
        """Why a called total looks wrong, if it does."""
        if total < self.lowest or (total > self.highest and not self.trait):
            return f"{total} is impossible on {self}"
        if self.tops_off(total):
            return f"{total} on {self} leaves a top-off die unrolled"
        return f"{total} on {self} needs top-off dice" if total > self.highest else ""

    def roll(self, random: Random) -> "Roll":
        # Only `random()` is promised to give the same numbers in every version of Python.
        faces = [int(random.random() * self.sides) + 1 for _ in range(self.thrown)]
        while self.tops_off(total := self._total(faces)):
            faces.append(int(random.random() * self.sides) + 1)
        return Roll(self, total, tuple(faces))

    def read(self, text: str) -> "Roll":
        """A roll as the GM types it: a called total, or the faces."""
        typed = read_roll(text)
        if isinstance(typed, int):
            return Roll(self, typed)
        if wrong := [face for face in typed if not 1 <= face <= self.sides]:
            raise Refusal(f"A d{self.sides} cannot show {wrong[0]}. For a total, type one number.")
        due = self.thrown
        while due <= len(typed) and self.tops_off(self._total(typed[:due])):
            due += 1
        if len(typed) != due:
            why = [self.instruction, *self.reasons]
            why += ["a top-off die after each run of sixes"] if due > self.thrown else []
            raise Refusal(f"Type {counted(due, 'face')}, not {len(typed)} ({'; '.join(why)}).")
        return Roll(self, self._total(typed), tuple(typed))

    def dropped(self, faces: list[int] | tuple[int, ...]) -> list[int]:
        if not self.extra:
            return []
        return sorted(faces[: self.thrown], reverse=self.extra < 0)[: abs(self.extra)]

    def _total(self, faces: list[int]) -> int:
        return sum(faces) - sum(self.dropped(faces)) + self.plus


@frozen
class Roll:
    pool: Pool
    total: int
    faces: tuple[int, ...] = ()  # none for a called total

    @property
    def botch(self) -> bool:
        return self.pool.botches(self.total)

    def __str__(self) -> str:
        """The working: dropped dice in brackets, top-off dice after a `!`."""
        pool = self.pool
        remarks = ["botch"] * self.botch + list(pool.reasons)
        if self.faces:
            dropped, shown = pool.dropped(self.faces), []
            for face in self.faces[: pool.thrown]:
                shown.append(f"({face})" if face in dropped else str(face))
                if face in dropped:
                    dropped.remove(face)
            shown += [f"!{face}" for face in self.faces[pool.thrown :]]
            shown += [f"{pool.plus:+}"] if pool.plus else []
            text = f"{' '.join(shown)} = {self.total}" if len(shown) > 1 else shown[0]
        else:
            text = str(self.total)
            if pool.dice or self.total != pool.plus:
                doubt = pool.doubt(self.total)
                remarks.insert(0, f"called; unlikely: {doubt}" if doubt else "called")
        return f"{text} ({'; '.join(remarks)})" if remarks else text


def read_roll(text: str) -> int | list[int]:
    text = text.strip()
    if _TOTAL.fullmatch(text):
        return int(text)
    if _FACES.fullmatch(text):
        return [int(face) for face in text.split(",") if face.strip()]
    raise Refusal(f"{brief(text)} is not a roll. Type the total (14), or the faces (6,5,3).")
