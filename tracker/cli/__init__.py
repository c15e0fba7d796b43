"""The `tracker` command: its exit statuses. This, not the Python modules, is the public surface."""

import io
import os
import sys
from collections.abc import Sequence

from tracker.cli import arguments
from tracker.core.refusal import Refusal

MOST_FAULTS = 200


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        args = arguments.parse(sys.argv[1:] if argv is None else argv)
        args.run(args)
        sys.stdout.flush()
    except Refusal as refusal:
        more = len(refusal.faults) - MOST_FAULTS
        for fault in (*refusal.faults[:MOST_FAULTS], *[f"… and {more:,} more."] * (more > 0)):
            print(f"tracker: {fault}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever read our output has gone; Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from tracker.storage import crash

        print(f"tracker: {crash.report(error)}", file=sys.stderr)
        return 2
    return 0
