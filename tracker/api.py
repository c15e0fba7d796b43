"""All that a game in another package needs, and the only Python that is public.

Each name's docstring has its arguments. docs/plugins.md has a whole game.
"""

from tracker.core.dice.pool import Pool
from tracker.core.dice.rolls import Call
from tracker.core.fight.combatant import Combatant, Status
from tracker.core.fight.command import Command
from tracker.core.fight.draft import Draft
from tracker.core.fight.lifetimes import Lasts
from tracker.core.fight.order import TurnOrder
from tracker.core.fight.rulebook import Fact, Gauge
from tracker.core.keys import Key, amount, flag, line, number
from tracker.core.language.verb import Kind, Param, Verb
from tracker.core.refusal import Refusal
from tracker.core.rules.attack import Aim, Attack, Blow, Odds, PlainAttack
from tracker.core.rules.system import System

__all__ = [
    "Aim",
    "Attack",
    "Blow",
    "Call",
    "Combatant",
    "Command",
    "Draft",
    "Fact",
    "Gauge",
    "Key",
    "Kind",
    "Lasts",
    "Odds",
    "Param",
    "PlainAttack",
    "Pool",
    "Refusal",
    "Status",
    "System",
    "TurnOrder",
    "Verb",
    "amount",
    "flag",
    "line",
    "number",
]
