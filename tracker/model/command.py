"""A command as the engine and the history hold it: parsed values, and ids instead of names."""

from collections.abc import Iterable, Mapping

from attrs import evolve, field, frozen

from tracker.model.combatant import NOBODY
from tracker.model.dice.pool import CalledRoll, Pool
from tracker.model.dice.rolls import RollSlot
from tracker.model.refusal import suggest

# Saved events are applied and shown without looking up their verbs. They are recognised by these
# names, which are therefore part of the save format.
AMEND, DAY, END, JOIN, REST, SESSION = "amend", "day", "end", "join", "rest", "session"
NEXT = "next"


@frozen
class Command:
    """One thing that the GM does. A rule reads its values by the names of the verb's parameters.

    Args:
        verb: The verb's name. It is empty for a step that was not a command, such as a hand edit.
        people: Combatants' ids, read with `who` and `those`.
        numbers: Read with `number`. The engine adds each amount here after rolling its dice.
        amounts: Amounts as they were typed, with their dice not yet rolled.
        flags: The names of the flags that are on.
        texts: Read with `text`.
        lists: The values of WORDS parameters.
        keys: `key=value` pairs, such as those of a sheet, as they were typed.
        rolls: Rolls that were made with real dice and typed in.
        force: The GM overrides the rules' refusals.
        regroups: After the command, members who were split off by an effect that has ended go back
            into their group.
        known_names: The names that a rule may read, so that a misspelt one is an error. The
            engine sets it on the copy that it gives to a rule. It is never stored.
    """

    verb: str = ""
    people: Mapping[str, tuple[int, ...]] = field(factory=dict)
    numbers: Mapping[str, int] = field(factory=dict)
    amounts: Mapping[str, Pool] = field(factory=dict)
    flags: frozenset[str] = frozenset()
    texts: Mapping[str, str] = field(factory=dict)
    lists: Mapping[str, tuple[str, ...]] = field(factory=dict)
    keys: Mapping[str, str] = field(factory=dict)
    rolls: Mapping[RollSlot, CalledRoll] = field(factory=dict)
    force: bool = False
    regroups: bool = False
    known_names: frozenset[str] | None = field(default=None, eq=False, repr=False)

    def who(self, name: str) -> int:
        """Return the id of the combatant given for a parameter, or 0 if there is none."""
        return self.people.get(self._checked(name), (NOBODY,))[0]

    def those(self, name: str) -> tuple[int, ...]:
        """Return the ids of all the combatants given for a parameter."""
        return self.people.get(self._checked(name), ())

    def number(self, name: str, default: int = 0) -> int:
        return self.numbers.get(self._checked(name), default)

    def text(self, name: str) -> str:
        return self.texts.get(self._checked(name), "")

    def has(self, name: str) -> bool:
        """Return whether a parameter was given. For a flag, that means that it is on."""
        self._checked(name)
        given = (self.people, self.numbers, self.amounts, self.flags, self.texts, self.lists)
        return any(name in each for each in given)

    def _checked(self, name: str) -> str:
        if self.known_names is not None and name not in self.known_names:
            hint = suggest(name, sorted(self.known_names))
            raise LookupError(f"`{self.verb}` has no parameter `{name}`. {hint}")
        return name

    def with_number(self, name: str, number: int) -> "Command":
        return evolve(self, numbers={**self.numbers, name: number})

    def keeping_back(self, ids: Iterable[int]) -> "Command":
        """Return the same command, in which these combatants do not arrive or break."""
        return evolve(self, people={**self.people, KEPT_BACK: tuple(ids)})

    def with_roll(self, slot: RollSlot, called: CalledRoll) -> "Command":
        return evolve(self, rolls={**self.rolls, slot: called})


NO_COMMAND = Command()
# The entry in `Command.people` for combatants whom the GM stopped from arriving or breaking.
KEPT_BACK = "kept_back"
