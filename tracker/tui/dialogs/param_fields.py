"""A verb's parameter, as a field of its form."""

from rich.text import Text

from tracker.model.verb import Asking, Kind, Param, Said, Verb
from tracker.tui.dialogs.form import Field, Takes, as_text
from tracker.tui.tags import LEADER


def label_of(param: Param) -> str:
    if param.name == "name" and param.is_people:
        return "Who"
    return param.label or param.name.replace("_", " ").capitalize()


def value_of(param: Param, asking: Asking, typed: Said | None) -> Said:
    """What was typed, while it is still one of the choices; else what the verb offers."""
    stale = param.choices and not param.is_people and typed not in ("", *param.choices(asking))
    if typed is None or stale:
        return param.offer(asking) if param.offer else ""
    return typed


def _takes(param: Param) -> Takes:
    if param.kind in (Kind.NUMBER, Kind.AMOUNT, Kind.COUNT, Kind.ROLL) and param.low >= 0:
        return Takes.DIGITS
    if param.kind in (Kind.FLAG, Kind.SWITCH):
        return Takes.TICK
    return Takes.CHOICE if param.choices else Takes.TEXT


def param_field(verb: Verb, param: Param, asking: Asking, value: Said, tagged: bool) -> Field:
    """`tagged`: a row's tag would set it."""
    choices = list(param.choices(asking)) if param.choices else []
    optional = param.rare or not (param.required or param.offer)
    key, words = LEADER if tagged else param.hotkeys[:1], param.help
    if tagged and not words:
        words = "and a tag, for each one" if param.kind is Kind.WHOS else "and a tag picks"
    hint = Text.assemble(((f"{key} " if key else ""), "key"), (words, "dim"))
    if verb.aims and param.name == "target" and (who := asking.who(param.name)) and who.helpless:
        hint = Text.assemble((" HELPLESS ", "now"), " ", hint)
    return Field(
        param.name,
        label_of(param),
        _takes(param),
        as_text(value),
        hint,
        ["", *choices] if optional else choices,
        lists=not words and bool(choices) and not param.is_people,
        rare=param.rare and not value,
        spelled=param.name == "effect",
    )
