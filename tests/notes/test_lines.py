"""One combatant on one line."""

import re
import textwrap

import pytest

from tests.games import CELLAR, DOCKS, EXAMPLE, FORD, ROOT, Game, ford
from tests.notes.reading import fight, refusal, tables, unknown
from tracker.storage import fight_loading

GORLAK = {"name": "Gorlak", "hp": 28}
SWORD = {"weapons": ["sword"]}


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("6 bandits with swords", {"name": "bandits", "count": 6, **SWORD}),
        ("six bandits armed with swords.", {"name": "bandits", "count": 6, **SWORD}),
        ("2d6 rats", {"name": "rats", "count": "2d6"}),
        ("1,200 orcs", {"name": "orcs", "count": 1200}),
        ("twenty-five militia on our side", {"name": "militia", "count": 25, "side": "heroes"}),
        ("two dozen orcs w/ swords", {"name": "orcs", "count": 24, **SWORD}),
        ("a pair of trolls -- 30hp ea", {"name": "trolls", "count": 2, "hp": 30}),
        ("Bandits (6): 10 hp", {"name": "Bandits", "count": 6, "hp": 10}),
        ("Gorlak has 28 hp (currently 12)", GORLAK | {"hp_now": 12}),
        ("Gorlak 12/28hp", GORLAK | {"hp_now": 12}),
        ("Gorlak, 28hp, atk 4 def 3", GORLAK | {"attack": 4, "defense": 3}),
        ("Gorlak, 28 hp, Brawling 4", GORLAK | {"traits": ["Brawling 4"]}),
        ("Gorlak, 28 hp, sword, damage: x4", GORLAK | SWORD | {"factor": 4}),
        ("3 dogs bite 8hp", {"name": "dogs", "count": 3, "weapons": ["bite"], "hp": 8}),
        ("Gorlak 4d 28hp", GORLAK | {"traits": ["Fighter 4"]}),
        (
            "Gorlak, 28 hp, Sneaking, 3 dice, Ray, x3",
            GORLAK | {"traits": ["Sneaking 3"], "weapons": ["Ray 3"]},
        ),
        ("Gorlak, HP 12, Max HP 28, armor: 1 die", GORLAK | {"hp_now": 12, "armor": "1d6"}),
        ("4 friendly guards", {"name": "friendly guards", "count": 4, "side": "heroes"}),
        ("40 civilians", {"name": "civilians", "count": 40, "side": "neutral"}),
        ("4 chaos warriors", {"name": "chaos warriors", "count": 4}),
        ("Gorlak, 28 hp, 4 dice attack, leather armor 2", GORLAK | {"attack": 4, "armor": 2}),
        (
            "Gorlak, 28 hp, Attack: Sorcery 4 dice (x3)",
            GORLAK | {"traits": ["Sorcery 4"], "attack": "Sorcery", "factor": 3},
        ),
        (
            "Gorlak, 28 hp, Attack: 4 dice (sword, x2 damage)",
            GORLAK | SWORD | {"attack": "4 dice", "factor": 2},
        ),
        ("Gorlak 28hp sword x3", GORLAK | {"weapons": ["sword 3"]}),
        ("Gorlak sword x3, 28hp", GORLAK | {"weapons": ["sword 3"]}),
        (
            "Gorlak fights on the party's side. 3 dice, 28 hp.",
            GORLAK | {"side": "heroes", "traits": ["Fighter 3"]},
        ),
        (
            "Gorlak, HP: 28 (currently 16), Damage: spear x2",
            GORLAK | {"hp_now": 16, "weapons": ["spear 2"]},
        ),
        ("Gorlak, 28 hp, Weapon: Chainsaw, Dmg: x4", GORLAK | {"weapon": "Chainsaw", "factor": 4}),
        ("6 men in black", {"name": "men in black", "count": 6}),
        (
            "4 guards in mail with spears",
            {"name": "guards", "count": 4, "armor": "mail", "weapons": ["spear"]},
        ),
        ("2 hidden scouts", {"name": "scouts", "count": 2, "hidden": True}),
        *(
            (it, {"name": "Wolf", "count": 3})
            for it in ("3x Wolf", "3 × Wolf", "Wolf x3", "Wolf (x3)", "Wolf, x3")
        ),
        ("Wolf (3), 9 hp each", {"name": "Wolf", "count": 3, "hp": 9}),
        ("1 Gorlak, hp 28", GORLAK),
        *(
            (it, GORLAK)
            for it in (
                "Gorlak: HP 28",
                "Gorlak - 28 hp",
                "Gorlak (28hp)",
                "Gorlak hp=28",
                "Gorlak HP: 28",
            )
        ),
        *(
            (it, GORLAK | SWORD)
            for it in (
                "Gorlak. HP 28. Sword.",
                "Gorlak 28 hp sword",
                "Gorlak | weapon: swords | hit points 28",
            )
        ),
        ("Gorlak, hp 12/28", GORLAK | {"hp_now": 12}),
        ("Gorlak, 28 hp, Brute (4d6), Sneak: 3", GORLAK | {"traits": ["Brute 4", "Sneak 3"]}),
        ("Gorlak, 28 hp, Tail x2, Bolt 2 spell", GORLAK | {"weapons": ["Tail 2", "Bolt 2 spell"]}),
        ("Gorlak, 28 hp, weapons: Pike 3, armor 1", GORLAK | {"weapons": ["Pike 3"], "armor": 1}),
        (
            "Gorlak, 28 hp, arrives in round 3, flees at half",
            GORLAK | {"arrives": 3, "breaks_at": "half"},
        ),
        ("Gorlak, 28 hp, note: has a sword, hp 3", GORLAK | {"notes": "has a sword, hp 3"}),
        ('"Gorlak, the Cruel", hp 28', {"name": "Gorlak, the Cruel", "hp": 28}),
        ("One Eye, hp 28", {"name": "One Eye", "hp": 28}),
        ("Man with Knife, hp 28", {"name": "Man with Knife", "hp": 28}),
        ("Claw: 28 hp", {"name": "Claw", "hp": 28}),
        ("4 cable rats", {"name": "Cable Rat", "count": 4, "from": "Cable Rat"}),
        ("Raider Chief, hp 28", {"name": "Raider Chief", "hp": 28}),
    ],
)
def test_a_line_is_read_as_its_keys(text, table):
    assert tables(text) == [table] and not unknown(text)


