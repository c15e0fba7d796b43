"""`tracker status --players`: as JSON, whose shape is public, and as text."""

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


def moment(round: int, phase: int | None, finished: bool) -> str:
    if not round:
        return "finished" if finished else "not started"
    return (
        f"round {round}"
        + (f", phase {phase}" if phase is not None else "")
        + (", finished" if finished else "")
    )


def as_text(board: Board) -> str:
    head = filter(None, [moment(board.round, board.phase, board.finished), board.result.lower()])
    found = [f"{board.title}: {'; '.join(head)}"]
    for row in board.rows:
        words = filter(None, [row.figures, row.health, *row.conditions, *row.game_marks])
        found.append(f"{'▶' if row.key == board.now else ' '} {row.name}: {', '.join(words)}")
    return "\n".join(found)
