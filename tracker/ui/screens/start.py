"""The start screen: resume a fight, pick an encounter, or make one."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial

from attrs import frozen
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tracker import __version__
from tracker.core.refusal import Refusal
from tracker.storage import files, opening, places, shelf
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.storage.shelf import Glance
from tracker.ui import actions
from tracker.ui.dialogs.picker import FilePicker, Question
from tracker.ui.host import Choice
from tracker.ui.page import Page
from tracker.ui.screens import routes
from tracker.ui.theme import look_of
from tracker.ui.widgets.panel import FRAME, Panel, framed
from tracker.views import big, lines, roster
from tracker.views.lines import Line
from tracker.views.sides import badges

RESUME, DRAFTS, YOURS, SAMPLES = "Resume", "Drafts", "Your encounters", "Samples"
OLDER, FINISHED = "Resume an older fight", "Replay"
_ENTER = {
    RESUME: "resume",
    DRAFTS: "go on building",
    YOURS: "play",
    SAMPLES: "play",
    OLDER: "resume",
    FINISHED: "replay",
}
_RECENT = 4  # paused fights at the top; more would push the encounters out of sight
_QUICK_TO_READ = 300_000  # bytes


@frozen
class Item:
    section: str
    glance: Glance


class StartPage(Page):
    CSS = """
    #shelf {
        border: round $foreground 35%;
        background: $background;
        padding: 0 1;
        max-height: 100%;
        scrollbar-size-vertical: 1;
        & > .option-list--option-disabled { color: $accent; }
    }
    """
    ACTIONS = actions.START
    TASKS = (
        ("{open}", "Resume a fight, or play an encounter. Nothing here overwrites anything"),
        ("{build}", "Make heroes, and build an encounter of your own"),
        ("{with_party}", "Play the selected encounter with your own heroes"),
        ("{open_file}", "Open a file from anywhere"),
        ("{replay}", "Watch a fight again"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._index = 0
        self._previews: dict[tuple[int, int], list[Line]] = {}
        self._shelf = OptionList(id="shelf")
        self._shelf.can_focus = False
        self._listed_for: object = None
        self._logo, self._preview = Panel("logo", _logo), Panel("preview", self._draw_preview)

    @cached_property
    def _items(self) -> list[Item]:
        saves = shelf.saves()
        paused = [each for each in saves if not each.finished]
        sections = {
            RESUME: paused[:_RECENT],
            DRAFTS: shelf.look_in(places.folder("drafts")),
            YOURS: shelf.look_in(places.folder("encounters")),
            SAMPLES: shelf.look_in(places.SAMPLES),
            OLDER: paused[_RECENT:],
            FINISHED: [each for each in saves if each.finished] + shelf.look_in(places.RECORDINGS),
        }
        return [Item(section, each) for section, found in sections.items() for each in found]

    @property
    def _item(self) -> Item:
        return self._items[self._index]

    def parts(self) -> Iterable[Widget]:
        return self._logo, self._shelf, self._preview

    def lay_out(self, cells: int, rows: int) -> Mapping[Widget, Region | None]:
        logo, lower = Region(0, 0, cells, rows).split_horizontal(5)
        listed, preview = lower.split_vertical(_shelf_cells(cells))
        return {self._logo: logo, self._shelf: listed, self._preview: preview}

    def action_build(self) -> None:
        routes.build_new(self)

    def action_open_file(self) -> None:
        self.open(FilePicker(self, "Open an encounter or a save", partial(routes.open_path, self)))

    def action_continue(self) -> None:
        routes.open_path(self, self._item.glance.path)

    def action_row_below(self) -> None:
        self._select(self._index + 1)

    def action_row_above(self) -> None:
        self._select(self._index - 1)

    def action_first(self) -> None:
        self._select(0)

    def action_last(self) -> None:
        self._select(-1)

    def _select(self, index: int) -> None:
        self._index = index % len(self._items)

    def action_open(self) -> None:
        path, section = self._item.glance.path, self._item.section
        if section == DRAFTS:
            self.tracker.show_builder(Session.resume(path), None)
        elif section == FINISHED:
            self.action_replay()
        else:
            routes.open_path(self, path)

    def action_replay(self) -> None:
        saved = opening.load(self._item.glance.path)
        if saved.fresh:
            raise Refusal("That is an encounter. Pick a fight under Resume or Replay.")
        routes.replay(self, saved)

    def _encounter(self) -> Saved:
        saved = opening.load(self._item.glance.path)
        return (
            saved
            if saved.fresh
            else opening.from_here(saved, "")
            if self._item.section == DRAFTS
            else opening.again(saved)
        )

    def action_edit_encounter(self) -> None:
        if self._item.section == DRAFTS:
            self.action_open()
        else:
            from_file = self._item.section in (YOURS, SAMPLES)
            routes.build_from(
                self, self._encounter(), self._item.glance.path if from_file else None
            )

    def action_with_party(self) -> None:
        saved = self._encounter()
        routes.choose_party(
            self,
            saved.history.fight.system.name,
            lambda theirs: routes.play_with(self, saved, theirs),
        )

    def action_put_away(self) -> None:
        glance = self._item.glance

        def put_away() -> None:
            shelf.put_away(glance.path)
            self.tracker.show_start()

        if places.is_bundled(glance.path):
            raise Refusal("A sample stays on the list. Pick one of your own.")
        choices = [
            Choice("Put it away", put_away, key="y"),
            Choice("Keep it here", lambda: None, key="n"),
        ]
        self.open(
            Question(
                self,
                glance.title,
                choices,
                f"Nothing is deleted: it moves to {places.folder('attic')}.",
            )
        )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A first click selects, and a second opens."""
        index = int(event.option.id or 0)
        if not self.dialogs:
            self.attempt(self.action_open if index == self._index else partial(self._select, index))

    def _listed(self, cells: int) -> Iterator[Option]:
        look, section = look_of(self.app), ""
        for index, item in enumerate(self._items):
            if item.section != section:
                section = item.section
                yield Option(look.text([(section, "acting")]), disabled=True)
            detail = ""
            if section in (RESUME, OLDER, FINISHED) and not places.is_bundled(item.glance.path):
                detail = item.glance.progress if cells > 60 else item.glance.progress.split(",")[0]
            line = lines.spread([(f"  {item.glance.title}", "")], [(detail, "dim")], cells)
            yield Option(look.text(line), str(index))

    def catch_up(self) -> None:
        cells = _shelf_cells(self.app.size.width) - FRAME - 1
        if self._listed_for != (listed_for := (cells, self.app.theme)):
            self._listed_for = listed_for
            self._shelf.set_options(self._listed(max(1, cells)))
        self._shelf.highlighted = self._shelf.get_option_index(str(self._index))

    def _draw_preview(self, cells: int, rows: int) -> list[Line]:
        key = self._index, cells
        if key not in self._previews:
            self._previews[key] = _preview(self._item.glance, cells - FRAME)
        keys = [("open", _ENTER[self._item.section])]
        if self._item.section == FINISHED:
            keys.append(("continue", "continue"))
        return framed(
            [(self._item.glance.title, "bold")], self._previews[key], cells, rows, self.hints(*keys)
        )


