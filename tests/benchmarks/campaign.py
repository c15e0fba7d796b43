"""Opening a campaign of 500 fights, against one of 5, through a pseudo-terminal.

python -m tests.benchmarks.campaign
"""

import compileall
import os
import shutil
import tempfile
from pathlib import Path
from statistics import median

import tracker
from tests.terminal import TRACKER, Terminal
from tracker.storage import places
from tracker.storage.campaigns import writing
from tracker.storage.campaigns.folder import Campaign

LAUNCHES = 9


def campaign(folder, fights):
    """One fight is played, and its two chapters are copied."""
    shutil.copytree(places.locate("salt-road"), folder)
    with writing.begin_fight(folder, Campaign(folder).lined_up()[0], seed=1) as fight:
        for line in ("auto", "end"):
            fight.do(fight.play.parse(line))
    between, played = places.toml_files(folder / "chapters")
    encounter = places.toml_files(folder / "encounters")[0]
    for number in range(1, fights):
        shutil.copy(between, between.with_name(f"{2 * number + 1:04}-between-fights.toml"))
        shutil.copy(played, played.with_name(f"{2 * number + 2:04}-fight-{number}.toml"))
        shutil.copy(encounter, encounter.with_name(f"fight-{number}.toml"))
    Campaign(folder).write_contents()
    return folder


def launch(folder):
    with Terminal(*TRACKER, folder, size=(120, 40)) as terminal:
        terminal.wait_for("To come")
        return terminal.last_byte - terminal.launched


def main(home):
    os.environ["TRACKER_HOME"] = str(home)
    compileall.compile_dir(tracker.__path__[0], quiet=1)
    folders = [campaign(home / str(fights), fights) for fights in (5, 500)]
    rounds = [[launch(folder) for folder in folders] for _ in range(LAUNCHES)]
    few, many = map(median, zip(*rounds, strict=True))
    print(f"5 fights: {few * 1000:.0f} ms; 500 fights: {many * 1000:.0f} ms")
    print(f"ratio: {many / few:.2f} (aim: 1.5 or less)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name).resolve())
