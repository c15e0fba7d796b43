"""Villains & Vigilantes: printed sheets, the to-hit table, powers and levels."""

import pytest

from tests.games import DOCKS, Game
from tracker.engine import runner
from tracker.model.refusal import Refusal
from tracker.rules import odds, to_keys
from tracker.storage import fight_loading
from tracker.systems.vnv import derived, experience, printed, weapons
from tracker.views.gm import summary

START = "start Ace=10 Brute=3 Goon=1"
FLAME = 'to_hit.flame = { none = 12, "Force Field" = 4, flight = 9 }'


def needs(game, line):
    [plan] = runner.opening_attacks(game.fight, game.session.play.parse(line))
    return plan.needed


def test_printed_labels_and_units_are_read_like_plain_keys_and_numbers():
    printed = """STR=14 END=18 AGL=15 INT=12 CHA=9 weight="1,190 lbs" height="5'11\"\""
        healing_rate=1.2/day "Det. Hidden"=10% movement="45 in" cash=$1,200 exp=2,500
        attacks="Flare 2d8 (PR=4)" """
    clean = """strength=14 endurance=18 agility=15 intelligence=12 charisma=9 weight=1190
        height=71 heal=1.2 detect_hidden=10 move=45 cash=1200 experience=2500
        weapons="Flare 2d8 5 4" """
    one, other = (Game(DOCKS, f"add Zed {keys}")["Zed"] for keys in (printed, clean))
    assert one == other and one.weapons[0].cost == 4


@pytest.mark.parametrize(
    "pair, example",
    [
        ("weight=86kg", "190 lbs"),
        ("weight=1,19", "190 lbs"),
        ("detect_danger=high", "12%"),
        ('weapons="Flare 14 4"', "Flare 2d8 14 4"),
        ('weapons="Ray damage=lots"', "HTH+1d6"),
        ('weapons="Ray 1d6 type=flam"', "`flame`"),
        ('weapons="Ray 1d6 effect=grapled"', "`grappled`"),
    ],
)
def test_an_unreadable_value_is_refused_with_an_example(pair, example):
    Game(DOCKS).refuses(f"set Ace {pair}", example)


@pytest.mark.parametrize(
    "line",
    [
        "Sword HTH+1d6 7 0",
        "Kick HTH-1 5 2",
        "Web 0 12 1 effect=grappled",
        "Jab damage=3 to_hit=9",
        "Gun 2 1d8 type=bullet PR=1 range=20",
    ],
)
def test_an_attack_is_shown_and_written_as_it_was_read(line):
    game = Game(DOCKS, f'set Ace weapons="{line}"')
    assert weapons.show(game["Ace"].weapons) == line
    [table] = to_keys.as_table(game.fight, game["Ace"])["weapons"]
    assert (weapons.read(game.fight.rules, table),) == game["Ace"].weapons


def test_the_best_defense_and_the_levels_give_the_number_to_hit():
    game = Game(DOCKS, 'set Ace weapons="Flare 2d8 type=flame" accuracy=0', rules=FLAME)
    attack = "attack Ace Brute"
    assert needs(game, attack) == 12
    assert needs(game.do('set Brute defenses="Flight, force field"'), attack) == 4
    assert needs(game.do("set Ace level=4"), attack) == 4  # only where both have a level
    assert needs(game.do("set Brute level=1"), attack) == 5
    assert needs(game.do("set Brute level=7"), attack) == 3
    assert needs(game, f"{attack} weapon=HTH") == 4
    assert "base 4 (flame against force field) -1 level 4 against 7" in game.do(attack).log
    assert "Did you mean `flight`" in game.do("add Zed defenses=flihgt").log


def test_a_rule_is_changed_in_mid_fight_saved_and_undone(tmp_path):
    game = Game(
        DOCKS,
        "add Zed weight=190",
        'set Ace weapons="Flare 2d8 type=flame" accuracy=0',
        path=tmp_path / "s.toml",
    )
    game.do("rule basic_hits_round up", 'rule to_hit.flame "none 3, ice 2"')
    game.refuses('rule to_hit.flame "ice 2"', "`none` is missing")
    game.session.close()
    fight = fight_loading.load(tmp_path / "s.toml").history.fight
    assert (fight.find("Zed").hp, fight.rules.to_hit["flame"]) == (4, {"none": 3, "ice": 2})
    game.do("undo", "undo")
    assert (game["Zed"].max_hp, needs(game, "attack Ace Zed")) == (3, 12)


