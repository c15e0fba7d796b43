"""The session that plays the latest chapter of a campaign."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve

from tracker.campaign import cast, staging
from tracker.campaign.chapters import BETWEEN, Chapter
from tracker.campaign.folder import FORMAT, Campaign, load_file, parse_main_file, read_main_file
from tracker.campaign.forks import move_to_attic, read_for_writing
from tracker.campaign.refusals import CastChanged
from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.events import Entry, Event
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.verb import Mode
from tracker.storage import fight_loading, files, locations, recent, toml_editing
from tracker.storage.chapter_link import ChapterLink, chapter_checksum
from tracker.storage.lock import Lock
from tracker.storage.save_reader import LoadedFight
from tracker.storage.session import Session

CAST = "cast"  # `join cast NAME` takes someone from the cast, and not from a file


def _changed_rules(before: Mapping[str, Any], now: Mapping[str, Any], depth: int = 2) -> Table:
    """Return the house rules and rows that differ, with None for one that was removed."""
    found: Table = {}
    for name in {**before, **now}:
        old, new = before.get(name), now.get(name)
        if old != new:
            by_row = depth > 1 and isinstance(old, Mapping) and isinstance(new, Mapping)
            found[name] = _changed_rules(before[name], now[name], depth - 1) if by_row else new
    return found


class OpenCampaign(Session):
    """A session whose save is a chapter of a campaign: a fight, or the time between two."""

    def __init__(self, saved: LoadedFight, path: Path | None, lock: Lock | None = None) -> None:
        super().__init__(saved, path, lock)
        assert path
        folder, named = locations.campaign_containing(path), Chapter.from_file_name(path.name)
        assert folder and named
        self.folder, self._chapter_path = folder, path
        self.chapter = named.with_head(saved.source, saved.link)
        self._in_contents = False
        self._folder_signature = files.signature(path.parent)

    def do(self, command: Command, save: bool = True) -> Sequence[Entry]:
        self.save_if_due()
        is_fight = self.chapter.is_fight
        if not is_fight and not self.play.verbs[command.verb].is_offered_in(Mode.CAMPAIGN):
            raise Refusal(f"`{command.verb}` belongs to a fight. Play an encounter first.")
        self.require_up_to_date()
        return super().do(command, save)

    def record(self, event: Event) -> None:
        self.require_up_to_date()
        super().record(event)

    def require_up_to_date(self, always: bool = False) -> None:
        """Refuse if the campaign has forked or gone on, as when a sync tool brings new chapters."""
        if self.save_error or self._saved_elsewhere:
            return
        signature = files.signature(self._chapter_path.parent)
        if not signature or (signature == self._folder_signature and not always):
            return
        campaign = read_for_writing(self.folder)
        if not self._signature and not self.chapter.is_fight:  # this chapter has no file yet
            last = campaign.last_chapter
            overtaken = last and last.number >= self.chapter.number
            if overtaken or campaign.cast != self.history.opening:
                raise CastChanged(self.folder)
            self.chapter = evolve(self.chapter, link=_link_after(campaign))
        self._folder_signature = files.signature(self._chapter_path.parent)

    def _update_other_files(self, before: Fight, after: Fight) -> None:
        """Write a changed house rule to campaign.toml, since it holds for the whole campaign."""
        if before.house_rules == after.house_rules or self._saved_elsewhere:
            return
        # An encounter's own rules lie over the campaign's, and must not be written among them.
        opened, of_campaign = self.history.opening.house_rules, self._campaign_rules()
        old, new = (
            keys.merge_rules(of_campaign, _changed_rules(opened, each.house_rules))
            for each in (before, after)
        )
        path, entries = self.folder / locations.CAMPAIGN_FILE, {"rules": _changed_rules(old, new)}
        toml_editing.change(path, entries, depth=3, check=read_main_file)

    def _campaign_rules(self) -> Mapping[str, Any]:
        """Return the campaign's house rules as they were when this chapter began."""
        campaign = Campaign(self.folder)
        earlier = [each for each in campaign.chapters if each.number < self.chapter.number]
        previous = campaign.load(earlier[-1]) if earlier and self.chapter.is_fight else None
        return (previous.fight if previous else self.history.opening).house_rules

    @property
    def _saved_elsewhere(self) -> bool:
        return self.path != self._chapter_path

    @cached_property
    def cast_before(self) -> Fight:
        return Campaign(self.folder).cast_before(self.chapter.number)

    def members_outside(self) -> list[Combatant]:
        """Return the members of the cast who are not in this chapter."""
        if not self.chapter.is_fight:
            return []
        return cast.members_outside(self.chapter, self.history, self.cast_before)

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        if source != "file":
            return super().fetch(source, name)
        if name.casefold() == CAST:
            return staging.as_join_tables(self.members_outside())
        theirs = load_file(locations.locate(name), 0, self.fight.system.name)
        ours = cast.after_chapter(self.chapter, self.history, self.cast_before)
        tables = staging.newcomers(ours, self.members_outside(), theirs.fight)
        return fight_loading.with_warnings(tables, theirs)

    def _link_for(self, path: Path | None) -> ChapterLink | None:
        link = self.chapter.link
        spare_of = "" if path == self._chapter_path else str(self._chapter_path)
        return evolve(link, mark=chapter_checksum(self.history, link), spare_of=spare_of)

    def _folder_for_copies(self, path: Path) -> Path:
        return self.folder / locations.ATTIC

    def save(self) -> None:
        # Merely opening the campaign's screen writes no chapter, so the last fight can continue.
        if self.history.events or self.chapter.is_fight:
            self._save_chapter()
        if self.history.events and not self._in_contents and not self.save_error:
            with suppress(Refusal):  # a chapter counts even if unlisted; the next save tries again
                Campaign(self.folder).write_contents()
                self._in_contents = True

    def _save_chapter(self) -> None:
        if not self._in_contents and not self._saved_elsewhere:
            _upgrade_format(self.folder)
        super().save()
        self._folder_signature = files.signature(self._chapter_path.parent)

    def save_or_refuse(self) -> None:
        """Write the chapter, even if nothing has happened in it."""
        self._save_chapter()
        if self.save_error:
            raise Refusal(f"{self.save_error} Mend that, and try again.")

    def save_as(self, path: Path) -> None:
        """Write a copy. Play moves to the copy only if the chapter itself cannot be written."""
        if not self.save_error:
            self.copy_to(path)
            return
        super().save_as(path)
        recent.remember_played_save(files.real_path(path))
        self.notice = "When the campaign is next opened, it will offer to take this play back."


