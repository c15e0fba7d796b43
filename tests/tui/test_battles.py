"""A siege, from the keyboard."""

import pytest

from tests.games import ROOT, Game
from tests.tui.seat import seated

SIEGE = (ROOT / "encounters/siege.toml").read_text("utf-8")
START = "start Maren=17 Ghurn=16 Tolliver=15 Castellan=9 Soldier=8 Warlord=7 Raider=6"


def last_line(game):
    return game.history.step(game.history.cursor).line


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_two_keys_play_a_round_and_one_picture_shows_it(size):
    game = Game(SIEGE, START)
    async with seated(game, size) as gm:
        await gm.press("A enter")
        await gm.finish_work()
        assert last_line(game) == "auto battle" and game.now == (1, "Maren")
        standing = sum(game[it].members_up for it in ("Raider", "Sellsword", "Warlord", "Ram"))
        assert "The battle ─" in gm.text and standing < 134
        assert f"{standing}/134" in gm.text or f"{standing} of 134" in gm.text
        assert size[1] < 32 or "We lost" in gm.app.screen._result.get().words


async def test_unhurt_copies_fold_and_come_out_when_hurt_or_picked():
    game = Game(SIEGE, START, "call Guard*", 'damage "Guard 3" 2')
    async with seated(game, (120, 40)) as gm:
        assert "×14" in gm.text and "5/7" in gm.row("Guard 3") and "▲ Guard 9" not in gm.text
        await gm.press(f"/{game['Guard 9'].tag}")
        assert "×13" in gm.text and "7/7" in gm.row("Guard 9")


async def test_copies_charge_and_a_front_attacks_its_targets_with_two_keys():
    game = Game(SIEGE, START, "call Guard*")
    async with seated(game) as gm:
        await gm.press(f"/{game['Guard 1'].tag} s enter")
        assert sum(who.acted for who in game.fight if who.name.startswith("Guard")) == 15
        await gm.press(f"/{game['Raider'].tag} s")
        assert "Castellan, Soldier, Guard*" in gm.text
        await gm.press("enter")
        assert game["Raider"].acted == 24 and not game["Maren"].taken


async def test_a_side_goes_over_from_the_palette():
    game = Game(SIEGE, START)
    async with seated(game) as gm:
        await gm.press("ctrl+p 'goes over'")
        await gm.finish_work()
        await gm.press("enter")
        await gm.press("enter")
        assert last_line(game) == "side sellswords with=heroes"


async def test_one_edit_can_go_to_all_the_copies():
    game = Game(SIEGE, START)
    async with seated(game) as gm:
        await gm.press(f"/{game['Guard 1'].tag} e 3 up up ' ' enter")
        assert {who.hp for who in game.fight if who.name.startswith("Guard")} == {3}
