"""Reading a campaign's folder.

Before each fight comes a chapter that has the whole cast. So the cast as it stands is in the last
two chapters, however many there are.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import tomli_w
from attrs import evolve, frozen

from tracker import systems
from tracker.core import keys, limits
from tracker.core.fight.history import History
from tracker.core.fight.state import Fight
from tracker.core.keys import Key, Table
from tracker.core.refusal import Refusal
from tracker.core.rules import describing
from tracker.storage import encounter, files, library, opening, places
from tracker.storage.campaigns import cast
from tracker.storage.save_reader import Damaged, Saved

FORMAT = 1
CONTENTS = "contents.toml"
BETWEEN = "between-fights"
_CHAPTER = re.compile(r"(\d{1,9})-(.+)\.toml", re.ASCII)
_KEYS = (
    Key("campaign_format", keys.number(1)),
    Key("title", keys.name),
    Key("system", systems.load),
    Key("rules", keys.tidy),
)


@frozen(order=True)
class Chapter:
    number: int
    slug: str
    file: str

    @property
    def is_fight(self) -> bool:
        return self.slug != BETWEEN

    @classmethod
    def named(cls, file: str) -> "Chapter | None":
        match = _CHAPTER.fullmatch(file)
        return cls(int(match[1]), match[2], file) if match and "/" not in file else None


def slug_of(encounter: Path) -> str:
    slug = places.slug(encounter.stem)
    return f"{slug}-1" if slug == BETWEEN else slug


def _entry(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _read(path: Path) -> Table:
    return files.parse(files.decode(files.read_bytes(path, limits.ENCOUNTER_BYTES)))


def read_main_file(table: Table, title: str = "") -> encounter.Encounter:
    """The campaign's game and rules, as an encounter with nobody in it."""
    raw = keys.tidy(table)
    if isinstance(number := raw.get("campaign_format"), int) and number > FORMAT:
        raise Refusal(f"It is of format {number}, from a newer tracker. Upgrade to open it.")
    values = keys.read_table(raw, _KEYS)
    system = values["system"].name if "system" in values else systems.DEFAULT
    return encounter.blank(system, values.get("title", title), values.get("rules"))


