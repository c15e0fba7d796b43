"""The registry of games, bundled and installed, by the name that an encounter file gives."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tracker.engine.runner import verbs_of
from tracker.model import keys
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import quote_briefly
from tracker.rules.system import AnySystem, System

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "tracker.systems"
DEFAULT = "broken-moon"
# A game is imported when it is first needed, so that a launch loads only the one in play.
BUNDLED = {
    DEFAULT: "tracker.systems.broken_moon.system:BrokenMoon",
    "vnv": "tracker.systems.vnv.system:VillainsAndVigilantes",
}


@cache
def _installed() -> Mapping[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow, and not needed for a bundled game

    found = entry_points(group=ENTRY_POINT_GROUP)
    return {each.name: each for each in found if each.name not in BUNDLED}


def names() -> list[str]:
    """Return the name of every game, the bundled ones first."""
    return [*BUNDLED, *sorted(_installed())]


def registered_name(name: object) -> str:
    """Return a game's name as it is registered, or refuse a name that no game has."""
    with suppress(Refusal):
        return keys.one_of(BUNDLED)(name)
    try:
        return keys.one_of(names())(name)
    except Refusal as unknown:
        advice = "If it is another package's game, install that beside the tracker."
        raise Refusal(f"{unknown} {advice}") from None


def load(name: object = DEFAULT) -> AnySystem:
    """Return the game of this name, or refuse if it is missing or broken."""
    name = registered_name(name)
    return _load_bundled(name) if name in BUNDLED else _load_installed(name)


def load_all(faults: Faults) -> list[AnySystem]:
    """Return every game that loads, and add the errors of the others to `faults`."""
    found = []
    for name in names():
        with faults.at():
            found.append(load(name))
    return found


@cache
def _load_bundled(name: str) -> AnySystem:
    system: AnySystem = resolve_name(BUNDLED[name])()
    system.foreign = partial(_advice_for_other_game, name)
    return system


@cache
def _load_installed(name: str) -> AnySystem:
    """Load an installed game, and try its main parts so that a broken one fails here."""
    point = _installed()[name]
    try:
        system = point.load()()
        if not isinstance(system, System) or system.name != name or not system.title:
            raise TypeError(f"{point.value} is not a System with the name {name!r} and a title")
        system.keys(system.with_house_rules({})[0])
        system.combatant(id=1, name=name)
        verbs_of(system)
    except (Exception, SystemExit) as error:
        package = point.dist.name if point.dist else point.module
        raise Refusal(
            f"The game {quote_briefly(name)}, from the package {package}, cannot be loaded: "
            f"{error!r}. Upgrade or reinstall that package."
        ) from error
    return system


def _advice_for_other_game(current: str, word: str, place: str) -> str:
    """Return advice if a word that the current game lacks belongs to another bundled game."""
    for other in map(_load_bundled, BUNDLED):
        if (word, place) in _vocabulary(other.name) - _vocabulary(current):
            return (
                f"It belongs to {other.title}, and this is {_load_bundled(current).title}. "
                f'Remove it, or use an encounter with system = "{other.name}".'
            )
    return ""


@cache
def _vocabulary(name: str) -> frozenset[tuple[str, str]]:
    """Return each word that a bundled game knows, with the place where it is used."""
    system = _load_bundled(name)
    rules, tables = system.with_house_rules({})
    words = {(table, "rule") for table in tables}
    words |= {(key.name, "key") for key in system.keys(rules)}
    for verb in verbs_of(system).values():
        words.add((verb.name, "command"))
        words |= {(param.name, f"option of {verb.name}") for param in verb.params}
    return frozenset(words)
