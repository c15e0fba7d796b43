"""The draft: the working copy of a fight that the rules change while they run one command.

If the command is refused, the draft is thrown away.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Generic, NoReturn, TypeVar

from attrs import evolve, frozen

from tracker.model.combatant import C, Combatant
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.rolls import Call, Roller
from tracker.model.events import Entry, Tone
from tracker.model.fight import Fight, R
from tracker.model.keys import Table
from tracker.model.names import NameAllocator, NewId
from tracker.model.refusal import Refusal, RuleRefusal
from tracker.model.text import quote_briefly

AnyCombatant = TypeVar("AnyCombatant", bound=Combatant)
# Reads combatants' tables from outside the fight, given a source ("library" or "file") and a name.
Fetch = Callable[[str, str], Sequence[Table]]
LIBRARY_BY_NAME = "library by name"  # a source that needs a whole name, and may find nobody
WARNINGS_KEY = "warnings"  # in a table from a file, what the GM should know about that file

MAX_ROLLS_PER_LINE = 8
MAX_NAMED = 3  # a log line about more combatants names one, and counts the rest


@frozen
class Secret:
    """Text that only the GM sees, inside a log line that the players may read."""

    text: str


@frozen
class Source:
    """In a log line, the combatant who did something to another.

    If the players cannot see that combatant, they still get the line, but without the name.
    """

    who: Combatant


LogPart = str | Secret | Source | Combatant


def nothing_to_fetch(source: str, name: str) -> NoReturn:
    raise Refusal(f"There is no {source} here to look for {quote_briefly(name)} in.")


class Draft(Generic[C, R]):
    """The fight while a command changes it. `draft[id]` is a combatant's latest state."""

    def __init__(
        self,
        fight: Fight[C, R],
        dice: Roller,
        command: Command = NO_COMMAND,
        fetch: Fetch = nothing_to_fetch,
        new_id: NewId | None = None,
    ) -> None:
        """Pass `new_id` when a command is replayed, so that its newcomers keep their ids."""
        # The dictionary is copied once and then changed in place. Copying it for each attack would
        # make a swarm slow in a large fight.
        self._combatants: dict[int, Any] = dict(fight.combatants)
        self.fight: Fight[C, R] = evolve(fight, combatants=self._combatants, is_draft=True)
        self.system = fight.system
        self.rules = fight.rules
        self.dice = dice
        self.command = command
        self.log: list[Entry] = []
        self.new_rules: Table = {}
        self.fetched: dict[str, Sequence[Table]] = {}
        self._fetch, self._new_id = fetch, new_id
        self.force = command.force
        self._unlogged_amounts: list[str] = []  # rolled amounts that the log has yet to show
        self._overridden: set[str] = set()

    def __getitem__(self, who: int) -> C:
        return self.fight.combatants[who]

    def put(self, who: AnyCombatant) -> AnyCombatant:
        """Store a combatant's new state, and return it: `draft.put(evolve(draft[id], hp=3))`."""
        self._combatants[who.id] = who
        return who

    def drop(self, who: Combatant) -> None:
        del self._combatants[who.id]

    def change_rules(self, house: Table) -> None:
        self.fight, self.new_rules = self.fight.with_house_rules(house), house
        self.rules = self.fight.rules

    def names(self) -> NameAllocator:
        return NameAllocator(self.fight, self._new_id)

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        """Read tables from a file. The event keeps them, so amending does not need the file."""
        if found := self._fetch(source, name):
            self.fetched[f"{source}: {name}"] = found
        return found

    def amount(self, call: Call, least: int = 0) -> int:
        """Roll an amount and return its total. The next log entry shows the dice."""
        roll = self.dice.roll(call)
        if call.pool.dice or roll.total != call.pool.plus:
            raised = f", raised to {least}" if roll.total < least else ""
            self._unlogged_amounts.append(f"{call.label} {call.pool}: {roll}{raised}".strip())
        return max(least, roll.total)

    def forbid(self, why: str, cure: str, verb: str = "") -> None:
        """Refuse because a rule is broken. If the GM forces the command, log a warning instead."""
        if not self.force:
            raise RuleRefusal(why, cure, verb)
        if why not in self._overridden:
            self._overridden.add(why)
            self.note(f"GM override (force): {why}", tone="warning")

    def note(
        self, text: str, working: str = "", tone: Tone = "plain", details: Sequence[str] = ()
    ) -> None:
        """Write a log line that only the GM sees."""
        self._write(Entry(text, working, tone, details=tuple(details)))

    def say(
        self,
        *parts: LogPart,
        working: str = "",
        tone: Tone = "plain",
        details: Sequence[str] = (),
        loud: str = "",
        secret: bool = False,
    ) -> None:
        """Write a log line that the players see too, unless `secret`. Only the GM sees `working`.

        Pass each combatant as a separate part, not as a name, so that hidden names stay hidden.
        Write in the past tense, which reads the same for "Ada" and for "Mice".
        """
        text = "".join(map(_gm_part, parts))
        unseen = any(isinstance(part, Combatant) and part.unseen for part in parts)
        told = "" if secret or unseen else "".join(map(_players_part, parts))
        self._write(Entry(text, working, tone, told, tuple(details), loud))

    def _write(self, entry: Entry) -> None:
        amounts, self._unlogged_amounts = self._unlogged_amounts, []
        if len(amounts) > MAX_ROLLS_PER_LINE:
            entry = evolve(entry, details=(*amounts, *entry.details))
        elif amounts:
            entry = evolve(entry, working=" · ".join(filter(None, [*amounts, entry.working])))
        self.log.append(entry)


def scratch_draft(fight: Fight[Any, Any], command: Command = NO_COMMAND) -> Draft[Any, Any]:
    """Return a throwaway draft, for asking the rules a question whose dice do not matter."""
    return Draft(fight, Roller(Random(0)), command)


def secret_unless_player(who: Combatant, text: str) -> str | Secret:
    """Mark text about a combatant's numbers as secret, unless a player runs that combatant."""
    return text if who.player else Secret(text)


def name_several(combatants: Sequence[Combatant], most: int = MAX_NAMED) -> list[LogPart]:
    """Return "A, B and C" or "A and 5 more". Hidden ones are left out, so nobody can count them."""
    first, *others = [who for who in combatants if not who.unseen] or combatants
    if len(others) >= most:
        return [first, f" and {len(others):,} more"]
    words: list[LogPart] = [first]
    for who in others:
        words += [" and " if who is others[-1] else ", ", who]
    return words


def _gm_part(part: LogPart) -> str:
    if isinstance(part, str):
        return part
    if isinstance(part, Secret):
        return part.text
    return part.who.name if isinstance(part, Source) else part.name


def _players_part(part: LogPart) -> str:
    if isinstance(part, str):
        return part.replace("{", "{{").replace("}", "}}")
    if isinstance(part, Source):
        return f"{{{0 if part.who.unseen else -part.who.id}}}"
    return "" if isinstance(part, Secret) else f"{{{part.id}}}"
