"""What the GM is asked about the players' phones: offered attacks, and seats."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from tracker.model.command import Command
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal
from tracker.tui.base_screen import BaseScreen
from tracker.tui.jobs import Jobs
from tracker.tui.modals.choice import Choice
from tracker.tui.phones.seats import Phone, Standing

if TYPE_CHECKING:
    from tracker.tui.forms.rehearsal import FormContext
    from tracker.tui.phones.table import Phones


def _phones(screen: BaseScreen) -> "Phones":
    if not screen.tracker.phones:
        raise Refusal(
            "Phones are off. In the palette, tick Totals in “Players' view in a browser”."
        )
    screen.tracker.phones.catch_up()
    return screen.tracker.phones


def _first_waiting(phones: "Phones") -> Phone:
    if not (waiting := phones.seats.with_standing(Standing.WAITING)):
        raise Refusal("No phone is waiting for an answer.")
    return waiting[0]


def _wants(phone: Phone) -> str:
    return f"A phone wants {phone.name}'s seat"


def request(phones: "Phones | None", fight: Fight) -> str:
    """Return what a phone is waiting for the GM to answer, or ""."""
    if phones and (offer := phones.offer):
        hero, target = (fight.present_or_departed(it) for it in (offer.aim.hero, offer.aim.target))
        if hero and target:
            return f"{hero.name} sent {offer.total} at {target.name}, {offer.aim.weapon}"
    waiting = phones.seats.with_standing(Standing.WAITING) if phones else []
    return _wants(waiting[0]) if waiting else ""


def accept(screen: BaseScreen, context: "FormContext", do: Callable[[Command], object]) -> None:
    """Open the attack form with the offer in it, or else ask about a seat."""
    from tracker.tui.forms.attack import AttackForm
    from tracker.tui.forms.rolls import roll_field_name

    phones, fight = _phones(screen), context.fight
    if not (offer := phones.offer):
        _ask_about(screen, phones, _first_waiting(phones))
        return
    aim = offer.aim
    if aim.target not in fight.combatants:
        raise Refusal("That target has left the fight. Decline the attack.")
    line = context.line_of(aim.call) or roll_field_name(aim.call.slot)
    given = {"attacker": fight[aim.hero].name, "target": fight[aim.target].name}
    given |= {"weapon": aim.weapon, line: offer.total}
    form = AttackForm(context, context.play.verbs["attack"], given)
    form.receive({line: offer.total})

    def notes(jobs: Jobs) -> list[Text]:
        """The phone's dice leave out secret conditions, and whatever the GM has changed here."""
        told = aim.call.pool
        if line in form.lines and form.lines[line].calls[0].pool != told:
            warning = f"The phone was told to roll {told.instruction}."
            return [Text.styled(warning, "warn bold"), *form.notes(jobs)]
        return form.notes(jobs)

    def submit(command: Command) -> None:
        is_same = command.who("target") == aim.target and command.text("weapon") == aim.weapon
        phones.accept_offer(is_same and form.is_as_sent(line))
        do(command)

    screen.open_form(form, submit, notes)


def decline(screen: BaseScreen) -> None:
    phones = _phones(screen)
    if phones.offer:
        phones.answer_offer("Declined", "bad")
    else:
        phones.seats.refuse(_first_waiting(phones))
    screen.say("Declined. The phone has been told.")


def _ask_about(screen: BaseScreen, phones: "Phones", phone: Phone) -> None:
    choices = [
        Choice("Give it the seat", partial(phones.seats.allow, phone), key="y"),
        Choice("Refuse", partial(phones.seats.refuse, phone), key="n"),
    ]
    screen.ask(_wants(phone), choices, "Any phone that has it now would lose it.")


def show_seats(screen: BaseScreen) -> None:
    phones = _phones(screen)
    choices = [
        Choice(_wants(it), partial(_ask_about, screen, phones, it))
        for it in phones.seats.with_standing(Standing.WAITING)
    ]
    choices += [
        Choice(f"Free {it.name}'s seat", partial(phones.seats.refuse, it))
        for it in phones.seats.with_standing(Standing.SEATED)
    ]
    if not choices:
        raise Refusal("No phone has a seat. A player takes one under “I play”, on the page.")
    screen.ask("Players' phones", [*choices, Choice("Change nothing")])
