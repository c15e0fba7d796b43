"""In every game the forecast's arrays agree with the real rules, and a fault in them is seen."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest

from tests.effort import EFFORT
from tests.forecast.agreement import disagreements, ledger_of, sample, wrong_tables
from tests.games import DOCKS, EXAMPLE, Game, ford
from tracker.engine import runner
from tracker.forecast import eligibility
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.draft import scratch_draft
from tracker.model.refusal import Refusal
from tracker.rules import odds
from tracker.rules.ledger import Ledger
from tracker.rules.tactics import Policy
from tracker.systems.broken_moon.ledger import BrokenMoonLedger
from tracker.systems.vnv import ledger as vnv_ledger
from tracker.systems.vnv.ledger import VnvLedger

pytestmark = pytest.mark.slow

EFFECTS = "prone grappled disarmed stunned surprised asleep burning poisoned regenerating dominated"


def broken_moon(random):
    if random.random() < 0.3:
        return f"count={random.randint(2, 5)} attack={random.randint(2, 3)} factor=3"
    traits = random.choice(
        [
            'traits="Fighter 3 combat" weapons="Axe 3"',
            'traits="Strong 4 physical, Quick 2 physical" weapons="Knife 1, Maul 3"',
            'traits="Witch 4 magic, Quick 3 physical" magic=2 weapons="Hex 4 spell, Staff 2"',
            "attack=3 defense=2 factor=3",
        ]
    )
    return f"hp={random.randint(6, 16)} {traits} armor={random.choice([0, 1, '1d6'])}"


def vnv(random):
    size = random.choice(["count=5 weight=60", "count=2 weight=110", "hp=8", "hp=14"])
    ray = f"Ray 2d6 {random.randint(8, 14)} {random.choice([0, 3, 12])}"
    scores = f"agility={random.randint(6, 18)} endurance=30 power={random.randint(15, 45)}"
    return f'{size} {scores} weapons="{ray}"'


def d20(random):
    return f"{random.choice(['count=3', 'hp=9', 'hp=14'])} to_hit={random.randint(2, 6)} damage=1d8"


SHEETS = {"broken-moon": broken_moon, "vnv": vnv, "d20": d20}


def encounter(system, random):
    game = Game(f'title = "Any"\nsystem = "{system}"', seed=random.randrange(999))
    names = ["Ann", "Bob", "Cy", "Di", "Ed"][: random.randint(3, 5)]
    lines = ["rule ganging_up true"] if random.random() < 0.4 else []
    for number, name in enumerate(names):
        sides = ("third", "neutral", "allies", "enemies") if number == 4 else ("heroes", "foes")
        side = random.choice(sides) if number == 4 else sides[number % 2]
        more = random.choice(
            ["", "", "breaks_at=2", "extra_hp=4", "arrives=3" if number > 1 else ""]
        )
        tactics = random.choice(["random", "weakest", "sharp"])
        lines.append(f"add {name} {SHEETS[system](random)} side={side} tactics={tactics}")
        lines.append(f"set {name} {more}")
    lines += ["start"] if random.random() < 0.7 else []
    for _ in range(random.randint(0, 6)):
        one, other = random.sample(names, 2)
        lines.append(
            random.choice(
                [
                    "next",
                    "next",
                    "hold",
                    f"attack {one} {other}",
                    f"actions {one} 2",
                    f"evade {one}",
                    f"brace {one}",
                    f"set {one} targets={other}",
                    f"set {one} front=2",
                    f"inflict {one} covered by={other}",
                    f"damage {one} 5",
                    f"condition {one} bold bonus=3 rounds={random.randint(1, 2)}",
                    f"inflict {one} {random.choice(EFFECTS.split())}",
                    f"inflict {one} {random.choice(EFFECTS.split())}",
                    f"attack {one} {other} effect=grappled harmless",
                ]
            )
        )
    for line in lines:
        with suppress(Refusal):
            game.do(line)
    return game.fight


def for_the_arrays(system, random):
    while True:
        fight = encounter(system, random)
        if fight.is_contested() and eligibility.ledger_class_for(fight, Policy(fight)):
            return fight


@pytest.fixture
def vouching(install):
    """The example game, saying that the damage tables hold."""
    install(EXAMPLE + "\n    tables_hold = True\n")


@pytest.mark.parametrize("seed", range(2 * EFFORT))
@pytest.mark.parametrize("system", SHEETS)
def test_in_random_states_the_arrays_agree_with_quick_resolve(system, seed, vouching):
    assert not disagreements(for_the_arrays(system, Random(f"{system}/{seed}")))


@pytest.mark.parametrize("system", SHEETS)
def test_in_random_states_each_damage_table_is_the_exact_odds(system, vouching):
    random = Random(system)
    for _ in range(15 * EFFORT):
        assert not wrong_tables(for_the_arrays(system, random))


def wrong_blows(fight, amount):
    """Whom a blow leaves with other hit points, Power or wounds than the real rules do."""
    ledger, wrong = ledger_of(fight), []
    for row, who in enumerate(ledger.combatants):
        if who.count or not who.fighting:
            continue
        draft = scratch_draft(fight, Command(flags=frozenset({"blow"})))
        hurt, _ = fight.system.take_damage(draft, who, amount, draft.command)
        cells = np.array([row])
        ledger.strike(cells, np.array([amount], np.int32), np.array([who.asleep]))
        if ledger.keeps_reserve:
            agrees = ledger.reserve(np.array([0]))[row, 0] == hurt.power
        else:
            agrees = not hurt.members_up or ledger.band(cells)[0] == (hurt.status == "wounded")
        if not agrees or ledger.life[row, 0] != hurt.hp + hurt.extra_hp:
            wrong.append(who.name)
    return wrong


@pytest.mark.parametrize("system", ["broken-moon", "vnv"])
def test_in_random_states_a_blow_in_the_arrays_does_what_the_rules_do(system):
    random = Random(f"blows/{system}")
    for _ in range(15 * EFFORT):
        assert not wrong_blows(for_the_arrays(system, random), random.randint(1, 20))


def wrong_knockouts():
    """The arrays' own d100s, against the chances that the rules give."""
    game = Game(DOCKS, "set Brute hp=90 endurance=40 power=0", 'set Ace weapons="Ray 5d6 20"')
    brute, fights = game["Brute"], 40_000
    [plan] = runner.opening_attacks(game.fight, game.session.play.parse("attack Ace Brute roll=1"))
    exact = odds.attack_odds(plan, {("roll", 0): 1, ("damage", 0): 28})
    ledger, rows = ledger_of(game.fight, fights), np.ones(fights, np.intp)
    cells = fights + np.arange(fights)
    ledger.strike(cells, np.full(fights, exact.mean_damage, np.int32), None)
    down = 1 - ledger.is_up(cells, rows).mean()
    woken = ledger.between_rounds().size / (down * fights)
    return (down, woken) != pytest.approx((exact.drop, brute.endurance / 100), abs=0.015)


