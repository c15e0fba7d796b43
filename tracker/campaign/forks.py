"""Locks a campaign for writing, and ends a fork. A branch that is not kept goes to the attic."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from attrs import evolve

from tracker.campaign import contents
from tracker.campaign.chapters import Chapter
from tracker.campaign.folder import Campaign
from tracker.model.refusal import Refusal
from tracker.storage import files, locations
from tracker.storage.chapter_link import chapter_checksum
from tracker.storage.save_writer import SaveWriter
from tracker.storage.session import take_lock


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if locations.is_bundled(folder):
        raise Refusal(
            f"A sample is never changed. `tracker {folder.name}` makes you a copy to play."
        )
    lock = take_lock(folder)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def locked_campaign(folder: Path) -> Iterator[Campaign]:
    with _locked(folder):
        yield read_for_writing(folder)


def read_for_writing(folder: Path) -> Campaign:
    """Read a campaign, or refuse if it has forked.

    Duplicate chapters are moved to the attic, because they would become forks after a write.
    """
    campaign = Campaign(folder)
    campaign.require_one_branch()
    for copy in campaign.duplicates:
        move_to_attic(folder, campaign.path(copy))
    return campaign


def move_to_attic(folder: Path, path: Path, copy: bool = False) -> None:
    attic = folder / locations.ATTIC
    with files.refuse_on_error(f"{path} cannot be put in {attic}"):
        attic.mkdir(exist_ok=True)
        (shutil.copy2 if copy else shutil.move)(path, locations.unused_path(attic, path.stem))


def keep_branch(folder: Path, last: Chapter) -> None:
    """End a fork, and keep the branch that ends in this chapter.

    At each point every version is on the disk, so after a crash the choice is offered again.
    """
    with _locked(folder):
        ends = [branch[-1] for branch in Campaign(folder).branches]
        if last not in ends:
            raise Refusal("The campaign's files have changed again. Open it once more.")
        kept = Campaign(folder, ends.index(last))
        texts = _relinked_texts(kept)
        others = {it for branch in kept.branches for it in branch} | kept.duplicates
        leaving = {kept.path(it) for it in (*others - set(kept.chapters), *kept.blank, *texts)}
        staying = {
            folder / locations.CHAPTERS / it.standard_name: text for it, text in texts.items()
        }
        for path in sorted(filter(files.signature, leaving & staying.keys())):
            move_to_attic(folder, path, copy=True)
        for path, text in staying.items():
            files.write_text(path, text, overwrite=True)
        for path in sorted(filter(files.signature, leaving - staying.keys()), reverse=True):
            move_to_attic(folder, path)
        # Unlist the other branch's chapters, or they would be reported as missing.
        gone = {path.name for path in leaving - staying.keys()}
        names = {it.file for it in kept.chapters} - gone
        listed = {name: size for name, size in kept.contents.chapters.items() if name in names}
        contents.write(folder, evolve(kept.contents, chapters=listed))
        Campaign(folder).write_contents()


def _relinked_texts(campaign: Campaign) -> dict[Chapter, str]:
    """Return new texts for the chapters that must change to make a branch an ordinary chain."""
    links = {it: it.link for it in campaign.chapters if it.is_copy or it.side}
    for before, chapter in pairwise(campaign.chapters):
        if campaign.chain.is_broken(chapter) and (saved := campaign.load(before)):
            saved.history.forget_undone()
            link = links.get(before, before.link)
            links[before] = link = evolve(link, mark=chapter_checksum(saved.history, link))
            links[chapter] = evolve(
                chapter.link,
                follows=before.standard_name,
                follows_mark=link.mark,
                follows_steps=saved.history.cursor,
            )
    return {
        chapter: SaveWriter(saved.history, saved.source).text(evolve(link, spare_of=""))
        for chapter, link in links.items()
        if (saved := campaign.load_undamaged(chapter))
    }
