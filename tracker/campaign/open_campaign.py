"""The latest chapter of a campaign, in play."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve

from tracker.campaign import cast, staging
from tracker.campaign.chapters import BETWEEN, Chapter
from tracker.campaign.folder import FORMAT, Campaign, load_file, main_table, read_main_file
from tracker.campaign.forks import ready_to_write, to_the_attic
from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.events import Entry, Event
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.verb import Verb
from tracker.storage import editing, files, locations, recent
from tracker.storage.link import Link, mark_of
from tracker.storage.lock import Lock
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session

CAST = "cast"  # as the file that `join` takes someone from
_OF_A_FIGHT = ("end", "initiative", "swap", "move", "flee", "surprise", "call", "title")


class Outdated(Refusal):
    """The cast is no longer as a screen shows it. That screen opens the campaign again."""

    def __init__(self, folder: Path) -> None:
        super().__init__("The cast has changed, so nothing was done. Give the command again.")
        self.folder = folder


def fits_between_fights(verb: Verb) -> bool:
    return not verb.fighting and verb.name not in _OF_A_FIGHT


def _changes(before: Mapping[str, Any], now: Mapping[str, Any], depth: int = 2) -> Table:
    """The settings and the rows that differ. None stands for one that has gone."""
    found: Table = {}
    for name in {**before, **now}:
        old, new = before.get(name), now.get(name)
        if old != new:
            by_row = depth > 1 and isinstance(old, Mapping) and isinstance(new, Mapping)
            found[name] = _changes(before[name], now[name], depth - 1) if by_row else new
    return found


class Sitting(Session):
    """One chapter in play: a fight, or the time between two."""

    def __init__(self, saved: Saved, path: Path | None, lock: Lock | None = None) -> None:
        super().__init__(saved, path, lock)
        folder, named = path and locations.campaign_of(path), path and Chapter.named(path.name)
        assert path and folder and named
        self.folder, self._home = folder, path
        self.chapter = named.with_head(saved.source, saved.link)
        self._listed = False
        self._folder_seen = files.signature(path.parent)

    def do(self, command: Command) -> Sequence[Entry]:
        if not self.chapter.is_fight and not fits_between_fights(self.play.verbs[command.verb]):
            raise Refusal(f"`{command.verb}` belongs to a fight. Play an encounter first.")
        self.catch_up()
        return super().do(command)

    def record(self, event: Event) -> None:
        self.catch_up()
        super().record(event)

    def catch_up(self, always: bool = False) -> None:
        """A sync tool may have brought other chapters since the last command."""
        if self.trouble or self._left_the_campaign:
            return
        signature = files.signature(self._home.parent)
        if not signature or (signature == self._folder_seen and not always):
            return
        campaign = ready_to_write(self.folder)
        if not self._seen and not self.chapter.is_fight:  # it has not begun yet
            last = campaign.chapters[-1] if campaign.chapters else None
            overtaken = last and last.number >= self.chapter.number
            if overtaken or campaign.cast != self.history.opening:
                raise Outdated(self.folder)
            self.chapter = evolve(self.chapter, link=_link_after(campaign))
        self._folder_seen = files.signature(self._home.parent)

    def _pass_on(self, before: Fight, after: Fight) -> None:
        """A house rule holds for the whole campaign, and so does its undoing."""
        if before.house_rules == after.house_rules or self._left_the_campaign:
            return
        # An encounter's own rules lie over the campaign's, and must not be written among them.
        opened, usual = self.history.opening.house_rules, self._usual_rules()
        old, new = (
            keys.with_rows(usual, _changes(opened, each.house_rules)) for each in (before, after)
        )
        path = self.folder / locations.CAMPAIGN_FILE
        editing.change(path, {"rules": _changes(old, new)}, depth=3, read=read_main_file)

    def _usual_rules(self) -> Mapping[str, Any]:
        """The campaign's, as this chapter began."""
        campaign = Campaign(self.folder)
        earlier = [each for each in campaign.chapters if each.number < self.chapter.number]
        pause = campaign.load(earlier[-1]) if earlier and self.chapter.is_fight else None
        return (pause.history.fight if pause else self.history.opening).house_rules

    @property
    def _left_the_campaign(self) -> bool:
        return self.path != self._home

    @cached_property
    def cast_before(self) -> Fight:
        return Campaign(self.folder).cast_before(self.chapter.number)

    def outside(self) -> list[Combatant]:
        """The members of the cast who are not in this chapter."""
        if not self.chapter.is_fight:
            return []
        return cast.outside(self.chapter, self.history, self.cast_before)

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        if source != "file":
            return super().fetch(source, name)
        if name.casefold() == CAST:
            return staging.as_tables(self.outside())
        theirs = load_file(locations.locate(name), 0).history.fight
        ours = cast.after(self.chapter, self.history, self.cast_before)
        return staging.newcomers(ours, self.outside(), theirs)

    def _link(self, path: Path | None) -> Link | None:
        link = self.chapter.link
        spare_of = "" if path == self._home else str(self._home)
        return evolve(link, mark=mark_of(self.history, link), spare_of=spare_of)

    def _kept_copies(self, path: Path) -> Path:
        return self.folder / locations.ATTIC

    def save(self) -> None:
        # Looking at the campaign's screen begins no chapter, so the last fight can still go on.
        if self.history.events or self.chapter.is_fight:
            self._save()
        if self.history.events and not self._listed and not self.trouble:
            with suppress(Refusal):  # a chapter counts without it, and the next command tries again
                Campaign(self.folder).write_contents()
                self._listed = True

    def _save(self) -> None:
        if not self._listed and not self._left_the_campaign:
            _raise_format(self.folder)
        super().save()
        self._folder_seen = files.signature(self._home.parent)

    def keep(self) -> None:
        """Write it, though nothing may have happened in it."""
        self._save()
        if self.trouble:
            raise Refusal(f"{self.trouble} Mend that, and try again.")

    def save_as(self, path: Path) -> None:
        """A copy. Play goes on in it only if the chapter cannot be written."""
        if not self.trouble:
            self.copy_to(path)
            return
        super().save_as(path)
        recent.mark_played(files.real(path))
        self.notice = "When the campaign is next opened, it will offer to take this play back."


