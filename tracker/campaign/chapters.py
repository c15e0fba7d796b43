"""Finds a campaign's chapters, by the names and the first lines of their files."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from attrs import evolve, field, frozen

from tracker.model import limits
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal
from tracker.storage import fallback_save, files, locations, recent, save_reader, save_text
from tracker.storage.chapter_link import ChapterLink, chapter_checksum
from tracker.storage.session import Session

BETWEEN = "between-fights"
OURS, THEIRS = 1, 2
_FILE_NAME = re.compile(r"(\d{1,9})-([^/]+)\.toml", re.ASCII)
_HEAD_BYTES = 4096
_SAVE_FORMAT_WITHOUT_LINKS = 2  # the format of the saves in a campaign of format 1
_GIT_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?", re.DOTALL | re.MULTILINE
)


@frozen(order=True)
class Chapter:
    """One version of a chapter. A campaign that has forked has several with one number."""

    number: int
    slug: str  # the name of its encounter, even if a sync tool has renamed the file
    file: str  # a name in the `chapters` folder, or the whole path of a fallback save
    side: int = 0  # OURS or THEIRS, if git has left a conflict in the file
    link: ChapterLink = field(default=ChapterLink(), eq=False)
    readable: bool = field(default=False, eq=False)  # as far as its first lines show

    @property
    def is_fight(self) -> bool:
        return self.slug != BETWEEN

    @property
    def standard_name(self) -> str:
        return file_name(self.number, self.slug)

    @property
    def is_copy(self) -> bool:
        return self.file != self.standard_name or self.side == THEIRS

    @property
    def is_fallback_save(self) -> bool:
        return not _FILE_NAME.fullmatch(self.file)

    @property
    def original_first(self) -> tuple[object, ...]:
        """A sort key that puts the file that the tracker wrote before a sync tool's copies."""
        return self.is_fallback_save, self.is_copy, len(self.file), self

    def with_head(self, source: str, link: ChapterLink | None) -> "Chapter":
        """Return it with the `source` and `link` of its save. Only a fight has a source."""
        slug = BETWEEN if self.slug.startswith(BETWEEN) else self.slug
        slug = slug_of(Path(source)) if source else slug
        link = link or ChapterLink(format_1=True)
        return Chapter(self.number, slug, self.file, self.side, link, readable=True)

    def link_for_next_chapter(self, history: History) -> ChapterLink:
        """Return the link for a chapter that begins where this one's history stands."""
        mark = chapter_checksum(history, self.link)
        return ChapterLink("", self.standard_name, mark, history.cursor)

    @classmethod
    def from_file_name(cls, file: str) -> "Chapter | None":
        match = _FILE_NAME.fullmatch(file)
        return cls(int(match[1]), match[2], file) if match else None


def file_name(number: int, slug: str) -> str:
    return f"{number:04}-{slug}.toml"


def slug_of(encounter: Path) -> str:
    slug = locations.slug(encounter.stem)
    return f"{slug}-1" if slug == BETWEEN else slug


def side_of_conflict(data: bytes, side: int) -> bytes:
    """Return a file that has git's conflict markers as one side of the conflict had it."""
    return _GIT_CONFLICT.sub(lambda conflict: conflict[side], data)


def _with_head(chapter: Chapter, head: Table) -> Chapter:
    if "format" in head:
        with suppress(Refusal):
            return chapter.with_head(str(head.get("source", "")), save_reader.link_in(head))
    return chapter


@lru_cache(maxsize=10_000)
def _chapters_in_file(path: str, signature: object, whole: bool) -> tuple[Chapter, ...]:
    """Return the chapter in a file, or both sides of a conflict. `signature` is a cache key."""
    if not (chapter := Chapter.from_file_name(os.path.basename(path))):  # noqa: PTH119 (a Path is slower)
        return ()
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            data = file.read(limits.SAVE_BYTES if whole else _HEAD_BYTES)
    except OSError:
        return (chapter,)
    if b"\n<<<<<<<" in data and _GIT_CONFLICT.search(data):
        heads = {side: save_text.parse_top(side_of_conflict(data, side)) for side in (OURS, THEIRS)}
        return tuple(_with_head(evolve(chapter, side=it), head) for it, head in heads.items())
    head = save_text.parse_top(data)
    if "chapter" not in head and head.get("format") != _SAVE_FORMAT_WITHOUT_LINKS:
        # Another TOML tool may have put its tables in another order.
        with suppress(Refusal):
            head = save_text.parse(files.read_bytes(Path(path), limits.SAVE_BYTES), Faults())
    return (_with_head(chapter, head),)


def in_folder(folder: Path, listed: dict[str, int]) -> tuple[list[Chapter], dict[str, int]]:
    """Return the chapters, and each file's size. A file of its `listed` size is not read whole."""
    found, sizes = list[Chapter](), {}
    with suppress(OSError), os.scandir(folder / locations.CHAPTERS) as entries:
        for entry in entries:
            with suppress(OSError):  # a temporary file may be gone already
                stat = entry.stat()
                sizes[entry.name] = stat.st_size
                signature = stat.st_ino, stat.st_mtime_ns, stat.st_size
                changed = listed.get(entry.name) != stat.st_size
                found += _chapters_in_file(entry.path, signature, changed)
    return found, sizes


def read_bytes(folder: Path, chapter: Chapter) -> bytes:
    data = files.read_bytes(folder / locations.CHAPTERS / chapter.file, limits.SAVE_BYTES)
    return side_of_conflict(data, chapter.side) if chapter.side else data


def equal_copies(folder: Path, found: Sequence[Chapter]) -> set[Chapter]:
    """Return the chapters that are exact copies of another with the same number."""
    versions = Counter(it.number for it in found)
    first, copies = dict[tuple[int, bytes], Chapter](), set[Chapter]()
    rivals = (it for it in found if versions[it.number] > 1)
    for it in sorted(rivals, key=lambda it: it.original_first):
        with suppress(Refusal):
            if first.setdefault((it.number, read_bytes(folder, it)), it) != it and not it.side:
                copies.add(it)
    return copies


def missing(names: Iterable[str], found: Sequence[Chapter]) -> list[Chapter]:
    """Return the listed chapters whose files are gone, unless another branch has replaced them."""
    if not (gone := [it for it in map(Chapter.from_file_name, names) if it]):
        return []
    there = [it for it in found if not it.is_fallback_save]
    numbers = {it.number for it in there}
    own = {(it.number, it.slug) for it in there}
    other = [it.number for it in gone if it.number in numbers and (it.number, it.slug) not in own]
    return [it for it in gone if it.number not in numbers and all(it.number < n for n in other)]


def fallback_saves_of(folder: Path) -> list[Chapter]:
    """Return the chapters that were saved elsewhere, because their folder could not be written."""
    found = []
    candidates = {*fallback_save.find_all(), *recent.played_saves()}
    for path in candidates - Session.fallback_saves_in_use():
        with suppress(Refusal):
            data = files.read_bytes(path, _HEAD_BYTES)
            head = save_text.parse_top(data) if b"\nspare_of = " in data else {}
            if not (link := save_reader.link_in(head)):
                continue
            home = locations.campaign_containing(meant := Path(link.spare_of))
            # If the campaign has been moved, `Chain` tells by the mark whether this belongs to it.
            ours = home == folder if home else link.follows_mark
            if ours and (chapter := Chapter.from_file_name(meant.name)):
                found.append(evolve(_with_head(chapter, head), file=str(path)))
    return found
