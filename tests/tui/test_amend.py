"""Correcting an earlier command from the log."""

import pytest

from tests.games import DOCKS, Game, ford
from tests.tui.seat import seated
from tracker.storage import settings

ROUND = (
    "attack Ada Chief roll=12 defense=9",
    "next",
    "attack Bo Rat",
    "next",
    "attack Chief Ada roll=11 defense=10",
    "next",
    "swarm Rat Ada count=2",
    "next",
)


async def test_a_total_from_a_round_ago_takes_nine_keys():
    game = ford(*ROUND)
    async with seated(game) as gm:
        await gm.press("l up up up")
        assert "▌Ada hit Chief with Sword for 9" in gm.text
        await gm.press("enter 14")
        await gm.finish_work()
        assert "Now: Chief 15 → 9, and is wounded" in gm.text
        await gm.press("enter")
        assert "Corrected step 2" in gm.text
    assert (game["Chief"].hp, game.now) == (9, (2, "Ada"))


async def test_what_would_be_lost_is_shown_and_needs_an_override():
    game = ford(*ROUND)
    async with seated(game, (120, 40)) as gm:
        await gm.click_on("attack 12 (called")
        await gm.press("enter 20")
        await gm.finish_work()
        assert "No longer possible: step 6" in gm.text
        await gm.press("enter")
        assert game["Chief"].hp == 15 and "Enter drops them" in gm.text
        await gm.press("enter")
    assert game["Chief"].state == "down"


async def test_a_target_is_changed_and_a_command_is_dropped():
    game = ford("damage Ada 4", "set Bo hp_now=7", "damage Chief 5")
    async with seated(game) as gm:
        await gm.press("l x")
        await gm.finish_work()
        assert "Now: Chief 19 → 24" in gm.text
        await gm.press("enter l enter 8 enter l up enter /c enter")
    assert [who.hp for who in game.fight][:3] == [30, 8, 20]


async def test_an_initiative_total_is_changed():
    game = Game().do("start Ada=16 Bo=12")
    async with seated(game) as gm:
        await gm.press("l enter b17 enter")
    assert game.history.step(1).line == "start Ada=16 Bo=17"


async def test_the_form_tells_how_the_step_and_those_after_it_would_read():
    game = ford("attack Ada Chief roll=12 defense=9", "damage Chief 7", *["next"] * 4)
    async with seated(game) as gm:
        await gm.press("l")
        assert "Step 3  Chief took 7" in gm.text  # and not the new round, with its dice
        await gm.press("up enter 15")
        await gm.finish_work()
        assert "Becomes: Ada hit Chief with Sword for 18" in gm.text
        assert "Later, instead: Chief took 7 damage. Chief is down" in gm.text


async def test_a_total_is_found_by_typing_it():
    game = ford(*ROUND)
    async with seated(game) as gm:
        await gm.press("l 77 enter")
        assert "No command was given 77" in gm.text
        await gm.press("backspace backspace 9 enter 8 enter")
        assert "Corrected step 2. Ada hit Chief with Sword for 12" in gm.text
    assert game.history.step(2).line == "attack Ada Chief roll=12 defense=8"


@pytest.mark.parametrize(("keys", "called"), [("11 enter", True), ("enter", False)])
async def test_a_miss_that_becomes_a_hit_asks_for_the_players_damage(keys, called):
    game = Game(DOCKS, "start Ace=9 Brute=1 Goon=1", "attack Ace Brute roll=19")
    async with seated(game) as gm:
        await gm.press("l enter 3 enter")
        assert "Now it hits." in gm.text and game.history.cursor == 2
        await gm.press(keys)
        assert "Corrected step 2" in gm.text
    assert ("damage=11" in game.history.step(2).line) == called


async def test_no_damage_is_asked_for_when_the_tracker_rolls_for_the_players():
    settings.save_setting("players_roll", False)
    game = Game(DOCKS, "start Ace=9 Brute=1 Goon=1", "attack Ace Brute roll=19")
    async with seated(game) as gm:
        await gm.press("l enter 3 enter")
        assert "Corrected step 2" in gm.text


@pytest.mark.parametrize("keys", ["+5", "right +5", "16+5", "21"])
@pytest.mark.parametrize("blow", ["damage Chief 16", "attack Ada Chief roll=16 defense=18"])
async def test_five_more_is_added_to_the_old_total(blow, keys):
    game = ford(blow, "next")
    async with seated(game, (120, 40)) as gm:
        await gm.press(f"l16 enter {keys} enter")
    assert "21" in game.history.step(2).line or "16+5" in game.history.step(2).line


async def test_a_correction_says_when_it_takes_a_victory_away():
    game = ford("remove Rat", "damage Chief 30")
    async with seated(game, (120, 40)) as gm:
        await gm.press("l30 enter 3")
        await gm.finish_work()
        assert "→ undecided" in gm.text


async def test_a_round_of_battle_is_corrected_in_a_field_for_each_of_the_players_rolls():
    game = ford("remove Rat", "add Thug count=2 hp=5 targets=Bo", "set Chief targets=Ada")
    game.do("set Ada,Bo hp=90", "auto battle defense=11/12/13")
    async with seated(game, (120, 40)) as gm:
        await gm.press("l12 enter")
        assert gm.text.count("Bo defense") + gm.text.count("Ada defense") == 3
        await gm.press("19 enter")
    assert game.history.step(6).line == "auto battle defense=11/19/13"


async def test_initiative_that_was_typed_for_a_round_of_battle_is_corrected():
    game = Game(DOCKS, "set Ace hp=900", "auto battle Ace=8")
    was = max(place.at for place in game.fight.order if place.who == 1)
    async with seated(game, (120, 40)) as gm:
        await gm.press("l8 enter 9 enter")
    assert max(place.at for place in game.fight.order if place.who == 1) == was + 1
