"""The `tracker` command: its exit statuses."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

MOST_FAULTS = 200


def main(argv: Sequence[str] | None = None) -> int:
    # A launch makes many objects and no garbage. A screen turns this on after its first paint.
    gc.disable()
    try:
        return _call(sys.argv[1:] if argv is None else argv)
    finally:
        gc.enable()


def _call(argv: Sequence[str]) -> int:
    from tracker.cli import arguments, output
    from tracker.model.refusal import Refusal

    output.prepare()
    try:
        args = arguments.parse(argv)
        module, _, function = args.run.partition(".")
        run = getattr(import_module(f"tracker.cli.{module}"), function)
        if module != "screens":
            gc.enable()
        run(args)
    except Refusal as refusal:
        output.complain(*refusal.faults[:MOST_FAULTS])
        if (more := len(refusal.faults) - MOST_FAULTS) > 0:
            output.complain(f"… and {more:,} more.")
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from tracker.storage import crash

        output.complain(crash.report(error))
        return 2
    return 0
