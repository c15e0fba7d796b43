"""Turns a verb's parameter into a field of its form."""

from rich.text import Text

from tracker.model.verb import FormState, Kind, Param, TypedValue, Verb
from tracker.tui.forms.form import Field, FieldType, as_text, with_choices
from tracker.tui.tags import TAG_KEY


def param_label(param: Param) -> str:
    if param.name == "name" and param.names_combatants:
        return "Who"
    return param.label or param.name.replace("_", " ").capitalize()


def param_value(param: Param, state: FormState, typed: TypedValue | None) -> TypedValue:
    """Return what was typed, if it is still one of the choices, or else the verb's default."""
    stale = (
        param.choices and not param.names_combatants and typed not in ("", *param.choices(state))
    )
    if typed is None or stale:
        return param.offer(state) if param.offer else ""
    return typed


def param_choices(param: Param, state: FormState) -> list[str]:
    """Return the verb's own choices. A combatant who must be named can otherwise be anyone."""
    if param.choices:
        return list(param.choices(state))
    needs_someone = param.required and param.names_combatants
    return [who.name for who in state.fight if param.fits(who)] if needs_someone else []


def _field_type(param: Param, choices: list[str]) -> FieldType:
    if param.kind in (Kind.NUMBER, Kind.AMOUNT, Kind.COUNT, Kind.ROLL) and param.low >= 0:
        return FieldType.NUMBER
    if param.kind in (Kind.FLAG, Kind.SWITCH):
        return FieldType.CHECKBOX
    return FieldType.CHOICE if param.choices or choices else FieldType.TEXT


def param_field(
    verb: Verb, param: Param, state: FormState, value: TypedValue, by_tag: bool
) -> Field:
    """Return the field for a verb's parameter. With `by_tag`, typing a row's tag sets it."""
    choices = param_choices(param, state)
    hotkey, words = TAG_KEY if by_tag else param.hotkeys[:1], param.help
    if by_tag and not words:
        words = "and a row's letter" + ", for each" * (param.kind is Kind.WHOS)
    if not words and not param.names_combatants:
        words = with_choices("", choices)
    hint = Text.assemble((f"{hotkey} " if hotkey else "", "key"), (words, "dim"))
    if verb.aims and param is verb.params[1] and (who := state.who(param.name)) and who.helpless:
        hint = Text.assemble((" HELPLESS ", "now"), " ", hint)
    may_be_empty = param.rare or not (param.required or param.offer)
    return Field(
        param.name,
        param_label(param),
        _field_type(param, choices),
        as_text(value),
        hint,
        ["", *choices] if may_be_empty else choices,
        rare=param.rare and not value,
        wanted=(param.required or param.asked) and not value,
    )
