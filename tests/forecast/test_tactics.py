import json
import re

import pytest

from tests.games import DOCKS, FORD, ROOT, Game, ford
from tracker.campaign.folder import Campaign
from tracker.forecast import simulation
from tracker.storage import fight_loading, locations

SAMPLES = sorted(each.stem for each in (ROOT / "encounters").glob("*.toml"))


def first_target(*lines, tactics="weakest"):
    game = ford(*lines, f"auto rounds=1 tactics={tactics}")
    return re.search(r"Ada → (\w+)", game.log)[1]


@pytest.mark.parametrize(("hp", "target"), [(7, "Chief"), (8, "Chief"), (9, "Rat")])
def test_weakest_counts_a_group_as_the_damage_that_drops_one_and_a_tie_goes_to_the_first(
    hp, target
):
    assert first_target(f"set Chief hp_now={hp}") == target


def test_sharp_goes_for_the_danger_and_not_the_harmless_weakling():
    lines = "set Chief attack=6 factor=5", "remove Rat", "add Toad hp=6 attack=1 factor=1"
    assert (first_target(*lines), first_target(*lines, tactics="sharp")) == ("Toad", "Chief")


def test_sharp_takes_the_better_weapon_and_the_better_defense():
    lines = 'set Ada weapons="Spoon 1, Maul 4" defense=Climber hp=900', "remove Bo"
    careless, sharp = (ford(*lines, f"auto rounds=1 tactics={it}") for it in ("random", "sharp"))
    assert (careless["Ada"].last_weapon, sharp["Ada"].last_weapon) == ("Spoon", "Maul")
    assert "Climber" in careless.log and "Climber" not in sharp.log


def test_sharp_acts_twice_against_mooks_whom_it_outclasses():
    assert "2 actions" in ford("set Ada attack=6", "auto rounds=1 tactics=sharp").log


@pytest.mark.parametrize(("foe", "spent"), [("hp_now=1", 0), ("hp=90 attack=5", 1)])
def test_sharp_spends_a_spell_on_a_dangerous_foe_but_not_on_a_fight_already_won(foe, spent):
    lines = "remove Rat", f"set Chief {foe}", "start Bo=16 Ada=12 Chief=9"
    assert Game(FORD, *lines, "auto rounds=1")["Bo"].magic == 3 - spent  # a player is sharp
    assert Game(FORD, *lines, "set Bo tactics=random", "auto rounds=1")["Bo"].magic == 2


def test_a_combatants_own_tactics_hold_unless_the_command_gives_others():
    lines = "set Chief hp_now=1", "set Ada tactics=weakest"
    assert first_target(*lines, tactics="foes=sharp") == "Chief"
    assert ford(*lines, "auto tactics=sharp")["Ada"].tactics == "weakest"
    ford().refuses("auto tactics=clever", "random", "sharp")


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES)
def test_sharp_does_as_well_as_any_on_every_sample(sample):
    fight = fight_loading.load(locations.locate(sample), seed=1).history.fight
    wins = {}
    for tactic in ("random", "weakest", "sharp"):
        *_, found = simulation.run(fight, 500, 1, tactics={"heroes": tactic})
        wins[tactic] = found.win("heroes")
    assert wins["sharp"] >= max(wins.values())


@pytest.mark.slow
@pytest.mark.parametrize("number", range(3))
def test_sharp_does_as_well_in_the_sample_campaign_where_foes_break(number):
    campaign = Campaign(locations.locate("salt-road"))
    fight = campaign.load_encounter(campaign.unplayed_encounters()[number], 1).history.fight
    random, weakest, sharp = (
        list(simulation.run(fight, 5_000, 1, tactics={"heroes": tactic}))[-1].win("heroes")
        for tactic in ("random", "weakest", "sharp")
    )
    assert sharp > max(random, weakest) - 0.005  # the margin of so many fights


def test_the_tracker_plays_one_side_with_the_players_own_defenses():
    game = ford("remove Bo", "set Rat count=1", "next", "auto sides=foes defense=40/41")
    assert game.now == (2, "Ada")
    assert "defense 40 (called" in game.log and "defense 41 (called" in game.log
    assert (game["Ada"].taken, game["Ada"].dealt) == (0, 0)
    assert "played nobody" in game.do("auto sides=foes").log
    game.refuses("auto defense=4", "sides=")
    game.refuses("auto round=1", "`rounds`")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "ford.toml").write_text(FORD, "utf-8")
    return path


