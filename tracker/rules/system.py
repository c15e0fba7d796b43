"""`System`, the base class of every game, and its parts: one class for each topic.

Three methods are abstract, and every other member has a default. Combatants are immutable, so a
method that changes one returns a new copy. A method that is given a draft may also roll and log.
Code outside a game never asks which game is in play.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from attrs import evolve

from tracker.model import keys, limits
from tracker.model.combatant import Combatant, Status
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Pool
from tracker.model.display_values import Fact, Gauge, Mark
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table
from tracker.model.refusal import Interruption, OtherGameHint, Refusal, no_hint
from tracker.model.turn_order import TurnOrder
from tracker.model.verb import Param, Verb
from tracker.model.vocabulary import Vocabulary
from tracker.rules import effect_table
from tracker.rules.attack import Aim, Attack, Tip, least_to_drop

if TYPE_CHECKING:
    from tracker.rules.ledger import Ledger

Who = TypeVar("Who", bound=Combatant)  # the game's subclass of Combatant
Rules = TypeVar("Rules")  # what the game's `rules_from` returns


class Sheets(ABC, Generic[Who, Rules]):
    """How a combatant is read from an encounter file or a form."""

    combatant: type[Who]
    key_sections: Mapping[str, str] = MappingProxyType({})  # a form's headings, with their keys
    object_keys: Mapping[str, str] = MappingProxyType({})  # what the form for a wall starts with

    @abstractmethod
    def keys(self, rules: Rules) -> Sequence[Key]:
        """Return the keys that this game adds to a combatant's table."""

    def complete(self, draft: Draft[Who, Rules], before: Who, who: Who, values: Table) -> Who:
        """Check a new or edited combatant, and fill in whatever follows from the keys.

        `values` holds the keys that were given. They have been set on `who` already.
        """
        if who.count and who.max_hp:
            raise Refusal("`hp`: a group has no hit points. Use `promote` to name one of them.")
        if not who.count and not who.max_hp:
            raise Refusal(
                "It needs `hp` or `count`: hit points make a named character, and a count makes a "
                f'group of unnamed ones. In notes, write "{who.name}, 20 hp" or "6 {who.name}", '
                'or put "Note:" before a remark.'
            )
        return who

    def reroll(self, draft: Draft[Who, Rules], who: Who) -> Who:
        """Roll the combatant's `rolled_keys` again, for a copy or a simulated fight."""
        return who

    def warnings(self, rules: Rules, who: Who) -> Sequence[str]:
        """Return a sentence for each thing on the sheet that looks wrong but can be played."""
        return ()

    def suggested_house_rules(self, rules: Rules, who: Who) -> Mapping[str, str]:
        """Return house rules that would fit the sheet better. The GM is offered them."""
        return {}

    def vocabulary(self, rules: Rules) -> Vocabulary:
        """Return the game's words for the reader of notes, which knows its keys already."""
        return Vocabulary()


class Display(Sheets[Who, Rules]):
    """What is shown about a combatant."""

    def marks(self, who: Who) -> Sequence[Mark]:
        """Return the words that the game adds to the combatant's row."""
        return ()

    def gauges(self, who: Who) -> Sequence[Gauge]:
        """Return the resources that are shown beside the combatant's hit points."""
        return ()

    def card(self, rules: Rules, who: Who, everyone: Mapping[int, Who]) -> Sequence[Fact]:
        """Return what the GM needs to see in a fight. By default, that is the game's own keys."""
        shown = (key for key in self.keys(rules) if key.attribute)
        return [
            Fact(key.label.capitalize(), key.show(getattr(who, key.attribute))) for key in shown
        ]

    def sheet(self, rules: Rules, who: Who, everyone: Mapping[int, Who]) -> Sequence[Fact]:
        """Return the whole character sheet. By default, it is the same as the card."""
        return self.card(rules, who, everyone)

    def state_json(self, who: Who) -> Table:
        """Return more keys for `tracker status --json`."""
        return {}

    def sheet_json(self, rules: Rules, who: Who) -> Table:
        """Return more keys for `tracker sheet --json`."""
        return {}


