import asyncio
import json
import socket
from contextlib import asynccontextmanager
from itertools import count

import aiohttp
import pytest
from yarl import URL

from tests.games import FORD, START, Game
from tests.ui.seat import seated
from tracker.core import limits
from tracker.core.refusal import Refusal
from tracker.web import address, server


@pytest.fixture
def game(tmp_path):
    game = Game(FORD, START, path=tmp_path / "ford.toml")
    with game.session:
        yield game


@asynccontextmanager
async def visiting(game, port=0):
    url = asyncio.Future()
    serving = server.Server(game.session.path)
    task = asyncio.create_task(serving.run(port, False, url.set_result, lambda: True))
    await asyncio.wait([url, task], return_when=asyncio.FIRST_COMPLETED)
    try:
        async with aiohttp.ClientSession() as client:
            yield client, task.result() if task.done() else url.result()
    finally:
        task.cancel()


async def test_nothing_is_served_without_the_token_and_no_path_reaches_a_file(game):
    async with visiting(game) as (client, url):
        root = str(URL(url).origin())
        assert root.startswith("http://127.0.0.1:")
        assert (await client.get(url)).status == 200
        for other in (root, f"{root}/live", f"{root}/{'a' * 16}/", f"{root}/%C3%A9%FF/", url[:-2]):
            assert (await client.get(URL(other, encoded=True))).status == 404
        for path in ("page.css", "../address", "%2e%2e/address", str(game.session.path)):
            assert (await client.get(URL(url + path, encoded=True))).status == 404
        assert (await client.post(url, data="damage Ada 9")).status == 405


def test_the_address_stays_until_a_new_one_is_asked_for(monkeypatch, tmp_path):
    first = address.token()
    assert address.token() == first != address.token(fresh=True) == address.token()
    monkeypatch.setenv("TRACKER_HOME", str(tmp_path / "another"))
    assert address.token() != first


async def test_a_secret_change_sends_nothing(game):
    async with visiting(game) as (client, url), client.ws_connect(url + "live") as page:
        await page.receive_json()
        game.do("add Basilisk hp=77 hidden=true", "note Basilisk")
        await asyncio.sleep(3 * server.SECONDS_BETWEEN_LOOKS)
        game.do("damage Chief 5")
        sent = await page.receive_str()
    chief = json.loads(sent)["rows"][2]
    assert (chief["health"], "figures" in chief, "Basilisk" in sent) == ("hurt", False, False)


async def test_past_the_limit_a_page_is_refused_until_one_leaves(game, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    async with visiting(game) as (client, url):
        async with client.ws_connect(url + "live") as first:
            await first.receive_json()
            async with client.ws_connect(url + "live") as second:
                assert (await second.receive()).data == server.FULL
        async with client.ws_connect(url + "live") as third:
            assert (await third.receive_json())["round"] == 1


async def test_a_page_that_never_reads_holds_up_nobody(game, monkeypatch):
    steps = count(1)

    def huge(scene):
        return {"step": next(steps), "filler": "x" * 3_000_000}

    monkeypatch.setattr("tracker.web.frames.live", huge)
    async with visiting(game) as (client, url):
        _, reading = [await client.ws_connect(url + "live") for _ in range(2)]
        for step in range(1, 9):
            assert (await reading.receive_json(timeout=10))["step"] == step
            game.do("next")


async def test_a_port_that_is_taken_is_named(game):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(Refusal, match=f"Port {port} is taken"):
            async with visiting(game, port):
                pass


async def test_the_app_starts_it_shows_the_address_and_ends_it(game):
    async with seated(game) as gm:
        await gm.press("ctrl+p browser enter down 0 enter")
        await gm.finish_work()
        url = next(word for word in gm.text.split() if word.startswith("http://127.0.0.1:"))
        assert all(row in gm.text for row in address.qr_code(url))
        async with aiohttp.ClientSession() as client, client.ws_connect(url + "live") as page:
            assert (await page.receive_json())["title"] == "The Ford"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", URL(url).port))
