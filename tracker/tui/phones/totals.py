"""The totals that phones have sent, and how they get into the GM's form.

Each roll that is owed has an id, which stands for this state of the fight, this command, this place
in a line, and these dice. A total is kept under its roll's id, and a line's text is made from what
is kept. So a total that comes twice counts once, and one from before an undo fits nowhere.
"""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from tracker.model.dice.pool import terms_of_total
from tracker.model.dice.rolls import Call
from tracker.rules import effects
from tracker.tui.forms.command import CommandForm
from tracker.tui.phones.seats import Query

_MAX_PASSES = 100  # a total can change the dice of later rolls, which may have totals too


def roll_id(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def query_for(roll: str, call: Call, total: str) -> Query | None:
    """Return what the GM's form would ask about a total, if anything."""
    terms, pool = terms_of_total(total), call.pool
    if call.choice:
        request, warning = "", f"The most is {pool.highest}" * (sum(terms) > pool.highest)
    else:
        request, warning = pool.unfinished(sum(terms)), pool.warning_for_sum(terms)
    doubt = request or warning
    return Query(roll, total, f"{doubt}.", bool(request)) if doubt else None


class OwedRoll(NamedTuple):
    id: str
    calls: Sequence[Call]  # its own, and then the rest of its line


class Totals:
    """The totals for one state of the fight. Make a new one when the fight changes."""

    def __init__(self) -> None:
        self._salt = secrets.token_hex()
        self.asked: dict[str, Call] = {}  # by the roll's id
        self.received: dict[str, str] = {}

    def _ids(self, form: CommandForm, name: str) -> list[str]:
        line, verb = form.lines.get(name), form.rehearsal.verb
        actors = form.command.those(verb.params[0].name) if verb.params else ()
        calls = enumerate(line.calls if line and line.owed else ())
        # A pool's first reason says what is being rolled, such as the trait.
        dice = ((at, it.pool.instruction, it.pool.reasons[:1]) for at, it in calls)
        return [roll_id(self._salt, verb.name, actors, name, each) for each in dice]

    def _open_lines(self, form: CommandForm) -> Iterator[str]:
        """Yield the lines that phones may fill: those that hold nothing of the GM's."""
        owed = (name for name, line in form.lines.items() if line.owed)
        for name in dict.fromkeys([*owed, *form.sent]):
            if name not in form.given and form.text(name).strip() == form.sent.get(name, ""):
                yield name

    def fill(self, form: CommandForm) -> None:
        """Bring a form up to date. If the GM has changed a line, its totals are forgotten."""
        for name in [it for it, text in form.sent.items() if form.text(it).strip() != text]:
            del form.sent[name]
            for id in self._ids(form, name):
                self.received.pop(id, None)
        if not (self.received or form.sent):
            return
        for _ in range(_MAX_PASSES):
            changed = {}
            for name in self._open_lines(form):
                ids = takewhile(self.received.__contains__, self._ids(form, name))
                if (text := " ".join(self.received[id] for id in ids)) != form.sent.get(name, ""):
                    changed[name] = text
            if not changed:
                return
            form.receive(changed)

    def of_hero(self, form: CommandForm, hero: int) -> tuple[OwedRoll | None, list[str]]:
        """Return the hero's next roll, and the ids of their totals in the form, oldest first.

        Rolls come in the order of play, so that a wound is known before the next defense.
        """
        owed, used = [], set()
        for name in self._open_lines(form):
            calls = form.lines[name].calls if form.field(name) else ()
            if calls and calls[0].by and calls[0].by.id == hero:
                ids = self._ids(form, name)
                done = len(list(takewhile(self.received.__contains__, ids)))
                used.update(ids[:done])
                call = calls[done] if ids[done:] else None
                if call and call.pool.highest and not effects.shows_a_secret(form.fight, call):
                    owed.append(OwedRoll(ids[done], calls[done:]))
        first = min(owed, key=lambda it: (it.calls[0].index, it.calls[0].later), default=None)
        return first, [id for id in self.received if id in used]
