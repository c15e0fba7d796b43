"""The players' screen in a terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from tracker.model.text import printable
from tracker.views import big_letters, lines
from tracker.views.players import battle_picture, crowd
from tracker.views.players.model import Board, News, Row, Scene

MAX_NEWS_LINES = 8  # lines of the log
MIN_HEIGHT_FOR_BATTLE = 24


def draw(scene: Scene, width: int, height: int) -> list[Text]:
    board, latest = scene.board, [line for news in scene.news for line in news]
    head = _turn_banner_lines(board, width)
    if board.armies and height >= MIN_HEIGHT_FOR_BATTLE:
        picture = battle_picture.draw(board.armies, board.round, min(width - 4, 100), height // 5)
        head += [Text(), *(Text("  ") + line for line in picture)]
    room = height - len(head) - 2
    order = _large_rows(board, width, room - 8) if height >= 34 else []
    if not order:
        order = _small_rows(board, width, room - (max(3, room // 3) if room > 8 else 1))
    rule = Text.styled(" " + "─" * (width - 2), "faint")
    return [*head, rule, *order, rule, *_news(board, latest, width, room - len(order))]


def _turn_banner_lines(board: Board, width: int) -> list[Text]:
    number = big_letters.letters(str(board.round)) if board.round else []
    left = max(len(number[0]), 8) + 6 if number else 2
    acting = board.row(board.now)
    name = acting.name if acting else board.headline
    shown = big_letters.letters(name)
    shown = shown if shown and len(shown[0]) <= width - left else []
    under = Text.styled(("  ROUND" if number else "").ljust(left), "dim")
    if name and not shown:
        under.append(f" {lines.fit_name(name, width - left - 11).rstrip()} ", "now").append("  ")
    if acting:
        under.append(f"to act, on phase {board.phase}" if board.phase else "to act", "dim")
    title = "" if board.title == name else board.title
    role = acting.badge.role if acting else "accent"
    return [
        lines.spread(Text(), Text.styled(lines.shorten(title, width - 2) + " ", "dim"), width),
        *(
            Text.assemble(("  " + digits.ljust(left - 2), "bold"), (letters, role))
            for digits, letters in zip_longest(number, shown, fillvalue="")
        ),
        under,
    ]


def _news(board: Board, latest: Sequence[News], width: int, height: int) -> list[Text]:
    """Return the latest news, in large letters if they fit, above the news before it."""
    found: list[Text] = []
    for line in reversed(latest[-MAX_NEWS_LINES:]):
        text = printable(line.text)  # drops the Unicode characters that isolate a name
        most = 0 if found else min(2, (height - 1) // big_letters.HEIGHT)
        large = big_letters.wrapped(text, width - 4, most)
        role = "dim" if found else lines.role_for(line.tone, board.is_about_party(line))
        found += [Text.styled("  " + row, role) for row in large] or lines.wrap(
            Text.styled("  " + text, role), width, 4
        )
    return found[:height]


def _row_start(board: Board, row: Row) -> Text:
    """Return the start of a row: whether they are up or next, and their side's symbol."""
    turn = "   next " if row.key == board.next else " " * 8, "dim"
    return Text.assemble(
        ("  NOW ▶ ", "accent bold") if row.key == board.now else turn, row.badge.span
    )


def _large_rows(board: Board, width: int, height: int) -> list[Text]:
    """Return names and health in large letters, or nothing unless everyone fits."""
    if not 0 < big_letters.HEIGHT * len(board.rows) <= height:
        return []
    pairs = [
        (big_letters.letters(row.name), big_letters.letters(row.figures or row.health))
        for row in board.rows
    ]
    if not all(name and state for name, state in pairs):
        return []
    left, right = (max(len(each[0]) for each in column) for column in zip(*pairs, strict=True))
    if left + right + 14 > width:
        return []
    found: list[Text] = []
    for row, (name, state) in zip(board.rows, pairs, strict=True):
        spare, words = width - left - right - 20, _health_and_marks(row, health=bool(row.figures))
        beside = words.cell_len <= spare
        meter = _meter(row, min(40, spare)) if spare > 7 else ""
        more = "", meter, words if beside else "", ""
        for line in range(big_letters.HEIGHT):
            found.append(
                Text.assemble(
                    _row_start(board, row) if line == 1 else " " * 10,
                    (name[line].ljust(left + 4), row.badge.role),
                    (state[line].ljust(right + 4), row.tone),
                    more[line],
                )
            )
        if not beside and words.cell_len:
            found.append(Text.assemble(" " * 10, words))
    return found if len(found) <= height else []


def _small_rows(board: Board, width: int, height: int) -> list[Text]:
    everyone, left_out = crowd.fit_rows(board, height, height)
    names = min(width // 3, max((cell_len(row.name) for row in everyone), default=0))
    found: list[Text] = []
    for row in everyone:
        meter = _meter(row, max(8, min(40, (width - names - 10) // 3)))
        if row.figures:
            meter.append(f"{row.figures}  ", "bold")
        name = lines.fit_name(row.name, names) + "  ", f"{row.badge.role} bold"
        found.append(Text.assemble(_row_start(board, row), name, meter, _health_and_marks(row)))
        if height >= 2 * len(everyone):
            found.append(Text())
    if left_out:
        found.append(Text.styled(f"          and {left_out:,} more", "dim"))
    return found


def _meter(row: Row, width: int) -> Text:
    if row.group:
        return lines.pips(row.left, row.most, min(width, row.most), row.tone) + "  "
    return lines.bar(row.left, row.most, width, row.tone) + "  " if row.most else Text()


def _health_and_marks(row: Row, health: bool = True) -> Text:
    in_words = health and (not row.figures or row.tone != "good")
    marks = lines.with_commas((printable(text), role) for text, role in row.marks)
    return Text.assemble((f"{row.health}  " if in_words else "", f"{row.tone} bold"), marks)


def draw_waiting(width: int, height: int) -> list[Text]:
    words = [Text.styled(row, "accent") for row in big_letters.letters("tracker")]
    words += [Text(), Text.styled("Waiting for the game master to open a fight…", "dim")]
    for line in words:
        line.align("center", width)
    return [*[Text()] * ((height - len(words)) // 2), *words]