class Turns(ABC, Generic[Who, Rules]):
    """Who acts when, and what happens as turns and rounds pass."""

    turn_order = TurnOrder()
    initiative_options: Sequence[Param] = ()  # the options that `call_initiative` reads
    round_options: Sequence[Param] = ()  # the rolls that are made as turns and rounds pass

    @abstractmethod
    def initiative(self, rules: Rules, who: Who) -> Pool:
        """Return the dice that the combatant rolls for initiative."""

    def call_initiative(self, draft: Draft[Who, Rules], who: Who) -> Pool:
        """Return the dice for a real initiative roll, and pay for whatever the command adds."""
        return self.initiative(draft.rules, who)

    def tie_break(self, rules: Rules, who: Who) -> int:
        """Return a number that settles equal initiative. The higher goes first."""
        return 0

    def turn_begins(self, draft: Draft[Who, Rules], who: Who) -> None:
        """Run as a turn begins. A combatant who goes down here loses the turn."""

    def turn_ends(self, draft: Draft[Who, Rules], who: Who) -> None:
        """Run as a turn ends. A held turn ends when it has been taken, or lapses."""

    def between_rounds(self, draft: Draft[Who, Rules]) -> None:
        """Run after a round, before anyone rolls initiative again."""

    def refresh(self, who: Who) -> Who:
        """Return the combatant as a round begins, after `Lasts.ROUND` fields have been reset."""
        return who


class Attacks(ABC, Generic[Who, Rules]):
    """How an attack is worked out, and what can be chosen about it."""

    attack_options: Sequence[Param] = ()  # with a ROLL for each roll that `aim` calls for
    attack_sections: Mapping[str, str] = MappingProxyType({})  # headings, with their options
    most_actions = 1  # how many actions a combatant with `sharp` tactics may declare in a round
    points_a_die = 1  # what a bonus or penalty die in the table of effects is worth

    @abstractmethod
    def aim(self, draft: Draft[Who, Rules], aim: Aim[Who]) -> Attack:
        """Work out an attack's dice, without rolling them or changing the draft."""

    def weapons(self, who: Who) -> Sequence[str]:
        """Return the names of what the combatant can attack with, the usual one first."""
        return ["Attack"]

    def spells(self, who: Who) -> Sequence[str]:
        """Return those of the `weapons` that the form for a blast should prefer."""
        return ()

    def defenses(self, who: Who) -> Sequence[Command]:
        """Return attack options that the target may choose. A `sharp` target takes the best."""
        return ()

    def tips(self, fight: Fight[Who, Rules], aim: Aim[Who]) -> Sequence[Tip]:
        """Return attack options that the form should point out to the GM."""
        return ()


class Health(Generic[Who, Rules]):
    """Damage, healing and rest."""

    damage_options: Sequence[Param] = ()  # the options of `damage`, which `hurt` reads
    day_options: Sequence[Param] = ()  # the options of `day`, which `recover` reads
    rounds_a_minute = 10

    def hurt(self, rules: Rules, who: Who, amount: int, options: Command = NO_COMMAND) -> Who:
        """Return the combatant after damage. By default, any damage drops one member of a group."""
        if who.count:
            return self.settle(evolve(who, standing=who.standing - min(1, amount)))
        who, amount = who.shielded(amount)
        return self.settle(evolve(who, hp=max(-limits.NUMBER, who.hp - amount)))

    def take_blows(
        self, rules: Rules, group: Who, blows: Sequence[int], random: Random, floor: int
    ) -> tuple[Who, int]:
        """Return a group after many blows, and how many of them it took.

        It takes no more once only `floor` members stand. `blows` has the damage of each.
        """
        enough = least_to_drop(group, partial(self.hurt, rules, group))
        deadly = [nth for nth, damage in enumerate(blows, 1) if damage >= enough]
        fallen = min(len(deadly), group.standing - floor)
        taken = deadly[fallen - 1] if group.standing - fallen == floor else len(blows)
        return self.settle(evolve(group, standing=group.standing - fallen)), taken

    def take_damage(
        self, draft: Draft[Who, Rules], who: Who, amount: int, options: Command
    ) -> tuple[Who, str]:
        """Return the combatant after damage that is not from an attack, and the arithmetic."""
        return self.hurt(draft.rules, who, amount, options), ""

    def kind_of_damage(self, options: Command) -> str:
        """Return the log's word for damage with these options, such as "brawling"."""
        return ""

    def armor(self, rules: Rules, who: Who) -> Pool:
        """Return what is taken off direct damage that the GM gives as `armored`."""
        return Pool()

    def settle(self, who: Who) -> Who:
        """Return the combatant with the status that their hit points give: by default, out at 0."""
        if who.life <= 0:
            return evolve(who, status=Status.OUT)
        return who if who.status.is_withdrawn else evolve(who, status=Status.OK)

    def heal(self, draft: Draft[Who, Rules], who: Who, amount: int) -> Who:
        """Return the combatant with `amount` more hit points, or a group with more standing."""
        if who.count:
            return self.settle(evolve(who, standing=min(who.count, who.standing + amount)))
        return self.settle(evolve(who, hp=min(who.max_hp, who.hp + amount))) if amount else who

    def recover(self, draft: Draft[Who, Rules], who: Who, days: int) -> tuple[Who, str]:
        """Return the combatant after some days, or a short rest (0 days), and the arithmetic."""
        if not days or who.count or who.object:
            return who, ""
        return self.heal(draft, who, who.max_hp - who.hp), "a day's rest heals all wounds"

    def new_session(self, who: Who) -> Who:
        """Return the combatant as a new game session begins."""
        return who


