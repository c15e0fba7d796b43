"""What Broken Moon does with a sheet that says only what the book prints."""

import pytest

from tests.games import DOCKS, FORD, Game, ford
from tracker.rules import to_keys
from tracker.storage import encounter
from tracker.systems.broken_moon.dice import trait_pool


def kinds(who):
    return [trait.kind for trait in who.traits]


def rewritten(game):
    tables = [to_keys.as_table(game.fight, who, present=True) for who in game.fight]
    return Game(encounter.write(game.fight, tables), seed=2)


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ('traits="Cook 2, Hunter 4, Tracker 4"', ["other", "combat", "other"]),
        ('traits="Barbarian 4, Quick 3"', ["combat", "physical"]),
        ('traits="Scholar 4, Strong as an ox 3"', ["other", "strength"]),
        ('traits="Wizard 3, Hunter 2"', ["magic", "combat"]),
        ('traits="Barbarian sorcerer 3"', ["magic"]),
        ('traits="Strong-willed 4, Hunter 2"', ["other", "combat"]),
        ('traits="Resistant to Magic 4, Hunter 2"', ["other", "combat"]),
        ('traits="Scholar 4 other"', ["other"]),
        ('traits="Scholar 4" attack=3', ["other"]),
        ('traits="Great strength 4 physical, Wizard 2 combat"', ["strength", "combat"]),
    ],
)
def test_a_trait_with_no_kind_gets_one_from_its_name_or_by_being_the_best(sheet, expected):
    game = ford(f"add Hob hp=30 {sheet}")
    assert kinds(game["Hob"]) == kinds(rewritten(game)["Hob"]) == expected


def test_between_equal_traits_the_one_that_names_a_weapon_fights():
    assert kinds(ford('add Hob hp=9 traits="Scholar 3, Knife 3"')["Hob"]) == ["other", "combat"]


def test_a_house_rule_adds_a_word_to_the_table():
    game = ford('add Hob hp=9 traits="Hexer 2"', rules='trait_words.hexer = "magic"')
    assert kinds(game["Hob"]) == ["magic"]


def test_a_new_character_needs_no_kinds():
    game = ford("new Zed central=Hunter second=Sorcery third=Cook flaw=Vain hp=20 magic=9")
    assert (kinds(game["Zed"]), game["Zed"].max_magic) == (["combat", "magic", "other"], 9)
    game.refuses("new Yan central=Hunter second=Smith third=Cook flaw=Vain magic=9", "no trait is")
    game.do("new Xi central=Juggler central_category=narrow second=Smith third=Cook flaw=Vain")
    assert kinds(game["Xi"]) == ["other", "combat", "other"]


def test_strength_attacks_and_neither_dodges_nor_rolls_initiative():
    game = ford('add Ox hp=30 traits="Strong 4" initiative_roll=1,1')
    game.do("attack Ada Ox roll=10 defense=4,3", "attack Ox Chief roll=4,3,2,2 defense=5")
    assert (game["Ox"].hp, game["Chief"].hp) == (30 - 3 * 3, 24 - 6)
    game.do("next", "next", "next", "next", "next", "set Ox defense=Strong")
    assert "Strong" in game.do("attack Chief Ox roll=3 defense=4,3,2,2").log


def test_a_magician_with_no_pool_has_it_rolled_and_keeps_it():
    pools = {
        Game(FORD, 'add Mage hp=9 traits="Sorcery 3"', seed=n)["Mage"].magic for n in range(40)
    }
    assert min(pools) == 7 and 12 < max(pools) <= 18
    game = ford('add Imp hp=9 weapons="Spark 1 spell"', 'add Dud hp=9 traits="Wizard 3" magic=0')
    game.do("attack Imp Ada", 'set Dud traits="Wizard 4"')
    for each in (game, rewritten(game)):
        assert each["Imp"].magic == game["Imp"].max_magic - 1 >= 6
        assert each["Dud"].max_magic == 0


def test_a_player_starts_with_an_experience_die_and_a_spent_one_stays_spent():
    game = ford("set Ada experience=0")
    for each in (game, rewritten(game)):
        assert [each[name].experience for name in ("Ada", "Bo", "Chief")] == [0, 1, 0]


def test_a_trait_of_resistance_gives_resistance_unless_that_is_set():
    sheet = 'hp=9 traits="Resistant to Magic 2"'
    game = ford(f"add Beast {sheet}", f"add Tame {sheet} resist_magic=0")
    for each in (game, rewritten(game)):
        assert (each["Beast"].resist_magic, each["Tame"].resist_magic) == (2, 0)
    assert game.do("force improve Beast Resistant")["Beast"].resist_magic == 3


def test_a_weapon_is_used_with_the_combat_trait_that_shares_its_word():
    game = ford('add Kit hp=9 traits="Sneak 4 physical, Slinger 3 combat" weapons="Sling 1, knife"')
    assert "Slinger" in game.do("attack Kit Ada").log
    assert "Sneak" in game.do("attack Kit Ada weapon=knife").log


