"""The state of a fight, as an immutable value."""

from collections.abc import Iterator, Mapping
from typing import Any, Generic

from attrs import field, frozen
from typing_extensions import TypeVar

from tracker.core.fight.combatant import NOBODY, C, Combatant
from tracker.core.fight.order import Place
from tracker.core.fight.rulebook import Rulebook
from tracker.core.refusal import pick
from tracker.core.text import fold

R = TypeVar("R", default=object, covariant=True)


@frozen(kw_only=True)
class Fight(Generic[C, R]):
    system: Rulebook[Any, Any] = field(repr=False)
    rules: R = field(repr=False, eq=False)
    house_rules: Mapping[str, Any] = field(factory=dict, eq=False)  # as the file gave them
    title: str = ""
    combatants: Mapping[int, C] = field(factory=dict)
    round: int = 0
    turn: int = NOBODY
    phase: int = 0  # the initiative count that the round has reached
    order: tuple[Place, ...] = ()
    cut_off: tuple[int, ...] = ()  # those who go on after a held turn, the latest last
    finished: bool = False
    # Remembered so that no id or number is used twice, and old log lines keep their names.
    departed: Mapping[int, C] = field(factory=dict)
    former_names: frozenset[str] = frozenset()

    def __iter__(self) -> Iterator[C]:
        return iter(self.combatants.values())

    def __getitem__(self, who: int) -> C:
        return self.combatants[who]

    @property
    def acting(self) -> C | None:
        return self.combatants.get(self.turn)

    @property
    def shown_phase(self) -> int | None:
        """In a game that numbers them."""
        return self.system.turn_order.phase(self.phase)

    def find(self, name: str) -> C:
        by_name = {each.name: each for each in self}
        if name in by_name:
            return by_name[name]
        if name.startswith("/") and (tagged := self.tagged(name[1:])):
            return tagged
        return by_name[pick(name, by_name, "combatant")]

    def find_all(self, names: str) -> list[C]:
        """One name, or several with commas between. A whole name wins over its commas."""
        if any(fold(each.name) == fold(names) for each in self):
            return [self.find(names)]
        return [self.find(name.strip()) for name in names.split(",")]

    def tagged(self, tag: str) -> C | None:
        return next((each for each in self if each.tag == tag), None)

    def lineup(self) -> list[C]:
        """Everyone once: those in the order, then the rest as they were entered."""
        ids = dict.fromkeys([*(place.who for place in self.order), *self.combatants])
        return [self.combatants[who] for who in ids]

    def enemies(self, of: Combatant) -> list[C]:
        return [each for each in self if each.opposes(of)]

    def sides_standing(self) -> list[str]:
        return list(dict.fromkeys(each.side for each in self if each.fighting))

    def contested(self) -> bool:
        """Whether two sides still stand."""
        sides = (each.side for each in self if each.fighting)
        first = next(sides, None)
        return any(side != first for side in sides)


# The fields of a fight that an event can change, besides its combatants.
CLOCK = ("title", "round", "turn", "phase", "order", "cut_off", "finished")
