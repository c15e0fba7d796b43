import asyncio
import json
import os
import socket
from contextlib import asynccontextmanager
from itertools import count
from types import SimpleNamespace

import aiohttp
import ifaddr
import pytest
from yarl import URL

from tests.games import DOCKS, FORD, START, Game
from tests.tui.seat import seated
from tests.web.served import until
from tracker.model import limits
from tracker.model.refusal import Refusal
from tracker.storage import settings
from tracker.tui.players_page import STOPPED, PlayersPage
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
        await asyncio.sleep(3 * server.POLL_SECONDS)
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

    monkeypatch.setattr("tracker.web.frames.live_frame", huge)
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


async def test_a_new_address_shuts_pages_out_of_a_server_that_is_running(game):
    async with visiting(game) as (client, url), client.ws_connect(url + "live") as page:
        await page.receive_json()
        new = url.replace(address.token(), address.token(fresh=True))
        assert (await page.receive()).type is aiohttp.WSMsgType.CLOSE
        assert [(await client.get(it)).status for it in (url, new, new.upper())] == [404, 200, 200]


def test_the_likeliest_address_comes_first(monkeypatch):
    hosts = ["127.0.0.1", "169.254.3.4", "100.64.0.7", "172.20.1.2", "10.8.0.2", "192.168.1.5"]
    adapters = [ifaddr.Adapter(it, it, [ifaddr.IP(it, 24, it)]) for it in hosts]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert list(address.local_addresses()) == hosts[:0:-1]


def shown_url(gm):
    return next(word for word in gm.text.split() if word.startswith("http://127.0.0.1:"))


async def title_at(url):
    async with aiohttp.ClientSession() as client, client.ws_connect(url + "live") as page:
        return (await page.receive_json())["title"]


@pytest.mark.slow
async def test_the_app_recovers_from_a_taken_port_and_serves_again_at_the_next_launch(
    game, tmp_path
):
    async with seated(game) as gm:
        await gm.press("ctrl+p browser enter down 0 enter")
        await gm.finish_work()
        url = shown_url(gm)
        assert all(row in gm.text for row in address.qr_code(url))
        with socket.create_server(("127.0.0.1", 0)) as other:
            await gm.press(f"c down {other.getsockname()[1]} enter")
            await gm.finish_work()
        assert "is taken" in gm.text and await title_at(url) == "The Ford"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", URL(url).port))

    async with seated(Game(DOCKS, "start", path=tmp_path / "docks.toml"), (80, 20)) as gm:
        await gm.press("ctrl+p browser enter")
        await gm.finish_work()
        assert shown_url(gm) == url and await title_at(url) == "The Docks"
        assert "A larger window" in gm.text and "▀" not in gm.text
        await gm.press("s")
    assert "serve = false" in settings.path().read_text()


async def test_the_gm_picks_among_this_computers_addresses(game, monkeypatch):
    hosts = {"192.168.100.200": "wlan0", "10.8.0.2": "tun0"}
    monkeypatch.setattr(address, "local_addresses", lambda: hosts)

    class NotListening:  # a test opens nothing to the network
        url, process = f"http://127.0.0.1:8377/{'a' * 16}/", SimpleNamespace(poll=lambda: None)

        def __init__(self, wanted, receive, new_address):
            self.settings = wanted

        def stop(self):
            pass

    monkeypatch.setattr("tracker.tui.players_page._ServerProcess", NotListening)
    async with seated(game) as gm:
        await gm.press("ctrl+p browser enter right enter")
        await gm.finish_work()
        url = address.with_host(NotListening.url, "192.168.100.200")
        assert all(words in gm.text for words in (url, "wlan0", "firewall", *address.qr_code(url)))
        await gm.press("a")
        assert "http://10.8.0.2:8377/" in gm.text
    assert 'address = "10.8.0.2"' in settings.path().read_text()


def test_a_server_that_dies_is_reported_once():
    serving = PlayersPage(settings.PageSettings(port=0), print)
    serving.start_at_launch()
    process = serving._server.process
    assert not serving.new_problem()
    if hasattr(os, "getpgid"):  # ctrl+z stops a whole group
        assert os.getpgid(process.pid) != os.getpgid(0)
    process.kill()
    process.wait()
    assert [serving.new_problem() for _ in range(2)] == [STOPPED, ""] and not serving.url


@pytest.mark.slow
async def test_totals_are_off_until_the_gm_ticks_them_and_can_be_turned_off_again(game):
    async with seated(game) as gm:
        await gm.press("ctrl+p browser enter down 0 enter")
        await gm.finish_work()
        assert not gm.app.players_page.takes_totals
        for is_on in (True, False):
            await gm.press("c down down ' ' enter")
            await gm.finish_work()
            await until(lambda is_on=is_on: bool(gm.app.phones) == is_on)
            assert f"totals = {str(is_on).lower()}" in settings.path().read_text()
