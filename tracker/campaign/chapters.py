"""The files that claim to be chapters, known by their first lines."""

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
from tracker.model.refusal import Refusal
from tracker.storage import codec, fallback_save, files, locations, recent, save_text
from tracker.storage.link import Link, mark_of
from tracker.storage.session import Session

BETWEEN = "between-fights"
OURS, THEIRS = 1, 2
_NAME = re.compile(r"(\d{1,9})-([^/]+)\.toml", re.ASCII)
_HEAD_BYTES = 4096
_UNLINKED = 2  # the format of the saves in a campaign of format 1
_CONFLICT = re.compile(
    rb"^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?", re.DOTALL | re.MULTILINE
)


@frozen(order=True)
class Chapter:
    """One version of a chapter. A campaign that has forked has several with one number."""

    number: int
    slug: str  # its encounter's, whatever a sync tool has called the file
    file: str  # in `chapters`, or the whole path of a spare
    side: int = 0  # of a file in which git has left a conflict: OURS or THEIRS
    link: Link = field(default=Link(), eq=False)
    readable: bool = field(default=False, eq=False)  # as far as its first lines show

    @property
    def is_fight(self) -> bool:
        return self.slug != BETWEEN

    @property
    def proper_name(self) -> str:
        return file_name(self.number, self.slug)

    @property
    def is_copy(self) -> bool:
        return self.file != self.proper_name or self.side == THEIRS

    @property
    def is_spare(self) -> bool:
        return not _NAME.fullmatch(self.file)

    @property
    def plainest_first(self) -> tuple[object, ...]:
        """A sort key: the file that the tracker wrote comes before a sync tool's copies."""
        return self.is_spare, self.is_copy, len(self.file), self

    def with_head(self, source: str, link: Link | None) -> "Chapter":
        """As the top of its save describes it. A chapter between fights has no source."""
        slug = BETWEEN if self.slug.startswith(BETWEEN) else self.slug
        slug = slug_of(Path(source)) if source else slug
        return Chapter(self.number, slug, self.file, self.side, link or Link(format_1=True), True)

    def link_for_the_next(self, history: History) -> Link:
        """For a chapter that begins where this one's history stands."""
        return Link("", self.proper_name, mark_of(history, self.link), history.cursor)

    @classmethod
    def named(cls, file: str) -> "Chapter | None":
        match = _NAME.fullmatch(file)
        return cls(int(match[1]), match[2], file) if match else None


def file_name(number: int, slug: str) -> str:
    return f"{number:04}-{slug}.toml"


def slug_of(encounter: Path) -> str:
    slug = locations.slug(encounter.stem)
    return f"{slug}-1" if slug == BETWEEN else slug


def one_side(data: bytes, side: int) -> bytes:
    """A file as one of the two branches had it, where git could not merge them."""
    return _CONFLICT.sub(lambda conflict: conflict[side], data)


def _head(data: bytes) -> Table:
    with suppress(Refusal):
        return files.parse(data.partition(b"\n[state]")[0].decode("utf-8-sig", "replace") + "\n")
    return {}


def _with_head(chapter: Chapter, head: Table) -> Chapter:
    if "format" in head:
        with suppress(Refusal):
            link = codec.link_in(head["chapter"]) if "chapter" in head else None
            return chapter.with_head(str(head.get("source", "")), link)
    return chapter


@lru_cache(maxsize=10_000)
def _versions(path: str, signature: object, whole: bool) -> tuple[Chapter, ...]:
    """`signature` is there so that a file is read again when it has changed."""
    if not (chapter := Chapter.named(os.path.basename(path))):  # noqa: PTH119 (a Path is slower)
        return ()
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            data = file.read(limits.SAVE_BYTES if whole else _HEAD_BYTES)
    except OSError:
        return (chapter,)
    if b"\n<<<<<<<" in data and _CONFLICT.search(data):
        heads = {side: _head(one_side(data, side)) for side in (OURS, THEIRS)}
        return tuple(_with_head(evolve(chapter, side=it), head) for it, head in heads.items())
    head = _head(data)
    if "chapter" not in head and head.get("format") != _UNLINKED:
        # Another TOML tool may have put its tables in another order.
        with suppress(Refusal):
            head = save_text.read(files.read_bytes(Path(path), limits.SAVE_BYTES)).document
    return (_with_head(chapter, head),)


def in_folder(folder: Path, listed: dict[str, int]) -> tuple[list[Chapter], dict[str, int]]:
    """Every version, and each file's size. Only a file whose size is new is read to its end."""
    found, sizes = list[Chapter](), {}
    with suppress(OSError), os.scandir(folder / locations.CHAPTERS) as entries:
        for entry in entries:
            with suppress(OSError):  # a temporary file may be gone already
                stat = entry.stat()
                sizes[entry.name] = stat.st_size
                signature = stat.st_ino, stat.st_mtime_ns, stat.st_size
                found += _versions(entry.path, signature, listed.get(entry.name) != stat.st_size)
    return found, sizes


def read_bytes(folder: Path, chapter: Chapter) -> bytes:
    data = files.read_bytes(folder / locations.CHAPTERS / chapter.file, limits.SAVE_BYTES)
    return one_side(data, chapter.side) if chapter.side else data


def equal_copies(folder: Path, found: Sequence[Chapter]) -> set[Chapter]:
    """Files with the same bytes as one of their number that has a plainer name."""
    versions = Counter(it.number for it in found)
    first, copies = dict[tuple[int, bytes], Chapter](), set[Chapter]()
    rivals = (it for it in found if versions[it.number] > 1)
    for it in sorted(rivals, key=lambda it: it.plainest_first):
        with suppress(Refusal):
            if first.setdefault((it.number, read_bytes(folder, it)), it) != it and not it.side:
                copies.add(it)
    return copies


def missing(names: Iterable[str], found: Sequence[Chapter]) -> list[Chapter]:
    """Of the listed files that are gone, those that did not make way for another branch."""
    if not (gone := [it for it in map(Chapter.named, names) if it]):
        return []
    there = [it for it in found if not it.is_spare]
    numbers = {it.number for it in there}
    own = {(it.number, it.slug) for it in there}
    other = [it.number for it in gone if it.number in numbers and (it.number, it.slug) not in own]
    return [it for it in gone if it.number not in numbers and all(it.number < n for n in other)]


def spares_of(folder: Path) -> list[Chapter]:
    """Play that was kept elsewhere, because a chapter could not be written."""
    found = []
    for path in {
        *fallback_save.every_spare(),
        *recent.played_elsewhere(),
    } - Session.spares_in_use():
        with suppress(Refusal):
            data = files.read_bytes(path, _HEAD_BYTES)
            if b"\nspare_of = " not in data:
                continue
            head = _head(data)
            link = codec.link_in(head.get("chapter", {}))
            home = locations.campaign_of(meant := Path(link.spare_of))
            # If its folder has been moved, the chapter that it follows tells whose it is.
            ours = home == folder if home else link.follows_mark
            if ours and (chapter := Chapter.named(meant.name)):
                found.append(evolve(_with_head(chapter, head), file=str(path)))
    return found
