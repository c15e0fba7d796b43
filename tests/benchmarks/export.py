"""The players' replay of 3,000 commands against that of 300, and a long campaign's secrets.

python -m tests.benchmarks.export
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.campaign import campaign
from tests.games import ford
from tests.players import html
from tracker.projection import sources

RUNS = 5
SETTING = (
    "set Ada,Bo,Chief hp=100000",
    "add Imp count=16 hp=9999",
    "add Lurker hp=99 hidden=true",
    "add Orsino hp=99 alias=Pilgrim",
)
PLAY = (
    "attack Ada Chief",
    "next",
    "swarm Rat Bo",
    'condition Bo "held by Orsino" rounds=1',
    "next",
)


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def main(home):
    os.environ["TRACKER_HOME"] = str(home)
    games = [ford(*SETTING, *PLAY * (commands // len(PLAY) - 1)) for commands in (300, 3000)]
    runs = [[seconds(html, game) for game in games] for _ in range(RUNS)]
    short, long = map(median, zip(*runs, strict=True))
    print(f"300 commands: {short * 1000:.0f} ms; 3,000: {long * 1000:.0f} ms")
    print(f"ratio: {long / short:.1f} (aim: 15 or less)")
    print(f"sizes: {', '.join(f'{len(html(game)) // 1000:,} kB' for game in games)}")
    folder = campaign(home / "long", 500)
    first, again = (seconds(sources.projector_for, folder) for _ in range(2))
    print(f"the secrets of 500 fights: {first:.1f} s at first, and {again:.2f} s after that")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name).resolve())
