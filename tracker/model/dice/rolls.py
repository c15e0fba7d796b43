"""How the rules get a roll: from what the GM typed, by asking a player, or at random."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple, Protocol, TypeVar

from attrs import frozen

from tracker.model.dice.pool import CalledRoll, Pool, Roll
from tracker.model.refusal import Interruption, Refusal

INITIATIVE = "initiative"  # the key of initiative calls, whose index is the combatant's id

PICK = "pick"  # the key of a random choice
_SEEDS = 10**9

RollSlot = tuple[str, int]  # identifies a roll within a command: its call's key and index
T = TypeVar("T")


class RollingCombatant(Protocol):
    """The combatant who makes a roll: their id, their name, and whether they are a hero."""

    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...

    @property
    def player(self) -> bool: ...


@frozen
class Call:
    """A rule's request for one roll.

    Args:
        key: The name of the parameter with which the GM can type the roll, such as `roll`.
        by: Who rolls it. A player is asked to roll real dice. With None, the tracker rolls.
        pool: The dice.
        label: Its label in a form.
        index: Its place in a series of attacks, from 0.
        later: It is needed only if an earlier roll succeeds.
        choice: It is not a roll but a choice of a number, up to the pool's value. That maximum is
            the default.
        shared: In a blast, it is rolled once for all the targets.
        context: What has happened so far, which a form shows while it asks for this roll.
        default: For a choice, what its default means.
        task: What a player's phone tells them to do, such as "Defend", if the label will not do.
        against: The other party to the attack that it belongs to. A trial fills this in.
    """

    key: str
    by: RollingCombatant | None
    pool: Pool
    label: str = ""
    index: int = 0
    later: bool = False
    choice: bool = False
    shared: bool = False
    context: str = ""
    default: str = "the most"
    task: str = ""
    against: RollingCombatant | None = None

    @property
    def slot(self) -> RollSlot:
        return self.key, self.index

    @property
    def needs_player(self) -> bool:
        """Whether a player has to roll real dice for it, or make a choice."""
        return bool(self.by and self.by.player and (self.pool.dice or self.choice))


class ThrownDice(NamedTuple):
    """The faces that the tracker rolled for one call."""

    slot: RollSlot
    faces: tuple[int, ...]


class Roller:
    """Answers each call with a typed roll if there is one, and otherwise with random dice."""

    def __init__(
        self,
        random: Random,
        called: Mapping[RollSlot, CalledRoll] | None = None,
        check_cancelled: Callable[[], None] = lambda: None,
        by_slot: bool = False,
    ) -> None:
        """`check_cancelled` is called before each roll.

        With `by_slot`, each slot has a random source of its own. A roll then falls the same way,
        whichever other rolls are typed, skipped or added before it.
        """
        self.called = dict(called or {})
        self._random, self.check_cancelled = random, check_cancelled
        self._seed = random.random() if by_slot else None
        self._sources: dict[RollSlot, Random] = {}
        self._asked: Counter[str] = Counter()
        self.thrown: list[ThrownDice] = []
        self.rolls_made = 0  # typed ones too, but only those that have dice
        self.opponents: Sequence[RollingCombatant] = ()  # those in the attack that is being rolled
        self.turn = 0, 0  # while the tracker plays a turn: the round, and whose it is
        self._shared: dict[str, Roll] | None = None

    def share(self) -> None:
        """From now on, roll each `shared` call once, and reuse the result."""
        self._shared = {}

    def announce(self, *calls: Call) -> None:
        """Declare the rolls that are coming, so that a form can ask for them in advance."""

    def next_index(self, key: str) -> int:
        """Return the next unused index for a key, for a series of unknown length."""
        self._asked[key] += 1
        return self._asked[key] - 1

    def pick(self, choices: Sequence[T], weights: Iterable[int] = ()) -> T:
        """Choose an item at random. This counts as a die, so an amendment keeps the choice."""
        edges = list(accumulate(weights)) or range(1, len(choices) + 1)
        roll = self.roll(Call(PICK, None, Pool.of(1, edges[-1])))
        return choices[bisect_left(edges, roll.total)]

    def new_source(self) -> Random:
        """Return a source for more dice than are worth keeping. Its seed counts as one die."""
        return Random(self.roll(Call("seed", None, Pool.of(1, _SEEDS))).total)

    def roll(self, call: Call) -> Roll:
        self.check_cancelled()
        self.rolls_made += bool(call.pool.dice)
        called = self.called.get(call.slot)
        if self._shared is None or not call.shared:
            return self._get_roll(call, called)
        if called is None and call.key in self._shared:
            return self._shared[call.key]
        roll = self._get_roll(call, self.called.get((call.key, 0)) if called is None else called)
        self._shared.setdefault(call.key, roll)
        return roll

    def _get_roll(self, call: Call, called: CalledRoll | None) -> Roll:
        """Return the typed roll, or else roll the dice."""
        if called is None:
            return self._throw(call)
        try:
            return call.pool.read(called)
        except Refusal as refusal:
            whose = f"{call.by.name}'s " if call.by else ""
            raise refusal.at(whose + (call.label or call.key)) from None

    def _source_for(self, call: Call) -> Random:
        if self._seed is None or not call.pool.dice:
            return self._random
        # An id counts hidden combatants too, and they must not change what the players see.
        slot = (INITIATIVE, call.needs_player) if call.key == INITIATIVE else call.slot
        if slot not in self._sources:
            self._sources[slot] = Random(f"{self._seed}/{slot}")
        return self._sources[slot]

    def _throw(self, call: Call) -> Roll:
        roll = call.pool.roll(self._source_for(call))
        if roll.faces:
            self.thrown.append(ThrownDice(call.slot, roll.faces))
        return roll


class ReplayRoller(Roller):
    """A roller for replaying a command, in which each roll keeps the faces that it had."""

    def __init__(
        self,
        random: Random,
        called: Mapping[RollSlot, CalledRoll],
        kept: Sequence[ThrownDice],
        retyped: Collection[CalledRoll] = (),
        check_cancelled: Callable[[], None] = lambda: None,
    ) -> None:
        """Faces in `retyped` are new, and must fit their pool. Old faces are adjusted to fit."""
        super().__init__(random, called, check_cancelled=check_cancelled)
        self.thrown, self._retyped = list(kept), retyped
        self._unused: dict[RollSlot, deque[int]] = defaultdict(deque)
        for place, throw in enumerate(kept):
            self._unused[throw.slot].append(place)

    def _get_roll(self, call: Call, called: CalledRoll | None) -> Roll:
        if isinstance(called, int) or called in self._retyped:
            return super()._get_roll(call, called)
        if not call.pool.dice:
            return self._throw(call)
        unused = self._unused[call.slot]
        place = unused.popleft() if unused else len(self.thrown)
        old_faces = self.thrown[place].faces if place < len(self.thrown) else ()
        if called and old_faces[: len(called)] != called:
            old_faces = called
        roll = call.pool.roll(self._random, old_faces)
        # Keep the faces of dice that are no longer rolled, since a later amendment may need them.
        if roll.faces != old_faces[: len(roll.faces)]:
            self.thrown[place : place + 1] = [ThrownDice(call.slot, roll.faces)]
        return roll


class StoppedAtRoll(Interruption):
    """Stops a trial run of a command at a roll that must not be made yet."""


class NotCalledYet(Interruption):
    """In a trial run, abandons one attack because a player has yet to call a total for it."""


class RehearsalRoller(Roller):
    """A roller that stops the rules at the first die, and records the calls announced so far.

    A form uses it to learn which rolls a command needs, without learning the result.
    """

    def __init__(self) -> None:
        super().__init__(Random(0))
        self.calls: dict[RollSlot, Call] = {}

    def announce(self, *calls: Call) -> None:
        self.calls.update((call.slot, call) for call in calls)

    def roll(self, call: Call) -> Roll:
        if not call.pool.dice:
            return self._throw(call)
        self.announce(call)
        raise StoppedAtRoll
