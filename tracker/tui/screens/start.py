"""The start screen, where the GM resumes a fight, picks an encounter, or makes one."""

from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import OptionList

from tracker import __version__
from tracker.campaign.folder import load_file
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, files, locations, recent
from tracker.storage.recent import FileSummary
from tracker.storage.save_reader import LoadedFight
from tracker.storage.session import Session
from tracker.tui.base_screen import BaseScreen
from tracker.tui.bindings import bind
from tracker.tui.flows import navigation, notes, parties
from tracker.tui.modals.choice import Choice
from tracker.tui.screens.board import ROW_BINDINGS
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.tui.widgets.panel import Panel
from tracker.tui.widgets.section_list import ListRow, SectionList
from tracker.views import big_letters, lines
from tracker.views.gm import roster

RESUME, DRAFTS, YOURS, SAMPLES = "Resume", "Drafts", "Your encounters", "Samples"
OLDER, FINISHED, CAMPAIGNS = "Resume an older fight", "Replay", "Campaigns"
_ENTER_LABELS = {
    CAMPAIGNS: "open",
    RESUME: "resume",
    DRAFTS: "go on building",
    YOURS: "play",
    SAMPLES: "play",
    OLDER: "resume",
    FINISHED: "replay",
}
_MAX_AT_TOP = 4  # paused fights; more would push the encounters out of sight
_MAX_PREVIEW_BYTES = 300_000  # a larger file would take too long to read as the cursor passes it


class StartItem(NamedTuple):
    section: str
    file: FileSummary

    @property
    def is_campaign(self) -> bool:
        return self.file.path.name == locations.CAMPAIGN_FILE


class StartScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("open", "enter", "Open the selected one"),
        bind("from_notes", "F", "A fight from notes", "type or paste who is in it"),
        bind("build", "n b", "Build a new encounter", "and make characters"),
        bind("new_campaign", "C", "Start a campaign", "one party, from week to week"),
        bind("open_file", "o", "Open a file", "an encounter, notes or a save"),
        bind("with_party", "p", "Play with a party", "your heroes, in the selected encounter"),
        bind("edit_encounter", "e", "Edit in the builder"),
        bind("replay", "r", "Replay", "the selected fight"),
        bind("continue", "c", "Continue a finished fight", "for rests, awards or the next fight"),
        bind("put_away", "x delete", "Put away", "move the selected file out of this list"),
        *ROW_BINDINGS,
        bind("first", "home", "First", action="select(0)", in_palette=False),
        bind("last", "end", "Last", action="select(-1)", in_palette=False),
    ]
    FOOTER: ClassVar = {
        "open": "Open",
        "from_notes": "From notes",
        "build": "New",
        "new_campaign": "Campaign",
        "open_file": "File",
        "with_party": "With party",
        "edit_encounter": "Edit",
        "replay": "Replay",
    }
    TASKS = (
        ("{open}", "Resume a fight, or play an encounter. Nothing here overwrites anything"),
        (
            "{from_notes}  or a paste",
            'Start a fight from notes, or just type "6 bandits with swords"',
        ),
        ("{build}", "Make heroes, and build an encounter of your own"),
        ("{with_party}", "Play the selected encounter with your own heroes"),
        ("{new_campaign}", "Start a campaign, which keeps one party from week to week"),
        ("{open_file}", "Open a file from anywhere"),
        ("{replay}", "Watch a fight again"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._items, self._index = _list_items(), 0
        self._list = SectionList()
        self._preview = cache(lambda index, width: _preview(self._items[index].file, width))

    @property
    def _selected(self) -> StartItem:
        return self._items[self._index]

    def action_select(self, index: int) -> None:
        self._index = index % len(self._items)

    def action_move_row(self, step: int) -> None:
        self.action_select(self._index + step)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A first click selects a row, and a second opens it."""
        with self.tracker.handling_input():
            if (index := int(event.option.id or 0)) == self._index:
                self.action_open()
            else:
                self.action_select(index)

    def on_key(self, event: events.Key) -> None:
        self.start_notes_on_digit(event)

    def take_notes(self, text: str) -> None:
        if path := notes.dropped_file(text):
            navigation.open_path(self, path)
        else:
            notes.start_fight(self, text)

    def action_from_notes(self) -> None:
        notes.start_fight(self)

    def action_build(self) -> None:
        navigation.build_new(self)

    def action_new_campaign(self) -> None:
        navigation.start_campaign(self)

    def action_open_file(self) -> None:
        parties.pick_file(
            self, "Open an encounter, notes or a save", partial(navigation.open_path, self)
        )

    def action_continue(self) -> None:
        navigation.open_path(self, self._selected.file.path)

    def action_open(self) -> None:
        if self._selected.section == DRAFTS:
            self.tracker.show_builder(Session.resume(self._selected.file.path), None)
        elif self._selected.section == FINISHED:
            self.action_replay()
        else:
            self.action_continue()

    def _load_selected(self) -> LoadedFight:
        if self._selected.is_campaign:
            raise Refusal(self.with_keys("That is a campaign. Open it with {open}."))
        return fight_loading.load(self._selected.file.path)

    def action_replay(self) -> None:
        if (saved := self._load_selected()).is_new:
            raise Refusal("That is an encounter. Pick a fight under Resume or Replay.")
        navigation.replay(self, saved)

    def _selected_as_encounter(self) -> LoadedFight:
        """Return the selected file as a fight that has not started."""
        if (saved := self._load_selected()).is_new:
            return saved
        is_draft = self._selected.section == DRAFTS
        return (
            fight_loading.new_fight_from_state(saved, "")
            if is_draft
            else fight_loading.restart_with_new_dice(saved)
        )

    def action_edit_encounter(self) -> None:
        section, file = self._selected
        if section == DRAFTS:
            self.action_open()
        else:
            is_encounter_file = section in (YOURS, SAMPLES) and file.path.suffix == ".toml"
            origin = file.path if is_encounter_file else None
            navigation.open_builder(self, self._selected_as_encounter(), origin)

    def action_with_party(self) -> None:
        saved = self._selected_as_encounter()
        play = partial(navigation.play_with_party, self, saved)
        parties.choose_party(self, saved.history.fight.system.name, play)

    def action_put_away(self) -> None:
        file = self._selected.file
        path = file.path.parent if self._selected.is_campaign else file.path
        if locations.is_bundled(file.path):
            raise Refusal("A sample stays on the list. Pick one of your own.")

        def put_away() -> None:
            recent.remove_from_lists(path)
            self.tracker.show_start()

        if recent.data_folder_entry(path):
            text = f"Nothing is deleted: it moves to {locations.folder('attic')}."
        else:
            text = f"It only leaves this list, until you open it again. It stays at {path}."
        choices = [Choice("Put it away", put_away, key="y"), Choice("Keep it here", key="n")]
        self.ask(file.title, choices, text)

    def compose_body(self) -> ComposeResult:
        yield Panel("logo", _draw_logo)
        yield Horizontal(self._list, Panel("preview", self._draw_preview))

    def update_view(self) -> None:
        width = min(80, self.app.size.width * 58 // 100)  # as app.tcss has it
        self._list.show([_list_row(item, width) for item in self._items], self._index, width)

    def _draw_preview(self, width: int, height: int) -> list[Text]:
        section, file = self._selected
        hints = [
            ("open", _ENTER_LABELS[section]),
            *[("continue", "continue")] * (section == FINISHED),
        ]
        body = self._preview(self._index, width - FRAME_WIDTH)
        return framed(file.title, body, width, height, self.hints(*hints))


def _list_items() -> list[StartItem]:
    saves = recent.saves()
    paused = [save for save in saves if not save.finished]
    sample_campaigns = _campaign_files(locations.campaigns_in(locations.SAMPLE_CAMPAIGNS))
    sections = {
        RESUME: paused[:_MAX_AT_TOP],
        CAMPAIGNS: _campaign_files(recent.known_campaigns()),
        DRAFTS: recent.summarize_folder(locations.folder("drafts")),
        YOURS: recent.summarize_folder(locations.folder("encounters")),
        SAMPLES: recent.summarize_folder(locations.SAMPLES) + sample_campaigns,
        OLDER: paused[_MAX_AT_TOP:],
        FINISHED: [save for save in saves if save.finished]
        + recent.summarize_folder(locations.RECORDINGS),
    }
    return [StartItem(section, file) for section, found in sections.items() for file in found]


def _campaign_files(folders: Iterable[Path]) -> list[FileSummary]:
    return [recent.summarize(folder / locations.CAMPAIGN_FILE) for folder in folders]


def _list_row(item: StartItem, width: int) -> ListRow:
    detail = "a campaign" if item.section == SAMPLES and item.is_campaign else ""
    if item.section in (RESUME, OLDER, FINISHED) and not locations.is_bundled(item.file.path):
        detail = item.file.progress if width > 65 else item.file.progress.split(",")[0]
    return ListRow(item.section, item.file.title, detail)


def _preview(file: FileSummary, width: int) -> list[Text]:
    path = locations.campaign_at(file.path) or file.path
    where = f"tracker {path.stem}" if locations.is_bundled(path) else str(path)
    found = [*lines.wrap(Text(file.description), width), Text()] if file.description else []
    if (files.signature(file.path) or (0, 0, 0))[2] < _MAX_PREVIEW_BYTES:
        try:
            fight = load_file(file.path, seed=0).history.fight
        except Refusal as refusal:
            return lines.wrap(Text.styled(refusal.faults[0], "bad"), width)
        found.append(Text.styled(fight.system.title, "dim"))
        found += [Text.styled(file.progress, "dim")] if file.round else []
        found += roster.preview_lines(fight, fight.lineup(), width)
    return [*found, Text(), *lines.wrap(Text.styled(where, "faint"), width)]


def _draw_logo(width: int, height: int) -> list[Text]:
    captions = ("", "", "Run the fight, and keep talking.", f"version {__version__}")
    rows = zip(big_letters.letters("tracker"), captions, strict=True)
    return [Text(), *(Text.assemble((f"  {row}   ", "accent"), (it, "dim")) for row, it in rows)]
