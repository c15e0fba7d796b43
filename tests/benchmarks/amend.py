"""How long it takes to amend the first command of a fight, beside playing it."""

import statistics
import tempfile
import time
from pathlib import Path

from tracker.storage import encounter
from tracker.storage.session import Session

ROWS = 20


def measure(commands: int, folder: Path) -> tuple[float, float]:
    """Everyone is hit again and again, and the amended blow's target most of all."""
    tables = (f'[[combatant]]\nname = "F{n}."\nside = "s{n % 2}"\nhp = 9000\n' for n in range(ROWS))
    saved = encounter.read("".join(tables).encode(), 1)
    with Session.begin(saved, folder / f"{commands}.toml") as session:
        play, started = session.play, time.perf_counter()
        play.do(play.parse("attack F0. F1. roll=11 defense=5"))
        play.do(play.parse("start"))
        for step in range(commands - 2):
            play.do(
                play.parse("next" if step % 2 else f"attack F{step % ROWS}. F{(step + 1) % ROWS}.")
            )
        played, times = time.perf_counter() - started, []
        for total in (6, 7, 8, 9, 10):
            started = time.perf_counter()
            session.do(play.parse(f"amend 1 roll={total}"))
            times.append(time.perf_counter() - started)
    return played, statistics.median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for commands in (300, 3_000):
            played, amended = measure(commands, Path(folder))
            share = amended / played
            print(f"{commands:,} commands: {amended:.3f} s, which is {share:.2f} of playing them")
