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
    import click

    from tracker.cli import output
    from tracker.model.refusal import Refusal

    output.use_utf8()
    try:
        from tracker.cli.group import tracker

        tracker.main(argv, prog_name="tracker", standalone_mode=False)
    except click.ClickException as error:
        error.show()
    except Refusal as refusal:
        output.show_errors(*refusal.faults[:_MAX_FAULTS_SHOWN])
        if (more := len(refusal.faults) - _MAX_FAULTS_SHOWN) > 0:
            output.show_errors(f"… and {more:,} more.")
    except (click.Abort, KeyboardInterrupt):
        return 130
    except Exception as error:
        from tracker.storage import crash

        output.show_errors(crash.report(error))
    else:
        return 0
    return 2
