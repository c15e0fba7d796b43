"""Making a campaign, and playing its chapters. Whatever writes here holds the campaign's lock."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import tomli_w
from attrs import evolve

from tracker.core import keys
from tracker.core.fight.command import Command
from tracker.core.fight.events import Entry
from tracker.core.fight.state import Fight
from tracker.core.keys import Table
from tracker.core.language.verb import Verb
from tracker.core.refusal import Refusal
from tracker.storage import editing, encounter, files, opening, parties, places, shelf
from tracker.storage.campaigns import cast
from tracker.storage.campaigns.folder import (
    BETWEEN,
    FORMAT,
    Campaign,
    Chapter,
    read_main_file,
    slug_of,
)
from tracker.storage.lock import Lock
from tracker.storage.save_reader import Saved
from tracker.storage.save_writer import SaveWriter
from tracker.storage.session import Session, locked

CAST = "cast"  # as the file that `join` takes someone from
_OF_A_FIGHT = ("end", "initiative", "swap", "move", "flee", "surprise", "call", "title")
_REWRITING = ("undo", "redo", "reroll", "amend")
OVERTAKEN = (
    "The campaign has gone on since this chapter, so a change here corrects only its record. "
    "The cast stays as it is: correct that on the campaign's screen."
)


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
        folder, chapter = path and places.campaign_of(path), path and Chapter.named(path.name)
        assert folder and chapter
        self.folder, self.chapter = folder, chapter
        self.overtaken = False
        self._listed = self._warned = False

    def do(self, command: Command) -> Sequence[Entry]:
        if not self.chapter.is_fight and not fits_between_fights(self.play.verbs[command.verb]):
            raise Refusal(f"`{command.verb}` belongs to a fight. Play an encounter first.")
        said = super().do(command)
        if self.overtaken and (command.verb in _REWRITING or not self._warned):
            self.notice, self._warned = OVERTAKEN, True
        return said

    def _pass_on(self, before: Fight, after: Fight) -> None:
        """A house rule holds for the whole campaign, and so does its undoing."""
        if before.house_rules == after.house_rules or self.overtaken or self._left_the_campaign:
            return
        # An encounter's own rules lie over the campaign's, and must not be written among them.
        opened, usual = self.history.opening.house_rules, self._usual_rules()
        old, new = (
            keys.with_rows(usual, _changes(opened, each.house_rules)) for each in (before, after)
        )
        path = self.folder / places.CAMPAIGN_FILE
        editing.change(path, {"rules": _changes(old, new)}, depth=3, read=read_main_file)

    def _usual_rules(self) -> Mapping[str, Any]:
        """The campaign's, as this chapter began."""
        campaign = Campaign(self.folder)
        earlier = [each for each in campaign.chapters if each < self.chapter]
        pause = campaign.load(earlier[-1]) if earlier and self.chapter.is_fight else None
        return (pause.history.fight if pause else self.history.opening).house_rules

    @property
    def _left_the_campaign(self) -> bool:
        return not self.path or places.campaign_of(self.path) != self.folder

    def fetch(self, source: str, name: str) -> Sequence[Table]:
        if source != "file":
            return super().fetch(source, name)
        ours = Campaign(self.folder).cast
        path = self.folder if name.casefold() == CAST else places.locate(name)
        tables = opening.newcomers(ours.system.name, load(path, 0).history.fight)
        return cast.as_they_stand(ours, tables, self.fight)

    def save(self) -> None:
        # Looking at the campaign's screen begins no chapter, so the last fight can still go on.
        if self.history.events or self.chapter.is_fight:
            super().save()
        if self.history.events and not self._listed and not self.trouble:
            with suppress(Refusal):  # a chapter counts without it, and the next command tries again
                Campaign(self.folder).write_contents()
                self._listed = True

    def keep(self) -> None:
        """Write it, though nothing may have happened in it."""
        super().save()
        if self.trouble:
            raise Refusal(f"{self.trouble} Mend that, and try again.")

    def save_as(self, path: Path) -> None:
        """A copy. Play goes on in it only if the chapter cannot be written."""
        if not self.trouble:
            self.copy_to(path)
            return
        chapter = self.path
        super().save_as(path)
        self.notice = f"For the cast to count this play, later copy {self.path} over {chapter}."


@contextmanager
def holding(folder: Path) -> Iterator[Campaign]:
    if places.is_bundled(folder):
        raise Refusal(
            f"A sample is never changed. `tracker {folder.name}` makes you a copy to play."
        )
    lock = locked(folder)
    try:
        yield Campaign(folder)
    finally:
        lock.release()


def between_fights(folder: Path, seed: int | None = None) -> tuple[Sitting, Campaign]:
    with holding(folder) as campaign:
        return _between_fights(campaign, seed), campaign


def _between_fights(campaign: Campaign, seed: int | None = None) -> Sitting:
    for chapter in campaign.blank:
        files.remove(campaign.path(chapter))
    last = campaign.chapters[-1] if campaign.chapters else None
    saved = campaign.load(last) if last and not last.is_fight else None
    sound = last and last.file not in campaign.faults
    # A chapter keeps the rules that it began with, so new house rules need a new one.
    if last and saved and sound and saved.history.fight.house_rules == campaign.cast.house_rules:
        return Sitting.resume(campaign.path(last))
    return Sitting.begin(
        campaign.standing(seed), campaign.path_after(last.number if last else 0, BETWEEN)
    )


