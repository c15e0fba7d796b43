"""The lists on the start screen: recent saves and campaigns, and which fight is open now."""

import shutil
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tracker import systems
from tracker.model import keys, limits
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.notes import SUFFIXES
from tracker.storage import files, locations, save_text
from tracker.storage.lock import Lock

_TOP_BYTES = 200_000
_MAX_RECENT = 100
_LISTED_FOLDERS = ("saves", "drafts", "encounters", "campaigns")
# Files in the data folder, each with one path to a line.
_RECENT_SAVES, _RECENT_CAMPAIGNS, _OPEN_NOW = "recent", "recent-campaigns", "open"


class FileSummary(NamedTuple):
    """What a list shows of a save or an encounter file."""

    path: Path
    title: str
    system: str = ""
    source: str = ""
    round: int = 0
    finished: bool = False
    modified: float = 0
    description: str = ""  # an encounter's opening comment

    @property
    def progress(self) -> str:
        when = time.strftime("%d %b %H:%M", time.localtime(self.modified))
        return f"round {self.round}, {when}" if self.round else when


def _top_tables(path: Path, data: bytes) -> Table:
    """Parse the lines before the first combatant, or the whole file if those are not enough."""
    top = keys.normalize_keys(save_text.parse_top(data, before=b"[["))
    if top and ("format" not in top or "round" in top.get("state", ())):
        return top
    limit = limits.SAVE_BYTES if save_text.is_save(data) else limits.ENCOUNTER_BYTES
    return keys.normalize_keys(files.parse_toml(files.read_bytes(path, limit)))


def summarize(path: Path) -> FileSummary:
    """Return the summary of a file. One that cannot be read is listed by its file name."""
    modified = (files.signature(path) or (0, 0, 0))[1] / 1e9
    try:
        data = files.read_bytes(path, _TOP_BYTES)
        head, lines = _top_tables(path, data), data.decode("utf-8-sig", "replace").split("\n")
        state = head.get("state", head)
        comment = takewhile(lambda line: line.startswith("# "), lines)
        return FileSummary(
            path,
            one_line(str(state.get("title") or path.stem)),
            systems.registered_name(head.get("system", systems.DEFAULT)),
            str(head.get("source", "")),
            int(state.get("round", 0)),
            state.get("finished") is True,
            modified,
            one_line(" ".join(line[2:] for line in comment if "Written by tracker" not in line)),
        )
    except (Refusal, ValueError, TypeError, AttributeError):
        # Opening it will say what is wrong.
        return FileSummary(path, one_line(path.stem), modified=modified)


def summarize_folder(folder: Path) -> list[FileSummary]:
    notes = (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES)
    return [summarize(path) for path in sorted([*locations.toml_files(folder), *notes])]


def data_folder_entry(path: Path) -> Path | None:
    """Return the file or link by which the data folder lists this path, if it does."""
    entries = (entry for name in _LISTED_FOLDERS for entry in locations.folder(name).glob("*"))
    found = [entry for entry in entries if files.real_path(entry) == files.real_path(path)]
    return min(found, key=Path.is_symlink, default=None)


def remove_from_lists(path: Path) -> None:
    """Take a file or campaign off the lists. If it is in the data folder, move it to the attic."""
    place = files.real_path(path)
    if entry := data_folder_entry(path):
        with files.refuse_on_error(f"{entry} cannot be moved"):
            # Check that no tracker has it open. Windows will not move it while we hold the lock.
            (lock := Lock(entry)).take()
            lock.release()
            (attic := locations.folder("attic")).mkdir(parents=True, exist_ok=True)
            shutil.move(entry, locations.unused_path(attic, entry.stem, entry.suffix))
    for name in (_RECENT_SAVES, _RECENT_CAMPAIGNS):
        _write_list(name, [each for each in _read_list(name) if files.real_path(each) != place])


def _read_list(name: str) -> list[Path]:
    with suppress(Refusal):
        text = files.read_bytes(locations.folder(name)).decode("utf-8", "surrogateescape")
        return [Path(line) for line in text.split("\n") if line]
    return []


def _write_list(name: str, paths: list[Path]) -> None:
    # These lists are conveniences: failing to write one must not stop a fight.
    with suppress(OSError):
        text = "".join(f"{path}\n" for path in paths)
        locations.data_folder().mkdir(parents=True, exist_ok=True)
        files.write_atomically(locations.folder(name), text.encode("utf-8", "surrogateescape"))


def played_saves() -> list[Path]:
    return _read_list(_RECENT_SAVES)


def saves() -> list[FileSummary]:
    """Return the saves in the data folder and those that were played elsewhere, latest first."""
    listed = (*locations.toml_files(locations.folder("saves")), *played_saves())
    existing = filter(files.signature, set(map(files.real_path, listed)))
    found = [summarize(path) for path in existing if not locations.campaign_containing(path)]
    return sorted(found, key=lambda each: -each.modified)


def find_unfinished_fight(source: str) -> FileSummary | None:
    """Return the latest unfinished fight that began from this encounter."""
    return next((each for each in saves() if each.source == source and not each.finished), None)


def _put_first(name: str, path: Path) -> None:
    if (paths := _read_list(name))[:1] != [path]:
        _write_list(name, list(dict.fromkeys([path, *paths]))[:_MAX_RECENT])


def known_campaigns() -> list[Path]:
    """Return the known campaigns, with the one that was open last at the front."""
    known = (*_read_list(_RECENT_CAMPAIGNS), *locations.campaigns_in(locations.folder("campaigns")))
    return list(dict.fromkeys(filter(None, map(locations.campaign_at, known))))


def remember_campaign(folder: Path) -> None:
    _put_first(_RECENT_CAMPAIGNS, folder)


def mark_open(path: Path) -> None:
    _write_list(_OPEN_NOW, [path])
    remember_played_save(path)


def remember_played_save(path: Path) -> None:
    if not locations.campaign_containing(path):
        _put_first(_RECENT_SAVES, path)


def mark_closed(path: Path) -> None:
    if open_fight_path() == path:
        _write_list(_OPEN_NOW, [])


def open_fight_path() -> Path | None:
    return next(iter(_read_list(_OPEN_NOW)), None)


def prefers_light() -> bool:
    return files.signature(locations.data_folder() / "light-theme") is not None


def prefer_light(light: bool) -> None:
    if light:
        _write_list("light-theme", [])
    else:
        files.remove_quietly(locations.data_folder() / "light-theme")