def _raise_format(folder: Path) -> None:
    """So that an older tracker, which would not see a fork, asks to be upgraded."""
    with suppress(Refusal):  # the chapters say their own format, so nothing depends on it
        if main_table(folder).get("campaign_format") not in (FORMAT, None):
            editing.change(folder / locations.CAMPAIGN_FILE, {"campaign_format": FORMAT})


def _link_after(campaign: Campaign) -> Link:
    if not campaign.chapters:
        return Link()
    last = campaign.chapters[-1]
    saved = campaign.load(last)
    if not saved or last.file in campaign.faults:
        return Link("", last.proper_name, last.link.mark)
    link = last.link_for_the_next(saved.history)
    if link.follows_mark != last.link.mark:  # it was edited by hand, or is of format 1
        with Sitting.resume(campaign.path(last)) as earlier:
            earlier.keep()
    return link


def clear_blank(campaign: Campaign, after: int = 0) -> None:
    """Chapters that were never played would hold a cast that is out of date."""
    for chapter in campaign.blank:
        if chapter.number <= after:
            continue
        if (saved := campaign.load(chapter)) and saved.history.events:
            to_the_attic(campaign.folder, campaign.path(chapter))
        else:
            files.remove(campaign.path(chapter))


def between_fights(campaign: Campaign, seed: int | None = None) -> Sitting:
    """The campaign must be held."""
    clear_blank(campaign)
    last = campaign.chapters[-1] if campaign.chapters else None
    saved = campaign.load(last) if last and not last.is_fight else None
    sound = last and last.file not in campaign.faults
    # A chapter keeps the rules that it began with, so new house rules need a new one.
    if last and saved and sound and saved.history.fight.house_rules == campaign.cast.house_rules:
        return Sitting.resume(campaign.path(last))
    chapter = campaign.after(last.number if last else 0, BETWEEN)
    return Sitting.begin(campaign.standing(seed), campaign.path(chapter), _link_after(campaign))
