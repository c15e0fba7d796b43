"""The fight as the GM sees it: more panels as the window grows. It only shows."""

from collections.abc import Iterable, Mapping

from rich.text import Text
from textual.geometry import Region
from textual.widget import Widget

from tracker.commands import params
from tracker.model.combatant import Combatant
from tracker.model.events import Entry
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.tui import layout
from tracker.tui.dialogs.reader import Reader
from tracker.tui.page import Page
from tracker.tui.tags import TagReader
from tracker.tui.widgets.log import Log
from tracker.tui.widgets.order import Order
from tracker.tui.widgets.panel import FRAME, Panel, framed
from tracker.tui.win_chance import Outlook
from tracker.views import lines, log
from tracker.views.gm import banner, chances, latest_event, roster, strength_chart
from tracker.views.gm.due import due_lines
from tracker.views.gm.strength_chart import Course


class Board(Page):
    EMPTY = "Nobody is here."
    FORECASTS = False  # whether it shows the chance of winning

    def __init__(self, history: History) -> None:
        super().__init__()
        self.history = history
        self.order = Order(history.fight)
        self.journal = Log(history)
        self.tags = TagReader()
        self._course = Course(history)
        self.outlook = Outlook(self)
        self._cards: tuple[Fight, dict[tuple[int, int], list[Text]]] = history.fight, {}
        self._just_now: tuple[object, list[Text]] = None, []
        panels = (
            Panel("banner", self.draw_banner),
            Panel("order", self._draw_order, self._click_order, self.order.move),
            Panel(
                "acting",
                self._draw_acting,
                lambda x, y: self._show_sheet(self.history.fight.acting),
            ),
            Panel("card", self._draw_card, lambda x, y: self._show_sheet(self._on_card())),
            Panel("now", self._draw_now),
            Panel("sides", self._draw_sides),
            Panel("due", self._draw_due),
            Panel("chart", self.draw_chart),
            Panel("tide", self._draw_tide),
            Panel(
                "log", self._draw_log, self._click_log, lambda step: self.journal.scroll(2 * step)
            ),
        )
        self.panels = {panel.id or "": panel for panel in panels}

    def parts(self) -> Iterable[Widget]:
        return self.panels.values()

    def regions(self, cells: int, rows: int) -> dict[str, Region]:
        return layout.dashboard(cells, rows, len(self.order.rows), len(self.order.badges))

    def lay_out(self, cells: int, rows: int) -> Mapping[Widget, Region | None]:
        found = self.regions(cells, rows)
        found = layout.with_chance(found) if self.forecasts else found
        return {self.panels[name]: region for name, region in found.items()}

    @property
    def forecasts(self) -> bool:
        return self.FORECASTS and self.tracker.settings.live_forecast

    def action_live_forecast(self) -> None:
        self.tracker.switch_live_forecast()
        self.outlook.stop()
        self.say(f"The chance of winning is {'on' if self.forecasts else 'off'}.")

    def leave(self) -> None:
        super().leave()
        self.outlook.stop()

    def form_area(self, whole: Region) -> Region:
        """On a large screen, a form leaves the left column in view."""
        if self.panels["sides"].display:
            return whole.split_vertical(layout.left_column(whole.width))[1].shrink((0, 0, 1, 0))
        return whole

    def catch_up(self) -> None:
        self.order.show(self.history.fight)
        self.journal.opens_with = self.key_of("open_rolls")

    def take(self, key: str) -> None:
        if not self.tags.reading:
            super().take(key)
        elif who := self.tags.press(key, self.history.fight):
            self.order.select(who)

    def refuse(self, refusal: Refusal) -> None:
        if self.dialogs or len(refusal.faults) > 1 or not self.panels["log"].display:
            super().refuse(refusal)
        else:
            self.message = Text.styled(f"✕ {refusal}", "bad bold")

    def selection(self) -> Combatant:
        if not self.order.selected:
            raise Refusal("Nobody is here yet. Add someone first.")
        return self.order.selected

    def action_row_below(self) -> None:
        self.order.move(1)

    def action_row_above(self) -> None:
        self.order.move(-1)

    def action_row_by_tag(self) -> None:
        self.tags.start()

    def action_sheet(self) -> None:
        self._show_sheet(self.selection())

    def action_open_rolls(self) -> None:
        self._open(self.journal.summary())

    def action_log_back(self) -> None:
        self.journal.scroll(-self.journal.page)

    def action_log_forward(self) -> None:
        self.journal.scroll(self.journal.page)

    def _show_sheet(self, who: Combatant | None) -> None:
        fight = self.history.fight
        if who:
            self.open(Reader(self, who.name, lambda cells: roster.sheet(fight, who, cells)))

    def _open(self, entry: Entry | None) -> None:
        if not entry or not entry.details:
            raise Refusal("The log has no summary to open. A swarm or a quick-resolve makes one.")
        self.open(Reader(self, entry.text, lambda cells: log.detail_lines(entry, cells), 160))

    def _click_order(self, x: int, y: int) -> None:
        if who := self.order.at(y):
            (self.dialogs[-1].pick if self.dialogs else self.order.select)(who)

    def _click_log(self, x: int, y: int) -> None:
        step, entry = self.journal.at(y)
        if entry and entry.details:
            self._open(entry)
        elif step:
            self.click_step(step)

    def click_step(self, step: int) -> None:
        """A click on a line of the log."""

    # What a subclass adds to the panels

    def corner(self) -> Text:
        raise NotImplementedError

    def over_card(self, who: Combatant, cells: int) -> list[Text]:
        return []

    def status(self) -> Text:
        """What goes under the log."""
        return self.message

    def shown_step(self) -> int | None:
        """In a replay, how far it has got."""
        return None

    # The panels

    def draw_banner(self, cells: int, rows: int) -> list[Text]:
        tide, corner = self.outlook.tide, self.corner()
        if self.forecasts and tide.points and self.history.fight.contested():
            spark = tide.spark(cells // 8) if self.shown_step() is None else Text()
            corner = Text.assemble(spark, " ", tide.figure(self.shown_step()), "   ", corner)
        return banner.draw(self.history.fight, self.order.badges, corner, cells, rows)

    def _draw_tide(self, cells: int, rows: int) -> list[Text]:
        tide, step = self.outlook.tide, self.shown_step()
        body = tide.chart(cells - FRAME, max(1, rows - 2), step)
        return framed(
            Text.styled("Chance of winning", "bold"), body, cells, rows, tide.figure(step)
        )

    def _draw_order(self, cells: int, rows: int) -> list[Text]:
        return self.order.draw(cells, rows, "" if self.order.rows else self.with_keys(self.EMPTY))

    def _on_card(self) -> Combatant | None:
        """The selected row; beside the acting combatant's own card, the likely target."""
        fight, selected = self.history.fight, self.order.selected
        if not self.panels["acting"].display:
            return selected
        if self.dialogs and self.dialogs[-1].target in fight.combatants:
            return fight[self.dialogs[-1].target]
        if not fight.acting or selected is not fight.acting or fight.is_over():
            return selected
        return params.likely_target(fight, fight.acting, None)

    def _card(
        self, who: Combatant, word: str, cells: int, rows: int, above: list[Text]
    ) -> list[Text]:
        badge = self.order.badges[who.side]
        body = [*above, *self._facts(who, cells - FRAME)]
        title = Text.assemble(badge.span, (who.name, f"{badge.role} bold"), (f" {word}", "dim"))
        foot = self.hints(("sheet", "more" if len(body) > rows - 2 else "sheet"))
        edge = badge.role if self.panels["acting"].display else "faint"
        return framed(
            title, body, cells, rows, foot if who is self.order.selected else Text(), edge
        )

    def _facts(self, who: Combatant, cells: int) -> list[Text]:
        if self._cards[0] is not self.history.fight:
            self._cards = self.history.fight, {}
        fight, cards = self._cards
        if (who.id, cells) not in cards:
            cards[who.id, cells] = roster.card(fight, who, cells)
        return cards[who.id, cells]

    def _draw_acting(self, cells: int, rows: int) -> list[Text]:
        fight = self.history.fight
        if fight.acting and not fight.is_over():
            return self._card(fight.acting, "acting", cells, rows, [])
        words = "Nobody: the fight is over." if fight.is_over() else "Nobody, until initiative."
        return framed(Text.styled("Acting", "bold"), [Text.styled(words, "dim")], cells, rows)

    def _draw_card(self, cells: int, rows: int) -> list[Text]:
        if not (who := self._on_card()):
            return framed(Text(), [], cells, rows)
        acting = self.history.fight.acting
        aimed = (
            acting
            and self.history.fight.teams.is_enemy(who, acting)
            and self.panels["acting"].display
        )
        return self._card(
            who, "target" if aimed else who.side, cells, rows, self.over_card(who, cells - FRAME)
        )

    def _draw_now(self, cells: int, rows: int) -> list[Text]:
        entries = latest_event.latest(self.history)
        if self._just_now[0] != (entries, cells, rows):
            body = latest_event.draw(entries, cells - FRAME, rows - 2)
            self._just_now = (
                (entries, cells, rows),
                framed(Text.styled("Just now", "bold"), body, cells, rows),
            )
        return self._just_now[1]

    def _draw_sides(self, cells: int, rows: int) -> list[Text]:
        body = strength_chart.side_lines(self.history.fight, self.order.badges, cells - FRAME)[
            : rows - 3
        ]
        now = self.outlook.tide.now if self.forecasts and self.history.fight.contested() else None
        body += [*[Text()] * (rows - 3 - len(body)), chances.tactics_line(now) if now else Text()]
        return framed(Text.styled("Sides", "bold"), body, cells, rows)

    def _draw_due(self, cells: int, rows: int) -> list[Text]:
        due = due_lines(self.history.fight, self.order.badges)
        body = [line for each in due[:rows] for line in lines.wrap(each, cells - FRAME, 2)]
        more = Text.styled("and more", "dim") if len(body) > rows - 2 else Text()
        return framed(
            Text.styled("Due", "bold"), body or [Text.styled("Nothing.", "dim")], cells, rows, more
        )

    def draw_chart(self, cells: int, rows: int) -> list[Text]:
        body = strength_chart.chart_lines(
            self._course.points(), self.order.badges, cells - FRAME, rows - 2
        )
        return framed(Text.styled("Hit points", "bold"), body, cells, rows)

    def _draw_log(self, cells: int, rows: int) -> list[Text]:
        asking = Text.styled("» Press a row's tag.", "accent bold")
        # The latest lines move up, to stay in view over a form.
        clear = rows - self.covered
        latest = self.hints(("log_latest", "latest")) if self.journal.back else Text()
        return self.journal.draw(
            cells,
            clear if clear > 2 else rows,
            asking if self.tags.reading else self.status(),
            latest,
        )
