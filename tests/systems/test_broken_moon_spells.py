"""Spells against enemies, and how far they carry."""

from tests.games import ford

SLEEP = "cast Bo Chief condition=asleep"


def conditions(who):
    return [each.text for each in who.conditions]


def test_an_enemy_defends_with_a_penalty_die():
    assert conditions(ford(f"{SLEEP} roll=10 vs_roll=6,5,4,1")["Chief"]) == []
    assert conditions(ford(f"{SLEEP} roll=11 vs_roll=6,5,4,1")["Chief"]) == ["asleep"]


def test_resistance_is_penalty_dice_on_the_caster():
    game = ford("set Chief resist_magic=2", f"{SLEEP} roll=6,6,3,2,1 vs_roll=6")
    assert conditions(game["Chief"]) == []
    assert "2 penalty dice: resists magic" in game.log


def test_a_spell_affects_one_member_of_a_group():
    game = ford("cast Bo Rat condition=asleep roll=15 vs_roll=3")
    rats = [(who.standing, conditions(who)) for who in game.fight if who.count]
    assert rats == [(9, []), (1, ["asleep"])]


def test_a_spell_on_a_friend_is_rolled_against_one_die():
    assert conditions(ford("cast Bo Ada condition=blessed roll=7 vs_roll=6,")["Ada"]) == ["blessed"]


def test_a_spell_reaches_ten_metres_for_each_point_of_margin():
    short = ford("attack Bo Chief range=35 roll=12 defense=9")
    assert (short["Chief"].hp, short["Bo"].magic) == (24, 2)
    assert "falls short: 30 m of 35" in short.log
    far_enough = ford("attack Bo Chief range=30 roll=12 defense=9")
    assert far_enough["Chief"].hp == 18
    assert "It reaches 30 m." in far_enough.log and "lasts" not in far_enough.log
    assert conditions(ford(f"{SLEEP} range=11 roll=11 vs_roll=10")["Chief"]) == []
