"""The ways from one screen to another, and the questions that are asked on the way."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.engine.play import UNDO
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.rules.system import System
from tracker.storage import locations, opening, parties, recent
from tracker.storage.recent import Glance
from tracker.storage.save_reader import Damaged, Saved
from tracker.storage.session import Session
from tracker.tui.dialogs import staying
from tracker.tui.dialogs.form import Field, Takes
from tracker.tui.dialogs.game_form import GameForm
from tracker.tui.dialogs.picker import FilePicker, Question
from tracker.tui.host import Choice
from tracker.tui.page import Page
from tracker.tui.screens import choosing
from tracker.tui.screens.choosing import choose_party

NEW_HEROES = "to be made"


def begin(page: Page, saved: Saved, save: Path | None = None) -> None:
    page.tracker.show_fight(Session.begin(saved, save))


def replay(page: Page, saved: Saved) -> None:
    if not saved.history.cursor:
        raise Refusal("Nothing has happened in that fight, so there is nothing to replay.")
    page.tracker.show_replay(saved)


def build_from(page: Page, saved: Saved, origin: Path | None = None) -> None:
    draft = locations.unused(locations.folder("drafts"), saved.history.fight.title)
    page.tracker.show_builder(Session.begin(saved, draft), origin)


def build_new(page: Page) -> None:
    def start(title: str, system: System[Any, Any], house: Table) -> None:
        build_from(page, opening.blank(system.name, title, house))

    page.open(GameForm(page, "Build an encounter", "New encounter", start))


def start_campaign(page: Page) -> None:
    def start(title: str, system: System[Any, Any], house: Table) -> None:
        def create(party: Fight | None) -> None:
            folder = locations.unused(locations.folder("campaigns"), title, "")
            theirs = dict(party.house_rules) if party else {}
            writing.create(folder, title, system.name, theirs | house, party)
            page.tracker.show_campaign(folder)

        if form.text("heroes", NEW_HEROES) == NEW_HEROES:
            create(None)
        else:
            choose_party(page, system.name, create)

    ways = (NEW_HEROES, "from a file")
    heroes = Field(
        "heroes", "Heroes", Takes.CHOICE, NEW_HEROES, hint="or bring yours, with →", choices=ways
    )
    form = GameForm(page, "Start a campaign", "New campaign", start, [heroes])
    page.open(form)


def open_path(page: Page, path: Path) -> None:
    """Resume a save or a campaign, or start an encounter."""
    try:
        if folder := locations.campaign_at(path):
            page.tracker.show_campaign(writing.own_copy(folder))
        elif opening.is_save(path):
            page.tracker.show_fight(writing.resume(path))
        elif folder := locations.campaign_of(path):
            play_in(page, folder, path)
        else:
            start_or_resume(page, opening.load(path))
    except Damaged as damaged:
        offer_rescue(page, damaged)


def play_in(
    page: Page, folder: Path, path: Path, seed: int | None = None, absent: Sequence[str] = ()
) -> None:
    """Begin a campaign's next fight."""

    def go() -> None:
        page.tracker.show_fight(writing.begin_fight(folder, path, seed, absent))

    campaign = Campaign(folder)
    campaign.require_one_branch()
    campaign.staged(path, seed, absent)  # its faults come before any question
    after_the_fight(page, campaign, go)


def after_the_fight(page: Page, campaign: Campaign, go: Callable[[], object]) -> None:
    """A campaign goes on from where its last fight stands, so that fight is ended first."""
    if not (chapter := campaign.in_progress) or not (saved := campaign.load(chapter)):
        go()
        return
    path = campaign.path(chapter)

    def end_with(command: Command) -> None:
        with writing.resume(path) as session:
            session.do(command)
        go()

    end = partial(staying.ask, page, saved.history, end_with)
    if not saved.history.fight.contested():
        end()
        return
    choices = [
        Choice("Go back to it", partial(open_path, page, path), key="r"),
        Choice("End it as it stands, and go on", end, key="e"),
    ]
    page.open(
        Question(page, recent.glance(path).title, choices, "This fight is still in progress.")
    )


def offer_to_reopen(page: Page, folder: Path, history: History, command: Command) -> bool:
    """Undo goes on past the start of a chapter, into the fight that was ended before it."""
    if command.verb != UNDO.name or history.cursor:
        return False
    campaign = Campaign(folder)
    if not (chapter := campaign.just_ended):
        return False
    choices = [
        Choice("Go back into it", lambda: page.tracker.show_fight(writing.reopen(folder)), key="y"),
        Choice("Leave it ended", lambda: None, key="n"),
    ]
    title = recent.glance(campaign.path(chapter)).title
    page.open(Question(page, title, choices, "The last thing left to undo is this fight's end."))
    return True


def offer_rescue(page: Page, damaged: Damaged) -> None:
    if not (rescue := damaged.rescue):
        raise damaged
    title = "Go on in a new save"
    choices = [
        Choice(title, lambda: begin(page, rescue), key="r"),
        Choice("Leave it", lambda: None, key="l"),
    ]
    text = "\n".join(
        [
            *damaged.faults[:-1],
            f"The file is left untouched. The tracker can copy {damaged.holds} to a new save.",
        ]
    )
    page.open(Question(page, "This save cannot be opened", choices, text))


def start_or_resume(page: Page, saved: Saved, paused: Glance | None = None) -> None:
    if not (paused := paused or recent.unfinished(saved.source)):
        begin(page, saved)
        return
    choices = [
        Choice("Resume it", partial(open_path, page, paused.path), paused.progress, "r"),
        Choice("Start another", lambda: begin(page, saved), "the paused one is kept", "s"),
    ]
    page.open(Question(page, paused.title, choices, "This encounter has an unfinished fight."))


def play_with(
    page: Page,
    saved: Saved,
    theirs: Fight,
    first: Callable[[], object] = lambda: None,
    then: Callable[[Page, Saved], None] = begin,
) -> None:
    def go(party: Sequence[Table], absent: Sequence[int]) -> None:
        joined = parties.with_party(saved, party, absent)
        first()
        then(page, joined)

    choosing.tick_party(page, theirs, saved.history.fight, go)


def next_fight(page: Page, theirs: Fight, finish: Callable[[], object]) -> None:
    def into(path: Path) -> None:
        saved = opening.load(path)
        play_with(page, saved if saved.fresh else opening.again(saved), theirs, finish)

    def new() -> None:
        play_with(
            page, opening.blank(theirs.system.name, "New encounter"), theirs, finish, build_from
        )

    shelves = ((locations.folder("encounters"), "yours"), (locations.SAMPLES, "sample"))
    found = [(each, word) for folder, word in shelves for each in recent.look_in(folder)]
    choices = [
        Choice(each.title, partial(into, each.path), word)
        for each, word in found
        if each.system == theirs.system.name
    ]
    choices.append(Choice("Build a new encounter…", new))
    choices.append(
        Choice("Open a file…", lambda: page.open(FilePicker(page, "The next encounter", into)))
    )
    page.search("Next fight", choices)
