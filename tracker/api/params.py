"""Ready-made parameters for a game's verbs. Each knows what its field in a form should offer."""

from tracker.commands import params
from tracker.commands.attacks import FREE as FREE
from tracker.commands.lineup import INITIATIVE_ROLL as INITIATIVE_ROLL
from tracker.commands.params import BONUS as BONUS
from tracker.commands.params import EFFECT as EFFECT
from tracker.commands.params import PENALTY as PENALTY
from tracker.commands.params import amount as amount
from tracker.commands.params import choice as choice
from tracker.commands.params import one_of as one_of
from tracker.commands.params import text as text
from tracker.model.verb import FormState as FormState

combatant = params.someone
