"""The form that starts the players' page, and the modal that shows its address."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar
from urllib.parse import urlsplit

from rich.text import Text
from textual.binding import Binding, BindingType

from tracker.model import keys
from tracker.tui.base_screen import BaseScreen
from tracker.tui.forms.form import Field, FieldType, SimpleForm, checkbox
from tracker.tui.modals.text import ScrollingModal
from tracker.tui.players_page import PlayersPage
from tracker.views import lines
from tracker.web import address

TITLE = "The players' view, in a browser"
HERE, NETWORK = "this computer", "the local network"
_ROWS_AROUND_CODE = 5


def show(screen: BaseScreen, page: PlayersPage) -> None:
    page.new_problem()
    if page.is_running:
        _show_address(screen, page, page.wait_for_start)
    else:
        _ask_for_settings(screen, page)


def _show_address(screen: BaseScreen, page: PlayersPage, start: Callable[[], None]) -> None:
    screen.open(AddressModal(page, start), lambda _: _ask_for_settings(screen, page))


def _ask_for_settings(screen: BaseScreen, page: PlayersPage) -> None:
    open_to, hint = NETWORK if page.settings.lan else HERE, "→ for phones or a television"
    fields = [
        Field("who", "Open to", FieldType.CHOICE, open_to, hint, (HERE, NETWORK)),
        Field("port", "Port", FieldType.NUMBER, str(page.settings.port)),
        checkbox("totals", "Totals", page.settings.totals, "players may send them from phones"),
        checkbox("new", "New address", hint="shuts out whoever has the old one"),
    ]

    def submit(values: dict[str, str]) -> None:
        port = keys.number(0, 65_535)(values["port"])
        lan, totals = values["who"] == NETWORK, bool(values["totals"])
        wanted = page.settings._replace(port=port, lan=lan, totals=totals)
        _show_address(screen, page, partial(page.start, wanted, bool(values["new"])))

    note = page.problem or "A page with no secrets. It follows what you have open."
    screen.open_form(SimpleForm(TITLE, fields, "start", note), submit)


class AddressModal(ScrollingModal[bool]):
    """Its result is True if the GM wants to change the settings."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "next_address"),
        Binding("c", "change"),
        Binding("s", "stop"),
    ]

    def __init__(self, page: PlayersPage, start: Callable[[], None]) -> None:
        super().__init__(TITLE)
        self._page, self._start = page, start

    def draw(self, width: int) -> list[Text]:
        job, url = self.jobs.run("start", lambda _: [self._start()]), self._page.url
        if problem := job.refusal or (job.done and not url and self._page.problem):
            old = [Text(), Text.assemble("It goes on at ", (url, "accent bold"))] if url else []
            return [*lines.wrap(Text.styled(f"✕ {problem}", "bad bold"), width, 2), *old]
        if not job.done or not url:
            return [Text.styled("Starting…", "dim")]
        top, advice = Text.styled(url, "accent bold"), Text(self._advice(url))
        code = [Text.styled(row, "qr") for row in address.qr_code(url)]
        # A code that is cut off cannot be scanned, so it is shown whole or not at all.
        if len(code) >= self.app.size.height - _ROWS_AROUND_CODE or code[0].cell_len > width:
            advice.append(" A larger window shows a QR code.", "dim")
            return [top, Text(), *lines.wrap(advice, width)]
        if (room := width - code[0].cell_len - 3) < width // 4:
            return [top, *code, *lines.wrap(advice, width)]
        beside = [Text(), *lines.wrap(advice, room), *[Text()] * len(code)]
        return [
            top,
            *(Text.assemble(row, "   ", it) for row, it in zip(code, beside, strict=False)),
        ]

    def _advice(self, url: str) -> str:
        hosts, host = address.local_addresses(), urlsplit(url).hostname or ""
        if not self._page.settings.lan:
            text = "Open it on this computer, for a video call or a screen. For phones, press c."
        elif host not in hosts:
            text = "This computer is on no network. Join the players' Wi-Fi, and look here again."
        else:
            other = "press a for another of this computer's addresses, or " * (len(hosts) > 1)
            text = (
                f"Anyone on this network ({hosts[host]}) can scan the code, or type the address. "
                f"If it does not open, {other}let Python through the firewall."
            )
        if self._page.settings.totals:
            text += " Players can take a character, and send totals."
        return f"{text} It will start with the app, until you stop it."

    def _hosts(self) -> list[str]:
        return list(address.local_addresses()) if self._page.settings.lan else []

    def key_hints(self) -> Text:
        if not self._page.url:
            return lines.hints(("c", "change"), ("Esc", "close"))
        another = [("a", "another address")] if len(self._hosts()) > 1 else []
        return lines.hints(("Esc", "keep serving"), *another, ("c", "change"), ("s", "stop"))

    def action_next_address(self) -> None:
        if self._page.url and (hosts := self._hosts()):
            index = hosts.index(urlsplit(self._page.url).hostname or "")
            self._page.save(self._page.settings._replace(address=hosts[(index + 1) % len(hosts)]))

    def action_change(self) -> None:
        self.close(True)

    def action_stop(self) -> None:
        self.close()
        self._page.stop()
        self._page.save(self._page.settings._replace(serve=False))
