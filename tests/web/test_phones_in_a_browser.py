"""Three phones in Chromium, and the real app. With BROWSER_REQUIRED set, they are never skipped."""

import os
import shutil
from importlib.util import find_spec

import pytest

from tests.games import FORD, START, Game
from tests.web.served import until

if not os.environ.get("BROWSER_REQUIRED") and not (
    find_spec("playwright") and shutil.which("chromium")
):
    pytest.skip("the tests in a browser need Playwright and chromium", allow_module_level=True)

from playwright.async_api import expect

from tests.web.phones import table_with_phones

pytestmark = pytest.mark.slow

THIRD_HERO = """
[[combatant]]
name = "Cy"
side = "heroes"
player = true
hp = 20
traits = ["Scout 3 combat"]
"""
RATS_TURN = (f"{START} Cy=11", "next", "next", "next", "next")


@pytest.fixture
def ford(tmp_path):
    return lambda *lines: Game(FORD + THIRD_HERO, *lines, path=tmp_path / "ford.toml")


def last_line(game):
    return game.history.events[-1].line


async def three_phones(table):
    return [await table.phone(hero) for hero in ("Ada", "Bo", "Cy")]


async def test_initiative_takes_two_keys_and_a_doubtful_total_is_queried(ford):
    async with table_with_phones(game := ford()) as table:
        ada, bo, cy = await three_phones(table)
        await table.gm.press("n")
        for phone in (ada, bo, cy):
            await phone.shows("Initiative")
        await cy.send("2")
        await cy.shows("2 is impossible on 3d6")
        await cy.send("12")
        await bo.send("18")
        await bo.shows("All sixes!")
        await bo.send("4")
        await ada.send("1")
        await ada.tap("Keep 1")
        await ada.shows("Sent: 1")
        await table.gm.settle()
        assert "sent" in table.gm.row("18+4") and not game.fight.round
        await table.gm.press("enter")
    assert last_line(game) == "start Ada=1 Bo=22 Cy=12"


async def test_a_wound_halfway_through_a_swarm_changes_what_the_phone_asks(ford):
    lines = (
        "set Rat count=9 attack=3",
        "set Ada hp=900 hp_now=451",
        "set Bo hp=900",
        "set Cy hp=900",
    )
    async with table_with_phones(game := ford(*RATS_TURN, *lines, "rename Rat Rats")) as table:
        ada, bo, cy = await three_phones(table)
        await table.gm.press("a")
        await ada.shows("Defend against 3 Rats Roll 4 dice, three times.")
        await ada.send("5")
        await ada.shows("Defend against 2 Rats Roll 4 dice and a penalty die, twice.")
        await ada.send("22")
        await ada.send("23")
        await bo.send("4")
        await bo.shows("Armor against Rats Roll 1d6.")
        for total in ("6", "17", "17"):
            await bo.send(total)
        for total in ("17", "17", "17"):
            await cy.send(total)
        await table.gm.settle()
        assert "5 22 23" in table.gm.row("Ada defense") and "Enter do it" in table.gm.text
        await table.gm.press("enter")
        assert not table.gm.modal
    assert "defense=5/4/17/22/17/17/23/17/17" in last_line(game) and "armor=/6" in last_line(game)


async def test_the_gm_types_for_a_phone_that_never_answers_and_keeps_the_focus(ford):
    async with table_with_phones(game := ford()) as table:
        ada, bo, cy = await three_phones(table)
        await table.gm.press("n 1")
        await bo.send("9")
        await cy.send("10")
        await table.gm.press("4")
        await expect(ada.button("Send")).to_be_hidden()
        await table.gm.press("enter")
    assert last_line(game) == "start Ada=14 Bo=9 Cy=10"


