"""The GM's own files: which are kept, which win, and which come first."""

import json
import os

from tests.games import FORD, Game, ford
from tests.tui.seat import seated
from tracker.tui.screens.start import StartScreen


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_the_gms_own_foe_replaces_a_bundled_one_of_the_same_name(home):
    assert Game(FORD, 'add Swarm from="Cable Rat"')["Swarm"].count == 12
    put(home / "library/rat.toml", '[[combatant]]\nname = "cable rat"\ncount = 5')
    assert Game(FORD, 'add Swarm from="Cable Rat"')["Swarm"].count == 5


def test_a_save_that_was_asked_for_is_kept_though_nothing_was_played(tracker, tmp_path):
    save = tmp_path / "tonight.toml"
    assert tracker("run", put(tmp_path / "ford.toml", FORD), "--save", save)[0] == 0
    status, said, _ = tracker("status", save, "--json")
    assert (status, len(json.loads(said)["combatants"])) == (0, 4)


async def test_each_replaced_file_gets_a_backup_of_its_own(tmp_path):
    recap = tmp_path / "recap.md"
    async with seated(ford()) as gm:
        for text in ("first draft", "second draft"):
            put(recap, text)
            await gm.press(f"ctrl+p 'export a recap' enter '{recap}' enter r")
    assert "The Ford" in recap.read_text()
    backups = sorted(each.read_text() for each in tmp_path.glob("*.bak"))
    assert backups == ["first draft", "second draft"]


async def test_the_start_screen_offers_the_latest_fight_first(home):
    for title, day in (("Barn", 1), ("Mill", 3), ("Well", 2)):
        path = home / f"saves/{title}.toml"
        ford(f"title {title}", path=path).session.close()
        os.utime(path, (day * 86_400 * 365,) * 2)
    async with seated(StartScreen()) as gm:
        listed = [gm.rows.index(gm.row(title)) for title in ("Mill", "Well", "Barn")]
        assert listed == sorted(listed) and "─ Mill" in gm.text
