"""The GM's saves at a glance, and which one is open now."""

import shutil
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from attrs import frozen

from tracker import systems
from tracker.model import keys, limits
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.storage import files, locations, save_text, toml_scan
from tracker.storage.lock import Lock

_HEAD_BYTES = 200_000
_MOST_REMEMBERED = 100
_SHELVES = ("saves", "drafts", "encounters", "campaigns")


@frozen
class Glance:
    """What the top of a file says, without reading the rest."""

    path: Path
    title: str
    system: str = ""
    source: str = ""
    round: int = 0
    finished: bool = False
    modified: float = 0
    blurb: str = ""  # an encounter's opening comment

    @property
    def progress(self) -> str:
        when = time.strftime("%d %b %H:%M", time.localtime(self.modified))
        return f"round {self.round}, {when}" if self.round else when


def _head(path: Path, data: bytes) -> Table:
    """As the tracker writes a file, all that a glance needs comes before the first list."""
    top = next(toml_scan.cut_before(rb"\[\[", data))
    with suppress(Refusal):
        head = keys.tidy(files.parse(files.decode(top)))
        if len(top) <= _HEAD_BYTES and ("format" not in head or "round" in head.get("state", ())):
            return head
    most = limits.SAVE_BYTES if save_text.is_save(data) else limits.ENCOUNTER_BYTES
    return keys.tidy(files.parse(files.decode(files.read_bytes(path, most))))


def glance(path: Path) -> Glance:
    modified = (files.signature(path) or (0, 0, 0))[1] / 1e9
    try:
        data = files.read_bytes(path, _HEAD_BYTES)
        head, lines = _head(path, data), data.decode("utf-8-sig", "replace").split("\n")
        state = head.get("state", head)
        comment = takewhile(lambda line: line.startswith("# "), lines)
        return Glance(
            path,
            one_line(str(state.get("title") or path.stem)),
            systems.spelled(head.get("system", systems.DEFAULT)),
            str(head.get("source", "")),
            int(state.get("round", 0)),
            state.get("finished") is True,
            modified,
            one_line(" ".join(line[2:] for line in comment if "Written by tracker" not in line)),
        )
    except (Refusal, ValueError, TypeError, AttributeError):
        # Opening it will say what is wrong.
        return Glance(path, one_line(path.stem), modified=modified)


def look_in(folder: Path) -> list[Glance]:
    return [glance(path) for path in locations.toml_files(folder)]


def in_the_data_folder(path: Path) -> Path | None:
    """Its entry on one of the data folder's shelves, which may be a link to somewhere else."""
    entries = (entry for name in _SHELVES for entry in locations.folder(name).glob("*"))
    found = [entry for entry in entries if files.real(entry) == files.real(path)]
    return min(found, key=Path.is_symlink, default=None)


def put_away(path: Path) -> None:
    """Take it off the list. Only what lies in the data folder moves, to the attic."""
    place = files.real(path)
    if entry := in_the_data_folder(path):
        attic, lock = locations.folder("attic"), Lock(entry)
        try:
            lock.take()
            attic.mkdir(parents=True, exist_ok=True)
            lock.release()  # Windows will not move a folder that has an open file in it
            shutil.move(entry, locations.unused(attic, entry.stem, entry.suffix))
        except OSError as error:
            raise Refusal(f"{entry} cannot be moved: {files.reason(error)}.") from None
        finally:
            lock.release()
    for name in ("recent", "recent-campaigns"):
        _remember(name, [each for each in _paths(name) if files.real(each) != place])


def _paths(name: str) -> list[Path]:
    try:
        data = files.read_bytes(locations.home() / name, limits.ENCOUNTER_BYTES)
    except Refusal:
        return []
    lines = data.decode("utf-8", "surrogateescape").split("\n")
    return [Path(line) for line in lines if line]


def _remember(name: str, paths: list[Path]) -> None:
    # These lists are conveniences: failing to write one must not stop a fight.
    with suppress(OSError):
        text = "".join(f"{path}\n" for path in paths)
        locations.home().mkdir(parents=True, exist_ok=True)
        files.write_atomically(locations.home() / name, text.encode("utf-8", "surrogateescape"))


def played_elsewhere() -> list[Path]:
    return _paths("recent")


def saves() -> list[Glance]:
    """The latest first: those in the data folder, and those that were played elsewhere."""
    paths = {
        files.real(path)
        for path in (*locations.toml_files(locations.folder("saves")), *played_elsewhere())
    }
    found = [glance(it) for it in paths if files.signature(it) and not locations.campaign_of(it)]
    return sorted(found, key=lambda each: -each.modified)


def unfinished(source: str) -> Glance | None:
    return next((each for each in saves() if each.source == source and not each.finished), None)


def _put_first(name: str, path: Path) -> None:
    if (paths := _paths(name))[:1] != [path]:
        _remember(name, list(dict.fromkeys([path, *paths]))[:_MOST_REMEMBERED])


def campaigns() -> list[Path]:
    """The one that was open last comes first."""
    known = (*_paths("recent-campaigns"), *locations.campaigns_in(locations.folder("campaigns")))
    return list(dict.fromkeys(filter(None, map(locations.campaign_at, known))))


def mark_campaign(folder: Path) -> None:
    _put_first("recent-campaigns", folder)


def mark_open(path: Path) -> None:
    _remember("open", [path])
    mark_played(path)


def mark_played(path: Path) -> None:
    if not locations.campaign_of(path):
        _put_first("recent", path)


def mark_closed(path: Path) -> None:
    if now_open() == path:
        _remember("open", [])


def now_open() -> Path | None:
    return next(iter(_paths("open")), None)


def prefers_light() -> bool:
    return files.signature(locations.home() / "light-theme") is not None


def prefer_light(light: bool) -> None:
    if light:
        _remember("light-theme", [])
    else:
        with suppress(OSError):
            (locations.home() / "light-theme").unlink()
