"""The state of a fight, as an immutable value."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from string import ascii_letters
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from attrs import field, frozen
from typing_extensions import TypeVar

from tracker.core.refusal import pick
from tracker.core.text import fold

if TYPE_CHECKING:
    from tracker.core.system import System

NOBODY = 0


class Status(StrEnum):
    OK = "ok"
    WOUNDED = "wounded"
    UNCONSCIOUS = "unconscious"
    OUT = "out"
    OUT_OF_GAME = "out-of-game"
    FLED = "fled"
    SURRENDERED = "surrendered"

    @property
    def words(self) -> str:
        return "out of the game" if self is Status.OUT_OF_GAME else self.value


UP = frozenset({Status.OK, Status.WOUNDED})
WITHDRAWN = frozenset({Status.FLED, Status.SURRENDERED})


class Place(NamedTuple):
    """One turn in the round: whose, and at what initiative count."""

    who: int
    at: int


@frozen
class Condition:
    text: str
    dice: int = 0  # bonus dice above zero, penalty dice below
    # A timed condition ends in this round, at the place where it began.
    ends_round: int = 0
    ends_at: int = 0
    ends_with: int = NOBODY


@frozen(kw_only=True)
class Combatant:
    """What every rule system's combatant has. Each system adds its own fields."""

    id: int
    name: str
    side: str = "foes"
    status: Status = Status.OK
    hp: int = 0
    max_hp: int = 0
    standing: int = 0
    count: int = 0  # above zero for a group
    conditions: tuple[Condition, ...] = ()
    player: bool = False
    object: bool = False
    hidden: bool = False
    waiting: bool = False
    alias: str = ""
    notes: str = ""
    hp_dice: str = ""  # what `max_hp` was rolled on
    # Marks for the round.
    turns_used: int = 0
    holding: bool = False
    actions: int = 1
    acted: int = 0
    # Marks for the fight.
    last_weapon: str = ""
    last_target: int = NOBODY
    dealt: int = 0
    taken: int = 0
    fell: bool = False  # at any point, even if they are up again

    @property
    def tag(self) -> str:
        """What picks this row. Only the last character is a letter, so no tag starts another."""
        lap, letter = divmod(self.id - 1, len(ascii_letters))
        return f"{lap or ''}{ascii_letters[letter]}"

    @property
    def derived_keys(self) -> frozenset[str]:
        """Keys whose values the rules worked out, and which a file should therefore leave out."""
        return frozenset()

    @property
    def state(self) -> str:
        if self.object and self.status in (Status.OUT, Status.OUT_OF_GAME):
            return "destroyed"
        return "all down" if self.count and self.status is Status.OUT else self.status.words

    @property
    def is_now(self) -> str:
        """The rest of a sentence that begins with the name."""
        return f" {'has' if self.status in WITHDRAWN else 'is'} {self.state}"

    @property
    def takes_turns(self) -> bool:
        return not self.object and not self.waiting

    @property
    def fighting(self) -> bool:
        return self.status in UP and self.takes_turns

    @property
    def unseen(self) -> bool:
        return self.hidden or self.waiting

    @property
    def bodies(self) -> int:
        """How many of them can act."""
        return (self.standing if self.count else 1) if self.status in UP else 0

    @property
    def life(self) -> int:
        """What attacks wear down."""
        return self.standing if self.count else self.hp

    @property
    def actions_left(self) -> int:
        return max(0, self.bodies * self.actions - self.acted)

    def opposes(self, other: "Combatant") -> bool:
        return self.side != other.side and self.fighting


C = TypeVar("C", bound=Combatant, default=Combatant, covariant=True)
R = TypeVar("R", default=object, covariant=True)


@frozen(kw_only=True)
class Fight(Generic[C, R]):
    system: "System[Any, Any]" = field(repr=False)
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

    def find(self, name: str) -> C:
        by_name = {each.name: each for each in self}
        if name.startswith("/") and name not in by_name and (tagged := self.tagged(name[1:])):
            return tagged
        return by_name[pick(name, by_name, "combatant")]

    def find_all(self, names: str) -> list[C]:
        """Names on separate lines, or with commas between. A whole name wins over its commas."""
        whole = {fold(each.name) for each in self}
        return [
            self.find(name.strip())
            for line in names.splitlines()
            for name in ([line] if fold(line) in whole else line.split(","))
        ]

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