def test_a_weapon_adds_to_hand_to_hand_and_a_web_only_holds():
    game = Game(
        DOCKS,
        'set Ace hth=1d4 damage_mod=0 weapons="Web 0 12 1 effect=grappled, Sword HTH+1d6 30"',
        START,
    )
    hp = game["Brute"].hp
    [sword] = runner.opening_attacks(
        game.fight, game.session.play.parse("attack Ace Brute weapon=Sword")
    )
    assert odds.attack_odds(sword).mean_damage == pytest.approx(0.95 * 6)
    game.do("attack Ace Brute weapon=Web roll=2")
    assert (game["Brute"].hp, game["Brute"].conditions[0].text) == (hp, "grappled")
    assert "Web" not in game.do("auto rounds=1").log


def test_adding_a_power_changes_the_sheet_and_removing_it_undoes_that():
    game = Game(DOCKS, "set Ace powers=Cape")
    plain = game["Ace"]
    ace = game.do('set Ace powers="Cape, titan muscle, Granite Skin, Sunfire, Skyborne"')["Ace"]
    assert 18 <= ace.strength <= 33 and (ace.armor, ace.weight, ace.agility) == (4, 400, 22)
    assert (ace.defenses, ace.weapons[-1].name) == (("armor", "flight"), "Sunfire")
    assert derived.work_out(game.fight.rules, ace)["move"] == ace.strength + 18 + 22
    assert game.do("spend Ace on=Sky")["Ace"].power == ace.power - 1
    game.refuses("spend Ace 900", "costs 900 Power")
    assert game.do("undo", "set Ace powers=Cape")["Ace"] == plain


def test_powers_in_a_file_do_not_change_its_scores():
    assert Game(DOCKS + 'powers = ["Titan Muscle"]')["Goon"].strength == 10


def test_the_player_chooses_what_to_discard():
    new = 'new Zed powers=3 picks="Sunfire, Blur, Boxer" weakness=removed'
    assert [it.name for it in Game(DOCKS, new)["Zed"].powers] == ["Sunfire"]
    assert [it.name for it in Game(DOCKS, f"{new} discard=1 discard_too=2")["Zed"].powers] == [
        "Blur"
    ]
    Game(DOCKS).refuses(f"{new} discard=4", "from 1 to 3")


@pytest.mark.parametrize(
    "words, result",
    [
        ("STR roll=15", "made"),
        ("strength roll=16", "failed"),
        ("agl hard roll=25", "failed"),
        ("agl hard roll=24", "made"),
    ],
)
def test_a_saving_throw_is_rolled_against_a_score(words, result):
    assert f"Ace {result} a save" in Game(DOCKS, f"check Ace {words}").log


def test_a_fall_is_a_blow_and_the_summary_says_what_came_off_power():
    game = Game(DOCKS, "set Ace hp=30", "damage Ace 12 blow roll_with=7 knockout=5")
    assert (game["Ace"].hp, game["Ace"].power, game["Ace"].state) == (25, 63, "unconscious")
    assert "7 came off Power" in game.log and "knockback 1 in" in game.log
    assert "came off Power: Ace (7)." in summary.summarise(game.history).sentences[2]
    game.refuses("damage Ace 5 blow roll_with=1", "0 to 0 points")


def test_experience_brings_levels():
    game = Game(DOCKS, "award points=1999")
    assert [experience.needed_for(game.fight.rules, n) for n in range(2, 8)] == [
        2000,
        5000,
        9000,
        14000,
        20000,
        27000,
    ]
    assert game["Ace"].level == 1 and game.do("award Ace points=1")["Ace"].level == 2
    assert game.do("set Ace level=5", "award Ace points=1")["Ace"].level == 5
    with pytest.raises(Refusal, match="more experience than the last"):
        Game(DOCKS, rules="levels.3 = 100")


def test_a_campaign_carries_levels_and_house_rules(tracker, tmp_path):
    (docks := tmp_path / "docks.toml").write_text(DOCKS)
    tracker("campaign", tmp_path / "c", "--party", docks)
    tracker(
        "run",
        docks,
        "--campaign",
        tmp_path / "c",
        script="award points=5000\nrule basic_hits_round up",
    )
    assert '"level": 3' in tracker("status", tmp_path / "c", "--json")[1]
    assert 'basic_hits_round = "up"' in (tmp_path / "c/campaign.toml").read_text()


@pytest.mark.parametrize("attack", ["Daze 12 effect=stunned", "Daze 1 12 0 effect=stunned"])
def test_a_bare_number_after_an_attacks_name_is_not_guessed_at(attack):
    Game(DOCKS).refuses(f'set Ace weapons="{attack}"', "to_hit=12")


def test_only_printed_values_that_differ_are_kept_and_an_edit_names_them():
    game = Game(DOCKS, "add Hulk weight=200 basic_hits=4 hit_points=4 power=55 carry=200 hth=1d4")
    assert list(printed.overrides(game["Hulk"])) == ["power"]
    game.do("set Hulk strength=20")
    assert (game["Hulk"].max_hp, game["Hulk"].max_power) == (7, 55)
    assert "keeps the printed Power 55 (worked out: 50)" in game.log


