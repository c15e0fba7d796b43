"""The start screen: resume a fight, pick an encounter, or make one."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path

from attrs import frozen
from rich.text import Text
from textual.geometry import Region
from textual.widget import Widget

from tracker import __version__
from tracker.campaign.folder import load_file
from tracker.model.refusal import Refusal
from tracker.storage import files, locations, opening, recent
from tracker.storage.recent import Glance
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.tui import actions
from tracker.tui.dialogs.picker import FilePicker, Question
from tracker.tui.host import Choice
from tracker.tui.page import Page
from tracker.tui.screens import choosing, routes
from tracker.tui.widgets.panel import FRAME, Panel, framed
from tracker.tui.widgets.shelf import Row, Shelf
from tracker.views import big_letters, lines
from tracker.views.gm import roster

RESUME, DRAFTS, YOURS, SAMPLES = "Resume", "Drafts", "Your encounters", "Samples"
OLDER, FINISHED, CAMPAIGNS = "Resume an older fight", "Replay", "Campaigns"
_ENTER = {
    CAMPAIGNS: "open",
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

    @property
    def campaign(self) -> bool:
        return self.glance.path.name == locations.CAMPAIGN_FILE


class StartPage(Page):
    ACTIONS = actions.START
    TASKS = (
        ("{open}", "Resume a fight, or play an encounter. Nothing here overwrites anything"),
        ("{build}", "Make heroes, and build an encounter of your own"),
        ("{with_party}", "Play the selected encounter with your own heroes"),
        ("{new_campaign}", "Start a campaign, which keeps one party from week to week"),
        ("{open_file}", "Open a file from anywhere"),
        ("{replay}", "Watch a fight again"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._index = 0
        self._previews: dict[tuple[int, int], list[Text]] = {}
        self._shelf = Shelf(self._click)
        self._logo, self._preview = Panel("logo", _logo), Panel("preview", self._draw_preview)

    @cached_property
    def _items(self) -> list[Item]:
        saves = recent.saves()
        paused = [each for each in saves if not each.finished]
        sections = {
            RESUME: paused[:_RECENT],
            CAMPAIGNS: _campaigns(recent.campaigns()),
            DRAFTS: recent.look_in(locations.folder("drafts")),
            YOURS: recent.look_in(locations.folder("encounters")),
            SAMPLES: recent.look_in(locations.SAMPLES)
            + _campaigns(locations.campaigns_in(locations.SAMPLE_CAMPAIGNS)),
            OLDER: paused[_RECENT:],
            FINISHED: [each for each in saves if each.finished]
            + recent.look_in(locations.RECORDINGS),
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

    def action_new_campaign(self) -> None:
        routes.start_campaign(self)

    def perform(self, id: str) -> None:
        if self._item.campaign and id in ("replay", "edit_encounter", "with_party"):
            raise Refusal(self.with_keys("That is a campaign. Open it with {open}."))
        super().perform(id)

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
        choosing.choose_party(
            self,
            saved.history.fight.system.name,
            lambda theirs: routes.play_with(self, saved, theirs),
        )

    def action_put_away(self) -> None:
        glance = self._item.glance
        path = glance.path.parent if self._item.campaign else glance.path

        def put_away() -> None:
            recent.put_away(path)
            self.tracker.show_start()

        if locations.is_bundled(glance.path):
            raise Refusal("A sample stays on the list. Pick one of your own.")
        choices = [
            Choice("Put it away", put_away, key="y"),
            Choice("Keep it here", lambda: None, key="n"),
        ]
        fate = (
            f"Nothing is deleted: it moves to {locations.folder('attic')}."
            if recent.in_the_data_folder(path)
            else f"It only leaves this list, until you open it again. It stays at {path}."
        )
        self.open(Question(self, glance.title, choices, fate))

    def _click(self, index: int) -> None:
        """A first click selects, and a second opens."""
        if not self.dialogs:
            self.attempt(self.action_open if index == self._index else partial(self._select, index))

    def catch_up(self) -> None:
        cells = _shelf_cells(self.app.size.width)
        self._shelf.show([_row(item, cells) for item in self._items], self._index, cells)

    def _draw_preview(self, cells: int, rows: int) -> list[Text]:
        key = self._index, cells
        if key not in self._previews:
            self._previews[key] = _preview(self._item.glance, cells - FRAME)
        keys = [("open", _ENTER[self._item.section])]
        if self._item.section == FINISHED:
            keys.append(("continue", "continue"))
        return framed(
            Text.styled(self._item.glance.title, "bold"),
            self._previews[key],
            cells,
            rows,
            self.hints(*keys),
        )


def _campaigns(folders: Iterable[Path]) -> list[Glance]:
    return [recent.glance(folder / locations.CAMPAIGN_FILE) for folder in folders]


def _row(item: Item, cells: int) -> Row:
    detail = "a campaign" if item.section == SAMPLES and item.campaign else ""
    if item.section in (RESUME, OLDER, FINISHED) and not locations.is_bundled(item.glance.path):
        detail = item.glance.progress if cells > 65 else item.glance.progress.split(",")[0]
    return Row(item.section, item.glance.title, detail)


def _shelf_cells(cells: int) -> int:
    return min(80, cells * 58 // 100)


def _preview(glance: Glance, cells: int) -> list[Text]:
    path = locations.campaign_at(glance.path) or glance.path
    where = f"tracker {path.stem}" if locations.is_bundled(path) else str(path)
    found = [*lines.wrap(Text(glance.blurb), cells), Text()] if glance.blurb else []
    if (files.signature(glance.path) or (0, 0, 0))[2] < _QUICK_TO_READ:
        try:
            fight = load_file(glance.path, seed=0).history.fight
        except Refusal as refusal:
            return lines.wrap(Text.styled(refusal.faults[0], "bad"), cells)
        found.append(Text.styled(fight.system.title, "dim"))
        found += [Text.styled(glance.progress, "dim")] if glance.round else []
        found += roster.at_a_glance(fight, fight.lineup(), cells)
    return [*found, Text(), *lines.wrap(Text.styled(where, "faint"), cells)]


def _logo(cells: int, rows: int) -> list[Text]:
    words = ("", "Run the fight, and keep talking.", f"version {__version__}")
    return [
        Text(),
        *(
            Text.assemble((f"  {row}   ", "accent"), (text, "dim"))
            for row, text in zip(big_letters.letters("tracker"), words, strict=True)
        ),
    ]
