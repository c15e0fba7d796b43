"""The protocol behind which a rule system lives. Nothing outside one asks which is in play."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from attrs import frozen

from tracker.core import limits
from tracker.core.dice.pool import Chances, Pool
from tracker.core.dice.rolls import Call
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.draft import Draft
from tracker.core.fight.state import Fight
from tracker.core.keys import Key, Table
from tracker.core.language.phrase import Command, Cure
from tracker.core.language.verb import Param, Verb

Who = TypeVar("Who", bound=Combatant)
Rules = TypeVar("Rules")

Spread = Callable[[Call], Chances]  # the exact chance of each total


@frozen
class Blow:
    """How one attack came out."""

    hit: bool
    damage: int
    working: str
    botch: bool = False
    remark: str = ""


@frozen
class Odds:
    hit: float
    damage: Chances  # taken after armor, with a miss as 0
    drop: float

    @property
    def mean_damage(self) -> float:
        return sum(amount * chance for amount, chance in self.damage.items())


@frozen
class Gauge:
    label: str
    now: int
    most: int


@frozen
class Fact:
    """One line of a card or a sheet."""

    label: str
    value: str
    working: str = ""


@frozen
class Tip:
    """An option of an attack that the GM may not have thought of."""

    option: str
    value: str
    words: str


class Attack(Protocol):
    """An attack with its dice worked out. The form, the odds and the blow all come from this."""

    @property
    def weapon(self) -> str: ...

    @property
    def calls(self) -> Sequence[Call]:
        """The rolls that it may need."""

    def commit(self, draft: Draft[Any, Any]) -> str:
        """Pay what it costs, hit or miss, and say so if the working should."""

    def resolve(self, draft: Draft[Any, Any]) -> Blow:
        """Roll it, and hurt the target."""

    def odds(self, spread: Spread) -> Odds: ...


class System(Protocol[Who, Rules]):
    name: str  # as an encounter file gives it
    title: str
    combatant: type[Who]
    verbs: Sequence[Verb]  # its own commands; `new`, `rest` and `day` are among them
    attack_options: Sequence[Param]
    round_options: Sequence[Param]  # for the rolls that `between_rounds` calls
    initiative_options: Sequence[Param]  # which `call_initiative` reads
    # True when a fight hangs only on damage, status and what an attack commits,
    # so that the forecast can draw from damage tables instead of playing each fight.
    tabular: bool
    phased: bool  # initiative is rolled every round, and gives numbered phases
    foreign_key: Cure

    def read_rules(self, table: object, base: Table | None = None) -> tuple[Rules, Table]:
        """Lay house rules over the base tables (the shipped ones, if none are given)."""

    def keys(self, rules: Rules) -> Sequence[Key]:
        """The keys that it adds to a combatant's table."""

    def amend(self, draft: Draft[Who, Rules], before: Who, who: Who, values: Table) -> Who:
        """Finish a new or edited combatant, whose plain keys are set already."""

    def warnings(self, rules: Rules, who: Who) -> Sequence[str]: ...

    def settle(self, who: Who) -> Who:
        """Make the status agree with numbers that the GM changed."""

    def initiative(self, rules: Rules, who: Who) -> Pool: ...

    def call_initiative(self, draft: Draft[Who, Rules], who: Who) -> Pool:
        """The dice with whatever the command adds to them, paid for."""
        return self.initiative(draft.rules, who)

    def tips(
        self, fight: Fight[Who, Rules], attacker: Who, target: Who, options: Command
    ) -> Sequence[Tip]:
        return ()

    def places(self, rules: Rules, who: Who, rolled: int) -> Sequence[int]:
        """The counts at which an initiative roll lets them act."""

    def tie_break(self, rules: Rules, who: Who) -> int:
        """The higher goes first."""

    def refresh(self, who: Who) -> Who:
        """Clear its own marks for the round."""

    def between_rounds(self, draft: Draft[Who, Rules]) -> None: ...

    def weapons(self, who: Who) -> Sequence[str]: ...

    def aim(
        self, draft: Draft[Who, Rules], attacker: Who, target: Who, options: Command, index: int
    ) -> Attack:
        """Work out an attack, changing nothing. `index` is its place in a series."""

    def hurt(self, rules: Rules, who: Who, amount: int, brawling: bool = False) -> Who: ...

    def explain(self, rules: Rules, who: Who, amount: int) -> str:
        """The working of `hurt`, where it is more than a subtraction."""

    def heal(self, draft: Draft[Who, Rules], who: Who, amount: int) -> Who: ...

    def detach(self, group: Who, count: int) -> tuple[Who, Who]:
        """A group without some of its standing members, and those members as a group."""

    def promote(self, rules: Rules, group: Who) -> tuple[Who, Table]:
        """A group of one as a named character, and the keys that it then still needs."""

    def gauges(self, who: Who) -> Sequence[Gauge]:
        """What it counts besides hit points."""

    def card(self, fight: Fight[Who, Rules], who: Who) -> Sequence[Fact]: ...

    def sheet(self, fight: Fight[Who, Rules], who: Who) -> Sequence[Fact]: ...

    def state_json(self, who: Who) -> Table: ...

    def sheet_json(self, rules: Rules, who: Who) -> Table: ...


def least_to_drop(who: Who, hurt: Callable[[int], Who]) -> int:
    """The least damage that takes someone down, found by asking the rule itself."""
    amounts = range(3 * limits.NUMBER)
    return bisect_left(amounts, True, key=lambda amount: hurt(amount).bodies < who.bodies)
