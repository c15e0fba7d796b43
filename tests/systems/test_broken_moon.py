import pytest

from tests.games import FORD, Game, ford

NEXT_ROUND = ["next"] * 4
CHIEF_MAGE = 'set Chief magic=2 traits="Warlock 4 magic" weapons="Bolt 3 spell, axe"'


@pytest.mark.parametrize(
    ("lines", "name", "hp"),
    [
        pytest.param(
            ["attack Chief Ada roll=15 defense=11"], "Ada", 20, id="margin times factor less armor"
        ),
        pytest.param(["attack Chief Ada roll=11 defense=11"], "Ada", 30, id="a tie misses"),
        pytest.param(["attack Rat Bo roll=9 defense=8 armor=5"], "Bo", 20, id="armor never heals"),
        pytest.param(
            ["attack Chief Ada roll=15 defense=11 armor=5"],
            "Ada",
            23,
            id="an armor total is the whole",
        ),
        pytest.param(["attack Ada Chief roll=4 defense=3"], "Chief", 24, id="a botch misses"),
        pytest.param(
            ["attack Ada Chief roll=6 defense=3"],
            "Chief",
            15,
            id="a botched defense keeps its total",
        ),
        pytest.param(
            ["damage Chief 24", "attack Rat Chief roll=5 defense=9"],
            "Chief",
            -10,
            id="the fallen do not defend",
        ),
        pytest.param(
            ["damage Ada 15", "attack Ada Chief roll=13 defense=10"],
            "Chief",
            15,
            id="a called total is final",
        ),
        pytest.param(
            ["damage Ada 9", "damage Ada 4 brawling", "rest"], "Ada", 25, id="each kind rounds up"
        ),
        pytest.param(
            ["damage Ada 12", "rest", "rest"], "Ada", 24, id="a second rest returns nothing"
        ),
        pytest.param(
            ["attack Bo Chief weapon=Fists roll=15 defense=6", "rest"],
            "Chief",
            21,
            id="fists are brawling",
        ),
        pytest.param(
            ["damage Ada 8", "rest", "damage Ada 6", "heal Ada 4", "rest"],
            "Ada",
            27,
            id="rested wounds heal first",
        ),
        pytest.param(
            ["damage Ada 3 brawling", "damage Ada 4", "heal Ada 4", "rest"],
            "Ada",
            29,
            id="then serious ones",
        ),
        pytest.param(["damage Ada 2", "heal Ada 50"], "Ada", 30, id="healing stops at the maximum"),
        pytest.param(["damage Ada 20", "day 3 care"], "Ada", 26, id="care doubles a day"),
        pytest.param(
            ["set Ada hp_now=-1 serious=0", "day", "day", "day 5"],
            "Ada",
            4,
            id="the fallen heal a point in two days",
        ),
        pytest.param(
            ["damage Ada 9", "cast Bo Ada heal roll=10 vs_roll=4"],
            "Ada",
            27,
            id="a spell heals its margin",
        ),
        pytest.param(
            ["set Chief resist_magic=2", "attack Bo Chief roll=14 defense=8 armor=2,3"],
            "Chief",
            17,
            id="resistance is armor",
        ),
        pytest.param(
            ["add Door object=true hp=30 defense=0", "attack Ada Door roll=7"],
            "Door",
            9,
            id="a door does not defend",
        ),
    ],
)
def test_hit_points_after_damage_healing_and_rest(lines, name, hp):
    assert ford(*lines)[name].hp == hp


@pytest.mark.parametrize(
    ("damage", "status"),
    [(14, "ok"), (15, "wounded"), (30, "out"), (59, "out"), (60, "out-of-game")],
)
def test_status_follows_hit_points(damage, status):
    assert ford(f"damage Ada {damage}")["Ada"].status == status


