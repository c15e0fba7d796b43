import pytest

from tests.forecast.agreement import disagreements
from tests.games import DOCKS, FORD, START, Game
from tracker.forecast import eligibility, simulation
from tracker.forecast.lineups import Lineups
from tracker.rules.tactics import Policy

ENCOUNTERS = {
    "wounds, armor and a group": ["set Chief hp=30 attack=4 armor=1d6", "set Rat count=4"],
    "a first blow that wounds": [
        "remove Bo",
        "remove Rat",
        "set Ada hp=60 hp_now=31 attack=2 defense=2",
        "set Chief attack=2 defense=2 hp=20",
    ],
    "a turn with its action used": [
        "remove Bo",
        "remove Rat",
        "set Ada hp=1 defense=1",
        "set Chief hp=1",
        "start Ada=16 Chief=9",
        "attack Ada Chief roll=5 defense=9",
    ],
    "a magic pool that runs out": [
        "remove Ada",
        "remove Rat",
        'set Bo magic=2 weapons="Hex 4 spell" defense=Quick',
    ],
    "magic that defends": [
        "remove Rat",
        "set Bo defense=Witch",
        "set Chief attack=5 defense=4 hp=30",
    ],
    "three sides": ["set Bo side=coven magic=9", "remove Rat", "set Chief attack=4 hp=34"],
    "a round under way": [
        "set Rat count=3",
        START,
        "actions Ada 3",
        "attack Ada Chief roll=5 defense=9",
        "damage Ada 16",
        "next",
        "add Shade hp=9 attack=4 vanishes=true factor=3",
        "condition Chief bold bonus=2",
    ],
    "a condition that ends late in the next round": [
        "set Rat count=1",
        START,
        *["next"] * 3,
        "condition Chief frenzied bonus=9 rounds=1",
        "set Chief attack=5",
    ],
    "a condition from before the start": [
        "set Rat count=1",
        "set Chief attack=5",
        "condition Chief frenzied bonus=9 rounds=1",
    ],
}


def run(fight, fights, seed=1):
    *_, last = simulation.run(fight, fights, seed)
    return last


@pytest.mark.slow
@pytest.mark.parametrize("setup", ENCOUNTERS.values(), ids=ENCOUNTERS)
def test_the_forecast_agrees_with_auto(setup):
    assert not disagreements(Game(FORD, *setup).fight)


def test_a_guard_is_played_through_the_real_rules():
    unguarded = 'set Bo traits="Witch 9 magic" magic=9', "set Ada hp=1 defense=1", "remove Rat"
    lines = *unguarded, "start Chief=20 Ada=9 Bo=5", "attack Chief Ada guard=Bo roll=2"
    fight = Game(FORD, *lines).fight
    assert fight.find("Bo").guarding
    assert not eligibility.ledger_class_for(fight, Policy(fight))


def test_a_wave_that_is_due_counts():
    def heroes_win(*lines):
        return run(Game(FORD, "remove Rat", *lines).fight, 1_000).win("heroes")

    assert heroes_win("add Ogre hp=90 attack=6 defense=5 factor=3 arrives=3") < heroes_win() - 0.5


def test_a_standstill_is_a_draw():
    lines = "remove Bo", "remove Rat", "inflict Ada asleep", "inflict Chief asleep"
    fight = Game(FORD, *lines).fight
    [(_, found)] = simulation.play_by_rules(
        Lineups(fight, False, lambda: None), Policy(fight), 1, 0
    )
    assert not found.wins


def test_a_seed_gives_the_same_forecast():
    game = Game(FORD, "remove Bo")
    assert (
        run(game.fight, 500).results
        == run(game.fight, 500).results
        != run(game.fight, 500, seed=2).results
    )


def test_a_stalemate_is_all_draws():
    game = Game(FORD, *(f"set {name} armor=9999" for name in ("Ada", "Bo", "Chief", "Rat")))
    assert run(game.fight, 200).draws == 200


def test_a_decided_fight_takes_no_rounds():
    found = run(Game(FORD, "remove Chief", "set Rat status=fled").fight, 10)
    assert (found.results.wins["heroes"], found.mean_rounds) == (10, 0)


def test_many_rows_split_their_attacks_evenly():
    sides = [f"add Imp hp=9 factor=3 side={side}" for side in ("red", "blue", "blue", "red") * 10]
    found = run(Game('title = "Even"', *sides).fight, 2_000)
    assert found.share(found.results.wins["red"]) == pytest.approx(0.5, abs=0.05)


def test_a_weapon_that_leaves_an_effect_is_played_through_the_rules():
    fight = Game(DOCKS, 'set Ace weapons="Flame 2d8 14 0 effect=burning"').fight
    assert fight.find("Ace").weapons[0].effect
    assert not eligibility.ledger_class_for(fight, Policy(fight))
    found = run(fight, 30)
    assert found.fights == 30
    assert found.results.wins["heroes"] > found.results.wins["foes"]


def test_a_fight_in_which_nobody_can_be_hurt_is_a_draw():
    armored = [f"set {name} armor=1000" for name in ("Ace", "Brute", "Goon")]
    *_, found = simulation.run(Game(DOCKS, *armored).fight, 50, 0)
    assert found.draws == 50
