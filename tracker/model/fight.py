"""The state of a fight, as an immutable value."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Self

from attrs import evolve, field, frozen
from typing_extensions import TypeVar

from tracker.model.combatant import NOBODY, C, Combatant, Condition
from tracker.model.keys import Table, merge_rules
from tracker.model.outcome import Outcome, decide_outcome
from tracker.model.refusal import Refusal, match_name
from tracker.model.sightings import Sightings
from tracker.model.teams import Teams, teams_of
from tracker.model.text import fold_name, quote_briefly, series_name
from tracker.model.turn_order import Place

if TYPE_CHECKING:
    # A fight holds its game, and a game's rules take fights. Only the types form a circle.
    from tracker.rules.system import AnySystem
else:
    AnySystem = Any

SIDE_PREFIX = "side:"

R = TypeVar("R", default=object, covariant=True)


@frozen(kw_only=True)
class Fight(Generic[C, R]):
    system: AnySystem = field(repr=False)
    rules: R = field(repr=False, eq=False)
    house_rules: Mapping[str, Any] = field(factory=dict, eq=False)  # as the file gave them
    tables: Mapping[str, Any] = field(factory=dict, eq=False, repr=False)  # all rules, as stored
    title: str = ""
    combatants: Mapping[int, C] = field(factory=dict)
    sides: Mapping[str, str] = field(factory=dict)  # the file's [sides] table
    pinned: tuple[str, ...] = ()  # the GM's notes that stay on a campaign's screen
    tuned_for: int = 0  # the players' chance of winning that the GM asked for, in percent
    party_conditions: tuple[Condition, ...] = ()  # for the heroes, in a file that has none yet
    round: int = 0
    turn: int = NOBODY
    phase: int = 0  # the initiative count that the round has reached
    order: tuple[Place, ...] = ()
    cut_off: tuple[int, ...] = ()  # ids of those interrupted by a held turn, the latest last
    finished: bool = False
    # These two are kept so that no id or number is used twice, and old log lines keep their names.
    departed: Mapping[int, C] = field(factory=dict)
    former_names: frozenset[str] = frozenset()
    sight: Sightings = field(factory=Sightings, eq=False, repr=False)
    # A rest may revive the losers, but the fight stays won until someone takes another turn.
    won_before_rest: Outcome | None = field(default=None, eq=False)
    # A draft changes its fight's combatants in place, so nothing about them can be cached.
    is_draft: bool = field(default=False, eq=False, repr=False)
    _teams: Teams | None = field(default=None, init=False, eq=False, repr=False)

    def __iter__(self) -> Iterator[C]:
        return iter(self.combatants.values())

    def __getitem__(self, who: int) -> C:
        return self.combatants[who]

    @property
    def acting(self) -> C | None:
        """The combatant whose turn it is."""
        return self.combatants.get(self.turn)

    @property
    def shown_phase(self) -> int | None:
        """The phase number to show, or None if the game has no phases."""
        return self.system.turn_order.phase(self.phase)

    def with_house_rules(self, house: Table) -> Self:
        """Return the same fight with these house rules added."""
        rules, tables = self.system.with_house_rules(house, dict(self.tables))
        return evolve(
            self, rules=rules, tables=tables, house_rules=merge_rules(self.house_rules, house)
        )

    def find(self, name: str) -> C:
        """Return the combatant with this name, start of a name, or tag (`/c`), or refuse."""
        by_name = {each.name: each for each in self}
        if name in by_name:
            return by_name[name]
        if name.startswith("/") and (tagged := self.tagged(name[1:])):
            return tagged
        return by_name[match_name(name, by_name, "combatant")]

    def find_all(self, words: str, fits: Callable[[C], object] = lambda who: True) -> list[C]:
        """Return the combatants meant by a name, a list with commas, `side:foes` or `Guard*`.

        Text that matches a combatant's name is read as that name, even if it looks like one of the
        other forms. A side or a series gives only the combatants who pass `fits`.
        """
        wanted = fold_name(words)
        marked = "," in wanted or wanted.endswith("*") or wanted.startswith(SIDE_PREFIX)
        if not marked or any(fold_name(each.name).startswith(wanted) for each in self):
            return [self.find(words)]
        if "," in words:
            return [who for part in words.split(",") for who in self.find_all(part.strip(), fits)]
        if wanted.startswith(SIDE_PREFIX):
            sides = dict.fromkeys(each.side for each in self)
            side = match_name(words.partition(":")[2], sides, "side")
            combatants = [each for each in self if each.side == side]
        else:
            every = dict.fromkeys(series_name(each.name) for each in self)
            series = match_name(words.strip().removesuffix("*"), every, "series of numbered copies")
            combatants = [each for each in self if series_name(each.name) == series]
        if not (found := list(filter(fits, combatants))):
            raise Refusal(f"Nobody in {quote_briefly(words)} fits this command. Name someone.")
        return found

    def present_or_departed(self, who: int) -> C | None:
        """Return the combatant with this id, even if they have left the fight."""
        return self.combatants.get(who) or self.departed.get(who)

    def everyone(self) -> list[C]:
        """Return all combatants, past and present, except parts that rejoined their group."""
        combatants = (*self, *self.departed.values())
        merged = {part for who in combatants for part in who.merged}
        return [who for who in combatants if who.id not in merged]

    def tagged(self, tag: str) -> C | None:
        return next((each for each in self if each.tag == tag), None)

    def lineup(self) -> list[C]:
        """Return each combatant once: in turn order, then the rest in the order of entry."""
        ids = dict.fromkeys([*(place.who for place in self.order), *self.combatants])
        return [self.combatants[who] for who in ids]

    @property
    def teams(self) -> Teams:
        """The teams. In a draft this loops over all combatants, so read it outside any loop."""
        teams = self._teams or teams_of(self, self.departed.values(), self.sides)
        if not self.is_draft:
            object.__setattr__(self, "_teams", teams)
        return teams

    def enemies(self, of: Combatant) -> list[C]:
        teams = self.teams
        return [each for each in self if teams.is_enemy(each, of)]

    def contenders(self) -> list[C]:
        """Return the combatants that the other teams still have to beat."""
        return list(filter(self.teams.is_contender, self))

    def teams_standing(self) -> list[str]:
        teams = self.teams
        return list(dict.fromkeys(teams.team_of(who.side) for who in self.contenders()))

    def is_contested(self) -> bool:
        """Return whether at least two teams can still fight.

        This is not the opposite of having an `outcome`: when the only opponents left are waiting to
        be called in, nobody can fight and yet nobody has won.
        """
        teams = self.teams
        standing = (teams.team_of(who.side) for who in self if teams.is_contender(who))
        first = next(standing, None)
        return any(team != first for team in standing)

    def is_over(self) -> bool:
        """Return whether the fight was ended or won, so that it is nobody's turn."""
        # `outcome` ignores secret conditions, but one that changes a side keeps the fight going.
        return self.finished or bool(
            self.won_before_rest or (not self.is_contested() and self.outcome())
        )

    def outcome(self) -> Outcome | None:
        """Return who has won, or None while that is undecided."""
        if self.won_before_rest or not (self.round or self.sight.begun):
            return self.won_before_rest
        return decide_outcome(
            self.combatants.values(), self.departed.values(), self.teams, self.finished
        )

    def with_sight(self, earlier: Sightings) -> Self:
        """Return the fight with everyone now visible added to what the players had seen."""
        return evolve(self, sight=earlier.updated(self.combatants.values(), self.departed.values()))


# The fields that most fights leave empty, with their empty values. A save leaves those out.
RARE_FIELDS: Table = {"sides": {}, "pinned": (), "tuned_for": 0, "party_conditions": ()}
# The fields of a fight that an event can change, besides its combatants.
EVENT_FIELDS = ("title", *RARE_FIELDS, "round", "turn", "phase", "order", "cut_off", "finished")
