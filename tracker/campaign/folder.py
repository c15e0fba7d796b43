"""Reads a campaign's folder.

Before each fight comes a chapter that has the whole cast. So only the last two chapters need to be
read to know the cast, however many there are.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from pathlib import Path

from attrs import evolve

from tracker import systems
from tracker.campaign import cast, chapters, contents, staging
from tracker.campaign.chain import Chain
from tracker.campaign.chapters import Chapter, slug_of
from tracker.campaign.contents import Contents
from tracker.campaign.refusals import Forked
from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Key, Table
from tracker.model.refusal import Refusal
from tracker.model.text import join_words
from tracker.storage import encounter, fight_loading, files, library, locations, save_reader
from tracker.storage.chapter_link import chapter_checksum
from tracker.storage.save_reader import DamagedSave, LoadedFight

FORMAT = 2
_KEYS = (
    Key("campaign_format", keys.number(1)),
    Key("title", keys.name),
    Key("system", systems.load),
    Key("rules", keys.normalize_keys),
)


def parse_main_file(folder: Path) -> Table:
    return keys.normalize_keys(files.parse_toml(files.read_bytes(folder / locations.CAMPAIGN_FILE)))


def read_main_file(table: Table, title: str = "") -> Fight:
    """Return the game and rules of campaign.toml, as a fight with nobody in it."""
    raw = keys.normalize_keys(table)
    if isinstance(number := raw.get("campaign_format"), int) and number > FORMAT:
        raise Refusal(f"It is of format {number}, from a newer tracker. Upgrade to open it.")
    values = keys.read_table(raw, _KEYS)
    system = values["system"].name if "system" in values else systems.DEFAULT
    return encounter.blank(system, values.get("title", title), values.get("rules"))


class Campaign:
    """A snapshot of one branch of a campaign's folder. Only `write_contents` writes."""

    def __init__(self, folder: Path, branch: int = 0) -> None:
        self.folder = folder
        with files.faults_in(folder / locations.CAMPAIGN_FILE):
            self.empty_fight = read_main_file(parse_main_file(folder), folder.name)
        self.title = self.empty_fight.title
        self.faults: dict[str, str] = {}  # by file name
        self._saves: dict[Chapter, LoadedFight | None] = {}
        try:
            self.contents = contents.read(folder)
        except Refusal as refusal:
            advice = "Or delete it: the tracker makes another."
            self.faults[contents.FILE] = f"{folder / contents.FILE}: {refusal.faults[0]} {advice}"
            self.contents = Contents()
        self._listed = self.contents.chapters
        prefix = f"{locations.CHAPTERS}/"
        self._taken_off = {it.removeprefix(prefix) for it in self.contents.taken_off}
        found, self._sizes = chapters.in_folder(folder, self._listed)
        found = [it for it in found if it.file not in self._taken_off]
        found += chapters.fallback_saves_of(folder)
        self.duplicates = chapters.equal_copies(folder, found)
        found = [it for it in found if it not in self.duplicates]
        found += chapters.missing(self._listed.keys() - self._sizes.keys() - self._taken_off, found)
        self.chain = Chain(found, self._listed, self._taken_off)
        # A fight that was opened and never played does not count, nor does the chapter before it.
        self.blank = self.chain.trim(self._is_blank)
        self.branches = self.chain.branches()
        self.chapters = self.branches[branch]
        self.last_chapter = self.chapters[-1] if self.chapters else None

    def is_taken_off(self, path: Path) -> bool:
        return contents.entry(path) in self.contents.taken_off

    def _is_blank(self, chapter: Chapter) -> bool:
        if chapter.file in self._listed or chapter.is_copy or chapter.side:
            return False
        with suppress(Refusal):
            return not self._read(chapter).history.cursor
        return False

    def path(self, chapter: Chapter) -> Path:
        return self.folder / locations.CHAPTERS / chapter.file

    def new_chapter(self, number: int, slug: str) -> Chapter:
        """Return a chapter to follow `number`, past any numbers of chapters that were taken off."""
        taken_off = filter(None, map(Chapter.from_file_name, self._taken_off))
        number = max([number, *(it.number for it in taken_off)]) + 1
        return Chapter(number, slug, chapters.file_name(number, slug))

    def disputed_chapters(self) -> list[Chapter]:
        """Return the chapters that not every branch has, and the last one of each branch."""
        branches = [set(branch) for branch in self.branches]
        unshared = set.union(*branches) - set.intersection(*branches)
        return sorted(unshared | {branch[-1] for branch in self.branches})

    def fork_message(self) -> str:
        """Return the message that explains a fork, or "" if there is only one branch."""
        if not self.branches[1:]:
            return ""
        disputed = self.disputed_chapters()
        names = [f"{it.file} (a git conflict)" if it.side else it.file for it in disputed]
        listed = join_words(list(dict.fromkeys(names)), most=30)
        cause = "has forked: these files do not make one chain"
        if any(it.is_fallback_save for it in disputed):
            cause = "has play that could not be saved in it, and is in a spare"
        return (
            f"{self.folder} {cause}: {listed}. Until one branch is kept, "
            f"nothing is written, and the cast is read from {self.chapters[-1].file}. "
            "Open the campaign to compare them and choose, or move the other's files away."
        )

    def require_one_branch(self) -> None:
        if message := self.fork_message():
            raise Forked(self.folder, message)

    def _read(self, chapter: Chapter) -> LoadedFight:
        if not chapter.side:
            return fight_loading.load(self.path(chapter))
        # Ignore [state]: git has mixed into it the lines that only the other side changed.
        with files.faults_in(self.path(chapter)):
            return save_reader.read(chapters.read_bytes(self.folder, chapter), with_state=False)

    def load(self, chapter: Chapter) -> LoadedFight | None:
        """Return as much of a chapter as can be read, and note in `faults` what is wrong."""
        if chapter not in self._saves:
            self._saves[chapter] = self._load(chapter)
        return self._saves[chapter]

    def load_undamaged(self, chapter: Chapter) -> LoadedFight | None:
        """Return a chapter only if all of it can be read."""
        saved = self.load(chapter)
        return None if chapter.file in self.faults else saved

    def _load(self, chapter: Chapter) -> LoadedFight | None:
        path = self.path(chapter)
        try:
            if chapter.file not in self._sizes and not chapter.is_fallback_save:
                raise Refusal(
                    f"{path} is missing. Put it back, or take it off the campaign's list."
                )
            saved = self._read(chapter)
            if saved.is_new or saved.fight.system is not self.empty_fight.system:
                raise Refusal(f"{path} is no save of this campaign's game. Restore it.")
            self._rewind(chapter, saved.history)
            return saved
        except Refusal as refusal:
            rescue = refusal.rescue if isinstance(refusal, DamagedSave) else None
            fault = refusal.faults[0]
        what = "what can be read of it" if rescue else "nothing that happened in it"
        if not any(it.number > chapter.number and not it.is_fight for it in self.chapters):
            fault += f" The cast counts {what}."
        self.faults[chapter.file] = fault
        return rescue

    def _rewind(self, chapter: Chapter, history: History) -> None:
        """If another branch played on in a chapter, go back to where this branch left it."""
        following = next((it for it in self.chapters if it.number > chapter.number), None)
        if following and self.chain.is_broken(following):
            steps = following.link.follows_steps
            mark = chapter_checksum(history, chapter.link, steps)
            if steps <= len(history.events) and mark == following.link.follows_mark:
                history.go_to(steps)

    def warnings(self) -> list[str]:
        """Return what is forked, missing or damaged. Only changed and recent chapters are read."""
        for chapter in self.chapters:
            if self._listed.get(chapter.file) != self._sizes.get(chapter.file):
                self.load(chapter)
        self._chapters_with_the_cast(inf)  # reading them finds their faults
        return self.faults_found()

    def faults_found(self) -> list[str]:
        """Return any fork, and the faults of the files that have been read so far."""
        return list(filter(None, [self.fork_message(), *self.faults.values()]))

    def histories(self) -> Iterator[tuple[str, bool, History | None]]:
        """Yield each chapter's file name, whether it is a fight, and its history, latest first."""
        for chapter in reversed(self.chapters):
            yield chapter.file, chapter.is_fight, self.history_of(chapter)

    def history_of(self, chapter: Chapter) -> History | None:
        """Unlike `load`, this caches nothing, so reading a long campaign takes little memory."""
        saved = self._saves.get(chapter) or self._load(chapter)
        return saved.history if saved else None

    def _chapters_with_the_cast(self, before: float) -> list[tuple[Chapter, History]]:
        """Return the last chapter between fights before this number, and the fights after it."""
        found = []
        for chapter in reversed(self.chapters):
            if chapter.number < before and (saved := self.load(chapter)):
                found.append((chapter, saved.history))
                if not chapter.is_fight:
                    break
        return found[::-1]

    def cast_before(self, number: float) -> Fight:
        """Return the cast as it was when the chapter with this number began."""
        members = self.empty_fight
        for chapter, history in self._chapters_with_the_cast(number):
            members = cast.after_chapter(chapter, history, members)
        return members

    @cached_property
    def cast(self) -> Fight:
        members = self.cast_before(inf)
        for _, history in self._chapters_with_the_cast(inf)[:1]:
            if history.fight.house_rules != members.house_rules:
                return cast.recalculated(members)
        return members

    def cast_as_chapter(self, seed: int | None = None) -> LoadedFight:
        """Return the present cast, as the start of a new chapter between fights."""
        return evolve(fight_loading.new_fight(self.cast, seed), path=self.folder)

    @property
    def fight_in_progress(self) -> Chapter | None:
        last = self.last_chapter
        saved = self.load_undamaged(last) if last and last.is_fight else None
        return last if saved and not saved.fight.finished else None

    @property
    def fight_just_ended(self) -> Chapter | None:
        """The latest fight, if it is over and every command after it has been undone."""
        for chapter in reversed(self.chapters):
            if not (saved := self.load_undamaged(chapter)):
                return None
            if saved.history.cursor:
                return chapter if chapter.is_fight and saved.fight.finished else None
        return None

    def foe(self, system: str, name: str) -> Table:
        """Return whom an encounter's `from` means: a member of the cast, or a library foe."""
        return staging.member_table(self.cast, name) or library.foe(system, name)

    def load_encounter(
        self,
        path: Path,
        seed: int | None = None,
        absent: Collection[str] = (),
        preparing: bool = False,
    ) -> LoadedFight:
        """Load an encounter file, and put the present cast into it."""
        saved = fight_loading.load(path, seed, self.foe, self.cast)
        if not saved.is_new:
            raise Refusal(
                f"{path} is a saved fight. A campaign's next fight begins from an encounter."
            )
        saved.source, saved.path = path.name, self.folder  # no full path: the folder may move
        absent_ids = [self.cast.find(name).id for name in absent]
        return staging.with_cast(self.cast, saved, absent_ids, preparing)

    def unplayed_encounters(self) -> list[Path]:
        """Return the prepared encounters that have not been played, in the GM's order."""
        played = {chapter.slug for chapter in self.chapters}
        place = {name: number for number, name in enumerate(self.contents.lined_up)}
        waiting = [
            path
            for path in locations.toml_files(self.folder / locations.PREPARED)
            if path.stem not in played
            and slug_of(path) not in played
            and not self.is_taken_off(path)
        ]
        return sorted(waiting, key=lambda path: place.get(path.name, len(place)))

    def new_encounter_path(self, title: str) -> Path:
        taken = {chapter.slug for chapter in self.chapters}
        taken |= {Path(each).stem for each in self.contents.taken_off}
        return locations.unused_path(self.folder / locations.PREPARED, title, taken=taken)

    def write_contents(
        self, lined_up: Sequence[Path] | None = None, taking_off: Sequence[Path] = ()
    ) -> None:
        """Rewrite contents.toml. The files in `taking_off` stay on disk, but no longer count."""
        self.require_one_branch()
        self.warnings()
        sizes = {
            it.file: (self._listed if it.file in self.faults else self._sizes).get(it.file, 0)
            for it in self.chapters
            if not taking_off or self.path(it) not in taking_off
        }
        order = self.unplayed_encounters() if lined_up is None else lined_up
        # A lost chapter stays on record, so that the gap that it leaves is no fork.
        followed = {f"{locations.CHAPTERS}/{it.link.follows}" for it in self.chapters}
        off = (*self.contents.taken_off, *map(contents.entry, taking_off))
        there = [it for it in off if it in followed or files.signature(self.folder / it)]
        names = [path.name for path in order if path not in taking_off]
        contents.write(self.folder, Contents(names, there, sizes))


def load_file(path: Path, seed: int | None = None, game: str = "") -> LoadedFight:
    """Load any file. A campaign gives its cast, and an encounter in one has that cast."""
    if folder := locations.campaign_at(path):
        return Campaign(folder).cast_as_chapter()
    if (folder := locations.campaign_containing(path)) and not fight_loading.is_save(path):
        return Campaign(folder).load_encounter(path, seed)
    return fight_loading.load(path, seed, game=game)
