"""One moment of a fight, as the JSON that the page draws. The page holds no rule and no secret."""

from collections.abc import Sequence

from tracker.model.keys import Table
from tracker.views.players import crowd
from tracker.views.players.model import Board, News, Row, Scene

# So many rows are read at a glance, and so many can be read on a television at all.
COMFORTABLE_ROWS, MOST_ROWS = 12, 42
MOST_LINES = 8  # of one command, on the live page


def row(who: Row) -> Table:
    table = {
        "name": who.name,
        "side": who.side,
        "mark": who.badge.symbol,
        "colour": who.badge.role,
        "health": who.health,
        "tone": who.tone,
        "down": not who.up,
        "player": who.player,
        "figures": who.figures,
        "bar": who.most and str(round(who.share, 3)),
        "marks": who.marks,
    }
    return {key: value for key, value in table.items() if value}


class Frame:
    """A board's rows as they are drawn. The page knows a row by its place among them."""

    def __init__(self, board: Board) -> None:
        self.rows, left_out = crowd.fitted(board, COMFORTABLE_ROWS, MOST_ROWS)
        self._places: dict[int | None, int] = {
            key: at for at, who in enumerate(self.rows) for key in (who.key, *who.folded)
        }
        self.head: Table = {
            "round": board.round,
            "phase": board.phase,
            "headline": board.headline,
            "now": self._places.get(board.now),
            "next": self._places.get(board.next),
            "more": left_out,
        }

    def news(self, lines: Sequence[News]) -> list[Table]:
        return [
            {"text": line.text, "tone": line.tone}
            | {"about": [self._places[key] for key in line.about if key in self._places]}
            | ({"dice": list(line.dice)} if line.dice else {})
            for line in lines
        ]


def _most_pressing(lines: Sequence[News], heroes: set[int]) -> list[News]:
    """Still in their order. What befell a hero is always kept."""
    if len(lines) <= MOST_LINES:
        return list(lines)
    own = {at for at, line in enumerate(lines) if not heroes.isdisjoint(line.about)} | {0}
    others = sorted(set(range(len(lines))) - own, key=lambda at: (lines[at].tone != "fall", -at))
    kept = sorted([*own, *others[: max(0, MOST_LINES - 1 - len(own))]])
    more = len(lines) - len(kept)
    return [*(lines[at] for at in kept), *([News(f"And {more:,} more.")] if more else [])]


def live(scene: Scene | None) -> Table:
    if not scene:
        return {}
    frame, heroes = Frame(scene.board), {who.key for who in scene.board.rows if who.player}
    return frame.head | {
        "title": scene.board.title,
        "rows": [row(who) for who in frame.rows],
        "news": [frame.news(_most_pressing(lines, heroes)) for lines in scene.news],
    }
