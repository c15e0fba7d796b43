"""Odds, forecasts and tuning results, as text and as JSON."""

from itertools import islice

from rich.cells import cell_len
from rich.text import Text

from tracker.model import armies
from tracker.model.combatant import RANDOM, SHARP, Combatant
from tracker.model.dice.rolls import Call
from tracker.model.fight import Fight
from tracker.model.forecast_results import Forecast, Tuning
from tracker.model.keys import Table
from tracker.rules.attack import Attack, Odds
from tracker.views import charts, lines
from tracker.views.players.model import Badge
from tracker.views.sides import badges

ASSUMPTIONS = (
    "Unless you set their tactics, players pick the best target and the others attack at "
    "random. Effects, morale and waves that are due count. Left out: healing, tricks, escapes, "
    "what a hazard does, and reinforcements that have no round."
)
MAX_TROOPS = 12
MAX_DRIFT = 7  # percentage points from the tuned chance, past which the GM is warned


def has_drifted(fight: Fight, chance: float) -> bool:
    """Return whether the players' chance is now far from the one that the fight was tuned for."""
    return bool(fight.tuned_for) and abs(100 * chance - fight.tuned_for) > MAX_DRIFT


def percent(share: float) -> str:
    """Return a share as a percentage, which is never 0% or 100% while the outcome is open."""
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def describe_dice(call: Call) -> str:
    """Return the dice that a roll needs, followed by the reasons for them."""
    pool = call.pool
    dice = f"up to {pool}" if call.choice else pool.instruction if pool.highest else "none"
    return " · ".join([dice, *pool.reasons])


def odds_line(odds: Odds, plan: Attack) -> Text:
    """Against a group, damage matters only if it drops a member."""
    parts = [(percent(odds.hit), "to hit")]
    parts += [] if plan.aim.target.count else [(f"{odds.mean_damage:.1f}", "mean damage")]
    parts.append((percent(odds.drop), "to drop"))
    if plan.effect:
        parts.append((percent(odds.at_least(plan.aim.options.number("needs", 1))), plan.effect))
    figures = (
        Text.assemble((figure, "accent bold"), (f" {words}", "dim")) for figure, words in parts
    )
    return Text.styled(" · ", "dim").join(figures)


def heroes(fight: Fight) -> list[Combatant]:
    """Return the players' characters, or if there are none, the named ones on their side."""
    named = [who for who in fight if who.takes_turns and not who.count]
    side = fight.teams.players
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
        "lost": {who.name: forecast.share(results.lost[who.id]) for who in heroes(fight)},
        "spent": {who.name: forecast.share(results.spent[who.id]) for who in heroes(fight)},
        "fallen": {name: losses._asdict() for name, losses in forecast.losses.items()},
        "rounds": {str(n): forecast.share(count) for n, count in sorted(results.rounds.items())},
    }


def cost_line(fight: Fight, forecast: Forecast) -> Text:
    """Return the hit points, and the magic or Power, that the party can expect to lose in all."""
    ours, results = heroes(fight), forecast.results
    lost, spent = (
        forecast.share(sum(sums[who.id] for who in ours)) for sums in (results.lost, results.spent)
    )
    had = sum(max(0, who.hp) for who in ours)
    line = Text.assemble((f"{lost:.0f}", "bold"), f" of {had} hit points")
    if gauges := [gauge for who in ours for gauge in fight.system.gauges(who)[:1]]:
        left = f" of {sum(each.now for each in gauges)} {gauges[0].label}"
        line += Text.assemble(", and ", (f"{spent:.{0 if spent > 9 else 1}f}", "bold"), left)
    return Text.assemble(line, (", on average", "dim"))


def tuning_lines(tuning: Tuning, width: int) -> list[Text]:
    def size(value: int) -> str:
        return f"{value} hp" if tuning.key == "hp" else f"× {value}"

    found = f"{tuning.name} {'at ' if tuning.key == 'hp' else ''}{size(tuning.value)}"
    first = Text.assemble(
        (found, "accent bold"), (f": {tuning.side} win {percent(tuning.win)}.", "bold")
    )
    if tuning.searching:
        return lines.wrap(Text.styled(f"Searching… {first.plain}", "dim"), width)
    if not tuning.reached:
        what = "hit points" if tuning.key == "hp" else "number"
        problem = f"No {what} can reach {tuning.wanted:.0%}. Even with "
        advice = " Tune another foe, or add or remove one."
        return lines.wrap(Text.assemble((problem, "warn bold"), first, advice), width)
    curve = [
        Text.assemble(
            ("▶" if value == tuning.value else " ", "accent bold"),
            (f"{size(value):>8} ", "bold" if value == tuning.value else ""),
            lines.bar(win, 1, max(5, width - 16), "good" if value == tuning.value else "dim"),
            (f"{percent(win):>5}", "bold"),
        )
        for value, win in sorted(tuning.curve.items())
    ]
    return [*lines.wrap(first, width), Text(), *curve]


def tuning_json(tuning: Tuning) -> Table:
    curve = {str(value): win for value, win in sorted(tuning.curve.items())}
    found = {"key": tuning.key, "value": tuning.value, "win": tuning.win}
    return found | {"reached": tuning.reached, "curve": curve}


