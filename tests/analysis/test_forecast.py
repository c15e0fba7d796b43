import math
from random import Random
from statistics import mean, pstdev

import pytest

from tests.games import DOCKS, FORD, START, Game
from tracker.analysis import forecast
from tracker.core.fight.events import apply
from tracker.core.play import engine

PLAYED = 200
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
    *_, last = forecast.run(fight, fights, seed)
    return last


@pytest.mark.parametrize("setup", ENCOUNTERS.values(), ids=ENCOUNTERS)
def test_the_forecast_agrees_with_auto(setup):
    game = Game(FORD, *setup)
    fight, auto = game.fight, game.session.play.parse("auto")
    ends = [apply(fight, engine.perform(fight, auto, Random(seed))) for seed in range(PLAYED)]
    found = run(fight, 10_000)

    def agrees(samples, expected):
        return abs(mean(samples) - expected) <= 3 * max(pstdev(samples), 0.1) / math.sqrt(PLAYED)

    for side in found.sides:
        assert agrees(
            [end.sides_standing() == [side] for end in ends], found.share(found.results.wins[side])
        )
    for who in fight:
        assert agrees(
            [not end[who.id].bodies for end in ends], found.share(found.results.down[who.id])
        )
    assert agrees([end.round for end in ends], found.mean_rounds)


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


def test_vnv_is_played_through_its_rules():
    found = run(Game(DOCKS).fight, 30)
    assert found.fights == 30
    assert found.results.wins["heroes"] > found.results.wins["foes"]


def test_a_fight_in_which_nobody_can_be_hurt_is_a_draw_at_once():
    armored = [f"set {name} armor=1000" for name in ("Ace", "Brute", "Goon")]
    *_, found = forecast.run(Game(DOCKS, *armored).fight, 50, 0)
    assert (found.draws, found.mean_rounds) == (50, 1)
