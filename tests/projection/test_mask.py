import pytest

from tests.games import FORD, START, Game, ford
from tests.players import board, everything_shown, names, told
from tracker.projection.fight import Projection


def reading(game):
    return board(game).rows[0].conditions[0]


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
        ("Wolf", "held by the wolves", "held by something"),
        ("Wolves", "bitten by a wolf", "bitten by something"),
        ("Harpy", "lured by harpies", "lured by something"),
        ("Lizardman", "chased by lizardmen", "chased by something"),
        ("Dire Mouse", "gnawed by mice", "gnawed by something"),
        ("Fire Elemental", "on fire", "on fire"),
        ("Fire Elemental", "elemental chill", "something chill"),
        ("The Man in Black", "black eye", "black eye"),
        ("Orsino Valmont", "Orsino curse", "something curse"),
        ("Orsino Valmont", "cursed by orsino", "cursed by something"),
        ("Vorgath the Cruel", "vorgath curse", "something curse"),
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
    assert f"Ada is {read}." in told(game)


def test_the_logs_own_words_are_left_alone():
    game = ford('add "Hit Man" hp=9 hidden=true', 'add "Left Hand" hp=9 hidden=true')
    game.do("attack Chief Ada roll=11 defense=9", 'add "Fell Beast" hp=9 hidden=true')
    assert told(game.do("damage Rat 9"))[-1] == "Rat took damage. 1 fell; 9 of 10 stand."
    assert "Chief hit Ada for 4. 26/30 left." in everything_shown(game)


def test_a_word_shared_by_two_secret_names_gets_neither_alias():
    game = ford('add "Duke Orsino" hp=9 alias=Beggar', 'add "Lady Orsino" hp=9 alias=Maid')
    assert reading(game.do("condition Ada cursed by Orsino")) == "cursed by someone"


def test_hiding_or_renaming_someone_masks_what_was_written_of_them():
    for line, read in (("set cave hidden=true", "something"), ("rename cave Grum", "someone")):
        game = ford('add "cave troll" hp=9', "condition Ada held by the troll", line)
        assert reading(game) == f"held by {read}"
        assert board(game.do("title Troll Bridge")).title == "The fight"


@pytest.mark.parametrize(
    ("secret", "written", "read"),
    [
        ("Orsino alias=Pilgrim", "Orsino's Guard", "Guard"),
        ('"Duke Orsino" alias=Pilgrim', "Duke Orsino’s Guard 2", "Guard 2"),
        ('"Duke Orsino" hidden=true', "Guard of Orsino", "Guard"),
        ("Vampire alias=Count", "Vampire Spawn", "Spawn"),
        ("Orsino alias=Pilgrim", "Orsino's Chief", "Chief 2"),
        ('"Duke Orsino" alias=Pilgrim', "Duke Leto", "Duke Leto"),
        ("Goblin hidden=true", "Goblin Archer", "Goblin Archer"),
        ('"Rat King" hidden=true', "Rat's Nest", "Rat's Nest"),
    ],
)
def test_a_name_in_sight_gives_no_secret_away(secret, written, read):
    game = ford(f"add {secret} hp=9", f'add "{written}" hp=9 object=true')
    assert names(game)[-1] == read


def test_sides_are_masked_and_stay_apart():
    text = FORD + "".join(
        f'[[combatant]]\nname = "Duke {name}"\nalias = "{alias}"\nside = "{name}"\nhp = 9\n'
        for name, alias in (("Orsino", "Beggar"), ("Malvolio", "Cook"))
    )
    game = Game(text, START)
    assert "orsino" not in everything_shown(game).lower()
    sides = {who.side for who in board(game).rows}
    assert sides == {"heroes", "foes", "side 1", "side 2"}


def test_the_recap_is_as_the_players_knew_it():
    game = ford(
        "add Vorgath hp=30 alias=Beggar", "damage Vorgath 1", "condition Bo hexed by Vorgath"
    )
    game.do("reveal Vorgath", "damage Vorgath 1")
    assert told(game)[-5:] == [
        "Beggar joined the fight.",
        "Beggar took damage.",
        "Bo is hexed by Beggar.",
        "Beggar turned out to be Vorgath.",
        "Vorgath took damage.",
    ]


def test_an_alias_given_late_covers_the_earlier_lines():
    game = ford("damage Chief 1", "condition Bo held by Chief", "set Chief alias=Stranger")
    assert "Chief" not in everything_shown(game)


def test_the_screen_looks_back_past_many_secret_commands():
    game = ford("damage Ada 1", *["note plotting"] * 40, "damage Bo 1")
    assert [news[0].text[:2] for news in Projection(game.history).scene().news] == ["Ad", "Bo"]
