"""Serves the players' page, and sends every change to each open copy. It never alters a fight.

When the app runs it, it also carries messages between the app and the players' phones.
"""

import asyncio
import errno
import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from attrs import Factory, define

from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.projection.sources import LiveScene
from tracker.storage import files
from tracker.web import address, frames, messages, page

POLL_SECONDS = 0.015
HEARTBEAT = 4  # seconds; a page that hears nothing for three of these connects again
FULL = 1013  # the WebSocket close code for "try again later"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@define(eq=False)
class _Listener:
    """One open page."""

    changed: asyncio.Event = Factory(asyncio.Event)
    phone: str = ""  # the id that it said hello with


class Server:
    def __init__(self, path: Path | None, new_address: bool = False) -> None:
        self._live, self._page = LiveScene(path), page.build("live", "The fight")
        self._token, self._new_address = address.token(), new_address
        self._token_signature: object = None
        self._frame = "{}"
        self._listeners: set[_Listener] = set()
        self.tell_app: Callable[[messages.Message], object] = lambda message: None
        # What the app wants each phone to show, and under "" any other. Empty while totals are off.
        self.phone_views: dict[str, object] = {}
        self._announced_views = self.phone_views
        self._rate = messages.RateLimit(limits.ALL_PHONE_MESSAGES)

    def _poll(self) -> None:
        """Check for changes. One that the players cannot see is not sent: it would be a hint."""
        before = self._frame, self._token, self._announced_views
        self._announced_views = self.phone_views
        if self._live.poll():
            self._frame = json.dumps(frames.live_frame(self._live.scene))
        self._read_token()
        if before != (self._frame, self._token, self._announced_views):
            for listener in self._listeners:
                listener.changed.set()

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
        token, size = self._token, limits.PHONE_MESSAGE_BYTES
        socket = web.WebSocketResponse(heartbeat=3 * HEARTBEAT, max_msg_size=size, timeout=1)
        await socket.prepare(request)
        if len(self._listeners) >= limits.PAGES:
            await socket.close(code=FULL)
            return socket
        self._listeners.add(listener := _Listener())
        sending = asyncio.create_task(self._send_frames(socket, listener, token))
        is_our_page = request.headers.get("Origin") == f"http://{request.host}"
        rate = messages.RateLimit(limits.PHONE_MESSAGES)
        try:
            async for received in socket:
                if not rate.allows_one_more():
                    break  # a page connects again, and repeats what has not been answered
                if is_our_page and token == self._token:
                    self._pass_on(listener, messages.parse(received.data))
        finally:
            sending.cancel()
            self._listeners.remove(listener)
        return socket

    def _pass_on(self, listener: _Listener, message: messages.Message | None) -> None:
        if message and message["type"] == "hello":
            listener.phone = listener.phone or message["phone"]
            listener.changed.set()
        elif message and listener.phone and self.phone_views and self._rate.allows_one_more():
            self.tell_app({**message, "phone": listener.phone})

    async def _send_frames(
        self, socket: web.WebSocketResponse, listener: _Listener, token: str
    ) -> None:
        """Send frames to one page. It gets only the latest, so a slow page builds no backlog."""
        self._poll()
        sent: list[str] = []
        clock = asyncio.get_running_loop().time
        next_beat = clock() + HEARTBEAT
        with suppress(ConnectionError):
            while token == self._token:
                listener.changed.clear()
                latest, views = [self._frame], self.phone_views
                if listener.phone:
                    latest.append(json.dumps({"phone": views.get(listener.phone, views.get(""))}))
                for message in [it for it in latest if it not in sent]:
                    await socket.send_str(message)
                sent = latest
                try:
                    async with asyncio.timeout_at(next_beat):
                        await listener.changed.wait()
                except TimeoutError:
                    await socket.send_str("null")
                    next_beat = clock() + HEARTBEAT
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
