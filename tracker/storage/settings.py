"""`settings.toml`: the theme and the keys. A bad entry is named, and the rest still work."""

from collections.abc import Mapping
from pathlib import Path

from attrs import field, frozen

from tracker.core import keys, limits
from tracker.core.keys import Reader, Table
from tracker.core.refusal import Faults, suggest_key
from tracker.storage import editing, files, places


@frozen
class Settings:
    theme: str = ""
    keys: Mapping[str, tuple[str, ...]] = field(factory=dict)  # by action
    faults: tuple[str, ...] = ()


def path() -> Path:
    return places.home() / "settings.toml"


def _text() -> str:
    if not files.signature(path()):
        return ""
    return files.decode(files.read_bytes(path(), limits.ENCOUNTER_BYTES))


def read(theme: Reader[str], action: Reader[str], presses: Reader[tuple[str, ...]]) -> Settings:
    """The screens know which themes, actions and keys there are, and give a reader for each."""
    faults, found, bound = Faults(), "", dict[str, tuple[str, ...]]()
    table: Table = {}
    with faults.at():
        table = keys.tidy(files.parse(_text()))
    for name in table.keys() - {"theme", "keys"}:
        cure = suggest_key(name, ("theme", "keys"))
        faults.found.append(f"`{name[:60]}`: unknown key. {cure} Actions go under a [keys] line.")
    with faults.at("`theme`"):
        found = theme(table["theme"]) if "theme" in table else ""
    with faults.at("[keys]"):
        for name, given in keys.tidy(table.get("keys", {})).items():
            with faults.at(f"[keys]: `{name[:60]}`"):
                bound[action(name)] = presses(given)
    return Settings(found, bound, tuple(f"{path()}: {fault}" for fault in faults.found))


def keep(name: str, value: str, table: str = "") -> None:
    editing.change(path(), {table: {name: value}} if table else {name: value})
