"""Shows in a terminal that slow work is going on. Ctrl+C cancels it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer

DELAY = 0.5  # seconds, so that quick work shows nothing

ReportProgress = Callable[[float], None]


@contextmanager
def progress_bar(title: str) -> Iterator[ReportProgress]:
    """Give a function that takes the share that is done. Until it is called, the bar pulses."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = title, BarColumn(), TimeElapsedColumn(), "Ctrl+C cancels"
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, timer = bar.add_task("", total=None), Timer(DELAY, bar.start)
    timer.start()
    try:
        yield lambda share: bar.update(task, total=1, completed=share)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
