import pytest

from tests.games import FORD, START, Game, ford
from tests.views.test_players import everything_shown
from tracker.views import markdown, players


def reading(game):
    return players.project(game.fight).order[0].conditions[0]


@pytest.mark.parametrize(
    ("name", "written", "read"),
    [
        ("Weißwolf", "bitten by Weißwolf", "bitten by something"),
        ("Weißwolf", "große Angst, WEISSWOLF!", "große Angst, something!"),
        ("İblis", "cursed by İblis", "cursed by something"),
        ("Işık", "cursed by ISIK", "cursed by something"),
        ("Ogrémoch", "in Ogremoch's grip", "in something's grip"),
        ("Zed", "cursed by Ｚ\u200bｅｄ", "cursed by something"),
        ("龍王", "被龍王抓住", "被something抓住"),
        ("東海龍王", "被龍王抓住", "被something抓住"),
        ("ゴブリンの王", "ゴブリンに掴まれた", "somethingに掴まれた"),
        ("Zed", "被Zed抓住", "被something抓住"),
        ("용왕", "용왕에게 잡힘", "something에게 잡힘"),
        ("काला राक्षस", "राक्षस से डरा", "something से डरा"),
        ("Дракон", "схвачен драконом", "схвачен something"),
        ("cave troll", "held by the troll", "held by something"),
        ("cave troll", "afraid of cave-trolls", "afraid of something"),
        ("Dr Zed", "cursed by Zed", "cursed by something"),
        ("Red Mad King", "held by the Red King", "held by something"),
        ("Lord of the Pit", "top of the stairs", "top of the stairs"),
        ("Guard", "guarded by the vanguard", "guarded by the vanguard"),
        ("Rat King", "bitten by a rat", "bitten by a rat"),
        ("Rat King", "bitten by the Rat King", "bitten by something"),
    ],
)
def test_a_hidden_name_is_masked_in_any_script_and_in_part(name, written, read):
    game = ford(f'add "{name}" hp=9 hidden=true', f'condition Ada "{written}"')
    assert reading(game) == read
    assert f"Ada is {read}." in markdown.export(game.history, True)


def test_the_logs_own_words_are_left_alone():
    game = ford('add "Hit Man" hp=9 hidden=true', 'add "Left Hand" hp=9 hidden=true')
    game.do("attack Chief Ada roll=11 defense=9")
    assert "Chief hit Ada for 4. 26/30 left." in everything_shown(game)


def test_a_word_of_two_secret_names_points_to_neither():
    game = ford('add "Duke Orsino" hp=9 alias=Beggar', 'add "Lady Orsino" hp=9 alias=Maid')
    assert reading(game.do("condition Ada cursed by Orsino")) == "cursed by someone"


def test_the_gm_is_shown_each_guess_once_and_the_players_never():
    game = ford('add "cave troll" hp=9 hidden=true', "condition Ada held by the troll")
    assert '"held by the troll" as "held by something"' in game.log
    assert "players read" not in everything_shown(game)
    assert "players read" not in game.do("next").log
    assert "players read" not in game.do("condition Bo seen by the cave troll").log
    assert '"Troll Bridge" as "The fight"' in game.do("title Troll Bridge").log


def test_hiding_or_renaming_someone_shows_the_guesses_that_follow():
    for line, read in (("set cave hidden=true", "something"), ("rename cave Grum", "someone")):
        game = ford('add "cave troll" hp=9', "condition Ada held by the troll", line)
        assert f'as "held by {read}"' in game.log


def test_sides_are_masked_stay_apart_and_are_told_at_the_start():
    text = FORD + "".join(
        f'[[combatant]]\nname = "Duke {name}"\nalias = "{alias}"\nside = "{name}"\nhp = 9\n'
        for name, alias in (("Orsino", "Beggar"), ("Malvolio", "Cook"))
    )
    game = Game(text, START)
    assert 'the side "orsino" as "side 1"' in game.log
    assert "orsino" not in everything_shown(game).lower()
    sides = {who.side for who in players.project(game.fight).everyone}
    assert sides == {"heroes", "foes", "side 1", "side 2"}


def test_the_recap_is_as_the_players_knew_it():
    game = ford(
        "add Vorgath hp=30 alias=Beggar", "damage Vorgath 1", "condition Bo hexed by Vorgath"
    )
    game.do("reveal Vorgath", "damage Vorgath 1")
    told = [entry.text for entry in players.told(game.history)][-5:]
    assert told == [
        "Beggar joined the fight.",
        "Beggar took damage.",
        "Bo is hexed by Beggar.",
        "Beggar turned out to be Vorgath.",
        "Vorgath took damage.",
    ]
    assert [entry.text for entry in players.latest(game.history, 5)] == told


def test_an_alias_given_late_covers_the_earlier_lines():
    game = ford("damage Chief 1", "condition Bo held by Chief", "set Chief alias=Stranger")
    assert "Chief" not in everything_shown(game)


def test_the_screen_looks_back_past_many_secret_commands():
    game = ford("damage Ada 1", *["note plotting"] * 40, "damage Bo 1")
    assert [entry.text[:2] for entry in players.latest(game.history, 2)] == ["Ad", "Bo"]
