"""The result of the latest thing that happened, in a few words for large letters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from rich.text import Text

from tracker.commands.auto import AUTO
from tracker.model import armies
from tracker.model.combatant import Combatant, Status
from tracker.model.events import Event, apply
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.text import series_name
from tracker.views import big_letters

MAX_STEPS_BACK = 400
_FALL = 5  # the greatest weight that a change can have
_HEALTH = frozenset({"hp", "standing", "status", "taken"})


class Result(NamedTuple):
    name: str  # of whom it is about, or empty
    words: str  # what follows the name
    role: str  # "bad" or "good" for the party, or "ink"


class LatestResult:
    """Finds the result to show. It works a step out only once."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._known: tuple[Event | None, Result | None] = None, None

    def get(self) -> Result | None:
        history, fight = self._history, self._history.fight
        if fight.is_over() and (outcome := fight.outcome()):
            won = outcome.winner and fight.teams.together(outcome.winner, fight.teams.players)
            words = f"The {outcome.words}" if outcome.winner else outcome.words.capitalize()
            return Result("", words, "good" if won else "bad")
        for step in range(history.cursor, max(0, history.cursor - MAX_STEPS_BACK), -1):
            event = history.step(step)
            if event.changes(_HEALTH) or any(entry.loud for entry in event.log):
                if event is not self._known[0]:
                    self._known = event, _result_of(history.at(step - 1), event)
                return self._known[1]
        return None


def _result_of(before: Fight, event: Event) -> Result | None:
    """Return the change that matters most. The party's comes before an equal one of a foe's."""
    after, teams, found = apply(before, event), before.teams, []
    for who in (after[it] for it in event.changed if it in after.combatants):
        is_friend = teams.together(who.home_side, teams.players)
        for weight, words, is_harm in _changes(before[who.id], who):
            role = (
                "ink" if not teams.team_of(who.side) else "bad" if is_harm == is_friend else "good"
            )
            found.append(((weight, is_friend), who, Result(who.name, words, role)))
    if event.command.verb == AUTO and (sides := armies.armies(after)):
        found = [it for it in found if it[0][0] == _FALL and _is_news_in_a_battle(it[1])]
        if not found:
            return _losses(before, sides)
    if not found:
        loud = next((entry.loud for entry in event.log if entry.loud), "")
        return Result("", loud[:1].upper() + loud[1:], "ink") if loud else None
    rank, who, result = max(found, key=lambda each: each[0])
    alike = [it for place, it, other in found if place == rank and other.words == result.words]
    if alike[1:] and result.words.startswith(" is "):
        names = f"{who.name} and {alike[1].name}" if len(alike) == 2 else f"{len(alike)} {who.side}"
        return Result(names, " are" + result.words.removeprefix(" is"), result.role)
    return result


def _is_news_in_a_battle(who: Combatant) -> bool:
    """The fall of a hero, a leader, a wall or a whole group is; that of a numbered copy is not."""
    return bool(who.player or who.count or series_name(who.name) == who.name)


def _losses(before: Fight, sides: Sequence[Sequence[Combatant]]) -> Result:
    def fallen(members: Iterable[Combatant]) -> int:
        return max(
            0,
            sum(
                who.members_down - before.combatants.get(who.id, who).members_down
                for who in members
            ),
        )

    ours, theirs = fallen(sides[0]), fallen(chain.from_iterable(sides[1:]))
    return Result("", f"We lost {ours or 'none'}, they lost {theirs or 'none'}", "ink")


def _changes(was: Combatant, now: Combatant) -> Iterator[tuple[int, str, bool]]:
    """Yield each change with its weight, the words to follow the name, and whether it is harm."""
    if was.members_up and not now.members_up:
        yield _FALL, now.status_phrase, True
    elif now.members_up and not was.members_up:
        yield _FALL, now.described_as("back up"), False
    elif was.status is Status.OK and now.status is Status.WOUNDED:
        yield 2, now.status_phrase, True
    for condition in now.conditions[len(was.conditions) :]:
        yield (
            3,
            now.described_as(condition.text),
            not (condition.dice > 0 or condition.cover or condition.heal.highest),
        )
    taken = now.taken - was.taken
    if now.ran > was.ran:
        yield 2, f": {now.ran - was.ran:,} ran", True
    elif now.count and taken > 0:
        fallen = (now.count - now.standing) - (was.count - was.standing)
        words = f": {fallen:,} down, {now.standing:,} left" if fallen else ": none down"
        yield (2 if fallen else 0), words, True
    elif taken > 0:
        yield 1, f" takes {taken:,}", True
    elif (gain := now.life - was.life) > 0:
        yield 1, f": {gain:,} more" if now.count else f" heals {gain:,}", False


@lru_cache(1)
def draw(result: Result, width: int) -> list[Text]:
    """Return it in large letters, shortened if need be, or else as ordinary text."""
    surname = re.fullmatch(r"(?:[A-Z]\S* )+([A-Z][a-z]+)", result.name)
    names = result.name, *(surname.groups() if surname else ())
    short = result.words.partition(", ")[0] if result.name else result.words
    for name, words in product(names, (result.words, short)):
        if large := big_letters.wrapped(name + words, width - 2, 1):
            return [Text(), *(Text.styled(f" {row}", result.role) for row in large)]
    return [Text(), Text(), Text.styled(f" {result.name}{result.words}", f"{result.role} bold")]
