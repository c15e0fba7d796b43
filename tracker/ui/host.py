"""What dialogs and screens know of whatever holds them, so that imports point one way."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from textual.app import App
from textual.geometry import Size
from textual.message import Message

from tracker.core.fight.combatant import Combatant
from tracker.core.fight.command import Command
from tracker.core.language.verb import Said
from tracker.core.refusal import Refusal
from tracker.storage.save_reader import Saved
from tracker.storage.session import Session
from tracker.ui.widgets.panel import hints
from tracker.views import lines
from tracker.views.lines import Line


class Host(Protocol):
    """A screen, as its dialogs see it."""

    dialogs: list["Dialog"]
    last_key: float

    @property
    def app(self) -> App[Any]: ...

    @property
    def size(self) -> Size: ...

    def post_message(self, message: Message) -> bool: ...

    def open(self, dialog: "Dialog") -> None: ...

    def attempt(self, act: Callable[[], object]) -> None: ...


class PlayHost(Host, Protocol):
    """A screen on which commands are given."""

    session: Session
    typed_lines: list[str]
    unfinished: dict[str, dict[str, Said]]  # what Esc left in a long form, by verb

    def selected(self) -> Combatant | None: ...

    def do(self, command: Command) -> None: ...

    def worded(self, refusal: Refusal, override: str) -> str: ...


class Navigator(Protocol):
    """The app, as its screens see it."""

    def show_start(self) -> None: ...

    def show_fight(self, session: Session) -> None: ...

    def show_builder(self, session: Session, origin: Path | None) -> None: ...

    def show_replay(self, saved: Saved) -> None: ...

    def back(self) -> None: ...

    def switch_theme(self) -> None: ...


class Dialog:
    title = ""
    override = "add `force`"  # how a rule's refusal is overridden here
    cells = 78  # the width that it would like
    low = False  # across the foot of the screen, which leaves the order in view

    def __init__(self, page: Host) -> None:
        self.page = page
        self.fault = ""  # a refusal, shown until the next key

    def body(self, cells: int, rows: int) -> list[Line]:
        """At most so many rows."""
        raise NotImplementedError

    def foot(self) -> Line:
        return hints(("Esc", "close"))

    def spells(self, key: str) -> bool:
        """Whether a letter would be taken as text, and so stays in its own alphabet."""
        return False

    def press(self, key: str) -> None:
        """Any key but Esc, which closes every dialog."""

    def paste(self, text: str) -> None:
        pass

    def click(self, x: int, y: int) -> None:
        pass

    def pick(self, who: Combatant) -> None:
        """A click on someone's row, behind the dialog."""

    def wheel(self, step: int) -> None:
        self.press("down" if step > 0 else "up")

    def close(self) -> None:
        self.page.dialogs = [each for each in self.page.dialogs if each is not self]

    def fault_lines(self, cells: int) -> list[Line]:
        return lines.wrap([(f"✕ {self.fault}", "bad bold")], cells, 2)[:6] if self.fault else []
