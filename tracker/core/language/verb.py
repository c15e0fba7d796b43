"""One description of a verb serves parsing, completion, help and its form."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from attrs import frozen

from tracker.core import keys, limits
from tracker.core.dice.pool import read_roll, split_rolls
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.state import Fight
from tracker.core.refusal import Refusal

if TYPE_CHECKING:
    from tracker.core.fight.draft import Draft
    from tracker.core.language.phrase import Command


class Kind(Enum):
    WHO = auto()
    WHOS = auto()  # several names, one to a line in the command's value
    NUMBER = auto()
    AMOUNT = auto()  # a number, or dice that are rolled before the rule sees it
    COUNT = auto()  # a number, and 1 when the word stands alone
    WORD = auto()
    TEXT = auto()  # takes the rest of the line when it is positional
    FLAG = auto()
    ROLL = auto()
    ROLLS = auto()  # A/B/…, one for each attack


class Pairs(Enum):
    """What a verb makes of `something=value` when that is none of its options."""

    NONE = ""
    ROLLS = "[NAME=ROLL]…"
    KEYS = "[key=value]…"


@frozen
class Asking:
    """What a form knows when it offers a value or lists the choices."""

    fight: Fight[Any, Any]
    values: Mapping[str, str]
    selected: Combatant | None = None

    def who(self, name: str) -> Any:
        try:
            return self.fight.find(self.values[name]) if self.values.get(name) else None
        except Refusal:
            return None


@frozen
class Param:
    name: str
    kind: Kind
    help: str = ""
    positional: bool = False
    required: bool = False
    low: int = 0
    high: int = limits.NUMBER
    label: str = ""  # in a form, where the name would not do
    hotkeys: str = ""  # each adds one, or switches it, from a form's roll fields
    called_by: str = ""  # for an amount: the option that gives its total as called
    tagged: bool = False  # it is more than a name, but a form's tags can fill it too
    rare: bool = False  # a form keeps it below the fold
    choices: Callable[[Asking], Sequence[str]] | None = None
    offer: Callable[[Asking], str] | None = None

    @property
    def usage(self) -> str:
        if self.positional:
            word = self.name.upper() + ("…" if self.kind is Kind.WHOS else "")
            return word if self.required else f"[{word}]"
        return f"[{self.name}]" if self.kind in (Kind.FLAG, Kind.COUNT) else f"[{self.name}=]"

    def check(self, value: str) -> str:
        try:
            if self.kind in (Kind.NUMBER, Kind.COUNT):
                return str(keys.number(self.low, self.high)(value))
            if self.kind is Kind.AMOUNT:
                return str(keys.amount(self.low, self.high)(value))
            if self.kind is Kind.FLAG:
                return "yes" if keys.flag(value) else ""
            if self.kind in (Kind.ROLL, Kind.ROLLS):
                for roll in filter(
                    None, split_rolls(value) if self.kind is Kind.ROLLS else [value]
                ):
                    read_roll(roll)
            return value if self.kind is Kind.WHOS else keys.prose(value)
        except Refusal as refusal:
            raise refusal.at(self.name) from None


@frozen
class Verb:
    name: str
    title: str
    help: str
    run: Callable[["Draft[Any, Any]", "Command"], None]
    params: tuple[Param, ...] = ()
    pairs: Pairs = Pairs.NONE
    fighting: bool = False  # belongs to a fight that has not ended
    aims: bool = False  # its first two parameters are an attacker and targets, so it has odds
    declare: Callable[["Draft[Any, Any]", "Command"], None] | None = None  # done before aiming
    guided: bool = False  # in its form, Enter goes from field to field

    @property
    def usage(self) -> str:
        words = [self.name, *(param.usage for param in self.params), self.pairs.value]
        return " ".join(filter(None, words))

    def param(self, name: str) -> Param | None:
        return next((param for param in self.params if param.name == name), None)
