"""The base of the screens that show a fight to the GM: the order, a card and the log."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Offset, Region
from textual.widget import Widget

from tracker.model.combatant import NOBODY, Combatant
from tracker.model.events import Entry
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.refusal import Refusal
from tracker.tui import layout
from tracker.tui.base_screen import MIN_HEIGHT, MIN_WIDTH, BaseScreen
from tracker.tui.bindings import bind
from tracker.tui.modals.base import Modal
from tracker.tui.modals.text import TextModal
from tracker.tui.tags import TagReader
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.tui.widgets.log import Log
from tracker.tui.widgets.order import Order
from tracker.tui.widgets.panel import Panel
from tracker.tui.win_chance import WinChance
from tracker.views import log
from tracker.views.gm import banner, result, roster
from tracker.views.players import battle_picture

ROOMY_HEIGHT = 48  # from this height, the fields of a short form are spaced out
ROW_BINDINGS = [
    bind("row_below", "down j", "Select the row below", action="move_row(1)", in_palette=False),
    bind("row_above", "up k", "Select the row above", action="move_row(-1)", in_palette=False),
]
LIVE_FORECAST_BINDING = bind(
    "live_forecast", "%", "Chance of winning, on or off", "kept in settings.toml"
)


class BoardScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *ROW_BINDINGS,
        bind("row_by_tag", "/", "Select a row by its letter", in_palette=False),
        bind("sheet", "v", "Character sheet", "the selected row's, in full"),
        bind("find_rule", "ctrl+f", "Find a rule", "by a word, in the manual"),
        bind("open_rolls", "o", "Open a summary", "every roll behind a swarm"),
        bind("log_back", "pageup", "Log: back", action="page_log(-1)", in_palette=False),
        bind("log_forward", "pagedown", "Log: forward", action="page_log(1)", in_palette=False),
    ]
    EMPTY_TEXT = "Nobody is here."

    def __init__(self, history: History) -> None:
        super().__init__()
        self.history = history
        self.order = Order(history.fight)
        self.fight_log = Log(history)
        self.tags = TagReader()
        self.win_chance = WinChance(self.jobs, self.redraw)
        self._result = result.LatestResult(history)
        self.regions: dict[str, Region] = {}
        # A card is slow to draw, so it is kept with the fight, id and width that it is for.
        self._card: tuple[Fight | None, object, list[Text]] = None, None, []
        self.parts: list[Widget] = [
            Panel("banner", self.draw_banner),
            Panel("order", self._draw_order, self.click_order, self.order.move),
            Panel("card", self.draw_card, lambda x, y: self._show_sheet(self._on_card())),
            Panel("result", self._draw_result),
            Panel("chart", self._draw_chart),
            Panel("battle", self._draw_battle),
            Panel("log", self._draw_log, self._click_log, lambda n: self.fight_log.scroll(2 * n)),
        ]

    @property
    def fight(self) -> Fight:
        return self.history.fight

    @property
    def modal(self) -> Modal[object] | None:
        """The modal that is open over this screen, if there is one."""
        return self.app.screen if isinstance(self.app.screen, Modal) else None

    def close(self) -> None:
        self.win_chance.stop()
        super().close()

    # What a subclass can change

    @property
    def shows_win_chance(self) -> bool:
        return False

    def layout_panels(self, width: int, height: int) -> dict[str, Region]:
        """Return the region of each panel that is shown, by its id."""
        banner, rest = Region(0, 0, width, height).split_horizontal(2)
        has_chart = self.shows_win_chance and self.win_chance.chart.has_moved
        order_height = partial(self.order.height_needed, most=height)
        armies = self.order.armies
        battle = [2 + it for it in battle_picture.heights(armies, self.fight.round) if armies]
        regions = layout.board(rest, order_height, bool(self._result.get()), has_chart, battle)
        return regions | {"banner": banner}

    def banner_status(self) -> Text:
        """Return the words for the banner's right-hand corner."""
        raise NotImplementedError

    def card_header(self, who: Combatant, width: int) -> list[Text]:
        return []

    def status_line(self) -> Text:
        """Return the line that goes under the log."""
        return self.message

    def replay_step(self) -> int | None:
        """Return how far a replay has got, or None if this is no replay."""
        return None

    def click_step(self, step: int) -> None:
        """Handle a click on a line of the log."""

    # Layout

    def compose_body(self) -> ComposeResult:
        return self.parts

    def update_view(self) -> None:
        self.order.show(self.fight)
        self.fight_log.open_key = self.key_for("open_rolls")
        self.fight_log.friends = self.order.friends
        width, height = max(MIN_WIDTH, self.app.size.width), max(MIN_HEIGHT, self.app.size.height)
        regions = self.layout_panels(width, height - 1)  # the footer has the last row
        if regions != self.regions:
            self.regions = regions
            for part in self.parts:
                part.display = bool(region := regions.get(part.id or ""))
                if region:
                    part.styles.offset = region.x, region.y
                    part.styles.width, part.styles.height = region.size
        if self.modal:
            is_beside = "log" in regions and regions["log"].x > 0 and width >= layout.WIDE
            self.modal.set_class(is_beside, "beside-order")
            self.modal.set_class(height >= ROOMY_HEIGHT, "roomy")

    # Input

    def on_key(self, event: events.Key) -> None:
        if self.tags.reading:
            event.stop()
            with self.tracker.handling_input():
                self.tags.reading = False
                if event.is_printable and (
                    who := self.tags.press(event.character or "", self.fight)
                ):
                    self.order.select(who)

    def show_refusal(self, refusal: Refusal) -> None:
        if self.modal or len(refusal.faults) > 1 or "log" not in self.regions:
            super().show_refusal(refusal)
        else:
            self.message = Text.styled(f"✕ {refusal}", "bad bold")

    def require_selected(self) -> Combatant:
        if not self.order.selected:
            raise Refusal("Nobody is here yet. Add someone first.")
        return self.order.selected

    def combatant_at(self, offset: Offset) -> int:
        region = self.regions.get("order", Region())
        who = self.order.combatant_at(offset.y - region.y) if region.contains(*offset) else None
        return who.id if who else NOBODY

    def action_move_row(self, step: int) -> None:
        self.order.move(step)

    def action_row_by_tag(self) -> None:
        self.tags.start()

    def action_sheet(self) -> None:
        self._show_sheet(self.require_selected())

    def action_find_rule(self) -> None:
        from tracker.tui.modals.manual import ManualModal

        self.open(ManualModal(self.fight.system.name))

    def action_open_rolls(self) -> None:
        if not (entry := self.fight_log.last_with_details()):
            raise Refusal("The log has no summary to open. A swarm or a quick-resolve makes one.")
        self._show_details(entry)

    def action_page_log(self, pages: int) -> None:
        self.fight_log.scroll(pages * self.fight_log.page_size)

    def action_live_forecast(self) -> None:
        self.tracker.save_setting("live_forecast", not self.tracker.settings.live_forecast)
        self.win_chance.stop()
        self.say(f"The chance of winning is {'on' if self.shows_win_chance else 'off'}.")

    def _show_sheet(self, who: Combatant | None) -> None:
        if who:
            self.open(TextModal(who.name, lambda width: roster.sheet(self.fight, who, width)))

    def _show_details(self, entry: Entry) -> None:
        self.open(TextModal(entry.text, lambda width: log.detail_lines(entry, width), id="rolls"))

    def click_order(self, x: int, y: int) -> None:
        if who := self.order.combatant_at(y):
            self.order.select(who)

    def _click_log(self, x: int, y: int) -> None:
        step, entry = self.fight_log.entry_at(y)
        if entry and entry.details:
            self._show_details(entry)
        elif step:
            self.click_step(step)

    # The panels

    def draw_banner(self, width: int, height: int) -> list[Text]:
        status = self.banner_status()
        if self.shows_win_chance and self.fight.is_contested():
            status = Text.assemble(self.win_chance.chart.figure(self.replay_step()), "   ", status)
        return banner.draw(self.fight, self.order.badges, status, width)

    def _draw_result(self, width: int, height: int) -> list[Text]:
        return result.draw(latest, width) if (latest := self._result.get()) else []

    def _draw_chart(self, width: int, height: int) -> list[Text]:
        chart = self.win_chance.chart
        body = (
            chart.chart(width - FRAME_WIDTH, max(1, height - 2), self.replay_step())
            if chart.points
            else []
        )
        return framed("Chance of winning", body, width, height)

    def _draw_battle(self, width: int, height: int) -> list[Text]:
        inside = width - FRAME_WIDTH, height - 2
        body = battle_picture.draw(self.order.armies, self.fight.round, *inside)
        return framed("The battle", body, width, height)

    def _height_above_form(self, panel_id: str, height: int) -> int:
        """A form shortens the panels that it covers, so that their important lines stay in view."""
        region, modal = self.regions.get(panel_id), self.modal
        if not (
            region and modal and modal.has_class("bottom") and modal.dialog.region.overlaps(region)
        ):
            return height
        return max(3, modal.dialog.region.y - region.y)

    def _draw_order(self, width: int, height: int) -> list[Text]:
        empty_text = "" if self.order.rows else self.with_keys(self.EMPTY_TEXT)
        return self.order.draw(width, self._height_above_form("order", height), empty_text)

    def _on_card(self) -> Combatant | None:
        """Return the target of the open form, or else the selected combatant."""
        target = self.modal.target if self.modal else NOBODY
        return self.fight.combatants.get(target) or self.order.selected

    def draw_card(self, width: int, height: int) -> list[Text]:
        if not (who := self._on_card()):
            return []
        badge, inside = self.order.badges[who.side], width - FRAME_WIDTH
        height = self._height_above_form("card", height)
        body = [*self.card_header(who, inside), *self._card_lines(who, inside)]
        title = Text.assemble(badge.span, (who.name, f"{badge.role} bold"), (f" {who.side}", "dim"))
        hint = self.hints(("sheet", "more" if len(body) > height - 2 else "sheet"))
        return framed(title, body, width, height, hint)

    def _card_lines(self, who: Combatant, width: int) -> list[Text]:
        if self._card[0] is not self.fight or self._card[1] != (who.id, width):
            self._card = self.fight, (who.id, width), roster.card(self.fight, who, width)
        return self._card[2]

    def _draw_log(self, width: int, height: int) -> list[Text]:
        height = self._height_above_form("log", height)
        asking = Text.styled("» Press the letter at the start of a row.", "accent bold")
        status = asking if self.tags.reading else self.status_line()
        return self.fight_log.draw(width, height, status, self.hints(("log_latest", "latest")))
