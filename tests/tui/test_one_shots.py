import re

import pytest

from tests.games import FORD, ford
from tests.tui.seat import seated
from tracker.storage import fight_loading, locations, recent
from tracker.tui.screens.replay import ReplayScreen
from tracker.tui.screens.start import StartScreen


def hero(name, hp):
    traits = "Archer enter Tracker enter Tough tab p enter"
    gear = "crossbow enter leather"
    return f"c {name} enter {traits} Proud enter {gear} {'pagedown ' * 3} {hp} enter"


@pytest.mark.slow
async def test_heroes_and_two_fights_from_the_keyboard_alone():
    async with seated(StartScreen()) as gm:
        await gm.press(
            f"n Bridge enter {hero('Ann', 30)} {hero('Ben', 26)} l 'cable' enter 3 enter"
        )
        await gm.finish_work()
        assert "heroes win" in gm.text and "Ann goes down" in gm.text
        await gm.press("s enter g n 15 enter 9 enter /a d12 enter A A enter")
        assert "One side is left standing: heroes" in gm.text
        await gm.press("r enter ctrl+p award enter 9 enter /a ctrl+p spend enter down right enter")
        await gm.press("/b ctrl+p learn enter Herbs enter")
        assert "Ben's Herbs is now 3 dice" in gm.text
        before = gm.app.main_screen.history.fight.find("Ann")
        await gm.press("> ambush enter enter")
        assert "Ambush at the Sunken Road" in gm.text and "Maren" not in gm.text
        assert before.hp < 30 and f"{before.hp}/30" in gm.row("Ann")
        assert len(gm.app.main_screen.history.fight.find("Ben").traits) == 4
    assert [
        who.name
        for who in fight_loading.load(locations.folder("encounters") / "bridge.toml").history.fight
    ] == ["Ann", "Ben", "Cable Rat"]


@pytest.mark.parametrize("kind", ["combat", "physical", "magic", "other"])
async def test_a_choice_can_be_spelled_out(kind):
    async with seated(StartScreen()) as gm:
        await gm.press(f"n enter c Ann enter Archer tab {kind}")
        assert f" {kind} " in gm.row("▶").partition("▼")[0]


async def test_home_and_end_reach_the_ends_of_the_start_screen():
    async with seated(StartScreen()) as gm:
        await gm.press("end")
        assert "Enter replay" in gm.text
        await gm.press("home")
        assert "Enter play" in gm.text


async def test_an_unfinished_fight_is_offered_and_starting_another_keeps_it():
    async with seated(StartScreen()) as gm:
        await gm.press("enter n enter ctrl+p 'start scr' enter down enter")
        assert "unfinished fight" in gm.text
        await gm.press("s d1 enter")
        assert "NOT STARTED" in gm.text
    assert sorted(each.round for each in recent.saves()) == [0, 1]


async def test_many_paused_fights_leave_the_samples_in_sight():
    for number in range(20):
        ford(path=locations.folder("saves") / f"ford-{number}.toml").session.close()
    async with seated(StartScreen()) as gm:
        assert "Duel on the Cable Bridge" in gm.text and "Resume an older fight" in gm.text
        await gm.press("up up enter")
        assert "NOW ▶ Ada" in gm.text


async def test_an_encounter_that_was_only_looked_at_leaves_no_save():
    async with seated(StartScreen()) as gm:
        await gm.press("enter")
        assert len(recent.saves()) == 1
    assert not recent.saves()


async def test_the_builder_asks_before_replacing_a_hand_written_file():
    path = locations.folder("encounters") / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text(f"# My notes\n{FORD}")
    async with seated(StartScreen()) as gm:
        await gm.press("e up right s enter")
        assert "drops any comments" in gm.text
        await gm.press("enter")
    assert path.read_text().startswith("# My notes")
    assert fight_loading.load(path.with_name("mine-2.toml")).history.fight.find("Rat").count == 11


async def test_unsaved_building_is_kept_as_a_draft():
    async with seated(StartScreen()) as gm:
        await gm.press("n Cave enter + '5 bats' enter b")
        assert "Drafts" in gm.text
        await gm.press("enter")
        assert "5/5" in gm.row("bats")


