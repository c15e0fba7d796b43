"""Searches for the number of foes, or the hit points, that give the players a wanted chance."""

from collections.abc import Iterator
from random import Random

from tracker.engine import runner
from tracker.forecast import simulation
from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.events import apply
from tracker.model.fight import Fight
from tracker.model.forecast_results import Tuning
from tracker.model.refusal import CancelCheck, Refusal
from tracker.model.text import series_name
from tracker.rules.tactics import TacticsBySide

ROUGH_SECONDS, FINE_SECONDS = 0.03, 0.2  # the seconds to spend on one forecast
NEAR_ENOUGH = 0.03  # a chance this close to the wanted one counts as reaching it
MAX_FINE_FORECASTS = 8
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
        return Command("set", {"name": (who.id,)}, keys={key: str(value)})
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
        key, value, most = "count", who.count, limits.TUNED_COUNT
    else:
        key, value, most = "hp", who.max_hp, limits.TUNED_HP
    chances: dict[int, float] = {}

    def win_chance(value: int, seconds: float) -> float:
        command = command_for_value(fight, who, key, value)
        tried = apply(fight, runner.perform(fight, command, Random(0))) if command else fight
        *_, found = simulation.run(tried, None, seed, check_cancelled, seconds, tactics, anew)
        return found.win(side)

    def fine_chance(value: int, seconds: float = FINE_SECONDS) -> float:
        """Like `win_chance`, but the result is kept in `chances` and never worked out twice."""
        if value not in chances:
            chances[value] = win_chance(value, seconds)
        return chances[value]

    def needs_more(chance: float) -> bool:
        return chance < wanted if teams.together(who.side, side) else chance > wanted

    # A binary search on rough forecasts, which doubles the value until it has an upper bound.
    low, high, value = 0, most + 1, min(most, value)
    while high - low > max(1, low // 16):
        chance = win_chance(value, ROUGH_SECONDS)
        yield Tuning(name, key, side, wanted, value, {value: chance}, searching=True)
        low, high = (value, high) if needs_more(chance) else (low, value)
        value = min(most, 2 * low) if high > most else (low + high) // 2
    # Rough forecasts can mislead, so take small steps with fine ones until the target is passed.
    value, step, directions = max(1, low), max(1, low // 16), set[int]()
    while len(directions) < 2 and value not in chances and len(chances) < MAX_FINE_FORECASTS:
        directions.add(direction := 1 if needs_more(fine_chance(value)) else -1)
        value = max(1, min(most, value + direction * step * (1 + len(chances) // 3)))
    if len(directions) == 2:  # the target lies between the last two values, so interpolate
        (one, here), (other, there) = list(chances.items())[-2:]
        fine_chance(round(one + (other - one) * (wanted - here) / (there - here)))
    best = min(chances, key=lambda each: abs(chances[each] - wanted))
    reached = len(directions) == 2 or abs(chances[best] - wanted) <= NEAR_ENOUGH
    curve = {best: chances[best]}
    yield Tuning(name, key, side, wanted, best, curve, reached)
    for steps in sorted(range(-CURVE_EACH_WAY, CURVE_EACH_WAY + 1), key=abs) if reached else ():
        if 1 <= (value := best + steps * max(1, best // 6)) <= most and steps:
            curve = curve | {value: fine_chance(value, FINE_SECONDS / 2)}
            yield Tuning(name, key, side, wanted, best, curve, reached)
