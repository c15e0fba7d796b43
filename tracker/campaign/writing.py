"""Creates a campaign, and opens its chapters for play. Each of these takes the campaign's lock."""

import shutil
from collections.abc import Collection
from pathlib import Path

import tomli_w
from attrs import evolve

from tracker.campaign import open_campaign, staging
from tracker.campaign.chapters import BETWEEN, Chapter, file_name, slug_of
from tracker.campaign.folder import FORMAT, Campaign
from tracker.campaign.forks import locked_campaign
from tracker.campaign.open_campaign import OpenCampaign
from tracker.campaign.past_chapter import OpenPastChapter, chapter_number_of
from tracker.engine.play import UNDO
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import encounter, fight_loading, files, locations, parties, recent
from tracker.storage.chapter_link import ChapterLink, chapter_checksum
from tracker.storage.session import Session


def open_between_fights(folder: Path, seed: int | None = None) -> tuple[OpenCampaign, Campaign]:
    with locked_campaign(folder) as campaign:
        return open_campaign.between_fights(campaign, seed), campaign


def begin_fight(
    folder: Path, path: Path, seed: int | None = None, absent: Collection[str] = ()
) -> OpenCampaign:
    with locked_campaign(folder) as campaign:
        saved = campaign.load_encounter(path, seed, absent)
        with open_campaign.between_fights(campaign) as before:
            before.save_or_refuse()
        chapter = campaign.new_chapter(before.chapter.number, slug_of(path))
        link = before.chapter.link_for_next_chapter(before.history)
        return OpenCampaign.begin(saved, campaign.path(chapter), link)


def is_chapter(path: Path) -> bool:
    return bool(
        locations.campaign_containing(path)
        and Chapter.from_file_name(path.name)
        and fight_loading.is_save(path)
    )


def resume(path: Path, party: Path | None = None) -> Session:
    """Continue any save, whether it is a chapter of a campaign or stands alone."""
    folder, named = locations.campaign_containing(path), Chapter.from_file_name(path.name)
    if not folder or not named or not is_chapter(path):
        return Session.resume(path, party)
    with locked_campaign(folder) as campaign:
        if not files.signature(path):  # it was an exact copy, and has just gone to the attic
            path = next(campaign.path(it) for it in campaign.chapters if it.number == named.number)
        if campaign.is_taken_off(path):
            return Session.resume(path, party)
        open_campaign.remove_blank_chapters(campaign, after=named.number)
        later = any(it.number > named.number for it in campaign.chapters)
        return (OpenPastChapter if later else OpenCampaign).resume(path, party)


def do_in_chapter(path: Path, command: Command) -> None:
    """Do one command in a chapter that is not open. If it cannot be saved, it is refused."""
    with resume(path) as session:
        cursor = session.history.cursor
        session.do(command)
        if error := session.save_error:
            session.discard_fallback_save()
            session.history.go_to(cursor)  # closing tries to write once more
            raise Refusal(f"{error} Mend that, and try again.")


def follow_in_the_past(folder: Path, change: str, backwards: bool) -> str:
    """Undo or redo a correction in its own chapter, which does the same to the cast.

    Return a message for the GM, or "" if that chapter has changed again since.
    No chapter may be open.
    """
    campaign, number = Campaign(folder), chapter_number_of(change)
    for chapter in (it for it in campaign.chapters if it.number == number):
        with resume(campaign.path(chapter)) as past:
            if isinstance(past, OpenPastChapter) and past.follow(change, backwards):
                done = "Undid" if backwards else "Redid"
                return past.save_error or f"{done} the correction, in the past and in the cast."
    return ""


def reopen_last_fight(folder: Path) -> Session:
    """Undo the end of the latest fight, and unlist the later chapters, which are all undone."""
    with locked_campaign(folder) as campaign:
        if not (fight := campaign.fight_just_ended):
            raise Refusal("The campaign has gone on since its last fight. Undo that first.")
        order = campaign.unplayed_encounters()
        open_campaign.remove_blank_chapters(campaign)
        later = campaign.chapters[campaign.chapters.index(fight) + 1 :]
        campaign.write_contents(taking_off=[campaign.path(each) for each in later])
        now = Campaign(folder)
        now.write_contents([*(it for it in now.unplayed_encounters() if it not in order), *order])
        session = resume(campaign.path(fight))
        if session.history.step(session.history.cursor).ends_fight:
            session.do(Command(UNDO.name))
        return session


def create(folder: Path, title: str, system: str, house: Table, party: Fight | None = None) -> None:
    """Start a campaign. campaign.toml is written last, so a crash leaves a whole one or none."""
    first = folder / locations.CHAPTERS / file_name(1, BETWEEN)
    chapters = locations.toml_files(first.parent)
    if (
        files.signature(folder / locations.CAMPAIGN_FILE)
        or chapters not in ([], [first])
        or (chapters and fight_loading.load(first).history.events)
    ):
        raise Refusal(f"{folder} has a campaign already. Open it, or choose another folder.")
    saved = fight_loading.blank(system, title, house)
    if party:
        parties.require_same_system(party, saved.fight)
        if not (heroes := parties.party_of(party)):
            raise Refusal(
                "Nobody in that party has `player = true`. Mark the players' characters so."
            )
        saved = parties.with_party(saved, heroes)
    link = ChapterLink(chapter_checksum(saved.history, ChapterLink()))
    files.write_text(first, saved.writer().text(link), overwrite=True)
    head = {"campaign_format": FORMAT, "title": title, "system": system, "rules": house}
    preface = "# Written by tracker. [rules] are the campaign's house rules, as in an encounter.\n"
    files.write_text(folder / locations.CAMPAIGN_FILE, preface + tomli_w.dumps(head))
    Campaign(folder).write_contents()
    recent.remember_campaign(files.real_path(folder))


def playable_folder(folder: Path) -> Path:
    """Return the folder to play a campaign in. A bundled sample is copied to the data folder."""
    if not locations.is_bundled(folder):
        return folder
    copy = locations.folder("campaigns") / folder.name
    if not locations.campaign_at(copy):
        main = locations.CAMPAIGN_FILE  # written last, so that half a copy is no campaign
        with files.refuse_on_error(f"{copy} cannot be written"):
            ignore = shutil.ignore_patterns(main)
            shutil.copytree(
                folder, copy, ignore=ignore, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
            files.write_atomically(copy / main, (folder / main).read_bytes())
    return files.real_path(copy)


def write_encounter_without_cast(campaign: Campaign, path: Path, fight: Fight) -> None:
    """Write a prepared encounter to its file, leaving out the campaign's cast and house rules."""
    Campaign(campaign.folder).require_one_branch()
    usual = campaign.empty_fight.house_rules
    own = {name: rule for name, rule in fight.house_rules.items() if usual.get(name) != rule}
    combatants = staging.without_the_cast(campaign.cast, fight)
    text = encounter.write(evolve(fight, house_rules=own), combatants)
    files.write_text(path, text, overwrite=True)


def add_encounter(folder: Path, title: str, source: Path | None = None, text: str = "") -> Path:
    """Add an encounter to be played last: a copy of `source`, a file's `text`, or an empty one."""
    with locked_campaign(folder) as campaign:
        path, order = campaign.new_encounter_path(title), campaign.unplayed_encounters()
        if text:
            files.write_text(path, text)
        else:
            empty = evolve(campaign.empty_fight, title=title)
            fight = campaign.load_encounter(source, preparing=True).fight if source else empty
            write_encounter_without_cast(campaign, path, fight)
        campaign.write_contents([*order, path])
    return path
