"""The forecast against a plain loop over the d20 library; its memory; and the cost of a swarm.

python -m tests.benchmarks.forecast
"""

import random
import resource
import subprocess
import time
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace

import d20

from tests.terminal import TRACKER
from tracker.forecast import simulation, tuning
from tracker.storage import fight_loading, locations
from tracker.storage.session import Session

LOOP_FIGHTS, RUNS = 80, 7
DAM = Path(__file__).with_name("dam.toml")


def trait_roll(who):
    wounded = not who.group and 2 * who.life <= who.most
    total = d20.roll(f"{who.dice + 1}d6kl{who.dice}" if wounded else f"{who.dice}d6").total
    return total + d20.roll("1d6e6").total if total == 6 * who.dice else total


def plain_fight(fight):
    """The same policy and dice, for an encounter with one combat trait each."""
    everyone = [
        SimpleNamespace(
            side=who.side,
            group=who.count,
            life=who.life,
            most=who.life,
            armor=who.armor,
            dice=who.traits[0].dice if who.traits else int(who.attack or 2),
            factor=who.weapons[0].factor,
        )
        for who in fight
    ]
    order = sorted(everyone, key=lambda who: (-trait_roll(who), -who.dice))
    while len(sides := {who.side for who in order if who.life > 0}) > 1:
        for who in order:
            for _ in range(who.life if who.group else who.life > 0):
                enemies = [each for each in order if each.side != who.side and each.life > 0]
                if not enemies:
                    break
                target, attack = random.choice(enemies), trait_roll(who)
                margin = attack - trait_roll(target)
                if margin > 0 and attack > who.dice:
                    armor = (
                        d20.roll(str(target.armor)).total
                        if target.armor.dice
                        else target.armor.plus
                    )
                    taken = max(0, margin * who.factor - armor)
                    target.life -= taken > 7 if target.group else taken
    return sides.pop()


def swarm_seconds(path, count):
    session = Session(fight_loading.load(path, seed=1), None)
    for line in ("add Wall hp=1000000 side=heroes", f"add Horde count={count}", "start"):
        session.do(session.play.parse(line))
    started = time.perf_counter()
    session.do(session.play.parse("swarm Horde Wall"))
    return time.perf_counter() - started


def loop_rate(fight):
    started = time.perf_counter()
    for _ in range(LOOP_FIGHTS):
        plain_fight(fight)
    return LOOP_FIGHTS / (time.perf_counter() - started)


def changed(path, *lines):
    session = Session(fight_loading.load(path, seed=1), None)
    for line in lines:
        session.do(session.play.parse(line))
    return session.fight


def first_of(answers):
    started = time.perf_counter()
    return next(answers), time.perf_counter() - started


def main():
    random.seed(1)
    dam = changed(DAM)
    wave = "add Lurker count=6 weapons=club arrives=3", "inflict Chief burning"
    rows = {
        "Broken Moon (must be 1,000)": (dam, 300_000),
        "weakest, a wave and an effect (300)": (
            changed(DAM, *wave, "set side:heroes tactics=weakest", "set side:foes tactics=weakest"),
            150_000,
        ),
        "V&V, heist (60)": (changed(locations.locate("heist")), 100_000),
    }
    for title, (fight, fights) in rows.items():
        ratios = []
        for _ in range(RUNS):
            before = loop_rate(dam)
            *_, found = simulation.run(fight, fights, 1)
            ratios.append(fights / found.seconds / mean([before, loop_rate(dam)]))
        print(f"{title}: {median(ratios):,.0f} times the loop, of", *(f"{it:.0f}" for it in ratios))
    ratios = []
    for _ in range(RUNS):
        careless, sharp = (
            list(simulation.run(dam, 300_000, 1, tactics={"heroes": tactic}))[-1].seconds
            for tactic in ("random", "sharp")
        )
        ratios.append(sharp / careless)
    print(f"sharp / random (1.2): {median(ratios):.2f}, of", *(f"{it:.2f}" for it in ratios))
    print(f"the loop: {loop_rate(dam):.0f} fights a second")

    emptied = (f"remove {who.name}" for who in dam)
    mooks = (f"add {side} count=300 side={side} weapons=club" for side in ("Red", "Blue"))
    found, seconds = first_of(simulation.run(changed(DAM, *emptied, *mooks), None, 1))
    print(f"300 mooks a side: ± {found.margin(found.fights // 2):.1%} in {seconds:.2f} s (1 s)")
    for name in ("Raider", "Chief"):
        fight = changed(DAM)  # with rules of its own, so that no table is remembered
        answers = (it for it in tuning.run(fight, fight.find(name), 0.75, 1) if not it.searching)
        found, seconds = first_of(answers)
        _, more = first_of(map(list, [answers]))
        print(f"tuning {name} to {found.value}: {seconds:.2f} s (2 s); its curve {more:.2f} s more")

    call = [*TRACKER, "forecast", DAM, "--fights", "1000000", "--json"]
    subprocess.run(call, capture_output=True, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"a million fights: {peak:.0f} MB at the peak (300)")
    thousand, more = swarm_seconds(DAM, 1_000), swarm_seconds(DAM, 10_000)
    print(
        f"a swarm of 1,000: {thousand * 1000:.0f} ms; of 10,000: {more / thousand:.1f} times that"
    )


if __name__ == "__main__":
    main()