@pytest.mark.parametrize(
    ("before", "attack", "dice", "reason"),
    [
        ([], "Ada Chief bonus=2 penalty=1 roll", "5d6, keep best 4", "2 bonus dice: GM"),
        (["damage Ada 15"], "Ada Chief roll", "5d6, keep worst 4", "penalty die: wounded"),
        (
            ["damage Ada 15"],
            "Chief Ada roll=9 defense",
            "5d6, keep worst 4",
            "penalty die: wounded",
        ),
        (
            ["condition Ada blessed bonus"],
            "Ada Chief roll",
            "5d6, keep best 4",
            "bonus die: blessed",
        ),
        ([], "Ada Chief xp roll", "5d6, keep best 4", "bonus die: experience"),
        (["actions Ada 2"], "Ada Chief roll", "5d6, keep worst 4", "2 actions"),
        (["actions Ada 4"], "Chief Ada roll=9 defense", "(2d6;", "2 dice fewer"),
        (["actions Ada 9"], "Ada Chief roll", "(1d6;", "9 actions"),
        (["actions Ada 4", *NEXT_ROUND], "Ada Chief roll", "(4d6;", "Soldier"),
        ([], "Bo Chief roll=9 defense", "4d6, keep worst 3", "against a spell"),
        ([], "Bo Chief waive roll=9 defense", "(3d6)", ""),
        (['set Chief weapons="Rune 2 magic"'], "Bo Chief roll=9 defense", "(3d6)", ""),
        (
            ["set Chief resist_magic=2"],
            "Bo Chief resist=penalty roll",
            "5d6, keep worst 3",
            "resists magic",
        ),
        (
            ["set Chief resist_magic=2", 'set Ada weapons="Ray 3 energy"'],
            "Ada Chief roll=9 defense=4 armor",
            "(2d6;",
            "resists",
        ),
        ([CHIEF_MAGE], "Chief Ada guard=Bo roll=9 defense", "(3d6;", "Bo guards"),
        (
            ["attack Bo Rat weapon=Fists"],
            "Chief Bo roll=9 defense",
            "(2d6;",
            "Quick attacked this round",
        ),
        (
            ["damage Chief 12"],
            "Ada Chief weapon=Cross range=20 cover=1 dark=2 roll=9 defense",
            "(6d6;",
            "3d6 for 20 m",
        ),
        (
            ["damage Chief 12"],
            "Ada Chief weapon=Cross range=3 dodge roll=9 defense",
            "4d6, keep best 2",
            "3 bonus dice: dodging",
        ),
    ],
)
def test_each_roll_has_the_right_dice_and_gives_the_reason(before, attack, dice, reason):
    ford(*before).refuses(f"attack {attack}=1,1,1,1,1,1,1,1,1", dice, reason)


def test_a_house_rule_removes_the_wound_penalty_from_defense():
    game = ford("damage Ada 15", rules="wounds_hinder_defense = false")
    assert game.do("attack Chief Ada roll=12 defense=6,2,2,1")["Ada"].hp == 14


def test_seven_does_not_drop_a_mook_and_never_adds_up():
    game = ford("damage Rat 7", "damage Rat 7")
    assert game["Rat"].standing == 10
    assert "exactly 7" in game.log
    assert game.do("damage Rat 80")["Rat"].standing == 9
    assert ford("damage Rat 7", rules="mook_drops_at = 7")["Rat"].standing == 9


def test_a_spell_costs_a_point_hit_or_miss_until_the_pool_is_empty():
    game = ford(*["attack Bo Chief roll=5 defense=9"] * 3)
    game.refuses("attack Bo Chief", "magic pool is empty")
    assert game.do("day")["Bo"].magic == 3


def test_a_magician_who_guards_cannot_attack_or_defend_with_magic_that_round():
    game = ford(*["attack Chief Ada guard=Bo roll=5 defense=9"] * 2)
    assert game["Bo"].magic == 2
    game.refuses("attack Bo Chief", "defended this round")
    game.refuses("attack Chief Bo defend=Witch", "protects Ada")
    assert game.do(*NEXT_ROUND, "attack Bo Chief")["Bo"].magic == 1


def test_a_guard_holds_for_the_rest_of_the_round():
    game = ford("attack Chief Ada guard=Bo roll=5 defense=9")
    assert "Bo guards" in game.do("attack Rat Ada roll=5 defense=4,4,4").log
    assert "Soldier" in game.do("attack Rat Ada defend=Soldier roll=5 defense=4,4,4,4").log
    assert game["Bo"].magic == 2
    assert "Bo guards" not in game.do(*NEXT_ROUND, "attack Chief Ada").log


def test_a_guard_ends_when_the_magician_falls_or_turns_on_the_ward():
    game = ford("attack Chief Ada guard=Bo roll=5 defense=9")
    assert "Bo guards" not in game.do("attack Bo Ada weapon=Fists").log
    assert "Bo guards" not in game.do("damage Bo 20", "attack Chief Ada").log


@pytest.mark.parametrize(
    "lines",
    [
        ["swarm Rat Ada Bo guard=Bo"],
        ["attack Chief Ada guard=Bo roll=5 defense=9", "swarm Rat Bo Ada"],
    ],
)
def test_in_a_swarm_a_guard_covers_one_target_and_the_others_defend_themselves(lines):
    game = ford("set Ada armor=99", "set Bo armor=99", *lines)
    attacks = [line for line in game.log.splitlines() if "→" in line]
    assert len(attacks) == 10
    assert all(("Bo guards" in line) == ("→ Ada" in line) for line in attacks)


