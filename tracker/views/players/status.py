"""The output of `tracker status --players`. Programs rely on the shape of the JSON."""

from typing import Any

from tracker.views.players.model import Board, Row


def _row(row: Row) -> dict[str, Any]:
    table: dict[str, Any] = {"name": row.name, "side": row.side, "status": row.status}
    if row.group:
        table |= {"standing": row.left, "count": row.most}
    table |= {**row.details, "health": row.health, "conditions": list(row.conditions)}
    return table | ({"marks": list(row.game_marks)} if row.game_marks else {})


def as_json(board: Board) -> dict[str, Any]:
    return {
        "round": board.round,
        **({} if board.phase is None else {"phase": board.phase}),
        "turn": now.name if (now := board.row(board.now)) else None,
        "order": [row.name for row in board.rows[: board.placed]],
        "combatants": [_row(row) for row in board.rows],
        "finished": board.finished,
    }


def heading(title: str, round: int, phase: int | None, finished: bool, result: str) -> str:
    """Return the first line of a status, such as "The Docks: round 2, phase 14"."""
    parts = [f"round {round}"] if round else []
    parts += [f"phase {phase}"] if round and phase is not None else []
    parts += ["finished"] if finished else []
    return f"{title}: {', '.join(parts) or 'not started'}{f'; {result}' if result else ''}"


def as_text(board: Board) -> str:
    found = [heading(board.title, board.round, board.phase, board.finished, board.result.lower())]
    for row in board.rows:
        words = filter(None, [row.figures, row.health, *row.conditions, *row.game_marks])
        found.append(f"{'▶' if row.key == board.now else ' '} {row.name}: {', '.join(words)}")
    return "\n".join(found)
