"""The forecast against a plain loop over the d20 library; its memory; and the cost of a swarm.

python -m tests.benchmarks.forecast [ENCOUNTER]
"""

import json
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import d20

from tests.terminal import TRACKER
from tracker.storage import opening
from tracker.storage.session import Session

LOOP_FIGHTS, FORECAST_FIGHTS = 600, 1_000_000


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
    session = Session(opening.load(path, seed=1), None)
    for line in ("add Wall hp=1000000 side=heroes", f"add Horde count={count}", "start"):
        session.do(session.play.parse(line))
    started = time.perf_counter()
    session.do(session.play.parse("swarm Horde Wall"))
    return time.perf_counter() - started


def main(path):
    random.seed(1)
    fight, started = opening.load(path, seed=1).history.fight, time.perf_counter()
    wins = sum(plain_fight(fight) == "heroes" for _ in range(LOOP_FIGHTS)) / LOOP_FIGHTS
    loop = LOOP_FIGHTS / (time.perf_counter() - started)
    call = [*TRACKER, "forecast", path, "--fights", str(FORECAST_FIGHTS), "--seed", "1", "--json"]
    answer = json.loads(subprocess.run(call, capture_output=True, check=True).stdout)
    rate = answer["fights"] / answer["seconds"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"d20 loop: {loop:9,.0f} fights a second; heroes win {wins:.1%} of {LOOP_FIGHTS}")
    print(
        f"forecast: {rate:9,.0f} fights a second; heroes win {answer['wins']['heroes']:.1%} "
        f"of {FORECAST_FIGHTS:,}"
    )
    print(
        f"ratio: {rate / loop:,.0f} (aim: 200 or more); peak memory {peak:.0f} MB (aim: under 300)"
    )
    thousand, more = swarm_seconds(path, 1_000), swarm_seconds(path, 10_000)
    print(
        f"a swarm of 1,000: {thousand * 1000:.0f} ms; one of 10,000: {more / thousand:.1f} "
        "times that"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("dam.toml"))