def test_an_experience_die_serves_once_in_a_game_session():
    game = ford("attack Chief Ada def_xp")
    game.refuses("check Ada xp", "0 experience dice left")
    assert game.do("session")["Ada"].experience_left == 1


def test_a_target_beyond_the_last_range_band_is_refused():
    ford().refuses("attack Ada Chief weapon=Crossbow range=81", "reaches 80 m")


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ("vs=hard roll=11", "failed"),
        ("vs=hard roll=12", "succeeded"),
        ("vs=2 roll=3", "botched"),
        ("vs=3d6 roll=9 vs_roll=2,2,4", "succeeded"),
        ("vs=Bo:Quick roll=9 vs_roll=3,3,3", "failed"),
    ],
)
def test_a_check_must_beat_what_opposes_it(options, result):
    assert f"Ada {result}" in ford(f"check Ada Climber {options}").log


def test_a_spell_lasts_its_margin_in_minutes():
    game = ford("cast Bo Chief condition=asleep roll=9 vs=6")
    assert "lasts 3 minutes, and reaches 30 m" in game.log
    assert "asleep (60 rounds)" in game.log
    assert not game.do("rest")["Chief"].conditions


def test_a_construct_vanishes_for_good():
    game = ford("add Shade hp=20 vanishes=true", "damage Shade 1", "rest")
    assert game["Shade"].status == "out"


def test_house_rules_add_rows_to_the_tables():
    rules = 'weapons.Lance = { factor = 5 }\narmor.Plate = "2d6+1"\nmodifiers.Uphill = -1'
    game = ford("set Ada weapons=lance,sword armor=plate", rules=rules)
    assert ([each.factor for each in game["Ada"].weapons], str(game["Ada"].armor)) == (
        [5, 3],
        "2d6+1",
    )
    assert "penalty die: uphill" in game.do("attack Ada Chief with=up").log


HERO = (
    "new Cy central=Archer second=Sorcery second_kind=magic third=Locks "
    "third_category=narrow flaw=Vain"
)


def test_a_character_is_made_by_the_book():
    cy = Game(FORD, f"{HERO} hp=9 magic=3")["Cy"]
    assert [(each.dice, each.central) for each in cy.traits] == [(4, True), (2, False), (4, False)]
    assert (cy.max_hp, cy.magic, cy.experience, cy.player) == (14, 7, 1, True)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("new Cy central=Archer flaw=Vain", "two side traits"),
        ("new Cy central=A second=B third=C", "flaw"),
        (f"{HERO} central_kind=combat central_category=narrow", "never a combat"),
        (f"{HERO} second_category=standard", "technical"),
    ],
)
def test_a_players_character_is_held_to_the_book_and_others_are_free(line, why):
    game = Game(FORD)
    game.refuses(line, why)
    assert not game.do(f"{line} npc")["Cy"].player


def test_a_quick_foe_takes_its_dice_from_its_quality():
    assert ford("foe Troll monstrous")["Troll"].traits[0].dice == 5


def test_the_central_trait_costs_double_and_adds_hit_points():
    game = Game(FORD, f"{HERO} central_kind=combat hp=20", "award Cy dice=28")
    game.refuses("improve Cy Archer", "costs 30")
    cy = game.do("award Cy", "improve Cy Archer hp=3,4")["Cy"]
    assert (cy.traits[0].dice, cy.hp, cy.max_hp, cy.experience) == (5, 27, 27, 0)


def test_experience_buys_magic_and_new_traits():
    game = ford(
        "award Bo dice=16", "improve Bo magic", "improve Bo Witch magic=4", "learn Bo Herbs"
    )
    assert (game["Bo"].max_magic, game["Bo"].experience) == (8, 0)
    assert [each.dice for each in game["Bo"].traits] == [4, 3, 3]


def test_a_day_begins_with_a_rest():
    assert ford("damage Ada 10", "day 2")["Ada"].hp == 30 - 5 + 2


def test_any_one_roll_can_take_an_experience_die():
    game = Game(FORD, "start Ada=1,2,3,4,5 xp=Ada")
    assert "(1) 2 3 4 5 = 14" in game.log
    game.refuses("initiative xp=Ada", "0 experience dice")
    assert ford("check Chief vs=Ada:Climber def_xp")["Ada"].experience_left == 0


def test_a_check_names_its_opponent_by_tag():
    assert (
        "(called; Ada; Climber)"
        in ford('set Bo traits="Climber 2"', "check Bo Climber vs=/a vs_roll=9").log
    )
