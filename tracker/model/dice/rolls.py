"""Where rolls come from: the GM's typing, a player who is asked, or the tracker's own dice."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol, TypeVar

from attrs import frozen

from tracker.model.dice.pool import Called, Pool, Roll
from tracker.model.refusal import Interruption, Refusal

INITIATIVE = "initiative"  # its calls are numbered by combatant id
MOST_SHOWN = 4

Slot = tuple[str, int]
T = TypeVar("T")


class Thrower(Protocol):
    """Whoever picks up the dice."""

    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...

    @property
    def player(self) -> bool: ...


@frozen
class Call:
    """The rules' request for one roll.

    Args:
        key: The option that gives it as called at the table, such as `roll`.
        by: Who rolls it. A player's character is asked; with None, the tracker rolls.
        pool: The dice.
        label: What a form calls it.
        index: Its place in a series of attacks, from 0.
        later: It is due only if an earlier roll succeeds.
        choice: It is no roll, but a number up to the pool's, which is the default.
        shared: One roll serves everyone whom a blast catches.
        context: What has happened so far, for a form that has to stop and ask.
        default: For a choice, what its default means.
    """

    key: str
    by: Thrower | None
    pool: Pool
    label: str = ""
    index: int = 0
    later: bool = False
    choice: bool = False
    shared: bool = False
    context: str = ""
    default: str = "the most"

    @property
    def slot(self) -> Slot:
        return self.key, self.index

    @property
    def owed(self) -> bool:
        """Whether a player has real dice to roll, or a choice to make."""
        return bool(self.by and self.by.player and (self.pool.dice or self.choice))


class Throw(NamedTuple):
    """Dice as they fell."""

    slot: Slot
    faces: tuple[int, ...]


class Shown(NamedTuple):
    """A roll as a large screen draws it."""

    label: str
    total: int
    faces: str = ""  # the words of its working; none for a called total


class Roller:
    def __init__(
        self,
        random: Random,
        called: Mapping[Slot, Called] | None = None,
        ask: Callable[[Call], Called | None] | None = None,
        pulse: Callable[[], None] = lambda: None,
    ) -> None:
        """`pulse` is called before every roll, and may raise to stop long work."""
        self.called = dict(called or {})
        self.coming = 1  # in a series, how many more attacks the present target can expect
        self._random, self._ask, self.pulse = random, ask, pulse
        self.recent: list[tuple[Call, Roll]] = []  # the first few since the last log entry
        self._asked: Counter[str] = Counter()
        self._thrown: list[Throw] = []
        self._shared: dict[str, Roll] | None = None

    @property
    def thrown(self) -> tuple[Throw, ...]:
        return tuple(self._thrown)

    def share(self) -> None:
        """From now on, the first of each shared roll stands for the whole series."""
        self._shared = {}

    def announce(self, *calls: Call) -> None:
        """Name the rolls that are coming, so that a form can show them first."""

    def next_index(self, key: str) -> int:
        """For a series whose length is not known beforehand."""
        self._asked[key] += 1
        return self._asked[key] - 1

    def pick(self, choices: Sequence[T]) -> T:
        """One at random. It is a die like any other, so it stays with its command."""
        return choices[self.roll(Call("pick", None, Pool.of(1, len(choices)))).total - 1]

    def roll(self, call: Call) -> Roll:
        self.pulse()
        roll = self._own_or_shared(call)
        if call.pool.dice and len(self.recent) <= MOST_SHOWN:
            self.recent.append((call, roll))
        return roll

    def take_recent(self) -> tuple[Shown, ...]:
        """Nothing, if there were too many to draw."""
        recent, self.recent = self.recent, []
        return tuple(
            Shown(
                call.label or str(call.pool),
                roll.total,
                " ".join(roll.pool.working(roll.faces)) if roll.faces else "",
            )
            for call, roll in (recent if len(recent) <= MOST_SHOWN else ())
        )

    def _own_or_shared(self, call: Call) -> Roll:
        called = self.called.get(call.slot)
        if self._shared is None or not call.shared:
            return self._fresh(call, called)
        if called is None and call.key in self._shared:
            return self._shared[call.key]
        roll = self._fresh(call, self.called.get((call.key, 0)) if called is None else called)
        self._shared.setdefault(call.key, roll)
        return roll

    def _fresh(self, call: Call, called: Called | None) -> Roll:
        if called is None and self._ask and call.owed:
            called = self._ask(call)
        if called is None:
            return self._throw(call)
        try:
            return call.pool.read(called)
        except Refusal as refusal:
            whose = f"{call.by.name}'s " if call.by else ""
            raise refusal.at(whose + (call.label or call.key)) from None

    def _throw(self, call: Call) -> Roll:
        roll = call.pool.roll(self._random)
        if roll.faces:
            self._thrown.append(Throw(call.slot, roll.faces))
        return roll


class SecondRoller(Roller):
    """For a command that is played again: each roll keeps the faces that it had."""

    def __init__(
        self,
        random: Random,
        called: Mapping[Slot, Called],
        kept: Sequence[Throw],
        retyped: Collection[Called] = (),
        pulse: Callable[[], None] = lambda: None,
    ) -> None:
        """Faces that are `retyped` must fit their pool. Any others are fitted to it."""
        super().__init__(random, called, pulse=pulse)
        self._thrown, self._retyped = list(kept), retyped
        self._unused: dict[Slot, deque[int]] = defaultdict(deque)
        for place, throw in enumerate(kept):
            self._unused[throw.slot].append(place)

    def _fresh(self, call: Call, called: Called | None) -> Roll:
        if isinstance(called, int) or called in self._retyped:
            return super()._fresh(call, called)
        if not call.pool.dice:
            return self._throw(call)
        unused = self._unused[call.slot]
        place = unused.popleft() if unused else len(self._thrown)
        had = self._thrown[place].faces if place < len(self._thrown) else ()
        if called and had[: len(called)] != called:
            had = called
        roll = call.pool.roll(self._random, had)
        # A die that is left out stays on record, in case a later amendment needs it again.
        if roll.faces != had[: len(roll.faces)]:
            self._thrown[place : place + 1] = [Throw(call.slot, roll.faces)]
        return roll


class FirstDie(Interruption):
    """A rehearsal has gone as far as it can without rolling."""


class Rehearsal(Roller):
    """Stops the rules at their first die: a form learns what is due, and never the outcome."""

    def __init__(self) -> None:
        super().__init__(Random(0))
        self.calls: dict[Slot, Call] = {}

    def announce(self, *calls: Call) -> None:
        self.calls.update((call.slot, call) for call in calls)

    def roll(self, call: Call) -> Roll:
        if not call.pool.dice:
            return self._throw(call)
        self.announce(call)
        raise FirstDie
