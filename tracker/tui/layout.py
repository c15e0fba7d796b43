"""Where the board's panels go, at each size of window."""

from textual.geometry import Region

TALL = 37  # rows above the footer, for large letters
MEDIUM, LARGE = (118, TALL), (158, 43)
NOW_ROWS = 8


def is_at_least(size: tuple[int, int], cells: int, rows: int) -> bool:
    return cells >= size[0] and rows >= size[1]


def left_column(cells: int) -> int:
    return cells * 2 // 5


def plain(cells: int, rows: int, listed: int, reserved: int = 0) -> dict[str, Region]:
    """The order beside one card, over the log. `listed` is how many rows the order has."""
    top = 5 if rows >= TALL else 2
    banner, rest = Region(0, 0, cells, rows - reserved).split_horizontal(top)
    high = min(max(listed + 4, 12 if rows >= TALL else 10), rest.height - max(5, rest.height // 3))
    middle, log = rest.split_horizontal(max(3, high))
    order, card = middle.split_vertical(cells * 62 // 100)
    return {"banner": banner, "order": order, "card": card, "log": log}


def dashboard(
    cells: int, rows: int, listed: int, sides: int, reserved: int = 0
) -> dict[str, Region]:
    if not is_at_least(MEDIUM, cells, rows):
        return plain(cells, rows, listed, reserved)
    banner, rest = Region(0, 0, cells, rows - reserved).split_horizontal(5)
    if not is_at_least(LARGE, cells, rows):
        middle, lower = rest.split_horizontal(min(max(listed + 3, 13), rest.height - 14))
        order, cards = middle.split_vertical(cells * 46 // 100)
        now, log = lower.split_horizontal(NOW_ROWS - 1)
        found = {"order": order}
    else:
        left, right = rest.split_vertical(left_column(cells))
        cards, lower = right.split_horizontal(14 if rows > 50 else 12)
        now, log = lower.split_horizontal(NOW_ROWS)
        strength = min(8, max(6, sides + 4))
        most = left.height - strength - 9
        high = max((n * listed + 2 for n in (1, 2, 3, 4) if n * listed + 2 <= most), default=most)
        high = max(high, 12)
        order, lower = left.split_horizontal(high)
        both, chart = lower.split_horizontal(strength)
        strengths, due = both.split_vertical(both.width * 3 // 5)
        found = {"order": order, "sides": strengths, "due": due, "chart": chart}
    acting, card = cards.split_vertical(cards.width // 2)
    return {"banner": banner, "acting": acting, "card": card, "now": now, "log": log, **found}


def with_chance(found: dict[str, Region]) -> dict[str, Region]:
    """The chance of winning takes half of the chart's room."""
    if chart := found.get("chart"):
        if chart.height >= 16:
            found["tide"], found["chart"] = chart.split_horizontal(min(11, chart.height // 2 | 1))
        else:
            found["tide"], found["chart"] = chart.split_vertical(chart.width // 2)
    return found


def campaign(cells: int, rows: int, listed: int) -> dict[str, Region]:
    """The cast beside the fights, over the log and a card."""
    banner, rest = Region(0, 0, cells, rows).split_horizontal(5 if rows >= TALL else 2)
    wanted = listed * (4 if rows >= TALL else 1) + 2
    high = min(max(wanted, rest.height // 2), rest.height - max(6, rest.height // 3))
    upper, lower = rest.split_horizontal(max(3, high))
    order, fights = upper.split_vertical(cells * 60 // 100)
    log, card = lower.split_vertical(cells * 60 // 100)
    return {"banner": banner, "order": order, "fights": fights, "log": log, "card": card}
