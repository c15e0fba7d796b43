"""The players' page, served for the app by a process of its own, so that it never delays a key."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence

from tracker.core import keys
from tracker.core.refusal import Refusal
from tracker.ui.dialogs.form import Field, Simple, Takes
from tracker.ui.dialogs.reader import Reader
from tracker.ui.host import Host
from tracker.ui.jobs import Job
from tracker.views import lines
from tracker.views.lines import Line, hints
from tracker.web import address

HERE, NETWORK = "this computer", "the local network"


class Serving:
    """It outlives a screen, and ends with the app."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._url = ""

    def show(self, page: Host) -> None:
        if self._url and self._process and self._process.poll() is None:
            page.open(_Address(page, self, lambda pulse: iter([self._url])))
        else:
            self.ask(page)

    def ask(self, page: Host) -> None:
        fields = [
            Field(
                "who",
                "Open to",
                Takes.CHOICE,
                HERE,
                "→ for phones or a television",
                (HERE, NETWORK),
            ),
            Field("port", "Port", Takes.DIGITS, str(address.USUAL_PORT)),
            Field("new", "New address", Takes.TICK, hint="shuts out whoever has the old one"),
        ]

        def then(given: dict[str, str]) -> None:
            options = ["--port", str(keys.number(0, 65_535)(given["port"]))]
            options += ["--lan"] if given["who"] == NETWORK else []
            options += ["--new-address"] if given["new"] else []
            process = self._start(options)
            page.open(_Address(page, self, lambda pulse: self._first_line(process)))

        text = "A read-only page, with no secrets. It follows whichever fight you have open."
        page.open(Simple(page, "The players' view, in a browser", fields, then, "start", text))

    def _start(self, options: Sequence[str]) -> "subprocess.Popen[str]":
        self.stop()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tracker", "serve", "--until-input-ends", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        return self._process

    def _first_line(self, process: "subprocess.Popen[str]") -> Iterator[str]:
        assert process.stdout
        with process.stdout:
            line = process.stdout.readline().strip()
        if not line.startswith("http://"):
            raise Refusal(line.removeprefix("tracker: ") or "The page has stopped. Start it again.")
        self._url = line
        yield line

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
        self._process, self._url = None, ""


class _Address(Reader):
    def __init__(
        self, page: Host, serving: Serving, find: Callable[[Callable[[], None]], Iterator[str]]
    ) -> None:
        super().__init__(page, "The players' view, in a browser", self._lines, 78)
        self._serving, self._job = serving, Job(page, find)

    def _lines(self, cells: int) -> list[Line]:
        if self._job.refusal:
            return lines.wrap([(f"✕ {self._job.refusal}", "bad bold")], cells, 2)
        if not (url := self._job.value):
            return [[("Starting…", "dim")]]
        if address.LOOPBACK in url:
            words = "Open it on this computer, for a video call or a screen. For phones, press c."
        else:
            words = "Anyone on this network can scan the code, or type the address, and watch."
        code = address.qr_code(url)
        said, room = [(f"{words} It runs until you quit.", "")], cells - len(code[0]) - 3
        if room < cells // 4:
            drawn = ([(row, "qr")] for row in code)
            return [[(url, "accent bold")], *lines.wrap(said, cells), *drawn]
        beside = [[], *lines.wrap(said, room), *[[]] * len(code)]
        rows = ([(row, "qr"), ("   ", ""), *text] for row, text in zip(code, beside, strict=False))
        return [[(url, "accent bold")], [], *rows]

    def foot(self) -> Line:
        if self._job.refusal:
            return hints(("c", "change"), ("Esc", "close"))
        return hints(("Esc", "close, and keep serving"), ("c", "change"), ("s", "stop"))

    def press(self, key: str) -> None:
        if key not in ("c", "s"):
            super().press(key)
            return
        self.close()
        if key == "c":
            self._serving.ask(self.page)
        else:
            self._serving.stop()
