"""The players' page, served for the app by a process of its own, so that it never delays a key."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from threading import Lock
from urllib.parse import urlsplit

from attrs import evolve
from rich.text import Text

from tracker.model import keys
from tracker.model.refusal import Refusal
from tracker.storage import settings
from tracker.storage.settings import PageSettings
from tracker.tui.dialogs.form import Field, Simple, Takes
from tracker.tui.dialogs.reader import Reader
from tracker.tui.host import Host
from tracker.tui.jobs import Job
from tracker.views import lines
from tracker.views.lines import hints
from tracker.web import address

TITLE = "The players' view, in a browser"
HERE, NETWORK = "this computer", "the local network"
STOPPED = "The players' page has stopped."
_ROWS_AROUND_A_DIALOG = 5


class _Server:
    """A `tracker serve` that is listening. Making one waits for that, or is refused."""

    def __init__(self, wanted: PageSettings, new_address: bool = False) -> None:
        options = ["--port", str(wanted.port), *["--lan"] * wanted.lan]
        options += ["--new-address"] * new_address
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tracker", "serve", "--until-input-ends", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,  # so that ctrl+z suspends only the app
        )
        assert self.process.stdout
        with self.process.stdout:
            self.url = self.process.stdout.readline().strip()
        if not self.url.startswith("http://"):
            self.stop()
            raise Refusal(self.url.removeprefix("tracker: ") or STOPPED)
        self.settings = evolve(wanted, serve=True, port=urlsplit(self.url).port or wanted.port)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class Serving:
    """It outlives a screen, and ends with the app."""

    def __init__(self, kept: PageSettings) -> None:
        self.settings = kept
        self.trouble = ""  # why it is not serving, though it should be
        self._told = ""
        self._server: _Server | None = None
        self._starting = Lock()

    @property
    def url(self) -> str:
        """With the address that the GM picked, if this computer still has it."""
        if not self._server or not self.settings.lan:
            return self._server.url if self._server else ""
        hosts = [*address.of_this_computer(), address.LOOPBACK]
        host = self.settings.address if self.settings.address in hosts else hosts[0]
        return address.at_host(self._server.url, host)

    def start(self, wanted: PageSettings, new_address: bool = False) -> None:
        """This waits, so call it in a thread. If it is refused, the old server goes on."""
        with self._starting:
            old = self._server
            if old and old.settings.port == wanted.port:
                self.stop()
            try:
                new = _Server(wanted, new_address)
            except Refusal:
                self._server = self._server or (old and _Server(old.settings))
                raise
            self.stop()
            self._server, self.trouble, self._told = new, "", ""
            self.keep(new.settings)

    def resume(self) -> None:
        """As the app starts."""
        try:
            self.start(self.settings)
        except Refusal as refusal:
            self.trouble = f"The players' page did not start. {refusal}"

    def keep(self, wanted: PageSettings) -> None:
        changed, self.settings = wanted != self.settings, wanted
        if changed:
            settings.keep_page(wanted)

    def new_trouble(self) -> str:
        """What the GM has not been told yet."""
        if (server := self._server) and server.process.poll() is not None:
            self._server, self.trouble = None, STOPPED
        told, self._told = self._told, self.trouble
        return "" if told == self.trouble else self.trouble

    def stop(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()

    def _wait(self) -> None:
        with self._starting:
            pass

    def show(self, page: Host) -> None:
        self.new_trouble()
        if self._server or self._starting.locked():
            page.open(_Address(page, self, self._wait))
        else:
            self.ask(page)

    def ask(self, page: Host) -> None:
        who = NETWORK if self.settings.lan else HERE
        fields = [
            Field(
                "who", "Open to", Takes.CHOICE, who, "→ for phones or a television", (HERE, NETWORK)
            ),
            Field("port", "Port", Takes.DIGITS, str(self.settings.port)),
            Field("new", "New address", Takes.TICK, hint="shuts out whoever has the old one"),
        ]

        def then(given: dict[str, str]) -> None:
            port = keys.number(0, 65_535)(given["port"])
            wanted = evolve(self.settings, port=port, lan=given["who"] == NETWORK)
            page.open(_Address(page, self, lambda: self.start(wanted, bool(given["new"]))))

        text = self.trouble or "A read-only page, with no secrets. It follows what you have open."
        page.open(Simple(page, TITLE, fields, then, "start", text))


class _Address(Reader):
    def __init__(self, page: Host, serving: Serving, start: Callable[[], None]) -> None:
        super().__init__(page, TITLE, self._lines, 88)

        def work(pause: object) -> Iterable[None]:
            start()
            return ()

        self._serving, self._job = serving, Job(page, work)

    def _lines(self, cells: int) -> list[Text]:
        serving, url = self._serving, self._serving.url
        if fault := self._job.refusal or (self._job.done and not url and serving.trouble):
            goes_on: list[Text] = (
                [Text(), Text.assemble("It goes on at ", (url, "accent bold"))] if url else []
            )
            return [*lines.wrap(Text.styled(f"✕ {fault}", "bad bold"), cells, 2), *goes_on]
        if not self._job.done or not url:
            return [Text.styled("Starting…", "dim")]
        code, said = address.qr_code(url), Text(self._advice(url))
        top: list[Text] = [Text.styled(url, "accent bold")]
        rows, room = self.page.size.height - _ROWS_AROUND_A_DIALOG, cells - len(code[0]) - 3
        # A code that is cut off cannot be read, so it is whole or left out.
        if len(code) >= rows or len(code[0]) > cells:
            return [
                *top,
                Text(),
                *lines.wrap(
                    Text.assemble(said, (" A larger window shows a QR code.", "dim")), cells
                ),
            ]
        if room < cells // 4:
            return [*top, *(Text.styled(row, "qr") for row in code), *lines.wrap(said, cells)]
        beside = [Text(), *lines.wrap(said, room), *[Text()] * len(code)]
        pairs = zip(code, beside, strict=False)
        return [*top, *(Text.assemble((row, "qr"), "   ", text) for row, text in pairs)]

    def _advice(self, url: str) -> str:
        hosts, host = address.of_this_computer(), urlsplit(url).hostname or ""
        if not self._serving.settings.lan:
            words = "Open it on this computer, for a video call or a screen. For phones, press c."
        elif host not in hosts:
            words = "This computer is on no network. Join the players' Wi-Fi, and look here again."
        else:
            other = "press a for another of this computer's addresses, or " * (len(hosts) > 1)
            words = (
                f"Anyone on this network ({hosts[host]}) can scan the code, or type the address. "
                f"If it does not open, {other}let Python through the firewall."
            )
        return f"{words} It will start with the app, until you stop it."

    def _hosts(self) -> list[str]:
        return list(address.of_this_computer()) if self._serving.settings.lan else []

    def foot(self) -> Text:
        if not self._serving.url:
            return hints(("c", "change"), ("Esc", "close"))
        another = [("a", "another address")] if len(self._hosts()) > 1 else []
        return hints(("Esc", "keep serving"), *another, ("c", "change"), ("s", "stop"))

    def press(self, key: str) -> None:
        serving, hosts = self._serving, self._hosts()
        if key == "a" and serving.url and hosts:
            place = hosts.index(urlsplit(serving.url).hostname or "")
            serving.keep(evolve(serving.settings, address=hosts[(place + 1) % len(hosts)]))
        elif key == "c":
            self.close()
            serving.ask(self.page)
        elif key == "s":
            self.close()
            serving.stop()
            serving.keep(evolve(serving.settings, serve=False))
        else:
            super().press(key)
