import pytest

from tests.games import ford
from tracker.views.gm import summary


def test_one_line_adds_a_group():
    assert (ford("add 5 bats")["Bats"].standing) == 5


def test_no_number_is_used_twice():
    game = ford("add Imp count=2 hp=5", 'remove "Imp 2"', "add Imp hp=5")
    game.do('rename "Imp 3" Nibbles', 'duplicate "Imp 1"')
    assert [who.name for who in game.fight][4:] == ["Imp 1", "Nibbles", "Imp 4"]


def test_a_number_is_not_used_again_even_when_typed():
    assert ford("add Imp count=2 hp=5", 'remove "Imp 2"', 'add "Imp 2" hp=5').log.startswith(
        "Imp 3"
    )


@pytest.mark.parametrize("line", ["add 3 Guard hp=10", 'add "3 Guard" hit_points=10'])
def test_a_count_before_a_name_with_hit_points_makes_copies(line):
    assert [(who.name, who.max_hp) for who in ford(line).fight][4:] == [
        (f"Guard {number}", 10) for number in (1, 2, 3)
    ]


@pytest.mark.parametrize("name", ["Mice", "Cultists of Set", "Raider"])
def test_the_log_reads_well_whether_a_groups_name_is_plural_or_not(name):
    game = ford(f'add "{name}" count=5')
    assert game.log.startswith(f"{name} joined the fight, 5 strong.")
    assert game.do("attack /e Ada roll=3 defense=9").log.startswith(f"{name} missed Ada")
    assert game.do("condition /e prone").log.startswith(f"{name}: prone.")
    assert game.do("set /e status=fled").log.startswith(f"{name} fled.")


def test_the_summary_remembers_who_fell_after_a_rest():
    assert summary.summarise(ford("damage Ada 31", "rest").history).sentences[1] == "Fell: Ada."


@pytest.mark.parametrize(
    ("after", "result"),
    [
        (["rest"], "One side is left standing: heroes."),
        (["end", "rest", "note Camp", "day"], "One side is left standing: heroes."),
        (["rest", "next"], "The fight is undecided."),
        (["add 5 bats"], "The fight is undecided."),
    ],
)
def test_a_win_stands_after_a_rest_unless_the_fight_goes_on(after, result):
    game = ford("set Rat status=surrendered", "attack Ada Chief roll=20 defense=10", *after)
    assert game.fight.is_contested()
    assert summary.summarise(game.history).sentences[0].startswith(result)


@pytest.mark.parametrize("after", [[], ["rest"]])
def test_a_rest_before_the_win_does_not_hide_it(after):
    game = ford("rest", "set Rat status=surrendered", "damage Chief 30", *after)
    assert (
        summary.summarise(game.history)
        .sentences[0]
        .startswith("One side is left standing: heroes.")
    )


def test_tags_stay_with_their_rows():
    game = ford("remove Bo", "add Imp hp=5", "damage /c 4")
    assert [who.tag for who in game.fight] == ["a", "c", "d", "e"]
    assert game["Chief"].hp == 20


def test_a_duplicate_starts_unhurt():
    assert ford("damage Chief 20", "duplicate Chief")["Chief 2"].hp == 24


def test_a_correction_is_logged_and_settles_the_status():
    game = ford("set Ada hp_now=12")
    assert game["Ada"].status == "wounded"
    assert "hit points now 30 → 12" in game.log


@pytest.mark.parametrize(("edit", "left"), [("count=3", 3), ("count=9", 8), ("count=12", 10)])
def test_a_lower_count_caps_those_standing_and_a_higher_one_adds(edit, left):
    assert ford("set Rat standing=8", f"set Rat {edit}")["Rat"].standing == left


def test_only_the_gm_brings_someone_back_into_the_game():
    game = ford("damage Bo 40")
    game.refuses("heal Bo 50", "out of the game")
    assert game.do("rest", "day 99")["Bo"].hp == -20
    assert (game.do("set Bo status=ok")["Bo"].hp, game["Bo"].status) == (1, "wounded")


def test_reinforcements_wait_outside_the_order():
    game = ford("add Bat count=4 waiting=true hidden=true")
    assert "Bat" not in game.order
    game.do("reveal Bat initiative_roll=11")
    assert (game.order[2], game.now, game["Bat"].hidden) == ("Bat", (1, "Ada"), False)


def test_those_who_fled_are_skipped_and_stay_fled_when_healed():
    game = ford("damage Chief 3", "set Chief status=fled", "heal Chief 2")
    assert game.turns(2) == ["Bo", "Rat"]


def test_force_overrides_a_rule_and_the_log_says_so():
    game = ford("damage Ada 30")
    game.refuses("attack Ada Chief", "Ada is down", "`force`")
    game.do("attack Ada Chief roll=12 defense=10 force")
    assert game["Chief"].hp == 18
    assert "GM override" in game.log


def test_split_and_promote_keep_the_groups_place():
    game = ford("split ra 4", "promote Rat Whiskers")
    assert [(name, game[name].standing) for name in game.order[3:]] == [
        ("Rat", 5),
        ("Whiskers", 0),
        ("Rat 2", 4),
    ]
    assert game["Whiskers"].hp == 14


def test_the_last_side_standing_is_announced_and_summed_up():
    game = ford("set Rat status=surrendered", "attack Ada Chief roll=20 defense=10")
    assert "One side is left standing: heroes" in game.log
    found = summary.summarise(game.history)
    assert found.sentences[1] == "Fell: Chief."
    assert found.rows[0][:4] == ("Ada", "heroes", "30", "0")


def test_the_same_command_after_undo_has_the_same_dice_and_reroll_has_new_ones():
    game = ford("swarm Rat Ada")
    first = game.log
    assert game.do("undo").log.startswith("Undid: Rat attacked")
    assert game.do("swarm Rat Ada").log == first
    assert game.do("reroll").log.split("\n")[2:12] != first.split("\n")[2:12]
    assert game.history.cursor == 2


def test_undoing_a_spell_restores_all_that_it_spent():
    game = ford("damage Chief 20")
    before = game.fight
    game.do("attack Bo Chief roll=15 defense=5")
    assert (game["Chief"].status, game["Bo"].magic, game["Bo"].attacked_with) == (
        "out",
        2,
        ("Witch",),
    )
    assert game.do("undo").fight == before


def test_editing_the_conditions_keeps_dice_and_timers():
    game = ford("condition Ada blessed bonus rounds=2", "set Ada conditions=blessed,wet")
    assert [(each.dice, each.ends_round) for each in game["Ada"].conditions] == [(1, 3), (0, 0)]


@pytest.mark.parametrize(
    ("edit", "status"),
    [("hp=26", "unconscious"), ("hp_now=19", "unconscious"), ("hp_now=21", "ok")],
)
def test_only_healing_lifts_a_status_that_the_gm_set(edit, status):
    game = ford("damage Chief 4", "set Chief status=unconscious", f"set Chief {edit}")
    assert game["Chief"].status == status


def test_reroll_keeps_the_lines_of_a_note():
    assert ford('add Imp hp=2d6 notes="a\n  b"', "reroll")["Imp"].notes == "a\n  b"


def test_those_split_off_in_mid_swarm_still_act():
    game = ford("next", "next", "next", "swarm Rat Ada count=1", "split Rat 5", "next")
    assert game.now == (1, "Rat 2")


def test_force_in_a_name_or_a_note_is_text():
    assert ford("add Wall of Force hp=9")["Wall"].name == "Wall of Force"
    assert "taken by force" in ford("note taken by force").log
