"""The top of the GM's screen: the round, whose turn it is, and who is next."""

from collections.abc import Mapping

from rich.text import Text

from tracker.model.fight import Fight
from tracker.rules import round_clock
from tracker.views import lines
from tracker.views.players.model import Badge


def _headline(fight: Fight, badges: Mapping[str, Badge]) -> tuple[str, Text]:
    """Return the banner's main words, such as who is acting, and the line that follows them."""
    if fight.is_over():
        over = outcome.words.upper() if (outcome := fight.outcome()) else "FINISHED"
        return over, Text.styled(f"after round {fight.round}" if fight.round else "", "dim")
    if not fight.acting:
        return ("NOBODY HERE" if fight.round else "NOT STARTED"), Text()
    following = round_clock.up_next(fight)
    if not following:
        return fight.acting.name, Text.assemble(("next: ", "dim"), ("a new round", "bold"))
    badge = badges[following.side]
    return fight.acting.name, Text.assemble(
        ("next: ", "dim"), (following.name, f"{badge.role} bold"), (f" {badge.symbol}", badge.role)
    )


def draw(fight: Fight, badges: Mapping[str, Badge], state: Text, width: int) -> list[Text]:
    """Return the banner. `state` goes in its corner, and says whether the fight is saved."""
    top = lines.spread(Text.styled(f" {fight.title}", "dim"), Text.assemble(state, " "), width)
    words, after = _headline(fight, badges)
    playing = bool(fight.acting) and not fight.is_over()
    clock = f"ROUND {fight.round}"
    if (phase := fight.shown_phase) is not None:
        clock += f" · PHASE {phase}"
    block = f"  {'NOW ▶ ' if playing else ''}{lines.shorten(words, width // 2 - 8)}  "
    now = Text.assemble(" ", (f" {clock} " if playing else "", "chip"), (block, "now"), "  ", after)
    return [top, now]


def draw_title(kind: str, title: str, detail: str, corner: Text, width: int) -> list[Text]:
    """Return the banner of a screen that has no turn to show."""
    words = Text.assemble(" ", (f" {kind} ", "now"), (f" {title}", "bold"), (f"  {detail}", "dim"))
    return [lines.spread(words, Text.assemble(corner, " "), width)]
