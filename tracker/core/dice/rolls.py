"""Where rolls come from: the GM's typing, a player who is asked, or the tracker's own dice."""

from collections.abc import Callable, Mapping
from random import Random

from attrs import frozen

from tracker.core.dice.pool import Pool, Roll
from tracker.core.fight.combatant import Combatant
from tracker.core.refusal import Refusal

INITIATIVE = "initiative"  # its calls are numbered by combatant id

Slot = tuple[str, int]


@frozen
class Call:
    """The rules' request for one roll."""

    key: str  # the option that can give it
    by: Combatant | None
    pool: Pool
    label: str = ""
    index: int = 0  # which of a series
    later: bool = False  # due only if an earlier roll succeeds
    choice: bool = False  # no roll at all: a number up to the pool's, which is the default
    shared: bool = False  # one roll serves everyone whom a blast catches
    context: str = ""  # what has happened so far, for a form that has to stop and ask

    @property
    def slot(self) -> Slot:
        return self.key, self.index

    @property
    def owed(self) -> bool:
        """Whether a player has real dice to roll, or a choice to make."""
        return bool(self.by and self.by.player and (self.pool.dice or self.choice))


class Roller:
    def __init__(
        self,
        random: Random,
        typed: Mapping[Slot, str] | None = None,
        ask: Callable[[Call], str] | None = None,
        pulse: Callable[[], None] = lambda: None,
    ) -> None:
        """`pulse` is called before every roll, and may raise to stop long work."""
        self.random = random
        self.typed = dict(typed or {})
        self.coming = 1  # in a series, how many more attacks the present target can expect
        self._ask = ask
        self._pulse = pulse
        self._shared: dict[str, Roll] | None = None

    def share(self) -> None:
        """From now on, the first of each shared roll stands for the whole series."""
        self._shared = {}

    def announce(self, *calls: Call) -> None:
        """Name the rolls that are coming, so that a form can show them first."""

    def roll(self, call: Call) -> Roll:
        self._pulse()
        typed = self.typed.get(call.slot, "")
        if self._shared is None or not call.shared:
            return self._fresh(call, typed)
        if typed or call.key not in self._shared:
            roll = self._fresh(call, typed or self.typed.get((call.key, 0), ""))
            self._shared.setdefault(call.key, roll)
            return roll
        return self._shared[call.key]

    def _fresh(self, call: Call, typed: str) -> Roll:
        if not typed and self._ask and call.owed:
            typed = self._ask(call)
        if not typed:
            return call.pool.roll(self.random)
        try:
            return call.pool.read(typed)
        except Refusal as refusal:
            whose = f"{call.by.name}'s " if call.by else ""
            raise refusal.at(whose + (call.label or call.key)) from None


class FirstDie(Exception):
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
            return call.pool.roll(self.random)
        self.announce(call)
        raise FirstDie
