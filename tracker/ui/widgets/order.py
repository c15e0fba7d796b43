"""The order, and the selection in it."""

from tracker.core.fight.combatant import NOBODY, Combatant
from tracker.core.fight.state import Fight
from tracker.ui.widgets.panel import FRAME, framed, window
from tracker.views import lines, roster, sides
from tracker.views.lines import Line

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
        self._drawn: tuple[Fight | None, object, list[Line]] = None, None, []
        self._shown: list[int] = []  # whose row each line is
        self._columns: tuple[int, roster.Columns] | None = None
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

    def draw(self, cells: int, rows: int, empty: str) -> list[Line]:
        fight, others, drawn = self._drawn
        if fight is not self._fight or others != (self._selected, cells, rows, empty, self.active):
            drawn = self._draw(cells, rows, empty)
            self._drawn = self._fight, (self._selected, cells, rows, empty, self.active), drawn
        return drawn

    def _height(self, row: roster.Row) -> int:
        return 1 if row.again or self._fight[row.who].hazard else 3

    def _draw(self, cells: int, rows: int, empty: str) -> list[Line]:
        fight, inside, room, chosen = self._fight, cells - FRAME, rows - 2, self._index()
        if not self._columns or self._columns[0] != inside:
            self._columns = inside, roster.Columns.fitting(fight, inside)
        first = self._first
        if window(first, chosen, len(self.rows), room) > first:
            first = chosen - 1  # a page at a time, which shows who comes next
        self._first = first = window(first, chosen, len(self.rows), room)
        chosen = chosen if self.active else -1
        body: list[Line] = []
        self._shown = []
        spare = room - len(self.rows)
        airy = spare >= len(self.rows) > 0 and cells >= AIRY_CELLS
        tall = airy and sum(self._height(row) for row in self.rows) <= room
        apart = tall and sum(self._height(row) + 1 for row in self.rows) <= room + 1
        for index, row in enumerate(self.rows[first : first + room], first):
            acting = roster.is_acting(fight, row)
            line, marks = roster.row_parts(fight, row, self._columns[1], acting, index == chosen)
            drawn = [[*line, (" ", ""), *marks]]
            if tall:
                drawn = roster.tall_row(
                    fight, row, self._columns[1], acting, index == chosen, inside
                )
                drawn += [[]] if apart else []
            # Marks that do not fit get a line of their own, while there are lines to spare.
            elif spare > 0 and marks and lines.width(drawn[0]) > inside:
                drawn, spare = [line, [(" " * 10, ""), *marks]], spare - 1
            elif airy:
                drawn.append([])
            body += (
                [lines.shaded(each, "selected", inside) if each else each for each in drawn]
                if index == chosen
                else drawn
            )
            self._shown += [row.who] * len(drawn)
        below = len(self.rows) - first - room
        more = "  ".join(
            ([f"↑ {first} more"] if first > 0 else []) + ([f"↓ {below} more"] if below > 0 else [])
        )
        body = body or lines.wrap([(empty, "dim")], inside)
        return framed([(self.title, "bold")], body, cells, rows, [(more, "dim")])
