"""The page, in Chromium. With BROWSER_REQUIRED set, a missing browser is a failure."""

import os
import re
import shutil
from importlib.util import find_spec
from itertools import product
from urllib.parse import urlsplit

import pytest

from tests.games import DOCKS, FORD, START, Game
from tests.notes import reading
from tests.players import html
from tests.web.served import chromium, served
from tracker.commands.parser.phrase import quote
from tracker.storage import recent
from tracker.views.gm import export
from tracker.web import address, replay, sheets

if not os.environ.get("BROWSER_REQUIRED") and not (
    find_spec("playwright") and shutil.which("chromium")
):
    pytest.skip("the tests in a browser need Playwright and chromium", allow_module_level=True)

from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PHONE, TELEVISION = (320, 568), (1920, 1080)
ODD = [
    "<script>alert(1)</script>",
    "</script><b>x",
    'O\'Neil "Q" &amp; <!--',
    "$data 龍 🐀",
    "__proto__",
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    faults = []

    def open_page(url, size=PHONE):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("request", lambda it: it.url == url or faults.append(it))
        page.goto(url)
        return page

    yield open_page
    for context in browser.contexts:  # each page has its own, with its own storage
        context.close()
    assert not faults


@pytest.fixture
def game(tmp_path):
    game = Game(FORD, START, path=tmp_path / "ford.toml")
    recent.mark_open(game.session.path)
    with game.session:
        yield game


def test_a_player_is_told_their_turn_through_undo_and_into_the_next_fight(visit, game, tmp_path):
    with served() as url:
        page = visit(url)
        page.get_by_label("I play").select_option("Bo")
        expect(page.locator("#cue")).to_have_text("You’re next")
        game.do("damage Bo 11", "next")
        expect(page.locator("#cue")).to_have_text("You’re up!")
        expect(page.get_by_role("status")).to_contain_text("Round 1. Bo is up. Chief is next.")
        expect(page.locator("[aria-current]")).to_contain_text("wounded9/20")
        game.do("rename Bo Bob")
        expect(page.locator("#now")).to_contain_text("Bob")
        expect(page.locator("#cue")).to_have_text("You’re up!")
        game.do("undo", "undo")
        page.reload()
        expect(page.locator("#cue")).to_have_text("You’re next")
        with Game(DOCKS, "start", path=tmp_path / "docks.toml").session as session:
            recent.mark_open(session.path)
            expect(page.locator("#round")).to_contain_text("phase")


def test_a_battle_has_its_picture_on_a_television_and_a_phone(visit, game):
    game.do("add Soldier count=30 side=<b>us", "side <b>us with=heroes", "damage Rat 9 members=4")
    with served() as url:
        for page in (visit(url, TELEVISION), visit(url)):
            expect(page.locator(".army")).to_contain_text(["heroes, <b>us32 of 32", "foes7 of 11"])
            expect(page.locator(".army .losses b").last).to_have_text("4")
            expect(page.locator(".row").first).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_reports_a_lost_server_and_reconnects_by_itself(visit, game):
    with served() as url:
        page = visit(url)
        expect(page.locator("#now")).to_contain_text("Ada")
    expect(page.get_by_text("Connection lost")).to_be_visible()
    game.do("next")
    with served(port=urlsplit(url).port):
        expect(page.locator("#now")).to_contain_text("Bo")
        expect(page.get_by_text("Connection lost")).to_be_hidden()
        address.token(fresh=True)
        expect(page.get_by_text("Ask the game master for the new one")).to_be_visible()


@pytest.mark.parametrize("more", [0, 36])
def test_every_row_is_on_a_television_in_large_type_and_fits_a_phone(visit, game, more):
    game.do(*(f'add "Guard of Gate {a}{b}" hp=9' for a, b in product("ABCDEF", repeat=2) if more))
    with served() as url:
        television, phone = visit(url, TELEVISION), visit(url)
        for page in (television, phone):
            expect(page.locator(".row")).to_have_count(4 + more)
            expect(page.locator("#now")).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(television.locator(".row").last).to_be_in_viewport(ratio=1)
        size = television.locator(".name").first.evaluate("it => getComputedStyle(it).fontSize")
        assert float(size.removesuffix("px")) >= 26


def test_a_phone_keeps_its_scroll_position_and_puts_its_own_heros_news_first(visit, game):
    game.do(*(f"add {name} hp=9" for name in "ABCDEFGHIJKL"))
    with served() as url:
        page = visit(url)
        page.get_by_label("I play").select_option("Bo")
        page.locator("#order").evaluate("it => it.scrollTop = 150")
        game.do("next", "damage Ada,Bo,Chief 1")
        expect(page.locator("#news li").first).to_have_text("Bo took 1 damage. 19/20 left.")
        assert page.locator("#order").evaluate("it => it.scrollTop") == 150


def test_the_attacker_stays_left_of_the_target_in_any_script(visit, game):
    game.do("rename Ada אבישג", "rename Chief جالوت", "attack אבישג جالوت roll=2 defense=9")
    with served() as url:
        names = visit(url).locator("#news bdi")
        expect(names).to_have_text(["אבישג", "جالوت"])
        assert names.first.bounding_box()["x"] < names.last.bounding_box()["x"]


def test_a_phone_that_wakes_connects_again_at_once(visit, game):
    with served() as url:
        page = visit(url)
        expect(page.locator("#now")).to_contain_text("Ada")
        with page.expect_websocket(timeout=900):
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_an_evening_plays_through_with_each_victim_in_view(visit, weekly, tracker, tmp_path):
    crowd = [f"add {name} hp=9 initiative_roll=11" for name in "ABCDEFGH"]
    weekly.run(START, *crowd, "damage Rat 9", "end", file="ford")
    weekly.run("start", "damage Imp 9", file="lair")
    (file := tmp_path / "evening.html").write_text(tracker("log", weekly.folder, "--html")[1])
    page = visit(file.as_uri())
    expect(page.get_by_role("button", name="Play")).to_be_in_viewport(ratio=1)
    page.get_by_label("Step").fill("9")
    for part in ("#news li", ".row.struck"):
        expect(page.locator(part)).to_contain_text("Rat")
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    page.clock.install()
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(20_000)
    expect(page.get_by_label("Fight", exact=True)).to_have_value("The Lair")
    expect(page.locator("#news")).to_contain_text("Imp took damage")
    for _ in range(2):
        page.get_by_role("button", name="Back").click()
    expect(page.get_by_label("Fight", exact=True)).to_have_value("The Ford")


def test_users_text_stays_text_live_and_in_the_export(visit, game, tmp_path):
    for text in map(quote, ODD):
        game.do(
            f"add {text} hp=9 player=true side={text}", f"condition Ada {text}", f"title {text}"
        )
    game.do(f"title {quote(ODD[1])}")
    (file := tmp_path / "replay.html").write_text(html(game), "utf-8")
    with served() as url:
        live, exported = visit(url), visit(file.as_uri())
        exported.get_by_label("Step").press("End")
        for page in (live, exported):
            expect(page.locator(".marks .note")).to_have_text(ODD)
            assert set(ODD) < set(page.locator(".name").all_text_contents())
            assert (page.title(), page.locator("script").count()) == (ODD[1], 2)
    expect(exported.locator("h1")).to_have_text(ODD[1])


def test_a_replay_plays_pauses_steps_and_scrubs(visit, game, tmp_path):
    game.do("attack Ada Chief roll=14 defense=10", "next", "damage Bo 3", "next")
    (file := tmp_path / "replay.html").write_text(
        replay.html(export.fight_chronicle(game.history)), "utf-8"
    )
    page = visit(file.as_uri())
    page.clock.install()
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(3_500)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(9_000)
    expect(page.locator("#step")).to_have_text("2 of 5")
    expect(page.locator("#news")).to_contain_text("margin 4 × 3 = 12")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("#news")).not_to_contain_text("margin")
    page.get_by_label("Step").fill("5")
    expect(page.locator("#now")).to_contain_text("Chief")
    assert page.locator("#chart .side0, #chart .side1").count() == 2


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_sheet_prints_on_one_page(browser, paper):
    page, fight = browser.new_page(), reading.fight(f"{reading.VILLAIN}\n5 thugs\nSlag, STR 30")
    page.set_content(sheets.html(fight, list(fight)))
    assert page.evaluate("getComputedStyle(document.querySelector('article')).display") == "flex"
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 3
    page.close()
