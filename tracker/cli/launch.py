"""Opens the app on the right screen. Textual is imported late, so that scripts start quickly."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.campaign.refusals import Forked
from tracker.cli.loading import FightArguments
from tracker.model.refusal import Refusal
from tracker.storage import fight_loading, locations, recent
from tracker.storage.save_reader import DamagedSave
from tracker.storage.session import Session

if TYPE_CHECKING:
    from tracker.tui.base_screen import BaseScreen


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("This needs a terminal. In a script, use `tracker run` or `tracker status`.")


def show(
    screen: "BaseScreen | None" = None, then: "Callable[[BaseScreen], object] | None" = None
) -> None:
    """Run the app on a screen, or else on the start screen. `then` is given that, once open."""
    from tracker.tui.app import Tracker

    if screen is None:
        from tracker.tui.screens.start import StartScreen

        screen = StartScreen()
    app = Tracker(screen, then and partial(then, screen))
    try:
        app.run()
    finally:
        app.close_screens()
    if app.failure:
        raise Refusal(app.failure, *Session.messages_after_crash())


def _campaign_screen(folder: Path) -> "BaseScreen":
    from tracker.campaign import writing
    from tracker.tui.screens.campaign import CampaignScreen

    return CampaignScreen.for_folder(writing.playable_folder(folder))


def _show_refusal(refusal: Refusal) -> None:
    """Raise a refusal on the start screen, where the app shows it or offers a cure."""

    def refuse(_: "BaseScreen") -> None:
        raise refusal

    show(then=refuse)


def show_last_campaign_or_start_screen() -> None:
    require_terminal()
    try:
        screen = next(map(_campaign_screen, recent.known_campaigns()), None)
    except Refusal as refusal:
        _show_refusal(refusal)
    else:
        show(screen)


def play(given: FightArguments) -> None:
    try:
        _play_file(given)
    except Forked as forked:
        _show_refusal(forked)


def _play_file(given: FightArguments) -> None:
    folder, path = given.campaign_to_play_in(), given.path
    is_encounter = not locations.campaign_at(path) and (folder or not fight_loading.is_save(path))
    saved = given.load(default_seed=None) if is_encounter else None
    require_terminal()
    from tracker.tui.app import screen_for

    if campaign := locations.campaign_at(path):
        show(_campaign_screen(campaign))
    elif folder:
        _play_in_campaign(folder, given)
    elif not saved:
        try:
            session = given.resume()
        except DamagedSave as damaged:
            if not damaged.rescue:
                raise
            from tracker.tui.flows.navigation import offer_rescue

            show(then=partial(offer_rescue, damaged=damaged))
        else:
            show(screen_for(session))
    elif unfinished := _unfinished_fight(saved.source, given.save):
        from tracker.tui.flows.navigation import start_or_resume

        show(then=lambda screen: start_or_resume(screen, saved, unfinished))
    else:
        show(screen_for(Session.begin(saved, given.save)))


def _play_in_campaign(folder: Path, given: FightArguments) -> None:
    from tracker.campaign import writing
    from tracker.tui.flows.navigation import play_in_campaign

    playable = writing.playable_folder(folder)
    show(
        _campaign_screen(playable),
        lambda screen: play_in_campaign(screen, playable, given.path, given.seed, given.absent),
    )


def _unfinished_fight(source: str, save: Path | None) -> recent.FileSummary | None:
    """Return an unfinished fight of this encounter to offer. With --save, only that file counts."""
    if not save:
        return recent.find_unfinished_fight(source)
    summary = recent.summarize(save)
    return summary if summary.source == source and not summary.finished else None
