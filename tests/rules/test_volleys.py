"""Attacks that are drawn together from their odds come out as those that are rolled one by one."""

import math
from random import Random
from statistics import mean, stdev

import pytest

from tests.games import Game
from tracker.commands import attacks
from tracker.engine import runner
from tracker.model import limits
from tracker.model.dice.rolls import Roller
from tracker.model.draft import Draft
from tracker.model.events import apply
from tracker.systems.vnv import wounds

SHEETS = {"broken-moon": "weapons=sword", "vnv": 'weight=200 weapons="Gun 1d10 12"'}


def armies(system, *lines, size=400):
    sides = (f"add {it} count={size} side={it} {SHEETS[system]}" for it in ("Red", "Blue"))
    return Game(f'system = "{system}"', *sides, "start Red=9 Blue=2", *lines)


def outcomes(game, line, times):
    command = game.session.play.parse(line)
    events = (runner.perform(game.fight, command, Random(seed)) for seed in range(times))
    return [apply(game.fight, event) for event in events]


@pytest.mark.slow
@pytest.mark.parametrize("system", SHEETS)
def test_a_volley_does_what_the_same_attacks_do_one_by_one(system, monkeypatch):
    game = armies(system, "inflict Blue covered")
    monkeypatch.setattr(limits, "ROLLS_KEPT", 0)
    quick = outcomes(game, "swarm Red Blue", 200)
    monkeypatch.setattr(attacks, "MIN_VOLLEY", math.inf)
    slow = outcomes(game, "swarm Red Blue", 12)
    for figure in ("standing", "taken"):
        ours, theirs = ([getattr(it.find("Blue"), figure) for it in each] for each in (quick, slow))
        assert mean(theirs) == pytest.approx(mean(ours), abs=3 * stdev(ours) / math.sqrt(len(slow)))
    assert {it.find("Red").acted for it in (*quick, *slow)} == {400}


def test_in_vnv_many_blows_at_once_leave_each_member_as_single_blows_do():
    game, blows = armies("vnv", "damage Blue 2", size=40), Random(1).choices(range(1, 12), k=60)
    rules, group = game.fight.rules, game["Blue"]
    at_once, taken = wounds.take_blows(rules, group, blows, Random(2), 0)
    draft = Draft(game.fight, Roller(Random(2)))
    for damage in blows:
        body = wounds.body_of(group)
        group, *_ = wounds.take_blow(draft, group, body, damage, wounds.blow_calls(group, body, 0))
    assert taken == len(blows) and 0 < group.standing < 35
    assert (at_once.standing, at_once.power_lost) == (group.standing, group.power_lost)
    assert sorted(map(repr, at_once.members)) == sorted(map(repr, group.members))


@pytest.mark.parametrize("system", SHEETS)
def test_a_volley_stops_where_its_target_breaks_and_keeps_three_hundred_rolls(system):
    game = armies(system, "set Blue breaks_at=4800", "swarm Red Blue", size=5_000)
    assert (game["Blue"].standing, game["Blue"].status) == (4_800, "fled")
    assert game["Red"].acted < 5_000 and game.log.count("Red → Blue") == 300


def test_a_volley_does_not_run_on_into_a_second_action():
    game = armies("broken-moon", "swarm Red Blue count=600", "swarm Red Blue", size=1_200)
    assert (game["Red"].actions, game["Red"].acted) == (2, 1_800)


def test_an_effect_is_rolled_for_each_attack():
    game = armies("broken-moon", "swarm Red Blue effect=prone harmless", size=900)
    hits = int(game.log.split(" hits")[0].rpartition(" ")[2])
    assert game["Blue 2"].count == hits > 300


@pytest.mark.parametrize("system", SHEETS)
def test_armies_fight_to_the_end_and_a_correction_keeps_their_dice(system):
    game = armies(system, "note dawn", "auto", size=10_000)
    end = game.fight
    assert end.is_over() and len(game.history.step(game.history.cursor).dice) < 2_000
    assert game.do("amend 4 drop").fight == end


def test_an_army_that_hurts_nobody_does_not_make_a_draw_of_a_round_in_which_others_did():
    game = armies("broken-moon", 'set Blue weapons="Feather 0"', "set Red front=100", size=900)
    assert game.do("auto").fight.outcome().winner == "red"
