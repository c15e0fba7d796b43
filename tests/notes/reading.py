"""A short way to read notes, and a page and a printed sheet to read."""

import pytest

from tracker.model.refusal import Refusal
from tracker.storage import encounter, importing

PAGE = """\
# Trouble at the Ford

The ferry is late, and the reeds are too quiet.

## Party
Ada: 24 hp, Swordsman 4, sword, leather
Bo: 18 hp, Sorcery 3, magic 9

## Foes
- 8 goblins with knives
- 3x Wolf, hp 9, bite, arrives round 3
- **Tarn**; good; axe; ally

### Gorlak
HP 28, Brute 4d6
Whip x2, hidden
Note: wants the ferry, and a sword
"""

VILLAIN = """\
MADAME VOLT
Identity: Vera Oltman    Side: Evil
Sex: F   Age: 30s   Level: 4th   Experience: 9,250   Training: Agility
Powers:
1. Lightning Control: 2d8 damage, 24" range, PR = 4 per attack, +2 to hit.

2. Flight: 300 mph, PR = 1 per hour.
3. Heightened Strength B: +2d10
4. Armor: ADR 60
Weakness: Water - takes double damage, and hates it

Weight: 1,130 lbs.  Basic Hits: 23  Agility Mod: -
Strength: 14  Endurance: 16
Agility: 18  Intelligence: 13
Charisma: 15  Reactions from Good: -3  Evil: +3
Hit Points: 1,014 (20 when wet)
Damage Mod.: -  Healing Rate: 1.5/day
Accuracy: +4  Power: 66
Carrying Capacity: 2,820 lbs.  Base HTH Damage: 1d12
Movement Rates: 50" ground, 1,320" flying
Det. Hidden: 11%  Det. Danger: 15%
Inventing Points: 5.2  Cash: $1,200
Inventing (40%)
"""


def read(text, suffix="", game=""):
    return importing.read(text, suffix, encounter.blank(game) if game else None)


def fight(text, suffix="", game=""):
    return read(text, suffix, game).load(0, "Notes").fight


def tables(text, suffix="", game=""):
    found = read(text, suffix, game)
    found.load(0, "Notes")
    return [it.table for it in found.reading.combatants]


def unknown(text, suffix="", game=""):
    return [words for it in read(text, suffix, game).reading.combatants for words in it.unknown]


def refusal(text, suffix="", game=""):
    with pytest.raises(Refusal) as refused:
        fight(text, suffix, game)
    return str(refused.value)
