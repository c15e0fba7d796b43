"""The Click group that holds every subcommand."""

import gc

import click
from click.shell_completion import CompletionItem

from tracker import __version__
from tracker.cli import options, reports, screens, scripts, serving


class PlayByDefault(click.Group):
    """A group that reads `tracker [FILE]` as `tracker play [FILE]`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = args and args[0] in (*self.commands, *ctx.help_option_names, "--version")
        completing_first_word = ctx.resilient_parsing and not args
        return super().parse_args(
            ctx, args if is_named or completing_first_word else ["play", *args]
        )

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        found = super().shell_complete(ctx, incomplete)
        return found or options.complete_file(ctx, None, incomplete)


@click.group(
    cls=PlayByDefault,
    commands={**screens.group.commands, **scripts.group.commands, **reports.group.commands},
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[FILE | COMMAND [ARGS]...]",
)
@click.version_option(__version__, message="tracker %(version)s")
@click.pass_context
def tracker(context: click.Context) -> None:
    """A full-screen combat tracker for tabletop game masters.

    `tracker FILE` is short for `tracker play FILE`, and `tracker` alone opens the start screen.
    FILE is an encounter, a save, a campaign's folder, or the name of a bundled sample. Each command
    has its own --help.
    """
    # `main` paused the garbage collector. A screen restarts it after its first paint.
    if context.invoked_subcommand not in screens.group.commands:
        gc.enable()


tracker.add_command(serving.serve)