async def test_a_faulty_file_lists_its_faults_on_the_screen(tmp_path):
    (tmp_path / "bad.toml").write_text(FORD.replace("armor", "armuor"))
    async with seated(StartScreen(), (160, 45)) as gm:
        await gm.press(f"o {tmp_path}/bad enter")
        assert gm.text.count("`armuor`") == 2


async def test_a_damaged_save_offers_what_can_be_read():
    path = locations.folder("saves") / "cut.toml"
    ford("next", "next", path=path).session.close()
    path.write_bytes(cut := path.read_bytes().rpartition(b"[[event]]")[0])
    async with seated(StartScreen()) as gm:
        await gm.press("enter")
        assert "copy 2" in gm.text
        await gm.press("enter")
        assert "NOW ▶ Chief" in gm.text
    assert path.read_bytes() == cut


async def test_the_bundled_fight_replays_from_the_start_screen():
    async with seated(StartScreen()) as gm:
        await gm.press("up enter ]]")
        assert "REPLAY" in gm.text and "ROUND 2" in gm.text
        await gm.press("end c")
        assert "HEROES WIN" in gm.text and "Chance of winning" in gm.text
        await gm.press("escape")
        assert "Samples" in gm.text


async def test_replay_steps_jumps_and_plays_on_without_touching_the_save(tmp_path):
    path = tmp_path / "save.toml"
    ford(
        "add Spy hp=5 hidden=true", "next", "damage Chief 24", "damage Ada 1", path=path
    ).session.close()
    before = path.read_bytes()
    async with seated(ReplayScreen(fight_loading.load(path))) as gm:
        for keys, step in (("right", 1), ("n", 3), ("x", 4), ("N", 3), ("end", 5), ("home", 0)):
            await gm.press(keys)
            assert f"command {step} of 5" in gm.text
        await gm.pilot.click(offset=(63, 21))
        await gm.press("p")
        assert re.search("▲ Chief +down", gm.text) and "Spy" not in gm.text
        await gm.press("P n")
        assert "NOW ▶" in gm.text and "30/30" in gm.row("Ada")
    assert path.read_bytes() == before
    assert fight_loading.load(recent.saves()[0].path).history.cursor == 5


async def test_the_export_is_in_the_palette():
    async with seated(ford("damage Chief 3")) as gm:
        await gm.press("ctrl+p 'export a recap' enter enter")
    assert "Chief took damage." in (locations.folder("exports") / "the-ford-recap.md").read_text()


async def test_the_builder_saves_present_values_beside_hit_point_dice():
    path = locations.folder("encounters") / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text('[[combatant]]\nname = "Ox"\nhp = "4d6"\nconditions = ["chained"]')
    async with seated(StartScreen()) as gm:
        await gm.press("e s enter r")
    [ox] = fight_loading.load(path).history.fight
    assert (ox.hp_dice, ox.conditions[0].text) == ("4d6", "chained")
    assert path.read_text().startswith("# Written by tracker")


async def test_a_players_replay_does_not_stop_on_a_hidden_turn():
    game = ford("add Spy hp=5 hidden=true initiative_roll=14", "next", "next", "next", "note end")
    async with seated(ReplayScreen(game.saved, as_players=True)) as gm:
        await gm.press("nnn")
        assert "NOW ▶ ▲ Chief" in gm.text


async def test_a_players_replay_keeps_a_name_that_was_made_secret_later():
    game = ford("damage Chief 3", "set Chief alias=Stranger")
    async with seated(ReplayScreen(game.saved, as_players=True)) as gm:
        await gm.press("right right")
        assert "Stranger" in gm.text and "Chief" not in gm.text


async def test_the_builder_asks_before_leaving_a_draft_that_could_not_be_kept(home):
    home.mkdir()
    locations.folder("drafts").write_text("a file, where the folder should be")
    async with seated(StartScreen()) as gm:
        await gm.press("n enter + Troll down down down 8d6 enter")
        assert "number from 8d6" in gm.row("Troll")
        await gm.press("q")
        assert "Leave, and lose what is not saved" in gm.text
