"""The subcommands that open a screen."""

from typing import Any

import click

from tracker.cli import launch, options
from tracker.cli.loading import FightArguments, load_save, save_to_follow
from tracker.model.refusal import Refusal

group = click.Group()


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
        launch.play(FightArguments(file, **given))
    elif given["save"] or given["party"] or given["absent"] or given["seed"] is not None:
        raise Refusal("--seed, --save, --party and --absent need a FILE to play. Name one.")
    else:
        launch.show_last_campaign_or_start_screen()


@group.command()
@click.argument("save", **options.FILE)
@options.players
def replay(save: str, players: bool) -> None:
    """Step through a saved fight."""
    saved = load_save(save)
    launch.require_terminal()
    from tracker.tui.screens.replay import ReplayScreen

    launch.show(ReplayScreen(saved, players))


@group.command()
@click.argument("save", **options.FILE, required=False)
def watch(save: str | None) -> None:
    """Show the players' live view.

    With no SAVE, it follows whichever fight the GM has open.
    """
    path = save_to_follow(save)
    launch.require_terminal()
    from tracker.tui.screens.watch import WatchScreen

    launch.show(WatchScreen(path))
