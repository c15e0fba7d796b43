"""The history: a list of events and a cursor. Undo, redo, saves and replay all use it.

`events` holds what the GM did, and is never rewritten. An amendment is one more event, which
contains new versions of earlier steps. `story` is the list of steps with those new versions in
place, and the current fight is the result of applying it.
"""

from collections.abc import Iterable, Iterator
from random import Random

from attrs import evolve

from tracker.model.events import Event, apply
from tracker.model.fight import Fight
from tracker.model.sightings import Sightings

# Keeping every state of a large fight takes hundreds of megabytes.
CHECKPOINT_EVERY = 32


class History:
    def __init__(self, opening: Fight, seed: int, events: Iterable[Event] = ()) -> None:
        # The opening may have been copied from another fight, so forget what happened there.
        opening = evolve(opening, won_before_rest=None).with_sight(
            Sightings(begun=bool(opening.round))
        )
        self.opening = opening
        self.seed = seed
        self.events: list[Event] = []
        self.cursor = 0
        self.fight = opening
        self._story: list[Event] = []  # always the same length as `events`
        self._checkpoints = [opening]
        for event in events:
            self.record(event)

    @property
    def story(self) -> list[Event]:
        """The steps up to the cursor, with amended steps replaced by their new versions."""
        return self._story[: self.cursor]

    def step(self, number: int) -> Event:
        """Return one step of the story, counted from 1."""
        return self._story[number - 1]

    def record(self, event: Event, after: Fight | None = None) -> None:
        """Add an event at the cursor. Any steps that were undone can no longer be redone."""
        after = after or self.after(event)
        self.forget_undone()
        self.events.append(event)
        self._story.append(event)
        self.fight, self.cursor = after, self.cursor + 1
        if event.revised:
            self._rebuild_story(min(event.revised), self.cursor)
        elif self.cursor == CHECKPOINT_EVERY * len(self._checkpoints):
            self._checkpoints.append(after)

    def after(self, event: Event) -> Fight:
        """Return the fight as it would be after one more event."""
        if not event.revised:
            return apply(self.fight, event)
        first = min(event.revised)
        fight = self.at(first - 1)
        for number in range(first, self.cursor + 1):
            fight = apply(fight, event.revised.get(number) or self.step(number))
        return fight

    def forget_undone(self) -> None:
        del self.events[self.cursor :]
        del self._story[self.cursor :]
        del self._checkpoints[self.cursor // CHECKPOINT_EVERY + 1 :]

    def at(self, step: int) -> Fight:
        """Return the fight after this many steps, which must not be past the cursor."""
        if step == self.cursor:
            return self.fight
        return self._from_checkpoint(step)

    def _from_checkpoint(self, step: int) -> Fight:
        nearest = min(step // CHECKPOINT_EVERY, len(self._checkpoints) - 1)
        fight = self._checkpoints[nearest]
        for number in range(nearest * CHECKPOINT_EVERY + 1, step + 1):
            fight = apply(fight, self.step(number))
            if number == CHECKPOINT_EVERY * len(self._checkpoints):
                self._checkpoints.append(fight)
        return fight

    def go_to(self, step: int) -> None:
        if step == self.cursor:
            return
        passed = self.events[min(step, self.cursor) : max(step, self.cursor)]
        if revised := [min(event.revised) for event in passed if event.revised]:
            self._rebuild_story(min(revised), step)
        self.fight, self.cursor = self._from_checkpoint(step), step

    def _rebuild_story(self, first: int, in_force: int) -> None:
        """Apply the amendments among the first `in_force` events. Steps from `first` may change."""
        self._story = list(self.events)
        for event in self.events[:in_force]:
            for number, revised in event.revised.items():
                self._story[number - 1] = revised
        del self._checkpoints[(first - 1) // CHECKPOINT_EVERY + 1 :]

    def copy(self) -> "History":
        copy = History(self.opening, self.seed, self.events)
        copy.go_to(self.cursor)
        return copy

    def branch(self, step: int) -> "History":
        """Return a separate history that holds the first steps of the story."""
        steps = (evolve(each, revised={}) if each.revised else each for each in self._story[:step])
        return History(self.opening, self.seed, steps)

    def steps(self) -> Iterator[tuple[Event, Fight]]:
        """Yield each step of the story, with the fight after it."""
        fight = self.opening
        for event in self.story:
            fight = apply(fight, event)
            yield event, fight

    def dice(self, step: int, take: int | str = 0) -> Random:
        """Return the random source for a step.

        It depends only on the seed, the step and the number of rerolls, so undoing a command or
        restarting the app does not change its dice.
        """
        return Random(f"{self.seed}/{step}/{take}")
