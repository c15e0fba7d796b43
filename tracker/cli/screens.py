"""The calls that open a screen. Textual is imported only here, so that scripts start quickly."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.campaign import writing
from tracker.campaign.folder import Forked
from tracker.cli.loading import campaign_for, load, load_save, open_save, to_follow
from tracker.model.refusal import Refusal
from tracker.storage import locations, opening, recent
from tracker.storage.save_reader import Damaged
from tracker.storage.session import Session

if TYPE_CHECKING:
    from tracker.tui.page import Page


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


def _ask(question: "Callable[[Page], object]") -> None:
    from tracker.tui.screens.start import StartPage

    page = StartPage()
    _show(page, lambda: question(page))


def _campaign_page(folder: Path) -> "Page":
    from tracker.tui.screens.campaign import CampaignPage

    return CampaignPage.of(writing.own_copy(folder))


def _open_where_it_stood() -> None:
    if not (campaigns := recent.campaigns()):
        _ask(lambda page: None)
        return
    try:
        page = _campaign_page(campaigns[0])
    except Refusal as refusal:
        _ask(partial(_refuse, refusal))
    else:
        _show(page)


def _refuse(refusal: Refusal, page: "Page") -> None:
    raise refusal


def play(args: Namespace) -> None:
    try:
        _play(args)
    except Forked as forked:
        _ask(partial(_refuse, forked))


def _play(args: Namespace) -> None:
    args.file = args.maybe_file or args.campaign
    if not args.file and (args.save or args.party or args.absent or args.seed is not None):
        raise Refusal("--seed, --save, --party and --absent need a FILE to play. Name one.")
    path = locations.locate(args.file) if args.file else None
    folder = campaign_for(args, path) if path else None
    is_encounter = (
        path and not locations.campaign_at(path) and (folder or not opening.is_save(path))
    )
    saved = load(args, seed=None) if is_encounter else None
    _require_terminal()
    from tracker.tui.app import page_for
    from tracker.tui.screens import routes

    if not path:
        _open_where_it_stood()
    elif home := locations.campaign_at(path):
        _show(_campaign_page(home))
    elif folder:
        page = _campaign_page(folder)
        _show(
            page,
            partial(routes.play_in, page, writing.own_copy(folder), path, args.seed, args.absent),
        )
    elif not saved:
        try:
            session = open_save(args, path)
        except Damaged as damaged:
            if not damaged.rescue:
                raise
            _ask(partial(routes.offer_rescue, damaged=damaged))
        else:
            _show(page_for(session))
    elif paused := _paused(saved.source, args.save):
        _ask(lambda page: routes.start_or_resume(page, saved, paused))
    else:
        _show(page_for(Session.begin(saved, args.save)))


def _paused(source: str, save: Path | None) -> recent.Glance | None:
    """The unfinished fight to offer. With `--save`, the same call again finds that one."""
    if not save:
        return recent.unfinished(source)
    glance = recent.glance(save)
    return glance if glance.source == source and not glance.finished else None


def replay(args: Namespace) -> None:
    saved = load_save(args.save)
    _require_terminal()
    from tracker.tui.screens.replay import ReplayPage

    _show(ReplayPage(saved, args.players))


def watch(args: Namespace) -> None:
    path = to_follow(args.maybe_save)
    _require_terminal()
    from tracker.tui.screens.watch import WatchPage

    _show(WatchPage(path))
