"""The forecast of a battle: who wins, what it costs, and how long it may take."""

import json
from random import Random
from statistics import mean
from types import SimpleNamespace

import numpy as np
import pytest

from tests.forecast.agreement import disagreements, sample
from tests.games import Game
from tracker.forecast import budget, eligibility, simulation, targeting, tuning
from tracker.model.refusal import Refusal
from tracker.rules.tactics import Policy

# The name, side, hit points or number, dice, damage factor and further keys of each row.
SIEGE = [
    ("Ada", "heroes", {"hp": 20}, 4, 3, {}),
    ("Castellan", "heroes", {"hp": 16}, 3, 3, {}),
    ("Soldier", "heroes", {"count": 30}, 2, 3, {}),
    ("Warlord", "foes", {"hp": 24}, 3, 3, {"targets": "Ada"}),
    ("Raider", "foes", {"count": 120}, 2, 3, {"front": 24, "breaks_at": 85}),
    ("Ram", "foes", {"hp": 12}, 2, 2, {"targets": "Gate"}),
]
GATE = 30


def siege():
    game = Game('title = "Siege"', f"add Gate object=true hp={GATE} defense=0 side=heroes")
    for name, side, size, dice, factor, more in SIEGE:
        keys = {"side": side, **size, "attack": dice, "defense": dice, "factor": factor, **more}
        game.do(f"add {name} " + " ".join(f"{key}={value}" for key, value in keys.items()))
    return game.do("inflict Soldier covered by=Gate", "add Villager count=40 side=neutral").fight


def plain_siege(random):
    """The siege by the book, with none of the tracker's rules. Return the winner and the losses."""

    def roll(dice, bonus=0):
        faces = sorted(random.choices(range(1, 7), k=dice + abs(bonus)), reverse=bonus > 0)
        total = sum(faces[:dice])
        goes_on = total == 6 * dice
        while goes_on:
            total, goes_on = total + (face := random.randint(1, 6)), face == 6
        return total

    def wounded(who):
        return not who.group and 2 * who.life <= who.most

    rows = {
        name: SimpleNamespace(
            side=side, group="count" in size, life=(most := sum(size.values())), most=most,
            dice=dice, factor=factor, **{"front": 999, "breaks_at": 0, "targets": "", **more},
        )
        for name, side, size, dice, factor, more in SIEGE
    }  # fmt: skip
    gate = SimpleNamespace(group=False, life=GATE, breaks_at=0)
    order = sorted(rows.values(), key=lambda who: -roll(2))
    while len(sides := {who.side for who in order if who.life > who.breaks_at}) > 1:
        for who in (who for who in order if who.life > who.breaks_at):
            for _ in range(min(who.life, who.front) if who.group else 1):
                enemies = [it for it in order if it.side != who.side and it.life > it.breaks_at]
                if not enemies:
                    break
                target = gate if who.targets == "Gate" else rows.get(who.targets)
                if not target or target.life <= 0:
                    [target] = random.choices(
                        enemies, [it.life if it.group else 1 for it in enemies]
                    )
                attack, defense = roll(who.dice, -wounded(who)), 0
                if target is not gate:
                    covered = target is rows["Soldier"] and gate.life > 0
                    defense = roll(target.dice, covered - wounded(target))
                if attack > max(defense, who.dice):
                    damage = (attack - defense) * who.factor
                    target.life -= damage >= 8 if target.group else damage
    return sides.pop(), 30 - rows["Soldier"].life, 120 - rows["Raider"].life


