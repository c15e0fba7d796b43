"""The questions that come between giving a command and doing it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from tracker.engine.play import PendingStep
from tracker.model.command import Command
from tracker.model.text import join_words, series_name
from tracker.tui.base_screen import BaseScreen
from tracker.tui.modals.choice import Choice

OnCommand = Callable[[Command], object]


def confirm_arrivals_and_breaks(
    screen: BaseScreen, command: Command, go_on: OnCommand, retry: OnCommand, step: PendingStep
) -> None:
    """Ask before reinforcements arrive or a group breaks. If the GM says no, `retry` gets the
    command changed so that they do not."""
    if step.arriving:
        title, yes, no = "Due now", "Bring them in", "Not yet: ask again next round"
    elif step.breaking:
        title, yes, no = "At the breaking point", "They flee", "They fight on to the end"
    else:
        go_on(command)
        return
    names = [who.name for who in step.arriving]
    copies = Counter(series_name(who.name) for who in step.breaking if not who.breaks_at)
    left = [(who.name, who.life) for who in step.breaking if who.breaks_at]
    names += [f"{name} (down to {number:,})" for name, number in (*left, *copies.items())]
    without = command.keeping_back(who.id for who in (*step.arriving, *step.breaking))
    choices = [
        Choice(yes, partial(go_on, command), key="y"),
        Choice(no, partial(retry, without), key="o"),
    ]
    screen.ask(title, choices, join_words(names))
