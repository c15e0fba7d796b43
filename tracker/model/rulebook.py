"""What can be asked of a game without playing it. `System` adds the playing."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Generic, TypeVar

from attrs import evolve, frozen

from tracker.model import limits
from tracker.model.combatant import WITHDRAWN, Combatant, Status
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Pool
from tracker.model.keys import Key, Table
from tracker.model.turn_order import TurnOrder

Who = TypeVar("Who", bound=Combatant)
Rules = TypeVar("Rules")


@frozen
class Gauge:
    """Something that runs down besides hit points: its label, what is left, and the most."""

    label: str
    now: int
    most: int


@frozen
class Fact:
    """One line of a card or a sheet: a label, a value, and maybe the working behind it."""

    label: str
    value: str
    working: str = ""


@frozen
class Mark:
    """A word on a combatant's row, such as "Shaken". Only the GM sees one that is `secret`."""

    text: str
    secret: bool = False


class Rulebook(ABC, Generic[Who, Rules]):
    name: str  # as an encounter file gives it
    title: str
    combatant: type[Who]
    turn_order = TurnOrder()
    rounds_a_minute = 10
    points_a_die = 1  # what a bonus or penalty die of the shipped effects is worth
    house_rules: Sequence[
        str
    ] = ()  # the rule keys that a new encounter's or campaign's form offers
    # Tables of numbers that a form can edit, each with what its rows and its columns are.
    grids: Mapping[str, tuple[str, str]] = MappingProxyType({})
    # The headings of the long forms, each with the names of its keys, or of its attack options.
    key_sections: Mapping[str, str] = MappingProxyType({})
    attack_sections: Mapping[str, str] = MappingProxyType({})
    object_keys: Mapping[str, str] = MappingProxyType({})  # what the form offers for a wall

    @abstractmethod
    def keys(self, rules: Rules) -> Sequence[Key]:
        """The keys that this game adds to a combatant's table."""

    @abstractmethod
    def initiative(self, rules: Rules, who: Who) -> Pool:
        """The dice that someone rolls for their place."""

    def tie_break(self, rules: Rules, who: Who) -> int:
        """On equal initiative, the higher goes first."""
        return 0

    def weapons(self, who: Who) -> Sequence[str]:
        """What they can attack with, the usual one first."""
        return ["Attack"]

    def hurt(self, rules: Rules, who: Who, amount: int, options: Command = NO_COMMAND) -> Who:
        """Someone after damage. By default any damage drops one member of a group."""
        if who.count:
            return self.settle(evolve(who, standing=who.standing - min(1, amount)))
        who, amount = who.shielded(amount)
        return self.settle(evolve(who, hp=max(-limits.NUMBER, who.hp - amount)))

    def explain(self, rules: Rules, who: Who, amount: int) -> str:
        """The working of `hurt`, where it is more than a subtraction."""
        return ""

    def kind_of_damage(self, options: Command) -> str:
        """A word for the log, such as "brawling", from the game's `damage_options`."""
        return ""

    def armor(self, rules: Rules, who: Who) -> Pool:
        """What comes off direct damage that is `armored`."""
        return Pool()

    def belongings(self, who: Who) -> Sequence[str]:
        """What they could give, or be robbed of. Two of a kind are listed twice."""
        return ()

    def hand_over(self, giver: Who, taker: Who, item: str) -> tuple[Who, Who]:
        """Both, after one of the giver's `belongings` has changed hands."""
        return giver, taker

    def settle(self, who: Who) -> Who:
        """Make the status agree with the numbers. By default, they are out at 0."""
        if who.life <= 0:
            return evolve(who, status=Status.OUT)
        return who if who.status in WITHDRAWN else evolve(who, status=Status.OK)

    def refresh(self, who: Who) -> Who:
        """Someone as a round begins. Fields that last a round have been cleared already."""
        return who

    def detach(self, group: Who, count: int) -> tuple[Who, Who]:
        """A group without some of its standing members, and those members as a group."""
        rest = evolve(group, count=group.count - count, standing=group.standing - count)
        return rest, evolve(group, count=count, standing=count)

    def attach(self, group: Who, part: Who) -> Who:
        """A group with the members of one of its parts back in it."""
        return evolve(
            group, count=group.count + part.count, standing=group.standing + part.standing
        )

    def promote(self, rules: Rules, group: Who) -> tuple[Who, Table]:
        """A group of one as a named character, and the keys that it then still needs."""
        return evolve(group, count=0, standing=0), {"hp": 1}

    def warnings(self, rules: Rules, who: Who) -> Sequence[str]:
        """What looks wrong on a sheet, though it can be played."""
        return ()

    def better_rules(self, rules: Rules, who: Who) -> Mapping[str, str]:
        """House rules that would fit a printed sheet better. The GM is offered them."""
        return {}

    def pasted(self, label: str, text: str) -> str:
        """The key for a line of a pasted sheet, where its label means something else here."""
        return label

    def with_house_rules(self, house: object, base: Table | None = None) -> tuple[Rules, Table]:
        """The rules as read, and as stored."""
        raise NotImplementedError

    def marks(self, who: Who) -> Sequence[Mark]:
        """Return the words that the game adds to a combatant's row."""
        return ()

    def gauges(self, who: Who) -> Sequence[Gauge]:
        return ()

    def card(self, rules: Rules, who: Who, everyone: Mapping[int, Who]) -> Sequence[Fact]:
        """What the GM needs in a fight. By default, the game's own keys."""
        shown = (key for key in self.keys(rules) if key.attribute)
        return [
            Fact(key.label.capitalize(), key.show(getattr(who, key.attribute))) for key in shown
        ]

    def sheet(self, rules: Rules, who: Who, everyone: Mapping[int, Who]) -> Sequence[Fact]:
        """The whole character. By default, the card."""
        return self.card(rules, who, everyone)

    def state_json(self, who: Who) -> Table:
        """More keys for `tracker status --json`."""
        return {}

    def sheet_json(self, rules: Rules, who: Who) -> Table:
        """More keys for `tracker sheet --json`."""
        return {}
