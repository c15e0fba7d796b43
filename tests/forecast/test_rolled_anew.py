"""A file's dice are rolled for each fight, and stay dice wherever the file goes."""

import json
from random import Random

import pytest
from attrs import evolve, frozen

from tests.games import CELLAR, EXAMPLE, FORD, Game
from tracker.forecast import eligibility, simulation, sizing, tuning
from tracker.model.combatant import Condition
from tracker.rules import rerolling, to_keys
from tracker.rules.odds_cache import cached_attack_odds
from tracker.rules.tactics import Policy
from tracker.storage import encounter, fight_loading, library, locations

# The hero goes first, and drops one foe for certain. Any other foe then drops the hero.
ONE_SHOT = """
[[combatant]]
name = "Hero"
player = true
hp = 1
attack = "1 die"
defense = 0
initiative = "30 dice"
tactics = "random"
weapons = [{ name = "Gun", factor = 10, trait = "Aim" }]
traits = ["Aim 20 combat"]

[[combatant]]
name = "Foe"
attack = 20
defense = 0
initiative = 1
"""


def heroes_win(tracker, tmp_path, text, *more):
    (path := tmp_path / "a.toml").write_text(text)
    return json.loads(tracker("forecast", path, "--json", "--seed", 1, *more)[1])["wins"]["heroes"]


@pytest.mark.parametrize("dice", ['count = "1d4"', 'count = "1d4"\nhp = 5', 'hp = "1d4x2000-1999"'])
@pytest.mark.parametrize("by_the_rules", [False, True])
def test_each_simulated_fight_rolls_the_files_dice(
    tracker, tmp_path, monkeypatch, dice, by_the_rules
):
    if by_the_rules:
        monkeypatch.setattr(sizing, "ledger_class_for", lambda fight, policy: None)
    chance = heroes_win(
        tracker, tmp_path, ONE_SHOT + dice, "--fights", 400 if by_the_rules else 8000
    )
    assert chance == pytest.approx(0.25, abs=0.07 if by_the_rules else 0.02)


def test_a_fight_that_is_open_is_forecast_as_its_dice_fell():
    fight = Game(ONE_SHOT + 'count = "1d4"').fight
    *_, found = simulation.run(fight, 200, 1)
    assert found.win("heroes") == (fight.find("Foe").count == 1)


def test_tuning_rolls_everyone_else_anew_and_fixes_the_number_that_it_finds():
    game = Game(ONE_SHOT + 'count = "1d4"', "add Post count=1d2 hp=1 side=allies attack=1 factor=0")
    post = game["Post 1"]
    for value in (1, 2):
        game.session.do(tuning.command_for_value(game.fight, post, "copies", value))
        assert not to_keys.rolled_series(game.fight)
        game.do("undo")
    fight = game.do("remove Post*").fight
    first = next(tuning.run(fight, fight.find("Hero"), 0.5, 1, anew=True))
    assert first.win == pytest.approx(0.25, abs=0.06)


DICED = """
[[combatant]]
name = "Rats"
count = "2d20"
[[combatant]]
name = "Guard"
count = "2d6"
hp = "3d6"
[[combatant]]
name = "Mage"
hp = 9
traits = ["Sorcery 9"]
"""


def sizes(fight):
    guards = fight.find_all("Guard*")
    return fight.find("Rats").count, len(guards), guards[0].hp, fight.find("Mage").magic


def vary(fights):
    return all(len(set(column)) > 2 for column in zip(*map(sizes, fights), strict=True))


def test_whoever_joins_from_a_file_is_rolled_with_the_fights_own_dice(tmp_path):
    (path := tmp_path / "a.toml").write_text(DICED)
    assert vary(Game(FORD, f"join '{path}'", seed=seed).fight for seed in range(12))


def test_whoever_comes_from_the_library_is_rolled_with_the_fights_own_dice():
    locations.folder("library").mkdir(parents=True)
    (locations.folder("library") / "a.toml").write_text(DICED)
    lines = [f"add {name} from={name}" for name in ("Rats", "Guard", "Mage")]
    assert vary(Game(FORD, *lines, seed=seed).fight for seed in range(12))
    assert library.foe("broken-moon", "Rats")["count"] == "2d20"


def test_playing_an_encounter_again_rolls_it_again():
    fight = Game(DICED).fight
    assert vary(rerolling.reroll_encounter(fight, Random(seed)) for seed in range(12))
    again = {
        sizes(fight_loading.restart_with_new_dice(Game(DICED).saved).history.fight)
        for _ in range(3)
    }
    assert len(again) > 1


def written(game):
    tables = [table for _, table in to_keys.encounter_tables(game.fight)]
    Game(encounter.write(game.fight, tables), seed=5)
    return {table["name"]: (table.get("count"), table.get("hp")) for table in tables}


def test_a_file_that_the_builder_writes_keeps_its_dice_until_the_gm_fixes_a_number():
    game = Game(DICED, "set Guard* armor=2")
    assert written(game) == {"Rats": ("2d20", None), "Guard": ("2d6", "3d6"), "Mage": (None, 9)}
    for change in ('duplicate "Guard 1"', 'remove "Guard 1"', 'set "Guard 2" armor=3'):
        assert written(game.do(change))["Guard 2"] == (None, "3d6")
        game.do("undo")
    assert written(game.do("set Rats count=8"))["Rats"] == (8, None)


@pytest.mark.parametrize("keys", ['hp = "6d6"\nhp_now = 33', 'count = "6d6"\nstanding = 33'])
def test_a_rolled_maximum_is_never_below_the_present_value_in_the_file(keys):
    for seed in range(5):
        who = Game(f'[[combatant]]\nname = "Ox"\n{keys}', seed=seed)["Ox"]
        assert who.life == 33 <= (who.count or who.max_hp)


def test_a_braced_target_is_harder_to_hit_whatever_was_asked_before(install):
    install()
    game = Game(CELLAR, "start")
    hero, king = next(who for who in game.fight if who.player), game["Rat King"]
    plain, braced = (
        cached_attack_odds(game.fight, hero, evolve(king, braced=it), "Attack").odds.hit
        for it in (False, True)
    )
    assert plain - braced == pytest.approx(0.1)


def test_a_plug_in_is_played_by_its_real_rules_unless_it_vouches_for_the_tables(install):
    for more, from_tables in (("", False), ("\n    tables_hold = True\n", True)):
        install(EXAMPLE + more)
        fight = Game(CELLAR).fight
        assert bool(eligibility.ledger_class_for(fight, Policy(fight))) == from_tables


def test_state_that_the_arrays_do_not_know_goes_to_the_real_rules():
    @frozen
    class Newer(Condition):
        blur: int = 0

    game = Game(FORD)
    for blur in (0, 1):
        ada = evolve(game["Ada"], conditions=(Newer("hiding", blur=blur),))
        fight = evolve(game.fight, combatants={**game.fight.combatants, ada.id: ada})
        assert bool(eligibility.ledger_class_for(fight, Policy(fight))) == (not blur)
    fight = evolve(game.fight, tables={**game.fight.tables, "bleeding": True})
    assert not eligibility.ledger_class_for(fight, Policy(fight))
