"""The games, by the name that an encounter file gives: those bundled, and those installed."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tracker.engine.runner import verbs_of
from tracker.model import keys
from tracker.model.refusal import Faults, Refusal
from tracker.model.text import brief
from tracker.rules.system import System, read_rules

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "tracker.systems"
DEFAULT = "broken-moon"
# Imported on demand, so that a fight pays for one game at launch.
BUNDLED = {
    DEFAULT: ("tracker.systems.broken_moon.system", "BrokenMoon"),
    "vnv": ("tracker.systems.vnv.system", "VillainsAndVigilantes"),
}


@cache
def _installed() -> Mapping[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow, and a bundled game does without

    return {each.name: each for each in entry_points(group=GROUP) if each.name not in BUNDLED}


def names() -> list[str]:
    return [*BUNDLED, *sorted(_installed())]


def spelled(name: object) -> str:
    """A game's name as it is registered."""
    with suppress(Refusal):
        return keys.one_of(BUNDLED)(name)
    try:
        return keys.one_of(names())(name)
    except Refusal as unknown:
        cure = "If it is another package's game, install that beside the tracker."
        raise Refusal(f"{unknown} {cure}") from None


def load(name: object = DEFAULT) -> System[Any, Any]:
    name = spelled(name)
    return _bundled(name) if name in BUNDLED else _plugged_in(name)


def working(faults: Faults) -> list[System[Any, Any]]:
    """Every game that loads."""
    found = []
    for name in names():
        with faults.at():
            found.append(load(name))
    return found


@cache
def _bundled(name: str) -> System[Any, Any]:
    module, kind = BUNDLED[name]
    system: System[Any, Any] = getattr(import_module(module), kind)(partial(_elsewhere, name))
    return system


@cache
def _plugged_in(name: str) -> System[Any, Any]:
    point = _installed()[name]
    try:
        system = point.load()()
        if not isinstance(system, System) or system.name != name or not system.title:
            raise TypeError(f"{point.value} is not a System with the name {name!r} and a title")
        system.keys(read_rules(system, {})[0])
        system.combatant(id=1, name=name)
        verbs_of(system)
    except (Exception, SystemExit) as error:
        package = point.dist.name if point.dist else point.module
        raise Refusal(
            f"The game {brief(name)}, from the package {package}, cannot be loaded: {error!r}. "
            "Upgrade or reinstall that package."
        ) from error
    return system


def _elsewhere(here: str, word: str, place: str) -> str:
    for other in map(_bundled, BUNDLED):
        if (word, place) in _words(other.name) - _words(here):
            return (
                f"It belongs to {other.title}, and this is {_bundled(here).title}. "
                f'Remove it, or use an encounter with system = "{other.name}".'
            )
    return ""


@cache
def _words(name: str) -> frozenset[tuple[str, str]]:
    """Each word that a game knows, with the place where it can stand."""
    system = _bundled(name)
    rules, tables = read_rules(system, {})
    words = {(table, "rule") for table in tables}
    words |= {(key.name, "key") for key in system.keys(rules)}
    for verb in verbs_of(system).values():
        words.add((verb.name, "command"))
        words |= {(param.name, f"option of {verb.name}") for param in verb.params}
    return frozenset(words)
