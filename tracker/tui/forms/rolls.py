"""Fields for the rolls that players call out, and the checks on what is typed into them."""

from rich.text import Text

from tracker.model.dice.pool import Roll, read_roll, split_rolls, terms_of_total
from tracker.model.dice.rolls import Call, RollSlot
from tracker.model.refusal import Refusal
from tracker.tui.forms.form import Field, FieldType, Form, Result
from tracker.views.gm import chances


def roll_field_name(slot: RollSlot) -> str:
    return f"{slot[0]}/{slot[1]}"


def roll_field(name: str, label: str, call: Call, value: str, rolled: Roll | None = None) -> Field:
    """Return the field for one roll. `rolled` is its result if the tracker has rolled it."""
    dice, separator, reasons = chances.describe_dice(call).partition(" · ")
    hint = Text.assemble(
        (dice, "player" if call.needs_player else "bold"), (separator + reasons, "dim")
    )
    if rolled:
        placeholder = f"rolled {rolled.total}"
        hint = Text.assemble((f" {rolled.total} ", "now"), (f" {rolled}", "bold"))
    elif call.choice:
        placeholder = call.default
    elif call.later:
        placeholder = "if it hits"
    else:
        placeholder = "their roll" if call.needs_player else "tracker rolls"
    return Field(
        name,
        label,
        FieldType.NUMBER,
        value,
        hint,
        placeholder=placeholder,
        wrap_hint=True,
        validate=lambda text: [read_roll(roll) for roll in split_rolls(text) if roll],
    )


class RollForm(Form[Result]):
    """A form that asks for confirmation when a typed roll is implausible."""

    _confirmed: frozenset[tuple[str, str]] = frozenset()  # fields and totals asked about already

    def check_roll(self, name: str, call: Call, several: bool = False) -> None:
        """Raise a Refusal, with the focus on the field, if its roll needs the GM's attention.

        That is so if it cannot be read, if it calls for an extra die, or the first time that an
        implausible total is submitted. `several` allows one total for each of several attacks.
        """
        try:
            rolls = split_rolls(self.text(name))
            if len(rolls) > 1 and not several:
                raise Refusal("Type one total, or faces with commas: 6,5,3.")
            for index in range(len(rolls)):
                self._check_total(name, call, rolls, index)
        except Refusal:
            if self.focus != name:
                self.go_to(name)
            raise

    def _check_total(self, name: str, call: Call, rolls: list[str], index: int) -> None:
        text = rolls[index]
        if not text or (roll := call.pool.read(read_roll(text))).faces:
            return
        if call.choice or text.endswith("+"):
            return
        if request := call.pool.unfinished(roll.total):
            # Leave the cursor after a "+", ready for the extra die.
            rolls[index] += "+"
            separator = " " if all(rolls) and index + 1 == len(rolls) else "/"
            self.go_to(name)
            self.set(name, separator.join(rolls))
            self.cursor = len(separator.join(rolls[: index + 1]))
            raise Refusal(f"{request}, or press Enter to keep {roll.total}.")
        warning = call.pool.warning_for_sum(terms_of_total(text))
        if warning and (name, text) not in self._confirmed:
            self._confirmed |= {(name, text)}
            self.go_to(name)
            raise Refusal(f"{warning}. Type it again, or press Enter to keep it.")