def begin_fight(
    folder: Path, path: Path, seed: int | None = None, absent: Collection[str] = ()
) -> Sitting:
    with holding(folder) as campaign:
        saved = campaign.staged(path, seed, absent)
        with _between_fights(campaign) as before:
            before.keep()
        return Sitting.begin(saved, campaign.path_after(before.chapter.number, slug_of(path)))


def is_chapter(path: Path) -> bool:
    return bool(places.campaign_of(path) and Chapter.named(path.name) and opening.is_save(path))


def resume(path: Path, party: Path | None = None) -> Session:
    """Any save: a chapter, or one that stands alone."""
    folder = places.campaign_of(path)
    if not folder or not is_chapter(path):
        return Session.resume(path, party)
    with holding(folder) as campaign:
        sitting = Sitting.resume(path, party)
        later = any(it.number > sitting.chapter.number for it in campaign.chapters)
        sitting.overtaken = later or not campaign.counts(campaign.path(sitting.chapter))
        for chapter in campaign.blank:
            if chapter.number > sitting.chapter.number:  # it would hold a cast that is out of date
                files.remove(campaign.path(chapter))
    return sitting


def reopen(folder: Path) -> Session:
    """Undo the end of the latest fight. Later chapters, which are all undone, leave the list."""
    with holding(folder) as campaign:
        if not (fight := campaign.just_ended):
            raise Refusal("The campaign has gone on since its last fight. Undo that first.")
        order = campaign.lined_up()
        later = campaign.chapters[campaign.chapters.index(fight) + 1 :]
        campaign.write_contents(taking_off=[campaign.path(each) for each in later])
        now = Campaign(folder)
        now.write_contents([*(it for it in now.lined_up() if it not in order), *order])
        session = resume(campaign.path(fight))
        if session.history.step(session.history.cursor).command.verb == "end":
            session.do(Command("undo"))
        return session


def load(path: Path, seed: int | None = None) -> Saved:
    """Any file, to read. A campaign is its cast, and an encounter in one has that cast."""
    if folder := places.campaign_at(path):
        return Campaign(folder).standing()
    if (folder := places.campaign_of(path)) and not opening.is_save(path):
        return Campaign(folder).staged(path, seed)
    return opening.load(path, seed)


def create(folder: Path, title: str, system: str, house: Table, party: Fight | None = None) -> None:
    """The main file is written last, so a crash leaves a whole campaign or none."""
    first = folder / places.CHAPTERS / f"0001-{BETWEEN}.toml"
    chapters = places.toml_files(first.parent)
    if (
        files.signature(folder / places.CAMPAIGN_FILE)
        or chapters not in ([], [first])
        or (chapters and opening.load(first).history.events)
    ):
        raise Refusal(f"{folder} has a campaign already. Open it, or choose another folder.")
    saved = opening.blank(system, title, house)
    if party:
        parties.require_same_system(party, saved.history.fight)
        if not (heroes := parties.party_of(party)):
            raise Refusal(
                "Nobody in that party has `player = true`. Mark the players' characters so."
            )
        saved = parties.with_party(saved, heroes)
    files.write_text(first, SaveWriter(saved.history, saved.tables, "").text(), overwrite=True)
    head = {"campaign_format": FORMAT, "title": title, "system": system, "rules": house}
    preface = "# Written by tracker. [rules] are the campaign's house rules, as in an encounter.\n"
    files.write_text(folder / places.CAMPAIGN_FILE, preface + tomli_w.dumps(head))
    Campaign(folder).write_contents()
    shelf.mark_campaign(files.real(folder))


def own_copy(folder: Path) -> Path:
    """A sample is played in the data folder."""
    if not places.is_bundled(folder):
        return folder
    copy = places.folder("campaigns") / folder.name
    if not places.campaign_at(copy):
        try:
            shutil.copytree(
                folder,
                copy,
                ignore=shutil.ignore_patterns(places.CAMPAIGN_FILE),
                copy_function=shutil.copyfile,
                dirs_exist_ok=True,
            )
            files.write_atomically(
                copy / places.CAMPAIGN_FILE, (folder / places.CAMPAIGN_FILE).read_bytes()
            )
        except OSError as error:
            raise Refusal(f"{copy} cannot be written: {files.reason(error)}.") from None
    return files.real(copy)


def prepare(campaign: Campaign, path: Path, fight: Fight) -> None:
    """Write a staged encounter to its file, without what is the campaign's."""
    usual = campaign.empty.fight.house_rules
    own = {name: rule for name, rule in fight.house_rules.items() if usual.get(name) != rule}
    text = encounter.write(evolve(fight, house_rules=own), cast.without_the_cast(fight))
    files.write_text(path, text, overwrite=True)


def line_up(folder: Path, title: str, source: Path | None = None) -> Path:
    """Put an encounter last in the order of play: a copy of another's foes, or an empty one."""
    with holding(folder) as campaign:
        path, order = campaign.unused_encounter(title), campaign.lined_up()
        fight = (
            campaign.staged(source).history.fight
            if source
            else evolve(campaign.empty.fight, title=title)
        )
        prepare(campaign, path, fight)
        campaign.write_contents([*order, path])
    return path
