"""Draws the initiative order, and keeps the selection in it."""

from collections.abc import Callable
from functools import cache

from rich.text import Text

from tracker.model.combatant import NOBODY, Combatant
from tracker.model.fight import Fight
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.views import lines, sides
from tracker.views.gm import roster

ROOMY_WIDTH = 62  # from this width, rows are spaced out if the height allows


class Order:
    def __init__(self, fight: Fight) -> None:
        self.title = "Order"
        self.shows_selection = True
        self.badges = sides.badges(fight)
        self.rows = roster.rows(fight)
        self._fight = fight
        self._selected = NOBODY
        self._top_row = 0
        self._line_owners: list[int] = []  # the id of the combatant on each line in view
        # Caches: the whole panel, the widths of the columns, and each row's lines.
        self._drawn: tuple[Fight | None, object, list[Text]] = None, None, []
        self._columns: tuple[int, roster.Columns] | None = None
        self._row_cache: dict[tuple[int, bool], tuple[object, list[Text]]] = {}
        self._select_acting()

    @property
    def selected(self) -> Combatant | None:
        return self._fight.combatants.get(self._selected)

    def show(self, fight: Fight) -> None:
        """Take a new state of the fight. The selection follows the turn, or goes to a newcomer."""
        old, self._fight = self._fight, fight
        if fight is old:
            return
        index = self._index()
        if fight.order is not old.order or fight.combatants.keys() != old.combatants.keys():
            self.rows, self._columns = roster.rows(fight), None
        elif any(
            who is not was and roster.Columns.need_refitting(was, who)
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
        """Return the index of the selected row. Someone who acts twice has two rows."""
        mine = [index for index, row in enumerate(self.rows) if row.who == self._selected]
        return next(
            (index for index in mine if roster.is_acting(self._fight, self.rows[index])),
            mine[0] if mine else 0,
        )

    def select(self, who: Combatant) -> None:
        self._selected = who.id

    def move(self, step: int) -> None:
        ids = [row.who for row in self.rows if not row.is_extra_turn]
        if self._selected in ids:
            self._selected = ids[(ids.index(self._selected) + step) % len(ids)]

    def combatant_at(self, y: int) -> Combatant | None:
        in_view = 0 < y <= len(self._line_owners)
        return self._fight.combatants.get(self._line_owners[y - 1]) if in_view else None

    def draw(self, width: int, height: int, empty_text: str) -> list[Text]:
        inputs = self._selected, width, height, empty_text, self.shows_selection
        if self._drawn[0] is not self._fight or self._drawn[1] != inputs:
            self._drawn = self._fight, inputs, self._draw(width, height, empty_text)
        return self._drawn[2]

    def _draw(self, width: int, height: int, empty_text: str) -> list[Text]:
        fight, inside, room, selected = self._fight, width - FRAME_WIDTH, height - 2, self._index()
        if not self._columns or self._columns[0] != inside:
            self._columns = inside, roster.Columns.for_width(fight, inside)
        columns, spare = self._columns[1], room - len(self.rows)
        # With more room, rows get a blank line after them; then three lines each; then both.
        spaced = spare >= len(self.rows) > 0 and width >= ROOMY_WIDTH
        tall_height = sum(
            1 if it.is_extra_turn or fight[it.who].hazard else 3 for it in self.rows * spaced
        )
        tall = spaced and tall_height <= room
        tall_and_spaced = tall and tall_height + len(self.rows) <= room + 1
        shape = columns, inside, spaced, tall, tall_and_spaced, fight.round, fight.sight

        @cache
        def row_lines(index: int, wrap_all: bool) -> list[Text]:
            """Draw a row only if it has changed. A condition's time left changes with the turn."""
            row, is_selected = self.rows[index], index == selected and self.shows_selection
            inputs = fight[row.who], row, roster.is_acting(fight, row), is_selected, shape
            cached = self._row_cache.get((index, wrap_all))
            if not cached or cached[0] != inputs or fight[row.who].conditions:
                cached = inputs, draw_row(row, is_selected, wrap_all)
                self._row_cache[index, wrap_all] = cached
            return cached[1]

        def draw_row(row: roster.OrderRow, is_selected: bool, wrap_all: bool) -> list[Text]:
            """Important marks that do not fit get a second line. With `wrap_all`, any marks do."""
            arguments = fight, row, columns, roster.is_acting(fight, row), is_selected
            line, marks = roster.row_parts(*arguments)
            cut_short = marks and line.cell_len + 1 + marks.cell_len > inside
            # On a full line, an ellipsis for the marks would replace the last digit of a number.
            found = [Text.assemble(line, " ", marks) if line.cell_len < inside else line]
            if tall:
                found = [*roster.tall_row(*arguments, inside), *[Text()] * tall_and_spaced]
            elif cut_short and (wrap_all or roster.is_marked(fight, fight[row.who])):
                found = [line, Text.assemble(" " * 10, marks)]
            elif spaced:
                found.append(Text())
            return [
                lines.shaded(it, "selected", inside) if it and is_selected else it for it in found
            ]

        wrap_all = spaced or (
            spare > 0 and sum(len(row_lines(it, True)) for it in range(len(self.rows))) <= room
        )
        if spaced:
            self._top_row = 0
        else:
            self._scroll_to(selected, room, lambda index: len(row_lines(index, wrap_all)))
        body, self._line_owners, index = list[Text](), [], self._top_row
        while index < len(self.rows) and len(body) < room:
            body += row_lines(index, wrap_all)
            self._line_owners += [self.rows[index].who] * (len(body) - len(self._line_owners))
            index += 1
        below = len(self.rows) - index
        if len(body) > room and not spaced:  # hide the last row, whose marks would be cut off
            body[room - 1], below = Text(), below + 1
        more = "  ".join(
            f"{arrow} {n} more" for arrow, n in (("↑", self._top_row), ("↓", below)) if n
        )
        body = body or lines.wrap(Text.styled(empty_text, "dim"), inside)
        return framed(self.title, body, width, height, Text.styled(more, "dim"))

    def _scroll_to(self, selected: int, room: int, height: Callable[[int], int]) -> None:
        """Keep the selection and its neighbours in view. Scrolling down goes a page at a time, so
        that the GM sees who comes next."""
        end, margin = len(self.rows), int(room > 5)

        def fits(first: int, stop: int) -> bool:
            return stop - first <= room and sum(map(height, range(first, stop))) <= room

        above = max(0, selected - margin)
        self._top_row = min(self._top_row, above)
        if not fits(self._top_row, min(end, selected + margin + 1)):
            self._top_row = above
        while self._top_row and fits(self._top_row - 1, end):
            self._top_row -= 1
