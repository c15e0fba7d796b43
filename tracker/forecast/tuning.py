"""Searches for the number of foes, or the hit points, that give the players a wanted chance."""

import math
import time
from collections.abc import Iterator
from random import Random

from tracker.engine import runner
from tracker.forecast import simulation
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.events import apply
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast, Tuning
from tracker.model.refusal import CancelCheck, Refusal
from tracker.model.text import series_name
from tracker.rules.tactics import TacticsBySide

ROUGH_SECONDS, FINE_SECONDS = 0.03, 0.2  # the seconds to spend on one forecast
NEAR_ENOUGH = 0.03  # a chance this close to the wanted one counts as reaching it
PRECISION = 0.007  # and one this close ends the search
CERTAIN = 0.01  # a chance this close to 0 or 1 says nothing of how far off the value is
MAX_FINE_FORECASTS = 8
SEARCH_SECONDS, CURVE_SECONDS = 12, 4  # after these, the search and its curve are cut short
CURVE_EACH_WAY = 2  # how many other values are shown on each side of the answer


def _ids_of_copies(fight: Fight, who: Combatant) -> list[int]:
    return [each.id for each in fight if series_name(each.name) == series_name(who.name)]


def find_subject(fight: Fight, words: str) -> tuple[Combatant, bool]:
    """Return whom a name, or a series such as `Guard*`, means, and whether there are several."""
    combatants = fight.find_all(words) if words.strip().endswith("*") else [fight.find(words)]
    return combatants[0], len(combatants) > 1


def command_for_value(fight: Fight, who: Combatant, key: str, value: int) -> Command | None:
    """Return the command that gives `key` this value, or None if no command is needed."""
    if key != "copies":
        keys = {key: str(value)}
        if who.breaks_at:  # an army that broke at half its number still does
            size = who.count or who.max_hp
            scaled = who.breaks_at * value // size if who.breaks_at < size else value // 2
            keys["breaks_at"] = str(max(1, scaled))  # with 0, they would never break again
        return Command("set", {"name": (who.id,)}, keys=keys)
    series = _ids_of_copies(fight, who)
    # Even with no more copies, a number that was rolled has to become a fixed one.
    if value > len(series) or (value == len(series) and who.copies):
        return Command("duplicate", {"name": (who.id,)}, {"copies": value - len(series)})
    return Command("remove", {"name": tuple(series[value:])}) if series[value:] else None


def run(
    fight: Fight,
    who: Combatant,
    wanted: float,
    seed: int,
    check_cancelled: CancelCheck = lambda: None,
    tactics: TacticsBySide | None = None,
    copies: bool = False,
    anew: bool = False,
) -> Iterator[Tuning]:
    """Yield each guess, then the answer, and then the answer again as nearby values are added.

    With `copies`, it is the number in `who`'s series that changes. `anew` is as for a forecast.
    """
    teams = fight.teams
    if not teams.is_contender(who) or not fight.is_contested():
        raise Refusal(f"{who.name} has no part in a fight between two sides. Pick a foe who has.")
    side, name = teams.players, series_name(who.name) if copies else who.name
    if copies:
        key, value, most = "copies", len(_ids_of_copies(fight, who)), limits.TUNED_COPIES
    elif who.count:
        key, value, most = "count", who.count, limits.GROUP
    else:
        key, value, most = "hp", who.max_hp, limits.TUNED_HP

    def forecast(value: int, seconds: float) -> Forecast:
        command = command_for_value(fight, who, key, value)
        tried = apply(fight, runner.perform(fight, command, Random(0))) if command else fight
        *_, found = simulation.run(tried, None, seed, check_cancelled, seconds, tactics, anew)
        return found

    search, started = _Search(wanted, teams.together(who.side, side), most), time.thread_time()
    step: tuple[int, bool] | None = min(most, value), False
    while step:
        value, is_fine = step
        found = forecast(value, FINE_SECONDS if is_fine else ROUGH_SECONDS)
        search.add(value, chance := found.win(side), is_fine)
        yield Tuning(name, key, side, wanted, value, {value: chance}, searching=True)
        is_near = abs(chance - wanted) <= max(PRECISION, found.margin(found.results.wins[side]) / 2)
        is_late = time.thread_time() - started > SEARCH_SECONDS
        step = None if is_fine and (is_near or is_late) else search.next_step(is_late)
    chances, best = search.chances, search.best
    reached = all(search.bracket) or abs(chances[best] - wanted) <= NEAR_ENOUGH
    curve = {best: chances[best]}
    if reached and time.thread_time() - started > CURVE_SECONDS:  # show what is known already
        nearest = sorted(chances, key=lambda it: abs(it - best))[: 2 * CURVE_EACH_WAY + 1]
        yield Tuning(name, key, side, wanted, best, {it: chances[it] for it in nearest}, reached)
        return
    yield Tuning(name, key, side, wanted, best, curve, reached)
    for steps in sorted(range(-CURVE_EACH_WAY, CURVE_EACH_WAY + 1), key=abs) if reached else ():
        if 1 <= (value := best + steps * search.spacing) <= most and steps:
            curve = curve | {value: forecast(value, FINE_SECONDS / 2).win(side)}
            yield Tuning(name, key, side, wanted, best, curve, reached)


