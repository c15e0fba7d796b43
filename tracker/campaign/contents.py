"""A campaign's contents.toml: the order of play, and the chapters that it had when last written."""

from collections.abc import Sequence
from pathlib import Path

import tomli_w
from attrs import field, frozen

from tracker.campaign.chapters import OURS, side_of_conflict
from tracker.model import keys, limits
from tracker.model.keys import Key, Table
from tracker.storage import files

FILE = "contents.toml"
_KEYS = (
    Key("lined_up", keys.list_of(keys.prose, limits.NUMBER)),
    Key("taken_off", keys.list_of(keys.prose, limits.NUMBER)),
    Key("chapters", keys.require_table),
)
_PREFACE = "# Written by tracker. The order of play, and each chapter's size in bytes.\n"


@frozen
class Contents:
    lined_up: Sequence[str] = ()  # the prepared encounters, in the order of play
    taken_off: Sequence[str] = ()  # files that no longer count, as `entry` names them
    # Each chapter's size, which shows that it has changed without its being read.
    chapters: dict[str, int] = field(factory=dict)


def entry(path: Path) -> str:
    """Return the name by which `contents.toml` lists a file."""
    return f"{path.parent.name}/{path.name}"


def read(folder: Path) -> Contents:
    data = side_of_conflict(files.read_if_present(folder / FILE), OURS)
    return Contents(**keys.read_table(files.parse_toml(data), _KEYS))


def write(folder: Path, contents: Contents) -> None:
    table: Table = {"lined_up": contents.lined_up}
    if contents.taken_off:
        table["taken_off"] = contents.taken_off
    text = tomli_w.dumps(table | {"chapters": contents.chapters})
    files.write_text(folder / FILE, _PREFACE + text, overwrite=True)
