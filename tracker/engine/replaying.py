"""Playing the steps of a history again after an amendment, with the dice and ids that they had."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random

from attrs import evolve

from tracker.commands.auto import AUTO
from tracker.engine import runner
from tracker.engine.as_played import AsPlayed
from tracker.engine.runner import FightCancelCheck
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.command import NEXT, Command
from tracker.model.dice.by_actor import ByActorRoller, Recorder
from tracker.model.dice.pool import CalledRoll
from tracker.model.dice.rolls import ReplayRoller, Roller
from tracker.model.draft import Draft, Fetch
from tracker.model.events import Entry, Event, apply, event_between
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.names import NewId
from tracker.model.refusal import Refusal, RuleRefusal
from tracker.model.text import series_name, with_count
from tracker.rules.hand_edits import replay_edit

CORRECTED_SUFFIX = " (corrected)"


class LosesSteps(RuleRefusal):
    """An amendment would make later steps impossible."""


def _first_line(event: Event) -> str:
    """A command can hold a whole page of notes."""
    first, more, _ = (event.line or event.headline).partition("\n")
    return f"{first} …" if more else first


def as_dropped_event(event: Event, why: str) -> Event:
    entry = Entry(f"{why}: {_first_line(event)}", tone="warning")
    return Event(event.command, event.line, (entry,), fate="dropped")


def _marked_as_corrected(event: Event) -> Event:
    log = list(event.log)
    for index, entry in enumerate(log):
        if entry.tone != "round":
            told = entry.told and entry.told + CORRECTED_SUFFIX
            log[index] = evolve(entry, text=entry.text + CORRECTED_SUFFIX, told=told)
            break
    return evolve(event, log=tuple(log), fate="amended")


def record(
    then: Fight,
    event: Event,
    check_cancelled: Callable[[], None] = lambda: None,
    new_id: NewId | None = None,
) -> Recorder:
    """Play a step once more on the fight before it, to find whose each roll was."""
    recorder = Recorder(event.command.rolls, event.dice, check_cancelled)
    with suppress(Refusal):  # the rules may have changed since
        runner.run_rules(Draft(then, recorder, event.command, new_id=new_id))
    return recorder


class Replay:
    """Runs steps of a history again, with the dice and the ids that they had."""

    def __init__(self, history: History, fetch: Fetch, check_cancelled: FightCancelCheck) -> None:
        self._history, self._fetch, self._check_cancelled = history, fetch, check_cancelled
        ever = (who.id for event in history.story for who in event.added)
        self._new_ids = count(max([NOBODY, *history.opening.combatants, *ever]) + 1)
        self._as_played = AsPlayed(history)
        self.missed_turns: list[Entry] = []  # a line for each turn that nobody could have played

    def changed(self, step: int, then: Fight, command: Command, force: bool) -> Event:
        """Return the new event for the amended step. `then` is the fight before it."""
        old = self._history.step(step)
        if command == old.command:
            return old
        if command.verb == AUTO and evolve(command, rolls=old.command.rolls) == old.command:
            recorder = self._record_auto(step, as_played=False)
            if recorder.retype(command.rolls):
                return _marked_as_corrected(self._play_auto(step, then, recorder))
        retyped = [
            roll for slot, roll in command.rolls.items() if old.command.rolls.get(slot) != roll
        ]
        try:
            event = self._play(step, then, command, retyped)
        except RuleRefusal:
            if not force:
                raise
            event = self._play(step, then, evolve(command, force=True), retyped)
        return _marked_as_corrected(evolve(event, line=runner.command_line(then, event.command)))

    def after(
        self, step: int, new: Event, force: bool
    ) -> tuple[dict[int, Event], Fight, list[str]]:
        """Replay all steps after the amended one.

        Return the steps that differ, the final fight, and a description of each step that is no
        longer possible.
        """
        history, lost = self._history, []
        if new is history.step(step):
            return {}, history.fight, []
        revised, fight = {step: new}, apply(history.at(step - 1), new)
        for number in range(step + 1, history.cursor + 1):
            old = history.step(number)
            try:
                event, fight = self._replay_step(number, fight)
            except Refusal as refusal:
                lost.append(f"step {number} (`{_first_line(old)}`): {refusal.reason}")
                event = as_dropped_event(old, "No longer possible")
            if event != old:
                revised[number] = event
        if lost and not force:
            more = f" So too {with_count(len(lost) - 3, 'more', 'more')}." if len(lost) > 3 else ""
            raise LosesSteps(
                f"Then this could not have been done: {' '.join(lost[:3])}{more} "
                "Forcing it drops that.",
                "Amend that first",
            )
        return revised, fight, lost

    def _replay_step(self, step: int, fight: Fight) -> tuple[Event, Fight]:
        self._check_cancelled(fight)
        self._as_played.reach(fight)
        event = self._history.step(step)
        if event.is_amendment or event.fate == "dropped":
            return event, fight
        if not event.command.verb or event.fate == "format 1":
            event = replay_edit(event, self._history.at(step - 1), fight, Roller(self._dice(step)))
        elif event.command.verb == NEXT and self._as_played.ends_a_lost_turn(step, fight):
            return Event(event.command, event.line, dice=event.dice, fate=event.fate), fight
        else:
            is_amended = event.fate == "amended"
            if event.command.verb == AUTO:
                event = self._play_auto(step, fight, self._record_auto(step, not is_amended))
            else:
                event = self._play(step, fight, event.command)
            event = _marked_as_corrected(event) if is_amended else event
        if event.command.verb == NEXT:
            event = self._with_missed_turns_passed(step, fight, event)
        return event, apply(fight, event)

    def _with_missed_turns_passed(self, step: int, before: Fight, event: Event) -> Event:
        """Extend a `next` past anyone whom it skipped at the time, but who can now act.

        Their turn was never played at the table. Stopping there would make all later turns lag.
        """
        fight = apply(before, event)
        while self._as_played.is_missed_turn(step, fight):
            words = f"{fight[fight.turn].name}'s turn in round {fight.round} was not played."
            if (line := Entry(words, tone="warning")) not in self._history.step(step).log:
                self.missed_turns.append(line)
            onward = self._play(step, fight, event.command)
            fight, log = apply(fight, onward), (*event.log, line, *onward.log)
            changes = event_between(before, fight, log)
            event = evolve(changes, command=event.command, line=event.line, dice=onward.dice)
        return event

    def _dice(self, step: int) -> Random:
        """Return the random source for rolls that the step did not need the first time."""
        return self._history.dice(step - 1, f"amended {self._history.cursor}")

    def _play(
        self, step: int, fight: Fight, command: Command, retyped: Collection[CalledRoll] = ()
    ) -> Event:
        old = self._history.step(step)

        def fetch(source: str, name: str) -> Sequence[Table]:
            return old.fetched.get(f"{source}: {name}") or self._fetch(source, name)

        dice = ReplayRoller(
            self._dice(step), command.rolls, old.dice, retyped, lambda: self._check_cancelled(fight)
        )
        event = runner.run_draft(fight, Draft(fight, dice, command, fetch, self._id_allocator(old)))
        return with_reroll_note(evolve(event, line=old.line), old.take)

    def _record_auto(self, step: int, as_played: bool) -> Recorder:
        """Label the dice of a step of automatic turns: as it was first played, or as it is now."""
        event = self._history.events[step - 1] if as_played else self._history.step(step)
        then = self._as_played.before(step) if as_played else self._history.at(step - 1)
        return record(then, event, partial(self._check_cancelled, then), self._id_allocator(event))

    def _play_auto(self, step: int, fight: Fight, recorder: Recorder) -> Event:
        """Play automatic turns again. Everyone keeps the targets and dice that were recorded."""
        old = self._history.step(step)
        dice = ByActorRoller(recorder, f"{self._history.seed}/{step}", recorder.check_cancelled)
        draft = Draft(fight, dice, old.command, new_id=self._id_allocator(old))
        event, command = runner.run_draft(fight, draft), evolve(old.command, rolls=dice.retyped)
        line = old.line if command == old.command else runner.command_line(fight, command)
        return with_reroll_note(evolve(event, command=command, line=line), old.take)

    def _id_allocator(self, old: Event) -> NewId:
        """Return a function that gives the step's newcomers the ids that they had before.

        Later commands refer to those ids. A newcomer gets an old id only if they come from the same
        source.
        """
        unclaimed = list(old.added)

        def same_origin(who: Combatant, name: str, group: int) -> bool:
            if who.part_of:
                return who.part_of == group
            # Match by name after `join`, which adds several kinds of combatant, and for parts of
            # groups in saves from 1.1.0, which do not record the group.
            by_name = group or old.joins_file
            return not by_name or series_name(who.name) == series_name(name)

        def new_id(name: str, group: int) -> int:
            for index, who in enumerate(unclaimed):
                if same_origin(who, name, group):
                    return unclaimed.pop(index).id
            return next(self._new_ids)

        return new_id


def with_reroll_note(event: Event, take: int) -> Event:
    if not take:
        return event
    remark = Entry(f"Rerolled (take {take + 1}).", tone="warning")
    return evolve(event, take=take, log=(*event.log, remark))
