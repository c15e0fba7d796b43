"""The picture of a battle, for the GM and for the players."""

import pytest

from tests.games import DOCKS, FORD, START, Game
from tests.players import board, everything_shown, recap_of, told
from tracker.rules.cast_members import who_changed_sides
from tracker.views import battle, sides
from tracker.views.gm import roster, summary

ARMIES = "add Soldier count=30 side=allies", "set Rat count=40", "add Cow count=50 side=neutral"


def figures(armies):
    return [(it.name, it.standing, it.fled, it.size, it.losses) for it in armies]


def for_gm(game):
    return figures(battle.of_fight(game.fight, sides.badges(game.fight)))


def test_losses_are_counted_by_round_through_splits_flight_healing_and_undo():
    game = Game(FORD, *ARMIES, "set Soldier standing=28", f"{START} Soldier=3 Cow=2")
    game.do("damage Rat 9 members=4", "split Rat 6", 'damage "Rat 2" 9 members=2', *["next"] * 7)
    game.do('merge "Rat 2"', "flee Rat 5", "damage Bo 99", "heal Rat 1")
    expected = [("heroes, allies", 29, 0, 30, (0, 1)), ("foes", 31, 5, 41, (6, -1))]
    assert for_gm(game) == figures(board(game).armies) == expected
    assert (
        "Of foes, 5 of 41 fell, and 5 fled or gave up." in summary.summarise(game.history).sentences
    )
    assert for_gm(game.do("undo"))[1][-1] == (6, 0)


@pytest.mark.parametrize(
    ("turn", "sentence"),
    [
        ("set Merc side=allies", "Of allies, 1 of 39 fell."),
        ("side hired with=heroes", "Of hired, 4 of 12 fell."),
    ],
)
def test_those_who_fell_before_their_side_turned_are_the_old_teams_losses(turn, sentence):
    hired = "add Merc count=12 side=hired", "side hired with=foes"
    game = Game(FORD, *ARMIES, *hired, START, "damage Merc 9 members=3", turn, "damage Merc 9")
    assert [it[1:] for it in for_gm(game)] == [(40, 0, 41, (1,)), (41, 0, 44, (3,))]
    assert figures(board(game).armies) == for_gm(game)
    assert sentence in summary.summarise(game.history).sentences
    game.do("set Merc side=foes")
    assert [it[1:] for it in for_gm(game)] == [(32, 0, 33, (1,)), (49, 0, 52, (3,))]


def test_a_skirmish_has_no_picture_and_the_players_see_none_before_the_start():
    assert not for_gm(Game(FORD, START))
    game = Game(FORD, *ARMIES)
    assert for_gm(game) and not board(game).armies


def test_the_players_picture_leaves_out_the_hidden():
    game = Game(FORD, *ARMIES, "add Lurker count=500 hidden=true", START)
    assert (for_gm(game)[1][1], board(game).armies[1].standing) == (541, 41)


def test_the_picture_does_not_tell_whose_side_a_hidden_charmer_is_on():
    def shown(side):
        game = Game(
            FORD,
            *ARMIES,
            f"add Wizard hp=5 hidden=true side={side}",
            "add Pike count=12 side=allies",
        )
        return everything_shown(game.do(START, "inflict Pike dominated by=Wizard"))

    assert shown("foes") == shown("cult")


def test_a_secret_charm_does_not_set_a_copy_apart_in_the_log():
    def news(line):
        game = Game(FORD, "add Guard count=4 hp=9", "add Gate object=true hp=5", START, line)
        return told(game.do("inflict Guard* covered by=Gate", "damage Gate 9"))

    assert news('inflict "Guard 2" dominated by=Ada secret=yes') == news("note nothing")
    assert "Guard 1 and 3 more: no longer covered." in news("note nothing")


def test_those_who_fell_in_an_earlier_fight_are_not_counted_again():
    game = Game(FORD + "standing = 7", START, "damage Rat 9 members=2")
    assert "Fell: Rat (2 of 7)." in summary.summarise(game.history).sentences
    assert "Rat (2 of 7)" in recap_of(game)[-1]
    ambushed = Game(FORD, "damage Rat 9 members=2", START)
    assert "Fell: Rat (2 of 10)." in summary.summarise(ambushed.history).sentences


def test_the_recap_credits_a_charge_to_all_who_made_it():
    game = Game(FORD, "add Guard count=5 hp=9 side=allies factor=9", START)
    game.do("swarm Guard* Chief roll=3/12 defense=9/2")
    assert "Guard 1 and 4 more felled Chief" in " ".join(recap_of(game))


def test_a_side_that_went_over_may_stay_with_the_party():
    game = Game(FORD, "add Merc count=9 side=mercs", START, "side mercs with=heroes")
    assert [who.name for who in who_changed_sides(game.history)] == ["Merc"]


@pytest.mark.parametrize("secret", ["hidden=yes", "alias=Pilgrim"])
def test_nothing_is_kept_of_the_old_team_of_a_secret_turncoat(secret):
    hired = f"add Merc count=12 {secret}", START, "damage Merc 9 members=3", "set Merc side=allies"
    assert not Game(FORD, *ARMIES, *hired)["Merc"].fell_for


def test_a_part_of_a_turncoat_group_does_not_repeat_its_losses():
    game = Game(FORD, *ARMIES, "add Merc count=12", START, "damage Merc 9 members=3")
    turned = for_gm(game.do("set Merc side=allies"))
    assert for_gm(game.do("split Merc 2")) == turned


def test_a_preview_gives_numbered_copies_one_line():
    fight = Game(FORD, "add Guard count=15 hp=9").fight
    assert roster.preview_lines(fight, list(fight), 40)[-1].plain.split()[1:] == ["Guard", "×15"]


def test_a_member_who_is_split_off_takes_none_of_the_groups_lost_power():
    game = Game(DOCKS, "attack Ace Goon roll=2 damage=2", "split Goon 1")
    assert game["Goon"].power_lost and not game["Goon 2"].power_lost
