"""The rule systems, by the name that an encounter file gives."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

from tracker.core.keys import one_of
from tracker.core.play.engine import vocabulary
from tracker.core.rules.system import System

DEFAULT = "broken-moon"
NAMES = (DEFAULT, "vnv")


def load(name: object = DEFAULT) -> System[Any, Any]:
    return _load(one_of(NAMES)(name))


@cache
def _load(name: str) -> System[Any, Any]:
    # Imported on demand, so that a fight pays for one system at launch.
    package = import_module(_package(name))
    system: System[Any, Any] = package.SYSTEM(lambda word, place: _elsewhere(word, place, name))
    return system


def _elsewhere(word: str, place: str, here: str) -> str:
    for other in map(_load, NAMES):
        if (word, place) in _words(other.name) - _words(here):
            return (
                f"It belongs to {other.title}, and this is {_load(here).title}. "
                f'Remove it, or use an encounter with system = "{other.name}".'
            )
    return ""


@cache
def _words(name: str) -> frozenset[tuple[str, str]]:
    """Each word that a system knows, with the place where it can stand."""
    system = _load(name)
    rules, tables = system.read_rules({})
    words = {(table, "rule") for table in tables} | {
        (key.name, "key") for key in system.keys(rules)
    }
    for verb in vocabulary(system).values():
        words.add((verb.name, "command"))
        words |= {(param.name, f"option of {verb.name}") for param in verb.params}
    return frozenset(words)


def library(name: str) -> bytes:
    """The foes that ship with a system, as an encounter file."""
    return (files(_package(name)) / "library.toml").read_bytes()


def _package(name: str) -> str:
    return f"{__name__}.{name.replace('-', '_')}"
