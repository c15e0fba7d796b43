"""Battles: quick-resolve by size, and the `forecast` and `tune` subcommands beside a small fight.

python -m tests.benchmarks.battle
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.forecast import DAM
from tests.terminal import TRACKER
from tracker.storage import fight_loading, locations
from tracker.storage.session import Session

RUNS = 3
SHEETS = {"broken-moon": 'weapons = ["club"]', "vnv": "weight = 200"}
WEAK = 'name = "Weakling"\ncount = 10\nstrength = 6\nendurance = 6\nagility = 6\nweight = 100'


def write(folder, system, keys, rows=1):
    """Two equal sides, each with so many rows of these keys."""
    tables = (
        f'[[combatant]]\nname = "{side}{row}x"\nside = "{side}"\n{keys}\n{SHEETS[system]}\n'
        for side in ("red", "blue")
        for row in range(rows)
    )
    (path := Path(folder, "battle.toml")).write_text(f'system = "{system}"\n{"".join(tables)}')
    return path


def quick_resolve_seconds(path, seed=0):
    session = Session(fight_loading.load(path, seed), None)
    started = time.perf_counter()
    session.do(session.play.parse("auto"))
    return time.perf_counter() - started


def call(*words, script=""):
    """Return the seconds, the peak megabytes and the output of a subcommand."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out:
        child = subprocess.Popen([*TRACKER, *words], stdin=subprocess.PIPE, stdout=out, stderr=out)
        child.stdin.write(script.encode())
        child.stdin.close()
        _, _, usage = os.wait4(child.pid, 0)
        out.seek(0)
        return time.perf_counter() - started, usage.ru_maxrss / 1000, out.read()


def forecast_beside(baseline, *words):
    """Return the median ratio of a call's time to that of a forecast, and the call's output."""
    runs = [(call(*words), call("forecast", baseline, "--json")[0]) for _ in range(RUNS)]
    return median(ours[0] / theirs for ours, theirs in runs), json.loads(runs[-1][0][2])


def main(folder):
    for system in SHEETS:
        quick_resolve_seconds(write(folder, system, "count = 1000"))  # loads numpy
        small, large = (
            median(quick_resolve_seconds(write(folder, system, keys), seed) for seed in range(9))
            for keys in ("count = 1000", "count = 10000")
        )
        print(f"{system}: quick-resolve of 10,000 a side, {large / small:.1f} times 1,000 (2)")
        for title, keys in (
            ("10,000 a side", "count = 10000"),
            ("200 rows", "count = 100\nhp = 10"),
        ):
            ratio, found = forecast_beside(DAM, "forecast", write(folder, system, keys), "--json")
            margin = f"{found['fights']:,} fights, ± {100 * found['margins']['red']:.1f}"
            print(f"{system}: forecast of {title}, {ratio:.1f} times the small one (8); {margin}")
        for title, keys, rows in (
            ("20 groups of 10,000", "count = 10000", 10),
            ("2,000 groups of 10,000", "count = 10000", 1000),
            ("2,000 copies", "count = 1000\nhp = 10", 1),
        ):
            path = write(folder, system, keys, rows)
            for verb, script in (("forecast", ""), ("run", "auto")):
                seconds, peak, out = call(verb, path, script=script)
                answer = "too large" if "too large" in out else "an answer"
                print(f"{system}: {verb}, {title}: {answer} in {seconds:.1f} s (15), {peak:.0f} MB")
    crowd = Path(folder, "crowd.toml")
    crowd.write_text(f"{locations.locate('heist').read_text('utf-8')}\n[[combatant]]\n{WEAK}")
    ratio, found = forecast_beside(crowd, "tune", crowd, "Weakling", "--win", "30%", "--json")
    print(f"tuning a weak V&V crowd to {found['value']}: {ratio:.1f} forecasts (8)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRACKER_HOME"] = folder
        main(folder)
