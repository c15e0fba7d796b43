"""How long each field of a combatant keeps its value, and whether it affects an attack.

Each field says so in its type, as in `holding: Annotated[bool, Lasts.ROUND, NO_BEARING]`. The code
for new rounds, campaigns and the odds cache reads these marks, so that none of it keeps its own
list of fields.
"""

from collections.abc import Mapping
from enum import Enum, auto
from functools import cache
from typing import Any, TypeVar, cast

import attrs

T = TypeVar("T")


class Lasts(Enum):
    """How long a field keeps its value: `raging: Annotated[bool, Lasts.FIGHT] = False`.

    A ROUND or FIGHT field goes back to its default when the round or the fight ends. An ENCOUNTER
    field, such as the side, is set anew by each encounter. An EVER field keeps its value through a
    campaign.
    """

    ROUND = auto()
    FIGHT = auto()
    ENCOUNTER = auto()
    EVER = auto()


NO_BEARING = "no bearing on an attack"  # marks a field that cannot change an attack's odds


def _annotations_of(field: "attrs.Attribute[Any]") -> tuple[object, ...]:
    return getattr(field.type, "__metadata__", ())


def require_lifetimes(
    kind: type, fields: "list[attrs.Attribute[Any]]"
) -> "list[attrs.Attribute[Any]]":
    """Raise an error if a field has no `Lasts` mark. Use it as an attrs `field_transformer`."""
    for each in fields:
        if sum(isinstance(mark, Lasts) for mark in _annotations_of(each)) != 1:
            raise TypeError(f"{kind.__name__}.{each.name} must say how long it lasts. See `Lasts`.")
    return fields


@cache
def fields_marked(kind: Any, mark: object) -> tuple[str, ...]:
    """Return the names of the fields with this mark. A field with no `Lasts` counts as EVER."""

    def marks(field: "attrs.Attribute[Any]") -> tuple[object, ...]:
        own = _annotations_of(field)
        return own if any(isinstance(each, Lasts) for each in own) else (*own, Lasts.EVER)

    return tuple(it.name for it in attrs.fields(attrs.resolve_types(kind)) if mark in marks(it))


@cache
def _defaults_of_marked_fields(kind: Any, mark: object) -> Mapping[str, Any]:
    blank = kind(id=0, name="")
    return {name: getattr(blank, name) for name in fields_marked(kind, mark)}


def with_fields_reset(who: T, *marks: object) -> T:
    """Return a copy in which the fields with any of these marks are back at their defaults."""
    kind: Any = type(who)
    found: Any = who
    for mark in marks:
        defaults = _defaults_of_marked_fields(kind, mark)
        if any(getattr(found, name) != default for name, default in defaults.items()):
            found = attrs.evolve(found, **defaults)
    return cast(T, found)


def marked_values(who: attrs.AttrsInstance, mark: object) -> dict[str, Any]:
    """Return the values of the fields with this mark, by name."""
    kind: Any = type(who)
    return {name: getattr(who, name) for name in fields_marked(kind, mark)}
