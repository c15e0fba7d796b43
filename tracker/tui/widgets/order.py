"""Draws the initiative order, and keeps the selection in it."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from tracker.model.combatant import NOBODY, Combatant
from tracker.model.fight import Fight
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.views import battle, lines, sides
from tracker.views.gm import roster


class Order:
    def __init__(self, fight: Fight) -> None:
        self.title = "Order"
        self.shows_selection = True
        self.badges, self.friends = sides.badges(fight), sides.friends(fight)
        self.armies = battle.of_fight(fight, self.badges)
        self._every_row, self._alike = roster.rows(fight), roster.copies_alike(fight)
        self._folded: tuple[Fight | None, int, list[roster.OrderRow]] = None, NOBODY, []
        self._fight = fight
        self._selected = NOBODY
        self._top_row = 0
        self._line_owners: list[int] = []  # the id of the combatant on each line in view
        # Caches: the whole panel, the widths of the columns, and each row's lines.
        self._drawn: tuple[Fight | None, object, list[Text]] = None, None, []
        self._columns: tuple[int, roster.Columns] | None = None
        self._row_cache: dict[tuple[int, int, bool], tuple[object, Fight, list[Text]]] = {}
        self._select_acting()

    @property
    def selected(self) -> Combatant | None:
        return self._fight.combatants.get(self._selected)

    @property
    def rows(self) -> list[roster.OrderRow]:
        """The rows to draw, in which copies may be folded."""
        if self._folded[0] is not self._fight or self._folded[1] != self._selected:
            rows = roster.fold(self._every_row, self._alike, self._fight.turn, self._selected)
            self._folded = self._fight, self._selected, rows
        return self._folded[2]

    def show(self, fight: Fight) -> None:
        """Take a new state of the fight. The selection follows the turn, or goes to a newcomer."""
        if fight is (old := self._fight):
            return
        index, self._fight = self._index(), fight
        self._update_caches(old, fight)
        if (fight.turn, fight.round, fight.phase) != (old.turn, old.round, old.phase):
            self._select_acting()
        elif new := fight.combatants.keys() - old.combatants.keys():
            self._selected = min(new)
        if self.rows and not self.selected:
            self._selected = self.rows[min(index, len(self.rows) - 1)].who

    def _update_caches(self, old: Fight, fight: Fight) -> None:
        """Work out again only what has changed, so that a key is as quick in a large fight."""
        is_same_lineup = (
            fight.order is old.order
            and (fight.round, fight.sides) == (old.round, old.sides)
            and list(fight.combatants) == list(old.combatants)
        )
        changed = [(was, who) for was, who in zip(old, fight, strict=False) if was is not who]

        def differs(inputs: Callable[[Fight, Combatant], object]) -> bool:
            pairs = ((inputs(old, was), inputs(fight, who)) for was, who in changed)
            return not is_same_lineup or any(before != after for before, after in pairs)

        if not is_same_lineup:
            self._every_row = roster.rows(fight)
        if differs(roster.likeness):
            self._alike = roster.copies_alike(fight)
        if are_badges_new := differs(roster.Columns.inputs):
            self._columns = None
            self.badges, self.friends = sides.badges(fight), sides.friends(fight)
        if are_badges_new or fight.teams is not old.teams or differs(battle.inputs):
            self.armies = battle.of_fight(fight, self.badges)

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

    def _columns_for(self, width: int) -> roster.Columns:
        if not self._columns or self._columns[0] != width:
            self._columns = width, roster.Columns.for_width(self._fight, width)
        return self._columns[1]

    def _row_lines(self, inside: int, selected: int, wrap_all: bool, index: int) -> list[Text]:
        """Return a row's lines. Marks that do not fit get a second one, if the GM must see them.

        With `wrap_all`, any marks do. A row is drawn only if it has changed, or has a condition,
        whose time left changes with the turn.
        """
        fight, row, columns = self._fight, self.rows[index], self._columns_for(inside)
        who, is_selected = fight[row.who], index == selected and self.shows_selection
        is_acting = roster.is_acting(fight, row)
        inputs = who, row, is_acting, is_selected, columns, inside, fight.round, fight.sight
        cached = self._row_cache.get((row.who, row.nth, wrap_all))
        if (
            cached
            and cached[0] == inputs
            and (not (who.conditions or row.folded) or cached[1] is fight)
        ):
            return cached[2]
        line, marks = roster.row_parts(fight, row, columns, is_acting, is_selected)
        # On a full line, an ellipsis for the marks would replace the last digit of a number.
        found = [Text.assemble(line, " ", marks) if line.cell_len < inside else line]
        is_cut = marks and line.cell_len + 1 + marks.cell_len > inside
        if is_cut and (wrap_all or roster.is_marked(fight, who)):
            found = [line, Text.assemble(" " * 10, marks)]
        found = [lines.shaded(it, "selected", inside) if is_selected else it for it in found]
        self._row_cache[row.who, row.nth, wrap_all] = inputs, fight, found
        return found

    def height_needed(self, width: int, most: int) -> int:
        """Return the height at which the panel shows every row, or more than `most`."""
        if len(self.rows) > most:
            return len(self.rows)
        row_lines = partial(self._row_lines, width - FRAME_WIDTH, self._index(), False)
        return 2 + sum(len(row_lines(index)) for index in range(len(self.rows)))

    def _draw(self, width: int, height: int, empty_text: str) -> list[Text]:
        inside, room, selected = width - FRAME_WIDTH, height - 2, self._index()
        spaced = 2 * len(self.rows) + 4 <= room  # a blank line after each row of one line
        row_lines = partial(self._row_lines, inside, selected, spaced)
        self._scroll_to(selected, room, lambda index: len(row_lines(index)))
        body, self._line_owners, index = list[Text](), [], self._top_row
        while index < len(self.rows) and len(body) < room:
            body += [*row_lines(index), Text()][:2] if spaced else row_lines(index)
            self._line_owners += [self.rows[index].who] * (len(body) - len(self._line_owners))
            index += 1
        below = len(self.rows) - index
        if len(body) > room:  # hide the last row, whose marks would be cut off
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
