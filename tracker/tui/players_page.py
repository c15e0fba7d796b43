"""Runs the server of the players' page in a process of its own, so that it never delays a key."""

import subprocess
import sys
from collections.abc import Callable
from threading import Lock
from urllib.parse import urlsplit

from tracker.model.refusal import Refusal
from tracker.storage import settings
from tracker.storage.settings import PageSettings
from tracker.web import address
from tracker.web.json_lines import JsonLines
from tracker.web.messages import Message

Receiver = Callable[[Message], object]

STOPPED = "The players' page has stopped."


class _ServerProcess:
    """A running `tracker serve`. The constructor waits until it listens, or raises a Refusal."""

    def __init__(self, wanted: PageSettings, receive: Receiver, new_address: bool = False) -> None:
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
        assert self.process.stdout and self.process.stdin
        self.url = self.process.stdout.readline().strip()
        self.pipe = JsonLines(self.process.stdout, self.process.stdin, receive)
        if not self.url.startswith("http://"):
            self.stop()
            raise Refusal(self.url.removeprefix("tracker: ") or STOPPED)
        self.settings = wanted._replace(serve=True, port=urlsplit(self.url).port or wanted.port)

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class PlayersPage:
    """The app has one of these, which lasts from screen to screen."""

    def __init__(self, saved_settings: PageSettings, receive: Receiver) -> None:
        """`receive` is called in another thread, with each message from a phone."""
        self.settings, self._receive = saved_settings, receive
        self.problem = ""  # why the page is not being served, although it should be
        self._reported_problem = ""
        self._server: _ServerProcess | None = None
        self._starting = Lock()
        self._shown: tuple[_ServerProcess | None, object] = None, None

    @property
    def is_running(self) -> bool:
        return bool(self._server) or self._starting.locked()

    @property
    def url(self) -> str:
        """The page's URL, at the address that the GM picked if this computer still has it."""
        if not self._server or not self.settings.lan:
            return self._server.url if self._server else ""
        hosts = [*address.local_addresses(), address.LOOPBACK]
        host = self.settings.address if self.settings.address in hosts else hosts[0]
        return address.with_host(self._server.url, host)

    def start(self, wanted: PageSettings, new_address: bool = False) -> None:
        """Start the server, or raise a Refusal and leave the old one running.

        This blocks, so call it in a thread.
        """
        with self._starting:
            old = self._server
            if old and old.settings.port == wanted.port:
                self.stop()
            try:
                new = _ServerProcess(wanted, self._receive, new_address)
            except Refusal:
                self._server = self._server or (old and _ServerProcess(old.settings, self._receive))
                raise
            self.stop()
            self._server, self.problem, self._reported_problem = new, "", ""
            self.save(new.settings)

    def start_at_launch(self) -> None:
        """Start the server with the saved settings. If that fails, keep the reason in `problem`."""
        try:
            self.start(self.settings)
        except Refusal as refusal:
            self.problem = f"The players' page did not start. {refusal}"

    @property
    def takes_totals(self) -> bool:
        return bool(self._server and self._server.settings.totals)

    @property
    def needs_views(self) -> bool:
        """Whether the server takes totals, and has yet to be told what the phones should show."""
        return self.takes_totals and self._server is not self._shown[0]

    def show_on_phones(self, views: dict[str, object]) -> None:
        if (server := self._server) and (server, views) != self._shown:
            self._shown = server, views
            server.pipe.send(views)

    def wait_for_start(self) -> None:
        with self._starting:
            pass

    def save(self, wanted: PageSettings) -> None:
        changed, self.settings = wanted != self.settings, wanted
        if changed:
            settings.save_page_settings(wanted)

    def new_problem(self) -> str:
        """Check the server, and return a problem if the GM has not been told of it yet."""
        if (server := self._server) and server.process.poll() is not None:
            self._server, self.problem = None, STOPPED
        reported, self._reported_problem = self._reported_problem, self.problem
        return "" if reported == self.problem else self.problem

    def stop(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()
