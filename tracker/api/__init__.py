"""All that a game in another package needs, and the only Python that is public.

Each name's docstring has its arguments. docs/plugins.md has a whole game.
"""

from tracker.model.combatant import Combatant, Status
from tracker.model.command import Command
from tracker.model.dice.pool import Pool
from tracker.model.dice.rolls import Call
from tracker.model.draft import Draft
from tracker.model.keys import Key, amount, flag, line, number
from tracker.model.lifetimes import Lasts
from tracker.model.refusal import Refusal
from tracker.model.rulebook import Fact, Gauge
from tracker.model.turn_order import TurnOrder
from tracker.model.verb import Kind, Param, Verb
from tracker.rules.attack import Aim, Attack, Blow, Odds, PlainAttack
from tracker.rules.system import System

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
