"""Serves the players' page, and sends every change to each open copy. It never alters a fight."""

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
from tracker.projection.sources import LiveScene
from tracker.storage import files
from tracker.web import address, frames, page

POLL_SECONDS = 0.015
HEARTBEAT = 4  # seconds; a page that hears nothing for three of these connects again
FULL = 1013  # the WebSocket close code for "try again later"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    def __init__(self, path: Path | None, new_address: bool = False) -> None:
        self._live, self._page = LiveScene(path), page.build("live", "The fight")
        self._token, self._new_address = address.token(), new_address
        self._token_signature: object = None
        self._frame = "{}"
        self._listeners: set[asyncio.Event] = set()

    def _poll(self) -> None:
        """Check for changes. One that the players cannot see is not sent: it would be a hint."""
        frame, token = self._frame, self._token
        if self._live.poll():
            self._frame = json.dumps(frames.live_frame(self._live.scene))
        self._read_token()
        if (frame, token) != (self._frame, self._token):
            for listener in self._listeners:
                listener.set()

    def _read_token(self) -> None:
        """Pick up a new address, which another server may have made."""
        signature = files.signature(address.token_file())
        if signature not in (self._token_signature, None):
            self._token_signature, self._token = signature, address.token()

    async def _handle_request(self, request: web.BaseRequest) -> web.StreamResponse:
        if not self._listeners:  # otherwise the loop in `run` keeps it up to date
            self._read_token()
        token, _, rest = request.path.removeprefix("/").partition("/")
        given = token.lower().encode(errors="replace")
        if not secrets.compare_digest(given, self._token.encode()) or rest not in ("", "live"):
            return web.Response(status=404, text="Ask the game master for the address.\n")
        if request.method not in ("GET", "HEAD"):
            return web.Response(status=405, headers={"Allow": "GET, HEAD"})
        if rest:
            return await self._open_socket(request)
        return web.Response(text=self._page, content_type="text/html", headers=_HEADERS)

    async def _open_socket(self, request: web.BaseRequest) -> web.WebSocketResponse:
        token = self._token
        socket = web.WebSocketResponse(heartbeat=3 * HEARTBEAT, max_msg_size=128, timeout=1)
        await socket.prepare(request)
        if len(self._listeners) >= limits.PAGES:
            await socket.close(code=FULL)
            return socket
        self._listeners.add(changed := asyncio.Event())
        sending = asyncio.create_task(self._send_frames(socket, changed, token))
        try:
            async for _ in socket:  # anything that a page sends is ignored
                pass
        finally:
            sending.cancel()
            self._listeners.remove(changed)
        return socket

    async def _send_frames(
        self, socket: web.WebSocketResponse, changed: asyncio.Event, token: str
    ) -> None:
        """Send frames to one page. It gets only the latest, so a slow page builds no backlog."""
        self._poll()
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
        """Serve for as long as `wanted` is true. `announce` is called with the local address."""
        server = web.Server(self._handle_request, access_log=None)
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await _listen(runner, "0.0.0.0" if lan else address.LOOPBACK, port)
            self._token = address.token(self._new_address)
            announce(f"http://{address.LOOPBACK}:{runner.addresses[0][1]}/{self._token}/")
            self._poll()
            while wanted():
                await asyncio.sleep(POLL_SECONDS)
                if self._listeners:
                    self._poll()
        finally:
            await runner.cleanup()


async def _listen(runner: web.ServerRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        why = f"cannot be used: {files.error_reason(error)}"
        if error.errno == errno.EADDRINUSE:
            why = "is taken, perhaps by another tracker"
        raise Refusal(f"Port {port} {why}. Choose another port.") from None
