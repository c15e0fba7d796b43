"""The ways from one screen to another, and the questions that are asked on the way."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.campaign.open_campaign import OpenCampaign
from tracker.engine.play import REDO, UNDO
from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.keys import Table
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, locations, recent
from tracker.storage.parties import with_party
from tracker.storage.recent import FileSummary
from tracker.storage.save_reader import DamagedSave, LoadedFight
from tracker.storage.session import Session
from tracker.tui.base_screen import BaseScreen
from tracker.tui.flows import parties
from tracker.tui.forms.form import Field, FieldType
from tracker.tui.forms.game import GameForm, GameSetup
from tracker.tui.modals.choice import Choice

_NEW_HEROES, _HEROES_FROM_FILE = "to be made", "from a file"


def begin(screen: BaseScreen, saved: LoadedFight) -> None:
    screen.tracker.show_session(Session.begin(saved, None))


def replay(screen: BaseScreen, saved: LoadedFight) -> None:
    if not saved.history.cursor:
        raise Refusal("Nothing has happened in that fight, so there is nothing to replay.")
    screen.tracker.show_replay(saved)


def open_builder(screen: BaseScreen, saved: LoadedFight, origin: Path | None = None) -> None:
    draft = locations.unused_path(locations.folder("drafts"), saved.history.fight.title)
    screen.tracker.show_builder(Session.begin(saved, draft), origin)


def build_new(screen: BaseScreen) -> None:
    def submit(setup: GameSetup) -> None:
        open_builder(screen, fight_loading.blank(setup.system.name, setup.title, setup.house_rules))

    screen.open_form(GameForm("Build an encounter", "New encounter"), submit)


def start_campaign(screen: BaseScreen) -> None:
    def create(setup: GameSetup, party: Fight | None) -> None:
        folder = locations.unused_path(locations.folder("campaigns"), setup.title, "")
        rules = {**(party.house_rules if party else {}), **setup.house_rules}
        writing.create(folder, setup.title, setup.system.name, rules, party)
        screen.tracker.show_campaign(folder)

    def submit(setup: GameSetup) -> None:
        if form.text("heroes") == _HEROES_FROM_FILE:
            parties.choose_party(screen, setup.system.name, partial(create, setup))
        else:
            create(setup, None)

    hint, choices = "or bring yours, with →", (_NEW_HEROES, _HEROES_FROM_FILE)
    heroes = Field("heroes", "Heroes", FieldType.CHOICE, _NEW_HEROES, hint, choices)
    form = GameForm("Start a campaign", "New campaign", [heroes])
    screen.open_form(form, submit)


def open_path(screen: BaseScreen, path: Path) -> None:
    """Resume a save or a campaign, or start an encounter."""
    try:
        if folder := locations.campaign_at(path):
            screen.tracker.show_campaign(writing.playable_folder(folder))
        elif fight_loading.is_save(path):
            screen.tracker.show_session(writing.resume(path))
        elif folder := locations.campaign_containing(path):
            play_in_campaign(screen, folder, path)
        else:
            start_or_resume(screen, fight_loading.load(path))
    except DamagedSave as damaged:
        offer_rescue(screen, damaged)


def play_in_campaign(
    screen: BaseScreen,
    folder: Path,
    path: Path,
    seed: int | None = None,
    absent: Sequence[str] = (),
) -> None:
    """Begin an encounter as a campaign's next fight."""

    def begin_fight() -> None:
        screen.tracker.show_session(writing.begin_fight(folder, path, seed, absent))

    campaign = Campaign(folder)
    campaign.require_one_branch()
    # Load it now, so that a fault in the file is reported before any question.
    campaign.load_encounter(path, seed, absent)
    end_fight_in_progress(screen, campaign, begin_fight)


def end_fight_in_progress(
    screen: BaseScreen, campaign: Campaign, then: Callable[[], object]
) -> None:
    """Call `then` once the campaign's last fight has ended. Ask first if it is undecided."""
    if not (chapter := campaign.fight_in_progress) or not (saved := campaign.load(chapter)):
        then()
        return
    path = campaign.path(chapter)

    def end_with(command: Command) -> None:
        writing.do_in_chapter(path, command)
        then()

    end = partial(parties.ask_who_stays, screen, saved.history, end_with)
    if not saved.history.fight.is_contested():
        end()
        return
    choices = [
        Choice("Go back to it", partial(open_path, screen, path), key="r"),
        Choice("End it as it stands, and go on", end, key="e"),
    ]
    screen.ask(recent.summarize(path).title, choices, "This fight is still in progress.")


