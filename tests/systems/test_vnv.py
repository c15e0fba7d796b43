import json

import pytest

from tests.games import DOCKS, Game
from tracker.systems.vnv import derived
from tracker.views.gm import status, summary


def docks(*lines, **options):
    """Ace has 34 Hit Points and 70 Power; Brute, 18 and 55; each Goon, 5 and 40."""
    return Game(DOCKS, "start Ace=8 Brute=7 Goon=1", *lines, **options)


def sheet(keys, rules=""):
    game = Game(DOCKS, f"add Test {keys}", rules=rules)
    return status.sheet_json(game.fight, game["Test"])


def test_a_sheet_is_worked_out_from_the_scores():
    found = sheet("weight=175 strength=16 endurance=13 agility=12 intelligence=15 charisma=7")
    expected = {
        "basic_hits": 3,
        "hit_points": 10,
        "heal": 0.9,
        "carry": 472,
        "hth": "1d6",
        "move": 41,
        "power": 56,
        "accuracy": 1,
        "damage_mod": 2,
        "detect_hidden": 12,
        "detect_danger": 16,
        "reaction": -1,
        "unconfirmed": ["reaction"],
    }
    assert {key: found[key] for key in expected} == expected


def test_fractions_are_exact():
    assert 25 * 1.0 * 2.2 > 55  # which floating point would round up to 56
    assert sheet("weight=1250 endurance=18")["hit_points"] == 55


def test_the_tables_go_on_past_their_last_row():
    found = sheet("weight=500 strength=60 agility=36 intelligence=33")
    assert (found["accuracy"], found["damage_mod"], found["detect_hidden"], found["hth"]) == (
        6,
        9,
        24,
        "4d10",
    )


def test_a_printed_value_overrides_its_formula_and_is_used_by_the_others():
    found = sheet("basic_hits=9 carry=1000 power=3")
    assert (found["hit_points"], found["hth"], found["power"]) == (9, "1d10", 3)


def test_printed_hit_points_that_fit_the_other_rounding_get_a_hint():
    assert "basic_hits_round" in Game(DOCKS, "add Test weight=160 hp=4").log
    assert sheet("weight=160", 'basic_hits_round = "up"')["hit_points"] == 4


def test_the_fast_act_on_every_fifteenth_phase_and_ties_go_to_agility():
    game = docks()
    phases = [(game.now[1], game.fight.phase)] + [
        (game.do("next").now[1], game.fight.phase) for _ in range(5)
    ]
    assert phases == [
        ("Ace", 32),
        ("Ace", 17),
        ("Brute", 17),
        ("Goon", 11),
        ("Ace", 2),
        ("Brute", 2),
    ]
    assert game.do("next Ace=1 Brute=10 Goon=1").fight.phase == 25


def test_later_actions_cost_power():
    game = docks("attack Ace Brute roll=20")
    assert game["Ace"].power == 67
    assert game.do("next", "attack Ace Brute roll=20")["Ace"].power == 62
    game.do("set Ace power_now=4").refuses("attack Ace Brute", "costs 5 Power")


@pytest.mark.parametrize(
    ("before", "options", "hit"),
    [
        ([], "roll=14", True),
        ([], "roll=15", False),
        ([], "roll=15 bonus=1", True),
        ([], "roll=1 to_hit=-20", True),
        ([], "roll=20 to_hit=40", False),
        (["evade Brute"], "roll=9", True),
        (["evade Brute"], "roll=10", False),
    ],
)
def test_an_attack_hits_on_the_number_needed_or_less(before, options, hit):
    assert ("Ace hit" in docks(*before, f"attack Ace Brute {options}").log) is hit


def test_a_foe_rolls_with_as_much_damage_as_allowed_and_is_knocked_back():
    game = docks("attack Ace Brute roll=2 damage=12 knockout=11")
    assert (game["Brute"].hp, game["Brute"].power, game["Brute"].status) == (8, 50, "ok")
    assert "Knockback 4 in." in game.log
    game.refuses("attack Ace Brute roll=2 damage=9 roll_with=6", "0 to 5")


def test_the_unconscious_wake_between_turns_on_endurance():
    game = docks("attack Ace Brute roll=2 damage=12 knockout=10", *["next"] * 3)
    assert game.do("next wake=17")["Brute"].status == "unconscious"
    assert game.do("undo", "next wake=16")["Brute"].status == "ok"


def test_damage_runs_over_into_power():
    game = docks("damage Brute 20")
    assert (game["Brute"].hp, game["Brute"].power, game["Brute"].status) == (0, 53, "out")
    assert game.do("damage Brute 53")["Brute"].status == "out-of-game"


def test_each_member_of_a_group_has_its_own_hit_points():
    game = docks("damage Goon 3")
    assert game["Goon"].standing == 3
    assert game.do("damage Goon 2", "damage Goon 4")["Goon"].standing == 2
    assert game.do("promote Goon Ned")["Ned"].hp == 5


def test_a_group_pays_once_for_its_action():
    assert docks("swarm Goon Ace", "next", "next", "next", "evade Goon")["Goon"].power == 38


def test_rest_refills_power_and_days_heal_with_the_fraction_kept():
    game = docks("damage Brute 20", "rest")
    assert (game["Brute"].hp, game["Brute"].power) == (0, 55)
    assert [game.do("day")["Brute"].hp for _ in range(3)] == [2, 4, 7]


