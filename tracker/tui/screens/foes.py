"""Setting up the opposition: the library of foes, hazards and morale."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol

from tracker.commands.parser.binding import YES
from tracker.model.combatant import Combatant
from tracker.model.fight import Fight
from tracker.model.refusal import Faults
from tracker.model.text import series_name
from tracker.storage import library
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.dialogs.picker import Question
from tracker.tui.dialogs.reader import faults_reader
from tracker.tui.host import Choice
from tracker.tui.page import Page


class Give(Protocol):
    """Gives a command its keys, and the name of whom it is about."""

    def __call__(self, pairs: Mapping[str, str], *, name: str) -> None: ...


def _size(foe: Mapping[str, object]) -> str:
    if "count" in foe:
        return f"group of {foe['count']}"
    return f"{foe['hp']} hp" if "hp" in foe else "named"


def choose(page: Page, fight: Fight, add: Callable[[Mapping[str, str]], object]) -> None:
    def choice(foe: Mapping[str, object]) -> Choice:
        name, notes = str(foe["name"]), " ".join(str(foe.get("notes", "")).split())
        return Choice(name, partial(add, {"name": name, "from": name}), f"{_size(foe):<12}{notes}")

    faults = Faults()
    choices = [choice(foe) for foe in library.foes(fight.system.name, faults)]
    if faults.found:
        skipped = faults_reader(
            page, "Some of your library was skipped", tuple(faults.found), "warn"
        )
        choices.insert(0, Choice(f"! {skipped.title}", partial(page.open, skipped), "see why"))
    page.search("Library", choices)


def keep(page: Page, fight: Fight, who: Combatant) -> None:
    def write(replacing: Path | None) -> None:
        page.say(f"{library.keep(fight, who, replacing)} is now in your library.")

    if not (old := library.file_of(fight.system.name, who)):
        write(None)
        return
    choices = [
        Choice("Replace it", partial(write, old), "a backup is kept", "r"),
        Choice("Keep both", partial(write, None), key="b"),
    ]
    text = f"Your library has {series_name(who.name)} already."
    page.open(Question(page, "Save to the library", choices, text))


def ask_hazard(page: Page, give: Give) -> None:
    def add(given: dict[str, str]) -> None:
        name = given.pop("name")
        keys = {key: text for key, text in given.items() if text}
        give({"hazard": YES, **keys}, name=name)

    fields = [
        Field("name", "Name", value="Flood"),
        Field("notes", "Notes", hint="what it does, shown to you on its turn"),
        Field("arrives", "Arrives", Takes.DIGITS, hint="in this round; empty: it is here"),
    ]
    text = "It has a turn of its own, on which you deal its damage or leave a condition."
    page.open(Simple(page, "Add a hazard", fields, add, text=text))


def ask_morale(page: Page, who: Combatant, give: Give) -> None:
    left = f"{'standing' if who.count else 'hit points'} or fewer, of {who.life:,}; 0: never"
    point = Field("breaks_at", "Breaks at", Takes.DIGITS, str(who.breaks_at or who.life // 2), left)
    text = "When a blow brings them to this, you are asked whether they flee."
    page.open(Simple(page, f"Morale: {who.name}", [point], partial(give, name=who.name), text=text))