def _upgrade_format(folder: Path) -> None:
    """Update campaign.toml's format, so that an older tracker refuses what it would misread."""
    with suppress(Refusal):  # each chapter has its own format, so this may fail harmlessly
        if parse_main_file(folder).get("campaign_format") not in (FORMAT, None):
            toml_editing.change(folder / locations.CAMPAIGN_FILE, {"campaign_format": FORMAT})


def _link_after(campaign: Campaign) -> ChapterLink:
    """Return the link for a new last chapter. The one before is saved if its mark is outdated."""
    if not (last := campaign.last_chapter):
        return ChapterLink()
    if not (saved := campaign.load_undamaged(last)):
        return ChapterLink("", last.standard_name, last.link.mark)
    link = last.link_for_next_chapter(saved.history)
    if link.follows_mark != last.link.mark:  # it was edited by hand, or is of format 1
        with OpenCampaign.resume(campaign.path(last)) as earlier:
            earlier.save_or_refuse()
    return link


def remove_blank_chapters(campaign: Campaign, after: int = 0) -> None:
    """Remove the chapters that were never played, since their cast would go out of date."""
    for chapter in campaign.blank:
        if chapter.number <= after:
            continue
        if (saved := campaign.load(chapter)) and saved.history.events:
            move_to_attic(campaign.folder, campaign.path(chapter))
        else:
            files.remove_quietly(campaign.path(chapter))


def between_fights(campaign: Campaign, seed: int | None = None) -> OpenCampaign:
    """Open or begin the chapter after the last fight. The caller must hold the campaign's lock."""
    remove_blank_chapters(campaign)
    last = campaign.last_chapter
    saved = campaign.load_undamaged(last) if last and not last.is_fight else None
    # A chapter keeps the rules that it began with, so new house rules need a new one.
    if last and saved and saved.fight.house_rules == campaign.cast.house_rules:
        return OpenCampaign.resume(campaign.path(last))
    path = campaign.path(campaign.new_chapter(last.number if last else 0, BETWEEN))
    return OpenCampaign.begin(campaign.cast_as_chapter(seed), path, _link_after(campaign))