def test_one_hit_point_is_singular():
    assert "Ace recovered 1 hit point." in docks("damage Ace 1", "day").log


def test_detection_and_reaction_checks_use_the_sheet():
    assert "detected danger" in docks("check Ace danger roll=14").log
    assert "did not detect" in docks("check Ace hidden roll=11").log
    assert "is 8" in docks("check Ace reaction vs=Brute roll=10").log


def test_powers_come_first_then_weight_changes_agility():
    line = 'new Kit sex=male weight=200 agility=12 powers=1 picks="Granite Skin"'
    kit = Game(DOCKS, line)["Kit"]
    assert (kit.weight, kit.agility, kit.armor) == (400, 10, 4)


@pytest.mark.parametrize(
    ("weight", "change"), [(90, 2), (91, 0), (240, 0), (480, -2), (481, -4), (961, -6)]
)
def test_agility_for_weight(weight, change):
    assert derived.agility_change_for_weight(Game(DOCKS).fight.rules, weight) == change


def test_a_new_character_keeps_to_the_ranges_and_pays_for_a_weakness():
    game = Game(DOCKS)
    game.refuses("new Kit sex=female height=72", "55 to 71")
    kit = game.do("new Kit powers=5 weakness=removed")["Kit"]
    assert (len(kit.powers), kit.weakness) == (3, "")


def test_each_of_the_five_tables_has_a_dozen_powers():
    assert [len(table) for table in Game(DOCKS).fight.rules.powers.values()] == [12] * 5


def test_the_gms_own_tables_replace_ours(home):
    (home / "rules").mkdir(parents=True)
    (home / "rules/vnv.toml").write_text('[powers]\nskills = [{ name = "Juggler" }]')
    assert Game(DOCKS, "new Kit powers=1 tables=skills")["Kit"].powers[0].name == "Juggler"


def test_a_broken_moon_key_is_refused_with_that_games_name():
    Game(DOCKS).refuses("set Ace magic=3", "Under the Broken Moon")


def test_a_blast_has_one_damage_roll_and_one_cost():
    game = Game(DOCKS, "blast Ace Goon 3 roll=2 damage=10")
    assert game.log.count("damage 10 (called)") == 3
    assert game.log.count("costs 3 Power") == 1


def test_a_win_stands_after_a_forced_rest():
    game = Game(DOCKS, "remove Goon", "start", "set Brute status=unconscious", "force rest")
    assert "One side is left standing: heroes." in summary.summarise(game.history).sentences[0]


@pytest.mark.parametrize("line", ["damage Ace 5 brawling", "day 2 care"])
def test_broken_moons_options_for_wounds_are_refused(line):
    docks().refuses(line, f'"{line.split()[-1]}" is one word too many')


def test_a_save_that_holds_brawling_and_care_opens_and_can_be_amended(tmp_path, tracker):
    """Version 1.1 accepted both options in this game, ignored them, and saved them."""
    game = Game(DOCKS, "damage Ace 9", "day 1", path=(save := tmp_path / "save.toml"))
    game.session.close()
    text = save.read_text("utf-8")
    for verb, flag in (("damage", "brawling"), ("day", "care")):
        stored = f'verb = "{verb}"\n'
        assert text.count(stored) == 1
        text = text.replace(stored, f'{stored}flags = ["{flag}"]\n')
    save.write_text(text, "utf-8")
    status, out, err = tracker("run", save, "--json", script="amend 1 n=12\namend 2 n=2")
    assert (status, err) == (0, "")
    assert json.loads(out)["combatants"][0]["hp"] == Game(DOCKS, "damage Ace 12", "day 2")["Ace"].hp


def test_a_new_hero_joins_the_other_players():
    game = Game(DOCKS.replace('"heroes"', '"league"'), "new Nova")
    assert game["Nova"].side == "league"
    assert Game('system = "vnv"', "new Nova")["Nova"].side == "heroes"


def test_a_hero_who_is_out_of_the_game_gets_no_experience_unless_named():
    game = Game(DOCKS, "new Nova", "set Nova status=out-of-game", "award points=100")
    assert (game["Ace"].experience, game["Nova"].experience) == (100, 0)


def test_notes_know_everyday_weapons_and_scores_by_their_initials():
    game = Game(DOCKS, 'add "6 bandits with swords"', 'add "Volt: S12 E14 A16 I11 C9"')
    game.do('add "Mite: S 8, E 9, A 17"')
    assert [(it.name, it.dice) for it in game["bandits"].weapons] == [("Sword", "HTH+1d6")]
    assert (game["Volt"].strength, game["Volt"].agility, game["Mite"].agility) == (12, 16, 17)


def test_notes_take_an_attacks_type_after_its_dice():
    [flare] = Game(DOCKS, 'add "Hex: 20 hp, Flare 2d8 flame"')["Hex"].weapons
    assert (flare.attack_type, flare.to_hit) == ("flame", 12)


def test_a_group_of_one_shows_the_power_that_its_member_has_left():
    game = Game(DOCKS, "set Goon count=1", "attack Ace Goon roll=2 damage=2 roll_with=2")
    [gauge] = game.fight.system.gauges(game["Goon"])
    assert gauge.now == gauge.most - 2
