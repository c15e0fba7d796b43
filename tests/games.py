"""The encounters that the tests play, and a short way to play them."""

from pathlib import Path

import pytest

from tracker.model.refusal import Refusal
from tracker.storage import encounter, library
from tracker.storage.session import Session

FORD = """
title = "The Ford"

[[combatant]]
name = "Ada"
side = "heroes"
player = true
hp = 30
armor = 2
experience = 1
traits = ["Soldier 4 combat", "Climber 3 other"]
weapons = ["sword", "crossbow"]

[[combatant]]
name = "Bo"
side = "heroes"
player = true
hp = 20
armor = "1d6"
magic = 3
traits = ["Witch 3 magic", "Quick 3 physical"]
weapons = ["Hex 2 spell", "Fists 1 brawling"]

[[combatant]]
name = "Chief"
hp = 24
attack = 3
defense = 3
weapons = ["axe"]

[[combatant]]
name = "Rat"
count = 10
weapons = ["Teeth 2"]
"""
START = "start Ada=16 Bo=12 Chief=9 Rat=5"

DOCKS = """
title = "The Docks"
system = "vnv"

[[combatant]]
name = "Ace"
side = "heroes"
player = true
alignment = "good"
weight = 200
strength = 15
endurance = 18
agility = 24
intelligence = 13
charisma = 15
weapons = ["Beam 2d6 10 3"]

[[combatant]]
name = "Brute"
alignment = "evil"
weight = 300
strength = 20
endurance = 16
agility = 10
intelligence = 9

[[combatant]]
name = "Goon"
count = 3
weight = 250
"""

ODD_NAMES = [
    "[/",
    "Orc [Boss]",
    "a\\",
    "O'Hara",
    "a|b",
    "龍王",
    "🐉 Drake",
    'The "Kid"',
    "x=y",
    "{1}",
    "force",
]

ROOT = Path(__file__).parents[1]
EXAMPLE = (ROOT / "examples/d20/tracker_d20.py").read_text("utf-8")
CELLAR = (ROOT / "examples/d20/cellar.toml").read_text("utf-8")


class Game:
    def __init__(self, text=FORD, *lines, rules="", seed=1, path=None):
        if rules:
            text += f"\n[rules]\n{rules}"
        self.saved = encounter.read(text.encode(), seed, foe=library.foe)
        self.session = Session.begin(self.saved, path) if path else Session(self.saved, None)
        self.history = self.session.history
        self.log = ""
        self.do(*lines)

    def do(self, *lines):
        for line in lines:
            said = self.session.do(self.session.play.parse(line))
            self.log = "\n".join(
                text for each in said for text in (each.text, each.working, *each.details)
            )
        return self

    def refuses(self, line, *words):
        before = self.fight, list(self.history.events)
        with pytest.raises(Refusal) as refusal:
            self.do(line)
        assert (self.fight, self.history.events) == before
        for word in words:
            assert word in str(refusal.value)

    @property
    def fight(self):
        return self.history.fight

    @property
    def now(self):
        return self.fight.round, self.fight.acting.name

    @property
    def order(self):
        return [self.fight[place.who].name for place in self.fight.order]

    def turns(self, count):
        return [self.do("next").now[1] for _ in range(count)]

    def __getitem__(self, name):
        return self.fight.find(name)


def ford(*lines, **options):
    return Game(FORD, START, *lines, **options)


LAIR = """
title = "The Lair"
[[combatant]]
name = "Wizard"
hp = 5
hidden = true
[[combatant]]
name = "Imp"
count = 3
"""
