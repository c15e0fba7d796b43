"""The working copy on which the rules carry out one command. A refusal throws it away."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, Generic, NoReturn, TypeVar

from attrs import evolve, frozen

from tracker.model.combatant import C, Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.rolls import Call, Roller
from tracker.model.events import Entry, Tone
from tracker.model.fight import Fight, R
from tracker.model.keys import Table
from tracker.model.names import Names, NewId
from tracker.model.refusal import Refusal, RuleRefusal
from tracker.model.text import brief

Someone = TypeVar("Someone", bound=Combatant)
# Tables from outside the fight, by what is asked for: a foe in the library, say.
Fetch = Callable[[str, str], Sequence[Table]]

MOST_ROLLS_A_LINE = 8


@frozen
class Secret:
    """Words for the GM alone, inside a line that the players may read."""

    text: str


@frozen
class Source:
    """Who did something to another. If the players cannot see them, it is something unseen."""

    who: Combatant


Part = str | Secret | Source | Combatant


def nothing_to_fetch(source: str, name: str) -> NoReturn:
    raise Refusal(f"There is no {source} here to look for {brief(name)} in.")


class Draft(Generic[C, R]):
    """The fight while a command changes it. `draft[id]` is someone's latest state."""

    def __init__(
        self,
        fight: Fight[C, R],
        dice: Roller,
        command: Command = NO_COMMAND,
        fetch: Fetch = nothing_to_fetch,
        new_id: NewId | None = None,
    ) -> None:
        """`new_id` is for a command that is played again, whose newcomers must keep their ids."""
        # One copy, changed in place, keeps a swarm's cost apart from the size of the fight.
        self._roster: dict[int, Any] = dict(fight.combatants)
        self.fight: Fight[C, R] = evolve(fight, combatants=self._roster)
        self.system = fight.system
        self.rules = fight.rules
        self.dice = dice
        self.command = command
        self.log: list[Entry] = []
        self.new_rules: Table = {}
        self.fetched: dict[str, Sequence[Table]] = {}
        self._fetch, self._new_id = fetch, new_id
        self._force = command.force
        self._amounts: list[str] = []  # the working of those that no entry has shown yet
        self._overridden: set[str] = set()

    def __getitem__(self, who: int) -> C:
        return self.fight.combatants[who]

    def put(self, who: Someone) -> Someone:
        """Make this someone's latest state: `draft.put(evolve(draft[id], hp=3))`."""
        self._roster[who.id] = who
        return who

    def drop(self, who: Combatant) -> None:
        del self._roster[who.id]

    def change_rules(self, house: Table) -> None:
        self.fight, self.new_rules = self.fight.under(house), house
        self.rules = self.fight.rules

    def names(self) -> Names:
        return Names(self.fight, self._new_id)

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        """The event keeps what was fetched, so that an amendment does not depend on a file."""
        found = self.fetched[f"{source}: {name}"] = self._fetch(source, name)
        return found

    def amount(self, call: Call, least: int = 0) -> int:
        """Roll an amount that was typed. The next entry in the log shows its working."""
        roll = self.dice.roll(call)
        if call.pool.dice or roll.total != call.pool.plus:
            raised = f", raised to {least}" if roll.total < least else ""
            self._amounts.append(f"{call.label} {call.pool}: {roll}{raised}".strip())
        return max(least, roll.total)

    def forbid(self, why: str, cure: str, verb: str = "") -> None:
        """Refuse by the rules, unless the GM forces the command."""
        if not self._force:
            raise RuleRefusal(why, cure, verb)
        if why not in self._overridden:
            self._overridden.add(why)
            self.note(f"GM override (force): {why}", tone="warning")

    @contextmanager
    def unaided(self) -> Iterator[None]:
        """Play strictly by the rules for a while, whatever the command said."""
        forced, self._force = self._force, False
        yield
        self._force = forced

    def note(
        self, text: str, working: str = "", tone: Tone = "plain", details: Sequence[str] = ()
    ) -> None:
        """Log something for the GM alone."""
        self._write(Entry(text, working, tone, details=tuple(details)))

    def say(
        self,
        *parts: Part,
        working: str = "",
        tone: Tone = "plain",
        details: Sequence[str] = (),
        loud: str = "",
    ) -> None:
        """Log something that the table can see. The working stays with the GM.

        Give a combatant as a part of its own, so that a secret name stays one. Write in the past
        tense, which is the same for "Ada" and for "Mice".
        """
        text = for_gm(*parts)
        unseen = any(isinstance(part, Combatant) and part.unseen for part in parts)
        told = "" if unseen else "".join(map(_for_players, parts))
        self._write(Entry(text, working, tone, told, tuple(details), loud))

    def _write(self, entry: Entry) -> None:
        if (rolls := self.dice.take_recent()) and entry.tone != "quiet" and not entry.details:
            entry = evolve(entry, rolls=rolls)
        amounts, self._amounts = self._amounts, []
        if len(amounts) > MOST_ROLLS_A_LINE:
            entry = evolve(entry, details=(*amounts, *entry.details))
        elif amounts:
            entry = evolve(entry, working=" · ".join(filter(None, [*amounts, entry.working])))
        self.log.append(entry)


def scratch(fight: Fight[Any, Any], command: Command = NO_COMMAND) -> Draft[Any, Any]:
    """For asking the rules something, with dice that do not matter."""
    return Draft(fight, Roller(Random(0)), command)


def exact(who: Combatant, text: str) -> str | Secret:
    """Figures about someone, which the players get only for their own characters."""
    return text if who.player else Secret(text)


def for_gm(*parts: Part) -> str:
    return "".join(map(_for_gm, parts))


def _for_gm(part: Part) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Secret):
        return part.text
    return part.who.name if isinstance(part, Source) else part.name


def _for_players(part: Part) -> str:
    if isinstance(part, str):
        return part.replace("{", "{{").replace("}", "}}")
    if isinstance(part, Source):
        return f"{{{0 if part.who.unseen else -part.who.id}}}"
    return "" if isinstance(part, Secret) else f"{{{part.id}}}"
