"""A *frame* is one moment of a fight, as the JSON that the page draws. It holds no secret."""

from collections.abc import Sequence

from tracker.model.keys import Table
from tracker.views.players import crowd
from tracker.views.players.model import Army, Board, News, Row, Scene

# How many rows can be read at a glance, and how many can be read on a television at all.
COMFORTABLE_ROWS, MAX_ROWS = 12, 42
MAX_LINES = 8  # that the live page shows for one command


def row_json(who: Row) -> Table:
    """Return a row as JSON. Empty values are left out, to keep replays small."""
    table = {
        "name": who.name,
        "side": who.side,
        "symbol": who.badge.symbol,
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


def army_json(army: Army) -> Table:
    figures = {name: getattr(army, name) for name in ("name", "standing", "fled", "size", "losses")}
    return figures | {"symbol": army.badge.symbol, "colour": army.badge.role}


class Frame:
    """A board's rows once a crowd is folded. The page refers to each row by its index."""

    def __init__(self, board: Board) -> None:
        self.rows, left_out = crowd.fit_rows(board, COMFORTABLE_ROWS, MAX_ROWS)
        self._board = board
        self._indexes: dict[int | None, int] = {
            key: at for at, who in enumerate(self.rows) for key in (who.key, *who.folded)
        }
        self.head: Table = {
            "round": board.round,
            "phase": board.phase,
            "headline": board.headline,
            "now": self._indexes.get(board.now),
            "next": self._indexes.get(board.next),
            "more": left_out,
        }
        if board.armies:
            self.head["armies"] = list(map(army_json, board.armies))

    def news(self, lines: Sequence[News]) -> list[Table]:
        return [
            {"text": line.text, "tone": line.tone + " ours" * self._board.is_about_party(line)}
            | {"about": [self._indexes[key] for key in line.about if key in self._indexes]}
            | ({"dice": list(line.dice)} if line.dice else {})
            for line in lines
        ]


def _most_important(lines: Sequence[News], heroes: set[int]) -> list[News]:
    """Return the most important lines in their order. Lines about a hero are always kept."""
    if len(lines) <= MAX_LINES:
        return list(lines)
    own = {at for at, line in enumerate(lines) if not heroes.isdisjoint(line.about)} | {0}
    others = sorted(set(range(len(lines))) - own, key=lambda at: (lines[at].tone != "fall", -at))
    kept = sorted([*own, *others[: max(0, MAX_LINES - 1 - len(own))]])
    more = len(lines) - len(kept)
    return [*(lines[at] for at in kept), *([News(f"And {more:,} more.")] if more else [])]


def live_frame(scene: Scene | None) -> Table:
    """Return the frame that the server sends. It is empty if no fight is open."""
    if not scene:
        return {}
    frame, heroes = Frame(scene.board), {who.key for who in scene.board.rows if who.player}
    return frame.head | {
        "title": scene.board.title,
        "rows": [row_json(who) for who in frame.rows],
        "news": [frame.news(_most_important(lines, heroes)) for lines in scene.news],
    }
