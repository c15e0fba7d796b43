"""The order, and the selection in it."""

from collections.abc import Callable
from functools import cache

from rich.text import Text

from tracker.model.combatant import NOBODY, Combatant
from tracker.model.fight import Fight
from tracker.tui.widgets.panel import FRAME, framed
from tracker.views import lines, sides
from tracker.views.gm import roster

AIRY_CELLS = 62  # from this width, rows are set apart where there is room


class Order:
    def __init__(self, fight: Fight) -> None:
        self.title = "Order"
        self.active = True  # whether the selection shows
        self.badges = sides.badges(fight)
        self._fight = fight
        self.rows = roster.rows(fight)
        self._selected = NOBODY
        self._first = 0
        self._drawn: tuple[Fight | None, object, list[Text]] = None, None, []
        self._shown: list[int] = []  # whose row each line is
        self._columns: tuple[int, roster.Columns] | None = None
        self._kept: dict[tuple[int, bool], tuple[object, list[Text]]] = {}
        self._select_acting()

    @property
    def selected(self) -> Combatant | None:
        return self._fight.combatants.get(self._selected)

    def show(self, fight: Fight) -> None:
        """The selection follows the turn, and goes to a newcomer."""
        old, self._fight = self._fight, fight
        if fight is old:
            return
        index = self._index()
        if fight.order is not old.order or fight.combatants.keys() != old.combatants.keys():
            self.rows, self._columns = roster.rows(fight), None
        elif any(
            who is not was and roster.Columns.differ(was, who)
            for was, who in zip(old, fight, strict=True)
        ):
            self._columns = None
        if not self._columns:
            self.badges = sides.badges(fight)
        if (fight.turn, fight.round, fight.phase) != (old.turn, old.round, old.phase):
            self._select_acting()
        elif new := fight.combatants.keys() - old.combatants.keys():
            self._selected = min(new)
        if self.rows and not self.selected:
            self._selected = self.rows[min(index, len(self.rows) - 1)].who

    def _select_acting(self) -> None:
        self._selected = self._fight.turn or (self.rows[0].who if self.rows else NOBODY)

    def _index(self) -> int:
        mine = [index for index, row in enumerate(self.rows) if row.who == self._selected]
        return next(
            (index for index in mine if roster.is_acting(self._fight, self.rows[index])),
            mine[0] if mine else 0,
        )

    def select(self, who: Combatant) -> None:
        self._selected = who.id

    def move(self, step: int) -> None:
        ids = [row.who for row in self.rows if not row.again]
        if self._selected in ids:
            self._selected = ids[(ids.index(self._selected) + step) % len(ids)]

    def at(self, y: int) -> Combatant | None:
        return self._fight.combatants.get(self._shown[y - 1]) if 0 < y <= len(self._shown) else None

    def draw(self, cells: int, rows: int, empty: str) -> list[Text]:
        fight, others, drawn = self._drawn
        if fight is not self._fight or others != (self._selected, cells, rows, empty, self.active):
            drawn = self._draw(cells, rows, empty)
            self._drawn = self._fight, (self._selected, cells, rows, empty, self.active), drawn
        return drawn

    def _height(self, row: roster.Row) -> int:
        return 1 if row.again or self._fight[row.who].hazard else 3

    def _draw(self, cells: int, rows: int, empty: str) -> list[Text]:
        fight, inside, room, chosen = self._fight, cells - FRAME, rows - 2, self._index()
        if not self._columns or self._columns[0] != inside:
            self._columns = inside, roster.Columns.fitting(fight, inside)
        columns, spare = self._columns[1], room - len(self.rows)
        airy = spare >= len(self.rows) > 0 and cells >= AIRY_CELLS
        tall = airy and sum(self._height(row) for row in self.rows) <= room
        apart = tall and sum(self._height(row) + 1 for row in self.rows) <= room + 1

        look = columns, inside, airy, tall, apart, fight.round, fight.sight

        @cache
        def drawn(index: int, generous: bool) -> list[Text]:
            """A key changes few rows. One with a condition also follows the clock."""
            row, selected = self.rows[index], index == chosen and self.active
            who = fight[row.who]
            cause = who, row, roster.is_acting(fight, row), selected, look
            kept = self._kept.get((index, generous))
            if not kept or kept[0] != cause or who.conditions:
                kept = self._kept[index, generous] = cause, afresh(row, selected, generous)
            return kept[1]

        def afresh(row: roster.Row, selected: bool, generous: bool) -> list[Text]:
            """Marks that do not fit get a line of their own. So do lesser ones, if `generous`."""
            how = fight, row, columns, roster.is_acting(fight, row), selected
            line, marks = roster.row_parts(*how)
            found = [Text.assemble(line, " ", marks)]
            cut_short = marks and found[0].cell_len > inside
            if tall:
                found = [*roster.tall_row(*how, inside), *([Text()] if apart else [])]
            elif cut_short and (generous or roster.is_marked(fight, fight[row.who])):
                found = [line, Text.assemble(" " * 10, marks)]
            elif airy:
                found.append(Text())
            return [lines.shaded(it, "selected", inside) if it and selected else it for it in found]

        generous = spare > 0 and sum(len(drawn(it, True)) for it in range(len(self.rows))) <= room
        if not airy:
            self._scroll(chosen, room, lambda index: len(drawn(index, generous)))
        first = last = self._first = 0 if airy else self._first
        body: list[Text] = []
        self._shown = []
        while last < len(self.rows) and len(body) < room:
            body += drawn(last, generous or airy)
            self._shown += [self.rows[last].who] * (len(body) - len(self._shown))
            last += 1
        below = len(self.rows) - last
        if len(body) > room and not airy:  # the last row's marks are out of sight
            body[room - 1], below = Text(), below + 1
        more = "  ".join(
            ([f"↑ {first} more"] if first > 0 else []) + ([f"↓ {below} more"] if below > 0 else [])
        )
        body = body or lines.wrap(Text.styled(empty, "dim"), inside)
        return framed(Text.styled(self.title, "bold"), body, cells, rows, Text.styled(more, "dim"))

    def _scroll(self, chosen: int, room: int, height: Callable[[int], int]) -> None:
        """Keep the selection and its neighbours in view. A page at a time shows who comes next."""
        end, margin = len(self.rows), int(room > 5)

        def fits(first: int, stop: int) -> bool:
            return stop - first <= room and sum(map(height, range(first, stop))) <= room

        above = max(0, chosen - margin)
        self._first = min(self._first, above)
        if not fits(self._first, min(end, chosen + margin + 1)):
            self._first = above
        while self._first and fits(self._first - 1, end):
            self._first -= 1
