"""Over random encounters, in every game, the forecast's arrays agree with the real rules."""

from contextlib import suppress
from random import Random

import pytest

from tests.analysis.agreement import disagreements
from tests.effort import EFFORT
from tests.games import Game
from tracker.analysis import fitness
from tracker.core.refusal import Refusal
from tracker.core.rules.tactics import Policy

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
        side = "third" if number == 4 and random.random() < 0.5 else ("heroes", "foes")[number % 2]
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


@pytest.mark.parametrize("seed", range(3 * EFFORT))
@pytest.mark.parametrize("system", SHEETS)
def test_the_arrays_agree_with_quick_resolve(system, seed, install):
    install()
    random = Random(f"{system}/{seed}")
    while not (
        (fight := encounter(system, random)).contested()
        and fitness.ledger_for(fight, Policy(fight))
    ):
        pass
    assert not disagreements(fight)