@pytest.mark.slow
def test_a_plain_simulation_of_a_siege_agrees_to_three_points():
    fight, random = siege(), Random(1)
    winners, soldiers, raiders = zip(*(plain_siege(random) for _ in range(1_500)), strict=True)
    *_, found = simulation.run(fight, 5_000, 1)
    assert eligibility.ledger_class_for(fight, Policy(fight)) and 0.2 < found.win("heroes") < 0.8
    assert found.win("heroes") == pytest.approx(winners.count("heroes") / 1_500, abs=0.03)
    assert set(found.losses) == {"Soldier", "Raider"}
    for name, fallen in (("Soldier", soldiers), ("Raider", raiders)):
        expected = mean(fallen), sorted(fallen)[150], sorted(fallen)[1_350]
        assert found.losses[name].mean == pytest.approx(expected[0], abs=0.5)
        assert found.losses[name] == pytest.approx(expected, abs=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        (
            "add Red count=300 side=heroes factor=3",
            "add King hp=25 side=heroes",
            "add Blue count=200 factor=2 breaks_at=60",
            "add Elite count=90 attack=3 defense=3 factor=2 tactics=weakest front=50",
        ),
        (
            'add Red count=14 side=heroes front=9 weight=60 weapons="Gun 2d6 12"',
            "add Wall object=true hp=25 side=heroes",
            "add Ram hp=6 targets=Wall weight=400",
            'add Blue count=10 weight=60 weapons="Gun 2d6 12"',
            "inflict Red covered by=Wall",
        ),
    ],
    ids=["broken-moon", "vnv"],
)
def test_the_arrays_agree_with_quick_resolve_on_armies(lines, request):
    fight = Game(f'system = "{request.node.callspec.id}"', *lines).fight
    assert eligibility.ledger_class_for(fight, Policy(fight))
    assert not disagreements(fight, sample(fight, 30))


def test_those_who_flee_have_not_fallen_and_copies_count_as_one_series(tracker, tmp_path):
    (path := tmp_path / "rout.toml").write_text(
        """combatant = [
          { name = "Giant", side = "heroes", hp = 9000, attack = 6, factor = 9 },
          { name = "Rat", count = 9, breaks_at = 7 },
          { name = "Guard", count = 3, hp = 1 },
        ]"""
    )
    status, out, _ = tracker("forecast", path, "--fights", 200, "--json")
    assert json.loads(out)["fallen"] == {
        "Rat": {"mean": 2, "low": 2, "high": 2},
        "Guard": {"mean": 3, "low": 3, "high": 3},
    }
    assert (status, " 2.0 of 9" in tracker("forecast", path, "--fights", 200)[1]) == (0, True)


def armies(size):
    return Game('title = "Armies"', *(f"add {it} count={size} side={it} factor=3" for it in "XY"))


def test_a_forecast_out_of_time_stops_with_what_it_has_unless_a_number_was_asked_for(monkeypatch):
    monkeypatch.setattr(budget, "SECONDS_ALLOWED", 1e-9)
    fight = armies(10_000).fight
    [found] = simulation.run(fight, None, 1)
    assert (found.fights, found.progress) == (1_100, 1)
    assert list(simulation.run(fight, 6_000, 1))[-1].fights == 6_000
    monkeypatch.setattr(budget, "MAX_SECONDS", -1)
    with pytest.raises(Refusal, match="too large"):
        next(simulation.run(fight, None, 1))


def test_a_fight_past_the_limit_is_refused_before_any_is_played():
    rows = (f'{{ name = "G{n}x", side = "s{n % 2}", count = 9 }},' for n in range(201))
    with pytest.raises(Refusal, match="201 groups, and the limit is 200"):
        next(simulation.run(Game(f"combatant = [{''.join(rows)}]").fight, None, 1))


@pytest.mark.slow
def test_an_army_is_tuned():
    game = armies(3_000).do("set Y breaks_at=half")
    answers = (it for it in tuning.run(game.fight, game["Y"], 0.3, 1) if not it.searching)
    game.session.do(tuning.command_for_value(game.fight, game["Y"], "count", next(answers).value))
    *_, check = simulation.run(game.fight, 1_000, 2)
    assert game["Y"].breaks_at == game["Y"].count // 2 > 1_500
    assert check.win("x") == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize("rows", [1, 5, 40])
@pytest.mark.parametrize("kind", [np.float64, np.int32])
def test_each_quick_way_finds_the_first_allowed_target_of_least_effort(rows, kind):
    random = np.random.default_rng(0)
    effort, allowed = random.integers(9, size=(rows, 300)), random.random((rows, 300)) < 0.6
    allowed[-1] = True
    expected = np.where(allowed, effort, np.inf).argmin(axis=0)
    assert (targeting._argmin_allowed(effort.astype(kind), allowed) == expected).all()


def test_sharp_fighters_on_both_sides_keep_to_their_own_targets():
    lines = "add Orc hp=5 attack=1", "add Ogre hp=5 attack=1 tactics=sharp"
    hero = "add Ada player=true hp=50 attack=6 factor=3"
    game = Game('title = "Idol"', *lines, hero, "add Idol object=true hp=5 defense=0 side=heroes")
    game.do("set Orc targets=Idol tactics=sharp", "set Ada targets=Orc")
    assert not disagreements(game.fight, sample(game.fight, 150))
