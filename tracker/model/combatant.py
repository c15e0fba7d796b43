"""A combatant, its status and its conditions, as immutable values."""

from collections.abc import Iterable, Mapping
from copy import copy
from enum import StrEnum
from string import ascii_letters
from typing import Annotated, Any, Self

from attrs import evolve, frozen
from typing_extensions import TypeVar

from tracker.model.dice.pool import Pool
from tracker.model.lifetimes import NO_BEARING, Lasts, require_lifetimes, with_fields_reset
from tracker.model.limits import GROUP

NOBODY = 0
FOES = "foes"  # the default side, except for players' characters
RANDOM, SHARP = "random", "sharp"
TACTICS = (RANDOM, "weakest", SHARP)
TACTICS_HELP = "whom they attack: anyone, the weakest, or (sharp) the best target"
NO_DICE = Pool()
SURPRISED = "surprised"


class Status(StrEnum):
    """A combatant's health, or how they left the fight. Only OK and WOUNDED can act."""

    OK = "ok"
    WOUNDED = "wounded"
    UNCONSCIOUS = "unconscious"
    OUT = "out"
    OUT_OF_GAME = "out-of-game"
    FLED = "fled"
    SURRENDERED = "surrendered"

    @property
    def words(self) -> str:
        return {"out": "down", "out-of-game": "out of the game"}.get(self.value, self.value)

    @property
    def is_up(self) -> bool:
        return self in UP

    @property
    def is_withdrawn(self) -> bool:
        return self in WITHDRAWN

    @property
    def is_down(self) -> bool:
        return self not in UP and self not in WITHDRAWN


UP = frozenset({Status.OK, Status.WOUNDED})
WITHDRAWN = frozenset({Status.FLED, Status.SURRENDERED})


@frozen
class Condition:
    """A label on a combatant, such as "prone", with what it does and when it ends."""

    text: str
    dice: int = 0  # bonus dice above zero, penalty dice below
    # A condition timed in rounds ends in round `ends_round`, at the place in the order where it
    # began: initiative count `ends_at`, on the turn of combatant `ends_with`.
    ends_round: int = 0
    ends_at: int = 0
    ends_with: int = NOBODY
    turns: int = 0  # for a condition timed in the bearer's own turns, how many are left
    running: bool = False  # the turn in progress counts as one of those
    damage: Pool = NO_DICE  # taken at the start of each of the bearer's turns
    heal: Pool = NO_DICE
    skip: bool = False  # the bearer loses their turns
    disarms: str = ""  # the weapon that cannot be used
    side: str = ""  # the side that it makes them fight for
    home: str = ""  # the side that they return to when it ends
    holds: bool = False  # it ends at an escape, or when its source is down
    wakes: bool = False  # it ends at any damage
    secret: bool = False
    source: int = NOBODY
    cover: int = 0  # against every attack on the bearer; it ends when its source is down
    by: str = ""  # its source's name in a file, until that has been looked up

    @property
    def ends_with_source(self) -> bool:
        return bool(self.source and (self.holds or self.cover))

    @property
    def is_set_by_encounter(self) -> bool:
        """Whether it belongs to a fight's setting, and so passes to whoever takes that place."""
        return bool(self.cover) or self.text == SURPRISED

    @property
    def is_timed(self) -> bool:
        return bool(self.ends_round or self.turns)

    @property
    def does_more_than_add_dice(self) -> bool:
        """Whether it does more than give bonus dice, penalty dice or cover for some rounds."""
        plain = Condition(self.text, self.dice, self.ends_round, self.ends_at, self.ends_with)
        return evolve(self, secret=False, source=NOBODY, cover=0, by="") != plain


