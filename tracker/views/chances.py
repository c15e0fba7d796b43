"""Odds and forecasts in words."""

from rich.cells import cell_len

from tracker.core.dice.rolls import Call
from tracker.core.fight.combatant import Combatant
from tracker.core.fight.state import Fight
from tracker.core.forecast_results import Forecast
from tracker.core.keys import Table
from tracker.core.rules.attack import Attack, Odds
from tracker.views import charts, lines
from tracker.views.lines import Line
from tracker.views.sides import Badge, badges

ASSUMPTIONS = (
    "Assumes that each attack goes at a random standing enemy, with the first weapon allowed. "
    "Effects, morale and waves that are due count. Left out: healing, tricks, escapes, what a "
    "hazard does, and reinforcements that have no round."
)


def percent(share: float) -> str:
    """Never 0% or 100% for something that can still happen."""
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def dice_words(call: Call) -> str:
    pool = call.pool
    dice = f"up to {pool}" if call.choice else pool.instruction if pool.highest else "none"
    return " · ".join([dice, *pool.reasons])


def odds_line(odds: Odds, plan: Attack) -> Line:
    line = [
        (percent(odds.hit), "accent bold"),
        (" to hit", "dim"),
        (" · ", "dim"),
        (f"{odds.mean_damage:.1f}", "accent bold"),
        (" mean damage · ", "dim"),
        (percent(odds.drop), "accent bold"),
        (" to drop", "dim"),
    ]
    if plan.effect:
        takes = percent(odds.at_least(plan.aim.options.number("needs", 1)))
        line += [(" · ", "dim"), (takes, "accent bold"), (f" {plan.effect}", "dim")]
    return line


def heroes(fight: Fight) -> list[Combatant]:
    """The players' characters; with none, the named ones on the first side."""
    named = [who for who in fight if who.takes_turns and not who.count]
    side = next((who.side for who in fight if who.side == "heroes"), named[0].side if named else "")
    return [who for who in named if who.player] or [who for who in named if who.side == side]


def as_json(fight: Fight, forecast: Forecast) -> Table:
    results = forecast.results
    return {
        "fights": forecast.fights,
        "wins": {side: forecast.share(results.wins[side]) for side in forecast.sides},
        "draws": forecast.share(forecast.draws),
        "mean_rounds": forecast.mean_rounds,
        "seconds": forecast.seconds,
        "margins": {side: forecast.margin(results.wins[side]) for side in forecast.sides},
        "down": {
            who.name: forecast.share(results.down[who.id]) for who in fight if who.takes_turns
        },
        "rounds": {str(n): forecast.share(count) for n, count in sorted(results.rounds.items())},
    }


def headline(fight: Fight, forecast: Forecast) -> Line:
    """Such as: heroes win 78%; Korra goes down 31%."""
    results, ours = forecast.results, heroes(fight)
    side = ours[0].side if ours else max(forecast.sides, key=lambda side: results.wins[side])
    line = [(f"{side} win {percent(forecast.share(results.wins[side]))}", "accent bold")]
    for who in sorted(ours, key=lambda who: -results.down[who.id])[:6]:
        line.append((f"; {who.name} goes down {percent(forecast.share(results.down[who.id]))}", ""))
    return [*line, (f"; about {forecast.mean_rounds:.1f} rounds", "dim")]


def as_lines(fight: Fight, forecast: Forecast, cells: int, chart_rows: int) -> list[Line]:
    results, ours = forecast.results, heroes(fight)
    marks = badges(fight)
    wins = [(side, marks[side], results.wins[side]) for side in forecast.sides]
    wins += [("a draw", Badge(" ", "dim"), forecast.draws)] if forecast.draws else []
    downs = [(who.name, marks[who.side], results.down[who.id]) for who in ours]
    names = min(20, max((cell_len(name) for name, _, _ in wins + downs), default=0))

    def bars(title: str, counts: list[tuple[str, Badge, int]], role: str) -> list[Line]:
        return [
            [
                (f"{'' if index else title:<11}", "bold"),
                (f"{badge.mark} ", badge.role),
                (lines.fit(name, names) + " ", badge.role),
                *lines.bar(count, forecast.fights, max(5, min(50, cells - names - 30)), role),
                (f"{forecast.share(count):>7.1%}", "bold"),
                (f" ± {100 * forecast.margin(count):.1f}", "dim"),
            ]
            for index, (name, badge, count) in enumerate(counts)
        ]

    shares = {rounds: forecast.share(count) for rounds, count in results.rounds.items()}
    method = f"{forecast.fights:,} fights; ± is the 95% margin of error. {ASSUMPTIONS}"
    return [
        *bars("Wins", wins, "good"),
        [],
        *bars("Goes down", downs, "bad"),
        *([[]] if downs else []),
        [
            ("Rounds     ", "bold"),
            (f"{forecast.mean_rounds:.1f} on average", ""),
            ((", counting this one" if fight.round else ""), "dim"),
        ],
        *([(" " * 11, ""), *line] for line in charts.histogram(shares, cells - 11, chart_rows)),
        [],
        *lines.wrap([(method, "dim")], cells),
    ]
