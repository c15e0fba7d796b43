"""A campaign between fights: the cast, the encounters to come, and the past fights."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, Self

from attrs import evolve
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Region
from textual.widgets import OptionList

from tracker.campaign import staging, writing
from tracker.campaign.folder import Campaign
from tracker.campaign.open_campaign import OpenCampaign
from tracker.commands import gm_notes
from tracker.engine.play import AMEND, REDO, UNDO
from tracker.model import keys
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import with_count
from tracker.model.verb import Mode
from tracker.storage import fight_loading, locations, recent
from tracker.storage.save_reader import DamagedSave
from tracker.tui import layout
from tracker.tui.bindings import bind
from tracker.tui.flows import navigation, parties
from tracker.tui.forms.field_names import HERO
from tracker.tui.forms.form import Field, SimpleForm
from tracker.tui.modals.choice import Choice
from tracker.tui.modals.forecast import ForecastModal
from tracker.tui.modals.text import TextModal, faults_modal
from tracker.tui.screens.base_command import BaseCommandScreen
from tracker.tui.screens.fight_list import IN_PROGRESS, PAST, TO_COME, FightList
from tracker.tui.screens.shared_bindings import GM_REPLAY_BINDING
from tracker.tui.widgets.frame import FRAME_WIDTH, framed
from tracker.tui.widgets.panel import Panel
from tracker.tui.widgets.section_list import SectionList
from tracker.views.gm import banner, previously

_NOTE_VERBS = [verb.name for verb in gm_notes.VERBS]
_ENTER_LABELS = {IN_PROGRESS: "resume", TO_COME: "play", PAST: "replay"}


class CampaignScreen(BaseCommandScreen):
    MODE = Mode.CAMPAIGN
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("open", "enter", "Play, resume or replay", "the selected fight"),
        bind("switch_list", "tab left right", "The other list", "the cast, or the fights"),
        bind("from_notes", "F", "A fight from notes", "type or paste who is in it"),
        bind("build", "n", "Prepare a new encounter"),
        bind("line_up", "O", "Line up an encounter that you have", "its foes are copied"),
        bind("move_up", "K", "Play it sooner", action="reorder(-1)"),
        bind("move_down", "J", "Play it later", action="reorder(1)"),
        bind("absent", "a", "Absent, or not", "they miss fights and rests"),
        bind("party", "p", "Bring heroes in", "from a party file, an encounter or a save"),
        bind("library", "L", "Add someone who recurs", "from the library"),
        bind("previously", "P", "Previously", "the last evening, and the pinned notes"),
        bind("chronicle", "C", "Write the chronicle", "a recap, for you or the players"),
        bind(
            "export_replay",
            "",
            "Export a replay to send",
            "this evening, with no secrets",
            "export('.html', False)",
        ),
        GM_REPLAY_BINDING,
        bind("party_file", "", "Write a party file"),
        bind("start_screen", "b", "Start screen", "one-shots, and other campaigns"),
    ]
    FOOTER: ClassVar = {
        "from_notes": "From notes",
        "build": "New fight",
        "absent": "Absent",
        "give": "Loot",
        "chronicle": "Chronicle",
    }
    EMPTY_TEXT = (
        "{add} adds heroes, one to a line, or anyone else, and {party} brings your heroes in."
    )
    TASKS = (
        ("{open}", "Play the next encounter with the cast as it stands, or resume the fight"),
        (
            "{switch_list}",
            "Move between the cast and the fights. {set} and {remove} work on either",
        ),
        (
            "{from_notes}  or a paste",
            'Start a fight from notes, or just type "6 bandits with swords"',
        ),
        ("{build}  {line_up}", "Prepare an encounter, or line up one that you have"),
        ("{add}  {library}", "Add a hero, or someone who recurs, such as a villain"),
        ("{absent}", "Someone is absent tonight. They keep their state, and can join late"),
        ("{rest}  {day}  {give}", "Rest, let days pass, move loot"),
        ("{note}  {previously}", "Write a note, and pin it here; look back on the last evening"),
        ("{session}  {chronicle}", "Start a new game session; write the chronicle"),
        ("{undo}", "Undo. Every command is saved at once"),
    )
    session: OpenCampaign

    def __init__(self, session: OpenCampaign, campaign: Campaign) -> None:
        super().__init__(session)
        self.order.title = "Cast"
        self.footer_labels = {"open": "Play", "switch_list": "Cast/Fights"} | self.footer_labels
        self._campaign, self._folder = campaign, session.folder
        self._fights = FightList(campaign, self.jobs, self.redraw)
        self._list = SectionList(id="fights")
        self._list.border_title = "Fights"
        self.parts += self._list, Panel("previously", self._draw_previously)
        self._evening = previously.last_evening(campaign.histories())
        self._shows_evening = True  # until the first command, after which the log needs the room
        self._on_fights = bool(self.fight.combatants)  # which of the two lists the keys act on
        self._warnings = campaign.warnings()
        recent.remember_campaign(self._folder)

    @classmethod
    def for_folder(cls, folder: Path, select: Path | None = None) -> Self:
        """`select` is an encounter to come."""
        screen = cls(*writing.open_between_fights(folder))
        screen._fights.select(select)
        return screen

    def _reload(self, select: Path | None = None) -> None:
        self._campaign = Campaign(self._folder)
        self._warnings = self._campaign.warnings()
        self._fights.load(self._campaign, select)

    def path_for_players(self) -> Path | None:
        return self.session.path

    def close(self) -> None:
        self._fights.stop_forecasts()
        super().close()

    # Commands on the cast

    def action_verb(self, name: str) -> None:
        on_a_fight = {"set": self._edit_fight, "remove": self._remove_fight}
        if self._fights.selected.chapter:
            on_a_fight[AMEND.name] = self._edit_fight
        elif name == AMEND.name and not self.history.cursor:
            raise Refusal("Nothing has been done here yet. To correct a fight, select it first.")
        if self._on_fights and name in on_a_fight:
            on_a_fight[name]()
        elif name in (UNDO.name, REDO.name, *_NOTE_VERBS):
            super().action_verb(name)
        elif name == "add" and self._is_adding_heroes():
            self._when_between_fights(partial(self.action_add, HERO))
        else:
            self._when_between_fights(partial(super().action_verb, name))

    def _is_adding_heroes(self) -> bool:
        """Whether the cast is empty, or the last command added a hero to it."""
        added = self.history.step(self.history.cursor).added if self.history.cursor else ()
        return not self.fight.combatants or (len(added) == 1 and added[0].player)

    def _when_between_fights(self, then: Callable[[], object]) -> None:
        def reload_first() -> None:
            if self._campaign.fight_in_progress:
                self.session.require_up_to_date(always=True)
                self._reload()
            then()

        navigation.end_fight_in_progress(self, self._campaign, reload_first)

    def do(self, command: Command) -> None:
        if command.verb in _NOTE_VERBS and (fight := self._campaign.fight_in_progress):
            # A note is no reason to end a fight, so it goes into that fight's log.
            writing.do_in_chapter(self._campaign.path(fight), command)
            self.call_later(self.tracker.show_campaign, self._folder)
        elif not navigation.undo_elsewhere(self, self.session, command):
            self._when_between_fights(partial(super().do, command))

    def commit(self, command: Command) -> None:
        super().commit(command)
        self._shows_evening = False
        self._reload()

    def action_absent(self) -> None:
        if not self._on_fights or not self.order.rows:
            self.toggle(self.require_selected(), "absent")
            return
        choices = [
            Choice(who.name, partial(self.toggle, who, "absent"), "absent" * who.absent, who.tag)
            for who in self.fight
        ]
        self.ask("Who is absent, or back?", choices)

    def action_party(self) -> None:
        def ask(theirs: Fight) -> None:
            parties.ask_who_is_present(self, theirs, evolve(self.fight, combatants={}), join)

        def join(party: Sequence[Table], absent: Sequence[int]) -> None:
            self.session.record(staging.recruit_event(self.history, party))
            self._reload()

        self._when_between_fights(partial(parties.choose_party, self, self.fight.system.name, ask))

    def action_chronicle(self) -> None:
        from tracker.tui.flows import exports

        exports.choose_chronicle(self, Campaign(self._folder))

    def action_previously(self) -> None:
        evening = previously.last_evening(Campaign(self._folder).histories())
        if not evening and not self.fight.pinned:
            raise Refusal("Nothing has happened yet, and no note is pinned.")
        self.open(TextModal("Previously", partial(previously.draw, self.fight, evening)))

    def action_export(self, suffix: str, for_gm: bool) -> None:
        from tracker.tui.flows import exports

        exports.export_campaign(self, Campaign(self._folder), suffix, for_gm, last_evening=True)

    # The two lists

    def action_switch_list(self) -> None:
        self._on_fights = not self._on_fights

    def action_move_row(self, step: int) -> None:
        (self._fights if self._on_fights else self.order).move(step)

    def action_row_by_tag(self) -> None:
        self._on_fights = False
        super().action_row_by_tag()

    def click_order(self, x: int, y: int) -> None:
        self._on_fights = False
        super().click_order(x, y)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A first click selects a fight, and a second opens it."""
        index = int(event.option.id or 0)
        with self.tracker.handling_input():
            if self._on_fights and index == self._fights.index:
                self.action_open()
            else:
                self._fights.index, self._on_fights = index, True

    # The fights

    def _selected_encounter(self) -> Path:
        item = self._fights.selected
        if item.row.section != TO_COME or not item.path:
            raise Refusal("Pick one of the encounters to come.")
        return item.path

    def action_open(self) -> None:
        path, section = self._fights.selected.path, self._fights.selected.row.section
        if not path and section == TO_COME:
            self.action_build()
        elif not path:
            self._search_past_fights()
        elif section == TO_COME:
            self.when_saved(partial(navigation.play_in_campaign, self, self._folder, path))
        elif section == IN_PROGRESS:
            navigation.open_path(self, path)
        else:
            self._replay(path)

    def _replay(self, path: Path) -> None:
        try:
            navigation.replay(self, fight_loading.load(path))
        except DamagedSave as damaged:
            if not damaged.rescue:
                raise
            navigation.replay(self, damaged.rescue)

    def _search_past_fights(self) -> None:
        choices = [
            Choice(
                it.slug.replace("-", " "),
                partial(self._replay, self._campaign.path(it)),
                f"fight {n}",
            )
            for n, it in enumerate(self._fights.played, 1)
        ]
        self.search("Past fights", choices[::-1])

    def _prepare(self, path: Path) -> None:
        self.when_saved(partial(self.tracker.show_preparing, self._folder, path))

    def action_build(self) -> None:
        def build(values: dict[str, str]) -> None:
            self._prepare(writing.add_encounter(self._folder, keys.name(values["title"])))

        title = Field("title", "Title", value="New encounter")
        self.open_form(SimpleForm("Prepare an encounter", [title], "begin"), build)

    def on_key(self, event: events.Key) -> None:
        if not self.tags.reading:
            self.start_notes_on_digit(event)

    def take_notes(self, text: str) -> None:
        from tracker.tui.flows import notes

        if path := notes.dropped_file(text):
            self._line_up(path)
        else:
            notes.start_fight_in_campaign(self, self.session, text, self._select)

    def action_from_notes(self) -> None:
        self.take_notes("")

    def _select(self, encounter: Path | None) -> None:
        self._reload(encounter)
        self._on_fights = self._on_fights or bool(encounter)

    def _line_up(self, source: Path) -> None:
        loaded = self._campaign.load_encounter(source, preparing=True)
        self._select(writing.add_encounter(self._folder, loaded.fight.title, source))
        if loaded.warnings:
            self.open(faults_modal("Worth a look", loaded.warnings, "warn"))

    def action_line_up(self) -> None:
        files = parties.labelled_files(
            (locations.folder("encounters"), "yours"),
            (locations.SAMPLES, "sample"),
            (self._folder / locations.PREPARED, "this campaign's"),
        )
        parties.search_files(self, "Line up", files, self.fight.system.name, self._line_up)

    def _edit_fight(self) -> None:
        if (item := self._fights.selected).path and item.chapter:
            navigation.open_path(self, item.path)
        else:
            self._prepare(self._selected_encounter())

    def _remove_fight(self) -> None:
        row, path, chapter = self._fights.selected
        if not path or (chapter and chapter.file not in self._campaign.faults):
            raise Refusal("Only an encounter to come, or a lost fight, can be taken off the list.")

        def remove() -> None:
            Campaign(self._folder).write_contents(taking_off=[path])
            self._reload()

        choices = [Choice("Take it off the list", remove, key="y"), Choice("Keep it", key="n")]
        self.ask(row.title, choices, "Nothing is deleted or moved.")

    def action_reorder(self, step: int) -> None:
        path, campaign = self._selected_encounter(), Campaign(self._folder)
        if path in (order := campaign.unplayed_encounters()):
            index = max(0, order.index(path) + step)
            order.remove(path)
            campaign.write_contents([*order[:index], path, *order[index:]])
        self._reload(path)

    def action_forecast(self) -> None:
        staged = self._campaign.load_encounter(self._selected_encounter(), 0)
        self.open(ForecastModal(staged.history.fight, reroll=True))

    # Drawing

    def layout_panels(self, width: int, height: int) -> dict[str, Region]:
        lines = self._previously(width - FRAME_WIDTH)
        return layout.campaign(width, height, len(self.order.rows), len(lines))

    def _previously(self, width: int, most: int | None = None) -> list[Text]:
        return previously.draw(self.fight, self._evening * self._shows_evening, width, most)

    def _draw_previously(self, width: int, height: int) -> list[Text]:
        inside = width - FRAME_WIDTH
        body = self._previously(inside, height - 2)
        title = "Previously" if self._evening and self._shows_evening else "Pinned"
        hint = self.hints(("previously", "all of it")) if body != self._previously(inside) else None
        return framed(title, body, width, height, hint)

    def update_view(self) -> None:
        super().update_view()
        self.order.shows_selection = not self._on_fights
        self._list.set_class(not self._on_fights, "inactive")
        self._list.show(self._fights.rows, self._fights.index, self.regions["fights"].width)
        if self.tracker.settings.live_forecast:
            self._fights.forecast_next()

    def draw_banner(self, width: int, height: int) -> list[Text]:
        fight, played = self._campaign.empty_fight, with_count(len(self._fights.played), "fight")
        detail = f"{fight.system.title} · {played}"
        return banner.draw_title("CAMPAIGN", fight.title, detail, self.banner_status(), width)

    def status_line(self) -> Text:
        if status := super().status_line():
            return status
        if self._warnings:
            first = self._warnings[0].removeprefix(f"{self._folder}{os.sep}")
            more = f" And {len(self._warnings) - 1} more." if self._warnings[1:] else ""
            return Text.styled(f"! {first}{more}", "warn bold")
        row, path, _ = self._fights.selected
        label = (
            f"{_ENTER_LABELS[row.section]} {row.title}" if path else row.title.lower().rstrip("…")
        )
        return self.prompt(("open", label))

    def draw_card(self, width: int, height: int) -> list[Text]:
        row, path, chapter = self._fights.selected
        if not self._on_fights or not path:
            return super().draw_card(width, height)
        hints = [("set", "open")] if chapter else [("set", "edit"), ("forecast", "forecast")]
        body = self._fights.preview(path, chapter, width - FRAME_WIDTH)
        return framed(row.title, body, width, height, self.hints(*hints))
