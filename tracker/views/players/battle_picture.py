"""The picture of a battle in a terminal: each team's strength, and its losses by round."""

from collections.abc import Sequence

from rich.text import Text

from tracker.views import charts, lines
from tracker.views.players.model import Army

MAX_CHART_ROWS = 3
HEADROOM = 1.15  # so that a column does not touch the bar above it
_LABEL = 6  # the width of "round " and "fell  "


def _most_chart_rows(armies: Sequence[Army]) -> int:
    return MAX_CHART_ROWS if any(any(army.losses) for army in armies) else 0


def heights(armies: Sequence[Army], round: int) -> list[int]:
    """Return the heights that the picture can have, the tallest first."""
    if not round:
        return [2 * len(armies), len(armies)]
    charted = ((3 + rows) * len(armies) + 1 for rows in range(_most_chart_rows(armies), -1, -1))
    return [*charted, len(armies) + 1]


def draw(armies: Sequence[Army], round: int, width: int, height: int) -> list[Text]:
    """All bars have one scale, and so have all charts, so that the teams can be compared."""
    if not armies:
        return []
    if height < heights(armies, round)[-2]:
        return _one_line_each(armies, round, width)
    cell, count = _cell_width(armies, round), len(armies[0].losses)
    cell = max(cell, min(6, (width - _LABEL) // max(1, count)))
    shown = min(count, (width - _LABEL) // cell)
    chart_rows = min(_most_chart_rows(armies), (height - 1) // len(armies) - 3)
    worst, found = max((it for army in armies for it in army.losses), default=0), []
    for army in armies:
        fled = f", {army.fled:,} fled" if army.fled else ""
        figures = Text.assemble((f"{army.standing:,}", "bold"), (f" of {army.size:,}{fled}", "dim"))
        name = lines.shorten(army.name, max(4, width - figures.cell_len - 3))
        title = Text.assemble(army.badge.span, (name, f"{army.badge.role} bold"))
        found += [lines.spread(title, figures, width), _bar(army, armies, width)]
        losses = army.losses[count - shown :]
        columns = [it for fallen in losses for it in (0, *[max(0, fallen)] * (cell - 1))]
        found += (
            Text.styled(" " * _LABEL + row, army.badge.role)
            for row in charts.columns(columns, worst * HEADROOM, chart_rows)
        )
        if round:
            found.append(Text.assemble(("fell".ljust(_LABEL), "dim"), _losses(losses, cell)))
    return (
        [*found, Text.styled("round".ljust(_LABEL) + _rounds(round, shown, cell), "dim")]
        if round
        else found
    )


def _one_line_each(armies: Sequence[Army], round: int, width: int) -> list[Text]:
    figures = [f"{army.standing:,}/{army.size:,}" for army in armies]
    digits, cell = max(map(len, figures)) + 1, _cell_width(armies, round)
    names = min(width // 5, max(len(army.name) for army in armies)) if width >= 40 else 0
    shown = min(len(armies[0].losses), (width - names - digits - 9) // cell)
    bar = min(30, width - names - digits - 3 - shown * cell)
    found = [
        Text.assemble(
            army.badge.span,
            (
                lines.fit(army.name.partition(", ")[0], names) + " " if names else " ",
                army.badge.role,
            ),
            lines.shaded(_bar(army, armies, bar), "", bar),
            (figure.rjust(digits), "bold"),
            _losses(army.losses[len(army.losses) - shown :], cell),
        )
        for army, figure in zip(armies, figures, strict=True)
    ]
    heading = "fell in round".rjust(3 + names + bar + digits) + _rounds(round, shown, cell)
    return [Text.styled(heading, "dim"), *found] if round else found


def _bar(army: Army, armies: Sequence[Army], width: int) -> Text:
    length = max(1, round(width * army.size / max(1, *(it.size for it in armies))))
    return lines.bar(army.standing, army.size, length, army.badge.role)


def _in_round(fallen: int) -> str:
    """In a round in which more got up than fell, the number has a plus."""
    return f"+{-fallen:,}" if fallen < 0 else f"{fallen:,}" if fallen else "·"


def _cell_width(armies: Sequence[Army], round: int) -> int:
    texts = (_in_round(fallen) for army in armies for fallen in army.losses)
    return 1 + max(2, len(str(round)), *map(len, texts))


def _losses(losses: Sequence[int], cell: int) -> Text:
    return Text.assemble(*((_in_round(it).rjust(cell), "" if it else "dim") for it in losses))


def _rounds(round: int, shown: int, cell: int) -> str:
    return "".join(str(it).rjust(cell) for it in range(round + 1 - shown, round + 1))