class Groups(Generic[Who, Rules]):
    """How a group of unnamed combatants splits and merges."""

    def detach(self, group: Who, count: int) -> tuple[Who, Who]:
        """Return the group without `count` standing members, and a new group of those members."""
        rest = evolve(group, count=group.count - count, standing=group.standing - count)
        return rest, evolve(group, count=count, standing=count)

    def attach(self, group: Who, part: Who) -> Who:
        """Return the group with a part that was detached back in it."""
        return evolve(
            group, count=group.count + part.count, standing=group.standing + part.standing
        )

    def promote(self, rules: Rules, group: Who) -> tuple[Who, Table]:
        """Return a group of one as a named character, and defaults for the keys that it lacks."""
        return evolve(group, count=0, standing=0), {"hp": 1}


class Loot(Generic[Who]):
    """What can change hands."""

    def belongings(self, who: Who) -> Sequence[str]:
        """Return the items that the combatant could give away. Two of a kind are listed twice."""
        return ()

    def hand_over(self, giver: Who, taker: Who, item: str) -> tuple[Who, Who]:
        """Return the giver and the taker after one of the giver's `belongings` changes hands."""
        return giver, taker


class HouseRules(Generic[Rules]):
    """The game's settings and tables, which the `[rules]` of an encounter can change."""

    house_rules: Sequence[str] = ()  # the rule keys that the form for a new encounter offers
    # The tables of numbers that a form can edit, each with a word for a row and one for a column.
    grids: Mapping[str, tuple[str, str]] = MappingProxyType({})

    def shipped_tables(self) -> Table:
        """Return the default value of each setting and table."""
        return {}

    def rule_keys(self) -> Sequence[Key]:
        """Return a key that reads each setting and table."""
        return ()

    def rules_from(self, values: Table) -> Rules:
        """Return what other methods are given as `rules`. By default, it is `values` itself."""
        return cast(Rules, values)


class System(
    Display[Who, Rules],
    Turns[Who, Rules],
    Attacks[Who, Rules],
    Health[Who, Rules],
    Groups[Who, Rules],
    Loot[Who],
    HouseRules[Rules],
):
    """A game. Set `name`, `title` and `combatant`, and write `keys`, `initiative` and `aim`.

    Everything else has a default. Each base class holds the members for one topic.
    """

    name: str  # what an encounter file gives as `system`
    title: str
    verbs: Sequence[Verb] = ()  # the game's own commands
    library: bytes = b""  # ready-made foes, as an encounter file
    tables_hold = False  # the forecast may use damage tables; docs/plugins.md says when it is safe
    # Returns advice about an unknown word that belongs to another game. The registry sets it.
    foreign: OtherGameHint = staticmethod(no_hint)

    def with_house_rules(self, house: object, base: Table | None = None) -> tuple[Rules, Table]:
        """Lay house rules over the `base` tables, and those over the game's own, row by row.

        Return the `rules` that the game is given, and the merged tables that a save stores.
        """
        effects = {effect_table.KEY.name: effect_table.default_rows(self.points_a_die)}
        # Effects are merged row by row, so that an old save gains those that are new.
        merged = keys.merge_rules(effects, self.shipped_tables() | (base or {}))
        merged = keys.merge_rules(merged, house)
        # The chapters and encounters of a campaign mostly have the same tables.
        text = repr(merged)
        if (last := _last_rules_read.get(self)) is None or last[0] != text:
            known = (*self.rule_keys(), effect_table.KEY)
            values = keys.read_table(merged, known, lambda word: self.foreign(word, "rule"))
            del values[effect_table.KEY.name]
            last = _last_rules_read[self] = text, self.rules_from(values)
        return last[1], merged

    def ledger_class(self, fight: Fight[Who, Rules]) -> "type[Ledger] | None":
        """Return the class that holds this fight's hit points in the forecast's arrays.

        With None, the forecast plays by the real rules. Only the bundled games are asked.
        """
        return None


AnySystem = System[Any, Any]
_last_rules_read: dict[AnySystem, tuple[str, Any]] = {}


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
