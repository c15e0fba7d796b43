"""Reads and changes `settings.toml`. A bad entry is reported, and the others still work."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tracker.model import keys
from tracker.model.keys import Key, Reader, Table
from tracker.model.refusal import Faults, suggest_key
from tracker.storage import files, locations, toml_editing

_SWITCHES = ("live_forecast", "players_roll")
_KEYS = ("theme", *_SWITCHES, "keys", "page")
USUAL_PORT = 8377
_PAGE_KEYS = (
    Key("serve", keys.flag),
    Key("port", keys.number(0, 65_535)),
    Key("lan", keys.flag),
    Key("address", keys.line),
    Key("totals", keys.flag),
)


class PageSettings(NamedTuple):
    """How the app serves the players' page."""

    serve: bool = False  # serve it as soon as the app starts
    port: int = USUAL_PORT
    lan: bool = False
    address: str = ""  # which of this computer's addresses it shows
    totals: bool = False  # players may send their totals from it


class Settings(NamedTuple):
    theme: str = ""
    keys: Mapping[str, tuple[str, ...]] = {}  # the hotkeys of each action
    faults: tuple[str, ...] = ()
    page: PageSettings = PageSettings()
    live_forecast: bool = True
    players_roll: bool = True  # with their own dice, so that forms ask for their totals


def path() -> Path:
    return locations.data_folder() / "settings.toml"


def read(theme: Reader[str], action: Reader[str], hotkeys: Reader[tuple[str, ...]]) -> Settings:
    """Read `settings.toml`. The arguments check the names of themes, actions and hotkeys."""
    faults, theme_name, bindings = Faults(), "", dict[str, tuple[str, ...]]()
    table: Table = {}
    with faults.at():
        table = keys.normalize_keys(files.parse_toml(files.read_if_present(path())))
    for name in table.keys() - set(_KEYS):
        advice = suggest_key(name, _KEYS)
        faults.found.append(f"`{name[:60]}`: unknown key. {advice} Actions go under a [keys] line.")
    with faults.at("`theme`"):
        theme_name = theme(table["theme"]) if "theme" in table else ""
    switches = {}
    for name in filter(table.__contains__, _SWITCHES):
        with faults.at(f"`{name}`"):
            switches[name] = keys.flag(table[name])
    with faults.at("[keys]"):
        for name, given in keys.normalize_keys(table.get("keys", {})).items():
            with faults.at(f"[keys]: `{name[:60]}`"):
                bindings[action(name)] = hotkeys(given)
    page: Table = {}
    with faults.at("[page]"):
        for name, given in keys.normalize_keys(table.get("page", {})).items():
            with faults.at("[page]"):
                page |= keys.read_table({name: given}, _PAGE_KEYS)
    messages = tuple(f"{path()}: {fault}" for fault in faults.found)
    return Settings(theme_name, bindings, messages, PageSettings(**page), **switches)


def save_setting(name: str, value: str | bool, table: str = "") -> None:
    toml_editing.change(path(), {table: {name: value}} if table else {name: value})


def save_page_settings(page: PageSettings) -> None:
    toml_editing.change(path(), {"page": page._asdict() | {"address": page.address or None}})
