"""The base class of every game. Code outside a game never asks which game is in play."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tracker.model import keys
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Interruption, OtherGameHint, Refusal, no_hint
from tracker.model.verb import Verb
from tracker.rules import effect_table
from tracker.rules import system_parts as parts
from tracker.rules.system_parts import Rules, Who

if TYPE_CHECKING:
    from tracker.rules.ledger import Ledger


class System(
    parts.Display[Who, Rules],
    parts.Turns[Who, Rules],
    parts.Attacks[Who, Rules],
    parts.Health[Who, Rules],
    parts.Groups[Who, Rules],
    parts.Loot[Who],
    parts.HouseRules[Rules],
):
    """A game. Set `name`, `title` and `combatant`, and write `keys`, `initiative` and `aim`.

    Everything else has a default. Each base class holds the members for one topic.
    """

    name: str  # what an encounter file gives as `system`
    title: str
    verbs: Sequence[Verb] = ()  # the game's own commands
    library: bytes = b""  # ready-made foes, as an encounter file
    tables_hold = False  # the forecast may use damage tables; docs/plugins.md says when it is safe

    def __init__(self, foreign: OtherGameHint = no_hint) -> None:
        """`foreign` returns advice about an unknown word that belongs to another game."""
        self.foreign = foreign

    def with_house_rules(self, house: object, base: Table | None = None) -> tuple[Rules, Table]:
        """Lay house rules over the `base` tables, and those over the game's own, row by row.

        Return the `rules` that the game is given, and the merged tables that a save stores.
        """
        effects = {effect_table.KEY.name: effect_table.default_rows(self.points_a_die)}
        merged = keys.merge_rules(effects | self.shipped_tables() | (base or {}), house)
        known = (*self.rule_keys(), effect_table.KEY)
        values = keys.read_table(merged, known, lambda word: self.foreign(word, "rule"))
        del values[effect_table.KEY.name]
        return self.rules_from(values), merged

    def ledger(self, fight: Fight[Who, Rules]) -> "type[Ledger] | None":
        """Return the class that holds this fight's hit points in the forecast's arrays.

        With None, the forecast plays by the real rules. Only the bundled games are asked.
        """
        return None


AnySystem = System[Any, Any]


def is_bundled(system: AnySystem) -> bool:
    """Return whether the game comes with the tracker, and not from another package."""
    return _package_of(system) == __name__.partition(".")[0]


def _package_of(system: AnySystem) -> str:
    return type(system).__module__.partition(".")[0]


@contextmanager
def plugin_errors_as_refusals(system: AnySystem) -> Iterator[None]:
    """Turn an error in another package's game into a refusal that names the package."""
    try:
        yield
    except (Refusal, Interruption):
        raise
    except Exception as error:
        if is_bundled(system):
            raise
        raise Refusal(
            f"{system.title}, from the package {_package_of(system)}, failed: {error!r}. "
            "Nothing was changed. Tell its author."
        ) from error
