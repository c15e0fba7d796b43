"""The top of the GM's screen: the round, whose turn it is, and who is next."""

from collections.abc import Mapping

from tracker.model.fight import Fight
from tracker.rules import clock
from tracker.views import big_letters, lines
from tracker.views.lines import Line
from tracker.views.sides import Badge


def _now(fight: Fight, badges: Mapping[str, Badge]) -> tuple[str, Line]:
    """The words that matter most, and what follows them."""
    if fight.is_over():
        over = outcome.words.upper() if (outcome := fight.outcome()) else "FINISHED"
        return over, [((f"after round {fight.round}" if fight.round else ""), "dim")]
    if not fight.acting:
        return ("NOBODY HERE" if fight.round else "NOT STARTED"), []
    following = clock.up_next(fight)
    if not following:
        return fight.acting.name, [("next: ", "dim"), ("a new round", "bold")]
    badge = badges[following.side]
    return fight.acting.name, [
        ("next: ", "dim"),
        (following.name, f"{badge.role} bold"),
        (f" {badge.mark}", badge.role),
    ]


def draw(
    fight: Fight, badges: Mapping[str, Badge], state: Line, cells: int, rows: int
) -> list[Line]:
    """`state` goes in the corner: saved, not saved, or a replay."""
    top = lines.spread([(f" {fight.title}", "dim")], [*state, (" ", "")], cells)
    words, after = _now(fight, badges)
    playing = bool(fight.acting) and not fight.is_over()
    clock = f"ROUND {fight.round}"
    if (phase := fight.shown_phase) is not None:
        clock += f" · PHASE {phase}"
    block = f"  {'NOW ▶ ' if playing else ''}{lines.shorten(words, cells // 2 - 8)}  "
    now: Line = [
        (" ", ""),
        *([(f" {clock} ", "chip")] if playing else []),
        (block, "now"),
        ("  ", ""),
        *after,
    ]
    if rows < 5:
        return [top, now]
    role = badges[fight.acting.side].role if fight.acting and playing else "accent"
    large = big_letters.letters(words)
    if not large or len(large[0]) > cells - 4:
        return [top, [], now]
    return [top, *([("  " + row, role)] for row in large), now]


def titled(
    kind: str, title: str, detail: str, corner: Line, keys: Line, cells: int, rows: int
) -> list[Line]:
    """The top of a screen that has no turn to show."""
    words = [(" ", ""), (f" {kind} ", "now"), (f" {title}", "bold"), (f"  {detail}", "dim")]
    top = [lines.spread(words, [*corner, (" ", "")], cells), [(" ", ""), *keys]]
    return [[], top[0], [], top[1]] if rows > 2 else top
