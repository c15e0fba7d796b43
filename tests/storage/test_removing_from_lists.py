"""Nothing outside the data folder is ever moved."""

import sys

import pytest

from tests.games import FORD, ford
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.campaign.folder import Campaign
from tracker.model.command import Command
from tracker.storage import files, locations, recent
from tracker.tui.screens.campaign import CampaignScreen
from tracker.tui.screens.start import StartScreen


def held(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.fixture
def weekly(tmp_path):
    folder = files.real_path(tmp_path / "documents")
    writing.create(folder, "Weekly", "broken-moon", {}, ford().fight)
    (folder / "taxes.txt").write_text("mine")
    files.write_text(folder / "encounters/ford.toml", FORD)
    return folder


def play(session, *lines):
    with session:
        for line in lines:
            session.do(session.play.parse(line))


async def test_a_campaign_elsewhere_only_leaves_the_list(weekly, home):
    before = held(weekly)
    async with seated(StartScreen()) as gm:
        await gm.press("x")
        assert "It only leaves this list" in gm.text
        await gm.press("y")
        assert "Weekly" not in gm.text
    assert held(weekly) == before and not (home / "attic").exists()


def test_a_save_moves_only_from_the_data_folder(tmp_path, home):
    ours, theirs = home / "saves/ours.toml", tmp_path / "theirs.toml"
    for path in (ours, theirs):
        ford("damage Ada 3", path=path).session.close()
        recent.mark_open(path)
        recent.remove_from_lists(path)
    assert recent.saves() == [] and theirs.exists()
    assert [each.name for each in (home / "attic").iterdir()] == ["ours.toml"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_is_put_away_and_not_what_it_leads_to(weekly, home):
    locations.folder("campaigns").mkdir()
    (home / "campaigns/weekly").symlink_to(weekly)
    before = held(weekly)
    recent.remove_from_lists(weekly)
    assert recent.known_campaigns() == [] and held(weekly) == before
    assert (home / "attic/weekly").is_symlink()


async def test_an_encounter_that_is_taken_off_stays_in_its_campaign(weekly):
    async with seated(CampaignScreen.for_folder(weekly)) as gm:
        assert "The Ford" in gm.text
        await gm.press("x y")
        assert "The Ford" not in gm.text
    assert (weekly / "encounters/ford.toml").read_text() == FORD
    assert Campaign(weekly).unplayed_encounters() == []


def test_a_damaged_chapter_that_is_taken_off_is_not_written_over(weekly):
    play(writing.begin_fight(weekly, weekly / "encounters/ford.toml"), "damage Ada 3")
    (lost := weekly / "chapters/0002-ford.toml").write_text("format = 2\n[sta")
    Campaign(weekly).write_contents(taking_off=[lost])
    assert Campaign(weekly).warnings() == []
    play(writing.begin_fight(weekly, weekly / "encounters/ford.toml"), "damage Ada 5")
    assert Campaign(weekly).cast.find("Ada").hp == 25
    assert lost.read_text() == "format = 2\n[sta"


@pytest.mark.parametrize("contents_lost", [False, True])
def test_going_back_into_a_fight_moves_no_chapter(weekly, contents_lost):
    play(writing.begin_fight(weekly, weekly / "encounters/ford.toml"), "damage Ada 3", "end")
    play(writing.open_between_fights(weekly)[0], "damage Bo 1", "undo")
    chapters = held(weekly / "chapters").keys()
    play(writing.reopen_last_fight(weekly), "damage Ada 4")
    assert held(weekly / "chapters").keys() == chapters
    if contents_lost:
        (weekly / "contents.toml").unlink()
    assert Campaign(weekly).cast.find("Ada").hp == 23
    with writing.open_between_fights(weekly)[0] as session:
        session.do(Command("session"))
    assert Campaign(weekly).cast.find("Ada").hp == 23
