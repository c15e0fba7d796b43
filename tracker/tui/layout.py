"""Where the board's panels go, at each size of window. Each function returns regions by panel id.

This is not CSS, because the sizes depend on how many rows and sides the fight has.
"""

from textual.geometry import Region

TALL = 37  # from this height, the banner has large letters
MEDIUM_WIDTH = 118
LARGE_WIDTH, LARGE_HEIGHT = 158, 43
LATEST_HEIGHT = 8


def compact(width: int, height: int, order_rows: int, reserved: int = 0) -> dict[str, Region]:
    """Place the order beside one card, over the log, leaving `reserved` rows free at the bottom."""
    banner, rest = Region(0, 0, width, height - reserved).split_horizontal(
        5 if height >= TALL else 2
    )
    wanted = max(order_rows + 4, 12 if height >= TALL else 10)
    middle, log = rest.split_horizontal(max(3, min(wanted, rest.height - max(5, rest.height // 3))))
    order, card = middle.split_vertical(width * 62 // 100)
    return {"banner": banner, "order": order, "card": card, "log": log}


def dashboard(
    width: int, height: int, order_rows: int, sides: int, reserved: int = 0
) -> dict[str, Region]:
    """A medium window adds a second card and the latest event, and a large one adds the charts."""
    if width < MEDIUM_WIDTH or height < TALL:
        return compact(width, height, order_rows, reserved)
    banner, rest = Region(0, 0, width, height - reserved).split_horizontal(5)
    if width < LARGE_WIDTH or height < LARGE_HEIGHT:
        middle, lower = rest.split_horizontal(min(max(order_rows + 3, 13), rest.height - 14))
        order, cards = middle.split_vertical(width * 46 // 100)
        latest, log = lower.split_horizontal(LATEST_HEIGHT - 1)
        left_side = {"order": order}
    else:
        left, right = rest.split_vertical(width * 2 // 5)
        cards, lower = right.split_horizontal(14 if height > 50 else 12)
        latest, log = lower.split_horizontal(LATEST_HEIGHT)
        left_side = _left_column(left, order_rows, sides)
    acting, card = cards.split_vertical(cards.width // 2)
    return {
        "banner": banner,
        "acting": acting,
        "card": card,
        "latest": latest,
        "log": log,
        **left_side,
    }


def _left_column(column: Region, order_rows: int, sides: int) -> dict[str, Region]:
    sides_height = min(8, max(6, sides + 4))
    room = column.height - sides_height - 9  # the chart keeps at least nine rows
    # The order gets up to four lines for each row, if they fit.
    heights = (lines * order_rows + 2 for lines in (1, 2, 3, 4))
    order_height = max(12, max((it for it in heights if it <= room), default=room))
    order, lower = column.split_horizontal(order_height)
    middle, chart = lower.split_horizontal(sides_height)
    strengths, due = middle.split_vertical(middle.width * 3 // 5)
    return {"order": order, "sides": strengths, "due": due, "chart": chart}


def with_win_chance(regions: dict[str, Region]) -> dict[str, Region]:
    """Give half of the chart's room, if there is a chart, to the chance of winning."""
    if not (chart := regions.get("chart")):
        return regions
    if chart.height >= 16:
        chance, chart = chart.split_horizontal(min(11, chart.height // 2 | 1))
    else:
        chance, chart = chart.split_vertical(chart.width // 2)
    return regions | {"chance": chance, "chart": chart}


def campaign(width: int, height: int, cast_size: int) -> dict[str, Region]:
    """Place the cast beside the fights, over the log and a card."""
    banner, rest = Region(0, 0, width, height).split_horizontal(5 if height >= TALL else 2)
    wanted = max(cast_size * (4 if height >= TALL else 1) + 2, rest.height // 2)
    upper, lower = rest.split_horizontal(
        max(3, min(wanted, rest.height - max(6, rest.height // 3)))
    )
    order, fights = upper.split_vertical(width * 60 // 100)
    log, card = lower.split_vertical(width * 60 // 100)
    return {"banner": banner, "order": order, "fights": fights, "log": log, "card": card}
