"""The base of every game. Nothing outside a game asks which one is in play."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from attrs import evolve, frozen

from tracker.model import keys
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import Cure, Interruption, Refusal, no_cure
from tracker.model.rulebook import Rulebook, Rules, Who
from tracker.model.verb import Param, Verb
from tracker.rules import effect_table
from tracker.rules.attack import Aim, Attack

if TYPE_CHECKING:
    from tracker.rules.ledger import Ledger


@frozen
class Tip:
    """An `option` of an attack, and a `value` for it, that the form points out in these `words`."""

    option: str
    value: str
    words: str


class System(Rulebook[Who, Rules]):
    """A game. Set `name`, `title` and `combatant`, and write `keys`, `initiative` and `aim`.

    Everything else has a default. A method that is given a draft may change it, and log.
    """

    verbs: Sequence[Verb] = ()  # its own commands
    attack_options: Sequence[Param] = ()  # among them, a ROLL for each key that `aim` calls
    damage_options: Sequence[Param] = ()  # which `hurt` reads
    initiative_options: Sequence[Param] = ()  # which `call_initiative` reads
    day_options: Sequence[Param] = ()  # which `recover` reads
    round_options: Sequence[Param] = ()  # for the rolls that the hooks call
    most_actions = 1  # that someone `sharp` would think of declaring for a round
    tables_hold = False  # the forecast may play from damage tables; the manual says when they do
    library: bytes = b""  # ready-made foes, as an encounter file

    def __init__(self, foreign: Cure = no_cure) -> None:
        """`foreign` names the other game that an unknown word belongs to."""
        self.foreign = foreign

    @abstractmethod
    def aim(self, draft: Draft[Who, Rules], aim: Aim[Who]) -> Attack:
        """Work out an attack, and change nothing."""

    def shipped_tables(self) -> Table:
        """The game's settings and tables, which an encounter's `[rules]` can change."""
        return {}

    def rule_keys(self) -> Sequence[Key]:
        """How to read each of those."""
        return ()

    def rules_from(self, values: Table) -> Rules:
        """What other methods are given as `rules`. By default, the values as they were read."""
        return cast(Rules, values)

    def complete(self, draft: Draft[Who, Rules], before: Who, who: Who, values: Table) -> Who:
        """Finish a new or edited combatant, whose plain keys are set already."""
        if who.count and who.max_hp:
            raise Refusal("`hp`: a group has no hit points. Use `promote` to name one of them.")
        if not who.count and not who.max_hp:
            raise Refusal(
                "It needs `hp` or `count`: hit points make a named character, "
                "and a count makes a group of unnamed ones."
            )
        return who

    def reroll(self, draft: Draft[Who, Rules], who: Who) -> Who:
        """Someone with their `rolled_keys` rolled again. It is not part of the API."""
        return who

    def call_initiative(self, draft: Draft[Who, Rules], who: Who) -> Pool:
        """The dice, with whatever the command adds to them, paid for."""
        return self.initiative(draft.rules, who)

    def with_house_rules(self, house: object, base: Table | None = None) -> tuple[Rules, Table]:
        return read_rules(self, house, base)

    def take_damage(
        self, draft: Draft[Who, Rules], who: Who, amount: int, options: Command
    ) -> tuple[Who, str]:
        """Someone after damage that is no attack, and the working. Unlike `hurt`, it may roll."""
        return self.hurt(draft.rules, who, amount, options), self.explain(draft.rules, who, amount)

    def heal(self, draft: Draft[Who, Rules], who: Who, amount: int) -> Who:
        """Someone with so many points back, or a group with so many more standing."""
        if who.count:
            return self.settle(evolve(who, standing=min(who.count, who.standing + amount)))
        return self.settle(evolve(who, hp=min(who.max_hp, who.hp + amount))) if amount else who

    def recover(self, draft: Draft[Who, Rules], who: Who, days: int) -> tuple[Who, str]:
        """Someone after a rest (0 days) or longer, and the working. By default a day heals all."""
        if not days or who.count or who.object:
            return who, ""
        return self.heal(draft, who, who.max_hp - who.hp), "a day's rest heals all wounds"

    def new_session(self, who: Who) -> Who:
        """Someone as a new game session begins."""
        return who

    def turn_begins(self, draft: Draft[Who, Rules], who: Who) -> None:
        """Someone whom this takes down loses the turn."""

    def turn_ends(self, draft: Draft[Who, Rules], who: Who) -> None:
        """A held turn ends when it has been taken, or lapses."""

    def between_rounds(self, draft: Draft[Who, Rules]) -> None:
        """Before anyone rolls initiative again."""

    def defenses(self, who: Who) -> Sequence[Command]:
        """Options of an attack that its target may choose. A `sharp` one takes the best."""
        return ()

    def spells(self, who: Who) -> Sequence[str]:
        """The weapons that the form for a blast prefers. It is not part of the API."""
        return ()

    def ledger(self, fight: Fight[Who, Rules]) -> "type[Ledger] | None":
        """How the forecast keeps this fight's hit points, or None if it has to be played out.

        It is not part of the API.
        """
        return None

    def tips(self, fight: Fight[Who, Rules], aim: Aim[Who]) -> Sequence[Tip]:
        """Options of an attack that the GM may not have thought of."""
        return ()


AnySystem = System[Any, Any]


def system_of(fight: Fight[Any, Any]) -> System[Any, Any]:
    """A fight knows only its `Rulebook`, since the rest of a game needs fights."""
    assert isinstance(fight.system, System)
    return fight.system


def read_rules(
    system: System[Any, Any], house: object, base: Table | None = None
) -> tuple[Any, Table]:
    """House rules over the base tables: as read, and as stored. Rows replace rows."""
    effects = {effect_table.KEY.name: effect_table.shipped(system.points_a_die)}
    merged = keys.with_rows(effects | system.shipped_tables() | (base or {}), house)
    values = keys.read_table(
        merged, (*system.rule_keys(), effect_table.KEY), lambda word: system.foreign(word, "rule")
    )
    del values[effect_table.KEY.name]
    return system.rules_from(values), merged


def is_bundled(system: Rulebook[Any, Any]) -> bool:
    return type(system).__module__.partition(".")[0] == __name__.partition(".")[0]


@contextmanager
def blaming(system: Rulebook[Any, Any]) -> Iterator[None]:
    """An error in another package's game is a refusal that names it, and the fight goes on."""
    try:
        yield
    except (Refusal, Interruption):
        raise
    except Exception as error:
        if is_bundled(system):
            raise
        package = type(system).__module__.partition(".")[0]
        raise Refusal(
            f"{system.title}, from the package {package}, failed: {error!r}. Nothing was changed. "
            "Tell its author."
        ) from error
