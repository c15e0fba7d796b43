"""The session that corrects a past chapter, and passes the difference on to the present cast."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from tracker.campaign import cast
from tracker.campaign.forks import locked_campaign
from tracker.campaign.open_campaign import OpenCampaign, between_fights
from tracker.engine.amending import describe_differences
from tracker.engine.play import REDO, UNDO, CommandProcessor
from tracker.model.combatant import NOBODY, Combatant
from tracker.model.command import Command
from tracker.model.draft import scratch_draft
from tracker.model.events import Entry, Event, event_between
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.names import find_by_name
from tracker.model.refusal import Refusal
from tracker.rules import from_keys
from tracker.rules.cast_members import by_member_id
from tracker.rules.cast_merging import Members, corrected_members
from tracker.rules.hand_edits import repair_order
from tracker.storage.chapter_link import ChapterLink, chapter_checksum
from tracker.storage.lock import Lock
from tracker.storage.save_reader import LoadedFight


class OpenPastChapter(OpenCampaign):
    def __init__(self, saved: LoadedFight, path: Path | None, lock: Lock | None = None) -> None:
        super().__init__(saved, path, lock)
        counted = self.history.copy()
        counted.go_to(counted.cursor - saved.has_unsaved_correction)
        # This chapter's mark and final cast, as the later chapters last knew them.
        self._known_mark, self._known_cast = self._mark_and_cast(counted)

    def _mark_and_cast(self, history: History) -> tuple[str, Fight]:
        after = cast.after_chapter(self.chapter, history, self.cast_before)
        return chapter_checksum(history, self.chapter.link), after

    def _update_other_files(self, before: Fight, after: Fight) -> None:
        """Do nothing: a house rule that is changed in a past chapter holds only there."""

    def _link_for(self, path: Path | None) -> ChapterLink | None:
        return self.saved.link if path == self._chapter_path else None

    def preview(self, command: Command) -> str:
        trial = CommandProcessor(self.history.copy(), self.fetch)
        trial.regroups = self.play.regroups
        trial.do(command)
        mark, after = self._mark_and_cast(trial.history)
        if after == self._known_cast:
            return ""
        with self._open_latest_chapter() as latest:
            if self._has_already(latest, mark):
                return ""
            event = self._correction_event(latest, after)
        return event.log[0].working if event else ""

    def follow(self, change: str, backwards: bool) -> bool:
        """Undo or redo this chapter's part of a change to the cast. Return False if that cannot be
        done in one step, because the chapter has been changed again."""
        history = self.history
        for verb, cursor in (UNDO, history.cursor - 1), (REDO, history.cursor + 1):
            marks = self._known_mark, chapter_checksum(history, self.chapter.link, max(0, cursor))
            if change == self._change_id(*(reversed(marks) if backwards else marks)):
                self.do(Command(verb.name))
                return True
        return False

    def _change_id(self, old_mark: str, new_mark: str) -> str:
        return f"chapter {self.chapter.number}, from {old_mark} to {new_mark}"

    def _has_already(self, latest: OpenCampaign, mark: str) -> bool:
        """The cast may have a change already: after a crash, or if the reverse was undone there."""
        history, marks = latest.history, (self._known_mark, mark)
        undone = [event.corrects for event in history.events[history.cursor :]]
        is_last = _last_change(history) == self._change_id(*marks)
        return is_last or self._change_id(*reversed(marks)) in undone

    def _try_to_write(self, path: Path, lock: Lock, signature: object) -> str:
        """Merge the correction into the cast, then write. Return why that failed, or ""."""
        if path == self._chapter_path:
            try:
                self._correct_the_cast()
            except Refusal as refusal:
                return f"The correction cannot reach the cast. {refusal}"
        return super()._try_to_write(path, lock, signature)

    def _correct_the_cast(self) -> None:
        """Merge this chapter's changes into the latest chapter's cast.

        This runs before the chapter is written, so a crash cannot leave the cast uncorrected.
        """
        mark, after = self._mark_and_cast(self.history)
        if after != self._known_cast:
            with self._open_latest_chapter() as latest:
                self._record_correction(latest, mark, after)
                if latest.save_error:
                    latest.discard_fallback_save()
                    raise Refusal(latest.save_error)
        self._known_mark, self._known_cast = mark, after

    def _record_correction(self, latest: OpenCampaign, mark: str, after: Fight) -> None:
        history, change = latest.history, self._change_id(self._known_mark, mark)
        if _last_change(history) == self._change_id(mark, self._known_mark):
            latest.do(Command(UNDO.name))
            self.notice = "The cast is as it was before that correction."
        elif self._has_already(latest, mark):
            return
        elif [it.corrects for it in history.events[history.cursor :][:1]] == [change]:
            latest.do(Command(REDO.name))  # so that the steps after it can still be redone
            self.notice = "The cast has that correction again."
        elif event := self._correction_event(latest, after):
            latest.record(evolve(event, corrects=change))
            self.notice = f"The cast is corrected too: {event.log[0].working}."

    @contextmanager
    def _open_latest_chapter(self) -> Iterator[OpenCampaign]:
        with locked_campaign(self.folder) as campaign:
            if fight := campaign.fight_in_progress:
                latest = OpenCampaign.resume(campaign.path(fight))
            else:
                latest = between_fights(campaign)
            with latest:
                yield latest

    def _unaffected_absentees(
        self, outside: Members, changed: Members, after: Fight
    ) -> list[Combatant]:
        """Return the absent members whom the correction changes here, but not in the present cast.

        Those who miss a fight are read from the chapter before it, which may be this one. So the
        fight has to record that they stay as they are.
        """
        if self.chapter.is_fight:
            return []
        old, new = by_member_id(self._known_cast), by_member_id(after)
        return [
            who for it, who in outside.items() if it not in changed and old.get(it) != new.get(it)
        ]

    def _correction_event(self, latest: OpenCampaign, after: Fight) -> Event | None:
        """Return the event that corrects the latest chapter to match this one's new ending."""
        fight = latest.fight
        everyone = cast.everyone_in(latest.chapter, latest.history, latest.cast_before)
        here = {it.member: who for who in fight if (it := everyone[who.id]).member}
        # Include the parts of groups, since one of them may be carrying the group's belongings.
        parts = (who for who in fight if who.part_of and not everyone[who.id].member)
        here |= {f"part {who.id}": who for who in parts if cast.group_of(who, everyone)}
        outside = by_member_id(latest.members_outside())
        now = outside | here
        changed = corrected_members(self._known_cast, after, now)
        absentees = self._unaffected_absentees(outside, changed, after)
        pinned = _corrected_pins(self._known_cast.pinned, after.pinned, fight.pinned)
        if not changed and not absentees and pinned == fight.pinned:
            return None
        draft = scratch_draft(evolve(fight, pinned=pinned))
        if rows := cast.missing_rules(fight, after, changed.values()):
            draft.change_rules(rows)
        for member, who in changed.items():
            if member not in here and latest.chapter.is_fight:
                absentees.append(who)
                continue
            other = find_by_name(draft.fight, who.name)
            if other and (member not in here or other.id != who.id):
                from_keys.rename_namesake(draft, other)
            if member not in here:
                who = evolve(who, id=draft.names().claim(who.name)[0], part_of=NOBODY)
            draft.put(who)
        repair_order(draft, [])
        title = self.fight.title if self.chapter.is_fight else "the time between two fights"
        differences = _describe_changes(fight, now, changed)
        differences += ["the pinned notes change"] if pinned != fight.pinned else []
        working = "; ".join(differences) or "no difference that shows"
        entry = Entry(f"Corrected, from {title}.", working, "note")
        event = event_between(fight, draft.fight, (entry, *draft.log))
        return evolve(event, rules=draft.new_rules, absentees=tuple(absentees))


def chapter_number_of(change: str) -> int:
    """Return the number of the chapter that an event's `corrects` refers to."""
    found = re.match(r"chapter (\d{1,9}),", change)
    return int(found[1]) if found else 0


def _last_change(history: History) -> str:
    return history.step(history.cursor).corrects if history.cursor else ""


def _corrected_pins(old: Sequence[str], new: Sequence[str], now: Sequence[str]) -> tuple[str, ...]:
    """Return today's pinned notes, given a past chapter's before and after its correction."""
    kept = [it for it in now if it in new or it not in old]
    return (*kept, *(it for it in new if it not in old and it not in kept))


def _describe_changes(fight: Fight, now: Members, changed: Members) -> list[str]:
    numbers = {member: number for number, member in enumerate(changed, 1)}

    def as_fight(combatants: Members) -> Fight:
        found = {n: evolve(combatants[it], id=n) for it, n in numbers.items() if it in combatants}
        return evolve(fight, combatants=found)

    return list(describe_differences(as_fight(now), as_fight(changed)))