def undo_elsewhere(screen: BaseScreen, session: OpenCampaign, command: Command) -> bool:
    """Handle an undo or a redo that concerns another chapter, and return whether this was one."""
    history, backwards = session.history, command.verb == UNDO.name
    step = history.cursor - backwards
    if command.verb not in (UNDO.name, REDO.name) or step == len(history.events):
        return False
    if step < 0:
        return _offer_to_reopen(screen, session.folder)
    if not (change := history.events[step].corrects) or session.save_error or not session.path:
        return False
    path, tracker = session.path, screen.tracker
    session.close()  # the past chapter's session will write to this one
    message = ""
    try:
        if not (message := writing.follow_in_the_past(session.folder, change, backwards)):
            writing.do_in_chapter(path, command)
            message = "That changed only the cast. The past fight has been corrected again since."
    finally:
        tracker.show_session(writing.resume(path), message)
    return True


def _offer_to_reopen(screen: BaseScreen, folder: Path) -> bool:
    """Offer to undo the end of the last fight, and return whether there was one."""
    campaign = Campaign(folder)
    if not (chapter := campaign.fight_just_ended):
        return False
    choices = [
        Choice(
            "Go back into it",
            lambda: screen.tracker.show_session(writing.reopen_last_fight(folder)),
            key="y",
        ),
        Choice("Leave it ended", key="n"),
    ]
    title = recent.summarize(campaign.path(chapter)).title
    screen.ask(title, choices, "The last thing left to undo is this fight's end.")
    return True


def offer_rescue(screen: BaseScreen, damaged: DamagedSave) -> None:
    if not damaged.rescue:
        raise damaged
    choices = [
        Choice("Go on in a new save", partial(begin, screen, damaged.rescue), key="r"),
        Choice("Leave it", key="l"),
    ]
    readable = damaged.rescue_description
    offer = f"The file is left untouched. The tracker can copy {readable} to a new save."
    screen.ask("This save cannot be opened", choices, "\n".join([*damaged.faults[:-1], offer]))


def start_or_resume(
    screen: BaseScreen, saved: LoadedFight, paused: FileSummary | None = None
) -> None:
    """Begin an encounter, or offer to resume its unfinished fight if it has one."""
    if not (paused := paused or recent.find_unfinished_fight(saved.source)):
        begin(screen, saved)
        return
    choices = [
        Choice("Resume it", partial(open_path, screen, paused.path), paused.progress, "r"),
        Choice("Start another", partial(begin, screen, saved), "the paused one is kept", "s"),
    ]
    screen.ask(paused.title, choices, "This encounter has an unfinished fight.")


def play_with_party(
    screen: BaseScreen,
    saved: LoadedFight,
    party: Fight,
    before_leaving: Callable[[], object] = lambda: None,
    show: Callable[[BaseScreen, LoadedFight], None] = begin,
) -> None:
    """Ask who of a party is present, and `show` the encounter with them in it."""

    def join(tables: Sequence[Table], absent: Sequence[int]) -> None:
        joined = with_party(saved, tables, absent)
        before_leaving()
        show(screen, joined)

    parties.ask_who_is_present(screen, party, saved.history.fight, join)


def next_fight(screen: BaseScreen, fight: Fight, end_fight: Callable[[], object]) -> None:
    """Take the party of a fight that is not in a campaign into another encounter."""

    def play(path: Path) -> None:
        saved = fight_loading.load(path)
        play_with_party(
            screen,
            saved if saved.is_new else fight_loading.restart_with_new_dice(saved),
            fight,
            end_fight,
        )

    def build() -> None:
        blank = fight_loading.blank(fight.system.name, "New encounter")
        play_with_party(screen, blank, fight, end_fight, open_builder)

    folders = (locations.folder("encounters"), "yours"), (locations.SAMPLES, "sample")
    files, new = parties.labelled_files(*folders), Choice("Build a new encounter…", build)
    parties.search_files(screen, "Next fight", files, fight.system.name, play, new)