def test_the_arrays_knock_out_and_wake_as_often_as_the_rules_do():
    assert not wrong_knockouts()


# Short, close fights. With 2,500 of them, three standard errors are 3 points.
CLOSE = {
    "broken-moon": (
        "add Ann player=true hp=2d6+6 attack=4 defense=3 factor=2",
        "add Orc hp=11 attack=4 defense=2 factor=2",
        "add Rat side=enemies count=1d2 factor=1",
    ),
    "vnv": (
        'add Ace player=true hp=2d6+6 agility=4 power=30 weapons="Ray 3d6 18 12"',
        'add Goon count=1d3 weight=250 agility=3 weapons="Gun 2d6 16"',
    ),
}


def altered(method, change):
    return lambda self, *arguments: change(self, method(self, *arguments), *arguments)


def at_full_strength(self, nothing, variant):
    self.life[self.is_group] = self.column(lambda who: who.life)[self.is_group, None]


def a_point_more(self, cells, loss, asleep):
    return Ledger.strike(self, cells, loss + (loss > 1), asleep)


FAULTS = {
    "broken-moon": {
        "nobody is wounded": (
            BrokenMoonLedger,
            "band",
            altered(Ledger.band, lambda _, band, cells: band * 0),
        ),
        "no group is rolled": (BrokenMoonLedger, "begin", altered(Ledger.begin, at_full_strength)),
        "a blow does a point more": (BrokenMoonLedger, "strike", a_point_more),
    },
    "vnv": {
        "nobody wakes": (VnvLedger, "between_rounds", lambda self: np.zeros(0, np.intp)),
        "they roll with half as much": (vnv_ledger, "POWER_PER_POINT", 20),
        "the d100 has 110 sides": (vnv_ledger, "D100", Pool.of(1, 110)),
        "attacks are free": (VnvLedger, "pay", lambda self, cells, cost: None),
    },
}


@pytest.mark.parametrize("system", CLOSE)
def test_a_close_fight_agrees_to_three_points_and_no_planted_fault_passes(system, monkeypatch):
    fight = Game(f'title = "Close"\nsystem = "{system}"', *CLOSE[system]).fight
    real = sample(fight, 2_500, anew=True)

    def is_caught():
        exactly = wrong_blows(fight, 7) or (system == "vnv" and wrong_knockouts())
        return exactly or disagreements(fight, real, errors=3, anew=True)

    assert eligibility.ledger_class_for(fight, Policy(fight)) and not is_caught()
    for name, fault in FAULTS[system].items():
        with monkeypatch.context() as patch:
            patch.setattr(*fault)
            assert is_caught(), name


@pytest.mark.parametrize("more", ["next", 'damage "Thug 1" 40'])
def test_the_arrays_agree_on_copies_who_break_together(more):
    thugs = "add Thug count=6 hp=7 attack=3 weapons=sword breaks_at=half"
    fight = ford("remove Rat,Chief", thugs, more).fight
    assert eligibility.ledger_class_for(fight, Policy(fight))
    assert not disagreements(fight)
