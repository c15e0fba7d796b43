"""Parsing amounts, names and sheet values as people type them."""

from collections import Counter
from itertools import product

import pytest

from tests.games import DOCKS, FORD, Game, ford
from tracker.model.dice.pool import Pool
from tracker.rules.odds import chances_of_totals


@pytest.mark.parametrize(
    ("amount", "left"),
    [("5+3", 16), ("2d6+1d4 roll=9", 15), ("1d8+1d4-1 roll=8,2", 15), ("1d2x10 roll=2,", 4)],
)
def test_damage_can_be_a_number_a_sum_or_dice(amount, left):
    assert ford(f"damage Chief {amount}")["Chief"].hp == left


def test_rolled_damage_shows_its_faces():
    game = ford("damage Chief 2d6+1 roll=3,5")
    assert "2d6+1: 3 5 +1 = 9" in game.log


def test_an_amount_never_heals_by_falling_below_zero():
    game = ford("damage Chief 5", "damage Chief 1d4-2 roll=1,")
    assert game["Chief"].hp == 19
    assert "raised to 0" in game.log


@pytest.mark.parametrize("amount", ["2.5", "2d", "5+", "2 d", "1e3", "٣", "-4", "2d6d6"])
def test_damage_that_is_not_an_amount_is_refused(amount):
    ford().refuses(f'damage Chief "{amount}"', "Amount: ")


def test_a_count_of_dice_is_rolled_once():
    for game in ford("add 2d6 Wolf"), Game(FORD + '[[combatant]]\nname="Wolf"\ncount="2d6"'):
        assert 2 <= game["Wolf"].count == game["Wolf"].standing <= 12
    assert "count 2d6: " in ford("add 2d6 Wolf").log


def test_any_amount_has_exact_odds():
    ways = Counter(a - b + 10 * c + 2 for a, b, c in product(range(1, 9), range(1, 5), range(1, 4)))
    assert chances_of_totals(Pool.parse("1d8-1d4+1d3x10+2")) == pytest.approx(
        {total: count / 96 for total, count in ways.items()}
    )


def test_armor_and_weapons_take_any_amount():
    game = ford("set Chief armor=1d8+1d4", "attack Ada Chief roll=15 defense=10 armor=8,3")
    assert game["Chief"].hp == 20
    assert (
        str(Game(DOCKS, 'set Ace weapons="Zap 1d8+1d4 12"')["Ace"].weapons[0].damage) == "1d8+1d4"
    )


def test_accents_matter_only_when_two_names_match_without_them():
    game = ford("add Ogrémoch hp=20", "damage ogremoch 5", "add Ogremoch hp=20", "damage ogré 1")
    assert [who.hp for who in game.fight][-2:] == [14, 20]


def test_a_name_must_be_visible():
    ford().refuses('add "\u200b" hp=5', "invisible")


@pytest.mark.parametrize("trait", ["4 dice", "(4d6)", "4d", "(4 dice)"])
def test_a_sheet_is_read_as_it_is_printed(trait):
    printed = f'traits="Barbarian {trait} combat" weapons="Sword (x3)" attack="3 dice" hit_points=9'
    clean = 'traits="Barbarian 4 combat" weapons="Sword 3" attack=3 hp=9'
    assert ford(f"add Z {printed} factor=x2")["Z"] == ford(f"add Z {clean} factor=2")["Z"]


@pytest.mark.parametrize("height", ["6'2", "6’2”", "6 ft 2 in", "74", "74 in"])
def test_a_height_in_feet_and_inches(height):
    game = Game(DOCKS, f'set Ace height="{height}"', f'new Tall height="{height}"')
    assert game["Ace"].height == game["Tall"].height == 74


@pytest.mark.parametrize("seed", range(4))
def test_a_new_characters_sex_fits_the_given_build(seed):
    assert Game(DOCKS, "new Tall height=74", seed=seed)["Tall"].sex == "male"


def test_a_hint_does_not_suggest_a_similar_key_with_another_meaning():
    assert Game(DOCKS, "set Ace healing_rate=3.6")["Ace"].printed_heal == "3.6"
    Game(DOCKS).refuses("set Ace healing_time=3", "The nearest is")


def test_another_game_is_named_only_where_it_has_the_word():
    ford().refuses("attack Ada Chief knockout=2", "belongs to Villains")
    ford().refuses("heal Ada 2 knockout=2", "Choose from")


def test_the_log_says_when_a_condition_is_replaced():
    game = ford("condition Chief prone penalty rounds=3", "condition Chief prone")
    assert "That replaces prone (-1 on rolls, 3 rounds)." in game.log