@pytest.mark.parametrize(
    "words",
    [
        "AC 15",
        "Level 3",
        "Grit 12",
        "flees after 3",
        "hates swords",
        "afraid of fire and swords",
        "a shield",
        "Mood: sour",
        "Villains & Vigilantes",
    ],
)
def test_other_words_are_listed_and_kept_but_change_nothing(words):
    assert tables(text := f"Gorlak, hp 28, {words}") == [GORLAK | {"notes": words}]
    assert unknown(text) == [words]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("Gorlak, 28, sword", ('"hp 28"', '"count 28"')),
        ("Bandits (6)", ('"hp 6"', '"count 6"')),
        ("Ada, 24 hp, sword 3", ('"sword 3d6"', '"sword x3"')),
        ("Bo, 18 hp, Magic 3", ('"Magic 3d6"', "pool of 3")),
        ("6 bandits, 2 wolves", ("more combatants", "a remark")),
        ("Kira 28", ('"Kira, 28 hp"', "part of the name")),
        ("10 guards, 4 with crossbows", ("hit points of each", '"2 guards with bows"')),
        ("3-4 bandits", ('"3-4"', "1d4+2")),
        ("Gorlak, 28 hp, atack 4", ('"attack 4"',)),
        ("Gorlak, hp 28, hp 30", ('"hp 28"', '"hp 30"')),
        ("Gorlak, HP: lots", ("HP", '"lots"')),
        ("Gorlak, sword", ('"Gorlak, 20 hp"', '"6 Gorlak"')),
    ],
)
def test_what_could_be_two_things_is_refused_with_both(text, readings):
    assert all(it in refusal(text) for it in ("line 1", *readings))


@pytest.mark.parametrize(
    "text", ["6 bandits and 2 wolves", "6 bandits with axes, 2 wolves with fangs"]
)
def test_a_line_can_plainly_have_two_groups(text):
    assert [(who.name, who.count) for who in fight(text)] == [("bandits", 6), ("wolves", 2)]


@pytest.mark.parametrize(
    ("name", "factor", "range"),
    [
        ("dagger", 2, "hurled"),
        ("sling", 1, "thrown"),
        ("spear", 3, "hurled"),
        ("bows", 2, "crossbow"),
        ("mace", 3, "hurled"),
        ("rusty knives", 2, "hurled"),
    ],
)
def test_an_everyday_weapon_takes_the_nearest_row(name, factor, range):
    [weapon] = fight(f"Gorlak, hp 28, {name}").find("Gorlak").weapons
    assert (weapon.factor, weapon.range) == (factor, range)


def test_a_remark_in_brackets_is_left_over_from_a_number():
    text = "Gorlak, 28 hp, Defense: 4 dice (force shield)"
    assert (fight(text).find("Gorlak").defense, unknown(text)) == ("4", ["Defense (force shield)"])


def test_a_remark_ends_at_a_full_stop_and_does_not_hide_hit_points():
    assert unknown("Hask, their captain. Attack 4, 26 hp.") == ["their captain"]
    assert fight("bone knight (boss) 4d/4d 30hp lance x4").find("bone knight").hp == 30


def test_one_weapon_can_be_given_with_its_factor():
    [pike] = Game(FORD, 'add Wren hp=9 weapon="Pike 3"')["Wren"].weapons
    assert (pike.name, pike.factor) == ("Pike", 3)