@pytest.mark.parametrize("given", ["12", "7"])
def test_a_large_bare_initiative_is_refused_because_it_could_be_dice_or_a_total(given):
    ford().refuses(f"add Orc hp=9 attack=3 initiative={given}", f'"{given} dice"', "total")


@pytest.mark.parametrize(
    "sheet", ['initiative="8 dice"', "initiative=8d6", "attack=8 initiative=8"]
)
def test_a_large_initiative_is_accepted_when_it_is_clearly_dice(sheet):
    game = ford(f"add Orc hp=9 {sheet}", "set Orc attack=2", "duplicate Orc")
    assert rewritten(game)["Orc 2"].initiative == "8"


def test_an_attack_with_no_action_left_declares_one_more():
    game = ford("attack Ada Chief roll=5 defense=9")
    game.do("attack Ada Chief roll=6,4,3,2,1 defense=9")
    assert game["Chief"].hp == 24 - 3 and "(a second action)" in game.log
    assert "penalty die: 2 actions" in game.do("attack Chief Ada roll=3").log
    assert "1 die fewer: 3 actions" in game.do("attack Ada Chief roll=1,1,2").log
    game.do("undo", "undo", "undo")
    assert (game["Ada"].actions, game["Ada"].acted) == (1, 1)


def test_a_free_attack_is_no_action_and_the_round_clears_the_count():
    game = ford("attack Ada Chief free roll=5", "attack Ada Chief roll=1,1,1,2")
    game.do("attack Ada Chief free roll=1,1,1,2", "attack Ada Chief roll=5")
    game.turns(4)
    assert "action" not in game.do("attack Ada Chief roll=1,1,1,2").log


@pytest.mark.parametrize("line", ["cast Bo", "blast Bo Rat", "brace Bo", "flurry Bo Chief 1"])
def test_any_command_that_takes_an_action_can_be_a_second_action(line):
    assert ford("attack Bo Chief roll=4", line)["Bo"].actions == 2


def test_a_flurry_comes_on_top_of_an_attack_already_made():
    assert ford("attack Ada Chief roll=5", "flurry Ada Chief 2 roll=4/4")["Ada"].actions == 3


def test_each_member_of_a_group_has_an_action():
    game = ford("set Ada hp=900", "swarm Rat Ada count=6", "swarm Rat Ada count=4")
    assert game["Rat"].actions == 1
    game.do("damage Rat 9 members=7", "swarm Rat Ada")
    assert game["Rat"].actions == 2 and game.log.count("penalty die: 2 actions") == 3


def test_members_who_have_acted_get_no_new_action_by_splitting_off():
    game = ford("set Ada hp=900", "swarm Rat Ada", "split Rat 4 Pack", "attack Pack Ada")
    assert "2 actions" in game.log


def test_attacks_before_initiative_and_in_the_other_game_declare_nothing():
    assert Game(FORD, *["attack Ada Chief roll=5"] * 3)["Ada"].actions == 1
    assert Game(DOCKS, "start", *["attack Ace Brute roll=20"] * 2)["Ace"].actions == 1


def test_cover_darkness_and_movement_are_bonus_dice_with_no_distance():
    game = ford("attack Ada Chief cover=1 dark=1 moving=1 roll=16 defense=6,5,4,1,1,1")
    assert game["Chief"].hp == 24 - 3 and "bonus die: darkness" in game.log


@pytest.mark.parametrize(
    "spell", ["cast Bo Chief roll=14 vs_roll=9", "attack Bo Chief roll=14 defense=9"]
)
def test_an_effect_of_a_spell_keeps_its_own_time_or_lasts_as_long_as_the_spell(spell):
    game = ford(f"{spell} effect=dominated")
    assert "2 turns" in game.log and "minute" not in game.log
    game = ford(f"{spell} effect=asleep")
    assert "It lasts 5 minutes" in game.log and "100 rounds" in game.log
    assert not game.do("rest")["Chief"].conditions


def test_a_top_off_die_shows_six_at_most():
    pool = trait_pool(3)
    assert pool.warning_for_sum([18, 17]) == "A top-off die cannot show 17"
    assert pool.warning_for_sum([18, 6, 2]) == pool.warning_for_sum([6, 6, 6, 5]) == ""
    assert "needs top-off dice" in pool.warning_for_sum([15, 7])


@pytest.mark.parametrize(
    ("written", "items"),
    [
        ('["rope"]', ["rope"]),
        ('"1,200 gold"', ["1,200 gold"]),
        ('["rope, 50 m", "torch"]', ["rope, 50 m", "torch"]),
        ('"rope (hemp, 50 m); 3,4 torches"', ["rope (hemp, 50 m)", "3", "4 torches"]),
    ],
)
def test_equipment_is_read_item_by_item_and_changes_hands_whole(written, items):
    game = Game(f'{FORD}[[combatant]]\nname = "Mule"\nhp = 9\nequipment = {written}')
    assert game.fight.system.belongings(game["Mule"]) == items
    game.do(f'give Mule Chief "{items[0]}"')
    assert game.fight.system.belongings(game["Chief"]) == ["Axe", items[0]]