def headline(fight: Fight, forecast: Forecast) -> Text:
    """Return a forecast on one line, such as "heroes win 78%; Korra goes down 31%"."""
    results, ours = forecast.results, heroes(fight)
    side = fight.teams.players
    line = Text.styled(f"{side} win {percent(forecast.win(side))}", "accent bold")
    if forecast.by_tactic:
        line.append(f" ({percent(forecast.by_tactic[RANDOM])} if they attack at random)", "dim")
    line.append("; ")
    losses, teams = forecast.losses, fight.teams
    friends = (
        (name, rows)
        for name, rows in armies.troops(fight).items()
        if name in losses and teams.together(rows[0].side, side)
    )
    for name, rows in islice(friends, 2):
        line.append(
            f"{losses[name].mean:,.0f} of {sum(it.members_up for it in rows):,} {name} fall; "
        )
    standing = (who for who in ours if who.members_up)
    for who in sorted(standing, key=lambda who: -results.down[who.id])[:6]:
        line.append(f"{who.name} goes down {percent(forecast.share(results.down[who.id]))}; ")
    return Text.assemble(line, (f"about {forecast.mean_rounds:.1f} rounds", "dim"))


def _loss_lines(fight: Fight, forecast: Forecast, names: int, length: int) -> list[Text]:
    """Return a line for each group and series, those of the players' team first."""
    teams, side_badges, losses, found = fight.teams, badges(fight), forecast.losses, list[Text]()
    troops = [(name, rows) for name, rows in armies.troops(fight).items() if name in losses]
    troops.sort(key=lambda troop: not teams.together(troop[1][0].side, teams.players))
    for name, rows in troops[:MAX_TROOPS]:
        (mean, low, high), badge = losses[name], side_badges[rows[0].side]
        size = sum(who.members_up for who in rows)
        of = rows[0].count_dice if rows[0].count_dice and not fight.round else f"{size:,}"
        found.append(
            Text.assemble(
                (f"{'' if found else 'Fall':<11}", "bold"),
                badge.span,
                (lines.fit(name, names) + " ", badge.role),
                lines.bar(mean, max(size, high, 1), length, badge.role),
                (f"{mean:>7,.{0 if mean >= 100 else 1}f}", "bold"),
                (f" of {of}" + (f", {low:,} to {high:,}" if low < high else ""), "dim"),
            )
        )
    if more := len(troops[MAX_TROOPS:]):
        found.append(Text.styled(f"{'':<11}and {more:,} more, which --json lists", "dim"))
    return [*found, Text()] if found else []


def as_lines(fight: Fight, forecast: Forecast, width: int, chart_rows: int) -> list[Text]:
    results, ours = forecast.results, heroes(fight)
    side_badges = badges(fight)
    wins = [(side, side_badges[side], results.wins[side]) for side in forecast.sides]
    wins += [("a draw", Badge(" ", "dim"), forecast.draws)] if forecast.draws else []
    downs = [(who.name, side_badges[who.side], results.down[who.id]) for who in ours]
    labels = (*(name for name, _, _ in wins + downs), *forecast.losses)
    names = min(20, max(map(cell_len, labels), default=0))
    length = max(5, min(50, width - names - (44 if forecast.losses else 30)))

    def bars(title: str, counts: list[tuple[str, Badge, int]], role: str) -> list[Text]:
        return [
            Text.assemble(
                (f"{'' if index else title:<11}", "bold"),
                badge.span,
                (lines.fit(name, names) + " ", badge.role),
                lines.bar(count, forecast.fights, length, role or badge.role),
                (f"{forecast.share(count):>7.1%}", "bold"),
                (f" ± {100 * forecast.margin(count):.1f}", "dim"),
            )
            for index, (name, badge, count) in enumerate(counts)
        ]

    loss_lines = _loss_lines(fight, forecast, names, length)
    shares = {rounds: forecast.share(count) for rounds, count in results.rounds.items()}
    costs = Text.assemble(("Costs      ", "bold"), cost_line(fight, forecast))
    words = {SHARP: "if the players play well", RANDOM: "if they attack at random"}
    tactics = [
        f"{percent(forecast.by_tactic[it])} {words[it]}" for it in words if forecast.by_tactic
    ]
    spread = " The range of those who fall holds in 8 fights of 10." if loss_lines else ""
    method = f"{forecast.fights:,} fights; ± is the 95% margin of error.{spread} {ASSUMPTIONS}"
    return [
        *bars("Wins", wins, ""),
        Text.assemble(("Tactics    ", "bold"), ", ".join(tactics)) if tactics else Text(),
        Text(),
        *loss_lines,
        *bars("Goes down", downs, "bad"),
        *([costs, Text()] if downs else []),
        Text.assemble(
            ("Rounds     ", "bold"),
            f"{forecast.mean_rounds:.1f} on average",
            ((", counting this one" if fight.round else ""), "dim"),
        ),
        *(Text(" " * 11) + line for line in charts.histogram(shares, width - 11, chart_rows)),
        Text(),
        *lines.wrap(Text.styled(method, "dim"), width),
    ]
