"""Fields for the rolls that players call out, and the checks on what is typed into them."""

import re
from collections.abc import Sequence
from itertools import groupby

from attrs import frozen
from rich.text import Text

from tracker.model.dice.pool import Roll, read_roll, split_rolls, terms_of_total
from tracker.model.dice.rolls import Call, RollSlot
from tracker.model.refusal import Refusal
from tracker.model.text import with_count
from tracker.tui.forms.form import Field, FieldType, Form, Result
from tracker.views.gm import chances


def roll_field_name(slot: RollSlot) -> str:
    return f"{slot[0]}/{slot[1]}"


@frozen
class RollLine:
    """What one field for rolls stands for."""

    calls: Sequence[Call]  # the typed totals answer these in order
    asked: bool = False  # they are a player's
    owed: bool = False  # and the command needs them, given what has been typed so far
    several: bool = False  # it takes a total for each attack of a series

    def call_for(self, index: int) -> Call:
        return self.calls[min(index, len(self.calls) - 1)]


def _dice_hint(line: RollLine) -> Text:
    """Return the dice to roll, such as "1 roll of 4d6 · Soldier; then 2 rolls of 5d6…"."""
    runs = [(dice, len([*same])) for dice, same in groupby(map(chances.describe_dice, line.calls))]
    parts = []
    for described, count in runs:
        dice, separator, reasons = described.partition(" · ")
        noun = "choice" if line.calls[0].choice else "roll"
        times = f"{with_count(count, noun)} of " if line.calls[1:] else ""
        role = "player" if line.asked else "bold"
        parts.append(Text.assemble((times + dice, role), (separator + reasons, "dim")))
    return Text("; then ").join(parts)


def roll_field(name: str, label: str, line: RollLine, value: str, rolled: Roll | None) -> Field:
    """`rolled` is the result, if the tracker has made this roll already."""
    hint, first = _dice_hint(line), line.calls[0]
    if rolled:
        placeholder = f"rolled {rolled.total}"
        hint = Text.assemble((f" {rolled.total} ", "now"), (f" {rolled}", "bold"))
    elif first.choice:
        placeholder = first.default
    elif line.owed:
        one = "their die" if first.pool.thrown == 1 and not first.pool.plus else "their total"
        placeholder = f"their {len(line.calls)} totals" if line.calls[1:] else one
    else:
        placeholder = "if it hits" if first.later else "tracker rolls"
    return Field(
        name,
        label,
        FieldType.NUMBER,
        value,
        hint,
        placeholder=placeholder,
        wrap_hint=True,
        wanted=line.owed and len(split_rolls(value)) < len(line.calls),
        validate=lambda text: [read_roll(roll) for roll in split_rolls(text) if roll],
    )


class RollForm(Form[Result]):
    """A form that asks for confirmation when a typed roll is implausible."""

    force = False  # the GM overrides the rules
    _confirmed: frozenset[object] = frozenset()  # what the GM has been asked about already

    def check_rolls(self, name: str, line: RollLine, expected: Sequence[Call] = ()) -> None:
        """Raise a Refusal, with the focus on the field, if its totals need the GM's attention.

        That is so if one cannot be read or calls for an extra die. It is also so, the first time,
        if one is implausible or not needed, or if its dice are no longer the `expected` ones.
        """
        try:
            rolls = split_rolls(self.text(name))
            if rolls[1:] and not (line.several or line.calls[1:]):
                raise Refusal("Type one total, or faces with commas: 6,5,3.")
            if line.calls[1:] and re.search(r"[0-9]{2},|,[0-9]{2}", self.text(name)):
                raise Refusal("Put spaces between totals. Commas are for the faces of one roll.")
            for index, (was, now) in enumerate(zip(expected, line.calls, strict=False)):
                if was.pool.instruction != now.pool.instruction and not now.choice:
                    self._check_changed_dice(name, now, rolls, index)
                    break
            for index in range(len(rolls)):
                self._check_total(name, line.call_for(index), rolls, index)
            if line.owed and len(rolls) > len(line.calls):
                needed = f"This needs {with_count(len(line.calls), 'total')}, not {len(rolls)}"
                self._ask_once((name, *rolls), f"{needed}. Press Enter to leave the rest out.")
        except Refusal:
            if self.focus != name:
                self.go_to(name)
            raise

    def _ask_once(self, subject: object, question: str) -> None:
        if subject not in self._confirmed:
            self._confirmed |= {subject}
            raise Refusal(question)

    def select_totals(self, name: str, rolls: list[str], first: int, stop: int) -> None:
        """Focus a field, with some of its totals selected so that typing replaces them."""
        separator = "/" if "/" in self.text(name) else " "
        self.set(name, separator.join(rolls))
        self.go_to(name)
        end = len(separator.join(rolls[:stop]))
        self.cursor = end - len(separator.join(rolls[first:stop])), end

    def _check_changed_dice(self, name: str, call: Call, rolls: list[str], index: int) -> None:
        """A wound changes a player's dice, so the totals that they called in advance are stale."""
        if (name, index) in self._confirmed:
            return
        self._confirmed |= {(name, index)}
        if rolls[index:]:
            self.select_totals(name, rolls, index, len(rolls))
            raise Refusal(
                f"After {' '.join(rolls[:index]) or 'that'}, the dice are "
                f"{chances.describe_dice(call)}. Type the rest again, or press Enter to keep them."
            )

    def _check_total(self, name: str, call: Call, rolls: list[str], index: int) -> None:
        text = rolls[index]
        if not text or (roll := call.pool.read(read_roll(text))).faces:
            return
        if call.choice and roll.total > call.pool.highest and not self.force:
            self.select_totals(name, rolls, index, index + 1)
            raise Refusal(f"The most is {call.pool.highest}, not {roll.total}. Type that or less.")
        if call.choice or text.endswith("+"):
            return
        if request := call.pool.unfinished(roll.total):
            # Leave the cursor after a "+", ready for the extra die. A space after it would join
            # this total to the next, so those are kept apart with slashes.
            rolls[index] += "+"
            self.typed[name] = ("/" if rolls[index + 1 :] or "" in rolls else " ").join(rolls)
            self.select_totals(name, rolls, index + 1, index + 1)
            raise Refusal(f"{request}, or press Enter to keep {roll.total}.")
        warning = call.pool.warning_for_sum(terms_of_total(text))
        if warning and (name, text) not in self._confirmed:
            self.select_totals(name, rolls, index, index + 1)
            plus = call.pool.plus
            wanted = f"the total, with its {plus:+}" if plus else "what the dice show"
            self._ask_once((name, text), f"{warning}. Type {wanted}, or press Enter to keep it.")
