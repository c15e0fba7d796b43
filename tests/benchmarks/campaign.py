"""Opening a campaign of 500 fights, against one of 5, through a pseudo-terminal.

python -m tests.benchmarks.campaign
"""

import compileall
import os
import shutil
import tempfile
from pathlib import Path
from statistics import median

from attrs import evolve

import tracker
from tests.terminal import TRACKER, Terminal
from tracker.campaign import writing
from tracker.campaign.chapters import BETWEEN, file_name
from tracker.campaign.folder import Campaign
from tracker.storage import fight_loading, locations
from tracker.storage.chapter_link import ChapterLink, chapter_checksum
from tracker.storage.save_writer import SaveWriter

LAUNCHES = 9


def campaign(folder, fights):
    """One fight is played, and its two chapters are written again and again as a chain."""
    shutil.copytree(locations.locate("salt-road"), folder)
    with writing.begin_fight(folder, Campaign(folder).unplayed_encounters()[0], seed=1) as fight:
        for line in ("auto", "end"):
            fight.do(fight.play.parse(line))
    between, played = locations.toml_files(folder / "chapters")
    encounter = locations.toml_files(folder / "encounters")[0]
    pause, fight, last = (
        fight_loading.load(between),
        fight_loading.load(played),
        Campaign(folder).chapters[-1],
    )
    before, mark = last.file, last.link.mark
    for number in range(3, 2 * fights + 1):
        saved, slug = (pause, BETWEEN) if number % 2 else (fight, f"fight-{number}")
        link = ChapterLink("", before, mark)
        before, mark = file_name(number, slug), chapter_checksum(saved.history, link)
        writer = SaveWriter(saved.history, saved.source and f"{slug}.toml")
        played.with_name(before).write_text(writer.text(evolve(link, mark=mark)), "utf-8")
        if saved is fight:
            shutil.copy(encounter, encounter.with_stem(slug))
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
