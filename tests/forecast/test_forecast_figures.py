"""The figures that `tracker forecast` prints, for fights whose answers can be worked out."""

import json
import re

import pytest

# Ace is always first, acts once a round, hits on 1 to 10, and needs one hit. Tin cannot hurt him.
COIN_TOSS = """
system = "vnv"

[[combatant]]
name = "Ace"
side = "heroes"
agility = 5
accuracy = 0
armor = 1000
weapons = ["Ray 1d4+900 10 0"]

[[combatant]]
name = "Tin"
agility = 5
"""

# Nothing hurts Ada, and 30 dice against 2 always drop a Rat.
SURE_THING = """
[[combatant]]
name = "Ada"
side = "heroes"
hp = 10
armor = 9999
attack = 30

[[combatant]]
name = "Rat"
count = 3
"""

# Nothing hurts Ada, who wears the Ox down: more quickly once a wound hinders its defense.
LONG_SLOG = """
[[combatant]]
name = "Ada"
side = "heroes"
hp = 10
armor = 9999
attack = 3
factor = 1

[[combatant]]
name = "Ox"
hp = 200
defense = 3
"""


@pytest.fixture
def forecast(tracker, tmp_path):
    def after(encounter, *lines, fights=200, as_json=True):
        file, save = tmp_path / "encounter.toml", tmp_path / "save.toml"
        file.write_text(encounter)
        save.unlink(missing_ok=True)
        if lines:
            assert tracker("run", file, "--save", save, script="\n".join(lines))[0] == 0
        call = ("forecast", save if lines else file, "--fights", fights, "--seed", 1)
        return json.loads(tracker(*call, "--json")[1]) if as_json else tracker(*call)[1]

    return after


ROUND_3 = ("start Ace=9 Tin=1", "next", "next Ace=9 Tin=1", "next", "next Ace=9 Tin=1")


@pytest.mark.parametrize("lines", [(), ROUND_3], ids=["before the start", "from round 3"])
def test_a_vnv_fight_that_ends_on_a_coin_toss_lasts_two_rounds(forecast, lines):
    found = forecast(COIN_TOSS, *lines)
    assert found["wins"] == {"heroes": 1, "foes": 0}
    assert found["down"] == {"Ace": 0, "Tin": 1}
    assert found["rounds"]["1"] == pytest.approx(0.5, abs=0.12)
    assert found["mean_rounds"] == pytest.approx(2, abs=0.35)


def test_three_sure_blows_take_three_rounds(forecast):
    found = forecast(SURE_THING)
    assert (found["rounds"], found["mean_rounds"]) == ({"3": 1}, 3)


def test_an_attack_already_made_this_turn_is_not_made_again(forecast):
    missed = ("start Ada=99 Rat=2", "attack Ada Rat roll=40 defense=50")
    assert forecast(SURE_THING, *missed)["rounds"] == {"4": 1}


def test_someone_who_is_down_already_is_down_in_every_fight(forecast):
    found = forecast(SURE_THING, "add Bo side=heroes hp=5", "damage Bo 5")
    assert found["down"] == {"Ada": 0, "Rat": 1, "Bo": 1}


def test_a_wound_taken_during_a_simulated_fight_affects_later_attacks(forecast, tracker, tmp_path):
    def blow(hp_now):
        file = tmp_path / "blow.toml"
        file.write_text(f"{LONG_SLOG}hp_now = {hp_now}")
        return json.loads(tracker("odds", file, "Ada", "Ox", "--json")[1])["mean_damage"]

    assert blow(100) > 1.4 * blow(200)
    rounds = 100 / blow(200) + 100 / blow(100)
    assert forecast(LONG_SLOG)["mean_rounds"] == pytest.approx(rounds, rel=0.05)


def test_a_sure_win_still_has_a_margin_of_error(forecast):
    # Wilson's 95% interval for 100 of 100 runs from 96.3% to 100%.
    assert forecast(SURE_THING, fights=100)["margins"]["heroes"] == pytest.approx(0.0185, abs=1e-4)
    assert "100.0% ± 1.8" in forecast(SURE_THING, fights=100, as_json=False)


@pytest.mark.parametrize(("fights", "points"), [(1_000, 3.1), (10_000, 1.0)])
def test_an_even_fight_has_the_margin_of_an_opinion_poll(forecast, fights, points):
    twins = 'title = "Twins"', "add Ann side=heroes hp=9 factor=3", "add Bea hp=9 factor=3"
    found = forecast(*twins, fights=fights)
    assert 100 * found["margins"]["heroes"] == pytest.approx(points, abs=0.05)
    assert re.search(rf"heroes .*% ± {points}\n", forecast(*twins, fights=fights, as_json=False))
