"""Ready-made parameters for a game's verbs. Each knows what its field in a form should offer."""

from collections.abc import Callable
from typing import Any

from tracker.commands import attacks as _attacks
from tracker.commands import lineup as _lineup
from tracker.commands import params as _params
from tracker.model import verb as _verb
from tracker.model.fight import Fight
from tracker.model.verb import Param

FormState = _verb.FormState  # what a parameter's `choices`, `offer` and `shown` are given

combatant = _params.someone  # a required WHO, which starts on the selected row
amount = _params.amount  # a required number, or dice
text = _params.text  # required text, which takes the rest of the line
one_of = _params.one_of  # one of some words

BONUS, PENALTY, EFFECT = _params.BONUS, _params.PENALTY, _params.EFFECT
FREE = _attacks.FREE  # the command does not use up an action
INITIATIVE_ROLL = _lineup.INITIATIVE_ROLL  # for a verb that adds a combatant


def party(fight: Fight[Any, Any]) -> list[Any]:
    """Return the players' characters who are present."""
    return [who for who in fight if who.player and not who.away]


def recipients(among: Callable[[Any], object]) -> Param:
    """Return an optional list of combatants, `name`, whose field starts with the whole `party`."""
    return _params.several(
        combatant(among=among),
        required=False,
        offer=lambda form: tuple(who.name for who in party(form.fight)),
    )