def _shelf_cells(cells: int) -> int:
    return min(80, cells * 58 // 100)


def _preview(glance: Glance, cells: int) -> list[Line]:
    where = f"tracker {glance.path.stem}" if places.is_bundled(glance.path) else str(glance.path)
    found = [*lines.wrap([(glance.blurb, "")], cells), []] if glance.blurb else []
    if (files.signature(glance.path) or (0, 0, 0))[2] < _QUICK_TO_READ:
        try:
            fight = opening.load(glance.path, seed=0).history.fight
        except Refusal as refusal:
            return lines.wrap([(refusal.faults[0], "bad")], cells)
        found.append([(fight.system.title, "dim")])
        found += [[(glance.progress, "dim")]] if glance.round else []
        marks = badges(fight)
        for who in fight.lineup()[:40]:
            size = (
                f"×{who.standing}"
                if who.count
                else who.hp_dice
                if who.hp_dice and not fight.round
                else roster.figures(who)
            )
            found.append(
                lines.spread(
                    [marks[who.side].span, (who.name, marks[who.side].role)],
                    [(size, "dim")],
                    min(cells, 40),
                )
            )
    return [*found, [], *lines.wrap([(where, "faint")], cells)]


def _logo(cells: int, rows: int) -> list[Line]:
    words = ("", "Run the fight, and keep talking.", f"version {__version__}")
    return [
        [],
        *(
            [(f"  {row}   ", "accent"), (text, "dim")]
            for row, text in zip(big.letters("tracker"), words, strict=True)
        ),
    ]
