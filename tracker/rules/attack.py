"""An attack with its dice worked out. The form, the odds and the blow all come from it."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import fsum
from typing import Any, Generic

from attrs import frozen

from tracker.model import limits
from tracker.model.combatant import C, Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Chances
from tracker.model.dice.rolls import Call
from tracker.model.draft import Draft
from tracker.model.fight import Fight

Spread = Callable[[Call], Chances]  # the exact chance of each total


@frozen
class Aim(Generic[C]):
    """Who attacks whom.

    Args:
        attacker: As they stand before it.
        target: The same.
        weapon: One of the attacker's `weapons`.
        options: The command, with the game's `attack_options`.
        index: Its place in a series, which each of its calls needs.
    """

    attacker: C
    target: C
    weapon: str
    options: Command = NO_COMMAND
    index: int = 0

    @property
    def harmless(self) -> bool:
        return self.options.has("harmless")

    def share(self, damage: int) -> int:
        """What the target takes of the damage after armor: half, if it is for an effect."""
        if self.harmless:
            return 0
        return damage // 2 if self.options.has("effect") else damage


@frozen
class Blow:
    """How one attack came out.

    Args:
        hit: Whether it hit.
        damage: What the target took, after armor.
        working: The dice and the arithmetic, for the GM.
        remark: A sentence more, for the GM.
        notable: What the game calls a special result, singular and plural: ("botch", "botches").
        margin: By how much it hit, for an effect that `needs` more than 1.
        effect_rounds: How long its effect lasts, if that has no time of its own. 0 is no limit.
    """

    hit: bool
    damage: int
    working: str
    remark: str = ""
    notable: tuple[str, str] | None = None
    margin: int = 1
    effect_rounds: int = 0


@frozen
class Odds:
    """The chance to `hit`, of each amount of `damage` (a miss is 0), and to `drop` the target.

    A game that has margins gives the chance of a hit by each.
    """

    hit: float
    damage: Chances
    drop: float
    margins: Chances | None = None

    def at_least(self, margin: int) -> float:
        return fsum(
            chance for each, chance in (self.margins or {1: self.hit}).items() if each >= margin
        )

    @property
    def mean_damage(self) -> float:
        return fsum(amount * chance for amount, chance in self.damage.items())


class Attack(ABC):
    """Subclass it where an attack does more than damage. `PlainAttack` serves otherwise."""

    aim: Aim[Any]

    @property
    @abstractmethod
    def calls(self) -> Sequence[Call]:
        """The rolls that it may need."""

    @property
    def effect(self) -> str:
        """What a hit leaves on the target."""
        return self.aim.options.text("effect")

    @property
    def harmless(self) -> bool:
        return self.aim.harmless

    def commit(self, draft: Draft[Any, Any]) -> str:
        """Pay what it costs, hit or miss, and say so if the working should."""
        return ""

    @abstractmethod
    def resolve(self, draft: Draft[Any, Any]) -> Blow:
        """Roll it, and hurt the target."""

    @abstractmethod
    def odds(self, spread: Spread) -> Odds:
        """`spread` gives the exact chance of each total of a call."""


Outcome = Callable[[Callable[[Call], int]], int | None]


class _Unrolled(Exception):
    def __init__(self, call: Call) -> None:
        self.call = call


class PlainAttack(Attack):
    """An attack from one function, which gives both the blow and the exact odds.

    Args:
        draft: As `System.aim` was given it.
        aim: The same.
        calls: Every roll that it may need, in order.
        outcome: Is given a function that rolls a call and returns its total. It returns the
            damage, or None for a miss, and depends on nothing but those totals.
    """

    def __init__(
        self, draft: Draft[Any, Any], aim: Aim[Any], calls: Sequence[Call], outcome: Outcome
    ) -> None:
        self.aim, self._calls, self._outcome = aim, calls, outcome
        self._hurt = partial(draft.system.hurt, draft.rules)

    @property
    def calls(self) -> Sequence[Call]:
        return self._calls

    def resolve(self, draft: Draft[Any, Any]) -> Blow:
        working = []

        def roll(call: Call) -> int:
            rolled = draft.dice.roll(call)
            working.append(f"{call.label or call.key} {rolled}")
            return rolled.total

        if (damage := self._outcome(roll)) is None:
            return Blow(False, 0, " · ".join(working))
        taken = self.aim.share(max(0, damage))
        draft.put(self._hurt(draft[self.aim.target.id], taken))
        return Blow(True, taken, " · ".join(working))

    def odds(self, spread: Spread) -> Odds:
        hit, damage = 0.0, defaultdict[int, float](float)
        for dealt, chance in self._endings(spread, (), 1.0):
            hit += 0 if dealt is None else chance
            damage[self.aim.share(max(0, dealt or 0))] += chance
        target = self.aim.target
        return Odds(hit, damage, chance_to_drop(target, damage, partial(self._hurt, target)))

    def _endings(
        self, spread: Spread, totals: tuple[int, ...], chance: float
    ) -> Iterator[tuple[int | None, float]]:
        """Every way that it can go on from these totals."""
        known = list(reversed(totals))

        def roll(call: Call) -> int:
            if not known:
                raise _Unrolled(call)
            return known.pop()

        try:
            dealt = self._outcome(roll)
        except _Unrolled as unrolled:
            for total, each in spread(unrolled.call).items():
                yield from self._endings(spread, (*totals, total), chance * each)
        else:
            yield dealt, chance


def least_to_drop(who: Combatant, hurt: Callable[[int], Combatant]) -> int:
    """The least damage that takes someone down, found by asking the rule itself."""

    def drops(amount: int) -> bool:
        return hurt(amount).bodies < who.bodies

    amounts = range(3 * limits.NUMBER)
    likely = min(len(amounts), max(16, who.hp + who.extra_hp))
    return bisect_left(amounts, True, hi=likely if drops(likely) else len(amounts), key=drops)


def chance_to_drop(who: Combatant, damage: Chances, hurt: Callable[[int], Combatant]) -> float:
    enough = least_to_drop(who, hurt)
    return fsum(chance for taken, chance in damage.items() if taken >= enough)


def toughness(fight: Fight, who: Combatant) -> int:
    """Hit points left. For a group, the damage that drops one member."""
    if who.count:
        return least_to_drop(who, partial(fight.system.hurt, fight.rules, who))
    return who.hp + who.extra_hp
