"""The Click group that holds every subcommand."""

import gc
from importlib import import_module

import click
from click.shell_completion import CompletionItem

from tracker import __version__


def _modules_needed(first_word: str, is_completing: bool) -> tuple[str, ...]:
    """Return the modules whose subcommands this call may use. Each is slow to import."""
    if first_word == "--version":
        return ()
    # No subcommand has a dot in its name, so such a word is a file to play.
    if not is_completing and (not first_word or "." in first_word):
        return ("screens",)
    return "screens", "scripts", "reports", "serving"


class PlayByDefault(click.Group):
    """A group that reads `tracker [FILE]` as `tracker play [FILE]`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for name in _modules_needed(args[0] if args else "", ctx.resilient_parsing):
            self.commands.update(import_module(f"tracker.cli.{name}").group.commands)
        is_named = args and args[0] in (*self.commands, *ctx.help_option_names, "--version")
        completing_first_word = ctx.resilient_parsing and not args
        if not is_named and not completing_first_word:
            args = ["play", *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


@click.group(
    cls=PlayByDefault,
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
    from tracker.cli import screens

    # `main` paused the garbage collector. A screen restarts it after its first paint.
    if context.invoked_subcommand not in screens.group.commands:
        gc.enable()
