"""The `tracker` command."""

import gc
import sys
from collections.abc import Sequence

_MAX_FAULTS_SHOWN = 200


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 0, 2 for any error, or 130 after ctrl+c."""
    # Importing makes many objects and no garbage, so it is quicker with the collector paused.
    gc.disable()
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    finally:
        gc.enable()


def _run(argv: Sequence[str]) -> int:
    from tracker.cli import output
    from tracker.model.refusal import Refusal

    output.use_utf8()
    try:
        return _dispatch(argv)
    except Refusal as refusal:
        output.show_errors(*refusal.faults[:_MAX_FAULTS_SHOWN])
        if (more := len(refusal.faults) - _MAX_FAULTS_SHOWN) > 0:
            output.show_errors(f"… and {more:,} more.")
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from tracker.storage import crash

        output.show_errors(crash.report(error))
    return 2


def _dispatch(argv: Sequence[str]) -> int:
    # `tracker FILE` has nothing to parse, and need not wait for Click. No subcommand has a dot.
    if len(argv) == 1 and "." in argv[0] and not argv[0].startswith("-"):
        from tracker.cli import launch
        from tracker.cli.loading import FightArguments

        launch.play(FightArguments(argv[0]))
        return 0
    import click

    from tracker.cli.group import tracker

    try:
        tracker.main(argv, prog_name="tracker", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        return 130
    return 0
