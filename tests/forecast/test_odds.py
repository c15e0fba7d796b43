from collections import Counter
from itertools import product

import pytest

from tests.games import DOCKS, Game, ford
from tracker.engine import runner
from tracker.rules.odds import attack_odds, chances_of_totals
from tracker.systems.broken_moon.dice import trait_pool


def brute_force(dice, extra):
    """Every way the dice can fall, with no help from the tracker."""
    chances = Counter()
    for faces in product(range(1, 7), repeat=dice + abs(extra)):
        total, chance = sum(sorted(faces, reverse=extra > 0)[:dice]), 6.0 ** -len(faces)
        if total < 6 * dice:
            chances[total] += chance
            continue
        for sixes, last in product(range(14), range(1, 6)):
            chances[total + 6 * sixes + last] += chance / 6 ** (sixes + 1)
    return chances


def odds(game, line):
    command = game.session.play.parse(line)
    [plan] = runner.opening_attacks(game.fight, command)
    return attack_odds(plan, command.rolls)


@pytest.mark.parametrize(("dice", "extra"), [(1, 0), (2, -1), (2, 2), (3, 0), (4, 1), (3, -2)])
def test_a_pool_matches_brute_force(dice, extra):
    exact = chances_of_totals(trait_pool(dice, extra))
    for total, chance in brute_force(dice, extra).items():
        assert exact.get(total, 0) == pytest.approx(chance, abs=1e-9)


def test_an_attack_matches_brute_force():
    hit = mean = drop = 0
    for (attack, p), (defense, q) in product(brute_force(3, 1).items(), brute_force(3, -1).items()):
        for armor in range(1, 7) if attack > max(defense, 3) else ():
            taken, chance = max(0, (attack - defense) * 3 - armor), p * q / 6
            hit, mean, drop = hit + chance, mean + chance * taken, drop + chance * (taken >= 9)
    found = odds(ford("damage Bo 11"), "attack Chief Bo bonus=1")
    assert (found.hit, found.mean_damage, found.drop) == pytest.approx((hit, mean, drop), abs=1e-6)


def test_vnv_odds_count_knockouts():
    found = odds(Game(DOCKS), "attack Ace Brute")
    # 14 or less hits; 2d6+3 is 10 on average; 5 are rolled with, and each other point is 1%.
    assert (found.hit, found.mean_damage, found.drop) == pytest.approx((0.7, 7, 0.7 * 0.05))


def test_a_typed_roll_is_certain():
    assert odds(ford(), "attack Chief Rat roll=4").hit == pytest.approx(3 / 36)
    assert odds(ford(), "attack Chief Bo roll=12 defense=9 armor=2").mean_damage == 7


def test_a_flurrys_odds_count_its_actions():
    assert odds(ford(), "flurry Ada Rat 2") == odds(ford(), "attack Ada Rat penalty=1")
