"""Joins the phones to the running app: it lets their messages in, and sends their views out."""

from collections import deque
from collections.abc import Callable

from tracker.model import limits
from tracker.storage.session import Session
from tracker.storage.settings import PageSettings
from tracker.tui.forms.command import CommandForm
from tracker.tui.phones.seats import Standing
from tracker.tui.phones.table import Phones
from tracker.tui.players_page import PlayersPage
from tracker.tui.terminal.app import TerminalApp
from tracker.web.messages import Message

_SECONDS_BEFORE_VIEWS = 0.02  # so that the GM's key is painted first


class PhoneLink:
    def __init__(
        self, app: TerminalApp, settings: PageSettings, redraw: Callable[[], object]
    ) -> None:
        """`redraw` must call `follow`."""
        self._app, self._redraw = app, redraw
        self.page = PlayersPage(settings, self._queue)
        self.phones: Phones | None = None  # while the page takes totals
        self._inbox: deque[Message] = deque(maxlen=limits.ALL_PHONE_MESSAGES)
        self._is_reading = self._is_sending = False

    def _queue(self, message: Message) -> None:
        """Called in another thread. The messages wait in line with the keys, so that one never
        lands between a key and its effect."""
        self._inbox.append(message)
        if not self._is_reading:
            self._is_reading = True
            self._app.call_later(self._app.type_ahead.add, self._read)

    def _read(self) -> None:
        self._is_reading = False
        while self._inbox:
            message = self._inbox.popleft()
            if self.phones:
                self.phones.receive(message)
        self._redraw()

    def follow(self, session: Session | None, form: object) -> None:
        self.phones = (self.phones or Phones()) if self.page.takes_totals else None
        if self.phones:
            self.phones.follow(session, form if isinstance(form, CommandForm) else None)
            if not self._is_sending:
                self._is_sending = True
                self._app.set_timer(_SECONDS_BEFORE_VIEWS, self._send_views)

    def _send_views(self) -> None:
        self._is_sending = False
        if phones := self.phones:
            before = phones.offer, phones.seats.with_standing(Standing.WAITING)
            self.page.show_on_phones(phones.views())
            if before != (phones.offer, phones.seats.with_standing(Standing.WAITING)):
                self._redraw()
