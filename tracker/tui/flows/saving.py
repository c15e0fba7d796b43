"""Saving a fight in another file, and asking before the GM leaves one that is not saved."""

from collections.abc import Callable
from pathlib import Path

from tracker.storage import files, locations
from tracker.storage.session import Session
from tracker.tui.base_screen import BaseScreen
from tracker.tui.flows import file_names
from tracker.tui.modals.choice import Choice


def save_as(screen: BaseScreen, session: Session, then: Callable[[], object]) -> None:
    def save(path: Path) -> None:
        session.save_as(path)
        if session.path == files.real_path(path):
            screen.tracker.update_players()
            screen.say(f"The fight is now saved in {path}.")
        else:
            screen.say(f"A copy is in {path}. Play goes on in the campaign.")
        then()

    default = locations.unused_path(locations.folder("saves"), session.fight.title)
    file_names.ask_for_path(screen, "Save as", default, save)


def when_saved(
    screen: BaseScreen,
    session: Session,
    leave: Callable[[], object],
    save_elsewhere: Callable[[], object],
) -> None:
    """Call `leave` at once if everything is saved, and otherwise ask the GM first."""
    session.save_if_due()
    if session.save_error:
        session.save()
    if not session.save_error:
        leave()
        return

    def leave_anyway() -> None:
        session.discard_fallback_save()
        leave()

    choices = [
        Choice("Save it somewhere else", save_elsewhere, key="s"),
        Choice("Leave, and lose what is not saved", leave_anyway, key="l"),
    ]
    screen.ask("Not saved", choices, session.save_error)