class Campaign:
    """As its folder is just now. Only `write_contents` writes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.empty = read_main_file(_read(folder / places.CAMPAIGN_FILE), folder.name)
        except Refusal as refusal:
            raise refusal.at(folder / places.CAMPAIGN_FILE) from None
        self.title = self.empty.fight.title
        self.faults: dict[str, str] = {}  # by file
        self._saves: dict[Chapter, Saved | None] = {}
        self._order: Sequence[str] = ()
        self._taken_off: Sequence[str] = ()
        self._listed = self._read_contents()
        self._sizes: dict[str, int] = {}
        with suppress(OSError), os.scandir(folder / places.CHAPTERS) as entries:
            self._sizes = {each.name: each.stat().st_size for each in entries}
        found = sorted(filter(None, map(Chapter.named, {*self._listed, *self._sizes})))
        self.chapters = [each for each in found if self.counts(self.path(each))]
        # A fight that was opened and never played does not count, nor does the chapter before it.
        self.blank: list[Chapter] = []
        while len(self.chapters) > 1 and self._is_blank(self.chapters[-1]):
            self.blank.append(self.chapters.pop())

    def _read_contents(self) -> dict[str, int]:
        """Each chapter's size, by which a missing or changed one is known without reading it."""
        path = self.folder / CONTENTS
        known = (
            Key("lined_up", keys.many(keys.prose, limits.NUMBER)),
            Key("taken_off", keys.many(keys.prose, limits.NUMBER)),
            Key("chapters", keys.a_table),
        )
        try:
            contents = keys.read_table(_read(path), known) if files.signature(path) else {}
        except Refusal as refusal:
            self.faults[CONTENTS] = (
                f"{path}: {refusal.faults[0]} Or delete it: the tracker makes another."
            )
            return {}
        self._order, self._taken_off = contents.get("lined_up", ()), contents.get("taken_off", ())
        return dict(contents.get("chapters", {}))

    def counts(self, path: Path) -> bool:
        return _entry(path) not in self._taken_off

    def _is_blank(self, chapter: Chapter) -> bool:
        if chapter.file in self._listed:
            return False
        saved = self.load(chapter)
        return bool(saved and not saved.history.cursor and chapter.file not in self.faults)

    def path(self, chapter: Chapter) -> Path:
        return self.folder / places.CHAPTERS / chapter.file

    def path_after(self, number: int, slug: str) -> Path:
        """For a new chapter. One that was taken off the list keeps its number."""
        off = (Chapter.named(each.removeprefix(f"{places.CHAPTERS}/")) for each in self._taken_off)
        number = max([number, *(each.number for each in off if each)])
        return self.folder / places.CHAPTERS / f"{number + 1:04}-{slug}.toml"

    def load(self, chapter: Chapter) -> Saved | None:
        """As much of it as can be read. What is wrong goes into `faults`."""
        if chapter not in self._saves:
            self._saves[chapter] = self._load(chapter)
        return self._saves[chapter]

    def _load(self, chapter: Chapter) -> Saved | None:
        path, rescue = self.path(chapter), None
        if chapter.file not in self._sizes:
            fault = f"{path} is missing. Put it back, or take it off the campaign's list."
        else:
            try:
                saved = opening.load(path)
                if not saved.fresh and saved.history.fight.system is self.empty.fight.system:
                    return saved
                fault = f"{path} is no save of this campaign's game. Restore it."
            except Refusal as refusal:
                rescue = refusal.rescue if isinstance(refusal, Damaged) else None
                fault = refusal.faults[0]
        what = "what can be read of it" if rescue else "nothing that happened in it"
        if chapter.number >= self._last_pause:
            fault += f" The cast counts {what}."
        self.faults[chapter.file] = fault
        return rescue

    @property
    def _last_pause(self) -> int:
        return max((it.number for it in self.chapters if not it.is_fight), default=0)

    def warnings(self) -> list[str]:
        """What is missing or damaged, as far as a quick look shows."""
        for chapter in self.chapters:
            if self._listed.get(chapter.file) != self._sizes.get(chapter.file):
                self.load(chapter)
        return list(self.faults.values()) if self.cast else []

    def histories(self) -> Iterator[tuple[str, bool, History | None]]:
        """Each chapter's file, whether it is a fight, and its history. The latest is first."""
        for chapter in reversed(self.chapters):
            saved = self._load(chapter)
            yield chapter.file, chapter.is_fight, saved.history if saved else None

    @cached_property
    def cast(self) -> Fight:
        fights, standing = [], self.empty.fight
        for chapter in reversed(self.chapters):
            if (saved := self.load(chapter)) and not chapter.is_fight:
                standing = cast.between_fights(saved.history)
                break
            if saved:
                fights.append(saved.history)
        for history in reversed(fights):
            standing = cast.after_fight(standing, history)
        return evolve(self.empty.fight, combatants=standing.combatants)

    def standing(self, seed: int | None = None) -> Saved:
        """The cast, as the opening of a chapter between fights."""
        seed = opening.new_seed() if seed is None else seed
        return Saved(History(self.cast, seed), self.empty.tables, fresh=True)

    @property
    def in_progress(self) -> Chapter | None:
        last = self.chapters[-1] if self.chapters else None
        if last and last.is_fight and (saved := self.load(last)) and last.file not in self.faults:
            return None if saved.history.fight.finished else last
        return None

    @property
    def just_ended(self) -> Chapter | None:
        """The latest fight, if it is over and all that followed it has been undone."""
        for chapter in reversed(self.chapters):
            saved = self.load(chapter)
            if not saved or chapter.file in self.faults:
                return None
            if saved.history.cursor:
                return chapter if chapter.is_fight and saved.history.fight.finished else None
        return None

    def staged(self, path: Path, seed: int | None = None, absent: Collection[str] = ()) -> Saved:
        """An encounter file, with the cast as it stands."""

        def foe(system: str, name: str) -> Table:
            member = cast.find((who for who in self.cast if not who.player), name)
            return describing.describe(self.cast, member) if member else library.foe(system, name)

        saved = opening.load(path, seed, foe, self.empty)
        if not saved.fresh:
            raise Refusal(
                f"{path} is a saved fight. A campaign's next fight begins from an encounter."
            )
        saved.source = path.name  # the folder may move
        return cast.staged(self.cast, saved, [self.cast.find(name).id for name in absent])

    def prepared(self) -> list[Path]:
        return places.toml_files(self.folder / places.PREPARED)

    def lined_up(self) -> list[Path]:
        """The prepared encounters that have not been played, in the GM's order."""
        played = {chapter.slug for chapter in self.chapters}
        place = {name: number for number, name in enumerate(self._order)}
        waiting = [
            path
            for path in self.prepared()
            if path.stem not in played and slug_of(path) not in played and self.counts(path)
        ]
        return sorted(waiting, key=lambda path: place.get(path.name, len(place)))

    def unused_encounter(self, title: str) -> Path:
        taken = {chapter.slug for chapter in self.chapters}
        taken |= {Path(each).stem for each in self._taken_off}
        return places.unused(self.folder / places.PREPARED, title, taken=taken)

    def write_contents(
        self, lined_up: Sequence[Path] | None = None, taking_off: Sequence[Path] = ()
    ) -> None:
        """What is taken off stays where it is, and no longer counts."""
        self.warnings()
        sizes = {
            it.file: self._listed.get(it.file, 0)
            if it.file in self.faults
            else self._sizes[it.file]
            for it in self.chapters
            if self.path(it) not in taking_off
        }
        order = self.lined_up() if lined_up is None else lined_up
        contents: Table = {"lined_up": [path.name for path in order if path not in taking_off]}
        off = (*self._taken_off, *map(_entry, taking_off))
        if there := [each for each in off if files.signature(self.folder / each)]:
            contents["taken_off"] = there
        text = tomli_w.dumps(contents | {"chapters": sizes})
        preface = "# Written by tracker. The order of play, and each chapter's size in bytes.\n"
        files.write_text(self.folder / CONTENTS, preface + text, overwrite=True)
