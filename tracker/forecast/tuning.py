"""The number of some foes, or the hit points of one, that gives the players a chosen chance."""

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
from tracker.model.refusal import Refusal
from tracker.model.text import series_name
from tracker.rules.tactics import Chosen

ROUGH, FINE = 0.03, 0.2  # seconds' worth of fights
NEAR_ENOUGH = 0.03
MOST_WALKED = 8
CURVE_EACH_WAY = 2


def _series(fight: Fight, who: Combatant) -> list[int]:
    return [each.id for each in fight if series_name(each.name) == series_name(who.name)]


def subject(fight: Fight, words: str) -> tuple[Combatant, bool]:
    """Whom a name, or a series such as `Guard*`, stands for; and whether it is a series."""
    those = fight.find_all(words) if words.strip().endswith("*") else [fight.find(words)]
    return those[0], len(those) > 1


def change(fight: Fight, who: Combatant, key: str, value: int) -> Command | None:
    """What brings the fight to this value, if it is not there already."""
    if key != "copies":
        return Command("set", {"name": (who.id,)}, keys={key: str(value)})
    series = _series(fight, who)
    # Even with no more copies, a number that was rolled has to become a fixed one.
    if value > len(series) or (value == len(series) and who.copies):
        return Command("duplicate", {"name": (who.id,)}, {"copies": value - len(series)})
    return Command("remove", {"name": tuple(series[value:])}) if series[value:] else None


def run(
    fight: Fight,
    who: Combatant,
    wanted: float,
    seed: int,
    pulse: simulation.Pause = lambda: None,
    tactics: Chosen | None = None,
    copies: bool = False,
    anew: bool = False,
) -> Iterator[Tuning]:
    """Yields each guess, then the answer, and that again as the curve around it fills in.

    With `copies`, it is the number in `who`'s series that changes. `anew` is as for a forecast.
    """
    teams = fight.teams
    if not teams.contends(who) or not fight.contested():
        raise Refusal(f"{who.name} has no part in a fight between two sides. Pick a foe who has.")
    side, name = teams.players, series_name(who.name) if copies else who.name
    if copies:
        key, value, most = "copies", len(_series(fight, who)), limits.TUNED_COPIES
    elif who.count:
        key, value, most = "count", who.count, limits.TUNED_COUNT
    else:
        key, value, most = "hp", who.max_hp, limits.TUNED_HP
    fine: dict[int, float] = {}

    def win(value: int, seconds: float) -> float:
        command = change(fight, who, key, value)
        tried = apply(fight, runner.perform(fight, command, Random(0))) if command else fight
        *_, found = simulation.run(tried, None, seed, pulse, seconds, tactics, anew)
        return found.win(side)

    def needs_more(chance: float) -> bool:
        return chance < wanted if teams.together(who.side, side) else chance > wanted

    # First bracket it, and then halve the bracket.
    low, high, value = 0, most + 1, min(most, value)
    while high - low > max(1, low // 16):
        chance = win(value, ROUGH)
        yield Tuning(name, key, side, wanted, value, {value: chance}, searching=True)
        low, high = (value, high) if needs_more(chance) else (low, value)
        value = min(most, 2 * low) if high > most else (low + high) // 2
    # Rough figures can mislead, so walk with finer ones until they cross the mark.
    value, step, ways = max(1, low), max(1, low // 16), set[int]()
    while len(ways) < 2 and value not in fine and len(fine) < MOST_WALKED:
        fine[value] = win(value, FINE)
        ways.add(way := 1 if needs_more(fine[value]) else -1)
        value = max(1, min(most, value + way * step * (1 + len(fine) // 3)))
    if len(ways) == 2:  # the mark lies between the last two
        (one, here), (other, there) = list(fine.items())[-2:]
        between = round(one + (other - one) * (wanted - here) / (there - here))
        fine[between] = fine[between] if between in fine else win(between, FINE)
    best = min(fine, key=lambda each: abs(fine[each] - wanted))
    reached = len(ways) == 2 or abs(fine[best] - wanted) <= NEAR_ENOUGH
    curve = {best: fine[best]}
    yield Tuning(name, key, side, wanted, best, curve, reached)
    for steps in sorted(range(-CURVE_EACH_WAY, CURVE_EACH_WAY + 1), key=abs) if reached else ():
        if 1 <= (value := best + steps * max(1, best // 6)) <= most and steps:
            curve = {**curve, value: fine[value] if value in fine else win(value, FINE / 2)}
            yield Tuning(name, key, side, wanted, best, curve, reached)
