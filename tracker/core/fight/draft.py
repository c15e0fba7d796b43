"""The working copy on which the rules carry out one command. A refusal throws it away."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from attrs import evolve, frozen

from tracker.core.dice.rolls import Call, Roller
from tracker.core.fight.combatant import C, Combatant
from tracker.core.fight.events import Entry, Tone
from tracker.core.fight.state import Fight, R
from tracker.core.keys import Table
from tracker.core.language.phrase import Command
from tracker.core.refusal import RuleRefusal

Someone = TypeVar("Someone", bound=Combatant)
Library = Callable[[], Sequence[Table]]

MOST_ROLLS_A_LINE = 8


@frozen
class Secret:
    """Words for the GM alone, inside a line that the players may read."""

    text: str


@frozen
class Source:
    """Who made an attack. If the players cannot see them, it comes from something unseen."""

    who: Combatant


_VERB = re.compile(r"^( \w+?(?:ss|ch)?)(?:(?<=ss)es|(?<=ch)es|s)\b")
_PLURALS = {" is": " are", " has": " have"}

Part = str | Secret | Source | Combatant


class Draft(Generic[C, R]):
    def __init__(
        self,
        fight: Fight[C, R],
        dice: Roller,
        command: Command | None = None,
        library: Library = tuple,
    ) -> None:
        # One copy, changed in place, keeps a swarm's cost apart from the size of the fight.
        self._roster: dict[int, Any] = dict(fight.combatants)
        self.fight: Fight[C, R] = evolve(fight, combatants=self._roster)
        self.system = fight.system
        self.rules = fight.rules
        self.dice = dice
        self.library = library
        self.log: list[Entry] = []
        self.command = command
        self._force = bool(command and command.force)
        self._amounts: list[str] = []  # the working of those that no entry has shown yet
        self._overridden: set[str] = set()

    def __getitem__(self, who: int) -> C:
        return self.fight.combatants[who]

    def put(self, who: Someone) -> Someone:
        self._roster[who.id] = who
        return who

    def update(self, who: Combatant, **changes: Any) -> C:
        """Change some fields of the combatant's latest state."""
        latest = self._roster[who.id]
        if any(getattr(latest, name) != value for name, value in changes.items()):
            self._roster[who.id] = evolve(latest, **changes)
        return self[who.id]

    def drop(self, who: Combatant) -> None:
        del self._roster[who.id]

    def set_clock(self, **changes: Any) -> None:
        self.fight = evolve(self.fight, **changes)

    def amount(self, call: Call, least: int = 0) -> int:
        """Roll an amount that was typed. The next entry in the log shows its working."""
        roll = self.dice.roll(call)
        if call.pool.dice or roll.total != call.pool.plus:
            raised = f", raised to {least}" if roll.total < least else ""
            self._amounts.append(f"{call.label} {call.pool}: {roll}{raised}".strip())
        return max(least, roll.total)

    def forbid(self, why: str, cure: str) -> None:
        """Refuse by the rules, unless the GM forces the command."""
        if not self._force:
            raise RuleRefusal(why, cure)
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
        self, *parts: Part, working: str = "", tone: Tone = "plain", details: Sequence[str] = ()
    ) -> None:
        """Log something that the table can see. The working stays with the GM."""
        parts = tuple(map(_agreeing, ("", *parts), parts))
        text = "".join(map(_for_gm, parts))
        unseen = any(isinstance(part, Combatant) and part.unseen for part in parts)
        told = "" if unseen else "".join(map(_for_players, parts))
        self._write(Entry(text, working, tone, told, tuple(details)))

    def _write(self, entry: Entry) -> None:
        amounts, self._amounts = self._amounts, []
        if len(amounts) > MOST_ROLLS_A_LINE:
            entry = evolve(entry, details=(*amounts, *entry.details))
        elif amounts:
            entry = evolve(entry, working=" · ".join(filter(None, [*amounts, entry.working])))
        self.log.append(entry)


def exact(who: Combatant, text: str) -> str | Secret:
    """Figures about someone, which the players get only for their own characters."""
    return text if who.player else Secret(text)


def _agreeing(before: Part, part: Part) -> Part:
    """A group with a plural name takes a plural verb: "Goblins attack"."""
    who = before.who if isinstance(before, Source) else before
    if not (isinstance(who, Combatant) and isinstance(part, str)) or not who.count or who.unseen:
        return part
    if not re.search(r"[^s]s( \d+)?$", who.name):
        return part
    return _VERB.sub(lambda verb: _PLURALS.get(verb[0], verb[1]), part)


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
