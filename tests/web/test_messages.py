"""What the server lets through from a phone to the app."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import FORD, Game
from tests.tui.seat import seated
from tests.web.served import turn_on_totals, until
from tracker.model import limits
from tracker.web import messages
from tracker.web.server import Server

HELLO = {"type": "hello", "phone": "a" * 24}
CLAIM = {"type": "claim", "id": "1" * 24, "name": "Ada"}
TOTAL = {"type": "total", "id": "2" * 24, "roll": "3" * 20, "total": "18+4", "sure": ""}
MALFORMED = [
    "[" * 1500,
    "null",
    json.dumps({"type": "command", "line": "damage Chief 9"}),
    json.dumps({"type": ["claim"]}),
    json.dumps(CLAIM | {"phone": "b" * 24}),
    *(json.dumps(TOTAL | {"total": it}) for it in (9, "9 9", "9\n", "1d6", "99999", "٩")),
]


@asynccontextmanager
async def serving(totals=True):
    """Yields a function that opens a page's socket, and the list of what reached the app."""
    server, urls, passed, running = Server(None), [], [], [True]
    server.tell_app, server.phone_views = passed.append, {"": {}} if totals else {}
    task = asyncio.create_task(server.run(0, False, urls.append, lambda: bool(running)))
    await until(lambda: urls)
    async with aiohttp.ClientSession() as client:
        yield lambda origin="": open_page(client, urls[0], origin), passed
    running.clear()
    await task


async def open_page(client, url, origin=""):
    own = "/".join(url.split("/")[:3])
    page = await client.ws_connect(url + "live", origin=origin or own)
    await page.send_json(HELLO)
    return page


async def say(page, *texts):
    """Closing waits for the server's reply, which comes after it has read the rest."""
    for text in texts:
        await page.send_str(text)
    await page.close()


@pytest.mark.parametrize("text", MALFORMED, ids=lambda text: text[-30:])
async def test_a_malformed_message_is_dropped(text):
    async with serving() as (connect, passed):
        await say(await connect(), text, json.dumps(TOTAL))
    assert passed == [TOTAL | {"phone": HELLO["phone"]}]


@pytest.mark.parametrize(("totals", "origin"), [(False, ""), (True, "http://127.0.0.1:1")])
async def test_nothing_passes_from_another_origin_or_while_totals_are_off(totals, origin):
    async with serving(totals) as (connect, passed):
        await say(await connect(origin), json.dumps(CLAIM))
    assert not passed


async def test_messages_past_the_limits_of_size_and_rate_are_dropped(monkeypatch):
    monkeypatch.setattr(messages, "time", type("Stopped", (), {"monotonic": lambda: 0}))
    async with serving() as (connect, passed):
        await say(await connect(), json.dumps(CLAIM) + " " * limits.PHONE_MESSAGE_BYTES)
        assert not passed
        await say(await connect(), *[json.dumps(CLAIM)] * 30)
        assert len(passed) == limits.PHONE_MESSAGES - 1  # the hello was one
        for _ in range(12):
            await say(await connect(), *[json.dumps(CLAIM)] * 9)
    assert len(passed) == limits.ALL_PHONE_MESSAGES


@given(st.dictionaries(st.sampled_from(list(TOTAL)), st.text() | st.integers() | st.none()))
def test_any_change_to_a_message_gives_a_sound_one_or_none(changes):
    message = messages.parse(json.dumps(TOTAL | changes))
    assert message is None or set(message["total"]) <= set("0123456789+")


async def next_view(page, key):
    async with asyncio.timeout(20):
        while key not in (view := (await page.receive_json() or {}).get("phone") or {}):
            pass
    return view


async def test_a_total_reaches_the_real_form_and_typing_replaces_it(tmp_path):
    turn_on_totals()
    game = Game(FORD, path=tmp_path / "ford.toml")
    async with seated(game) as gm, aiohttp.ClientSession() as client:
        await until(lambda: gm.app.players_page.takes_totals)
        page = await open_page(client, gm.app.players_page.url)
        await next_view(page, "name")
        await page.send_json(CLAIM)
        await next_view(page, "standing")
        await gm.press("n")
        assert "asked by phone" in gm.row("▶ a Ada")
        await page.send_json(TOTAL | {"roll": (await next_view(page, "task"))["roll"]})
        await next_view(page, "sent")
        await gm.settle()
        assert "▶ b Bo" in gm.text
        await gm.press("up")
        assert "18+4" in gm.row("▶ a Ada") and " sent " in gm.row("▶ a Ada")
        await gm.press("15 enter 9 enter")
    assert game.history.events[-1].line == "start Ada=15 Bo=9"
