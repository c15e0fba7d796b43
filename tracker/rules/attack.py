"""An attack whose dice are worked out but not yet rolled. It gives the form its rolls and odds."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import fsum
from typing import Any, Generic

from attrs import Factory, frozen

from tracker.model import limits
from tracker.model.combatant import C, Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Chances
from tracker.model.dice.rolls import Call
from tracker.model.draft import Draft
from tracker.model.fight import Fight

Spread = Callable[[Call], Chances]  # returns the exact chance of each total of a roll


@frozen
class Aim(Generic[C]):
    """Who attacks whom.

    Args:
        attacker: The attacker, before the attack.
        target: The target, before the attack.
        weapon: One of the attacker's `weapons`.
        options: The command, with the game's `attack_options`.
        index: The position of this attack in a series, from 0. Pass it to each `Call`.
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
        """Return how much of the damage the target takes: half, if the attack is for an effect."""
        if self.harmless:
            return 0
        return damage // 2 if self.options.has("effect") else damage


@frozen
class Tip:
    """A suggestion in the attack form: set this `option` to this `value`, shown as `words`."""

    option: str
    value: str
    words: str


@frozen
class Blow:
    """The result of one attack.

    Args:
        hit: Whether it hit.
        damage: What the target took, after armor.
        working: The dice and the arithmetic, for the GM.
        remark: An extra sentence for the GM.
        notable: What the game calls a special result, singular and plural: ("botch", "botches").
        margin: By how much it hit, for an effect that `needs` more than 1.
        effect_rounds: How long an effect with no duration of its own lasts. 0 means no limit.
        attacks: How many attacks it stands for. Only the tracker's own volleys have several.
        hits: How many of those hit.
    """

    hit: bool
    damage: int
    working: str
    remark: str = ""
    notable: tuple[str, str] | None = None
    margin: int = 1
    effect_rounds: int = 0
    attacks: int = 1
    hits: int = Factory(lambda blow: int(blow.hit), takes_self=True)


@frozen
class Odds:
    """The exact odds of an attack.

    Args:
        hit: The chance that it hits.
        damage: The chance of each amount of damage. A miss counts as 0.
        drop: The chance that it takes the target down.
        margins: The chance of a hit by each margin, in a game that has margins.
    """

    hit: float
    damage: Chances
    drop: float
    margins: Chances | None = None

    def at_least(self, margin: int) -> float:
        """Return the chance of a hit by this margin or more."""
        return fsum(
            chance for each, chance in (self.margins or {1: self.hit}).items() if each >= margin
        )

    @property
    def mean_damage(self) -> float:
        return fsum(amount * chance for amount, chance in self.damage.items())


class Attack(ABC):
    """The base class for an attack that does more than damage. Otherwise use `PlainAttack`."""

    aim: Aim[Any]

    @property
    @abstractmethod
    def calls(self) -> Sequence[Call]:
        """Every roll that the attack may need, in order."""

    @property
    def effect(self) -> str:
        """The name of the effect that a hit leaves on the target, if any."""
        return self.aim.options.text("effect")

    @property
    def harmless(self) -> bool:
        return self.aim.harmless

    @property
    def is_repeatable(self) -> bool:
        """Whether its `odds` hold against every member of a group, and it does only damage."""
        return False

    def commit(self, draft: Draft[Any, Any]) -> str:
        """Pay what the attack costs, hit or miss. Return any words about that for the log."""
        return ""

    @abstractmethod
    def resolve(self, draft: Draft[Any, Any]) -> Blow:
        """Roll the attack, put the hurt target in the draft, and return the result."""

    @abstractmethod
    def odds(self, spread: Spread) -> Odds:
        """Return the exact odds. `spread(call)` gives the chance of each total of a roll."""


Outcome = Callable[[Callable[[Call], int]], int | None]


class _RollNeeded(Exception):
    """Stops an outcome function at a roll whose total has not been chosen yet."""

    def __init__(self, call: Call) -> None:
        self.call = call


class PlainAttack(Attack):
    """An attack that is described by one function, which gives both the result and the odds.

    Args:
        draft: The draft that `System.aim` was given.
        aim: The aim that it was given.
        calls: Every roll that it may need, in order.
        outcome: Is given a function that rolls a call and returns its total. It returns the
            damage, or None for a miss, and depends on nothing but those totals.
    """

    def __init__(
        self, draft: Draft[Any, Any], aim: Aim[Any], calls: Sequence[Call], outcome: Outcome
    ) -> None:
        self.aim, self._calls, self._outcome = aim, calls, outcome
        self._hurt = partial(draft.system.hurt, draft.rules)
        self._tables_hold = draft.system.tables_hold

    @property
    def is_repeatable(self) -> bool:
        return self._tables_hold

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
        for dealt, chance in self._outcomes(spread, (), 1.0):
            hit += 0 if dealt is None else chance
            damage[self.aim.share(max(0, dealt or 0))] += chance
        enough = least_to_drop(self.aim.target, partial(self._hurt, self.aim.target))
        drop = fsum(chance for taken, chance in damage.items() if taken >= enough)
        return Odds(hit, damage, drop)

    def _outcomes(
        self, spread: Spread, totals: tuple[int, ...], chance: float
    ) -> Iterator[tuple[int | None, float]]:
        """Yield each outcome that can follow these totals of the first rolls, with its chance."""
        known = list(reversed(totals))

        def roll(call: Call) -> int:
            if not known:
                raise _RollNeeded(call)
            return known.pop()

        try:
            dealt = self._outcome(roll)
        except _RollNeeded as needed:
            for total, each in spread(needed.call).items():
                yield from self._outcomes(spread, (*totals, total), chance * each)
        else:
            yield dealt, chance


def least_to_drop(who: Combatant, hurt: Callable[[int], Combatant]) -> int:
    """Return the least damage that takes the combatant down, by trying amounts on `hurt`."""

    def drops(amount: int) -> bool:
        return hurt(amount).members_up < who.members_up

    amounts = range(3 * limits.NUMBER)
    likely = min(len(amounts), max(16, who.hp + who.extra_hp))
    return bisect_left(amounts, True, hi=likely if drops(likely) else len(amounts), key=drops)


def toughness(fight: Fight, who: Combatant) -> int:
    """Return the hit points that are left, or for a group the damage that drops one member."""
    if who.count:
        return least_to_drop(who, partial(fight.system.hurt, fight.rules, who))
    return who.hp + who.extra_hp
