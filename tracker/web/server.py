"""Serves the players' page, and tells each open one of every change. It only reads."""

import asyncio
import errno
import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.projection.sources import Live
from tracker.storage import files
from tracker.web import address, frames, page

SECONDS_BETWEEN_LOOKS = 0.015
HEARTBEAT = 4  # seconds; a page that hears nothing for three of these connects again
FULL = 1013  # "try again later"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    def __init__(self, path: Path | None, new_address: bool = False) -> None:
        self._live, self._page = Live(path), page.live()
        self._token, self._new_address = address.token(), new_address
        self._token_seen: object = None
        self._frame = "{}"
        self._listeners: set[asyncio.Event] = set()

    def _look(self) -> None:
        """A change that the players cannot see is not sent: that would be a sign."""
        frame, token = self._frame, self._token
        if self._live.poll():
            self._frame = json.dumps(frames.live(self._live.scene))
        self._read_token()
        if (frame, token) != (self._frame, self._token):
            for listener in self._listeners:
                listener.set()

    def _read_token(self) -> None:
        """A new address holds for every server, and not only for the one that made it."""
        if (signature := files.signature(address.token_file())) not in (self._token_seen, None):
            self._token_seen, self._token = signature, address.token()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if not self._listeners:  # or it is looked at often anyway
            self._read_token()
        token, _, rest = request.path.removeprefix("/").partition("/")
        given = token.lower().encode(errors="replace")
        if not secrets.compare_digest(given, self._token.encode()) or rest not in ("", "live"):
            return web.Response(status=404, text="Ask the game master for the address.\n")
        if request.method not in ("GET", "HEAD"):
            return web.Response(status=405, headers={"Allow": "GET, HEAD"})
        if rest:
            return await self._follow(request)
        return web.Response(text=self._page, content_type="text/html", headers=_HEADERS)

    async def _follow(self, request: web.BaseRequest) -> web.WebSocketResponse:
        token = self._token
        socket = web.WebSocketResponse(heartbeat=3 * HEARTBEAT, max_msg_size=128, timeout=1)
        await socket.prepare(request)
        if len(self._listeners) >= limits.PAGES:
            await socket.close(code=FULL)
            return socket
        self._listeners.add(changed := asyncio.Event())
        telling = asyncio.create_task(self._tell(socket, changed, token))
        try:
            async for _ in socket:  # whatever a page says is ignored
                pass
        finally:
            telling.cancel()
            self._listeners.remove(changed)
        return socket

    async def _tell(
        self, socket: web.WebSocketResponse, changed: asyncio.Event, token: str
    ) -> None:
        """Each page has its own task and gets only the latest frame, so a slow one delays none."""
        self._look()
        changed.set()
        with suppress(ConnectionError):
            while token == self._token:
                message = self._frame if changed.is_set() else "null"
                changed.clear()
                await socket.send_str(message)
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT):
                        await changed.wait()
            await socket.close()

    async def run(
        self, port: int, lan: bool, announce: Callable[[str], None], wanted: Callable[[], bool]
    ) -> None:
        """`announce` is given the address, as this computer reaches it."""
        runner = web.ServerRunner(web.Server(self._answer, access_log=None), shutdown_timeout=0.1)
        await runner.setup()
        try:
            await _listen(runner, "0.0.0.0" if lan else address.LOOPBACK, port)
            self._token = address.token(self._new_address)
            announce(f"http://{address.LOOPBACK}:{runner.addresses[0][1]}/{self._token}/")
            self._look()
            while wanted():
                await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
                if self._listeners:
                    self._look()
        finally:
            await runner.cleanup()


async def _listen(runner: web.ServerRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        why = (
            "is taken, perhaps by another tracker"
            if taken
            else f"cannot be used: {files.reason(error)}"
        )
        raise Refusal(f"Port {port} {why}. Choose another port.") from None
