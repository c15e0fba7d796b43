"""Parts of a group, what a group carries, and how long a field lasts."""

from typing import Annotated

import pytest
from attrs import evolve, frozen

from tests.games import DOCKS, FORD, Game, ford
from tracker.model.combatant import Combatant
from tracker.model.lifetimes import Lasts, require_lifetimes, with_fields_reset

TRIP = "attack Ada Rat effect=prone harmless roll=12 defense=3"


def carried(game, name):
    return list(game.fight.system.belongings(game[name]))


def test_a_part_goes_back_once_it_is_like_its_group():
    game = ford(TRIP)
    game.refuses('merge "Rat 2"', "differ in conditions")
    game.do('clear "Rat 2" prone', 'merge "Rat 2"')
    assert (game["Rat"].count, game.order) == (10, ["Ada", "Bo", "Chief", "Rat"])
    game.refuses("merge Rat", "was not split")
    assert game.do("undo")["Rat 2"].count == 1


def test_the_app_merges_a_part_back_unless_the_gm_split_it():
    game = ford(TRIP, "split Rat 3")
    game.session.play.regroups = True
    game.do('clear "Rat 2" prone')
    assert {who.name: who.count for who in game.fight if who.count} == {"Rat": 7, "Rat 3": 3}


def test_a_hurt_member_goes_back_with_their_wounds():
    game = Game(DOCKS, "split Goon 1", 'damage "Goon 2" 2')
    [hurt] = game["Goon 2"].members
    assert game.do('merge "Goon 2"')["Goon"].members == (hurt,)


def test_a_group_has_one_of_what_it_is_given():
    game = Game(FORD, "set Ada equipment=crown", "give Ada Rat crown", "split Rat 2")
    assert "crown" not in carried(game, "Rat 2")
    game.do("give Rat Ada crown").refuses("give Rat Ada crown", "crown")
    assert carried(game, "Ada").count("crown") == 1
    game.do("give Rat Ada Teeth", "give Rat Bo Teeth")
    assert all("Teeth" in carried(game, name) for name in ("Ada", "Bo", "Rat"))


def test_taking_armor_from_a_group_destroys_no_armor():
    game = Game(FORD, "set Rat armor=1", "give Rat Ada armor")
    assert str(game["Ada"].armor) == "1" and "armor 2" in game["Ada"].equipment


def test_a_field_must_say_how_long_it_lasts_but_a_plug_ins_need_not():
    with pytest.raises(TypeError, match="rage must say how long it lasts"):

        @frozen(kw_only=True, field_transformer=require_lifetimes)
        class Undeclared(Combatant):
            rage: int = 0

    @frozen(kw_only=True)
    class Theirs(Combatant):
        scars: int = 0
        rage: Annotated[int, Lasts.FIGHT] = 0

    who = Theirs(id=1, name="Ada", scars=2, rage=3, dealt=4, acted=1)
    assert with_fields_reset(who, Lasts.FIGHT) == evolve(who, rage=0, dealt=0)
