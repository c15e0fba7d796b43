"""A dialog and the screen that holds it, as each knows the other."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

from attrs import field, frozen
from rich.text import Text
from textual.app import App
from textual.geometry import Size
from textual.message import Message

from tracker.model.combatant import NOBODY, Combatant
from tracker.model.command import Command
from tracker.model.refusal import Refusal
from tracker.model.text import one_line
from tracker.model.verb import Said
from tracker.storage.session import Session
from tracker.views import lines
from tracker.views.lines import hints


class Host(Protocol):
    """A screen, as its dialogs see it."""

    dialogs: list["Dialog"]

    @property
    def app(self) -> App[Any]: ...

    @property
    def size(self) -> Size: ...

    def post_message(self, message: Message) -> bool: ...

    def open(self, dialog: "Dialog") -> None: ...

    def search(self, title: str, choices: Sequence["Choice"]) -> None: ...

    def attempt(self, act: Callable[[], object]) -> None: ...


class PlayHost(Host, Protocol):
    """A screen on which commands are given."""

    session: Session
    typed_lines: list[str]
    unfinished: dict[str, dict[str, Said]]  # what Esc left in a long form, by verb

    def selected(self) -> Combatant | None: ...

    def do(self, command: Command) -> None: ...

    def worded(self, refusal: Refusal, override: str) -> str: ...


@frozen
class Choice:
    title: str
    run: Callable[[], object]
    detail: str = ""
    key: str = ""


BoxKind = Literal["line", "lines", "tick"]
Caret = int | Literal["all", "end"] | None


@frozen
class Box:
    """Where a field's widget goes among a dialog's lines, and what it holds."""

    name: str
    x: int
    y: int
    cells: int
    text: str
    placeholder: str = ""
    kind: BoxKind = "line"
    rows: int = 1


@frozen
class Contents:
    """From the top: lines that scroll, with a box to type in among them; a list; and notes."""

    lines: list[Text]
    box: Box | None = None
    choices: Sequence[Text] = ()
    notes: list[Text] = field(factory=list)


class Dialog:
    """What a dialog holds and does. `DialogView` has its widgets."""

    title = ""
    override = "add `force`"  # how a rule's refusal is overridden here
    cells = 78  # the width that it would like
    low = False  # across the foot of the screen, which leaves the order in view

    def __init__(self, page: Host) -> None:
        self.page = page
        self.fault = ""  # a refusal, shown until the next key
        self.focus = ""  # the box that takes the typing
        self.caret: Caret = None  # where its cursor is to go, once
        self.index = 0  # in its list
        self.target = NOBODY  # whom it is aimed at, for the board to show

    def contents(self, cells: int) -> Contents:
        raise NotImplementedError

    def foot(self) -> Text:
        return hints(("Esc", "close"))

    def spells(self, key: str) -> bool:
        """Whether a letter would be taken as text, and so stays in its own alphabet."""
        return bool(self.focus)

    def passes(self, key: str) -> str:
        """The key that its box or its scrollbar should get, if the dialog has no use for this."""
        return ""

    def press(self, key: str) -> None:
        """Any other key but Esc, which closes every dialog."""

    def edited(self, text: str) -> None:
        """What the box with the focus now holds."""

    def pastes(self, text: str) -> str:
        """What of a paste goes into that box."""
        return one_line(text) if self.focus else ""

    def click(self, x: int, y: int) -> None:
        """A click on its lines."""

    def choose(self, index: int) -> None:
        """One of its list."""

    def pick(self, who: Combatant) -> None:
        """A click on someone's row, behind the dialog."""

    def close(self) -> None:
        self.page.dialogs = [each for each in self.page.dialogs if each is not self]

    def worded(self, text: str) -> str:
        return text

    def fault_lines(self, cells: int) -> list[Text]:
        words = f"✕ {self.worded(self.fault)}"
        return lines.wrap(Text.styled(words, "bad bold"), cells, 2)[:6] if self.fault else []