def test_a_day_says_what_part_of_a_point_was_earned():
    game = Game(DOCKS, "add Kid", "damage Kid 2", "day 1")
    assert "Kid is on the mend: 1 × 0.75 a day + 0 carried over = 0.75." in game.log


def test_a_group_heals_as_much_day_by_day_as_all_at_once():
    lines = "add Kids count=3 weight=100 strength=30", "damage Kids 4"
    at_once, daily = Game(DOCKS, *lines, "day 6"), Game(DOCKS, *lines, *["day"] * 6)
    assert daily["Kids"] == at_once["Kids"] and [it.hp for it in daily["Kids"].members] == [4]


def test_each_movement_power_is_a_rate_of_its_own():
    game = Game(DOCKS, 'set Goon powers="Skyborne, Blink"')
    facts = game.fight.system.sheet(game.fight.rules, game["Goon"], {})
    assert [it.value for it in facts if it.label == "Movement"] == ["30 in", "60 in", "50 in"]


def test_experience_gives_a_level_unless_one_is_given():
    game = Game(DOCKS, "add Vet experience=9500", "add Old experience=9500 level=7")
    assert (game["Vet"].level, game["Old"].level) == (4, 7)
    game.do("set Vet,Old experience=2500")
    assert (game["Vet"].level, game["Old"].level) == (2, 7)


def test_a_group_that_was_given_hit_point_dice_is_written_as_a_group():
    game = Game(DOCKS, "set Goon hp=2d6", "duplicate Goon")
    assert (game["Goon 2"].count, game["Goon 2"].max_hp) == (3, game["Goon"].max_hp)


def test_a_weapons_bonus_is_on_top_of_its_base_or_the_tables():
    game = Game(DOCKS, 'set Ace weapons="Ray 1d8 6 0 bonus=4, Jet 1d8 type=flame bonus=-1"', START)
    accuracy = derived.work_out(game.fight.rules, game["Ace"])["accuracy"]
    assert needs(game, "attack Ace Brute weapon=Ray") == 6 + 4 + accuracy
    assert needs(game, "attack Ace Brute weapon=Jet") == 12 - 1 + accuracy


def test_a_draining_weapon_takes_only_power():
    game = Game(DOCKS, 'set Ace damage_mod=0 weapons="Leech 2d20 10 0 drains"', START)
    brute = game["Brute"]
    game.do("attack Ace Brute roll=2 damage=40")
    assert (game["Brute"].hp, game["Brute"].power) == (brute.hp, brute.power - 40)
    game.do("attack Ace Brute roll=2 damage=40 free", "attack Ace Goon roll=2 damage=9 free")
    assert (game["Brute"].hp, game["Brute"].power, game["Goon"].members[0].drained) == (
        brute.hp,
        0,
        9,
    )
    [plan] = runner.opening_attacks(game.fight, game.session.play.parse("attack Ace Goon free"))
    assert odds.attack_odds(plan, {}).drop == 0 and not game.fight.system.ledger_class(game.fight)


def test_a_draining_weapon_drains_in_a_blast_and_a_swarm_too():
    leech = 'weapons="Leech damage=5 to_hit=19 drains"'
    game = Game(
        DOCKS, f"set Ace {leech}", f"add 400 imps side=heroes {leech}", "add 400 dolls", "start"
    )
    before = [game[name].hp for name in ("Brute", "Goon")]
    game.do("blast Ace Brute,Goon roll=1", "swarm imps dolls")
    assert [game[name].hp for name in ("Brute", "Goon")] == before
    assert game["dolls"].standing == 400 and all(
        game[it].power_lost for it in ("Brute", "Goon", "dolls")
    )


def test_drains_in_a_name_is_only_a_word():
    [weapon] = Game(DOCKS, 'set Ace weapons="Mk2 drains 1d6 9"')["Ace"].weapons
    assert (weapon.name, weapon.drains) == ("Mk2 drains", False)


def test_a_bonus_to_initiative_gives_more_actions():
    game = Game(DOCKS, "set Brute initiative_bonus=30", START)
    assert (game.fight.acting.name, game.fight.phase, game.order.count("Brute")) == ("Brute", 43, 3)


def test_the_paralyzed_lose_their_turns_until_it_is_cleared():
    game = Game(DOCKS, START, "inflict Brute paralyzed")
    assert "Brute" not in game.turns(12)
    assert "Brute" in game.do("clear Brute paralyzed").turns(8)


def test_a_neutral_character_is_on_neither_side_of_a_reaction():
    game = Game(DOCKS, "set Brute alignment=neutral", "check Ace reaction roll=10 vs=Brute")
    assert "The reaction to Ace is 10." in game.log
