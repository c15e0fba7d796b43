"""The real app with totals turned on, and phones in Chromium, all on the loopback address."""

import asyncio
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.tui.seat import seated
from tests.web.served import QUIET, turn_on_totals, until


class Phone:
    def __init__(self, page):
        self.page = page

    async def shows(self, words):
        await expect(self.page.locator("#phone")).to_contain_text(words, use_inner_text=True)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def type(self, total):
        for key in total:
            await self.button(key).dispatch_event("click")

    async def send(self, total, label="Send"):
        """Send a total, and wait for the app's answer."""
        await self.type(total)
        await self.button(label).dispatch_event("click")
        await self.answered()

    async def answered(self):
        async with asyncio.timeout(10):
            while await self.page.evaluate("phone.outbox"):
                await asyncio.sleep(0.01)

    async def tap(self, name):
        await asyncio.sleep(0.45)  # any sooner would be half of a double tap
        await self.button(name).click()


class Table:
    def __init__(self, gm, browser):
        self.gm, self.browser, self.faults = gm, browser, []

    async def phone(self, hero, size=(320, 568)):
        page = await self.browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: self.faults.append(error))
        await page.goto(self.gm.app.players_page.url)
        await page.get_by_label("I play").select_option(hero)
        await expect(page.locator("#phone")).to_be_visible()
        return Phone(page)


@asynccontextmanager
async def table_with_phones(game, size=(80, 24)):
    turn_on_totals()
    async with asyncio.timeout(60), seated(game, size) as gm, async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        )
        await until(lambda: gm.app.phones)
        yield (table := Table(gm, browser))
        assert not table.faults
