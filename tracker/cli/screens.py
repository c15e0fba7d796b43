"""The subcommands that open a screen. Each imports Textual late, so that scripts start quickly."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracker.campaign import writing
from tracker.campaign.folder import Forked
from tracker.cli import options
from tracker.cli.loading import FightArguments, load_save, save_to_follow
from tracker.model.refusal import Refusal
from tracker.storage import locations, opening, recent
from tracker.storage.save_reader import Damaged
from tracker.storage.session import Session

if TYPE_CHECKING:
    from tracker.tui.page import Page

group = click.Group()


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("This needs a terminal. In a script, use `tracker run` or `tracker status`.")


def _show(page: "Page", then: Callable[[], object] | None = None) -> None:
    from tracker.tui.app import Tracker

    app = Tracker(page, then)
    try:
        app.run()
    finally:
        app.close_pages()
    if app.failure:
        raise Refusal(app.failure, *Session.after_a_crash())


def _start_page() -> "Page":
    from tracker.tui.screens.start import StartPage

    return StartPage()


def _show_start_screen(then: "Callable[[Page], object]") -> None:
    page = _start_page()
    _show(page, lambda: then(page))


def _campaign_page(folder: Path) -> "Page":
    from tracker.tui.screens.campaign import CampaignPage

    return CampaignPage.of(writing.own_copy(folder))


def _show_refusal(refusal: Refusal) -> None:
    """Raise a refusal on the start screen, where the app shows it or offers a cure."""

    def refuse(_: "Page") -> None:
        raise refusal

    _show_start_screen(refuse)


def _show_last_campaign_or_start_screen() -> None:
    _require_terminal()
    try:
        page = next(map(_campaign_page, recent.campaigns()), None)
    except Refusal as refusal:
        _show_refusal(refusal)
    else:
        _show(page or _start_page())


@group.command()
@click.argument("file", **options.FILE, required=False)
@options.seed
@options.save
@options.who_takes_part
def play(file: str | None, **given: Any) -> None:
    """Play, full screen. This is the default command.

    FILE is an encounter, a save, a campaign's folder, or the name of a bundled sample. With none,
    the start screen opens.
    """
    if file := file or given["campaign"]:
        try:
            _play_file(FightArguments(file, **given))
        except Forked as forked:
            _show_refusal(forked)
    elif given["save"] or given["party"] or given["absent"] or given["seed"] is not None:
        raise Refusal("--seed, --save, --party and --absent need a FILE to play. Name one.")
    else:
        _show_last_campaign_or_start_screen()


def _play_file(given: FightArguments) -> None:
    folder, path = given.campaign_to_play_in(), given.path
    is_encounter = not locations.campaign_at(path) and (folder or not opening.is_save(path))
    saved = given.load(default_seed=None) if is_encounter else None
    _require_terminal()
    from tracker.tui.app import page_for
    from tracker.tui.screens import routes

    if campaign := locations.campaign_at(path):
        _show(_campaign_page(campaign))
    elif folder:
        page = _campaign_page(folder := writing.own_copy(folder))
        _show(page, partial(routes.play_in, page, folder, path, given.seed, given.absent))
    elif not saved:
        try:
            session = given.resume()
        except Damaged as damaged:
            if not damaged.rescue:
                raise
            _show_start_screen(partial(routes.offer_rescue, damaged=damaged))
        else:
            _show(page_for(session))
    elif unfinished := _unfinished_fight(saved.source, given.save):
        _show_start_screen(lambda page: routes.start_or_resume(page, saved, unfinished))
    else:
        _show(page_for(Session.begin(saved, given.save)))


def _unfinished_fight(source: str, save: Path | None) -> recent.Glance | None:
    """Return an unfinished fight of this encounter to offer. With --save, only that file counts."""
    if not save:
        return recent.unfinished(source)
    summary = recent.glance(save)
    return summary if summary.source == source and not summary.finished else None


@group.command()
@click.argument("save", **options.FILE)
@options.players
def replay(save: str, players: bool) -> None:
    """Step through a saved fight."""
    saved = load_save(save)
    _require_terminal()
    from tracker.tui.screens.replay import ReplayPage

    _show(ReplayPage(saved, players))


@group.command()
@click.argument("save", **options.FILE, required=False)
def watch(save: str | None) -> None:
    """Show the players' live view.

    With no SAVE, it follows whichever fight the GM has open.
    """
    path = save_to_follow(save)
    _require_terminal()
    from tracker.tui.screens.watch import WatchPage

    _show(WatchPage(path))
