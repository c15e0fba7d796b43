"""The `tracker` command: its exit statuses. This, not the Python modules, is the public surface."""

import sys
from collections.abc import Sequence

from tracker.cli import arguments, output
from tracker.core.refusal import Refusal

MOST_FAULTS = 200


def main(argv: Sequence[str] | None = None) -> int:
    output.prepare()
    try:
        args = arguments.parse(sys.argv[1:] if argv is None else argv)
        args.run(args)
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