@pytest.mark.slow
@pytest.mark.parametrize(("name", "key"), [("Rat", "count"), ("Chief", "hp")])
def test_tuning_finds_a_value_that_a_forecast_confirms(tracker, file, name, key):
    status, out, _ = tracker("tune", file, name, "--win", "30%", "--seed", 1, "--json")
    found = json.loads(out)
    assert (status, found["key"], found["reached"], file.read_text("utf-8")) == (0, key, True, FORD)
    *_, check = simulation.run(Game(FORD, f"set {name} {key}={found['value']}").fight, 4_000, 2)
    assert check.win("heroes") == pytest.approx(0.3, abs=0.06)
    assert found["win"] == pytest.approx(check.win("heroes"), abs=0.04)


def test_tuning_says_when_no_value_will_do(tracker, file):
    assert "No hit points can reach 100%" in tracker("tune", file, "Chief", "--win", "1")[1]
    status, _, err = tracker("tune", file, "Chief", "--win", "185")
    assert status == 2 and "85%" in err


def test_the_forecast_takes_tactics_and_gives_the_cost(tracker, file):
    def figures(*options):
        call = "forecast", file, "--fights", 2_000, "--seed", 1, "--json", *options
        return json.loads(tracker(*call)[1])

    usual = figures()
    assert figures("--tactics", "foes=weakest")["down"]["Bo"] > usual["down"]["Bo"] + 0.1
    assert 0 < usual["lost"]["Ada"] < 30 and usual["spent"]["Ada"] == 0 < usual["spent"]["Bo"] <= 3


def test_someone_who_has_just_been_won_over_is_not_attacked_again():
    charmer = 'set Goon weapons="Charm 1d4 99 0 effect=dominated"', "add Kit side=heroes hp=50"
    game = Game(DOCKS, *charmer, "start Goon=99", "auto rounds=1 sides=foes tactics=weakest")
    assert game.log.count("Goon → Ace") == 1


def test_quick_resolve_stops_for_a_hero_who_falls_to_an_effect():
    game = ford("set Bo armor=99", "set Ada armor=99", "condition Bo venom damage=20")
    assert "stopped because Bo is down" in game.do("auto until=down").log
    assert game.fight.round == 1


def test_wearing_down_extra_hit_points_is_no_draw():
    game = ford("remove Bo", "remove Rat", "set Ada extra_hp=9000", "set Chief extra_hp=4500")
    assert "draw" not in game.do("auto").log


def test_quick_resolve_waits_for_waves_when_nobody_is_there():
    waves = "add One hp=5 arrives=2 side=heroes", "add Two hp=5 arrives=3"
    game = ford(*waves, *(f"remove {name}" for name in ("Ada", "Bo", "Chief", "Rat")), "auto")
    assert not game.fight.is_contested()
    ford().refuses("auto sides=,", "side")


@pytest.mark.parametrize(
    ("foes", "target"), [("set Chief hp=500 attack=1", "Chief"), ("set Chief arrives=3", "Ada")]
)
def test_sharp_attacks_a_dominated_friend_last_and_casts_no_spell_at_them(foes, target):
    lines = "remove Rat", foes, "condition Ada turned side=foes", "start Bo=16 Ada=12"
    game = Game(FORD, *lines, "auto sides=heroes tactics=sharp")
    assert game.fight[game["Bo"].last_target].name == target
    assert target == "Chief" or game["Bo"].magic == 3


def test_sharp_waits_for_a_friend_whose_domination_will_wear_off():
    lines = "remove Rat", "set Chief arrives=9 targets=Bo", "set Bo hp=900", "inflict Ada dominated"
    game = Game(FORD, *lines, "start Bo=16 Ada=12")
    *_, forecast = simulation.run(game.fight, 200, 0)
    assert forecast.results.lost[game["Bo"].id] and not forecast.results.lost[game["Ada"].id]
    game.do("auto rounds=3")
    assert "Ada → Bo" in game.log and "Bo → Ada" not in game.log and not game["Ada"].conditions


def test_quick_resolve_plays_a_held_turn():
    game = ford("set Chief hp=900", "remove Rat", "hold", "auto rounds=1")
    assert "Ada cut in" in game.log and "Ada → Chief" in game.log and "lapsed" not in game.log
    assert game.log.count("Bo → Chief") == 1 and game.now == (2, "Ada")
