"""`settings.toml`: the theme and the keys. A bad entry is named, and the rest still work."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from attrs import field, frozen

from tracker.core import keys, limits
from tracker.core.keys import Reader, Table
from tracker.core.refusal import Faults, Refusal, suggest_key
from tracker.core.text import keyword
from tracker.storage import files, places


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
    """Change one entry, and leave the GM's comments and layout as they are."""
    import tomlkit

    try:
        files.parse(text := _text())
    except Refusal as refusal:
        raise refusal.at(path()) from None
    document = tomlkit.parse(text)
    within: Any = document
    if table:
        within = document.setdefault(_as_spelled(document, table), tomlkit.table())
        keys.a_table(within)
    within[_as_spelled(within, name)] = value
    files.write_text(path(), tomlkit.dumps(document), overwrite=True)


def _as_spelled(table: Iterable[str], name: str) -> str:
    return next((each for each in table if keyword(each) == name), name)
