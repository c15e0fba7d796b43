"""Where the board's panels go, at each size of window. Each function returns regions by panel id.

This is not CSS, because the sizes depend on how many rows and sides the fight has.
"""

from collections.abc import Callable, Sequence

from textual.geometry import Region

from tracker.views import big_letters

WIDE = 118  # from this width, the order has a column of its own, and forms open beside it
RESULT_HEIGHT = big_letters.HEIGHT + 1
CARD_HEIGHT, CHART_HEIGHT = 10, 11
MIN_LOG_HEIGHT, BATTLE_LOG_HEIGHT, SMALLEST_CARD = 5, 9, 5
FORM_HEIGHT = 14  # of the attack form, which should cover nothing but the log


def board(
    area: Region,
    order_height: Callable[[int], int],
    result: bool = False,
    chart: bool = False,
    battle: Sequence[int] = (),
) -> dict[str, Region]:
    """Place the order first, and give the other panels what it leaves.

    `order_height` returns the height that shows every row, at a given width. `result` and `chart`
    say whether those panels have anything to show. `battle` has the heights that the picture of a
    battle can take, the tallest first.
    """
    is_wide, found = area.width >= WIDE, {}
    left_width = area.width - area.width * 3 // 5 if is_wide else area.width * 62 // 100
    needed = max(order_height(left_width), CARD_HEIGHT)
    in_use = max(needed, CARD_HEIGHT + FORM_HEIGHT) if is_wide else needed + FORM_HEIGHT
    battle_with_bars = battle[-2] if battle else 0  # the last height is for one line a team
    if result and area.height - RESULT_HEIGHT >= max(in_use, needed + battle_with_bars):
        found["result"], area = area.split_horizontal(RESULT_HEIGHT)
    if not is_wide and needed <= area.height - (BATTLE_LOG_HEIGHT if battle else MIN_LOG_HEIGHT):
        upper, found["log"] = area.split_horizontal(needed)
        found["order"], card = upper.split_vertical(left_width)
        found["card"] = _above_battle(found, card, battle, SMALLEST_CARD)
        return found
    left, right = area.split_vertical(left_width)
    if result and is_wide and not found and right.height >= 2 * FORM_HEIGHT:
        found["result"], right = right.split_horizontal(RESULT_HEIGHT)
    left = _above_battle(found, left, battle, needed)
    if chart and is_wide and left.height - CHART_HEIGHT >= needed + 4:
        left, found["chart"] = left.split_horizontal(-CHART_HEIGHT)
    card_height = min(CARD_HEIGHT, right.height // 2)
    if battle:  # the account of a round needs the room
        card_height = min(card_height, max(SMALLEST_CARD, right.height // 4))
    if "battle" not in found:
        right = _above_battle(found, right, battle, card_height + BATTLE_LOG_HEIGHT)
    found["card"], found["log"] = right.split_horizontal(card_height)
    return found | {"order": left}


def _above_battle(
    found: dict[str, Region], area: Region, heights: Sequence[int], kept: int
) -> Region:
    """Put the battle at the foot of an area, if that leaves the `kept` height. Return the rest."""
    if height := next((it for it in heights if area.height - it >= kept), 0):
        area, found["battle"] = area.split_horizontal(-height)
    return area


def campaign(width: int, height: int, cast_size: int, previously: int) -> dict[str, Region]:
    """Place the cast beside the fights, over the log and a card.

    Above them goes "Previously", if it has any lines, in at most a third of the height.
    """
    banner, rest = Region(0, 0, width, height).split_horizontal(2)
    found = {"banner": banner}
    if previously:
        found["previously"], rest = rest.split_horizontal(min(previously + 2, rest.height // 3))
    wanted = max(cast_size + 2, rest.height // 2)
    upper, lower = rest.split_horizontal(
        max(3, min(wanted, rest.height - max(6, rest.height // 3)))
    )
    order, fights = upper.split_vertical(width * 60 // 100)
    log, card = lower.split_vertical(width * 60 // 100)
    return found | {"order": order, "fights": fights, "log": log, "card": card}
