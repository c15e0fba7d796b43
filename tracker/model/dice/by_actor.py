"""Rollers that replay automatic turns by whose turn it was, and not by the place of each roll.

In a round of a battle, one more attacker would otherwise shift every later roll and every choice of
target to somebody else.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple, TypeVar

from tracker.model.dice.pool import CalledRoll, Pool, Roll
from tracker.model.dice.rolls import PICK, Call, ReplayRoller, Roller, RollSlot, ThrownDice

T = TypeVar("T")


class _Kept(NamedTuple):
    called: CalledRoll | None = None
    faces: tuple[int, ...] = ()


def _next_label(counts: Counter[Hashable], roller: Roller, call: Call) -> Hashable:
    """Return a label such as "Ada's second defense in the turn of the Rats in round 3"."""
    kind = call.key, roller.turn, call.by.id if call.by else 0
    counts[kind] += 1
    return kind, counts[kind]


class Recorder(ReplayRoller):
    """Replays a command as it was played, and labels each roll and each choice."""

    def __init__(
        self,
        called: Mapping[RollSlot, CalledRoll],
        kept: Sequence[ThrownDice],
        check_cancelled: Callable[[], None],
    ) -> None:
        super().__init__(Random(0), called, kept, check_cancelled=check_cancelled)
        self.rolls: dict[Hashable, _Kept] = {}
        self.choices: dict[Hashable, object] = {}
        self.calls: dict[Hashable, Call] = {}
        self._counts = Counter[Hashable]()
        self._label: Hashable = None

    def _get_roll(self, call: Call, called: CalledRoll | None) -> Roll:
        roll, self._label = super()._get_roll(call, called), _next_label(self._counts, self, call)
        self.rolls[self._label], self.calls[self._label] = _Kept(called, roll.faces), call
        return roll

    def retype(self, called: Mapping[RollSlot, CalledRoll]) -> bool:
        """Replace the typed totals. Return False, and change nothing, if one fits no roll here."""
        slots = {call.slot for call in self.calls.values()}
        new = {slot: it for slot, it in called.items() if it != self.called.get(slot)}
        if not all(slot in slots and isinstance(it, int) for slot, it in new.items()):
            return False
        for label, call in self.calls.items():
            self.rolls[label] = self.rolls[label]._replace(called=called.get(call.slot))
        self.called = dict(called)
        return True

    def pick(self, choices: Sequence[T], weights: Iterable[int] = ()) -> T:
        chosen = super().pick(choices, weights)
        self.choices[self._label] = chosen
        return chosen


class ByActorRoller(Roller):
    """Gives each roll the dice or the total that had its label, and repeats each choice it can.

    `retyped` has the typed totals by the slots that they have now.
    """

    def __init__(self, recorded: Recorder, seed: str, check_cancelled: Callable[[], None]) -> None:
        super().__init__(Random(seed), recorded.called, check_cancelled)
        self._recorded, self._seed_text = recorded, seed
        self._counts = Counter[Hashable]()
        self.retyped: dict[RollSlot, CalledRoll] = {}

    def _get_roll(self, call: Call, called: CalledRoll | None) -> Roll:
        return self._roll_for(call, _next_label(self._counts, self, call))

    def _roll_for(self, call: Call, label: Hashable, faces: tuple[int, ...] = ()) -> Roll:
        kept = self._recorded.rolls.get(label, _Kept())
        if kept.called is not None:
            self.retyped[call.slot] = kept.called
        if isinstance(kept.called, int):
            return super()._get_roll(call, kept.called)
        roll = call.pool.roll(Random(f"{self._seed_text}/{label}"), faces or kept.faces)
        if roll.faces != (kept.called or ())[: len(roll.faces)]:
            self.thrown.append(ThrownDice(call.slot, roll.faces))
        return roll

    def pick(self, choices: Sequence[T], weights: Iterable[int] = ()) -> T:
        self.check_cancelled()
        edges = [0, *(list(accumulate(weights)) or range(1, len(choices) + 1))]
        call = Call(PICK, None, Pool.of(1, edges[-1]))
        label = _next_label(self._counts, self, call)
        faces = self._recorded.rolls.get(label, _Kept()).faces
        for index, each in enumerate(choices):
            if faces and each == self._recorded.choices[label]:  # the nearest face that picks it
                faces = (min(max(faces[0], edges[index] + 1), edges[index + 1]),)
        face = self._roll_for(call, label, faces).total
        return next(each for each, edge in zip(choices, edges[1:], strict=True) if face <= edge)
