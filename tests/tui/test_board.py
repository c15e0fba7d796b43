"""The screen by priority: the order, whose turn it is, the form, and what just happened."""

from contextlib import suppress
from random import Random

import pytest

from tests import random_commands
from tests.games import DOCKS, Game, ford
from tests.tui.seat import seated
from tracker.model.refusal import Refusal
from tracker.tui.widgets.order import Order
from tracker.views import big_letters
from tracker.views.gm.result import LatestResult


@pytest.mark.parametrize(
    ("size", "rows", "keys"),
    [((120, 40), 12, "a"), ((120, 40), 35, "a"), ((200, 55), 50, "a"), ((80, 24), 19, "")],
)
async def test_no_row_is_hidden_while_the_height_allows(size, rows, keys):
    game = ford(f"add Imp count={rows - 4} hp=9", "damage Chief,Imp* 3")  # hurt copies do not fold
    async with seated(game, size) as gm:
        await gm.press(keys)
        assert [who.name for who in game.fight if f" {who.name} " not in gm.text] == []
        assert " more " not in gm.rows[-2][:40] and "Log" in gm.text


@pytest.mark.parametrize(
    ("commands", "words", "role"),
    [
        (["damage Ada 30", "next"], "Ada is down", "bad"),
        (["damage Ada,Chief 30"], "Ada is down", "bad"),
        (["add Cy player=yes hp=9", "damage Ada,Bo 30"], "Ada and Bo are down", "bad"),
        (["damage Chief 24"], "Chief is down", "good"),
        (["damage Bo 10"], "Bo is wounded", "bad"),
        (["damage Chief 5", "note hello"], "Chief takes 5", "good"),
        (["damage Bo 5", "heal Bo 3"], "Bo heals 3", "good"),
        (["damage Rat 99 members=3"], "Rat: 3 down, 7 left", "good"),
        (["damage Rat 3"], "Rat: none down", "good"),
        (["flee Rat 4"], "Rat: 4 ran", "good"),
        (["attack Ada Chief effect=grappled roll=12 defense=9"], "Chief is grappled", "good"),
        (["attack Ada Chief roll=9 defense=12"], "Ada missed", "ink"),
        (["damage Chief 5", "damage Ada 4", "undo"], "Chief takes 5", "good"),
        (["damage Chief 5", "amend 2 n=7"], "Chief takes 7", "good"),
        (["damage Chief 24", "flee Rat"], "The heroes win", "good"),
        (["damage Ada,Bo 30"], "The foes win", "bad"),
    ],
)
def test_the_result_is_what_matters_most(commands, words, role):
    result = LatestResult(ford(*commands).history).get()
    assert (result.name + result.words, result.role) == (words, role)


async def test_a_long_state_is_not_cut_short():
    crowd = (f"add {letter}x hp=5" for letter in "DEFGHIJKLMNO")
    game = ford(*crowd, 'add "Captain Vane" hp=9', "damage Capt 18")
    async with seated(game, (120, 40)) as gm:
        assert "out of the game" in gm.row("▲ Captain Vane")[:48]


def test_damage_that_comes_off_power_is_a_result_too():
    game = Game(DOCKS, "start", "attack Brute Ace roll=1 damage=1 roll_with=5")
    assert LatestResult(game.history).get().words.startswith(" takes")


@pytest.mark.parametrize(
    ("name", "large"), [("Imp", "Imp is down"), ("The Dread Captain Sallow", "Sallow is down")]
)
async def test_the_result_is_in_large_letters_that_fit(name, large):
    game = ford(f'add "{name}" hp=5')
    async with seated(game, (120, 40)) as gm:
        assert "Order" in gm.rows[2]  # there is no empty panel for it
        await gm.press(f"/{game[name].tag} d5 enter")
        assert [row.strip() for row in gm.rows[3:7]] == [
            row.strip() for row in big_letters.letters(large)
        ]


@pytest.mark.parametrize(
    ("query", "first"),
    [("library", "Add from the library"), ("'fight it again'", "Fight it again")],
)
async def test_the_palette_knows_a_gms_words(query, first):
    async with seated(ford()) as gm:
        await gm.press(f"ctrl+p {query} down up")
        assert first in gm.rows[3]


async def test_a_fight_is_fought_again_in_a_new_save():
    async with seated(game := ford("damage Ada 9")) as gm:
        await gm.press("ctrl+p 'fight it again' enter")
        assert "30/30" in gm.row("Ada") and game["Ada"].hp == 21


@pytest.mark.parametrize("seed", range(4))
def test_the_order_keeps_nothing_stale_from_one_command_to_the_next(seed):
    game, random = ford("add Imp count=14 hp=3", "add Guard count=12 side=allies"), Random(seed)
    kept = Order(game.fight)
    for _ in range(120):
        with suppress(Refusal):
            game.do(random_commands.line(random, game))
        kept.show(game.fight)
        fresh = Order(game.fight)
        fresh.select(kept.selected)
        assert (kept.rows, kept.armies) == (fresh.rows, fresh.armies)
        assert kept.draw(90, 200, "") == fresh.draw(90, 200, "")
