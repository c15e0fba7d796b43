"""The start screen: resume a fight, pick an encounter, or make one."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from attrs import frozen
from textual.containers import Horizontal
from textual.widget import Widget

from tracker import __version__
from tracker.core.refusal import Refusal
from tracker.storage import files, opening, places, shelf
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.storage.shelf import Glance
from tracker.ui.actions import Action
from tracker.ui.dialogs.picker import Choice, FilePicker, Question
from tracker.ui.page import Page
from tracker.ui.screens import routes
from tracker.ui.widgets.panel import FRAME, Panel, framed, hints, window
from tracker.views import big, lines, roster
from tracker.views.lines import Line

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
    ABOUT = "Pick a fight to resume, or an encounter to play. Nothing here overwrites anything."

    def __init__(self) -> None:
        super().__init__()
        self._index = self._first = 0
        self._previews: dict[tuple[int, int], list[Line]] = {}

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
        shelf = Panel("shelf", self._draw_shelf, self._click, self._move)
        return Panel("logo", _logo), Horizontal(shelf, Panel("preview", self._draw_preview))

    def own_actions(self) -> Sequence[Action]:
        def open_file() -> None:
            self.open(
                FilePicker(
                    self, "Open an encounter or a save", lambda path: routes.open_path(self, path)
                )
            )

        return [
            Action(("enter",), "Open the selected one", self._enter, footer="Open"),
            Action(
                ("n", "b"),
                "Build a new encounter",
                lambda: routes.build_new(self),
                "and make characters",
                "New",
            ),
            Action(("o",), "Open a file", open_file, "an encounter or a save", "File"),
            Action(
                ("p",),
                "Play with a party",
                self._with_party,
                "your heroes, in the selected encounter",
                "With party",
            ),
            Action(("e",), "Edit in the builder", self._edit, footer="Edit"),
            Action(("r",), "Replay", self._replay, "the selected fight", "Replay"),
            Action(
                ("c",),
                "Continue a finished fight",
                lambda: routes.open_path(self, self._item.glance.path),
                "for rests, awards or the next fight",
            ),
            Action(
                ("x", "delete"),
                "Put away",
                self._put_away,
                "move the selected file out of this list",
            ),
            Action(("down", "j"), "Down", lambda: self._move(1), in_palette=False),
            Action(("up", "k"), "Up", lambda: self._move(-1), in_palette=False),
            Action(("home",), "First", lambda: self._select(0), in_palette=False),
            Action(("end",), "Last", lambda: self._select(-1), in_palette=False),
        ]

    def _select(self, index: int) -> None:
        self._index = index % len(self._items)

    def _move(self, step: int) -> None:
        self._select(self._index + step)

    def _enter(self) -> None:
        path, section = self._item.glance.path, self._item.section
        if section == DRAFTS:
            self.tracker.show_builder(Session.resume(path), None)
        elif section == FINISHED:
            self._replay()
        else:
            routes.open_path(self, path)

    def _replay(self) -> None:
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

    def _edit(self) -> None:
        if self._item.section == DRAFTS:
            self._enter()
        else:
            from_file = self._item.section in (YOURS, SAMPLES)
            routes.build_from(
                self, self._encounter(), self._item.glance.path if from_file else None
            )

    def _with_party(self) -> None:
        saved = self._encounter()
        routes.choose_party(
            self,
            saved.history.fight.system.name,
            lambda theirs: routes.play_with(self, saved, theirs),
        )

    def _put_away(self) -> None:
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

    def _rows(self) -> list[int | str]:
        """Each item's index, with the headings between."""
        rows: list[int | str] = []
        for index, item in enumerate(self._items):
            rows += [item.section, index] if item.section not in rows else [index]
        return rows

    def _click(self, x: int, y: int) -> None:
        for row in self._rows()[self._first + y - 1 :][: y > 0]:
            if row == self._index:
                self._enter()
            elif isinstance(row, int):
                self._index = row

    def _draw_shelf(self, cells: int, rows: int) -> list[Line]:
        listed, inside = self._rows(), cells - FRAME
        self._first = window(self._first, listed.index(self._index), len(listed), rows - 2)
        body: list[Line] = []
        for row in listed[self._first : self._first + rows - 2]:
            if isinstance(row, str):
                body.append([(row, "acting")])
                continue
            item, chosen = self._items[row], row == self._index
            detail = (
                (item.glance.progress if inside > 60 else item.glance.progress.split(",")[0])
                if item.section in (RESUME, OLDER, FINISHED)
                and not places.is_bundled(item.glance.path)
                else ""
            )
            line = lines.spread(
                [("▶ " if chosen else "  ", "key"), (item.glance.title, "bold" * chosen)],
                [(detail, "dim")],
                inside,
            )
            body.append(lines.shaded(line, "selected", inside) if chosen else line)
        below = len(listed) - self._first - rows + 2
        return framed([], body, cells, rows, [((f"↓ {below} more" if below > 0 else ""), "dim")])

    def _draw_preview(self, cells: int, rows: int) -> list[Line]:
        key = self._index, cells
        if key not in self._previews:
            self._previews[key] = _preview(self._item.glance, cells - FRAME)
        more = [("c", "continue")] if self._item.section == FINISHED else []
        foot = hints(("Enter", _ENTER[self._item.section]), *more)
        return framed([(self._item.glance.title, "bold")], self._previews[key], cells, rows, foot)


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
                    [(who.name, "player" if who.player else "")], [(size, "dim")], min(cells, 40)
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
