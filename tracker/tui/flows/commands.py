"""The questions that come between giving a command and doing it."""

from collections.abc import Callable
from functools import partial

from tracker.engine.play import CommandProcessor, PendingStep
from tracker.model.command import Command
from tracker.model.dice.rolls import RollSlot
from tracker.model.text import join_words
from tracker.tui.base_screen import BaseScreen
from tracker.tui.forms.owed_rolls import OwedRoll, OwedRollForm, RollCollector
from tracker.tui.modals.choice import Choice

OnCommand = Callable[[Command], object]


def collect_rolls(
    screen: BaseScreen,
    play: CommandProcessor,
    command: Command,
    skipped: frozenset[RollSlot],
    then: OnCommand,
) -> None:
    """Ask for each roll that a player owes, and give `then` the command with those rolls."""
    collector = RollCollector(play, command, skipped)

    def play_on() -> None:
        screen.run_with_progress(play.verbs[command.verb].title, collector.next_owed, ask)

    def ask(owed: OwedRoll | None) -> None:
        if owed:
            screen.open_form(OwedRollForm(owed), partial(answer, owed))
        else:
            then(collector.command)

    def answer(owed: OwedRoll, totals: list[str]) -> None:
        collector.answer(owed.call, totals)
        play_on()

    play_on()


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
    names += [f"{who.name} (down to {who.life:,})" for who in step.breaking]
    without = command.keeping_back(who.id for who in (*step.arriving, *step.breaking))
    choices = [
        Choice(yes, partial(go_on, command), key="y"),
        Choice(no, partial(retry, without), key="o"),
    ]
    screen.ask(title, choices, join_words(names))