def test_a_quality_is_that_of_the_foe_command_and_an_ally_has_no_player():
    by_notes, by_verb = (
        Game(FORD, it)["Tarn"]
        for it in ('add "Tarn, good, axe, ally"', "foe Tarn good weapons=axe side=heroes")
    )
    assert by_notes == by_verb and by_notes.traits[0].dice == 3 and not by_notes.player
    lowest = min(Game(FORD, 'add "Tarn, average"', seed=seed)["Tarn"].hp for seed in range(12))
    assert lowest == 14


def test_an_ally_joins_the_players_side_whatever_it_is_called():
    game = Game(FORD.replace('"heroes"', '"rebels"'), 'add "Tarn, 20 hp, ally"')
    assert game["Tarn"].side == "rebels"


@pytest.mark.parametrize(
    "name",
    [
        "Gorlak, the Cruel",
        "Orc (big)",
        "Party",
        "Notes",
        "Sword",
        "Agent, 47",
        "Raider Chief",
        "[1]",
        "Knight with sword",
        "Orc 2, the Bold",
    ],
)
def test_beside_hit_points_a_text_is_a_name(name):
    who = Game(FORD, f'add "{name}" hp=9').fight.combatants[5]
    assert (who.name, who.hp, who.traits, who.notes) == (name, 9, (), "")


@pytest.mark.parametrize(
    "name", ["foot soldiers", "gold golems", "men at arms", "Knights of the Order of the Rose"]
)
def test_a_count_and_a_name_are_still_a_group(name):
    assert Game(FORD, f"add 4 {name}")[name].count == 4


def test_pairs_win_over_the_notes_and_unknown_words_are_for_the_gm_alone():
    game = ford("add 6 bandits with swords and drums count=4 notes=paid")
    assert (game["bandits"].count, game["bandits"].notes) == (4, "paid\ndrums")
    [entry] = [it for it in game.history.events[-1].log if "drums" in it.text]
    assert "not understood" in entry.text and not entry.told


def test_a_page_is_one_command_that_can_be_undone_amended_and_saved(tmp_path):
    game = ford(path=tmp_path / "save.toml")
    page = "Name\tHP\tQty\nOgre\t30\t\nCable Rat\t\t4"
    game.session.do(game.session.play.command("add", name=page))
    game.do("damage Ogre 5", "amend 2 side=beasts")
    assert (game["Ogre"].hp, game["Ogre"].side, game["Cable Rat"].weapons[0].name) == (
        25,
        "beasts",
        "Teeth",
    )
    assert fight_loading.load(game.session.path).fight == game.fight
    assert len(game.do("undo", "undo", "undo").fight.combatants) == 4


def test_a_fault_on_one_line_adds_nobody():
    game = Game(FORD)
    with pytest.raises(Exception, match='line 2, "Troll"'):
        game.session.do(game.session.play.command("add", name="Ogre, hp 3\nTroll, 40"))
    assert len(game.fight.combatants) == 4


def test_each_game_reads_its_own_keys(install):
    install()
    orc = Game(CELLAR, 'add "Orc: 15 hp, armor class 13, to hit +5, damage 1d12+3"')["Orc"]
    assert (orc.hp, orc.ac, orc.to_hit, str(orc.damage)) == (15, 13, 5, "1d12+3")
    thugs = Game(DOCKS, 'add "5 thugs, STR 12, Crowbar 1d6 7, evil"')["thugs"]
    assert (thugs.count, thugs.strength, thugs.weapons[0].to_hit, thugs.alignment) == (
        5,
        12,
        7,
        "evil",
    )


def test_the_manuals_vocabulary_for_a_plug_in_works(install):
    manual = (ROOT / "docs/plugins.md").read_text("utf-8")
    [method] = re.findall(r"```python\n(def vocabulary.*?)```", manual, re.DOTALL)
    install(f"{EXAMPLE}\n{textwrap.indent(method, '    ')}")
    game = Game(CELLAR, 'add "Orc, 15 hp, THB 5, greataxe"', 'add "Elf, 9 hp, 1d8+1"')
    assert (game["Orc"].to_hit, str(game["Orc"].damage), str(game["Elf"].damage)) == (
        5,
        "1d12",
        "1d8+1",
    )


@pytest.mark.parametrize("attack", ["Flare 2d8 type=flame PR=4", "Flare 2d8 type: flame PR=4"])
def test_an_attack_on_a_line_keeps_its_type(attack):
    [weapon] = fight(f"Ada, 130 lb, {attack}", game="vnv").find("Ada").weapons
    assert (weapon.name, weapon.attack_type, weapon.cost) == ("Flare", "flame", 4)


def test_a_front_can_be_written_in_words():
    assert fight("120 raiders, 24 at once").find("raiders").front == 24


def test_an_unknown_type_of_attack_is_refused():
    assert "Did you mean `flame`?" in refusal("Viper: 28 hp, Spit 2d8 type=flme PR=3", game="vnv")


def test_words_in_brackets_before_the_colon_are_read():
    who = fight("Doctor Null (hidden): 18 hp").find("Doctor Null")
    assert (who.hidden, who.max_hp) == (True, 18)