async def test_a_double_tap_a_reload_and_a_sleep_each_count_once(ford):
    lines = "set Rat count=6 attack=1", *RATS_TURN
    async with table_with_phones(game := ford(*lines)) as table:
        ada, bo, cy = await three_phones(table)
        await table.gm.press("a")
        await ada.shows("twice")
        await ada.type("15")
        await ada.button("Send").dblclick()
        await ada.shows("Sent: 15 Change Defend against Rat Roll 4 dice.")
        await ada.send("16")

        await bo.send("13")
        await bo.type("1")
        await bo.page.reload()
        await bo.shows("Sent: 13")
        await bo.send("4")

        # The total gets through, but the phone falls asleep before the answer comes.
        await cy.page.evaluate("socket.onmessage = null")
        await cy.type("11")
        await cy.button("Send").click()
        await until(lambda: "11" in table.gm.row("Cy defense"))
        await cy.page.evaluate("connect()")
        await cy.shows("Sent: 11")
        # This time the connection is dead before the total leaves.
        await cy.page.evaluate("disconnect()")
        await cy.type("12")
        await cy.button("Send").click()
        await cy.shows("Sending")
        await cy.page.reload()
        await cy.shows("Sent: 11 12")
        await table.gm.press("enter")
    assert last_line(game).endswith("defense=15/13/11/16/14/12")


async def test_an_answer_from_before_an_undo_is_not_used_and_is_asked_for_again(ford):
    async with table_with_phones(game := ford("note Ready")) as table:
        ada, bo, cy = await three_phones(table)
        await table.gm.press("n")
        for phone in (ada, bo, cy):
            await phone.shows("Initiative")
        await ada.page.evaluate("disconnect()")
        await ada.type("20")
        await ada.button("Send").click()
        await table.gm.press("escape u")
        for phone in (bo, cy):
            await phone.shows("Your rolls will be asked for here")
        await table.gm.press("n")
        await bo.send("9")
        await ada.page.evaluate("connect()")
        await ada.shows("The fight has moved on, so 20 was not used. Initiative")
        await table.gm.settle()
        assert "asked by phone" in table.gm.row("▶ a Ada")
        await ada.send("13")
        await cy.send("10")
        await table.gm.press("enter")
    assert last_line(game) == "start Ada=13 Bo=9 Cy=10"


async def test_an_offer_is_declined_and_then_accepted_in_two_keys(ford):
    async with table_with_phones(game := ford(f"{START} Cy=11")) as table:
        ada = await table.phone("Ada")
        await ada.tap("Attack")
        await ada.send("17", "Offer")
        await until(lambda: "Ada sent 17 at Chief, Sword" in table.gm.text)
        await table.gm.press("Y")
        await ada.shows("Declined: Chief, Sword, 17.")
        await ada.tap("Attack")
        await ada.page.get_by_label("Target").select_option("Rat")
        await ada.page.get_by_label("Weapon").select_option("Crossbow")
        await ada.answered()
        await ada.send("15", "Offer")
        await until(lambda: "Ada sent 15 at Rat, Crossbow" in table.gm.text)
        await table.gm.press("y enter")
        await ada.shows("Accepted: Rat, Crossbow, 15.")
    assert last_line(game) == "attack Ada Rat weapon=Crossbow roll=15"


async def test_a_taken_seat_needs_consent_and_a_freed_phone_stays_out(ford):
    async with table_with_phones(ford()) as table:
        first, second = await table.phone("Ada"), await table.phone("Ada")
        await second.shows("consent")
        await until(lambda: "A phone wants Ada's seat" in table.gm.text)
        await table.gm.press("y y")
        await first.shows("You have no seat as Ada")
        await second.shows("Your rolls will be asked for here")
        await table.gm.press('ctrl+p "Players\' phones"')
        await table.gm.finish_work()
        await table.gm.press("enter enter")
        await second.page.reload()
        await second.shows("You have no seat as Ada")
        await first.tap("Ask again")
        await first.shows("consent")
        await table.gm.press("y y")
        await first.shows("Your rolls will be asked for here")


async def test_digits_tapped_while_a_total_is_on_its_way_go_to_the_next_roll(ford):
    async with table_with_phones(ford(*RATS_TURN, "set side:heroes hp=900")) as table:
        ada = await table.phone("Ada")
        await table.gm.press("a")
        await ada.shows("Send")
        await ada.tap("1")
        await ada.tap("3")
        # In one turn of the page's loop, so that no answer can come between the taps.
        await ada.page.evaluate(
            """() => {
                const keys = [...byId("pad").querySelectorAll("button")];
                byId("send").click();
                for (const digit of "17") keys.find((key) => key.textContent === digit).click();
            }"""
        )
        await expect(ada.page.locator("#entry")).to_have_text("17")
