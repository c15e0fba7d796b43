"""Everything that a game imports. This package is the tracker's only public Python.

The names here are enough for a simple game, and each module of the package helps with one more
topic. docs/plugins.md lists them, and has a whole game as an example.
"""

from tracker.model import limits
from tracker.model.combatant import NOBODY, Combatant, Status
from tracker.model.command import NO_COMMAND, Command
from tracker.model.dice.pool import Pool, Roll
from tracker.model.dice.rolls import Call
from tracker.model.display_values import Fact, Gauge, Mark
from tracker.model.draft import Draft, Secret
from tracker.model.fight import Fight
from tracker.model.keys import Key, Table, amount, flag, line, number
from tracker.model.lifetimes import NO_BEARING, Lasts
from tracker.model.refusal import Refusal
from tracker.model.turn_order import Place, TurnOrder
from tracker.model.verb import Kind, Mode, Param, Verb
from tracker.model.vocabulary import Pattern, Vocabulary
from tracker.rules.attack import Aim, Attack, Blow, Odds, PlainAttack, Tip
from tracker.rules.system import System

__all__ = [
    "NOBODY",
    "NO_BEARING",
    "NO_COMMAND",
    "Aim",
    "Attack",
    "Blow",
    "Call",
    "Combatant",
    "Command",
    "Draft",
    "Fact",
    "Fight",
    "Gauge",
    "Key",
    "Kind",
    "Lasts",
    "Mark",
    "Mode",
    "Odds",
    "Param",
    "Pattern",
    "Place",
    "PlainAttack",
    "Pool",
    "Refusal",
    "Roll",
    "Secret",
    "Status",
    "System",
    "Table",
    "Tip",
    "TurnOrder",
    "Verb",
    "Vocabulary",
    "amount",
    "flag",
    "limits",
    "line",
    "number",
]
