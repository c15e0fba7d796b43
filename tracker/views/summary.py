"""How a fight went: its rounds, the damage dealt and taken, and who fell."""

from collections.abc import Sequence

from attrs import frozen
from rich.cells import cell_len

from tracker.core.fight.combatant import Combatant
from tracker.core.fight.history import History
from tracker.core.play.engine import verdict, vocabulary
from tracker.core.text import counted, listed
from tracker.views import lines, roster
from tracker.views.lines import Line
from tracker.views.players import Projection, Seen


@frozen
class Summary:
    sentences: list[str]
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def _fallen(everyone: Sequence[Combatant | Seen]) -> str:
    names = [
        f"{who.name} ({who.count - who.standing:,} of {who.count:,})" if who.count else who.name
        for who in everyone
        if who.standing < who.count or who.fell
    ]
    return f"Fell: {listed(names)}." if names else "Nobody fell."


def _result(history: History) -> str:
    if not history.fight.contested():
        return verdict(history.fight)
    # Rest wakes the losers, but the win stands unless the fighting goes on.
    fighting = {verb.name for verb in vocabulary(history.fight.system).values() if verb.fighting}
    for step in reversed(range(history.cursor)):
        verb = history.events[step].command.removeprefix("force ").partition(" ")[0]
        if verb in fighting:
            break
        if verb in ("rest", "day") and not (before := history.at(step)).contested():
            return verdict(before)
    return "The fight is undecided."


def of(history: History) -> Summary:
    fight = history.fight
    everyone = [who for who in (*fight, *fight.departed.values()) if not who.waiting]
    rows: list[tuple[str, ...]] = [
        (
            who.name,
            who.side,
            f"{who.dealt:,}",
            f"{who.taken:,}",
            roster.figures(who),
            who.state,
        )
        for who in everyone
    ]
    sentences = [
        f"{_result(history)} {counted(fight.round, 'round')}.",
        _fallen([who for who in everyone if not who.object]),
    ]
    return Summary(sentences, ("Name", "Side", "Dealt", "Taken", "Left", "State"), rows)


def for_players(view: Projection) -> Summary:
    """Damage dealt is left out: it would give away the foes' hit points."""
    rows: list[tuple[str, ...]] = [
        (
            who.name,
            who.side,
            f"{who.taken:,}" * who.player,
            f"{who.hp}/{who.max_hp}" * bool(who.max_hp),
            who.health,
        )
        for who in view.everyone
    ]
    return Summary(
        [f"{counted(view.round, 'round')}.", _fallen(view.everyone)],
        ("Name", "Side", "Taken", "Left", "State"),
        rows,
    )


def as_lines(summary: Summary, cells: int) -> list[Line]:
    table = [summary.header, *summary.rows]
    widths = [min(24, max(map(cell_len, column))) for column in zip(*table, strict=True)]
    numeric = [title in ("Dealt", "Taken", "Left") for title in summary.header]
    found = [line for text in summary.sentences for line in lines.wrap([(text, "bold")], cells)]
    found.append([])
    for row in table:
        texts = (
            text.rjust(width) if right else lines.fit_name(text, width)
            for text, width, right in zip(row, widths, numeric, strict=True)
        )
        found.append([("  ".join(texts), "dim" if row is summary.header else "")])
    return found
