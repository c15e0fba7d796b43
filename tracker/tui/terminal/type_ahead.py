"""Holds keys back until the app has finished with the key before, so that a burst loses nothing.

Textual sends each key to whatever has the focus at that moment. In a burst such as `d9⏎`, the 9
would reach the board while the form that `d` opened was still being mounted.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.dom import DOMNode

_RECHECK_SECONDS = 0.05
# These also wait for the layout, because a list that has no size yet raises an error on them.
_PAGE_KEYS = ("pageup", "pagedown")


class TypeAhead:
    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._queue = asyncio.Queue[events.Event | Callable[[], None]]()

    def add(self, event: events.Event | Callable[[], None]) -> None:
        """Queue a key, or a function that must not run between a key and its effect."""
        self._queue.put_nowait(event)

    async def run(self) -> None:
        while True:
            event = await self._queue.get()
            await self._wait_for_app()
            if isinstance(event, events.Key) and event.key in _PAGE_KEYS:
                await _wait_for_callback(self._app.screen, self._app.screen.call_after_refresh)
            if isinstance(event, events.Event):
                await self._deliver(event)
            else:
                event()
            self._queue.task_done()

    async def wait_until_done(self) -> None:
        """Wait until every key so far has had its effect."""
        await self._wait_for_app()
        await self._queue.join()
        await self._wait_for_app()

    def _path_of_a_key(self) -> list[DOMNode]:
        return (self._app.focused or self._app.screen).ancestors_with_self

    async def _wait_for_app(self) -> None:
        """Wait until no message is on its way from the focused widget up to the app."""
        while self._app.is_running and self._app.screen_stack:
            path = self._path_of_a_key()
            for node in path:
                await _wait_for_callback(node, node.call_later)
            idle = not any(node.message_queue_size for node in path)
            if idle and self._app.screen_stack and path == self._path_of_a_key():
                return


async def _wait_for_callback(node: DOMNode, schedule: Callable[[Callable[[], None]], bool]) -> None:
    """Schedule a callback on a node, and wait until it is called or the node is removed."""
    reached = asyncio.Event()
    if schedule(reached.set):
        while not reached.is_set() and node.is_attached:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECHECK_SECONDS):
                    await reached.wait()
