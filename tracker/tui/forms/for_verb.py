"""Chooses the form for a verb."""

from collections.abc import Iterable, Mapping

from tracker.commands.auto import AUTO
from tracker.model.verb import ExtraPairs, TypedValue, Verb
from tracker.tui.forms.add import AddForm
from tracker.tui.forms.attack import AttackForm, attack_verbs
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.condition import ConditionForm
from tracker.tui.forms.quick_resolve import QuickResolveForm
from tracker.tui.forms.rehearsal import FormContext
from tracker.tui.forms.sheet import SheetForm, for_one_combatant

# The two verbs whose forms do more than their parameters say.
_SPECIAL_FORMS: dict[str, type[CommandForm]] = {"condition": ConditionForm, AUTO: QuickResolveForm}


def form_for(
    context: FormContext,
    verb: Verb,
    given: Mapping[str, TypedValue] | None,
    offered: Iterable[Verb],
) -> CommandForm:
    """`offered` has the verbs of the screen, some of which the Add form stands for."""
    if verb in attack_verbs(context.play.verbs):
        return AttackForm(context, verb, given)
    if verb.pairs is ExtraPairs.KEYS and verb.params[0].names_combatants:
        return SheetForm(context, for_one_combatant(verb), given)
    if verb.pairs is ExtraPairs.KEYS or verb.adds:
        return AddForm(context, verb, given, offered)
    return _SPECIAL_FORMS.get(verb.name, CommandForm)(context, verb, given)
