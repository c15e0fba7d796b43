"""A fight as an audience sees it. These values hold only what that audience may be shown."""

from collections.abc import Mapping
from typing import Any, NamedTuple

UNHURT = "unhurt"


class Badge(NamedTuple):
    """A side's symbol, and the role that gives its colour."""

    symbol: str
    role: str

    @property
    def span(self) -> tuple[str, str]:
        return f"{self.symbol} ", self.role


class Mark(NamedTuple):
    """A short note on a row, and the role that gives its colour."""

    text: str
    role: str = "accent"


class Row(NamedTuple):
    """One combatant."""

    key: int  # their id, by which news and boards refer to them; it is never sent to a page
    name: str
    series: str  # the name that they share with their copies, or with the rest of their group
    side: str
    badge: Badge
    friend: bool  # they belong to the players' team, whomever they fight for just now
    neutral: bool  # they are in no team
    turned: bool  # they fight for a team that is not their own
    player: bool
    group: bool
    part: bool  # they were split off from a group
    hazard: bool
    object: bool
    status: str  # for the JSON; people read `health` instead
    health: str
    tone: str  # the role that gives their health its colour
    up: bool
    share: float  # how much of their life is left, from 0 to 1, as far as the audience can tell
    left: int  # their hit points or standing members, out of `most`; both are 0 if not shown
    most: int
    conditions: tuple[str, ...]
    marks: tuple[Mark, ...]  # everything else that their row shows, conditions included
    game_marks: tuple[str, ...]  # the text of those marks that come from the game's own rules
    withdrawn: bool  # they have fled or surrendered
    fallen: int  # how many of them have gone down, even if they are up again
    losses: Mapping[int, int]  # how many fell in each round, less any who got up
    down_before: int  # how many of a group were down before this fight
    ran: int  # how many of a group have run away
    taken: int  # the damage that they have taken, or 0 if it is not shown
    details: Mapping[str, Any]  # what the JSON adds for a player's character
    folded: tuple[int, ...] = ()  # in a crowd, the keys of the other copies that it stands for

    @property
    def is_out_of_game(self) -> bool:
        return self.status == "out-of-game"

    @property
    def figures(self) -> str:
        return f"{self.left}/{self.most}" if self.most and not self.group else ""

    @property
    def heads(self) -> int:
        """Return how many people the row stands for, counting those who fell or ran."""
        return self.most + self.ran - self.down_before if self.group else 1


class Army(NamedTuple):
    """One team in a battle, counted in heads."""

    name: str
    badge: Badge
    standing: int
    fled: int  # or surrendered
    size: int  # when the fight began
    losses: tuple[int, ...]  # how many fell in each round so far, less any who got up


class Board(NamedTuple):
    """The fight at one moment. `now` and `next` are row keys.

    The first `placed` rows are in the turn order, and the rest have no turn.
    """

    title: str
    begun: bool
    round: int
    phase: int | None  # in a game that has phases
    finished: bool
    result: str  # empty until it is decided
    now: int | None
    next: int | None
    rows: tuple[Row, ...]
    placed: int
    strengths: Mapping[str, float]  # by side
    armies: tuple[Army, ...] = ()  # only in a battle

    def row(self, key: int | None) -> Row | None:
        return next((row for row in self.rows if row.key == key), None)

    def is_about_party(self, news: "News") -> bool:
        return any(row.friend for row in self.rows if row.key in news.about)

    @property
    def headline(self) -> str:
        """Return what is shown in place of the acting combatant's name when nobody is acting."""
        if not self.begun:
            return "The party"
        return self.result or ("The end" if self.finished else "" if self.round else "Get ready")


class News(NamedTuple):
    """One line of the log."""

    text: str
    tone: str = "plain"
    about: tuple[int, ...] = ()  # the keys of those to whom it happened
    source: str = ""  # the name of whoever made the attack
    dice: tuple[str, ...] = ()  # the working of its rolls, in the GM's export only


class Scene(NamedTuple):
    """A board, with the news of the last few commands. The latest is last."""

    board: Board
    news: tuple[tuple[News, ...], ...]


class Step(NamedTuple):
    """The result of a command that the audience could see. Number 0 is the start."""

    number: int
    board: Board
    news: tuple[News, ...] = ()
    memorable: bool = False  # worth telling in a recap, as a blast or a spell is
    chronicled: tuple[News, ...] = ()  # what a campaign's chronicle keeps of it
    new_session: bool = False


class Story(NamedTuple):
    """A whole fight, or the time between two."""

    steps: tuple[Step, ...]
    everyone: tuple[Row, ...]  # at the end, with those who have left
    is_fight: bool
    gm_summary: str = ""  # only in the GM's export, where it replaces the recap

    @property
    def ending(self) -> Board:
        return self.steps[-1].board


class Passage(NamedTuple):
    """A heading with its paragraphs and lists, and the fight that they describe, if any."""

    heading: str
    blocks: list[str | list[str]]
    fight: Story | None = None


class Chronicle(NamedTuple):
    """What is exported: passages, grouped under the headings of their game sessions."""

    title: str
    sessions: Mapping[str, list[Passage]]
    for_gm: bool = False
