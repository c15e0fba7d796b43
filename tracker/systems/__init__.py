"""The rule systems, by the name that an encounter file gives."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

from tracker.core.keys import one_of
from tracker.core.system import System

DEFAULT = "broken-moon"
NAMES = (DEFAULT, "vnv")


def load(name: object = DEFAULT) -> System[Any, Any]:
    return _load(one_of(NAMES)(name))


@cache
def _load(name: str) -> System[Any, Any]:
    # Imported on demand, so that a fight pays for one system at launch.
    package = import_module(_package(name))
    system: System[Any, Any] = package.SYSTEM(lambda key: _belongs_elsewhere(key, name))
    return system


def _belongs_elsewhere(key: str, here: str) -> str:
    for other in map(_load, NAMES):
        if key in _words(other.name) and key not in _words(here):
            return (
                f"It belongs to {other.title}, and this is {_load(here).title}. "
                f'Remove it, or use an encounter with system = "{other.name}".'
            )
    return ""


@cache
def _words(name: str) -> frozenset[str]:
    system = _load(name)
    rules, tables = system.read_rules({})
    kinds = (system.keys(rules), system.verbs, system.attack_options)
    return frozenset({*tables, *(each.name for kind in kinds for each in kind)})


def library(name: str) -> bytes:
    """The foes that ship with a system, as an encounter file."""
    return (files(_package(name)) / "library.toml").read_bytes()


def _package(name: str) -> str:
    return f"{__name__}.{name.replace('-', '_')}"
