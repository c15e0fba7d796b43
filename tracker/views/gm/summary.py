"""How a fight went: its rounds, the damage dealt and taken, and who fell."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from tracker.engine.runner import describe_result
from tracker.model import armies
from tracker.model.combatant import Combatant, Status
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.text import join_words, series_name, with_count
from tracker.views import battle, lines, rows
from tracker.views.gm import roster
from tracker.views.players import recap
from tracker.views.players.model import Badge
from tracker.views.sides import badges

HEADER = ("Name", "Side", "Dealt", "Taken", "Left", "State")


class Summary(NamedTuple):
    sentences: list[str]
    rows: list[tuple[str, ...]]
    badges: Mapping[str, Badge]


def _who_fell(fight: Fight) -> str:
    return recap.who_fell(rows.for_gm(fight, _participants(fight)))


def _losses_by_side(fight: Fight) -> list[str]:
    """Return a sentence for each side of a battle."""
    by_side, found = defaultdict[str, list[Combatant]](list), []
    for who in chain.from_iterable(armies.armies(fight)):
        by_side[who.home_side].append(who)
    # A side that goes over as a whole keeps its name, and so its own figures.
    defectors = [who for who in fight if who.fell_for and not who.went_over]
    for side, members in by_side.items():
        army = battle.count(fight, members, side, badges(fight)[side], defectors)
        fled = f", and {army.fled:,} fled or gave up" if army.fled else ""
        found.append(
            f"Of {side}, {army.size - army.standing - army.fled:,} of {army.size:,} fell{fled}."
        )
    return found


def _diverted(everyone: Sequence[Combatant]) -> list[str]:
    """Return a sentence on damage that came off something other than hit points, if any did."""
    diverted = [(who.name, *who.diverted_damage) for who in everyone if who.diverted_damage[0]]
    amounts = join_words([f"{name} ({amount:,})" for name, amount, _ in diverted])
    return [f"Of the damage taken, this came off {diverted[0][2]}: {amounts}."] if diverted else []


def _corrections(history: History) -> list[str]:
    steps = [
        str(number)
        for number, event in enumerate(history.story, 1)
        if event.fate in ("amended", "dropped")
    ]
    return [f"Corrected afterwards: step {join_words(steps)}."] if steps else []


def _participants(fight: Fight) -> list[Combatant]:
    return [who for who in fight.everyone() if not who.waiting and not who.hazard]


def departures(fight: Fight) -> list[str]:
    """Return a sentence for each hero who died, and for each combatant who fled or gave up."""
    dead = (who for who in fight if who.player and who.fell and who.status is Status.OUT_OF_GAME)
    found = [f"{who.name}{who.status_phrase}." for who in dead]
    for status in dict.fromkeys(who.status for who in fight if who.status.is_withdrawn):
        for who, *copies in armies.by_series(it for it in fight if it.status is status):
            name = f"{series_name(who.name)} ({1 + len(copies):,})" if copies else who.name
            found.append(f"{name}{who.status_phrase}.")
    return found


def in_brief(fight: Fight) -> list[str]:
    """Return the sentences that say who won, who got away and who fell."""
    words = outcome.words.capitalize() if (outcome := fight.outcome()) else "Undecided"
    return [
        f"{words} after {with_count(fight.round, 'round')}." if fight.round else f"{words}.",
        *departures(fight),
        _who_fell(fight),
    ]


def summarise(history: History) -> Summary:
    fight = history.fight
    everyone = _participants(fight)
    table: list[tuple[str, ...]] = []
    for who in everyone:
        # A group is measured in members, so its totals would say nothing.
        totals = ("", "") if who.count else (f"{who.dealt:,}", f"{who.taken:,}")
        table.append((who.name, who.side, *totals, roster.figures(who), who.state))
    undecided = not fight.outcome() and fight.is_contested()
    result = "The fight is undecided." if undecided else describe_result(fight)
    sentences = [
        f"{result} {with_count(fight.round, 'round')}.",
        *_losses_by_side(fight),
        _who_fell(fight),
        *_diverted(everyone),
        *_corrections(history),
    ]
    return Summary(sentences, table, badges(fight))


def as_lines(summary: Summary, width: int) -> list[Text]:
    table = [HEADER, *summary.rows]
    widths = [min(24, max(map(cell_len, column))) for column in zip(*table, strict=True)]
    numeric = [title in ("Dealt", "Taken", "Left") for title in HEADER]
    sentences = (Text.styled(text, "bold") for text in summary.sentences)
    found = [*(line for each in sentences for line in lines.wrap(each, width)), Text()]
    for row in table:
        texts = (
            text.rjust(column_width) if right else lines.fit_name(text, column_width)
            for text, column_width, right in zip(row, widths, numeric, strict=True)
        )
        badge = Badge(" ", "dim") if row is HEADER else summary.badges[row[1]]
        name, side, *rest = texts
        figures = "  ".join(rest), "dim" if row is HEADER else ""
        found.append(Text.assemble(badge.span, (f"{name}  {side}  ", badge.role), figures))
    return found