class _Search:
    """Chooses the values to try. Rough forecasts find two that enclose the wanted chance.

    Fine ones then close in. The log-odds of a win are nearly a straight line in the logarithm of
    the value, so few of those are needed.
    """

    def __init__(self, wanted: float, more_helps: bool, most: int) -> None:
        self._wanted, self._more_helps, self._most = wanted, more_helps, most
        self.chances: dict[int, float] = {}
        self._fine: set[int] = set()

    def add(self, value: int, chance: float, is_fine: bool) -> None:
        self.chances[value] = chance
        if is_fine:
            self._fine.add(value)

    @property
    def best(self) -> int:
        return min(self._fine, key=lambda it: abs(self.chances[it] - self._wanted))

    @property
    def bracket(self) -> tuple[int, int]:
        """The highest value that is too low, and the lowest that is not. 0 means none yet."""
        sign = 1 if self._more_helps else -1
        enough = (it for it, chance in self.chances.items() if sign * (chance - self._wanted) >= 0)
        high = min(enough, default=0)
        return max((it for it in self.chances if it < high or not high), default=0), high

    @property
    def spacing(self) -> int:
        """The distance between the values of the curve. Between armies, a few percent decide."""
        return max(1, min(self.best // 6, round(1.5 * math.sqrt(self.best))))

    def next_step(self, is_late: bool) -> tuple[int, bool] | None:
        """Return the next value, and whether it needs a fine forecast. None ends the search."""
        low, high = self.bracket
        end = low or high
        if not (low and high) and end != (self._most if low else 1):
            factor = 4 if _is_certain(self.chances[end]) else 2
            return min(self._most, low * factor) or max(1, high // factor), is_late
        if low and high - low > 1 and len(self._fine) < MAX_FINE_FORECASTS:
            below, above = self.chances[low], self.chances[high]
            rise = _log_odds(above) - _log_odds(below)
            share = (_log_odds(self._wanted) - _log_odds(below)) / rise if rise else 0.5
            has_no_slope = _is_certain(below) and _is_certain(above)
            share = 0.5 if has_no_slope else min(0.85, max(0.15, share))
            value = round(low * (high / low) ** share)
            return min(high - 1, max(low + 1, value)), is_late or not has_no_slope
        return next(((it, True) for it in (low, high) if it and it not in self._fine), None)


def _is_certain(chance: float) -> bool:
    return not CERTAIN < chance < 1 - CERTAIN


def _log_odds(chance: float) -> float:
    chance = min(1 - CERTAIN / 2, max(CERTAIN / 2, chance))
    return math.log(chance / (1 - chance))
