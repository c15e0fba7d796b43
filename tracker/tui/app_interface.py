"""What screens and modals can ask of the app. They cannot import it, because it imports them."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from textual.geometry import Offset

from tracker.storage.save_reader import LoadedFight
from tracker.storage.session import Session
from tracker.storage.settings import Settings

if TYPE_CHECKING:
    from tracker.tui.phones.table import Phones


class AppInterface(Protocol):
    settings: Settings

    @property
    def phones(self) -> "Phones | None":
        """The players' phones, while they may send totals."""

    def handling_input(self) -> AbstractContextManager[None]: ...

    def redraw(self) -> None: ...

    def load_modal_styles(self) -> None: ...

    def combatant_at(self, offset: Offset) -> int: ...

    def save_setting(self, name: str, value: str | bool, table: str = "") -> None: ...

    def update_players(self) -> None: ...

    def show_start(self) -> None: ...

    def show_session(self, session: Session, message: str = "") -> None: ...

    def show_builder(self, session: Session, origin: Path | None) -> None: ...

    def show_campaign(self, folder: Path, select: Path | None = None) -> None: ...

    def show_preparing(self, folder: Path, path: Path) -> None: ...

    def show_replay(self, saved: LoadedFight) -> None: ...
