"""A campaign between fights: the cast, the encounters to come, and the fights that are past."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, Self

from attrs import evolve
from rich.text import Text
from textual.geometry import Region
from textual.widget import Widget

from tracker.campaign import staging, writing
from tracker.campaign.folder import Campaign
from tracker.campaign.open_campaign import Sitting, fits_between_fights
from tracker.engine.play import REDO, UNDO
from tracker.model import keys
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.model.text import counted
from tracker.model.verb import Verb
from tracker.storage import locations, opening, recent
from tracker.storage.save_reader import Damaged
from tracker.tui import actions, layout
from tracker.tui.dialogs.forecast import ForecastReader
from tracker.tui.dialogs.form import Field, Simple
from tracker.tui.dialogs.picker import FilePicker, Question
from tracker.tui.host import Choice
from tracker.tui.screens import choosing, exports, routes
from tracker.tui.screens.fight_list import NOW, PAST, TO_COME, FightList
from tracker.tui.screens.playable import Playable
from tracker.tui.widgets.panel import FRAME, framed
from tracker.tui.widgets.shelf import Shelf
from tracker.views.gm import banner

_ENTER = {NOW: "resume", TO_COME: "play", PAST: "replay"}


class CampaignPage(Playable):
    ACTIONS = actions.CAMPAIGN
    FOOTER: ClassVar[Mapping[str, str]] = {"set": "Edit", "rest": "Rest", "award": "Award"}
    EMPTY = "{new} makes a hero, {party} brings yours in, and {add} adds anyone."
    TASKS = (
        ("{open}", "Play the next encounter with the cast as it stands, or resume the fight"),
        (
            "{switch_list}",
            "Move between the cast and the fights. {set} and {remove} work on either",
        ),
        ("{build}  {line_up}", "Prepare an encounter, or line up one that you have"),
        ("{add}  {library}", "Add someone who recurs, such as a villain"),
        ("{absent}", "Someone is absent tonight. They keep their state, and can join late"),
        ("{rest}  {day}  {give}", "Rest, let days pass, move loot"),
        ("{session}  {chronicle}", "Start a new game session; write the chronicle"),
        ("{undo}", "Undo. Every command is saved at once"),
    )

    def __init__(self, sitting: Sitting, campaign: Campaign) -> None:
        super().__init__(sitting)
        self.order.title = "Cast"
        self._sitting, self._campaign, self._folder = sitting, campaign, sitting.folder
        self._shelf = Shelf(self._click)
        self._fights = FightList(self, campaign)
        self._on_fights = bool(sitting.fight.combatants)
        self._warnings = campaign.warnings()
        recent.mark_campaign(self._folder)

    @classmethod
    def of(cls, folder: Path) -> Self:
        return cls(*writing.between_fights(folder))

    def _reread(self, select: Path | None = None) -> None:
        self._campaign = Campaign(self._folder)
        self._warnings = self._campaign.warnings()
        self._fights.read(self._campaign, select)

    def shown_to_players(self) -> Path | None:
        return self.session.path

    def leave(self) -> None:
        self._fights.stop_forecast()
        super().leave()

    def _encounter(self) -> Path:
        if self._fights.item.row.section != TO_COME or not self._fights.item.path:
            raise Refusal("Pick one of the encounters to come.")
        return self._fights.item.path

    # Commands on the cast

    def offered_verbs(self) -> Iterable[str]:
        return [name for name, verb in self.verbs.items() if fits_between_fights(verb)]

    def own_actions(self) -> Sequence[actions.Action]:
        """The footer begins with the way into a fight."""
        return sorted(super().own_actions(), key=lambda it: it.id not in ("open", "switch_list"))

    def key_for(self, verb: Verb) -> str:
        return verb.campaign_key

    def perform(self, id: str) -> None:
        if self._on_fights and id == "set":
            self._edit()
        elif self._on_fights and id == "remove":
            self._take_off()
        elif id in (UNDO.name, REDO.name) or id not in self.verbs:
            super().perform(id)
        else:
            self._after_the_fight(partial(super().perform, id))

    def _after_the_fight(self, go: Callable[[], object]) -> None:
        def reread_and_go() -> None:
            if self._campaign.in_progress:
                self._sitting.catch_up(always=True)
                self._reread()
            go()

        routes.after_the_fight(self, self._campaign, reread_and_go)

    def do(self, command: Command) -> None:
        if not routes.offer_to_reopen(self, self._folder, self.history, command):
            self._after_the_fight(partial(super().do, command))

    def finish(self, command: Command) -> None:
        super().finish(command)
        self._reread()

    def action_absent(self) -> None:
        self._pick_member("Who is absent, or back?", lambda who: self.toggle(who, "absent"))

    def _pick_member(self, title: str, then: Callable[[Combatant], object]) -> None:
        if not self._on_fights or not self.order.rows:
            then(self.selection())
            return
        choices = [
            Choice(who.name, partial(then, who), "absent" if who.absent else "", who.tag)
            for who in self.history.fight
        ]
        self.open(Question(self, title, choices))

    def action_party(self) -> None:
        def bring(theirs: Fight) -> None:
            choosing.tick_party(self, theirs, evolve(self.history.fight, combatants={}), join)

        def join(party: Sequence[Table], absent: Sequence[int]) -> None:
            self.session.record(staging.recruited(self.history, party))
            self._reread()

        self._after_the_fight(
            partial(choosing.choose_party, self, self.history.fight.system.name, bring)
        )

    def action_chronicle(self) -> None:
        exports.chronicle(self, Campaign(self._folder))

    def action_export_replay(self) -> None:
        exports.replay(self, Campaign(self._folder), for_gm=False)

    def action_export_gm_replay(self) -> None:
        exports.replay(self, Campaign(self._folder), for_gm=True)

    # The fights

    def action_switch_list(self) -> None:
        self._on_fights = not self._on_fights

    def action_row_below(self) -> None:
        self._move(1)

    def action_row_above(self) -> None:
        self._move(-1)

    def action_row_by_tag(self) -> None:
        self._on_fights = False
        super().action_row_by_tag()

    def _move(self, step: int) -> None:
        if self._on_fights:
            self._fights.move(step)
        else:
            self.order.move(step)

    def _click(self, index: int) -> None:
        def select() -> None:
            self._fights.index, self._on_fights = index, True

        again = self._on_fights and index == self._fights.index
        if not self.dialogs:
            self.attempt(self.action_open if again else select)

    def _click_order(self, x: int, y: int) -> None:
        self._on_fights = False
        super()._click_order(x, y)

    def action_open(self) -> None:
        (section, *_), path, _ = self._fights.item
        if not path and section == TO_COME:
            self.action_build()
        elif not path:
            self._search_past()
        elif section == TO_COME:
            self.unless_unsaved(partial(routes.play_in, self, self._folder, path))
        elif section == NOW:
            routes.open_path(self, path)
        else:
            self._replay(path)

    def _replay(self, path: Path) -> None:
        try:
            routes.replay(self, opening.load(path))
        except Damaged as damaged:
            if not damaged.rescue:
                raise
            routes.replay(self, damaged.rescue)

    def _search_past(self) -> None:
        fights = self._fights.played
        choices = [
            Choice(
                it.slug.replace("-", " "),
                partial(self._replay, self._campaign.path(it)),
                f"fight {len(fights) - back}",
            )
            for back, it in enumerate(fights)
        ]
        self.search("Past fights", choices)

    def action_build(self) -> None:
        def build(values: dict[str, str]) -> None:
            path = writing.line_up(self._folder, keys.name(values["title"]))
            self.unless_unsaved(partial(self.tracker.show_preparing, self._folder, path))

        title = Field("title", "Title", value="New encounter")
        self.open(Simple(self, "Prepare an encounter", [title], build, "begin"))

    def action_line_up(self) -> None:
        def copy(source: Path) -> None:
            self._reread(writing.line_up(self._folder, recent.glance(source).title, source))
            self._on_fights = True

        shelves = (
            (locations.folder("encounters"), "yours"),
            (locations.SAMPLES, "sample"),
            (self._folder / locations.PREPARED, "this campaign's"),
        )
        choices = [
            Choice(each.title, partial(copy, each.path), word)
            for folder, word in shelves
            for each in recent.look_in(folder)
            if each.system == self.history.fight.system.name
        ]
        choices.append(
            Choice("Open a file…", lambda: self.open(FilePicker(self, "An encounter", copy)))
        )
        self.search("Line up", choices)

    def _edit(self) -> None:
        if self._fights.item.path and self._fights.item.chapter:
            routes.open_path(self, self._fights.item.path)
        else:
            self.unless_unsaved(
                partial(self.tracker.show_preparing, self._folder, self._encounter())
            )

    def _take_off(self) -> None:
        (_, title, *_), path, chapter = self._fights.item
        if not path or (chapter and chapter.file not in self._campaign.faults):
            raise Refusal("Only an encounter to come, or a lost fight, can be taken off the list.")

        def take_off() -> None:
            Campaign(self._folder).write_contents(taking_off=[path])
            self._reread()

        choices = [
            Choice("Take it off the list", take_off, key="y"),
            Choice("Keep it", lambda: None, key="n"),
        ]
        self.open(Question(self, title, choices, "Nothing is deleted or moved."))

    def action_move_up(self) -> None:
        self._reorder(-1)

    def action_move_down(self) -> None:
        self._reorder(1)

    def _reorder(self, step: int) -> None:
        path, campaign = self._encounter(), Campaign(self._folder)
        order = campaign.lined_up()
        if path in order:
            at = max(0, order.index(path) + step)
            order.remove(path)
            campaign.write_contents([*order[:at], path, *order[at:]])
        self._reread(path)

    def action_forecast(self) -> None:
        self.open(
            ForecastReader(
                self, self._campaign.staged(self._encounter(), 0).history.fight, anew=True
            )
        )

    # Drawing

    def parts(self) -> Iterable[Widget]:
        return *super().parts(), self._shelf

    def regions(self, cells: int, rows: int) -> dict[str, Region]:
        return layout.campaign(cells, rows, len(self.order.rows))

    def lay_out(self, cells: int, rows: int) -> Mapping[Widget, Region | None]:
        regions = self.regions(cells, rows)
        return {self.panels.get(name, self._shelf): region for name, region in regions.items()}

    def catch_up(self) -> None:
        super().catch_up()
        self.order.active = not self._on_fights
        cells, rows = self.app.size
        self._shelf.border_title = "Fights"
        self._shelf.set_class(not self._on_fights, "idle")
        width = self.regions(cells, rows - 1)["fights"].width
        self._shelf.show(self._fights.rows, self._fights.index, width)
        if self.tracker.settings.live_forecast:
            self._fights.forecast_next()

    def draw_banner(self, cells: int, rows: int) -> list[Text]:
        fight, played = self._campaign.empty.fight, counted(len(self._fights.played), "fight")
        keys = [
            ("day", "days"),
            ("improve", "improve"),
            ("give", "loot"),
            ("session", "new session"),
            ("new", "new hero"),
        ]
        hints = self.hints(*(each for each in keys if each[0] in self.verbs))
        return banner.titled(
            "CAMPAIGN",
            fight.title,
            f"{fight.system.title} · {played}",
            self.corner(),
            hints,
            cells,
            rows,
        )

    def status(self) -> Text:
        if said := super().status():
            return said
        if self._warnings:
            more = f" And {len(self._warnings) - 1} more." if self._warnings[1:] else ""
            return Text.styled(
                f"! {self._warnings[0].removeprefix(f'{self._folder}{os.sep}')}{more}", "warn bold"
            )
        (section, title, *_), path, _ = self._fights.item
        doing = f"{_ENTER[section]} {title}" if path else title.lower().rstrip("…")
        return Text.assemble(("» ", "key"), self.hints(("open", doing)))

    def _draw_card(self, cells: int, rows: int) -> list[Text]:
        item = self._fights.item
        if not self._on_fights or not item.path:
            return super()._draw_card(cells, rows)
        keys = [("set", "open")] if item.chapter else [("set", "edit"), ("forecast", "forecast")]
        body = self._fights.preview(cells - FRAME)
        return framed(Text.styled(item.row.title, "bold"), body, cells, rows, self.hints(*keys))