# Without slots, a class with this many fields is several times quicker to copy.
@frozen(kw_only=True, slots=False, field_transformer=require_lifetimes)
class Combatant:
    """The fields that a combatant has in every game.

    A game subclasses it, and adds fields with defaults. A named character has `hp` hit points out
    of `max_hp`. A group has `standing` members out of `count`.
    """

    id: Annotated[int, Lasts.EVER]
    name: Annotated[str, Lasts.EVER, NO_BEARING]
    side: Annotated[str, Lasts.ENCOUNTER] = FOES
    status: Annotated[Status, Lasts.EVER] = Status.OK
    hp: Annotated[int, Lasts.EVER] = 0
    max_hp: Annotated[int, Lasts.EVER] = 0
    extra_hp: Annotated[int, Lasts.EVER, NO_BEARING] = 0
    standing: Annotated[int, Lasts.EVER] = 0
    count: Annotated[int, Lasts.EVER] = 0  # above zero for a group
    conditions: Annotated[tuple[Condition, ...], Lasts.EVER] = ()
    player: Annotated[bool, Lasts.EVER] = False
    object: Annotated[bool, Lasts.EVER] = False
    hazard: Annotated[bool, Lasts.EVER] = False
    hidden: Annotated[bool, Lasts.ENCOUNTER, NO_BEARING] = False
    waiting: Annotated[bool, Lasts.ENCOUNTER, NO_BEARING] = False
    arrives: Annotated[int, Lasts.ENCOUNTER, NO_BEARING] = 0  # the round in which they stop waiting
    breaks_at: Annotated[int, Lasts.ENCOUNTER, NO_BEARING] = 0  # they flee at this much `life`
    # A numbered copy flees when this percentage of their series is left.
    series_breaks_at: Annotated[int, Lasts.ENCOUNTER, NO_BEARING] = 0
    front: Annotated[int, Lasts.ENCOUNTER, NO_BEARING] = 0  # how many can attack in a round
    # Whom the tracker has them attack: names, series and sides. See `assigned_targets.py`.
    targets: Annotated[tuple[str, ...], Lasts.ENCOUNTER, NO_BEARING] = ()
    tactics: Annotated[str, Lasts.EVER] = ""  # see `usual_tactic`
    alias: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    notes: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    # The dice that were rolled for `max_hp`, and for `count` or the number of numbered copies.
    hp_dice: Annotated[str, Lasts.FIGHT, NO_BEARING] = ""
    count_dice: Annotated[str, Lasts.FIGHT, NO_BEARING] = ""
    copies: Annotated[int, Lasts.FIGHT, NO_BEARING] = 0  # how many copies the dice gave
    # In a campaign: their id in its cast, which never changes, and every name that they have had.
    member: Annotated[str, Lasts.EVER, NO_BEARING] = ""
    known_as: Annotated[tuple[str, ...], Lasts.EVER, NO_BEARING] = ()
    recurs: Annotated[bool, Lasts.EVER, NO_BEARING] = False
    companion: Annotated[bool, Lasts.EVER, NO_BEARING] = False
    absent: Annotated[bool, Lasts.EVER, NO_BEARING] = False
    retired: Annotated[bool, Lasts.EVER, NO_BEARING] = False
    # The belongings that only one member of a group has.
    single: Annotated[tuple[str, ...], Lasts.EVER, NO_BEARING] = ()
    # The id of the group that they were split from, and whether an effect caused the split.
    part_of: Annotated[int, Lasts.ENCOUNTER, NO_BEARING] = NOBODY
    set_apart: Annotated[bool, Lasts.FIGHT, NO_BEARING] = False
    merged: Annotated[tuple[int, ...], Lasts.FIGHT, NO_BEARING] = ()  # ids of rejoined parts
    # What they have done in this round and this fight.
    turns_used: Annotated[int, Lasts.ROUND, NO_BEARING] = 0  # places in the order already passed
    holding: Annotated[bool, Lasts.ROUND, NO_BEARING] = False
    braced: Annotated[bool, Lasts.ROUND] = False
    actions: Annotated[int, Lasts.ROUND] = 1  # declared for the round, for each member
    acted: Annotated[int, Lasts.ROUND] = 0  # actions taken, by all members together
    last_weapon: Annotated[str, Lasts.FIGHT, NO_BEARING] = ""
    last_target: Annotated[int, Lasts.FIGHT, NO_BEARING] = NOBODY
    dealt: Annotated[int, Lasts.FIGHT, NO_BEARING] = 0
    taken: Annotated[int, Lasts.FIGHT, NO_BEARING] = 0
    best_blow: Annotated[int, Lasts.FIGHT, NO_BEARING] = 0
    best_blow_on: Annotated[int, Lasts.FIGHT, NO_BEARING] = NOBODY
    fell: Annotated[bool, Lasts.FIGHT, NO_BEARING] = False  # they went down at some point
    went_over: Annotated[bool, Lasts.FIGHT, NO_BEARING] = False  # their side changed its team
    # Members who fled without the rest, and are no longer in `count`.
    ran: Annotated[int, Lasts.FIGHT, NO_BEARING] = 0
    # Pairs of a finished round and how many fell in it. Round 0 has those who were down before.
    losses: Annotated[tuple[tuple[int, int], ...], Lasts.FIGHT, NO_BEARING] = ()
    # Losses from before they changed teams, each as (a side of the old team, round, number fallen).
    fell_for: Annotated[tuple[tuple[str, int, int], ...], Lasts.FIGHT, NO_BEARING] = ()

    def with_stored_values(self, values: Mapping[str, Any]) -> Self:
        """Return a copy with an event's values. `evolve` would take most of a save's load time."""
        changed = copy(self)
        for name, value in values.items():
            object.__setattr__(changed, name, value)
        return changed

    @property
    def tag(self) -> str:
        """The letter that selects this row. After 52 rows it gets a number in front, as in "1a"."""
        lap, letter = divmod(self.id - 1, len(ascii_letters))
        return f"{lap or ''}{ascii_letters[letter]}"

    @property
    def derived_keys(self) -> frozenset[str]:
        """Keys whose values the rules worked out, and which a file should therefore leave out."""
        return frozenset()

    @property
    def rolled_keys(self) -> frozenset[str]:
        """Keys that the rules rolled because a file left them out. A copy rolls its own."""
        return frozenset()

    @property
    def state(self) -> str:
        """The status in words that suit the combatant, such as "destroyed" for an object."""
        if self.object and self.status in (Status.OUT, Status.OUT_OF_GAME):
            return "destroyed"
        if self.object and self.status is Status.WOUNDED:
            return "damaged"
        return "all down" if self.count and self.status is Status.OUT else self.status.words

    def described_as(self, words: str) -> str:
        """Return the text that follows the name in "Ada is prone" or "Rats: prone".

        A group gets a colon because we cannot tell whether its name is plural.
        """
        return f": {words}" if self.count else f" is {words}"

    @property
    def status_phrase(self) -> str:
        """The text that follows the name to give the status, such as " is wounded" or " fled"."""
        return f" {self.state}" if self.status in WITHDRAWN else self.described_as(self.state)

    @property
    def takes_turns(self) -> bool:
        return not self.object and not self.waiting

    @property
    def fighting(self) -> bool:
        return self.status in UP and self.takes_turns

    @property
    def is_in_combat(self) -> bool:
        """Whether a command on their whole side, such as `damage side:foes`, includes them."""
        return not (self.waiting or self.hazard or self.away or self.status is Status.FLED)

    @property
    def away(self) -> bool:
        """Whether they miss a campaign's fights, rests and awards."""
        return self.absent or self.retired

    @property
    def with_the_party(self) -> bool:
        """Whether they come to each fight of a campaign."""
        return self.player or self.companion

    @property
    def in_the_cast(self) -> bool:
        """Whether they are in a campaign's cast, or will be when this chapter ends."""
        return bool(self.member) or self.recurs or self.with_the_party

    @property
    def asleep(self) -> bool:
        return any(each.skip and each.wakes for each in self.conditions)

    @property
    def helpless(self) -> bool:
        return self.status.is_down or self.asleep

    @property
    def unseen(self) -> bool:
        """Whether they are hidden from the players, who always see their own characters."""
        return (self.hidden or self.waiting) and not self.player

    @property
    def public_name(self) -> str:
        return self.alias or self.name

    @property
    def members_up(self) -> int:
        """How many can act: a group's standing members, or 1 for a character who is up."""
        return (self.standing if self.count else 1) if self.status in UP else 0

    @property
    def members_in_reach(self) -> int:
        """How many of those who are up can attack, given the width of their front."""
        return min(self.members_up, self.front) if self.front else self.members_up

    @property
    def members_down(self) -> int:
        return (self.count or 1) if self.status.is_down else self.count - self.standing

    @property
    def morale_phrase(self) -> str:
        """When they flee, in words, or "" if they never do."""
        alone = "breaks with {:,} left" if self.count else "flees alone at {:,} hp"
        points = (alone, self.breaks_at), ("all flee with {}% of them left", self.series_breaks_at)
        return ", ".join(words.format(point) for words, point in points if point)

    @property
    def new_losses(self) -> int:
        """How many more are down than when this round began. It is negative if some got up."""
        return self.members_down - sum(fallen for _, fallen in self.losses)

    @property
    def must_skip_turn(self) -> bool:
        return any(each.skip for each in self.conditions)

    @property
    def encounter_conditions(self) -> tuple[Condition, ...]:
        return tuple(each for each in self.conditions if each.is_set_by_encounter)

    @property
    def cover(self) -> int:
        """The best cover that a condition gives them. A game adds it to their defense."""
        return max((each.cover for each in self.conditions), default=0)

    @property
    def life(self) -> int:
        """A character's hit points, or a group's number of standing members."""
        return self.standing if self.count else self.hp

    @property
    def actions_left(self) -> int:
        return max(0, self.members_in_reach * self.actions - self.acted)

    @property
    def usual_tactic(self) -> str:
        """Their own tactic, or by default `sharp` for a player's character and else `random`."""
        return self.tactics or (SHARP if self.player else RANDOM)

    @property
    def due(self) -> bool:
        """Whether they are waiting outside the fight, with a set round in which to arrive."""
        return bool(self.waiting and self.arrives and self.members_up)

    @property
    def home_side(self) -> str:
        """Their own side, ignoring any condition that makes them fight for another."""
        return next((each.home for each in self.conditions if each.side), self.side)

    def with_conditions(self, conditions: Iterable[Condition]) -> Self:
        """Return a copy with these conditions, on the side that the latest of them names.

        If no condition names a side, the copy is on its home side.
        """
        home = self.home_side
        kept = tuple(evolve(each, home=home) if each.side else each for each in conditions)
        side = next((each.side for each in reversed(kept) if each.side), home)
        return evolve(self, conditions=kept, side=side)

    def without_secret_conditions(self) -> Self:
        if not any(each.secret for each in self.conditions):
            return self
        return self.with_conditions(each for each in self.conditions if not each.secret)

    @property
    def diverted_damage(self) -> tuple[int, str]:
        """How much damage came off something other than hit points, and that thing's name."""
        return 0, ""

    def as_attack_profile(self) -> Self:
        """Return a copy with only what affects an attack, so that alike combatants are equal."""
        size: Any = {"count": GROUP, "standing": GROUP} if self.count else {"hp": 1, "max_hp": 1}
        return evolve(with_fields_reset(self, NO_BEARING), **size)

    def shielded(self, damage: int) -> tuple[Self, int]:
        """Take damage off extra hit points. Return the new state and the damage left over."""
        if not (lost := min(damage, self.extra_hp)):
            return self, damage
        return evolve(self, extra_hp=self.extra_hp - lost), damage - lost


C = TypeVar("C", bound=Combatant, default=Combatant, covariant=True)
