"""The question at the end of a campaign's fight in which someone has changed sides."""

from collections.abc import Callable

from tracker.commands.parser.binding import YES
from tracker.model.command import Command
from tracker.model.history import History
from tracker.rules import cast_members
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.host import Host
from tracker.views.gm import roster


def ask(page: Host, history: History, end: Callable[[Command], object]) -> None:
    """`end` gets the command that ends the fight: at once, if nobody has changed sides."""
    if not (turned := cast_members.changed_sides(history)):
        end(Command("end"))
        return

    def go(ticks: dict[str, str]) -> None:
        differ = [who for who in turned if bool(ticks[str(who.id)]) != who.with_the_party]
        people = {
            "stay": tuple(who.id for who in differ if not who.with_the_party),
            "leave": tuple(who.id for who in differ if who.with_the_party),
        }
        end(Command("end", {name: those for name, those in people.items() if those}))

    fields = [
        Field(
            str(who.id),
            who.name,
            Takes.TICK,
            YES if who.with_the_party else "",
            f"{roster.figures(who)} {who.state}, now with {who.side}",
        )
        for who in turned
    ]
    text = "These have changed sides. Whoever is ticked comes to the next fight with the party."
    page.open(Simple(page, "Who stays with the party?", fields, go, "end the fight", text))
