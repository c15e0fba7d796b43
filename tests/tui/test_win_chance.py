import asyncio
import re

import pytest

from tests.games import FORD, Game, ford
from tests.tui.seat import seated
from tracker.campaign import writing
from tracker.storage import locations, settings
from tracker.tui.screens.builder import BuilderScreen
from tracker.tui.screens.campaign import CampaignScreen
from tracker.tui.screens.replay import ReplayScreen
from tracker.tui.win_chance import WinChance

pytestmark = pytest.mark.slow

FOLLOW = WinChance.follow


@pytest.fixture(autouse=True)
def live(monkeypatch):
    monkeypatch.setattr(WinChance, "follow", FOLLOW)
    monkeypatch.setattr("tracker.tui.win_chance.DELAY", 0)
    monkeypatch.setattr("tracker.forecast.simulation.ARRAY_FIGHTS_PER_SECOND", 4_000)


async def chance(gm):
    await gm.settle()
    await gm.finish_work()
    return int(re.search(r"heroes win [<>]?(\d+)%", gm.rows[0])[1])


async def test_the_chance_follows_each_command_and_takes_no_dice():
    game = ford()
    async with seated(game, (170, 48)) as gm:
        before = await chance(gm)
        assert "Chance of winning" not in gm.text  # a level line would say nothing
        await gm.press("d 25 enter")
        assert await chance(gm) < before - 10 and "Chance of winning" in gm.text
        await gm.press("u")
        assert await chance(gm) == before
    assert game.do("auto").fight == ford("auto").fight


async def test_it_can_be_switched_off_for_good():
    async with seated(ford()) as gm:
        await chance(gm)
        await gm.press("%")
        assert "win" not in gm.rows[0] and not gm.workers
    assert "live_forecast = false" in settings.path().read_text("utf-8")


async def test_a_replay_jumps_to_the_turning_point_and_the_players_see_none_of_it():
    game = ford("note quiet", "damage Rat 1", "damage Ada 29", "note after")
    async with seated(ReplayScreen(game.session.saved)) as gm:
        before = await chance(gm)
        await gm.press("s")
        assert "command 4 of 5" in gm.text and await chance(gm) < before - 10
        await gm.press("p")
        assert "heroes win" not in gm.text and "◇" not in gm.text


async def test_a_foe_is_tuned_and_it_is_applied_with_one_key():
    game = Game(FORD)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("/d = deadly enter")
        await gm.finish_work()
        count = int(re.search(r"Rat × (\d+): heroes win [34]\d%", gm.text)[1])
        await gm.press("enter")
        assert game["Rat"].count == count != 10


async def test_the_foes_turns_are_played_and_the_player_is_asked_to_defend():
    game = ford("remove Bo", "remove Rat", "next")
    async with seated(game) as gm:
        await gm.press("G")
        assert "▶ Ada defense" in gm.text and "Chief attacks with" in gm.text
        await gm.press("19 enter")
    assert game.now == (2, "Ada") and game.history.events[-1].command.rolls == {("defense", 0): 19}


async def test_it_comes_to_rest_on_a_fight_that_would_take_too_long(monkeypatch):
    monkeypatch.setattr("tracker.tui.win_chance.MAX_CPU_SECONDS", 0)
    async with seated(ford(), (170, 48)) as gm:
        await gm.finish_work()
        assert "too large for a live forecast" in gm.text


async def test_a_wave_and_a_hazard_are_prepared_by_key_and_palette():
    game = Game(FORD)
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("/d W 4 enter ctrl+p hazard enter Flood enter")
    assert (game["Rat"].due, game["Rat"].arrives, game["Flood"].hazard) == (True, 4, True)


async def test_a_campaign_shows_what_an_absence_does_to_each_encounter():
    async def chances():
        for _ in range(3):
            await asyncio.sleep(0.01)
            await gm.finish_work()
        return [int(each) for each in re.findall(r"(\d+)% win", gm.text)]

    async with seated(
        CampaignScreen.for_folder(writing.playable_folder(locations.locate("salt-road")))
    ) as gm:
        before = await chances()
        await gm.press("ad")
        after = await chances()
    assert len(before) == 3 and all(now < was for was, now in zip(before, after, strict=True))


@pytest.mark.parametrize("copies", [2, 9])
async def test_numbered_copies_are_tuned_by_their_number(copies):
    game = Game(FORD, "remove Chief,Rat", f"add Thug count={copies} hp=12 attack=3 weapons=club")
    async with seated(BuilderScreen(game.session)) as gm:
        await gm.press("= enter")
        await gm.finish_work()
        count = int(re.search(r"Thug × (\d+): heroes win", gm.text)[1])
        await gm.press("enter")
    assert len(game.fight.find_all("Thug*")) == count and 2 < count < 9


async def test_quick_resolve_shows_what_is_at_stake():
    game = ford()
    async with seated(game) as gm:
        await gm.press("A A")
        await gm.finish_work()
        assert re.search(r"To the end: heroes win \d+%; \w+ goes down", gm.text)
        await gm.press("enter")
        await gm.finish_work()
    assert game.history.step(2).line == "auto"


async def test_a_campaign_says_when_an_encounter_is_out_of_tune():
    folder = writing.playable_folder(locations.locate("salt-road"))
    first = min(folder.glob("encounters/*.toml"))
    first.write_text(f'tuned_for = "40%"\n{first.read_text()}')
    async with seated(CampaignScreen.for_folder(folder), (120, 30)) as gm:
        await asyncio.sleep(0.01)
        await gm.finish_work()
        assert re.search(r"\d\d%, not 40%", gm.text)
