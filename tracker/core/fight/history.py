"""Events and a cursor: the one mechanism behind undo, redo, resume, replay and the player view."""

from collections.abc import Iterable, Iterator
from random import Random

from tracker.core.fight.events import Event, apply
from tracker.core.fight.state import Fight

# Keeping every state of a large fight takes hundreds of megabytes.
CHECKPOINT_EVERY = 32


class History:
    def __init__(self, opening: Fight, seed: int, events: Iterable[Event] = ()) -> None:
        self.opening = opening
        self.seed = seed
        self.events: list[Event] = []
        self.cursor = 0
        self.fight = opening
        self._checkpoints = [opening]
        for event in events:
            self.record(event)

    def record(self, event: Event, after: Fight | None = None) -> None:
        """Add an event at the cursor. What was undone can then no longer be redone."""
        self.fight = after or apply(self.fight, event)
        self.forget_undone()
        self.events.append(event)
        self.cursor += 1
        if self.cursor % CHECKPOINT_EVERY == 0:
            self._checkpoints.append(self.fight)

    def forget_undone(self) -> None:
        del self.events[self.cursor :]
        del self._checkpoints[self.cursor // CHECKPOINT_EVERY + 1 :]

    def at(self, step: int) -> Fight:
        """The fight after so many commands."""
        start = step - step % CHECKPOINT_EVERY
        fight = self._checkpoints[start // CHECKPOINT_EVERY]
        if start <= self.cursor <= step:
            start, fight = self.cursor, self.fight
        for event in self.events[start:step]:
            fight = apply(fight, event)
        return fight

    def go_to(self, step: int) -> None:
        self.fight, self.cursor = self.at(step), step

    def branch(self, step: int) -> "History":
        """A history of its own that ends after so many commands."""
        return History(self.opening, self.seed, self.events[:step])

    def steps(self) -> Iterator[tuple[Event, Fight]]:
        """Each event up to the cursor, with the fight as it left it."""
        fight = self.opening
        for event in self.events[: self.cursor]:
            fight = apply(fight, event)
            yield event, fight

    def dice(self, step: int, take: int = 0) -> Random:
        """A command's dice depend on its place alone, so undo and a restart do not change them."""
        return Random(f"{self.seed}/{step}/{take}")
