import pytest

from tests.games import DOCKS, FORD, Game, ford


def test_the_order_runs_from_the_highest_and_repeats():
    game = ford()
    assert game.turns(4) == ["Bo", "Chief", "Rat", "Ada"]
    assert game.now == (2, "Ada")


def test_three_who_tie_each_have_a_turn_and_a_swap_survives_newcomers():
    game = Game(FORD, "start Ada=8 Bo=8 Chief=8 Rat=8")
    assert game.order == ["Ada", "Bo", "Chief", "Rat"]
    game.do("swap Bo Rat", "add Imp hp=3 initiative_roll=3", "set Chief hp=30")
    assert game.turns(4) == ["Rat", "Chief", "Bo", "Imp"]


def test_removing_someone_earlier_in_the_order_keeps_the_turn():
    assert ford("next", "next", "remove Ada").now == (1, "Chief")


def test_removing_the_last_on_their_turn_begins_the_next_round():
    assert ford("next", "next", "next", "remove Rat").now == (2, "Ada")


def test_a_newcomer_acts_this_round_only_if_their_place_is_still_to_come():
    game = ford("next", "add Hawk hp=3 initiative_roll=20", "add Toad hp=3 initiative_roll=7")
    assert game.now == (1, "Bo")
    assert game.turns(4) == ["Chief", "Toad", "Rat", "Hawk"]


@pytest.mark.parametrize(
    "edit", ["set Ada initiative_roll=6", "set Bo initiative_roll=4", "initiative", "move Ada down"]
)
def test_no_edit_of_the_order_makes_anyone_act_twice_or_ticks_a_duration(edit):
    game = ford("next", "condition Ada slow rounds=1", edit)
    assert (game.now, len(game["Ada"].conditions)) == ((1, "Bo"), 1)
    assert sorted(game.turns(2)) == ["Chief", "Rat"]
    assert game.do("next").fight.round == 2


def test_the_first_in_the_order_is_skipped_once_out():
    assert ford("next", "damage Ada 30", "next", "next", "next").now == (2, "Bo")


def test_a_group_acts_until_its_last_member_falls():
    game = ford("set Rat standing=1")
    assert "Rat" in game.turns(4)
    assert "Rat" not in game.do("damage Rat 8").turns(4)


def test_next_is_refused_when_everyone_is_down():
    game = ford("damage Ada 30", "damage Bo 20", "damage Chief 24", "set Rat standing=0")
    game.refuses("next", "Nobody is left")


@pytest.mark.parametrize("passed", range(4))
@pytest.mark.parametrize("fate", ["note nothing", "set {} status=out", "remove {}"])
def test_a_one_round_condition_ends_where_it_began(passed, fate):
    game = ford("add Post hp=9 object=true", *["next"] * passed, "condition Post lit rounds=1")
    began, causer = game.fight.phase, game.now[1]
    game.do(fate.format(causer))
    while (game.fight.round, -game.fight.phase) < (2, -began):
        assert game["Post"].conditions
        game.do("next")
    assert not game["Post"].conditions


def test_a_condition_waits_for_its_own_place_among_ties():
    game = Game(FORD, "start Ada=8 Bo=8 Chief=8 Rat=8", "next", "condition Rat lit rounds=1")
    assert [len(game.do("next")["Rat"].conditions) for _ in range(4)] == [1, 1, 1, 0]


def test_next_then_undo_then_next_equals_one_next():
    game = ford("condition Bo lit rounds=1", *["next"] * 4)
    once = game.fight
    assert game.do("undo")["Bo"].conditions
    assert game.do("next").fight == once


def test_a_held_turn_cuts_in_and_the_one_cut_off_goes_on():
    game = ford("hold", "next", "act Ada")
    assert game.now == (1, "Ada")
    assert game.turns(2) == ["Chief", "Rat"]
    game.refuses("act Ada", "not holding")


def test_a_hold_lapses_with_the_round():
    game = ford("hold", "next", "next", "next")
    assert "lapsed" in game.log
    assert not game["Ada"].holding


def test_a_finished_fight_allows_rests_but_not_turns():
    game = ford("damage Ada 4", "end", "rest", "award")
    assert (game["Ada"].hp, game["Ada"].experience) == (28, 2)
    game.refuses("next", "ended")


def test_a_turn_ends_when_its_owner_is_sent_to_wait():
    game = ford("condition Bo fire damage=1 turns=1", "next", "set Bo waiting=true", "call Bo")
    game.turns(8)
    assert (game["Bo"].hp, game["Bo"].conditions) == (19, ())


def test_a_held_turn_ends_when_its_owners_next_one_begins():
    game = Game(DOCKS, "start Ace=10 Brute=1 Goon=1", "condition Ace fire damage=1 turns=1")
    whole = game["Ace"].hp
    assert game.do("next", "hold", "next", "next").now == (1, "Ace")
    assert (game["Ace"].hp, game["Ace"].conditions) == (whole - 1, ())


def test_a_side_leaves_out_those_who_have_fled():
    game = ford("flee Chief", "damage side:foes 9–1")
    assert (game["Chief"].hp, game["Rat"].standing) == (24, 9)
